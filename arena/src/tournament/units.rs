//! Times and sizes, as a tournament file gives them.

use std::ops::RangeInclusive;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub(super) const SECONDS: RangeInclusive<f64> = 0.001..=1e7;
const BYTES: RangeInclusive<u64> = 1 << 10..=1 << 40;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub(super) struct Seconds(f64);

impl Seconds {
    pub(super) fn duration(self) -> Duration {
        Duration::from_secs_f64(self.0)
    }
}

impl TryFrom<f64> for Seconds {
    type Error = String;

    fn try_from(seconds: f64) -> Result<Self, String> {
        if !SECONDS.contains(&seconds) {
            return Err(format!("a time must be from {} to {} seconds", SECONDS.start(), SECONDS.end()));
        }
        Ok(Self(seconds))
    }
}

/// A number of bytes. It is written as `"512 MiB"` or `"1 GB"`, or as a plain number of MiB.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(try_from = "WrittenSize", into = "WrittenSize")]
pub(super) struct ByteSize(pub(super) u64);

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a size, such as \"512 MiB\"")]
enum WrittenSize {
    Megabytes(u64),
    WithUnit(String),
}

impl TryFrom<WrittenSize> for ByteSize {
    type Error = &'static str;

    fn try_from(size: WrittenSize) -> Result<Self, &'static str> {
        let bytes = match size {
            WrittenSize::Megabytes(megabytes) => megabytes.checked_mul(1 << 20),
            WrittenSize::WithUnit(text) => {
                text.trim().parse().ok().map(|size: bytesize::ByteSize| size.as_u64())
            }
        };
        let error = "a size is from \"1 KiB\" to \"1 TiB\", and a plain number is in MiB";
        bytes.filter(|bytes| BYTES.contains(bytes)).map(Self).ok_or(error)
    }
}

impl From<ByteSize> for WrittenSize {
    fn from(size: ByteSize) -> Self {
        Self::WithUnit(format!("{} B", size.0))
    }
}
