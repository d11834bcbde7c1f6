//! FunkSVD on ratings whose factors are known.

use crate::fixtures::{fitted, review};
use betterstay_core::{catalog::Catalog, profile::ReviewCounts, ranking::rus::Rus};

use itertools::Itertools;

const HOTELS: u32 = 60;

/// Two factors and a bias each, which are waves over the guests' and the hotels' numbers.
fn planted(guest: u32, hotel: u32) -> f64 {
    let (guest, hotel) = (f64::from(guest), f64::from(hotel));
    3.0 + 0.3 * (5.0 * guest).sin() + 0.4 * (7.0 * hotel).sin() + 1.2 * (guest - 2.0 * hotel).cos()
}

fn is_known(guest: u32, hotel: u32) -> bool {
    !(guest * 7 + hotel * hotel + hotel / 7).is_multiple_of(3)
}

fn planted_reviews(guests: u32) -> Vec<ReviewCounts> {
    let known = (0..guests).cartesian_product(0..HOTELS).filter(|&(guest, hotel)| is_known(guest, hotel));
    known.map(|(guest, hotel)| review(&guest.to_string(), &hotel.to_string(), planted(guest, hotel), "")).collect()
}

#[test]
fn planted_factors_are_recovered_for_guests_that_the_fit_never_saw() {
    let (_, catalog) = fitted(planted_reviews(150));
    let (later, _) = fitted(planted_reviews(170));
    let errors = (150..170).flat_map(|guest| {
        let rus = Rus::new(&catalog, later.guests.get(guest.to_string().as_str()), 2);
        let unseen = (0..HOTELS).filter(|&hotel| !is_known(guest, hotel));
        unseen
            .map(|hotel| rus.predict(catalog.hotel(&hotel.to_string()).unwrap()) - planted(guest, hotel))
            .collect_vec()
    });
    let errors = errors.collect_vec();
    let rmse = (errors.iter().map(|error| error * error).sum::<f64>() / errors.len() as f64).sqrt();
    // Biases alone would leave 0.85.
    assert!(rmse < 0.25, "{rmse}");
}

#[test]
fn the_order_of_reviews_does_not_change_the_fit() {
    let latents = |(_, catalog): (_, Catalog)| catalog.hotels().map(|hotel| *hotel.latent()).collect_vec();
    assert_eq!(latents(fitted(planted_reviews(20))), latents(fitted(planted_reviews(20).into_iter().rev())));
}

#[test]
fn a_hotel_follows_ratings_that_came_after_the_fit() {
    let (_, before) = fitted([review("ann", "old", 5.0, "")]);
    let complaints = (0..12).flat_map(|guest| ["old", "new"].map(|hotel| review(&guest.to_string(), hotel, 1.0, "")));
    let (_, later) = fitted(complaints.chain([review("ann", "old", 5.0, "")]));
    let after = before.changed(later.hotel_profiles(), []);
    let stars = |catalog: &Catalog, id| Rus::new(catalog, None, 2).predict(catalog.hotel(id).unwrap());

    assert_eq!(before.model.priors.rating, 4.0);
    assert!(stars(&before, "old") > 4.0 && stars(&after, "old") < 2.0);
    // Twelve ones and four ratings' worth of the mean.
    assert_eq!(stars(&after, "new"), (12.0 + 4.0 * 4.0) / 16.0);
}
