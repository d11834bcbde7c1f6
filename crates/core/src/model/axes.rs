//! The linear algebra behind styles. In every matrix of hotels, a hotel is a column.

use itertools::Itertools;
use nalgebra::{DMatrix, DVector};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Corpus, co_visits::returning_guests};

const POWER_ITERATIONS: usize = 4;
/// Added to each direction's variance, as a share of the mean, so that faint directions are not blown up.
const RIDGE: f64 = 0.7;
/// Before any guest returns, every direction is taken to have this correlation, on the evidence of this many visits.
const PRIOR_CORRELATION: f64 = 0.15;
const PRIOR_VISITS: f64 = 300.0;

/// Takes from each hotel its city's mean, in proportion to its `exposure`. Gives each city's mean and the overall
/// one, which counts as one hotel of each city.
pub fn centre_by_city(
    hotels: &mut DMatrix<f32>,
    exposure: &[f32],
    city_of: &[usize],
    cities: usize,
) -> (DMatrix<f32>, DVector<f32>) {
    let (mut centres, mut mass) = (DMatrix::zeros(hotels.nrows(), cities), vec![0.0; cities]);
    for ((hotel, &exposure), &city) in hotels.column_iter().zip(exposure).zip(city_of) {
        centres.column_mut(city).axpy(exposure, &hotel, 1.0);
        mass[city] += exposure * exposure;
    }
    let overall = centres.column_sum() / mass.iter().sum::<f32>().max(f32::EPSILON);
    for (mut centre, mass) in centres.column_iter_mut().zip(mass) {
        centre += &overall;
        centre /= mass + 1.0;
    }
    for ((mut hotel, &exposure), &city) in hotels.column_iter_mut().zip(exposure).zip(city_of) {
        hotel.axpy(-exposure, &centres.column(city), 1.0);
    }
    (centres, overall)
}

/// Orthonormal rows that span the `max` leading principal components, by subspace iteration from a fixed seed.
pub fn principal(hotels: &DMatrix<f32>, max: usize) -> DMatrix<f32> {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let mut basis = DMatrix::from_fn(hotels.nrows(), max.min(hotels.nrows()), |_, _| random.random_range(-1.0..1.0));
    for _ in 0..POWER_ITERATIONS {
        basis = (hotels * (basis.transpose() * hotels).transpose()).qr().q();
    }
    basis.transpose()
}

/// Canonical correlation between one guest's stays. The first `count` rows are the directions that change least, scaled
/// so that a dot product approximates the log odds of two hotels sharing a guest. The last row is the linear
/// discriminant of returning guests. With them comes the origin: the mean hotel of a returning guest.
pub fn stable_axes(
    mut hotels: DMatrix<f64>,
    exposure: &[f32],
    corpus: &Corpus,
    count: usize,
) -> (DMatrix<f64>, DVector<f64>) {
    let exposure = DVector::from_iterator(exposure.len(), exposure.iter().map(|&exposure| f64::from(exposure)));
    let prior = &exposure * (PRIOR_VISITS / exposure.sum().max(f64::EPSILON));
    let (mut everyone, mut returning) = (prior.clone(), prior.clone());
    corpus.guests().flatten().for_each(|visit| everyone[visit.hotel as usize] += 1.0);
    returning_guests(corpus).flatten().for_each(|visit| returning[visit.hotel as usize] += 1.0);
    // The prior stands for guests like any others, so that without returning guests the two means agree.
    let mean = |visits: &DVector<f64>| &hotels * visits / visits.sum().max(f64::EPSILON);
    let origin = mean(&returning);
    let regulars = (&origin - mean(&everyone)) * (1.0 - PRIOR_VISITS / returning.sum().max(PRIOR_VISITS));
    hotels.ger(-1.0, &origin, &exposure, 1.0);

    let scaled = |by: &DVector<f64>| DMatrix::from_fn(hotels.nrows(), hotels.ncols(), |i, j| hotels[(i, j)] * by[j]);
    let mut companions = scaled(&prior) * PRIOR_CORRELATION;
    for visits in returning_guests(corpus) {
        let stays = || visits.iter().map(|visit| visit.hotel as usize);
        let all = stays().fold(DVector::zeros(hotels.nrows()), |sum, stay| sum + hotels.column(stay));
        for stay in stays() {
            companions.column_mut(stay).axpy(1.0 / (visits.len() - 1) as f64, &(&all - hotels.column(stay)), 1.0);
        }
    }
    let across = hotels.transpose() / returning.sum().max(f64::EPSILON);
    let whiten = whitening(scaled(&returning) * &across);
    let shared = (&whiten * companions * across * whiten.transpose()).symmetric_eigen();

    let mut axes = DMatrix::zeros(count + 1, hotels.nrows());
    let strongest = shared.eigenvalues.iter().enumerate().sorted_by(|a, b| b.1.total_cmp(a.1));
    for (row, (axis, correlation)) in strongest.take(count).enumerate() {
        axes.set_row(row, &(shared.eigenvectors.column(axis).transpose() * correlation.max(0.0).sqrt()));
    }
    axes.set_row(count, &(&whiten * regulars).transpose());
    (axes * whiten, origin)
}

/// The matrix that turns `covariance`, with its ridge, into the identity.
fn whitening(covariance: DMatrix<f64>) -> DMatrix<f64> {
    // The constant keeps rounding noise from being taken for variety when all hotels read alike.
    let ridge = RIDGE * covariance.diagonal().mean() + 1e-6;
    let spread = covariance.symmetric_eigen();
    let scales = spread.eigenvalues.map(|variance| (variance.max(0.0) + ridge).sqrt().recip());
    DMatrix::from_diagonal(&scales) * spread.eigenvectors.transpose()
}
