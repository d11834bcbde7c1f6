//! Reads a foreign file, meaning any that is not native JSON: samples it, maps columns to fields, and converts rows.

mod conventions;
mod convert;
mod layout;
mod mapping;
mod sample;

pub use conventions::infer_conventions;
pub use convert::RowConverter;
pub use layout::Layout;
pub use sample::FileSample;
