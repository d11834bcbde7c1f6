//! Taste, likeness and fitting, on `synth`'s hotels, mined as a server would mine them.

use std::sync::{Arc, LazyLock};

use crate::{ANONYMOUS, Query, default_ranker, expected_stars, ranked, weight};
use betterstay_core::{
    catalog::{Catalog, Hotel},
    model::{Signal, Weights},
    profile::{ReviewCounts, Word},
    ranking::Ranker,
};
use betterstay_lab::{
    fit::WeightFit,
    history::{History, HistorySnapshot},
    synth::{HotelKind, PlantedHotel, PlantedTopic, World, WorldSpec},
};
use betterstay_mining::{Domain, Miner};
use itertools::Itertools;
use jiff::civil::Date;
use rayon::prelude::*;

struct Site {
    world: World,
    history: History,
    snapshot: HistorySnapshot,
    catalog: Catalog,
}

static SITE: LazyLock<Site> = LazyLock::new(|| {
    let (world, miner) = (World::new(WorldSpec::DEMO), Miner::new(Arc::new(Domain::hotels())));
    let reviews = (0..WorldSpec::DEMO.reviews).into_par_iter().map(|index| world.review(index));
    let counts = reviews.map(|review| ReviewCounts::of(&review, &miner.analyze(&review.text))).collect();
    let hotels = world.hotels().iter().map(|hotel| hotel.info.clone()).collect();
    let history = History::new(miner.domain().clone(), hotels, counts);
    let snapshot = history.as_of(Date::MAX);
    Site { catalog: snapshot.catalog(&Weights::default()), world, history, snapshot }
});

fn truth(hotel: &Hotel) -> &'static PlantedHotel {
    SITE.world.hotels().iter().find(|planted| planted.info.id == hotel.info.id).unwrap()
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let values = values.collect_vec();
    values.iter().sum::<f64>() / values.len() as f64
}

