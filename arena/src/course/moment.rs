//! A date with a time of day, as teachers and platforms write it.

use std::fmt;
use std::str::FromStr;
use std::time::SystemTime;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use time::format_description::BorrowedFormatItem;
use time::macros::format_description;
use time::{OffsetDateTime, PrimitiveDateTime, UtcOffset};

use super::CourseError;

type Format = &'static [BorrowedFormatItem<'static>];

const DIGITS: Format = format_description!(
    version = 2,
    "[year]-[month]-[day][first [T][ ]][hour padding:none]:[minute][optional [:[second][optional [.[subsecond]]]]]"
);
/// Moodle's, in English, after the day of the week.
const WORDS: [Format; 2] = [
    format_description!(
        "[day padding:none] [month repr:long] [year], [hour repr:12 padding:none]:[minute] [period case_sensitive:false]"
    ),
    format_description!("[day padding:none] [month repr:long] [year], [hour padding:none]:[minute]"),
];
const OFFSET: Format = format_description!(
    version = 2,
    "[offset_hour sign:mandatory][optional [[optional [:]][offset_minute]]]"
);
const SHOWN: Format = format_description!("[year]-[month]-[day]T[hour]:[minute]:[second]");

/// A date and a time of day, with the offset of its time zone if that is known.
///
/// It is read from `2026-05-01 23:59+02:00`, with or without seconds and offset, and from Moodle's
/// `Friday, 1 May 2026, 11:59 PM`. It is shown as `2026-05-01T23:59:00+02:00`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment {
    clock: PrimitiveDateTime,
    offset: Option<UtcOffset>,
}

impl Moment {
    /// The moment `seconds` after the start of 1970, in UTC. One past the year 9999 is taken for that year's end.
    pub fn from_unix(seconds: i64) -> Self {
        let clock = match OffsetDateTime::from_unix_timestamp(seconds) {
            Ok(time) => PrimitiveDateTime::new(time.date(), time.time()),
            Err(_) if seconds < 0 => PrimitiveDateTime::MIN,
            Err(_) => PrimitiveDateTime::MAX,
        };
        Self { clock, offset: Some(UtcOffset::UTC) }
    }

    /// Whether the offset of its time zone is known.
    pub const fn has_zone(self) -> bool {
        self.offset.is_some()
    }

    /// The same moment, in the time zone of `other` if it has none of its own.
    #[must_use]
    pub fn or_in_zone_of(self, other: Self) -> Self {
        Self { offset: self.offset.or(other.offset), ..self }
    }

    /// The seconds since the start of 1970. Without a time zone it counts as UTC.
    pub fn unix(self) -> i64 {
        self.clock.assume_offset(self.offset.unwrap_or(UtcOffset::UTC)).unix_timestamp()
    }
}

impl From<SystemTime> for Moment {
    fn from(time: SystemTime) -> Self {
        Self::from_unix(OffsetDateTime::from(time).unix_timestamp())
    }
}

impl FromStr for Moment {
    type Err = CourseError;

    fn from_str(text: &str) -> Result<Self, CourseError> {
        let text = text.trim();
        in_digits(text).or_else(|| in_words(text)).ok_or_else(|| {
            CourseError::new(format!(
                "{text:?} is no date with a time: write it like 2026-05-01T23:59:00+02:00"
            ))
        })
    }
}

fn in_digits(text: &str) -> Option<Moment> {
    let date_length = "2026-05-01T".len();
    let zone_start = text.get(date_length..)?.find(['+', '-', 'Z', 'U']).map(|start| date_length + start);
    let (clock, zone) = text.split_at(zone_start.unwrap_or(text.len()));
    let offset = match zone {
        "" => None,
        "Z" | "UTC" => Some(UtcOffset::UTC),
        _ => Some(UtcOffset::parse(zone, OFFSET).ok()?),
    };
    Some(Moment { clock: PrimitiveDateTime::parse(clock.trim_end(), DIGITS).ok()?, offset })
}

fn in_words(text: &str) -> Option<Moment> {
    // Some systems put a narrow space before "PM".
    let text = text.split_once(',')?.1.split_whitespace().collect::<Vec<_>>().join(" ");
    let clock = WORDS.iter().find_map(|format| PrimitiveDateTime::parse(&text, format).ok())?;
    Some(Moment { clock, offset: None })
}

impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.clock.format(SHOWN).map_err(|_| fmt::Error)?)?;
        match self.offset {
            None => Ok(()),
            Some(offset) if offset.is_utc() => f.write_str("Z"),
            Some(offset) => f.write_str(&offset.format(OFFSET).map_err(|_| fmt::Error)?),
        }
    }
}

impl Serialize for Moment {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Takes a text, or one of TOML's own dates.
impl<'de> Deserialize<'de> for Moment {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = match toml::Value::deserialize(deserializer)? {
            toml::Value::String(text) => text,
            other => other.to_string(),
        };
        text.parse().map_err(de::Error::custom)
    }
}
