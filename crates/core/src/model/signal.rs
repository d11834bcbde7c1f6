//! The signals that the default ranker's score is made of.

use std::ops::{Index, IndexMut};

/// Declares each signal with its number in a stored model, and its name in JSON. Neither may change or be used again.
macro_rules! signals {
    ($($(#[$doc:meta])* $signal:ident = ($number:literal, $name:literal),)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Signal {
            $($(#[$doc])* $signal,)*
        }

        impl Signal {
            pub const ALL: [Self; [$($name),*].len()] = [$(Self::$signal),*];

            pub fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }

            pub(super) fn number(self) -> u32 {
                [$($number),*][self as usize]
            }
        }
    };
}

signals! {
    /// Its reviews read like those of the query hotel and of the guest's stays.
    Style = (0, "style"),
    /// Its reviews read like what the guest writes.
    OwnWords = (1, "own_words"),
    /// It belongs to a chain that the guest has stayed at or written of.
    Chain = (2, "chain"),
    /// It costs about what the query hotel and the guest's stays do.
    PriceMatch = (3, "price_match"),
    /// Their guests also stayed here.
    CoVisits = (4, "co_visits"),
    /// It is in the query hotel's city, at about its price.
    SwapPrice = (5, "swap_price"),
    /// It is close to the query hotel.
    Nearby = (6, "nearby"),
    /// Many guests have liked it lately.
    RecentPraise = (7, "recent_praise"),
    Rating = (8, "rating"),
    /// It is dear for its city.
    PriceClass = (9, "price_class"),
    /// It reads like the hotels that frequent reviewers choose.
    Regulars = (10, "regulars"),
    /// It does well on the topics that this guest writes of more than others do.
    GuestTopics = (11, "guest_topics"),
    /// It does well on the topics that the request names.
    StatedTopics = (12, "stated_topics"),
}

impl Signal {
    /// The signals before this one measure similarity, and the rest sentiment.
    pub(crate) const FIRST_OF_SENTIMENT: Self = Self::RecentPraise;

    pub fn is_similarity(self) -> bool {
        self < Self::FIRST_OF_SENTIMENT
    }

    /// The signals whose weights are fitted. Past reviews hold no examples for the other three, so those are a policy.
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