/// The top three of the city that `neighbour` is in.
fn top(query: Query<'_>, neighbour: &Hotel) -> impl Iterator<Item = &'static Hotel> + use<> {
    ranked(&SITE.catalog, query, SITE.catalog.neighbours_of(neighbour).into_iter()).into_iter().take(3)
}

/// The mean of `measure` over the top alternatives on every hotel's page.
fn over_pages(query: Query<'_>, measure: impl Fn(&Hotel, &Hotel) -> f64) -> f64 {
    let page = |hotel| mean(top(Query { hotel: Some(hotel), ..query }, hotel).map(|other| measure(hotel, other)));
    mean(SITE.catalog.hotels().map(page))
}

/// The mean of `measure` over the top hotels of every city, for each of 100 frequent guests.
fn over_guests(w: f64, asked_as: fn(usize) -> usize, measure: impl Fn(usize, &Hotel) -> f64) -> f64 {
    let trips = (0..100).cartesian_product(SITE.catalog.cities().collect_vec());
    mean(trips.map(|(index, city)| {
        let guest = SITE.snapshot.guests.get(&SITE.world.guest(asked_as(index)).id);
        let query = Query { guest, w: weight(w), ..ANONYMOUS };
        mean(top(query, city.hotels().next().unwrap()).map(|hotel| measure(index, hotel)))
    }))
}

#[test]
fn at_nought_a_hostel_gives_hostels_in_any_city_and_to_any_guest() {
    let connoisseur = SITE.snapshot.guests.get(&SITE.world.guest(4).id);
    let hostels = SITE.catalog.hotels().filter(|hotel| truth(hotel).kind == HotelKind::Hostel).collect_vec();
    let firsts = hostels.iter().cartesian_product(&hostels).map(|(&hostel, neighbour)| {
        let query = Query { hotel: Some(hostel), guest: connoisseur, w: weight(0.0), topics: &[] };
        f64::from(truth(top(query, neighbour).next().unwrap()).kind == HotelKind::Hostel)
    });
    let share = mean(firsts);
    assert!(share > 0.9, "{share}");
}

#[test]
fn as_w_rises_likeness_gives_way_to_quality() {
    let steps = [0.0, 0.25, 0.5, 0.75, 1.0].map(|w| {
        let query = Query { w: weight(w), ..ANONYMOUS };
        let gap = over_pages(query, |page, other| (other.info.price.unwrap() / page.info.price.unwrap()).ln().abs());
        (gap, over_pages(query, |page, other| other.rating.unwrap() - page.rating.unwrap()))
    });
    assert!(steps.is_sorted_by(|a, b| a.0 < b.0 + 0.01 && a.1 < b.1), "{steps:?}");
}

#[test]
fn alternatives_on_a_hotels_page_are_near_it_and_close_in_price() {
    let km = |page: &Hotel, other: &Hotel| page.info.position().unwrap().km_to(other.info.position().unwrap());
    let gap = |page: &Hotel, other: &Hotel| (other.info.price.unwrap() / page.info.price.unwrap()).ln().abs();
    let regardless = Query { w: weight(1.0), ..ANONYMOUS };
    let (near, anywhere) = (over_pages(ANONYMOUS, km), over_pages(regardless, km));
    assert!(near < 0.8 * anywhere, "{near} km against {anywhere}");
    let ratio = over_pages(ANONYMOUS, gap).exp();
    assert!(ratio < 1.35, "prices are {ratio} times apart");
}

#[test]
fn guests_get_what_appeals_to_them_and_strangers_do_not() {
    let appeal = |guest: usize, hotel: &Hotel| SITE.world.guest(guest).appeal_of(truth(hotel));
    let (own, strangers) = (over_guests(0.5, |index| index, appeal), over_guests(0.5, |index| index + 1, appeal));
    assert!(own > strangers + 0.5, "{own} against {strangers}");
}

#[test]
fn at_one_the_best_hotels_still_depend_on_what_the_guest_cares_about() {
    let on_tastes = |guest: usize, hotel: &Hotel| {
        mean(SITE.world.guest(guest).tastes.into_iter().map(|topic| truth(hotel).quality(topic).unwrap_or(0.0)))
    };
    let own = over_guests(1.0, |index| index, on_tastes);
    let strangers = over_guests(1.0, |index| index + 1, on_tastes);
    assert!(own > strangers + 0.01, "{own} against {strangers}");
}

#[test]
fn asking_for_quiet_lifts_quiet_hotels_at_any_w() {
    let quiet = |_: &Hotel, other: &Hotel| truth(other).quality(PlantedTopic::Noise).unwrap();
    for w in [0.05, 0.5, 1.0].map(weight) {
        let plain = over_pages(Query { w, ..ANONYMOUS }, quiet);
        let asked = over_pages(Query { w, topics: &[Word::new("noise")], ..ANONYMOUS }, quiet);
        assert!(asked > plain + 0.15, "{asked} against {plain} at {w:?}");
    }
}

#[test]
fn signals_add_up_to_the_score_and_the_query_hotel_is_no_better_than_itself() {
    let (page, guest) = (SITE.catalog.hotels().next(), SITE.snapshot.guests.get(&SITE.world.guest(0).id));
    let topics = [Word::new("noise"), Word::new("pool")];
    for w in [0.0, 0.3, 1.0].map(weight) {
        let ranker = default_ranker(&SITE.catalog, Query { guest, hotel: page, w, topics: &topics });
        assert_eq!(ranker.parts(page.unwrap()).sentiment, 0.0);
        for hotel in SITE.catalog.hotels() {
            let sum: f64 = ranker.signals(hotel).iter().map(|(_, share)| share).sum();
            assert!((sum - ranker.parts(hotel).total()).abs() < 1e-9);
        }
    }
}

#[test]
fn a_guest_is_expected_to_rate_higher_where_their_tastes_are_met() {
    let lifts = (0..50).flat_map(|index| {
        let planted = SITE.world.guest(index);
        let guest = SITE.snapshot.guests.get(&planted.id);
        SITE.catalog.hotels().map(move |hotel| {
            let met = planted.tastes.iter().any(|taste| truth(hotel).strengths.contains(taste));
            (met, expected_stars(&SITE.catalog, guest, hotel) - expected_stars(&SITE.catalog, None, hotel))
        })
    });
    let lifts = lifts.into_group_map();
    assert!(mean(lifts[&true].iter().copied()) > mean(lifts[&false].iter().copied()) + 0.03);
}

#[test]
fn a_second_fit_read_back_from_storage_scores_alike() {
    let stored = postcard::to_stdvec(&*SITE.snapshot.catalog(&Weights::default()).model).unwrap();
    let model = Arc::new(postcard::from_bytes(&stored).unwrap());
    let again = Catalog::new(model, SITE.catalog.domain.clone(), SITE.catalog.hotel_profiles());
    let scores = |catalog: &Catalog| {
        let guest = SITE.snapshot.guests.get(&SITE.world.guest(0).id);
        let ranker = default_ranker(catalog, Query { guest, hotel: catalog.hotels().next(), ..ANONYMOUS });
        catalog.hotels().map(|hotel| ranker.parts(hotel)).collect_vec()
    };
    assert_eq!(scores(&again), scores(&SITE.catalog));
}

#[test]
fn fitting_finds_the_planted_tastes_and_has_nothing_to_add_the_second_time() {
    let first = WeightFit::run(&SITE.history, &Weights::default()).unwrap();
    assert!(first.is_better(), "{first:?}");
    // These guests choose by budget and by topic more than real ones do.
    for signal in [Signal::PriceMatch, Signal::GuestTopics] {
        assert!(first.weights.of(signal) > Weights::default().of(signal), "{first:?}");
    }
    assert!(!WeightFit::run(&SITE.history, &first.weights).unwrap().is_better());
}
