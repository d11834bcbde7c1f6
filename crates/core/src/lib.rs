//! From reviews to ranked and explained hotels, without any I/O.
//!
//! Each module uses only those before it: [`record`], [`profile`], [`model`], [`catalog`], [`ranking`], [`explain`],
//! [`method`].

pub mod catalog;
pub mod explain;
pub mod limits;
pub mod method;
pub mod model;
mod prefetch;
pub mod profile;
pub mod ranking;
pub mod record;
