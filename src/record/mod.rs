//! Hotels and reviews as callers give them, checked once on the way in.

mod fields;
mod former;
mod hotel;
mod id;
pub mod placeholder;
mod post;
mod review;
mod spelling;

pub use fields::{Fields, Invalid, shown_name};
pub use former::{FormerValues, Origin, Overwrite};
pub use hotel::{HotelInfo, HotelPatch, Position};
pub use id::{GuestId, HotelId, ReviewId};
pub use post::{RatingScale, ReviewInput, ReviewPost};
pub use review::{Field, Review, ReviewText, ScaledReview, latest_time};
pub use spelling::{fold, label_key, search_key};
