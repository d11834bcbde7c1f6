//! The weights of the default ranker's signals, in forms that stay readable as signals are added and removed.

use std::{collections::BTreeMap, sync::LazyLock};

use serde::{Deserialize, Serialize};

use super::{Signal, Signals};
use crate::record::Invalid;

/// Far above any fitted weight, and low enough that no score overflows.
const MAX_WEIGHT: f64 = 100.0;

type Named = BTreeMap<String, f64>;

static BUILT_IN: LazyLock<Named> =
    LazyLock::new(|| serde_json::from_str(include_str!("../../weights.json")).expect("the built-in weights are JSON"));

/// The log odds that one unit of each signal is worth.
///
/// As JSON it is an object of signals' names. A missing signal has its built-in weight, and an unknown one is ignored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Named", into = "Named")]
pub struct Weights {
    values: [f64; Signal::ALL.len()],
    /// The signals as they were named, known or not, so that every release stores and hashes the same JSON.
    named: Named,
}

impl Weights {
    /// A copy with one weight changed, to the nearest value that is allowed.
    pub fn with(mut self, signal: Signal, weight: f64) -> Self {
        self.values[signal as usize] = weight.clamp(0.0, MAX_WEIGHT);
        self.named.insert(signal.name().into(), self.of(signal));
        self
    }

    pub fn of(&self, signal: Signal) -> f64 {
        self.values[signal as usize]
    }

    /// The names that are not this release's signals.
    pub fn unknown_signals(&self) -> impl Iterator<Item = &String> {
        self.named.keys().filter(|&name| !BUILT_IN.contains_key(name))
    }

    /// The score at `w = 0.5`.
    pub fn score(&self, signals: &Signals) -> f64 {
        self.values.iter().zip(signals.0).map(|(weight, value)| weight * f64::from(value)).sum()
    }
}

impl Default for Weights {
    fn default() -> Self {
        BUILT_IN.clone().try_into().expect("every signal has a built-in weight")
    }
}

impl TryFrom<Named> for Weights {
    type Error = Invalid;

    fn try_from(named: Named) -> Result<Self, Invalid> {
        let mut values = [0.0; Signal::ALL.len()];
        for (name, value) in Signal::ALL.map(Signal::name).into_iter().zip(&mut values) {
            let weight = named.get(name).or(BUILT_IN.get(name)).copied();
            let allowed = weight.filter(|weight| (0.0..=MAX_WEIGHT).contains(weight));
            *value = allowed.ok_or_else(|| Invalid::field(name, format!("a weight from 0 to {MAX_WEIGHT}")))?;
        }
        Ok(Self { values, named })
    }
}

impl From<Weights> for Named {
    fn from(weights: Weights) -> Self {
        weights.named
    }
}

/// The form inside a stored model: pairs of a signal's number and its weight.
pub(super) mod by_number {
    use serde::{Deserialize, Deserializer, Serializer};

    use super::{Signal, Weights};

    pub fn serialize<S: Serializer>(weights: &Weights, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(Signal::ALL.map(|signal| (signal.number(), weights.of(signal))))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Weights, D::Error> {
        let known = |(number, weight)| Some((Signal::ALL.into_iter().find(|it| it.number() == number)?, weight));
        let stored = Vec::<(u32, f64)>::deserialize(deserializer)?.into_iter().filter_map(known);
        Ok(stored.fold(Weights::default(), |weights, (signal, weight)| weights.with(signal, weight)))
    }
}
