//! The record of a deletion, kept as a keyed hash so that it names nobody.

use jiff::Timestamp;

use super::{GuestId, HotelId, ReviewId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RecordId<'a> {
    Review(&'a ReviewId),
    Guest(&'a GuestId),
    Hotel(&'a HotelId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct HashKey(pub [u8; 32]);

impl HashKey {
    pub fn hash(&self, record: RecordId<'_>) -> [u8; 32] {
        let (kind, id) = match record {
            RecordId::Review(id) => (b"r", id.as_str()),
            RecordId::Guest(id) => (b"g", id.as_str()),
            RecordId::Hotel(id) => (b"h", id.as_str()),
        };
        blake3::Hasher::new_keyed(&self.0).update(kind).update(id.as_bytes()).finalize().into()
    }

    pub fn tombstone(self, record: RecordId<'_>, deleted_at: Timestamp) -> Tombstone {
        Tombstone { key: self, hash: self.hash(record), deleted_at }
    }

    /// How the feed and the cache name a guest.
    pub fn fingerprint(&self, guest: &GuestId) -> i64 {
        let hash = self.hash(RecordId::Guest(guest));
        i64::from_le_bytes(std::array::from_fn(|i| hash[i]))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tombstone {
    pub key: HashKey,
    pub hash: [u8; 32],
    pub deleted_at: Timestamp,
}
