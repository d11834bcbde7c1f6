//! Tests that drive the real binary against a real Postgres.

mod support;

mod exactness;
mod first_answer;
