//! The top five alternatives on each hotel's own page, for a visitor with no history, as `w` moves.

use betterstay_core::{
    catalog::{Catalog, Hotel},
    ranking::{Visitor, Weight, default::DefaultRanker},
};
use betterstay_lab::{
    history::History,
    synth::{World, WorldSpec},
};
use itertools::Itertools;
use jiff::civil::Date;

use crate::folder::{DataFolder, mined};

const SHOWN: usize = 5;
/// In a smaller city there is little to choose from.
const MIN_HOTELS: usize = 20;
const SYNTHETIC: WorldSpec = WorldSpec { hotels: 600, guests: 15_000, reviews: 60_000, ..WorldSpec::DEMO };

pub fn print(folders: &[DataFolder]) {
    println!("| Data | `w` | Price ratio, median | 10th to 90th percentile | Km, median | Stars gained, mean |");
    println!("|---|---|---|---|---|---|");
    folders.iter().for_each(|folder| rows(&folder.name(), &folder.history));
    let world = World::new(SYNTHETIC);
    let hotels = world.hotels().iter().map(|hotel| hotel.info.clone()).collect();
    rows("synthetic", &mined(hotels, &world.reviews().collect_vec()));
}

fn rows(name: &str, history: &History) {
    let catalog = history.as_of(Date::MAX).catalog(&Default::default());
    let pages = catalog.cities().filter(|city| city.hotels().len() >= MIN_HOTELS).flat_map(|city| city.hotels());
    let pages = pages.collect_vec();
    for w in [0.0, 0.25, 0.5, 0.75, 1.0].into_iter().filter_map(Weight::new) {
        let with_page = |&page| best(&catalog, page, w).map(move |other| (page, other));
        let swaps = pages.iter().flat_map(with_page).collect_vec();
        let ratios = swaps.iter().filter_map(|(page, other)| Some(other.info.price? / page.info.price?));
        let km = swaps.iter().filter_map(|(page, other)| Some(page.info.position()?.km_to(other.info.position()?)));
        let visitor = Visitor::new(&catalog, None, None, Vec::new());
        let gains = swaps.iter().map(|(page, other)| visitor.expected_stars(other) - visitor.expected_stars(page));
        let [low, middle, high] = [0.1, 0.5, 0.9].map(|share| quantile(ratios.clone(), share));
        let (km, gain) = (quantile(km, 0.5), gains.sum::<f64>() / swaps.len() as f64);
        println!("| {name} | {} | {middle} | {low} to {high} | {km} | {gain:+.2} |", w.get());
    }
}

fn best<'a>(catalog: &'a Catalog, page: &'a Hotel, w: Weight) -> impl Iterator<Item = &'a Hotel> {
    let visitor = Visitor::new(catalog, None, Some(page), Vec::new());
    let ranker = DefaultRanker::new(catalog, &visitor, w);
    let others = catalog.neighbours_of(page).into_iter().filter(|other| other.info.id != page.info.id);
    let scored = others.map(|other| (ranker.parts(other).total(), other));
    scored.k_largest_by(SHOWN, |a, b| a.0.total_cmp(&b.0)).map(|(_, other)| other)
}

fn quantile(values: impl Iterator<Item = f64>, share: f64) -> String {
    let sorted = values.sorted_by(f64::total_cmp).collect_vec();
    sorted.get((share * sorted.len() as f64) as usize).map_or(String::new(), |value| format!("{value:.2}"))
}
