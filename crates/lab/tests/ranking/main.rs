//! What the rankers promise, on planted data.

mod evidence;
mod fixtures;
mod funk_svd;
mod rus;
mod synthetic;

use betterstay_core::{
    catalog::{Catalog, Hotel},
    profile::{Guest, Word},
    ranking::{Visitor, Weight, default::DefaultRanker},
};
use itertools::Itertools;

#[derive(Clone, Copy)]
struct Query<'a> {
    guest: Option<&'a Guest>,
    hotel: Option<&'a Hotel>,
    w: Weight,
    topics: &'a [Word],
}

const ANONYMOUS: Query<'_> = Query { guest: None, hotel: None, w: Weight::BALANCED, topics: &[] };

fn default_ranker<'a>(catalog: &'a Catalog, query: Query<'a>) -> DefaultRanker<'a> {
    let visitor = Box::leak(Box::new(Visitor::new(catalog, query.guest, query.hotel, query.topics.to_vec())));
    DefaultRanker::new(catalog, visitor, query.w)
}

fn expected_stars(catalog: &Catalog, guest: Option<&Guest>, hotel: &Hotel) -> f64 {
    Visitor::new(catalog, guest, None, Vec::new()).expected_stars(hotel)
}

fn weight(w: f64) -> Weight {
    Weight::new(w).unwrap()
}

/// `pool` from best to worst, without the query hotel.
fn ranked<'a>(catalog: &Catalog, query: Query<'_>, pool: impl Iterator<Item = &'a Hotel>) -> Vec<&'a Hotel> {
    let ranker = default_ranker(catalog, query);
    let others = pool.filter(|hotel| query.hotel.is_none_or(|query| query.info.id != hotel.info.id));
    let scored = others.map(|hotel| (ranker.parts(hotel).total(), hotel));
    scored.sorted_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, hotel)| hotel).collect()
}
