//! Thin, lopsided and missing evidence, on a few reviews written out.

use std::sync::Arc;

use crate::{
    ANONYMOUS, Query, default_ranker, expected_stars,
    fixtures::{fitted, history, review},
    ranked, weight,
};
use betterstay_core::{
    catalog::Catalog,
    model::{Corpus, Model, Weights},
    profile::{ProfileDeltas, ProfileUpdate, ReviewCounts, Word},
    ranking::Ranker,
    record::HotelInfo,
};
use betterstay_lab::history::{History, HistorySnapshot};
use betterstay_mining::Polarity;
use itertools::Itertools;
use jiff::civil::{Date, date};

/// `count` reviews of a hotel, each by another guest.
fn crowd(hotel: &str, count: usize, stars: f64) -> Vec<ReviewCounts> {
    (0..count).map(|guest| review(&format!("{hotel} {stars} {guest}"), hotel, stars, "")).collect()
}

fn each(mut reviews: Vec<ReviewCounts>, change: impl Fn(&mut ReviewCounts)) -> Vec<ReviewCounts> {
    reviews.iter_mut().for_each(change);
    reviews
}

fn saying(topic: &str, polarity: Polarity, reviews: Vec<ReviewCounts>) -> Vec<ReviewCounts> {
    each(reviews, |review| review.stances.push((Word::new(topic), polarity)))
}

/// Unlike `History::as_of`, this keeps reviews that have no date.
fn catalog(history: &History) -> Catalog {
    let ProfileDeltas { mut hotels, guests } = ProfileUpdate::new(Default::default(), [], &history.reviews).finish(&[]);
    let hotel_profiles =
        history.hotels.iter().map(|info| (info.clone(), Arc::new(hotels.remove(&info.id).unwrap_or_default())));
    HistorySnapshot { corpus: Corpus::new(history.domain.clone(), hotel_profiles), guests }.catalog(&Weights::default())
}

fn order<'a>(catalog: &'a Catalog, query: Query<'_>) -> Vec<&'a str> {
    ranked(catalog, query, catalog.hotels()).iter().map(|hotel| hotel.info.id.as_str()).collect()
}

#[test]
fn one_glowing_review_does_not_outrank_five_hundred_good_ones() {
    for written in [Some(date(2020, 1, 1)), Some(date(2017, 1, 1)), None] {
        let good = each(crowd("good", 500, 4.0), |review| review.stay.date = written);
        let catalog = catalog(&history([good, crowd("glowing", 1, 5.0), crowd("plain", 40, 3.0)].concat()));
        assert_eq!(order(&catalog, ANONYMOUS)[0], "good", "written {written:?}");
    }
}

#[test]
fn fifty_reviews_from_one_account_count_as_one() {
    let repeated = each(crowd("shill", 50, 5.0), |review| review.guest = Some("owner".into()));
    let (_, catalog) = fitted([repeated, crowd("single", 1, 5.0), crowd("good", 500, 4.0)].concat());
    let score = |id| default_ranker(&catalog, ANONYMOUS).parts(catalog.hotel(id).unwrap());
    assert_eq!(score("shill"), score("single"));
    assert_eq!(order(&catalog, ANONYMOUS)[0], "good");
}

#[test]
fn a_new_hotel_starts_in_the_middle_and_moves_with_its_first_review() {
    let old = [crowd("great", 60, 5.0), crowd("poor", 30, 2.0), crowd("fine", 20, 4.0)].concat();
    let old = each(old, |review| review.stay.date = Some(date(2019, 12, 1)));
    let model = fitted(old.clone()).1.model;
    let mut since = history([old, crowd("loved", 1, 5.0), crowd("hated", 1, 1.0)].concat());
    since.hotels.push(HotelInfo::bare("unreviewed".into()));
    let stale = Catalog::new(model, since.domain.clone(), since.as_of(Date::MAX).corpus.hotels);
    let order = order(&stale, ANONYMOUS).into_iter().filter(|&id| id != "fine").collect_vec();
    assert_eq!(order, ["great", "loved", "unreviewed", "hated", "poor"]);
}

#[test]
fn a_first_good_review_lifts_a_hotel_however_old_it_is() {
    let old = each(crowd("loved", 1, 5.0), |review| review.stay.date = Some(date(2016, 1, 1)));
    let mut history = history([old, crowd("busy", 300, 4.0), crowd("busier", 400, 5.0)].concat());
    history.hotels.push(HotelInfo::bare("unreviewed".into()));
    assert_eq!(order(&catalog(&history), ANONYMOUS)[2..], ["loved", "unreviewed"]);
}

#[test]
fn recent_praise_beats_old_praise() {
    let faded = each(crowd("faded", 40, 5.0), |review| review.stay.date = Some(date(2016, 1, 1)));
    assert_eq!(order(&fitted([faded, crowd("fresh", 30, 5.0)].concat()).1, ANONYMOUS), ["fresh", "faded"]);
}

