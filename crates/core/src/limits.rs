//! Every stated limit. Input past one is refused, never cut short.

/// Bytes in a request body.
pub const BODY_BYTES: usize = 32 << 20;
/// Bytes in one row of a batch, and in the body of any other request.
pub const OBJECT_BYTES: usize = 2 << 20;
/// Rows in one `POST /reviews` or `POST /hotels`.
pub const BATCH_ROWS: usize = 10_000;
/// Unknown fields that a reply names.
pub const IGNORED_NAMES: usize = 20;
/// Bytes in a review's four text fields together.
pub const TEXT_BYTES: usize = 256 << 10;
/// Bytes in an id. Postgres cannot index keys much longer.
pub const ID_BYTES: usize = 1024;
/// Bytes in a name, a city, a tag or a language.
pub const LABEL_BYTES: usize = 1024;
/// A hotel's price.
pub const PRICE: i64 = 1_000_000_000_000;
/// Tags on a hotel.
pub const TAGS: usize = 500;
/// Entries in `candidates` or any other list of a request.
pub const LIST_ITEMS: usize = 5000;
/// Items in a page that has reasons.
pub const PAGE_WITH_REASONS: usize = 100;
/// Items in any other page.
pub const PAGE: usize = 5000;
/// Items that a listing can skip.
pub const OFFSET: usize = 1_000_000_000;
/// Reasons per item.
pub const REASONS: usize = 30;
/// Quotes per reason.
pub const QUOTES: usize = 5;
