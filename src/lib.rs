//! Hotel recommendations mined from guests' reviews. `ARCHITECTURE.md` is the guide to these
//! modules.

pub mod catalog;
pub mod cli;
pub mod evaluate;
pub mod explain;
pub mod fit;
pub mod http;
pub mod import;
pub mod ingest;
pub mod limits;
pub mod local_postgres;
pub mod mining;
mod prefetch;
mod priority;
pub mod profile;
pub mod ranking;
pub mod recommend;
pub mod record;
pub mod replica;
pub mod store;
pub mod synth;
pub mod text;
pub mod upkeep;
