//! What `synth` plants comes back out of the API.

use betterstay_lab::synth::{PlantedHotel, PlantedTopic, World, WorldSpec};
use itertools::Itertools;
use serde_json::Value;

use crate::support::{Database, TestApp, items, ranking};

const SPEC: WorldSpec = WorldSpec { seed: 11, hotels: 60, guests: 900, reviews: 6000 };

struct Planted {
    world: World,
    app: TestApp,
}

/// One test, so that the data is loaded once.
#[test]
fn the_planted_truth_is_recovered() {
    let database = Database::new();
    let WorldSpec { seed, hotels, guests, reviews } = SPEC;
    let synth = format!("synth --seed {seed} --hotels {hotels} --guests {guests} --reviews {reviews}");
    database.import_text(&database.run(&Vec::from_iter(synth.split(' '))));
    let planted = Planted { world: World::new(SPEC), app: TestApp::on(&database) };

    planted.strengths_are_pros_and_flaws_are_cons();
    planted.grave_flaws_are_reported_where_they_are_and_nowhere_else();
    planted.verdicts_side_with_the_hotel_that_is_really_better();
    planted.asking_for_a_topic_finds_hotels_that_are_good_at_it();
    planted.regulars_are_offered_hotels_that_suit_them();
}

impl Planted {
    fn hotel(&self, id: &str) -> &PlantedHotel {
        self.world.hotels().iter().find(|hotel| hotel.info.id.as_str() == id).unwrap()
    }

    fn page(&self, hotel: &PlantedHotel) -> Value {
        self.app.get(&format!("/hotels/{}", hotel.info.id))
    }

    /// The mean of `worth` over the first five hotels that a query is given.
    fn top_five(&self, query: &str, worth: impl Fn(&PlantedHotel) -> f64) -> f64 {
        let answer = self.app.get(&format!("/recommend?limit=5&reasons=0&{query}"));
        ranking(&answer).into_iter().map(|id| worth(self.hotel(id))).sum::<f64>() / 5.0
    }

    fn strengths_are_pros_and_flaws_are_cons(&self) {
        let (mut strengths, mut flaws, mut reversed) = (Vec::new(), Vec::new(), 0);
        for hotel in self.world.hotels() {
            let page = self.page(hotel);
            let lists =
                |side: &str, topic: &PlantedTopic| items(&page[side]).iter().any(|it| it["topic"] == topic.key());
            strengths.extend(hotel.strengths.iter().map(|topic| lists("pros", topic)));
            flaws.extend(hotel.flaws.iter().map(|topic| lists("cons", topic)));
            reversed += hotel.strengths.iter().filter(|topic| lists("cons", topic)).count();
            reversed += hotel.flaws.iter().filter(|topic| lists("pros", topic)).count();
        }
        assert_mostly(0.9, &strengths, "strengths are among the pros");
        assert_mostly(0.95, &flaws, "flaws are among the cons");
        assert_eq!(reversed, 0);
    }

    fn grave_flaws_are_reported_where_they_are_and_nowhere_else(&self) {
        assert!(self.world.hotels().iter().any(|hotel| hotel.grave_flaw.is_some()));
        for hotel in self.world.hotels() {
            let page = self.page(hotel);
            let reported = items(&page["cons"]).iter().find(|con| con["grave"] == true);
            assert_eq!(reported.is_some(), hotel.grave_flaw.is_some(), "{:?}: {}", hotel.grave_flaw, page["cons"]);
            if let Some((con, flaw)) = reported.zip(hotel.grave_flaw) {
                assert!(con["quotes"][0]["text"].as_str().unwrap().contains(flaw.name()), "{con}");
            }
        }
    }

    fn verdicts_side_with_the_hotel_that_is_really_better(&self) {
        let (mut right, mut noticed) = (Vec::new(), Vec::new());
        for [hotel, other] in self.world.hotels().array_windows().filter(|[a, b]| a.info.city == b.info.city) {
            let comparison = self.app.get(&format!("/hotels/{}/compare/{}?quotes=0", hotel.info.id, other.info.id));
            for topic in PlantedTopic::ALL {
                let Some(gap) = other.quality(topic).zip(hotel.quality(topic)).map(|(a, b)| a - b) else { continue };
                let reason = items(&comparison["reasons"]).iter().find(|it| it["topic"] == topic.key()).unwrap();
                let decided = reason["verdict"] == "better" || reason["verdict"] == "worse";
                right.extend(decided.then(|| (reason["verdict"] == "better") == (gap > 0.0)));
                noticed.extend((gap.abs() > 0.8).then_some(decided));
            }
        }
        assert_mostly(0.95, &right, "verdicts point the right way");
        assert_mostly(0.9, &noticed, "large gaps get a verdict");
    }

    fn asking_for_a_topic_finds_hotels_that_are_good_at_it(&self) {
        let helped = PlantedTopic::ALL.map(|topic| {
            let quality = |hotel: &PlantedHotel| hotel.quality(topic).unwrap_or(0.0);
            self.top_five(&format!("topics={}", topic.key()), quality) > self.top_five("", quality)
        });
        assert_mostly(0.75, &helped, "topics lift the hotels that are good at them");
    }

    fn regulars_are_offered_hotels_that_suit_them(&self) {
        let stays = self.world.reviews().map(|review| (review.guest.unwrap(), review.hotel)).into_group_map();
        let suited = (0..50).map(|index| self.world.guest(index)).map(|guest| {
            let appeal = |hotel: &PlantedHotel| guest.appeal_of(hotel);
            // A guest is not offered hotels that they have reviewed, so the visitor must choose without them too.
            let same_pool = stays[&guest.id].iter().map(|hotel| format!("exclude={hotel}")).join("&");
            self.top_five(&format!("user={}", guest.id), appeal) > self.top_five(&same_pool, appeal)
        });
        assert_mostly(0.7, &Vec::from_iter(suited), "guests are suited better than an anonymous visitor would be");
    }
}

#[track_caller]
fn assert_mostly(min_share: f64, cases: &[bool], claim: &str) {
    let held = cases.iter().filter(|&&held| held).count();
    let finding = format!("{claim} in {held} of {} cases", cases.len());
    println!("{finding}");
    assert!(held > 0 && held as f64 >= min_share * cases.len() as f64, "{finding}");
}
