//! What a synthetic data set promises, whatever is then done with it.

use std::collections::HashSet;

use betterstay_core::record::{Fields, HotelInfo, HotelPatch, RatingScale, ReviewPost};
use betterstay_mining::Field;
use itertools::Itertools;

use super::*;

const SMALL: WorldSpec = WorldSpec { seed: 7, hotels: 60, guests: 700, reviews: 3000 };

fn json_lines(spec: WorldSpec) -> String {
    let mut lines = Vec::new();
    World::new(spec).write_json_lines(&mut lines).unwrap();
    String::from_utf8(lines).unwrap()
}

#[test]
fn the_seed_decides_everything() {
    assert!(json_lines(SMALL) == json_lines(SMALL));
    assert!(json_lines(SMALL) != json_lines(WorldSpec { seed: 8, ..SMALL }));
}

#[test]
fn every_line_is_accepted_as_written() {
    let world = World::new(SMALL);
    let values: Vec<serde_json::Value> = json_lines(SMALL).lines().map(|line| line.parse().unwrap()).collect();
    let (hotels, reviews) = values.split_at(SMALL.hotels);
    for (line, hotel) in hotels.iter().zip_eq(world.hotels()) {
        let patch = HotelPatch::parse(Fields::of(line).unwrap()).unwrap();
        assert_eq!(line["type"], "hotel");
        assert_eq!(patch.applied_to(HotelInfo::bare(patch.id.clone())), hotel.info);
        assert!(hotel.info.tags.iter().any(|tag| tag == TAG));
    }
    for (line, review) in reviews.iter().zip_eq(world.reviews()) {
        assert_eq!(line["type"], "review");
        assert_eq!(ReviewPost::parse(Fields::of(line).unwrap(), RatingScale::FIVE).unwrap().review, review);
    }
}

#[test]
fn the_smallest_worlds_work() {
    for (hotels, guests, reviews) in [(1, 1, 0), (1, 1, 5), (2, 50, 3), (17, 1, 1)] {
        assert_eq!(json_lines(WorldSpec { seed: 0, hotels, guests, reviews }).lines().count(), hotels + reviews);
    }
}

#[test]
fn every_guest_writes_and_some_return_often() {
    let counts = World::new(SMALL).reviews().counts_by(|review| review.guest);
    assert_eq!(counts.len(), SMALL.guests);
    assert!(counts.values().max() > Some(&10));
}

#[test]
fn hotels_and_cities_have_names_of_their_own() {
    let world = World::new(WorldSpec { hotels: 6000, ..SMALL });
    assert!(world.hotels().iter().map(|hotel| hotel.info.name()).all_unique());
    assert!(world.hotels().iter().map(|hotel| &hotel.info.city).dedup().all_unique());
}

/// Tests draw the other rules many times over, but might never draw one of these. A missing rule panics.
#[test]
fn every_grave_flaw_has_phrases() {
    for flaw in GraveFlaw::ALL {
        grammar::rule("grave", flaw.name());
    }
}

#[test]
fn the_prose_is_varied_and_free_of_notation() {
    let reviews: Vec<Review> = World::new(SMALL).reviews().collect();
    let texts = reviews.iter().flat_map(|review| Field::ALL.map(|field| review.text.field(field))).collect_vec();
    for text in &texts {
        assert!(!text.contains(['[', ']', '|', '{', '}', '*']) && !text.contains("  "), "{text}");
    }
    let sentences: HashSet<&str> = texts.iter().flat_map(|text| text.split(". ")).collect();
    assert!(sentences.len() > 2 * SMALL.reviews, "{}", sentences.len());
}
