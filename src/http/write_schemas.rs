//! The bodies of writes, for the OpenAPI file. `record` parses them, so that posts and imports follow the same rules.
#![expect(dead_code, reason = "these types only describe JSON")]

use utoipa::ToSchema;

#[derive(ToSchema)]
#[serde(untagged)]
pub(super) enum HotelFields {
    One(HotelBody),
    Many(Vec<HotelBody>),
}

#[derive(ToSchema)]
pub(super) struct HotelBody {
    /// The site's own id. It is shown if there is no name.
    id: String,
    /// What summaries call it.
    name: Option<String>,
    /// The site's key for the destination, matched in any case or spacing.
    city: Option<String>,
    /// What a night usually costs. Use one currency for all hotels. 0 is no price.
    price: Option<f64>,
    /// Degrees north.
    lat: Option<f64>,
    /// Degrees east.
    lon: Option<f64>,
    /// Anything that the site filters by, such as `pets`.
    tags: Option<Vec<String>>,
    /// False stops it being recommended.
    active: Option<bool>,
}

#[derive(ToSchema)]
#[serde(untagged)]
pub(super) enum ReviewFields {
    One(Box<ReviewBody>),
    Many(Vec<ReviewBody>),
}

#[derive(ToSchema)]
pub(super) struct ReviewBody {
    hotel: String,
    #[serde(flatten)]
    fields: ReviewPatch,
}

#[derive(ToSchema)]
pub(super) struct ReviewPatch {
    /// The site's own id. Left out of a post, it is derived from the content.
    id: Option<String>,
    /// The hotel's id. An unknown hotel is created.
    hotel: Option<String>,
    /// The guest's id. A placeholder such as 0 or -1 is no guest.
    user: Option<String>,
    /// Up to `scale`. A review needs this or some text. 0 out of 5 is no rating.
    rating: Option<f64>,
    /// The best possible rating. By default, the server's `--rating-scale`.
    scale: Option<f64>,
    /// Such as 2026-05-04, and not in the future.
    date: Option<String>,
    /// The headline.
    title: Option<String>,
    /// The review itself.
    text: Option<String>,
    /// The answer to "What did you like?"
    liked: Option<String>,
    /// The answer to "What did you not like?"
    disliked: Option<String>,
    /// Such as `en`. Left out, it is detected. Only English is mined.
    lang: Option<String>,
    /// A hidden review counts for nothing. Left out, it keeps its value.
    hidden: Option<bool>,
    /// Such as 2026-05-04T10:00:00Z. With it, writes that arrive late are ignored.
    updated_at: Option<String>,
}
