//! Reading guests and quotes through the caches. A request does without whatever the database cannot give.

use std::sync::Arc;

use betterstay_core::{
    catalog::Hotel,
    explain::{QuoteIndex, QuoteKind, Quoter},
    profile::Guest,
    record::GuestId,
};
use itertools::Itertools;

use super::Detail;
use crate::replica::Replica;

pub(super) struct Loader<'a> {
    replica: &'a Arc<Replica>,
    /// Whether something could not be read.
    pub is_degraded: bool,
}

impl<'a> Loader<'a> {
    pub fn new(replica: &'a Arc<Replica>) -> Self {
        Self { replica, is_degraded: false }
    }

    pub async fn guest(&mut self, id: Option<&GuestId>) -> Option<Arc<Guest>> {
        self.replica.guest(id?).await.unwrap_or_else(|error| {
            if !error.is_transient() {
                tracing::error!(%error, "cannot read a guest");
            }
            self.is_degraded = true;
            None
        })
    }

    /// Reads nothing if no quotes are wanted.
    pub async fn quotes(&mut self, hotels: &[&Hotel], kind: QuoteKind, detail: Detail) -> LoadedQuotes {
        let is_quoted = |hotel: &Hotel| detail.reasons * detail.quotes > 0 && hotel.profile.mined > 0;
        let ids = hotels.iter().filter(|hotel| is_quoted(hotel)).map(|hotel| &hotel.info.id).collect_vec();
        let loaded = self.replica.quote_indexes(&ids, kind).await;
        self.is_degraded |= loaded.iter().any(Option::is_none);
        let mut loaded = loaded.into_iter();
        let indexes = hotels.iter().map(|hotel| if is_quoted(hotel) { loaded.next().flatten() } else { None });
        LoadedQuotes { indexes: indexes.collect(), per_reason: detail.quotes }
    }
}

pub(super) struct LoadedQuotes {
    indexes: Vec<Option<Arc<QuoteIndex>>>,
    per_reason: usize,
}

impl LoadedQuotes {
    /// For the hotel at this position in the list that was loaded.
    pub fn quoter(&self, position: usize) -> Quoter<'_> {
        Quoter::new(self.indexes[position].as_deref(), self.per_reason)
    }
}
