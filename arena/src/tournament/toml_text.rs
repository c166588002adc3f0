//! The text of a tournament file, and errors that name a line of it.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::Path;

use labyrinth_plumbing::read_text;
use toml::Spanned;

use super::{TournamentError, digest};

pub(super) const BACKSLASH_ADVICE: &str = r"in double quotes a backslash begins an escape, so write a Windows path in single quotes, as in 'C:\bots\bot.exe'";

pub(super) struct TomlText(String);

impl TomlText {
    pub(super) fn read(path: &Path) -> Result<Self, TournamentError> {
        let text = read_text(path).map_err(|error| TournamentError::File(path.to_owned(), error))?;
        Ok(Self(text.replace("\r\n", "\n")))
    }

    pub(super) fn as_str(&self) -> &str {
        &self.0
    }

    pub(super) fn digest(&self) -> String {
        digest([&self.0])
    }

    /// The number of the line that holds the byte at `offset`.
    pub(super) fn line_number(&self, offset: usize) -> usize {
        1 + self.0.bytes().take(offset).filter(|&byte| byte == b'\n').count()
    }

    pub(super) fn error_at(&self, offset: usize, cause: impl Display) -> String {
        format!("line {}: {cause}", self.line_number(offset))
    }

    pub(super) fn describe(&self, error: &toml::de::Error) -> String {
        let offset = error.span().map_or(0, |span| span.start);
        let message = error.message();
        if ["unicode value", "escaped value", "hexadecimal"].iter().any(|words| message.contains(words)) {
            return self.error_at(offset, BACKSLASH_ADVICE);
        }
        self.error_at(offset, message)
    }

    /// The value of the setting `key`, if it is given. It must be in `range`.
    pub(super) fn in_range<T: Copy + PartialOrd + Display>(
        &self,
        key: &str,
        setting: &Option<Spanned<T>>,
        range: RangeInclusive<T>,
    ) -> Result<Option<T>, String> {
        let Some(setting) = setting else { return Ok(None) };
        if !range.contains(setting.get_ref()) {
            let cause = format!("{key} must be from {} to {}", range.start(), range.end());
            return Err(self.error_at(setting.span().start, cause));
        }
        Ok(Some(*setting.get_ref()))
    }
}
