//! Hotels and reviews as callers give them, checked once on the way in.

mod fields;
mod former;
mod hotel;
mod id;
mod identity;
pub mod placeholder;
mod post;
mod review;
mod spelling;
mod tombstone;
pub mod value;

pub use betterstay_mining::Invalid;
pub use fields::{Fields, shown_name};
pub use former::{FormerValues, Origin, Overwrite};
pub use hotel::{HotelInfo, HotelPatch, Position, StoredHotel};
pub use id::{GuestId, HotelId, ReviewId};
pub use identity::{Identity, Match, is_another_hotel};
pub use post::{RatingScale, ReviewInput, ReviewPost};
pub use review::{Review, ScaledReview, latest_time};
pub use spelling::{fold, label_key, search_key};
pub use tombstone::{HashKey, RecordId, Tombstone};
