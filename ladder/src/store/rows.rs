//! How our types are read from rows.
//!
//! These macros stand in for sqlx's `derive`, which would build sqlx, Tokio, rustls and SQLite a second time.

use sqlx::Row;
use sqlx::any::AnyRow;

/// Reads each field from the column of its name. Those under `flags` are stored as a [`Flag`].
macro_rules! stored_as_row {
    ($name:ident { $($field:ident),* } $(flags { $($flag:ident),* })?) => {
        impl sqlx::FromRow<'_, sqlx::any::AnyRow> for $name {
            fn from_row(row: &sqlx::any::AnyRow) -> sqlx::Result<Self> {
                Ok(Self {
                    $($field: sqlx::Row::try_get(row, stringify!($field))?,)*
                    $($($flag: $crate::store::flag(row, stringify!($flag))?,)*)?
                })
            }
        }
    };
}
pub(crate) use stored_as_row;

/// Stores a struct that wraps an `i64` as that number.
macro_rules! stored_as_integer {
    ($name:ident) => {
        impl sqlx::Type<sqlx::Any> for $name {
            fn type_info() -> sqlx::any::AnyTypeInfo {
                <i64 as sqlx::Type<sqlx::Any>>::type_info()
            }

            fn compatible(other: &sqlx::any::AnyTypeInfo) -> bool {
                <i64 as sqlx::Type<sqlx::Any>>::compatible(other)
            }
        }

        impl sqlx::Encode<'_, sqlx::Any> for $name {
            fn encode_by_ref(
                &self,
                buffer: &mut <sqlx::Any as sqlx::Database>::ArgumentBuffer,
            ) -> Result<sqlx::encode::IsNull, sqlx::error::BoxDynError> {
                sqlx::Encode::<sqlx::Any>::encode_by_ref(&self.0, buffer)
            }
        }

        impl sqlx::Decode<'_, sqlx::Any> for $name {
            fn decode(value: sqlx::any::AnyValueRef<'_>) -> Result<Self, sqlx::error::BoxDynError> {
                sqlx::Decode::<sqlx::Any>::decode(value).map(Self)
            }
        }
    };
}
pub(crate) use stored_as_integer;

/// Gives an enum `word()`, and the conversion that reads it from a row.
macro_rules! stored_as_word {
    ($name:ident { $($variant:ident = $word:literal),* $(,)? }) => {
        impl $name {
            pub const fn word(self) -> &'static str {
                match self { $(Self::$variant => $word),* }
            }
        }

        impl TryFrom<String> for $name {
            type Error = $crate::error::LadderError;

            fn try_from(word: String) -> Result<Self, Self::Error> {
                match word.as_str() {
                    $($word => Ok(Self::$variant),)*
                    _ => Err(Self::Error::new(format!("{word:?} is no {}", stringify!($name)))),
                }
            }
        }
    };
}
pub(crate) use stored_as_word;

/// A 0 or 1 in a row. The two databases have no boolean in common.
pub(crate) struct Flag(i64);

stored_as_integer!(Flag);

impl From<Flag> for bool {
    fn from(flag: Flag) -> Self {
        flag.0 != 0
    }
}

pub(crate) fn flag(row: &AnyRow, column: &str) -> sqlx::Result<bool> {
    row.try_get::<Flag, _>(column).map(bool::from)
}

pub(super) fn json<T: serde::de::DeserializeOwned>(row: &AnyRow, column: &str) -> sqlx::Result<T> {
    serde_json::from_str(&row.try_get::<String, _>(column)?)
        .map_err(|error| sqlx::Error::Decode(error.into()))
}
