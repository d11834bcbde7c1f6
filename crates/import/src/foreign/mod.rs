//! Reads a file in another site's or tool's layout: samples it, maps its columns to fields, then converts each row.

mod conventions;
mod convert;
mod layout;
mod mapping;
mod survey;

pub use conventions::settle;
pub use convert::Converter;
pub use layout::Layout;
pub use survey::Survey;
