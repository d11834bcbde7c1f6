//! Reads one cell as people and spreadsheets write it.

mod date;
mod number;
mod text;

pub use date::{DateOrder, WrittenDate, date};
pub use number::{Rating, amount, decimal, rating, scale_in_name};
pub use text::{flag, fold, id, is_anonymous, is_display_name, is_missing, is_prose, label, language, list, prose};
