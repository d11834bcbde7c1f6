//! Every write, whether it comes from a file or over HTTP.

pub mod bulk;
mod deletion;
mod edit;
mod hotels;
mod pending;
pub mod remine;
mod replay;
mod reviews;
mod settings;
mod upgrade;
mod writer;

pub use deletion::{delete_hotel, erase_guest};
pub use edit::{Edit, Mined, Outcome};
pub use hotels::put_hotels;
pub use settings::put_settings;
pub use upgrade::remove_placeholders;
pub use writer::Writer;
