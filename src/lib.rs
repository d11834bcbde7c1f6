//! The service: its database, its HTTP API and its command line. `ARCHITECTURE.md` is the guide to the code.

pub mod cli;
mod http;
mod ingest;
mod maintenance;
mod recommend;
mod replica;
mod store;
mod tasks;
