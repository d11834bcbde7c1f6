//! Recognises JSON reviews without ids that were imported before with other flags, so that they are not duplicated.
//!
//! A derived id depends on the rating scale, and on whether the file was read as native or foreign. Each combination is
//! an id scheme. A row keeps the id that the database already has for it under any scheme.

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
/// This many distinct short texts are unlikely to all match stored ids under a wrong scheme.
const MIN_SHORT_TEXTS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum IdScheme {
    /// The scheme that this import uses.
    Current,
    Foreign,
    NativeAtSiteScale,
    /// Native, with ratings out of this number.
    Native(u8),
}

/// The likeliest first.
const SCHEMES: [IdScheme; 10] = {
    use IdScheme::*;
    [
        Current,
        Foreign,
        Native(5),
        NativeAtSiteScale,
        Native(10),
        Native(100),
        Native(20),
        Native(6),
        Native(7),
        Native(4),
    ]
};

/// A row's id under each of `SCHEMES`.
pub struct CandidateIds {
    current: ReviewId,
    ids: [Option<ReviewId>; SCHEMES.len()],
    is_distinctive: bool,
    has_text: bool,
}

impl CandidateIds {
    /// None for a row whose id is the same under every scheme.
    pub fn of(provenance: &Provenance, review: &Review, site_scale: RatingScale) -> Option<Self> {
        let object = provenance.row.object.as_ref().filter(|object| !object.contains_key(ID_COLUMN))?;
        let suffix = ids::repeat_suffix(provenance.derived_id.as_ref()?);
        let mut input = ReviewInput::parse(Fields(object), RatingScale::WIDEST).ok()?;
        input.hotel = review.hotel.clone();
        let stated = Fields(object).get("scale").map(|_| input.scale);
        let native_id = |scale: RatingScale| {
            let scale = stated.unwrap_or(scale);
            let rating = input.rating.map(|rating| scale.out_of_five(rating));
            (input.rating <= Some(scale.best())).then(|| input.content_id_with(input.guest.as_ref(), rating))
        };
        let ids = SCHEMES.map(|scheme| {
            let id = match scheme {
                IdScheme::Current => return Some(review.id.clone()),
                IdScheme::Foreign => foreign_id(object, input.clone()),
                IdScheme::NativeAtSiteScale => native_id(site_scale)?,
                IdScheme::Native(scale) => native_id(RatingScale::new(scale.into()).ok()?)?,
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

/// Whether a review is unlikely to share an id with another under any scheme. A rating alone is not distinctive: 4 out
/// of 10 gets the same id as another guest's 2 out of 5.
pub fn is_distinctive(review: &Review) -> bool {
    review.text.bytes() >= DISTINCTIVE_BYTES || (review.guest.is_some() && !review.text.is_blank())
}

/// The id that `RowConverter` would derive.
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

/// The ids under which the database already has one file's rows, and the scheme that they imply.
#[derive(Default)]
pub struct KnownIds {
    /// Distinctive rows that are stored under their current id. No other row may be renamed to one of these.
    unchanged: HashSet<ReviewId>,
    /// Maps the current id of a distinctive row to the index of its stored scheme, and its stored id.
    renamed: HashMap<ReviewId, (usize, ReviewId)>,
    /// Rows that are not distinctive. One of them may match by chance, so they all share one scheme.
    short_rows: usize,
    known_short_rows: [KnownRows; SCHEMES.len()],
    /// The index of the short rows' scheme, if it is not the current one.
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

    /// Chooses the short rows' scheme. Call it after adding every row.
    pub fn decide(&mut self) {
        self.renamed.retain(|_, (_, id)| !self.unchanged.contains(id));
        self.unchanged = HashSet::default();
        let confirmed: HashSet<usize> = self.renamed.values().map(|&(scheme, _)| scheme).collect();
        let known = |scheme: usize| self.known_short_rows[scheme];
        let is_plausible = |&scheme: &usize| {
            // These two hash the rating as written. The others rescale it, so they need more evidence.
            let is_as_written = [IdScheme::Foreign, IdScheme::Native(5)].contains(&SCHEMES[scheme]);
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
