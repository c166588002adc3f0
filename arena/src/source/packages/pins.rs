//! The versions that were chosen for an entry's packages.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Ecosystem, check_count, consists_of, not_a_name};
use crate::source::{SourceError, files};

/// The exact version of every package of one entry. Keep its JSON, and the entry gets the same packages on
/// any machine and at any later time.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pins {
    pub(super) choices: BTreeMap<Ecosystem, Choice>,
    /// Why packages that it asks for were not fetched.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) warnings: Vec<String>,
}

/// The versions from one ecosystem.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Choice {
    /// A digest of the wishes that they fulfil.
    pub(super) wanted: String,
    pub(super) packages: Vec<Pin>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Pin {
    pub(super) name: String,
    pub(super) version: String,
    /// Where npm puts it, such as `node_modules/a/node_modules/b`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(super) place: String,
}

impl Pins {
    /// The file at the top of a hand-in that holds its pins.
    pub const FILE_NAME: &str = "labyrinth.lock";

    /// Whether there is no package.
    pub fn is_empty(&self) -> bool {
        self.choices.is_empty()
    }

    pub(in crate::source) fn read(dir: &Path) -> Result<Self, SourceError> {
        let path = dir.join(Self::FILE_NAME);
        if !path.is_file() {
            return Ok(Self::default());
        }
        serde_json::from_str(&files::read_code(&path)).map_err(|error| {
            SourceError::Packages(format!("{} is damaged ({error}): delete it", Self::FILE_NAME))
        })
    }

    /// The versions, and any warnings, as lines for the author's log.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        let versions = self.choices.iter().map(|(ecosystem, choice)| {
            let packages: Vec<_> =
                choice.packages.iter().map(|pin| format!("{} {}", pin.name, pin.version)).collect();
            format!("Packages from {}: {}", ecosystem.name(), packages.join(", "))
        });
        versions.chain(self.warnings.iter().cloned())
    }

    /// `build` without the steps that would install these packages again, and fail without a network.
    pub(in crate::source) fn without_installs(&self, build: &str) -> Option<String> {
        let is_done = |step: &str| match step.split_whitespace().collect::<Vec<_>>()[..] {
            ["npm", "install" | "i" | "ci"] => self.choices.contains_key(&Ecosystem::Npm),
            ["pip" | "pip3", "install", "-r", "requirements.txt"]
            | ["python" | "python3", "-m", "pip", "install", "-r", "requirements.txt"] => {
                self.choices.contains_key(&Ecosystem::Pip)
            }
            _ => false,
        };
        let steps: Vec<_> = build.split("&&").filter(|step| !is_done(step)).collect();
        (!steps.is_empty()).then(|| steps.join("&&"))
    }
}

impl Choice {
    /// Pins can come from a stranger, and their words go into commands and paths.
    pub(super) fn check(&self) -> Result<(), SourceError> {
        check_count(self.packages.len())?;
        match self.packages.iter().find(|pin| !pin.is_plain()) {
            Some(pin) => {
                Err(not_a_name("the list of its packages", &format!("{} {}", pin.name, pin.version)))
            }
            None => Ok(()),
        }
    }
}

impl Pin {
    pub(super) fn new(name: &str, version: &str) -> Self {
        Self { name: name.to_owned(), version: version.to_owned(), place: String::new() }
    }

    pub(super) fn is_plain(&self) -> bool {
        let is_version = self.version.starts_with(|first: char| first.is_ascii_digit())
            && consists_of(&self.version, ".+-_!")
            && !is_file_name(&self.version);
        let is_place =
            self.place.is_empty() || self.place.split('/').all(|part| is_word(part.trim_start_matches('@')));
        is_name(&self.name) && is_version && is_place && self.name.len() + self.version.len() < 180
    }

    /// The name of its folder among the shared packages.
    pub(super) fn folder_name(&self) -> String {
        format!("{}@{}", self.name.replace('/', "+"), self.version)
    }
}

/// Whether `name` is a package's, perhaps with one of npm's scopes, and nothing that a tool takes for a path.
pub(super) fn is_name(name: &str) -> bool {
    let words = name.strip_prefix('@').and_then(|scoped| scoped.split_once('/'));
    words.map_or_else(|| is_word(name), |(scope, name)| is_word(scope) && is_word(name))
        && !is_file_name(name)
}

pub(super) fn is_file_name(text: &str) -> bool {
    let text = text.trim().to_lowercase();
    [".whl", ".tgz", ".tar", ".gz", ".bz2", ".xz"].iter().any(|ending| text.ends_with(ending))
}

fn is_word(word: &str) -> bool {
    !word.is_empty() && !word.starts_with(['.', '-']) && consists_of(word, "._-")
}
