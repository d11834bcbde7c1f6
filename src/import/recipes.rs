//! Recognising JSON without ids that was imported before with other flags.
//!
//! A derived id depends on how its row was read: on the rating scale, and on whether the file counted as our own shape
//! or as a foreign one. Each such reading is a recipe. A row keeps the id of whichever recipe the database knows.

use foldhash::{HashMap, HashSet};
use serde_json::{Map, Value};

use super::{
    Kind, Receipt, cells,
    columns::{self, Field},
    ids, rejects,
};
use crate::record::{self, Fields, GuestId, RatingScale, Review, ReviewId, ReviewInput};

const USUAL_SCALES: [f64; 7] = [5.0, 10.0, 100.0, 20.0, 6.0, 7.0, 4.0];
/// The id as made now, the foreign reading, the site's scale, and the usual scales.
const RECIPES: usize = 3 + USUAL_SCALES.len();
/// Two guests do not write the same text of this length about one hotel on one day.
const DISTINCTIVE_BYTES: usize = 40;
/// Bare ratings that must be known under a recipe before it is believed. One row with words is enough.
const MIN_BARE_RATINGS: usize = 3;

/// A row's id under each recipe.
pub struct Candidates {
    ids: [Option<ReviewId>; RECIPES],
    /// Whether no other review could have one of them. A 4 out of 10 has the id of somebody else's 2 out of 5.
    is_distinctive: bool,
    has_words: bool,
}

impl Candidates {
    /// None for a row whose id does not depend on the reading.
    pub fn of(receipt: &Receipt, review: &Review, site_scale: RatingScale) -> Option<Self> {
        let object = receipt.row.object.as_ref().filter(|object| !object.contains_key(rejects::ID))?;
        let count = ids::count_in(receipt.made_id.as_ref()?);
        let mut input = ReviewInput::parse(Fields(object), RatingScale::WIDEST).ok()?;
        input.hotel = review.hotel.clone();
        let stated = Fields(object).get("scale").map(|_| input.scale);
        let own = |scale: RatingScale| {
            let scale = stated.unwrap_or(scale);
            let rating = input.rating.map(|rating| scale.out_of_five(rating));
            (input.rating <= Some(scale.best())).then(|| input.content_id_with(input.guest.as_ref(), rating))
        };
        let ids = std::array::from_fn(|recipe| {
            let id = match recipe {
                0 => return Some(review.id.clone()),
                1 => foreign_id(object, input.clone()),
                2 => own(site_scale)?,
                _ => own(RatingScale::new(USUAL_SCALES[recipe - 3]).ok()?)?,
            };
            Some(format!("{id}{count}").as_str().into())
        });
        Some(Self { ids, is_distinctive: is_distinctive(review), has_words: !review.text.is_blank() })
    }

    pub fn ids(&self) -> impl Iterator<Item = &ReviewId> {
        self.ids.iter().flatten()
    }
}

pub fn is_distinctive(review: &Review) -> bool {
    review.guest.is_some() || review.text.bytes() >= DISTINCTIVE_BYTES
}

/// The id that `convert` makes.
fn foreign_id(object: &Map<String, Value>, mut input: ReviewInput) -> ReviewId {
    for field in record::Field::ALL {
        let text = input.text.field_mut(field);
        *text = cells::prose(text.trim()).unwrap_or_default();
    }
    let is_author =
        |key: &str| !ReviewInput::FIELDS.contains(&key) && columns::may_be(key, Kind::Reviews, &[Field::Author]);
    let is_named = |name: &&str| !cells::is_missing(name) && !cells::is_anonymous(name);
    let author = object.iter().find(|(key, _)| is_author(key)).and_then(|(_, name)| name.as_str());
    let author = author.map(str::trim).filter(is_named).map(cells::label);
    let user = input.guest.as_ref().map(|user| user.as_str().trim()).filter(is_named).map(cells::id);
    input.content_id_with(author.or(user).as_deref().map(GuestId::from).as_ref(), input.rating)
}

/// What the database knows of one file's rows.
#[derive(Default)]
pub struct KnownIds {
    /// For the distinctive rows that it knows under another recipe.
    renamed: HashMap<ReviewId, ReviewId>,
    /// The other rows can only go by what holds for the file as a whole.
    plain_rows: usize,
    votes: [Votes; RECIPES],
}

#[derive(Clone, Copy, Default)]
struct Votes {
    plain_rows: usize,
    has_words: bool,
    has_distinctive_row: bool,
}

impl KnownIds {
    /// `known` holds those of the row's ids that are stored or were deleted.
    pub fn add(&mut self, row: &Candidates, known: &HashSet<ReviewId>) {
        self.plain_rows += usize::from(!row.is_distinctive);
        let ids = row.ids.iter().zip(&mut self.votes);
        for (id, votes) in ids.filter_map(|(id, votes)| Some((id.as_ref().filter(|id| known.contains(*id))?, votes))) {
            if !row.is_distinctive {
                votes.plain_rows += 1;
                votes.has_words |= row.has_words;
            } else if let Some(made) = &row.ids[0] {
                votes.has_distinctive_row = true;
                self.renamed.entry(made.clone()).or_insert_with(|| id.clone());
            }
        }
    }

    /// The recipe of the rows that are not distinctive, if it is not today's.
    fn recipe(&self) -> Option<usize> {
        let is_believed = |votes: &Votes| {
            let is_most = 2 * votes.plain_rows > self.plain_rows;
            votes.has_distinctive_row || (is_most && (votes.has_words || votes.plain_rows >= MIN_BARE_RATINGS))
        };
        let better = (1..RECIPES).filter(|&recipe| self.votes[recipe].plain_rows > self.votes[0].plain_rows);
        better
            .filter(|&recipe| is_believed(&self.votes[recipe]))
            .rev()
            .max_by_key(|&recipe| self.votes[recipe].plain_rows)
    }

    /// Gives a review the id that it already has in the database.
    pub fn rename(&self, receipt: &mut Receipt, review: &mut Review, site_scale: RatingScale) {
        let id = if is_distinctive(review) {
            self.renamed.get(&review.id).cloned()
        } else {
            self.recipe().and_then(|recipe| Candidates::of(receipt, review, site_scale)?.ids[recipe].take())
        };
        if let Some(id) = id {
            (receipt.made_id, review.id) = (Some(id.clone()), id);
        }
    }
}
