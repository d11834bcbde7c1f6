//! Reads a file in another site's or tool's layout: samples it, maps its columns to fields, then converts each row.

mod conventions;
mod convert;
mod layout;
mod mapping;
mod sample;

pub use conventions::infer_conventions;
pub use convert::RowConverter;
pub use layout::Layout;
pub use sample::FileSample;
