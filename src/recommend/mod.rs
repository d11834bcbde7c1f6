//! Turning a request into an answer, by way of the caches, a ranker and the explainer.

mod answer;
mod hotel;
mod ranked;
mod request;
mod rus;

use std::sync::Arc;

pub use answer::{Answer, HotelCard};
use answer::{Basis, Item};
pub use hotel::{Comparison, Depth, Feature, HotelPage, compare, features, hotel_page};
use itertools::Itertools;
use ranked::{Ranked, Scorer};
pub use request::{Method, Request};

use crate::{
    catalog::{Catalog, Hotel},
    explain::{Explainer, QuoteBook, Quoter, Shelf, Subjects, rounded, summary},
    profile::{Guest, Word},
    ranking::{default::expected_stars, pool::Pool},
    record::{GuestId, HotelId, Invalid},
    replica::Replica,
};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("no hotel has the id given in `{0}`")]
    UnknownHotel(&'static str),
    #[error(transparent)]
    Invalid(#[from] Invalid),
}

pub async fn recommend(replica: &Arc<Replica>, request: &Request) -> Result<Answer, Error> {
    let mut reader = Reader { replica, degraded: false };
    let guest = reader.guest(request.guest.as_ref()).await;
    let state = replica.state();
    let (catalog, guest) = (&state.catalog, guest.as_deref());
    let query = request.hotel.as_ref().map(|id| find(catalog, id, "hotel")).transpose()?;
    let stated = request.topics(&catalog.domain)?;

    let mut pool = Pool::select(catalog, &request.filters, query, guest);
    if let (Some(least), Some(query)) = (request.min_advantage, query) {
        pool.filter("No hotel has an advantage of `min_advantage` or more.", |it| advantage(query, it, guest) >= least);
    }
    let scorer = Scorer::new(catalog, request.method, query, guest, &stated)?;
    let page = scorer.rank(&mut pool, request.offset, request.limit);

    let subjects = if matches!(scorer, Scorer::Default(_)) { Subjects::Topics } else { Subjects::Features };
    let shelf = if matches!(scorer, Scorer::Rus(_)) { Shelf::Nouns } else { subjects.shelf() };
    let hotels = page.iter().map(|ranked| ranked.hotel).collect_vec();
    let books = reader.books(&hotels, shelf, request.reasons * request.quotes).await;

    let explainer = Explainer::new(catalog, subjects, query, &pool.hotels, guest);
    let explain = |hotel: &Hotel, book: Option<&QuoteBook>| match &scorer {
        Scorer::Rus(method) => rus::explain(method, hotel, book, request),
        _ => justify(&explainer, hotel, query, &stated, book, request),
    };
    let item = |(ranked, book): (&Ranked, &Option<Arc<QuoteBook>>)| {
        let (summary, reasons) = (request.reasons > 0).then(|| explain(ranked.hotel, book.as_deref())).unzip();
        Item {
            hotel: HotelCard::of(ranked.hotel),
            score: ranked.score,
            parts: ranked.parts.into(),
            advantage: query.map(|query| advantage(query, ranked.hotel, guest)),
            predicted_rating: ranked.predicted.map(|stars| rounded(stars, 4)),
            summary,
            reasons: reasons.unwrap_or_default(),
            signals: request.explain.then(|| scorer.signals(ranked).collect()),
        }
    };
    let items = page.iter().zip(&books).map(item).collect_vec();

    let past_the_end = items.is_empty().then_some("`offset` is past the last hotel, or `limit` is 0.");
    Ok(Answer {
        method: request.method.name(),
        basis: Basis {
            personalised: scorer.personalised(),
            hotel: request.hotel.clone(),
            w: request.method.w(),
            k: request.method.k(),
            model: catalog.model.id,
            degraded: reader.degraded,
        },
        total: pool.hotels.len(),
        items,
        note: pool.emptied_by.or(past_the_end),
        skipped: pool.skipped,
    })
}

fn justify(
    explainer: &Explainer<'_>,
    hotel: &Hotel,
    query: Option<&Hotel>,
    stated: &[Word],
    book: Option<&QuoteBook>,
    request: &Request,
) -> (String, Vec<crate::explain::Reason>) {
    let findings = explainer.choose(hotel, stated, request.reasons);
    (summary(hotel, query, &findings), Quoter::new(book, request.quotes).reasons(&findings))
}

fn find<'a>(catalog: &'a Catalog, id: &HotelId, parameter: &'static str) -> Result<&'a Hotel, Error> {
    catalog.hotel(id.as_str()).ok_or(Error::UnknownHotel(parameter))
}

/// The guest's expected rating of `hotel`, less that of `query`.
fn advantage(query: &Hotel, hotel: &Hotel, guest: Option<&Guest>) -> f64 {
    rounded(expected_stars(hotel, guest) - expected_stars(query, guest), 4)
}

/// Reads through the caches, and does without what the database cannot give.
struct Reader<'a> {
    replica: &'a Arc<Replica>,
    degraded: bool,
}

impl Reader<'_> {
    async fn guest(&mut self, id: Option<&GuestId>) -> Option<Arc<Guest>> {
        self.replica.guest(id?).await.unwrap_or_else(|error| {
            if !error.is_transient() {
                tracing::error!(%error, "cannot read a guest");
            }
            self.degraded = true;
            None
        })
    }

    /// A book for each hotel, unless no quotes are wanted.
    async fn books(&mut self, hotels: &[&Hotel], shelf: Shelf, quotes: usize) -> Vec<Option<Arc<QuoteBook>>> {
        let quotable = |hotel: &&&Hotel| quotes > 0 && hotel.profile.mined > 0;
        let ids = hotels.iter().filter(quotable).map(|hotel| &hotel.info.id).collect_vec();
        let books = self.replica.quote_books(&ids, shelf).await;
        self.degraded |= books.iter().any(Option::is_none);
        let mut books = books.into_iter();
        hotels.iter().map(|hotel| if quotable(&hotel) { books.next().flatten() } else { None }).collect()
    }
}
