//! Filling the caches after a load, with what requests are likeliest to need and slowest to miss.

use std::{
    cmp::Reverse,
    sync::{Arc, atomic::Ordering},
    time::Instant,
};

use betterstay_core::explain::QuoteKind;
use itertools::Itertools;

use super::{Replica, cache::GUEST_BYTES};
use crate::store::Result;

/// Warming stops at this share of a budget, before it would start to push out what it has just read.
const FULL: f64 = 0.85;
const GUESTS_PER_READ: usize = 500;

pub(super) async fn warm(replica: Arc<Replica>) {
    let started = Instant::now();
    replica.warm.store(false, Ordering::Relaxed);
    // The largest hotels go first, so that the misses which remain are cheap.
    let state = replica.state();
    let hotels = state.catalog.hotels().filter(|hotel| hotel.info.active && hotel.profile.mined > 0);
    let hotels = hotels.sorted_by_key(|hotel| Reverse(hotel.profile.mined)).map(|hotel| hotel.info.id.clone());
    let hotels = hotels.collect_vec();
    drop(state);
    for kind in QuoteKind::ALL {
        for hotel in &hotels {
            if is_full(replica.quotes.weight(), replica.quotes.capacity()) {
                break;
            }
            replica.quote_indexes(&[hotel], kind).await;
        }
        if kind == QuoteKind::Topics
            && let Err(error) = warm_guests(&replica).await
        {
            tracing::warn!(%error, "guests will be read as they are asked for");
        }
    }
    replica.warm.store(true, Ordering::Relaxed);
    tracing::info!(seconds = started.elapsed().as_secs_f32(), megabytes = replica.cached_bytes() >> 20, "caches warm");
}

async fn warm_guests(replica: &Replica) -> Result<()> {
    let regulars = replica.store.regular_guests((replica.guests.capacity() / GUEST_BYTES) as usize, 0).await?;
    for ids in regulars.chunks(GUESTS_PER_READ) {
        if is_full(replica.guests.weight(), replica.guests.capacity()) {
            break;
        }
        replica.cache_guests(&ids.iter().map(|(id, _)| id.as_str()).collect_vec()).await?;
    }
    Ok(())
}

fn is_full(bytes: u64, budget: u64) -> bool {
    bytes as f64 >= FULL * budget as f64
}
