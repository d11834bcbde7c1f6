//! Stored models and weights stay readable. `model_layout_1.bin` never changes.
//!
//! It was fitted to `synth --reviews 160 --hotels 8 --guests 40`, with the weights 1, 2, 3 and so on.

use betterstay_core::{
    model::{Model, Signal, Weights},
    profile::{Month, Profile, Word},
};
use betterstay_mining::Unreadable;
use serde_json::{Value, json};

const MODEL: &[u8] = include_bytes!("model_layout_1.bin");
/// The signals of layout 1, in the order of their numbers.
const SIGNALS: &str = "style own_words chain price_match co_visits swap_price nearby recent_praise rating price_class \
    regulars guest_topics stated_topics";
/// The model ends with a count of its weights, and then a number and an `f64` for each.
const WEIGHT_BYTES: usize = 1 + 13 * 9;

fn weights(json: Value) -> Result<Weights, String> {
    serde_json::from_value(json).map_err(|error| error.to_string())
}

#[test]
fn a_model_of_layout_one_is_read_whole() {
    assert_eq!(Model::LAYOUT, 1, "a new layout needs a stored model of its own here");
    let (model, rest) = postcard::take_from_bytes::<Model>(MODEL).unwrap();
    assert!(rest.is_empty());

    assert_eq!(model.priors.present, Month(2025 * 12 + 10));
    let guest = Profile::unpack("r\t\t1\t1\nm\t\t24300\t0\t0\t0\t0\t0\t1\t0\t1\nn\tstaff\t2\nn\tpool\t1\n").unwrap();
    let (staff, market) = (model.priors.topic(Word::new("staff")), model.markets.of("port averil"));
    let hotel = model.funk_svd.fold_in_hotel(&"synth-h0".into(), guest.all_ratings(), 4.0);
    let figures = [
        model.priors.rating,
        staff.sentiment,
        staff.share,
        market.log_price.unwrap(),
        market.log_praise,
        hotel.predict(&hotel, 0.0),
        model.styles.of_guest(&guest).0[0].into(),
        model.styles.of_hotel(&guest, "port averil").0[0].into(),
        model.co_visits.companions(model.co_visits.index(&"synth-h0".into()).unwrap())[0].1.into(),
        model.concerns.index(Word::new("staff")).unwrap() as f64,
    ];
    assert_eq!(
        figures.map(|figure| format!("{figure:.4}")).join(" "),
        "3.9912 0.4754 0.4474 4.7732 1.3835 0.4154 0.0716 0.0766 2.0833 2.0000"
    );

    for (name, weight) in SIGNALS.split_whitespace().zip(1..) {
        let signal = Signal::ALL.into_iter().find(|signal| signal.name() == name);
        assert!(signal.is_none_or(|signal| model.weights.of(signal) == f64::from(weight)), "{name}");
    }
    let written: Model = postcard::from_bytes(&postcard::to_stdvec(&model).unwrap()).unwrap();
    assert_eq!((written.weights, written.priors.rating), (model.weights, model.priors.rating));
}

#[test]
fn a_model_from_a_release_with_other_signals_is_read() {
    let weights = postcard::to_stdvec(&vec![(8_u32, 7.5_f64), (99, 1.0)]).unwrap();
    let model: Model = postcard::from_bytes(&[&MODEL[..MODEL.len() - WEIGHT_BYTES], &weights].concat()).unwrap();
    assert_eq!(model.weights, Weights::default().with(Signal::Rating, 7.5));
}

#[test]
fn a_missing_signal_has_its_built_in_weight_and_an_unknown_one_is_kept_but_ignored() {
    let stored = json!({"rating": 7.5, "retired": -1.0});
    let (read, expected) = (weights(stored.clone()).unwrap(), Weights::default().with(Signal::Rating, 7.5));
    assert_eq!(Signal::ALL.map(|signal| read.of(signal)), Signal::ALL.map(|signal| expected.of(signal)));
    assert_eq!(json!(read), stored);
}

#[test]
fn equal_weights_are_written_alike_however_they_were_typed() {
    let written = |json| serde_json::to_string(&weights(json).unwrap()).unwrap();
    assert_eq!(written(json!({"style": 4, "chain": 1})), written(json!({"chain": 1.0, "style": 4.0})));
}

#[test]
fn a_weight_out_of_range_is_refused() {
    assert_eq!(weights(json!(Weights::default())), Ok(Weights::default()));
    for weight in [json!(-1), json!(101)] {
        assert_eq!(weights(json!({"rating": weight})).unwrap_err(), "`rating` must be a weight from 0 to 100");
    }
}

#[test]
fn a_profile_with_a_newer_kind_of_line_is_refused_and_not_cut_down() {
    let unpacked = Profile::unpack("r\t\t1\t1\nx\tpool\t1\n");
    assert!(matches!(unpacked, Err(Unreadable::Newer(what)) if what.contains("\"x\"")));
}
