//! Recognising JSON without ids that was imported before with other flags.
//!
//! A derived id depends on how its row was read: on the rating scale, and on whether the file counted as our own shape
//! or as a foreign one. Each such reading is a recipe. A row keeps the id of whichever recipe the database knows.

use betterstay_core::record::{Fields, GuestId, RatingScale, Review, ReviewId, ReviewInput};
use foldhash::{HashMap, HashSet};
use serde_json::{Map, Value};

use crate::{
    Kind, Receipt, cells,
    columns::{self, Field},
    entry::Remark,
    ids,
    row::ID_COLUMN,
};

/// Two guests do not write the same text of this length about one hotel on one day.
const DISTINCTIVE_BYTES: usize = 40;
/// Different short texts that do not all match under a wrong recipe by chance.
const MIN_SHORT_TEXTS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum Recipe {
    /// However this import reads the row.
    Current,
    Foreign,
    OwnAtSiteScale,
    /// Our own shape, with ratings out of this number.
    Own(u8),
}

/// The likeliest first.
const RECIPES: [Recipe; 10] = {
    use Recipe::*;
    [Current, Foreign, Own(5), OwnAtSiteScale, Own(10), Own(100), Own(20), Own(6), Own(7), Own(4)]
};

/// A row's id under each of `RECIPES`.
pub struct Candidates {
    current: ReviewId,
    ids: [Option<ReviewId>; RECIPES.len()],
    is_distinctive: bool,
    has_words: bool,
}

impl Candidates {
    /// None for a row whose id does not depend on the reading.
    pub fn of(receipt: &Receipt, review: &Review, site_scale: RatingScale) -> Option<Self> {
        let object = receipt.row.object.as_ref().filter(|object| !object.contains_key(ID_COLUMN))?;
        let count = ids::count_in(receipt.made_id.as_ref()?);
        let mut input = ReviewInput::parse(Fields(object), RatingScale::WIDEST).ok()?;
        input.hotel = review.hotel.clone();
        let stated = Fields(object).get("scale").map(|_| input.scale);
        let own = |scale: RatingScale| {
            let scale = stated.unwrap_or(scale);
            let rating = input.rating.map(|rating| scale.out_of_five(rating));
            (input.rating <= Some(scale.best())).then(|| input.content_id_with(input.guest.as_ref(), rating))
        };
        let ids = RECIPES.map(|recipe| {
            let id = match recipe {
                Recipe::Current => return Some(review.id.clone()),
                Recipe::Foreign => foreign_id(object, input.clone()),
                Recipe::OwnAtSiteScale => own(site_scale)?,
                Recipe::Own(scale) => own(RatingScale::new(scale.into()).ok()?)?,
            };
            Some(format!("{id}{count}").as_str().into())
        });
        let has_words = !review.text.is_blank();
        Some(Self { current: review.id.clone(), ids, is_distinctive: is_distinctive(review), has_words })
    }

    pub fn ids(&self) -> impl Iterator<Item = &ReviewId> {
        self.ids.iter().flatten()
    }
}

/// Whether no other review is likely to have one of its ids. A bare 4 out of 10 has the id of someone's 2 out of 5.
pub fn is_distinctive(review: &Review) -> bool {
    review.text.bytes() >= DISTINCTIVE_BYTES || (review.guest.is_some() && !review.text.is_blank())
}

/// The id that `convert` makes.
fn foreign_id(object: &Map<String, Value>, mut input: ReviewInput) -> ReviewId {
    for field in betterstay_mining::Field::ALL {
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
    /// The ids of distinctive rows that it knows as they are. No other row may take one.
    settled: HashSet<ReviewId>,
    /// For each distinctive row that it knows under another recipe, that recipe's place and id.
    renamed: HashMap<ReviewId, (usize, ReviewId)>,
    /// The other rows can only go by what holds for the file as a whole.
    plain_rows: usize,
    known_plain_rows: [KnownRows; RECIPES.len()],
    /// The place of their recipe, if it is not the current one.
    recipe: Option<usize>,
}

#[derive(Clone, Copy, Default)]
struct KnownRows {
    all: usize,
    /// Counting identical rows once.
    different: usize,
    different_with_words: usize,
}

impl KnownIds {
    pub fn add_settled(&mut self, ids: HashSet<ReviewId>) {
        self.settled.extend(ids);
    }

    /// `known` holds those of the row's ids that are stored or were deleted.
    pub fn add(&mut self, row: &Candidates, known: &HashSet<ReviewId>) {
        let ids = row.ids.iter().enumerate().filter_map(|(recipe, id)| Some((recipe, id.as_ref()?)));
        let mut ids = ids.filter(|(_, id)| known.contains(*id));
        if row.is_distinctive {
            return self.renamed.extend(ids.next().map(|(recipe, id)| (row.current.clone(), (recipe, id.clone()))));
        }
        self.plain_rows += 1;
        for (recipe, id) in ids {
            let (rows, is_first) = (&mut self.known_plain_rows[recipe], ids::count_in(id).is_empty());
            rows.all += 1;
            rows.different += usize::from(is_first);
            rows.different_with_words += usize::from(is_first && row.has_words);
        }
    }

    /// Decides, once every row has been added.
    pub fn decide(&mut self) {
        self.renamed.retain(|_, (_, id)| !self.settled.contains(id));
        self.settled = HashSet::default();
        let confirmed: HashSet<usize> = self.renamed.values().map(|&(recipe, _)| recipe).collect();
        let known = |recipe: usize| self.known_plain_rows[recipe];
        let is_believed = |&recipe: &usize| {
            // Under these the rows are identical as written. The others guess that a stored 2 was once a 4.
            let is_as_written = [Recipe::Foreign, Recipe::Own(5)].contains(&RECIPES[recipe]);
            let KnownRows { all, different, different_with_words } = known(recipe);
            let is_no_chance = (all == self.plain_rows && different > 1) || different_with_words >= MIN_SHORT_TEXTS;
            all > known(0).all && (is_as_written || is_no_chance || confirmed.contains(&recipe))
        };
        self.recipe = (1..RECIPES.len()).filter(is_believed).rev().max_by_key(|&recipe| known(recipe).all);
    }

    /// Gives a review the id that it has, or would have had, in the database.
    pub fn rename(&self, receipt: &mut Receipt, review: &mut Review, site_scale: RatingScale) {
        let id = if is_distinctive(review) {
            self.renamed.get(&review.id).map(|(_, id)| id.clone())
        } else {
            self.recipe.and_then(|recipe| Candidates::of(receipt, review, site_scale)?.ids[recipe].take())
        };
        if let Some(id) = id.filter(|id| *id != review.id) {
            (receipt.made_id, review.id) = (Some(id.clone()), id);
            receipt.remarks.push(Remark::EarlierId);
        }
    }
}
