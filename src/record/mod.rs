//! Hotels and reviews as callers give them, checked once on the way in.

mod fields;
mod hotel;
mod id;
mod review;

pub use fields::{Fields, Invalid};
pub use hotel::{HotelInfo, HotelPatch, Position, city_key};
pub use id::{GuestId, HotelId, ReviewId};
pub use review::{Field, RatingScale, Review, ReviewPost, ReviewText, ScaledReview, content_id};
