//! The signals that a score is made of, and their weights.

use std::{
    collections::BTreeMap,
    ops::{Index, IndexMut},
};

use serde::{Deserialize, Serialize};

use crate::record::Invalid;

/// Far above any fitted weight, and low enough that no score overflows.
const HEAVIEST: f64 = 100.0;

/// Declares the signals once, with the names that `explain` and the weights file use.
macro_rules! signals {
    ($($(#[$doc:meta])* $signal:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        pub enum Signal {
            $($(#[$doc])* #[serde(rename = $name)] $signal,)*
        }

        impl Signal {
            pub const ALL: [Self; [$($name),*].len()] = [$(Self::$signal),*];

            pub fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }
        }
    };
}

signals! {
    /// Its reviews read like those of the query hotel and of the guest's stays.
    Style = "style",
    /// Its reviews read like what the guest writes.
    OwnWords = "own_words",
    /// It is of a chain that the guest has stayed at or written of.
    Chain = "chain",
    /// It costs about what the query hotel and the guest's stays do.
    PriceMatch = "price_match",
    /// Their guests also stayed here.
    CoVisits = "co_visits",
    /// It is in the query hotel's city, at about its price.
    SwapPrice = "swap_price",
    /// It is close to the query hotel.
    Nearby = "nearby",
    /// Many guests have liked it lately.
    RecentPraise = "recent_praise",
    Rating = "rating",
    /// It is dear for its city.
    PriceClass = "price_class",
    /// It reads like the hotels that frequent reviewers choose.
    Regulars = "regulars",
    /// It does well on the topics that this guest writes of more than others do.
    GuestTopics = "guest_topics",
    /// It does well on the topics that the request names.
    StatedTopics = "stated_topics",
}

impl Signal {
    pub(super) const FIRST_OF_SENTIMENT: Self = Self::RecentPraise;

    pub fn is_similarity(self) -> bool {
        self < Self::FIRST_OF_SENTIMENT
    }

    /// The others serve requests that past reviews hold no example of, so their weights are a matter of policy.
    pub fn fitted() -> Vec<Self> {
        let policy = [Self::SwapPrice, Self::Nearby, Self::StatedTopics];
        Self::ALL.into_iter().filter(|signal| !policy.contains(signal)).collect()
    }
}

/// A number for each signal.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Signals(pub [f32; Signal::ALL.len()]);

impl Index<Signal> for Signals {
    type Output = f32;

    fn index(&self, signal: Signal) -> &f32 {
        &self.0[signal as usize]
    }
}

impl IndexMut<Signal> for Signals {
    fn index_mut(&mut self, signal: Signal) -> &mut f32 {
        &mut self.0[signal as usize]
    }
}

/// The log odds that one unit of each signal is worth. As JSON, an object with a number for every signal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "BTreeMap<Signal, f64>", into = "BTreeMap<Signal, f64>")]
pub struct Weights([f64; Signal::ALL.len()]);

impl Weights {
    /// A copy with one weight changed, to the nearest that is allowed.
    pub fn with(mut self, signal: Signal, weight: f64) -> Self {
        self.0[signal as usize] = weight.clamp(0.0, HEAVIEST);
        self
    }

    pub fn of(&self, signal: Signal) -> f64 {
        self.0[signal as usize]
    }

    /// The score at `w = 0.5`.
    pub fn score(&self, values: &Signals) -> f64 {
        self.0.iter().zip(values.0).map(|(weight, value)| weight * f64::from(value)).sum()
    }
}

impl Default for Weights {
    fn default() -> Self {
        serde_json::from_str(include_str!("../../../models/ranking/weights.json"))
            .expect("the built-in weights are valid")
    }
}

impl TryFrom<BTreeMap<Signal, f64>> for Weights {
    type Error = Invalid;

    fn try_from(named: BTreeMap<Signal, f64>) -> Result<Self, Invalid> {
        let mut weights = [0.0; Signal::ALL.len()];
        for (signal, weight) in Signal::ALL.into_iter().zip(&mut weights) {
            let allowed = named.get(&signal).filter(|weight| (0.0..=HEAVIEST).contains(*weight));
            *weight =
                *allowed.ok_or_else(|| Invalid::field(signal.name(), format!("a weight from 0 to {HEAVIEST}")))?;
        }
        Ok(Self(weights))
    }
}

impl From<Weights> for BTreeMap<Signal, f64> {
    fn from(weights: Weights) -> Self {
        Signal::ALL.into_iter().zip(weights.0).collect()
    }
}
