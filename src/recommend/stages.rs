//! A request for recommendations, stage by stage. `http::recommend` has already parsed it.

use std::sync::Arc;

use betterstay_core::{
    method::PageToExplain,
    ranking::{Pool, cut_page, score_pool},
};
use itertools::Itertools;

use super::{
    Answer, Request, RequestError,
    answer::{Basis, Item},
    loader::Loader,
};
use crate::{replica::Replica, tasks::block_in_place_if};

/// Scoring this many hotels takes long enough that other requests should not wait behind it.
const LARGE_POOL: usize = 2000;

/// The answer borrows from the catalog and the quote indexes, so it is lent to `reply` and not returned.
pub async fn recommend<T>(
    replica: &Arc<Replica>,
    request: &Request,
    reply: impl FnOnce(&Answer<'_>) -> T,
) -> Result<T, RequestError> {
    // Load the visitor.
    let mut loader = Loader::new(replica);
    let guest = loader.guest(request.guest.as_ref()).await;
    let catalog = &replica.state().catalog;
    let visitor = &request.visitor(catalog, guest.as_deref())?;
    let recommender = &*request.method.recommender(catalog, visitor)?;

    // Select the pool, score it, and cut the page.
    let mut pool = Pool::select(catalog, &request.filters, visitor);
    let scored = block_in_place_if(pool.hotels.len() >= LARGE_POOL, || score_pool(recommender, &mut pool));
    let page = cut_page(scored, request.offset, request.limit);

    // Load the quotes, and explain.
    let hotels = page.iter().map(|scored| scored.hotel).collect_vec();
    let quotes = loader.quotes(&hotels, recommender.quote_kind(), request.detail).await;
    let hotels = hotels.iter().enumerate().map(|(position, &hotel)| (hotel, quotes.quoter(position))).collect();
    let reasons = request.detail.reasons;
    let to_explain = PageToExplain { catalog, visitor, pool: &pool.hotels, hotels, reasons };
    let mut explanations = if reasons > 0 { recommender.explain(to_explain) } else { Vec::new() }.into_iter();

    let item = |scored| Item::new(scored, visitor, explanations.next(), request.show_signals.then_some(recommender));
    let (method, w, k) = request.method.describe();
    let (personalised, hotel) = (recommender.personalised(), request.hotel.clone());
    let basis = Basis { personalised, hotel, w, k, model: catalog.model.id, degraded: loader.is_degraded };
    Ok(reply(&Answer::new(method, basis, pool, page.iter().map(item).collect())))
}
