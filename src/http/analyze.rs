//! Showing what the miner finds, and the topics that it knows.

use axum::{Json, extract::State};
use betterstay_core::{
    limits,
    record::{Fields, ReviewInput},
};
use betterstay_mining::{Analysis, Field, Polarity, ReviewText, Topic};
use itertools::Itertools;
use serde::Serialize;
use tokio::task::block_in_place;
use utoipa::ToSchema;

use super::{
    App, Problem, Reply,
    body::JsonBody,
    params::{Listing, PageQuery, Params},
};

#[derive(Serialize, ToSchema)]
pub(super) struct Analyzed {
    lang: String,
    /// False when there is no text, or it is not in English.
    mined: bool,
    mentions: Vec<Found>,
    /// The names of fields that no review has, up to 20.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    ignored: Vec<String>,
}

#[derive(Serialize, ToSchema)]
struct Found {
    field: Field,
    /// Where the term starts in its field, in code points.
    start: usize,
    end: usize,
    term: String,
    /// The term's lemma. Null for an opinion with no stated target, and for a second opinion on the same term.
    feature: Option<String>,
    topic: Option<String>,
    polarity: Polarity,
}

#[derive(Serialize, ToSchema)]
pub(super) struct TopicCard {
    /// As reasons and `topics=` name it.
    topic: String,
    /// As summaries name it.
    label: String,
    /// A rare but serious complaint, which is never averaged away.
    grave: bool,
}

/// Mine a review's text, and store nothing
#[utoipa::path(post, path = "/analyze", tag = "look", request_body = ReviewText, responses((status = 200, description = "Its mentions", body = Analyzed)))]
pub(super) async fn analyze_review(
    State(app): State<App>,
    _: Params,
    JsonBody(body, _permit): JsonBody,
) -> Reply<Json<Analyzed>> {
    let text = Fields(&body).review_text().map_err(Problem::unprocessable)?;
    let ignored = Fields(&body).unknown(&ReviewInput::FIELDS).take(limits::IGNORED_NAMES).collect();
    Ok(Json(block_in_place(|| shown(&text, app.replica.state().miner.analyze(&text), ignored))))
}

fn shown(text: &ReviewText, analysis: Analysis, ignored: Vec<String>) -> Analyzed {
    let starts = Field::ALL.map(|field| text.field(field).char_indices().map(|(byte, _)| byte).collect_vec());
    let mentions = analysis.mentions.into_iter().map(|mention| {
        let field = analysis.sentences[mention.sentence as usize].field;
        let code_point = |byte: u32| starts[field as usize].partition_point(|&start| start < byte as usize);
        Found {
            field,
            start: code_point(mention.start),
            end: code_point(mention.end),
            term: text.field(field)[mention.start as usize..mention.end as usize].into(),
            feature: mention.feature.map(Into::into),
            topic: mention.topic.map(Into::into),
            polarity: mention.polarity,
        }
    });
    Analyzed { lang: analysis.lang.into(), mined: analysis.mined, mentions: mentions.collect(), ignored }
}

/// List the domain's topics
///
/// Empty for a domain in which features stand in for topics.
#[utoipa::path(get, path = "/topics", tag = "look", params(PageQuery), responses((status = 200, description = "A page", body = Listing<TopicCard>)))]
pub(super) async fn list_topics(
    State(app): State<App>,
    Params(page, _): Params<PageQuery>,
) -> Json<Listing<TopicCard>> {
    let state = app.replica.state();
    let card = |it: &Topic| TopicCard { topic: it.key.to_string(), label: it.label.to_string(), grave: it.grave };
    Json(page.listing(state.catalog.domain.topics().iter().collect(), card))
}
