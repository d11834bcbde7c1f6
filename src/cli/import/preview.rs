//! Records as a dry run prints them.

use betterstay_core::record::HotelInfo;
use betterstay_import::export::{Line, Record};
use serde_json::{Value, json};

/// A hotel or a review as native JSON, with only the fields that the file gave.
pub fn json_line(record: &Record) -> Option<Value> {
    let (mut line, unstated) = match record {
        Record::Hotel(patch) => {
            let hotel = patch.applied_to(HotelInfo::bare(patch.id.clone()));
            let unstated = [hotel.tags.is_empty().then_some("tags"), hotel.active.then_some("active")];
            (json!(Line::Hotel(&hotel)), unstated)
        }
        Record::Review(post) => {
            (json!(Line::Review(post.review.clone().into())), [(!post.states_hidden).then_some("hidden"), None])
        }
        _ => return None,
    };
    line.as_object_mut()?.retain(|name, _| !unstated.contains(&Some(name)));
    Some(line)
}

pub fn abridged(mut line: Value) -> Value {
    const SHOWN_CHARS: usize = 80;
    for value in line.as_object_mut().into_iter().flat_map(|object| object.values_mut()) {
        if let Some(text) = value.as_str().filter(|text| text.chars().count() > SHOWN_CHARS) {
            *value = text.chars().take(SHOWN_CHARS).chain(['…']).collect::<String>().into();
        }
    }
    line
}
