//! Times, as seconds since 1970 in UTC.

use time::macros::format_description;
use time::{OffsetDateTime, PrimitiveDateTime};

pub(crate) const DAY: i64 = 24 * 60 * 60;

pub(crate) fn now() -> i64 {
    OffsetDateTime::now_utc().unix_timestamp()
}

pub(crate) fn format(seconds: i64) -> String {
    let time = OffsetDateTime::from_unix_timestamp(seconds).unwrap_or(OffsetDateTime::UNIX_EPOCH);
    time.format(format_description!("[year]-[month]-[day] [hour]:[minute] UTC")).unwrap_or_default()
}

/// Reads the value of a `datetime-local` field.
pub(crate) fn parse(text: &str) -> Option<i64> {
    let format = format_description!("[year]-[month]-[day]T[hour]:[minute][optional [:[second]]]");
    Some(PrimitiveDateTime::parse(text.trim(), format).ok()?.assume_utc().unix_timestamp())
}
