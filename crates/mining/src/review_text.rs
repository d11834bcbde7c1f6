//! The miner's input.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// All that the miner sees of a review. An absent field is empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, ToSchema)]
pub struct ReviewText {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub title: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub text: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub liked: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub disliked: String,
    /// The language that the site states, as a tag such as `en` or `pt-BR`. Left out, it is detected.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub lang: String,
}

/// One of a review's text fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Field {
    Title,
    Text,
    Liked,
    Disliked,
}

impl Field {
    pub const ALL: [Self; 4] = [Self::Title, Self::Text, Self::Liked, Self::Disliked];

    pub fn name(self) -> &'static str {
        ["title", "text", "liked", "disliked"][self as usize]
    }
}

impl ReviewText {
    pub fn field(&self, field: Field) -> &str {
        match field {
            Field::Title => &self.title,
            Field::Text => &self.text,
            Field::Liked => &self.liked,
            Field::Disliked => &self.disliked,
        }
    }

    pub fn field_mut(&mut self, field: Field) -> &mut String {
        match field {
            Field::Title => &mut self.title,
            Field::Text => &mut self.text,
            Field::Liked => &mut self.liked,
            Field::Disliked => &mut self.disliked,
        }
    }

    pub fn bytes(&self) -> usize {
        Field::ALL.iter().map(|&field| self.field(field).len()).sum()
    }

    pub fn is_blank(&self) -> bool {
        Field::ALL.iter().all(|&field| self.field(field).trim().is_empty())
    }
}
