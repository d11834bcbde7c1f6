//! Tests that drive the real binary against a real Postgres.

mod support;

mod access;
mod better_than_this;
mod crashes;
mod demo;
mod erasure;
mod evaluate;
mod exactness;
mod first_answer;
mod formats;
mod import;
mod junk;
mod limits;
mod local_postgres;
mod moving;
mod openapi;
mod outage;
mod planted;
mod pool;
mod ranking;
mod reasons;
mod replicas;
mod rus;
mod writes;
