//! The default ranker's promises, on planted data.

mod evidence;
mod synthetic;

use itertools::Itertools;

use super::{Query, Ranker};
use crate::{
    catalog::{Catalog, Hotel},
    ranking::Weight,
};

const ANONYMOUS: Query<'_> = Query { guest: None, hotel: None, w: Weight::BALANCED, topics: &[] };

fn weight(w: f64) -> Weight {
    Weight::new(w).unwrap()
}

/// `pool` from best to worst, without the query hotel.
fn ranked<'a>(catalog: &Catalog, query: Query<'_>, pool: impl Iterator<Item = &'a Hotel>) -> Vec<&'a Hotel> {
    let ranker = Ranker::new(catalog, query);
    let others = pool.filter(|hotel| query.hotel.is_none_or(|query| query.info.id != hotel.info.id));
    let scored = others.map(|hotel| (ranker.score(hotel).score(), hotel));
    scored.sorted_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, hotel)| hotel).collect()
}
