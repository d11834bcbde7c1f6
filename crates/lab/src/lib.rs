//! The offline tools: evaluation, fitting the ranker's weights, training the miner, and synthetic data.

pub mod evaluate;
pub mod fit;
pub mod history;
pub mod synth;
pub mod training;
