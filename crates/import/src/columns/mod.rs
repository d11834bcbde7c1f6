//! Tells what each column holds: by its name first, and by its values where the name leaves doubt.

mod field;
mod mapping;
mod name;
mod survey;
mod vocabulary;

pub use field::Field;
pub use mapping::{Mapping, choose, find};
pub use name::{header_merit, is_beside_the_point, is_location, is_unknown, may_be, names_review_list, same_name};
pub use survey::Survey;
