//! A request for recommendations, and the checks on it that need the catalog.

use betterstay_core::{
    catalog::{Catalog, Hotel},
    method::Method,
    profile::{Guest, Word},
    ranking::{Filters, Visitor},
    record::{GuestId, HotelId, Invalid},
};
use betterstay_mining::{Domain, text::wordnet::noun_lemma};
use itertools::Itertools;

#[derive(Debug, thiserror::Error)]
pub enum RequestError {
    #[error("no hotel has the id given in `{0}`")]
    UnknownHotel(&'static str),
    #[error(transparent)]
    Invalid(#[from] Invalid),
}

pub struct Request {
    pub method: Method,
    pub guest: Option<GuestId>,
    pub hotel: Option<HotelId>,
    pub topics: Vec<String>,
    pub filters: Filters,
    pub limit: usize,
    pub offset: usize,
    pub detail: Detail,
    /// Whether to show each signal's share of the score.
    pub show_signals: bool,
}

/// How many reasons to give for a hotel, and how many quotes for a reason.
#[derive(Clone, Copy)]
pub struct Detail {
    pub reasons: usize,
    pub quotes: usize,
}

impl Request {
    pub(super) fn visitor<'a>(
        &self,
        catalog: &'a Catalog,
        guest: Option<&'a Guest>,
    ) -> Result<Visitor<'a>, RequestError> {
        let hotel = self.hotel.as_ref().map(|id| find_hotel(catalog, id, "hotel")).transpose()?;
        Ok(Visitor::new(catalog, guest, hotel, self.topics(&catalog.domain)?))
    }

    /// A domain without topics accepts any feature, and ignores one that nobody has mentioned.
    fn topics(&self, domain: &Domain) -> Result<Vec<Word>, Invalid> {
        if domain.topics().is_empty() {
            let known = |topic: &String| Word::known(&noun_lemma(topic));
            return Ok(self.topics.iter().filter_map(known).unique().collect());
        }
        let keys = || domain.topics().iter().map(|topic| &topic.key).join(", ");
        let topic = |key: &String| domain.topic(key).map(|_| Word::new(key));
        let unknown = || Invalid::field("topics", format_args!("among {}", keys()));
        self.topics.iter().map(|key| topic(key).ok_or_else(unknown)).collect()
    }
}

pub(super) fn find_hotel<'a>(
    catalog: &'a Catalog,
    id: &HotelId,
    name: &'static str,
) -> Result<&'a Hotel, RequestError> {
    catalog.hotel(id.as_str()).ok_or(RequestError::UnknownHotel(name))
}
