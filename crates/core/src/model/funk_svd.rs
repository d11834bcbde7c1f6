//! Biased FunkSVD, which chooses RUS's candidates. Only hotels' factors are kept: a guest is folded in from their
//! ratings at each request, and a hotel's bias follows its live counts, so neither waits for the next fit.

use std::{array, iter::zip};

use foldhash::HashMap;
use itertools::Itertools;
use nalgebra::{SMatrix, SVector};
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
/// When folding in, the prior that a bias or a factor is zero counts for this many ratings.
const PRIOR_RATINGS: f64 = 4.0;

/// A guest's factors, then their bias.
type Unknowns = SVector<f64, { FACTORS + 1 }>;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct FunkSvd {
    hotels: HashMap<HotelId, FittedHotel>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct FittedHotel {
    factors: [f32; FACTORS],
    /// How many guests' ratings of the hotel were fitted.
    raters: u32,
    /// The mean part of those ratings that is due to the guests and not to the hotel, in stars.
    guest_effect: f32,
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
            hotels.iter().map(|hotel| FittedHotel { factors: hotel.factors, ..FittedHotel::default() }).collect_vec();
        for &(guest, (hotel, _)) in &ratings {
            let (own, fitted) =
                (guests[guest as usize].preference_for(&hotels[hotel as usize]), &mut fitted[hotel as usize]);
            fitted.raters += 1;
            fitted.guest_effect += (own - fitted.guest_effect) / fitted.raters as f32;
        }
        let ids = corpus.hotels.iter().map(|(info, _)| info.id.clone());
        Self { hotels: zip(ids, fitted).filter(|(_, fitted)| fitted.raters > 0).collect() }
    }

    /// The hotel's fitted factors, with the bias that best explains all its present `ratings`, anonymous ones too.
    /// A hotel newer than the fit has no factors yet.
    pub fn fold_in_hotel(&self, id: &HotelId, ratings: Ratings, mean: f64) -> Latent {
        let FittedHotel { factors, raters, guest_effect } = self.hotels.get(id).copied().unwrap_or_default();
        let count = f64::from(ratings.rated());
        let earned = ratings.stars() - count * mean - count.min(raters.into()) * f64::from(guest_effect);
        Latent { bias: (earned / (count + PRIOR_RATINGS)) as f32, factors }
    }
}

impl Latent {
    /// The guest who best explains these ratings of these hotels, by ridge regression.
    pub fn fold_in_guest(ratings: impl IntoIterator<Item = (Self, f64)>, mean: f64) -> Self {
        let (mut gram, mut moments) = (SMatrix::from_diagonal_element(PRIOR_RATINGS), Unknowns::zeros());
        for (hotel, rating) in ratings {
            let terms = Unknowns::from_fn(|i, _| hotel.factors.get(i).map_or(1.0, |&factor| factor.into()));
            gram += terms * terms.transpose();
            moments += terms * (rating - mean - f64::from(hotel.bias));
        }
        let solution = gram.cholesky().map_or_else(Unknowns::zeros, |gram| gram.solve(&moments));
        let [factors @ .., bias] = <[f64; FACTORS + 1]>::from(solution).map(|value| value as f32);
        Self { bias, factors }
    }

    /// The stars that this guest would give `hotel`. It is not clipped to the scale, which would tie the best hotels.
    pub fn predict(&self, hotel: &Self, mean: f64) -> f64 {
        mean + f64::from(hotel.bias + self.preference_for(hotel))
    }

    fn preference_for(&self, hotel: &Self) -> f32 {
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
    let error = above_mean - hotel.bias - guest.preference_for(hotel);
    let step = |value: f32, slope: f32| value + LEARNING_RATE * (error * slope - REGULARISATION * value);
    let stepped = |own: &Latent, other: &Latent| Latent {
        bias: step(own.bias, 1.0),
        factors: array::from_fn(|i| step(own.factors[i], other.factors[i])),
    };
    (*guest, *hotel) = (stepped(guest, hotel), stepped(hotel, guest));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_guest_is_folded_in_by_ridge_regression() {
        // Two stars over, shared between a bias and one factor of size 1 against a prior of 4: a third each.
        let hotel = Latent { bias: 0.5, factors: array::from_fn(|i| f32::from(i == 0)) };
        let guest = Latent::fold_in_guest([(hotel, 5.0)], 2.5);
        assert_eq!((guest.bias, guest.factors[0], guest.factors[1]), (1.0 / 3.0, 1.0 / 3.0, 0.0));
    }
}
