//! Tests that drive the real binary against a real Postgres.

mod support;

mod evaluate;
mod exactness;
mod first_answer;
mod import;
mod rus;
