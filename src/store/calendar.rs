//! jiff's dates and times in Postgres's binary format, which counts from the start of 2000.
//!
//! The `jiff-sqlx` crate does the same, but only for jiff 0.2.

use jiff::{SignedDuration, Timestamp, civil::Date};
use sqlx::{
    Decode, Encode, Postgres, Type,
    encode::IsNull,
    error::BoxDynError,
    postgres::{PgArgumentBuffer, PgHasArrayType, PgTypeInfo, PgValueRef, types::Oid},
};

const EPOCH_DAY: Date = jiff::civil::date(2000, 1, 1);
const EPOCH_MICROSECOND: i64 = 946_684_800_000_000;

pub(super) struct Sql<T>(pub T);

macro_rules! sql_type {
    ($rust:ty, $oid:literal, $array_oid:literal, $wire:ty, $encode:expr, $decode:expr) => {
        impl Type<Postgres> for Sql<$rust> {
            fn type_info() -> PgTypeInfo {
                PgTypeInfo::with_oid(Oid($oid))
            }
        }

        impl PgHasArrayType for Sql<$rust> {
            fn array_type_info() -> PgTypeInfo {
                PgTypeInfo::with_oid(Oid($array_oid))
            }
        }

        impl Encode<'_, Postgres> for Sql<$rust> {
            fn encode_by_ref(&self, buffer: &mut PgArgumentBuffer) -> Result<IsNull, BoxDynError> {
                <$wire as Encode<Postgres>>::encode($encode(self.0), buffer)
            }
        }

        impl Decode<'_, Postgres> for Sql<$rust> {
            fn decode(value: PgValueRef<'_>) -> Result<Self, BoxDynError> {
                Ok(Self($decode(<$wire as Decode<Postgres>>::decode(value)?)?))
            }
        }
    };
}

sql_type!(Date, 1082, 1182, i32, |date: Date| (date.duration_since(EPOCH_DAY).as_hours() / 24) as i32, |days| {
    EPOCH_DAY.checked_add(SignedDuration::from_hours(i64::from(days) * 24))
});
sql_type!(Timestamp, 1184, 1185, i64, |time: Timestamp| time.as_microsecond() - EPOCH_MICROSECOND, |micros: i64| {
    Timestamp::from_microsecond(micros.saturating_add(EPOCH_MICROSECOND))
});
