//! Hotels' quote books, through a cache with a byte budget.
//!
//! The feed holds no text, so it only tells a cached book which reviews it has not read, and the next request fetches
//! those. A book that quotes a withdrawn review is dropped at once.

use std::sync::Arc;

use futures_util::{TryStreamExt, future::join_all};
use parking_lot::Mutex;
use quick_cache::{
    Weighter,
    sync::{Cache, EntryAction},
};
use tokio::time::timeout;

use super::{PATIENCE, Replica};
use crate::{
    explain::{QuoteBook, Shelf},
    priority::step_aside_if,
    record::HotelId,
    store::{Change, ChangeKind, Result, within},
};

/// A book that nobody has asked for in this many new reviews is not worth keeping track of.
const MOST_UNREAD: usize = 2000;
/// Making a book out of so much text takes long enough that other requests should not wait behind it.
const MUCH_TEXT_BYTES: usize = 256 << 10;
const SLOT_BYTES: usize = 256;
const TYPICAL_BYTES: u64 = 64 << 10;

/// A slot is cached before its book is read, so that the feed can reach it meanwhile.
#[derive(Default)]
struct Slot {
    contents: Mutex<Contents>,
    /// Held while reviews are being fetched for it.
    fetching: tokio::sync::Mutex<()>,
}

#[derive(Clone, Default)]
struct Contents {
    book: Option<Arc<QuoteBook>>,
    unread: Vec<i64>,
}

type Key = (HotelId, Shelf);

#[derive(Clone)]
struct Bytes;

impl Weighter<Key, (Arc<Slot>, usize)> for Bytes {
    fn weight(&self, _: &Key, (_, bytes): &(Arc<Slot>, usize)) -> u64 {
        (SLOT_BYTES + bytes) as u64
    }
}

pub(super) struct QuoteCache(Cache<Key, (Arc<Slot>, usize), Bytes>);

impl QuoteCache {
    pub fn new(budget: u64) -> Self {
        Self(Cache::with_weighter((budget / TYPICAL_BYTES).max(1) as usize, budget, Bytes))
    }

    pub fn bytes(&self) -> u64 {
        self.0.weight()
    }

    pub fn budget(&self) -> u64 {
        self.0.capacity()
    }

    pub fn clear(&self) {
        self.0.clear();
    }

    pub fn note(&self, change: &Change) {
        for shelf in Shelf::ALL {
            let key = (change.hotel.clone(), shelf);
            let Some((slot, _)) = self.0.peek(&key) else { continue };
            let mut contents = slot.contents.lock();
            let quoted = |book: &Arc<QuoteBook>| book.quotes_any(&change.removed);
            // A fetch that is under way may have read a review just before it was withdrawn.
            let tainted = !change.removed.is_empty()
                && (slot.fetching.try_lock().is_err() || contents.book.as_ref().is_some_and(quoted));
            contents.unread.extend(&change.added);
            if tainted || change.kind == ChangeKind::Reload || contents.unread.len() > MOST_UNREAD {
                self.0.remove(&key);
            }
        }
    }

    fn slot(&self, key: &Key) -> Arc<Slot> {
        let Ok((slot, _)) = self.0.get_or_insert_with(key, || Ok::<_, std::convert::Infallible>(Default::default()));
        slot
    }

    /// Does nothing if the slot has been dropped, since it has then missed changes.
    fn weigh(&self, key: &Key, slot: &Arc<Slot>, bytes: usize) {
        self.0.entry(key, None, |_, cached| {
            if Arc::ptr_eq(&cached.0, slot) {
                cached.1 = bytes;
            }
            EntryAction::Retain(())
        });
    }
}

impl Replica {
    /// Each hotel's book. While the database is away that is the last one seen, or None.
    pub async fn quote_books(self: &Arc<Self>, hotels: &[&HotelId], shelf: Shelf) -> Vec<Option<Arc<QuoteBook>>> {
        let (mut books, mut fetches) = (Vec::with_capacity(hotels.len()), Vec::new());
        for (place, &hotel) in hotels.iter().enumerate() {
            let key = (hotel.clone(), shelf);
            let slot = self.quotes.slot(&key);
            let contents = slot.contents.lock();
            books.push(contents.book.clone());
            if contents.book.is_none() || !contents.unread.is_empty() {
                let (replica, slot) = (self.clone(), slot.clone());
                // A task of its own, so that a caller who hangs up does not waste a long read.
                let task = tokio::spawn(async move { replica.while_reachable(replica.fetch(&key, &slot)).await? });
                fetches.push(async move { (place, timeout(PATIENCE, task).await) });
            }
        }
        for (place, fetched) in join_all(fetches).await {
            match fetched {
                Ok(Ok(Ok(book))) => books[place] = Some(book),
                Ok(Ok(Err(error))) if !error.is_transient() => tracing::error!(%error, "cannot read quotes"),
                _ => {}
            }
        }
        books
    }

    async fn fetch(&self, key: &Key, slot: &Arc<Slot>) -> Result<Arc<QuoteBook>> {
        let _fetching = slot.fetching.lock().await;
        let Contents { book, unread } = slot.contents.lock().clone();
        if let Some(book) = book.as_ref().filter(|_| unread.is_empty()) {
            return Ok(book.clone());
        }
        let mut snapshot = within(PATIENCE, self.store.glimpse()).await?;
        let mut reviews = std::pin::pin!(snapshot.reviews_to_quote(&key.0, book.as_ref().map(|_| &unread[..])));
        let mut book = book.unwrap_or_default();
        while let Some(chunk) = within(PATIENCE, reviews.try_next()).await? {
            let mined = chunk.iter().map(|stored| (stored.version, &stored.review, &stored.analysis));
            let bytes = book.heap_bytes() + chunk.iter().map(|stored| stored.review.text.bytes()).sum::<usize>();
            book = Arc::new(step_aside_if(bytes >= MUCH_TEXT_BYTES, || book.with(key.1, mined)));
        }
        let mut contents = slot.contents.lock();
        contents.book = Some(book.clone());
        contents.unread.drain(..unread.len());
        drop(contents);
        self.quotes.weigh(key, slot, book.heap_bytes());
        Ok(book)
    }
}
