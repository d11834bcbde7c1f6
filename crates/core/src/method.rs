//! The three methods of recommending. A request's `Method` is matched once, to build the `Recommender` that serves it.

use crate::{
    catalog::{Catalog, Hotel, Subjects},
    explain::{Explainer, Explanation, QuoteKind, Quoter, explain_by_labels},
    ranking::{Ranker, Visitor, Weight, better_than_this::BetterThanThis, default::DefaultRanker, rus::Rus},
    record::Invalid,
};

#[derive(Clone, Copy)]
pub enum Method {
    Default(Weight),
    BetterThanThis(Weight),
    Rus { k: usize },
}

impl Method {
    pub fn recommender<'a>(
        self,
        catalog: &'a Catalog,
        visitor: &'a Visitor<'a>,
    ) -> Result<Box<dyn Recommender + 'a>, Invalid> {
        Ok(match self {
            Self::Default(w) => Box::new(DefaultRanker::new(catalog, visitor, w)),
            Self::BetterThanThis(w) => {
                let missing = || Invalid::field("hotel", "given, as the hotel to resemble and improve on");
                Box::new(BetterThanThis::new(visitor.hotel.ok_or_else(missing)?, visitor.guest, w))
            }
            Self::Rus { k } => Box::new(Rus::new(catalog, visitor.guest, k)),
        })
    }

    /// Its name, `w` and `k`, as a reply states them.
    pub fn describe(self) -> (&'static str, Option<Weight>, Option<usize>) {
        match self {
            Self::Default(w) => ("default", Some(w), None),
            Self::BetterThanThis(w) => ("better-than-this", Some(w), None),
            Self::Rus { k } => ("rus", None, Some(k)),
        }
    }
}

/// A ranker, with the kind of reasons that justify its ranking.
pub trait Recommender: Ranker {
    fn quote_kind(&self) -> QuoteKind;

    /// An explanation for each hotel of the page: by default, from guests' opinions of whatever is quoted.
    fn explain<'q>(&self, page: PageToExplain<'_, 'q>) -> Vec<Explanation<'q>> {
        let subjects = if self.quote_kind() == QuoteKind::Features { Subjects::Features } else { Subjects::Topics };
        Explainer::new(page.catalog, page.visitor, subjects, page.pool).explain(page.hotels, page.reasons)
    }
}

pub struct PageToExplain<'a, 'q> {
    pub catalog: &'a Catalog,
    pub visitor: &'a Visitor<'a>,
    /// All the hotels that were ranked, whose average is the baseline when there is no query hotel.
    pub pool: &'a [&'a Hotel],
    /// The page's hotels, each with a quoter of the recommender's [`QuoteKind`].
    pub hotels: Vec<(&'a Hotel, Quoter<'q>)>,
    /// The most reasons for one hotel.
    pub reasons: usize,
}

impl Recommender for DefaultRanker<'_> {
    fn quote_kind(&self) -> QuoteKind {
        QuoteKind::Topics
    }
}

impl Recommender for BetterThanThis {
    fn quote_kind(&self) -> QuoteKind {
        QuoteKind::Features
    }
}

impl Recommender for Rus<'_> {
    fn quote_kind(&self) -> QuoteKind {
        QuoteKind::Nouns
    }

    fn explain<'q>(&self, page: PageToExplain<'_, 'q>) -> Vec<Explanation<'q>> {
        explain_by_labels(self, page.hotels, page.reasons)
    }
}
