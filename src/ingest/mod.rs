//! Every write, whether it comes from a file or over HTTP.

pub mod bulk;
mod deletion;
mod edit;
mod hotels;
mod read_ahead;
mod record;
mod reviews;
mod writer;

pub use deletion::{delete_hotel, erase_guest};
pub use edit::{Edit, Mined, Outcome};
pub use hotels::put_hotels;
pub use record::{Line, Record};
pub use writer::Writer;
