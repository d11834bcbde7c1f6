//! Recognising JSON without ids that was imported before with other flags.
//!
//! A derived id depends on how its row was read: on the rating scale, and on whether the file counted as our own shape
//! or as a foreign one. Each such reading is a recipe. A row keeps the id of whichever recipe the database knows.

use betterstay_core::record::{Fields, GuestId, RatingScale, Review, ReviewId, ReviewInput};
use foldhash::{HashMap, HashSet};
use serde_json::{Map, Value};

use crate::{
    FileKind, Provenance, cells,
    columns::{self, ImportField},
    ids,
    parsed::Warning,
    row::ID_COLUMN,
};

/// Two guests do not write the same text of this length about one hotel on one day.
const DISTINCTIVE_BYTES: usize = 40;
/// Different short texts that do not all match under a wrong recipe by chance.
const MIN_SHORT_TEXTS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum IdScheme {
    /// However this import reads the row.
    Current,
    Foreign,
    OwnAtSiteScale,
    /// Our own shape, with ratings out of this number.
    Own(u8),
}

/// The likeliest first.
const SCHEMES: [IdScheme; 10] = {
    use IdScheme::*;
    [Current, Foreign, Own(5), OwnAtSiteScale, Own(10), Own(100), Own(20), Own(6), Own(7), Own(4)]
};

/// A row's id under each of `SCHEMES`.
pub struct CandidateIds {
    current: ReviewId,
    ids: [Option<ReviewId>; SCHEMES.len()],
    is_distinctive: bool,
    has_text: bool,
}

impl CandidateIds {
    /// None for a row whose id does not depend on the reading.
    pub fn of(provenance: &Provenance, review: &Review, site_scale: RatingScale) -> Option<Self> {
        let object = provenance.row.object.as_ref().filter(|object| !object.contains_key(ID_COLUMN))?;
        let suffix = ids::repeat_suffix(provenance.derived_id.as_ref()?);
        let mut input = ReviewInput::parse(Fields(object), RatingScale::WIDEST).ok()?;
        input.hotel = review.hotel.clone();
        let stated = Fields(object).get("scale").map(|_| input.scale);
        let own = |scale: RatingScale| {
            let scale = stated.unwrap_or(scale);
            let rating = input.rating.map(|rating| scale.out_of_five(rating));
            (input.rating <= Some(scale.best())).then(|| input.content_id_with(input.guest.as_ref(), rating))
        };
        let ids = SCHEMES.map(|scheme| {
            let id = match scheme {
                IdScheme::Current => return Some(review.id.clone()),
                IdScheme::Foreign => foreign_id(object, input.clone()),
                IdScheme::OwnAtSiteScale => own(site_scale)?,
                IdScheme::Own(scale) => own(RatingScale::new(scale.into()).ok()?)?,
            };
            Some(format!("{id}{suffix}").as_str().into())
        });
        let has_text = !review.text.is_blank();
        Some(Self { current: review.id.clone(), ids, is_distinctive: is_distinctive(review), has_text })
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
    let is_author = |key: &str| {
        !ReviewInput::FIELDS.contains(&key) && columns::may_be(key, FileKind::Reviews, &[ImportField::Author])
    };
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
    unchanged: HashSet<ReviewId>,
    /// For each distinctive row that it knows under another recipe, that recipe's place and id.
    renamed: HashMap<ReviewId, (usize, ReviewId)>,
    /// The other rows can only go by what holds for the file as a whole.
    short_rows: usize,
    known_short_rows: [KnownRows; SCHEMES.len()],
    /// The place of their recipe, if it is not the current one.
    scheme: Option<usize>,
}

#[derive(Clone, Copy, Default)]
struct KnownRows {
    all: usize,
    /// Counting identical rows once.
    distinct: usize,
    distinct_with_text: usize,
}

impl KnownIds {
    pub fn add_unchanged(&mut self, ids: HashSet<ReviewId>) {
        self.unchanged.extend(ids);
    }

    /// `known` holds those of the row's ids that are stored or were deleted.
    pub fn add(&mut self, row: &CandidateIds, known: &HashSet<ReviewId>) {
        let ids = row.ids.iter().enumerate().filter_map(|(scheme, id)| Some((scheme, id.as_ref()?)));
        let mut ids = ids.filter(|(_, id)| known.contains(*id));
        if row.is_distinctive {
            return self.renamed.extend(ids.next().map(|(scheme, id)| (row.current.clone(), (scheme, id.clone()))));
        }
        self.short_rows += 1;
        for (scheme, id) in ids {
            let (rows, is_first) = (&mut self.known_short_rows[scheme], ids::repeat_suffix(id).is_empty());
            rows.all += 1;
            rows.distinct += usize::from(is_first);
            rows.distinct_with_text += usize::from(is_first && row.has_text);
        }
    }

    /// Decides, once every row has been added.
    pub fn decide(&mut self) {
        self.renamed.retain(|_, (_, id)| !self.unchanged.contains(id));
        self.unchanged = HashSet::default();
        let confirmed: HashSet<usize> = self.renamed.values().map(|&(scheme, _)| scheme).collect();
        let known = |scheme: usize| self.known_short_rows[scheme];
        let is_plausible = |&scheme: &usize| {
            // Under these the rows are identical as written. The others guess that a stored 2 was once a 4.
            let is_as_written = [IdScheme::Foreign, IdScheme::Own(5)].contains(&SCHEMES[scheme]);
            let KnownRows { all, distinct, distinct_with_text } = known(scheme);
            let is_beyond_chance = (all == self.short_rows && distinct > 1) || distinct_with_text >= MIN_SHORT_TEXTS;
            all > known(0).all && (is_as_written || is_beyond_chance || confirmed.contains(&scheme))
        };
        self.scheme = (1..SCHEMES.len()).filter(is_plausible).rev().max_by_key(|&scheme| known(scheme).all);
    }

    /// Gives a review the id that it has, or would have had, in the database.
    pub fn rename(&self, provenance: &mut Provenance, review: &mut Review, site_scale: RatingScale) {
        let id = if is_distinctive(review) {
            self.renamed.get(&review.id).map(|(_, id)| id.clone())
        } else {
            self.scheme.and_then(|scheme| CandidateIds::of(provenance, review, site_scale)?.ids[scheme].take())
        };
        if let Some(id) = id.filter(|id| *id != review.id) {
            (provenance.derived_id, review.id) = (Some(id.clone()), id);
            provenance.warnings.push(Warning::EarlierId);
        }
    }
}
