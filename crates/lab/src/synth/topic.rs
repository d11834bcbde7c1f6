//! The topics on which strengths, flaws and tastes are planted.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlantedTopic {
    Location,
    Cleanliness,
    Staff,
    Room,
    Bed,
    Bathroom,
    Noise,
    Breakfast,
    Value,
    Wifi,
    Parking,
    Pool,
}

impl PlantedTopic {
    pub const ALL: [Self; 12] = {
        use PlantedTopic::*;
        [Location, Cleanliness, Staff, Room, Bed, Bathroom, Noise, Breakfast, Value, Wifi, Parking, Pool]
    };

    /// Its key in the API.
    pub fn key(self) -> &'static str {
        match self {
            Self::Location => "location",
            Self::Cleanliness => "cleanliness",
            Self::Staff => "staff",
            Self::Room => "room",
            Self::Bed => "bed",
            Self::Bathroom => "bathroom",
            Self::Noise => "noise",
            Self::Breakfast => "breakfast",
            Self::Value => "value",
            Self::Wifi => "wifi",
            Self::Parking => "parking",
            Self::Pool => "pool",
        }
    }

    /// The share of reviews that mention the topic when there is nothing special to say.
    pub(super) fn mention_rate(self) -> f64 {
        match self {
            Self::Location | Self::Staff | Self::Room => 0.3,
            Self::Cleanliness | Self::Breakfast => 0.21,
            Self::Bed | Self::Noise | Self::Value | Self::Pool => 0.16,
            Self::Bathroom | Self::Wifi | Self::Parking => 0.12,
        }
    }
}
