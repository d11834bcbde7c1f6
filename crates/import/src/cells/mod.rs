//! Reads one cell as people and spreadsheets write it.

mod date;
mod number;
mod text;

pub use date::{DateOrder, WrittenDate, date};
pub use number::{Rating, amount, decimal, rating, scale_in_name};
pub use text::{escape_formula, flag, id, is_display_name, is_prose, label, language, list, prose, unescape_formula};

pub use betterstay_core::record::{
    fold,
    placeholder::{is_anonymous, is_missing},
};
