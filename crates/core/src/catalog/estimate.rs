//! A mean with its variance.

use crate::{model::Priors, profile::Profile};

/// Hotels change hands and get refurbished, so a review halves in weight over this many months.
pub(super) const HALF_LIFE_MONTHS: f64 = 24.0;
/// How many reviews the prior counts for, against a hotel's own.
pub(super) const PRIOR_REVIEWS: f64 = 4.0;
/// The variance of one hotel's ratings, in stars squared.
const RATING_VARIANCE: f64 = 1.2;

/// Single precision is plenty, and a server holds millions.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate {
    mean: f32,
    variance: f32,
}

impl Estimate {
    pub fn mean(self) -> f64 {
        self.mean.into()
    }

    /// The mean over `reviews` of 1 for praise, -1 for a complaint and 0 for neither, smoothed towards `typical`.
    pub(super) fn of_opinions(reviews: f64, [praise, complaints]: [f64; 2], typical: f64) -> Self {
        let evidence = reviews + PRIOR_REVIEWS;
        let mean = (praise - complaints + PRIOR_REVIEWS * typical) / evidence;
        // Treating the prior as half praise and half complaints keeps the variance above zero when all reviews agree.
        let spread = (praise + complaints + PRIOR_REVIEWS) / evidence - mean.powi(2);
        Self { mean: mean as f32, variance: (spread / (evidence + 1.0)) as f32 }
    }

    /// A hotel's rating, weighted by age and smoothed towards a `guess` that counts for `reviews`.
    pub fn of_ratings(profile: &Profile, priors: &Priors, guess: f64, reviews: f64) -> Self {
        let (mut stars, mut evidence) = (reviews * guess, reviews);
        for (weight, ratings) in priors.by_age(profile.monthly_ratings(), HALF_LIFE_MONTHS) {
            stars += weight * ratings.stars();
            evidence += weight * f64::from(ratings.rated());
        }
        Self { mean: (stars / evidence) as f32, variance: (RATING_VARIANCE / evidence) as f32 }
    }

    /// How many standard errors it lies above `other`.
    pub fn above(self, other: Self) -> f32 {
        (self.mean - other.mean) / (self.variance + other.variance).sqrt()
    }

    pub(super) fn plus(self, other: Self) -> Self {
        Self { mean: self.mean + other.mean, variance: self.variance + other.variance }
    }

    pub(super) fn over(self, count: f32) -> Self {
        Self { mean: self.mean / count, variance: self.variance / count.powi(2) }
    }
}
