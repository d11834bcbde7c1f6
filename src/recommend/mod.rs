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
    prefetch::prefetch_for_search,
    profile::Guest,
    ranking::{default::Rater, pool::Pool},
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

/// The answer borrows from the catalog and the quote books, so it is lent to `reply` and not returned.
pub async fn recommend<T>(
    replica: &Arc<Replica>,
    request: &Request,
    reply: impl FnOnce(&Answer<'_>) -> T,
) -> Result<T, Error> {
    let mut reader = Reader { replica, degraded: false };
    let guest = reader.guest(request.guest.as_ref()).await;
    let state = replica.state();
    let (catalog, guest) = (&state.catalog, guest.as_deref());
    let query = request.hotel.as_ref().map(|id| find(catalog, id, "hotel")).transpose()?;
    let stated = request.topics(&catalog.domain)?;

    let mut pool = Pool::select(catalog, &request.filters, query, guest);
    let advantage = query.map(|query| advantage_over(catalog, query, guest));
    if let (Some(least), Some(advantage)) = (request.min_advantage, &advantage) {
        pool.filter("No hotel has an advantage of `min_advantage` or more.", |hotel| advantage(hotel) >= least);
    }
    let scorer = Scorer::new(catalog, request.method, query, guest, &stated)?;
    let page = scorer.rank(&mut pool, request.offset, request.limit);

    let subjects = if matches!(scorer, Scorer::Default(_)) { Subjects::Topics } else { Subjects::Features };
    let shelf = if matches!(scorer, Scorer::Rus(_)) { Shelf::Nouns } else { subjects.shelf() };
    let hotels = page.iter().map(|ranked| ranked.hotel).collect_vec();
    let books = reader.books(&hotels, shelf, request.reasons * request.quotes).await;

    let explainer = Explainer::new(catalog, subjects, query, &pool.hotels, guest);
    let prefetch = |place: usize| {
        books.get(place).into_iter().flatten().for_each(|book| book.prefetch_headings());
        match hotels.get(place) {
            Some(hotel) if shelf == Shelf::Nouns => prefetch_for_search(hotel.profile.nouns.entries()),
            Some(hotel) => explainer.prefetch(hotel),
            None => {}
        }
    };
    let explain = |place: usize| {
        let (hotel, book) = (hotels[place], books[place].as_deref());
        if place == 0 {
            prefetch(0);
        }
        prefetch(place + 1);
        if let Scorer::Rus(method) = &scorer {
            return rus::explain(method, hotel, book, request);
        }
        let findings = explainer.choose(hotel, &stated, request.reasons);
        (summary(hotel, query, &findings), Quoter::new(book, request.quotes).reasons(&findings))
    };
    let item = |(place, ranked): (usize, &Ranked)| {
        let (summary, reasons) = (request.reasons > 0).then(|| explain(place)).unzip();
        Item {
            hotel: HotelCard::of(hotels[place]),
            score: ranked.score,
            parts: ranked.parts.into(),
            advantage: advantage.as_ref().map(|advantage| advantage(ranked.hotel)),
            predicted_rating: ranked.predicted.map(|stars| rounded(stars, 4)),
            summary,
            reasons: reasons.unwrap_or_default(),
            signals: request.explain.then(|| scorer.signals(ranked).collect()),
        }
    };
    let items = page.iter().enumerate().map(item).collect_vec();

    let past_the_end = items.is_empty().then_some("`offset` is past the last hotel, or `limit` is 0.");
    Ok(reply(&Answer {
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
    }))
}

fn find<'a>(catalog: &'a Catalog, id: &HotelId, parameter: &'static str) -> Result<&'a Hotel, Error> {
    catalog.hotel(id.as_str()).ok_or(Error::UnknownHotel(parameter))
}

/// Gives the guest's expected rating of a hotel, less that of `query`.
fn advantage_over(catalog: &Catalog, query: &Hotel, guest: Option<&Guest>) -> impl Fn(&Hotel) -> f64 + use<> {
    let rater = Rater::new(catalog, guest);
    let to_beat = rater.stars(query);
    move |hotel| rounded(rater.stars(hotel) - to_beat, 4)
}

/// Reads through the caches, and does without what the database cannot give.
struct Reader<'a> {
    replica: &'a Arc<Replica>,
    degraded: bool,
}

impl Reader<'_> {
    async fn guest(&mut self, id: Option<&GuestId>) -> Option<Arc<Guest>> {
        let guest = self.replica.guest(id?).await.unwrap_or_else(|error| {
            if !error.is_transient() {
                tracing::error!(%error, "cannot read a guest");
            }
            self.degraded = true;
            None
        });
        guest.inspect(|guest| guest.prefetch())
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
