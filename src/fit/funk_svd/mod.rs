//! Biased FunkSVD, which chooses RUS's candidates. Only hotels' factors are kept: a guest is folded in from their
//! ratings at each request, and a hotel's bias follows its live counts, so neither waits for the next fit.

use std::{array, iter::zip};

use foldhash::HashMap;
use itertools::Itertools;
use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use super::{Corpus, Visit};
use crate::{profile::Ratings, record::HotelId};

const FACTORS: usize = 8;
const EPOCHS: usize = 30;
const LEARNING_RATE: f32 = 0.01;
const REGULARISATION: f32 = 0.05;
const INITIAL_SPREAD: f32 = 0.05;
/// When folding in, how many ratings' worth of belief holds a bias or a factor at zero.
const PRIOR_RATINGS: f64 = 4.0;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct FunkSvd {
    hotels: HashMap<HotelId, Fitted>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Fitted {
    factors: [f32; FACTORS],
    /// How many guests' ratings of the hotel were fitted.
    raters: u32,
    /// The stars of a mean such rating that are down to the guest and not to the hotel.
    generosity: f32,
}

/// A guest or a hotel, as the model sees them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Latent {
    bias: f32,
    factors: [f32; FACTORS],
}

impl FunkSvd {
    /// Stochastic gradient descent around the `mean` rating.
    pub fn fit(corpus: &Corpus, mean: f64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        let mut raters = corpus.guests().filter(|visits| rated(visits).next().is_some()).collect_vec();
        raters.shuffle(&mut rng);
        let mut guests = raters.iter().map(|_| Latent::random(&mut rng)).collect_vec();
        let mut hotels = corpus.hotels.iter().map(|_| Latent::random(&mut rng)).collect_vec();
        // Laid out in the order of descent, so that each epoch reads memory straight through.
        let by_guest = zip(0.., raters).flat_map(|(guest, visits)| rated(visits).map(move |rated| (guest, rated)));
        let ratings: Vec<(u32, (u32, f32))> = by_guest.collect();
        for _ in 0..EPOCHS {
            for &(guest, (hotel, rating)) in &ratings {
                descend(&mut guests[guest as usize], &mut hotels[hotel as usize], rating - mean as f32);
            }
        }

        let mut fitted =
            hotels.iter().map(|hotel| Fitted { factors: hotel.factors, ..Fitted::default() }).collect_vec();
        for &(guest, (hotel, _)) in &ratings {
            let (own, fitted) =
                (guests[guest as usize].leaning_to(&hotels[hotel as usize]), &mut fitted[hotel as usize]);
            fitted.raters += 1;
            fitted.generosity += (own - fitted.generosity) / fitted.raters as f32;
        }
        let ids = corpus.hotels.iter().map(|(info, _)| info.id.clone());
        Self { hotels: zip(ids, fitted).filter(|(_, fitted)| fitted.raters > 0).collect() }
    }

    /// The hotel's fitted factors, with the bias that best explains all its present `ratings`, anonymous ones too.
    /// A hotel newer than the fit has no factors yet.
    pub fn fold_in_hotel(&self, id: &HotelId, ratings: Ratings, mean: f64) -> Latent {
        let Fitted { factors, raters, generosity } = self.hotels.get(id).copied().unwrap_or_default();
        let count = f64::from(ratings.rated());
        let earned = ratings.stars() - count * mean - count.min(raters.into()) * f64::from(generosity);
        Latent { bias: (earned / (count + PRIOR_RATINGS)) as f32, factors }
    }
}

impl Latent {
    /// The guest who best explains these ratings of these hotels, by ridge regression.
    pub fn fold_in_guest(ratings: impl IntoIterator<Item = (Self, f64)>, mean: f64) -> Self {
        let mut equations: Equations = array::from_fn(|i| array::from_fn(|j| if i == j { PRIOR_RATINGS } else { 0.0 }));
        for (hotel, rating) in ratings {
            let mut terms = [1.0; UNKNOWNS + 1];
            terms[..FACTORS].copy_from_slice(&hotel.factors.map(f64::from));
            terms[UNKNOWNS] = rating - mean - f64::from(hotel.bias);
            for (equation, weight) in zip(&mut equations, terms) {
                *equation = array::from_fn(|j| equation[j] + weight * terms[j]);
            }
        }
        let [factors @ .., bias] = solve(equations).map(|value| value as f32);
        Self { bias, factors }
    }

    /// The stars that this guest would give `hotel`. It is not clipped to the scale, which would tie the best hotels.
    pub fn predict(&self, hotel: &Self, mean: f64) -> f64 {
        mean + f64::from(hotel.bias + self.leaning_to(hotel))
    }

    fn leaning_to(&self, hotel: &Self) -> f32 {
        self.bias + zip(self.factors, hotel.factors).map(|(ours, theirs)| ours * theirs).sum::<f32>()
    }

    fn random(rng: &mut ChaCha8Rng) -> Self {
        Self { bias: 0.0, factors: array::from_fn(|_| rng.random_range(-INITIAL_SPREAD..INITIAL_SPREAD)) }
    }
}

fn rated(visits: &[Visit]) -> impl Iterator<Item = (u32, f32)> {
    visits.iter().filter_map(|visit| Some((visit.hotel, visit.rating?)))
}

fn descend(guest: &mut Latent, hotel: &mut Latent, above_mean: f32) {
    let error = above_mean - hotel.bias - guest.leaning_to(hotel);
    let step = |value: f32, slope: f32| value + LEARNING_RATE * (error * slope - REGULARISATION * value);
    let stepped = |own: &Latent, other: &Latent| Latent {
        bias: step(own.bias, 1.0),
        factors: array::from_fn(|i| step(own.factors[i], other.factors[i])),
    };
    (*guest, *hotel) = (stepped(guest, hotel), stepped(hotel, guest));
}

/// A guest's factors, then their bias.
const UNKNOWNS: usize = FACTORS + 1;
/// Linear equations, each ending with its right-hand side.
type Equations = [[f64; UNKNOWNS + 1]; UNKNOWNS];

/// Gauss-Jordan elimination. A ridge regression's matrix is positive definite, so it needs no pivoting.
fn solve(mut equations: Equations) -> [f64; UNKNOWNS] {
    for i in 0..UNKNOWNS {
        let pivot = equations[i].map(|term| term / equations[i][i]);
        equations = equations.map(|equation| array::from_fn(|j| equation[j] - equation[i] * pivot[j]));
        equations[i] = pivot;
    }
    equations.map(|equation| equation[UNKNOWNS])
}

#[cfg(test)]
mod tests;
