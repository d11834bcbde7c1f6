//! Figures over a set of cases, with 95% bootstrap intervals.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

use super::{outcome::CaseOutcome, split::MIN_CASES};
use crate::history::Case;

const RESAMPLES: usize = 1000;

/// A measured value, and the bounds of its 95% confidence interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(super) struct Interval {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

/// A subset of the cases, with seeded resamples. Whole guests are resampled, because one guest's cases are not
/// independent. Every method is measured on the same resamples.
pub(super) struct Sample {
    /// Each case's index among all the cases, and its guest's number.
    cases: Vec<(usize, usize)>,
    /// For each resample, how often it drew each guest.
    draws: Vec<Vec<u8>>,
    hotels_offered: usize,
}

impl Sample {
    pub fn of(cases: &[Case], belongs: impl Fn(&Case) -> bool) -> Self {
        let members = || cases.iter().enumerate().filter(|(_, case)| belongs(case));
        // Guests are numbered as they are first met. A `Guest` has no id, so its address stands for one.
        let mut numbers = HashMap::default();
        let offered = members().flat_map(|(_, case)| &case.pool).map(|hotel| &hotel.info.id);
        let guests = members().map(|(index, case)| {
            let next = numbers.len();
            (index, *numbers.entry(std::ptr::from_ref(case.guest)).or_insert(next))
        });
        Self::new(guests.collect(), offered.collect::<HashSet<_>>().len())
    }

    pub fn if_enough(cases: &[Case], belongs: impl Fn(&Case) -> bool) -> Option<Self> {
        Some(Self::of(cases, belongs)).filter(|sample| sample.size() >= MIN_CASES)
    }

    fn new(cases: Vec<(usize, usize)>, hotels_offered: usize) -> Self {
        let guests = cases.iter().map(|&(_, guest)| guest + 1).max().unwrap_or(0);
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        let resample = |_| {
            let mut drawn = vec![0; guests];
            (0..guests).for_each(|_| drawn[rng.random_range(0..guests)] += 1);
            drawn
        };
        Self { cases, draws: (0..RESAMPLES).map(resample).collect(), hotels_offered }
    }

    pub fn size(&self) -> usize {
        self.cases.len()
    }

    pub fn mean(&self, outcomes: &[CaseOutcome], measure: impl Fn(&CaseOutcome) -> f64) -> Interval {
        self.mean_by(|case| measure(&outcomes[case]))
    }

    /// The paired difference between `ours` and `theirs`, which is far more precise than comparing two intervals.
    pub fn gain(
        &self,
        ours: &[CaseOutcome],
        theirs: &[CaseOutcome],
        measure: impl Fn(&CaseOutcome) -> f64,
    ) -> Interval {
        self.mean_by(|case| measure(&ours[case]) - measure(&theirs[case]))
    }

    fn mean_by(&self, value_of: impl Fn(usize) -> f64) -> Interval {
        let values = self.cases.iter().map(|&(case, guest)| (value_of(case), guest)).collect_vec();
        self.estimate(|drawn| {
            let weighted = values.iter().map(|&(value, guest)| (value, f64::from(drawn[guest])));
            let (sum, count) = weighted.fold((0.0, 0.0), |(sum, count), (value, n)| (sum + n * value, count + n));
            sum / count
        })
    }

    /// The share of the hotels on offer that were shown at the top of some list.
    pub fn coverage(&self, outcomes: &[CaseOutcome]) -> Interval {
        let shown = |&(case, guest): &(usize, _)| outcomes[case].shown.iter().map(move |hotel| (&hotel.info.id, guest));
        let audiences = self.cases.iter().flat_map(shown).into_group_map().into_values().collect_vec();
        let Interval { value, low, high } = self.estimate(|drawn| {
            let seen = audiences.iter().filter(|guests| guests.iter().any(|&guest| drawn[guest] > 0));
            seen.count() as f64 / self.hotels_offered as f64
        });
        // Resampling can only lose hotels, which biases the interval low. Keep its width, and centre it on the value.
        let spread = (high - low) / 2.0;
        Interval { value, low: (value - spread).max(0.0), high: (value + spread).min(1.0) }
    }

    fn estimate(&self, figure: impl Fn(&[u8]) -> f64) -> Interval {
        let figures = self.draws.iter().map(|drawn| figure(drawn)).sorted_by(f64::total_cmp).collect_vec();
        let tail = RESAMPLES / 40;
        let value = figure(&vec![1; self.draws[0].len()]);
        Interval { value, low: figures[tail], high: figures[RESAMPLES - 1 - tail] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn half_width_of_coin_tosses(cases_per_guest: usize) -> f64 {
        let sample = Sample::new((0..400).map(|case| (case, case / cases_per_guest)).collect(), 0);
        let Interval { value, low, high } = sample.mean_by(|case| f64::from(case < 200));
        assert_eq!(value, 0.5);
        (high - low) / 2.0
    }

    #[test]
    fn an_interval_is_as_wide_as_theory_says() {
        // 1.96 standard errors of 0.5 / sqrt(400).
        assert!((half_width_of_coin_tosses(1) - 0.049).abs() < 0.005);
    }

    #[test]
    fn a_guests_repeated_cases_are_no_new_evidence() {
        assert!((half_width_of_coin_tosses(4) - 0.098).abs() < 0.012);
    }
}
