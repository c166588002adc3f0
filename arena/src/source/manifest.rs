//! `labyrinth.toml`, in which a repository says how to build and run it.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use labyrinth_plumbing::decode_text;
use labyrinth_rules::Role;
use serde::{Deserialize, Serialize};

use super::{SourceError, files};
use crate::{CommandError, Program, Transport};

const MAX_BYTES: usize = 64 * 1024;

/// A repository's `labyrinth.toml`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Manifest {
    /// Its `[icarus]` table.
    pub icarus: Option<RoleSettings>,
    /// Its `[daedalus]` table.
    pub daedalus: Option<RoleSettings>,
}

/// How to build and run a repository in one role. What it leaves out, a tournament may give.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct RoleSettings {
    /// The command that plays, as for [`Program`].
    pub command: Option<String>,
    /// A shell command that is run once, before any game.
    pub build: Option<String>,
    /// How the arena talks to it.
    pub transport: Option<Transport>,
    /// Whether an Icarus learns from where the treasures were.
    pub learns: Option<bool>,
}

impl RoleSettings {
    /// Takes each key that is missing here from `fallback`.
    #[must_use]
    pub fn or(self, fallback: Self) -> Self {
        Self {
            command: self.command.or(fallback.command),
            build: self.build.or(fallback.build),
            transport: self.transport.or(fallback.transport),
            learns: self.learns.or(fallback.learns),
        }
    }
}

/// Where each key stands in the text, for messages.
type KeyPositions = BTreeMap<String, BTreeMap<String, toml::Spanned<toml::Value>>>;

impl Manifest {
    /// The name of the file.
    pub const FILE_NAME: &str = "labyrinth.toml";

    /// Reads the manifest in `dir`. A folder without one has neither table.
    pub fn read(dir: &Path) -> Result<Self, SourceError> {
        let Some(path) = files::named(dir, Self::FILE_NAME) else { return Ok(Self::default()) };
        let mut bytes = Vec::new();
        File::open(path)?.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        if bytes.len() > MAX_BYTES {
            return Err(invalid("is larger than 64 KiB"));
        }
        if bytes.starts_with(br"{\rtf") {
            return Err(invalid("was saved as rich text: save it as plain text"));
        }
        let text = decode_text(&bytes);
        // The editor of macOS makes quotes curly.
        Self::parse(&text).or_else(|_| Self::parse(&text.replace(['“', '”'], "\"").replace(['‘', '’'], "'")))
    }

    /// Its table for `role`, if it has one.
    pub const fn role(&self, role: Role) -> Option<&RoleSettings> {
        match role {
            Role::Icarus => self.icarus.as_ref(),
            Role::Daedalus => self.daedalus.as_ref(),
        }
    }

    /// Reads a manifest's text.
    pub fn parse(text: &str) -> Result<Self, SourceError> {
        let error_at = |offset: usize, message: &str| {
            let line = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
            SourceError::Manifest(format!("{}, line {line}: {message}", Self::FILE_NAME))
        };
        let syntax_error = |error: toml::de::Error| {
            let offset = error.span().map_or(0, |span| span.start);
            let line_so_far = text.as_bytes()[..offset].rsplit(|&byte| byte == b'\n').next();
            let hint = match line_so_far.is_some_and(|start| start.contains(&b'\\')) {
                true => ". Write a path with /, or put a text with backslashes in 'single quotes'",
                false => "",
            };
            error_at(offset, &format!("{}{hint}", error.message()))
        };
        let manifest: Self = toml::from_str(text).map_err(syntax_error)?;
        if let Some((table, key, message)) = manifest.first_mistake() {
            let positions: KeyPositions = toml::from_str(text).map_err(syntax_error)?;
            return Err(error_at(positions[table][key].span().start, &message));
        }
        Ok(manifest)
    }

    /// A table and a key whose value is well formed but can't be used, and the reason.
    fn first_mistake(&self) -> Option<(&'static str, &'static str, String)> {
        let roles = [
            ("icarus", &self.icarus, Transport::is_for_icarus as fn(Transport) -> bool),
            ("daedalus", &self.daedalus, Transport::is_for_daedalus),
        ];
        for (table, settings, suits_side) in roles {
            let Some(settings) = settings else { continue };
            if let Some(Err(error)) = settings.command.as_deref().map(Program::new) {
                return Some((table, "command", error.to_string()));
            }
            if let Some(transport) = settings.transport.filter(|&transport| !suits_side(transport)) {
                return Some((table, "transport", CommandError::WrongTransport(transport).to_string()));
            }
        }
        None
    }
}

fn invalid(what: &str) -> SourceError {
    SourceError::Manifest(format!("{} {what}", Manifest::FILE_NAME))
}
