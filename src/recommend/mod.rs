//! Answering the read routes, from the replica's memory and caches.

mod answer;
mod hotel;
mod loader;
mod request;
mod stages;

pub use answer::{Answer, HotelCard};
pub use hotel::{Comparison, Feature, HotelPage, compare, features, hotel_page};
pub use request::{Detail, Request, RequestError};
pub use stages::recommend;
