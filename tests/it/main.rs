//! Tests that drive the real binary against a real Postgres.

mod support;

mod access;
mod better_than_this;
mod connecting;
mod containers;
mod crashes;
mod demo;
mod erasure;
mod evaluate;
mod exactness;
mod failover;
mod first_answer;
mod formats;
mod import;
mod import_ids;
mod junk;
mod limits;
mod load;
mod local_postgres;
mod moving;
mod openapi;
mod outage;
mod params;
mod placeholders;
mod places;
mod planted;
mod pool;
mod ranking;
mod reasons;
mod remining;
mod replays;
mod replicas;
mod rus;
mod schemas;
mod writes;