#[test]
fn without_ratings_dates_guests_or_a_fit_the_text_decides() {
    let praised = saying("staff", Polarity::Positive, crowd("praised", 2, 3.0));
    let damned = saying("staff", Polarity::Negative, crowd("damned", 2, 3.0));
    let bare = |review: &mut ReviewCounts| (review.stay.rating, review.stay.date, review.guest) = (None, None, None);
    let history = history(each([damned, praised].concat(), bare));

    let fitted = catalog(&history);
    let unfitted = Catalog::new(Arc::new(Model::default()), history.domain, fitted.hotel_profiles());
    for catalog in [fitted, unfitted] {
        assert_eq!(order(&catalog, ANONYMOUS), ["praised", "damned"]);
        let stars = |id| expected_stars(&catalog, None, catalog.hotel(id).unwrap());
        assert!(stars("praised") > stars("damned") + 0.5);
    }
}

#[test]
fn a_missing_price_ranks_between_a_match_and_a_mismatch() {
    let prices = [("page", 100.0), ("match", 105.0), ("unpriced", 0.0), ("far", 400.0), ("cheap", 25.0)];
    let mut history = history(prices.iter().flat_map(|(hotel, _)| crowd(hotel, 10, 4.0)));
    for hotel in &mut history.hotels {
        hotel.price = prices.iter().find(|(id, _)| *id == hotel.id.as_str()).map(|&(_, price)| price);
    }
    let catalog = catalog(&history);
    assert_eq!(order(&catalog, Query { hotel: catalog.hotel("page"), ..ANONYMOUS })[..2], ["match", "unpriced"]);
}

#[test]
fn nearness_is_never_claimed_without_a_position() {
    let (_, catalog) = fitted([crowd("page", 3, 4.0), crowd("other", 3, 4.0)].concat());
    let ranker = default_ranker(&catalog, Query { hotel: catalog.hotel("page"), ..ANONYMOUS });
    assert!(ranker.signals(catalog.hotel("other").unwrap()).contains(&("nearby", 0.0)));
}

#[test]
fn a_stated_topic_prefers_praise_to_silence_and_silence_to_complaints() {
    let topics = [Word::new("pool")];
    let reviews = [
        saying("pool", Polarity::Negative, crowd("dirty", 30, 5.0)),
        crowd("none", 25, 5.0),
        saying("pool", Polarity::Positive, crowd("good", 20, 5.0)),
    ];
    let catalog = fitted(reviews.concat()).1;
    for w in [0.01, 0.5, 1.0] {
        assert_eq!(order(&catalog, Query { topics: &topics, w: weight(w), ..ANONYMOUS }), ["good", "none", "dirty"]);
    }
}

#[test]
fn a_grave_topic_prefers_hotels_with_no_report_of_it() {
    let bitten = saying("bed_bugs", Polarity::Negative, crowd("bitten", 6, 4.0));
    let catalog = fitted([bitten, crowd("bitten", 60, 5.0), crowd("clear", 45, 5.0)].concat()).1;
    assert_eq!(order(&catalog, ANONYMOUS), ["bitten", "clear"]);
    assert_eq!(order(&catalog, Query { topics: &[Word::new("bed_bugs")], ..ANONYMOUS }), ["clear", "bitten"]);
}

#[test]
fn guests_follow_each_other_and_their_chain() {
    // The word comes up in every review of three hotels in a hundred, as a chain's name does.
    let word = |hotel| if hotel < 3 { "ritz lobby" } else { "lobby" };
    let reviews = (0..100).cartesian_product(0..10);
    let mut reviews =
        reviews.map(|(h, guest)| review(&format!("{h} {guest}"), &h.to_string(), 4.0, word(h))).collect_vec();
    reviews.extend(["a", "b", "c"].iter().flat_map(|guest| ["50", "60"].map(|hotel| review(guest, hotel, 4.0, ""))));
    reviews.push(review("loyal", "50", 5.0, "ritz"));
    let (snapshot, catalog) = fitted(each(reviews, |review| review.descriptors = std::mem::take(&mut review.nouns)));
    let ranker = default_ranker(&catalog, Query { guest: snapshot.guests.get("loyal"), ..ANONYMOUS });
    let lifted_by = |signal: &str| {
        let lifted = |hotel: &&_| ranker.signals(hotel).iter().any(|&(name, share)| name == signal && share > 0.0);
        catalog.hotels().filter(lifted).map(|hotel| hotel.info.id.as_str()).collect_vec()
    };
    assert_eq!(lifted_by("chain"), ["0", "1", "2"]);
    assert_eq!(lifted_by("co_visits"), ["60"]);
}

#[test]
fn a_word_of_one_guest_stays_out_of_the_model() {
    let written = |guest: &str, hotel: &str, nouns: &str| review(guest, hotel, 4.0, nouns);
    let mut reviews = (0..30).map(|n| written(&format!("guest-{n}"), &format!("h{}", n % 5), "lobby")).collect_vec();
    reviews.push(written("guest-x", "h0", &"grandmother ".repeat(40)));
    let stored = postcard::to_stdvec(&*fitted(reviews).1.model).unwrap();
    let stored = String::from_utf8_lossy(&stored);
    assert!(stored.contains("lobby") && !stored.contains("grandmother") && !stored.contains("guest-"));
}
