//! The packages that a hand-in asks for: choosing their versions, and downloading them once for all entries.
//!
//! The ecosystem's own tool does both, with this machine's settings, and so with its index. The tool never
//! sees a file of the entry. It gets only names and versions that were checked here, and runs no package's code.

mod cargo;
mod gym;
mod npm;
mod pins;
mod pip;
mod requirements;
mod shelf;
mod tool;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::{fs, io};

use futures_util::future::BoxFuture;
use serde::{Deserialize, Serialize};

pub use pins::Pins;
use pins::{Choice, Pin};
use tool::Workshop;

use super::cache::name_for;
use super::{Cache, HandIn, PrepareOptions, SourceError};

const MAX_PACKAGES: usize = 500;

/// Which packages entries may ask for. In a file it is `true`, `false` or a list of names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected true, false or a list of package names")]
pub enum PackagePolicy {
    /// Whether packages are fetched at all.
    Fetch(bool),
    /// Only these, and what they depend on.
    Only(Vec<String>),
}

impl Default for PackagePolicy {
    fn default() -> Self {
        Self::Fetch(true)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Ecosystem {
    Pip,
    Npm,
    Cargo,
}

/// What an entry asks of one ecosystem.
#[derive(Default)]
struct Wishes {
    /// The packages that it names.
    names: Vec<String>,
    /// Each wish, as the ecosystem's tool will get it.
    lines: Vec<String>,
    /// The versions that its own lock file prefers.
    preferred: Vec<Pin>,
}

/// What a program needs to find its packages.
#[derive(Default)]
pub(super) struct Installed {
    /// The folders that it must see.
    pub(super) folders: Vec<PathBuf>,
    pub(super) env: BTreeMap<String, String>,
    /// Links to make in its own folder, by name.
    pub(super) links: BTreeMap<String, PathBuf>,
}

impl Ecosystem {
    const ALL: [Self; 3] = [Self::Pip, Self::Npm, Self::Cargo];

    const fn name(self) -> &'static str {
        match self {
            Self::Pip => "pip",
            Self::Npm => "npm",
            Self::Cargo => "cargo",
        }
    }

    fn wishes(self, hand_in: &HandIn) -> Result<Wishes, SourceError> {
        match self {
            Self::Pip => requirements::wishes(&hand_in.tree.dir),
            Self::Npm => npm::wishes(hand_in),
            Self::Cargo => cargo::wishes(&hand_in.tree.dir),
        }
    }

    async fn resolve(self, wishes: &Wishes, workshop: &Workshop) -> Result<Vec<Pin>, SourceError> {
        match self {
            Self::Pip => pip::resolve(wishes, workshop).await,
            Self::Npm => npm::resolve(wishes, workshop).await,
            Self::Cargo => cargo::resolve(wishes, workshop).await,
        }
    }

    async fn install(
        self,
        pins: &[Pin],
        workshop: &Workshop,
        into: &mut Installed,
    ) -> Result<(), SourceError> {
        match self {
            Self::Pip => pip::install(pins, workshop, into).await,
            Self::Npm => npm::install(pins, workshop, into).await,
            Self::Cargo => cargo::install(pins, workshop, into).await,
        }
    }
}

impl Cache {
    /// Chooses the versions of the packages that `hand_in` asks for. Those of `earlier` stay, unless it now
    /// asks for others. An index that can't be reached is no [fault of the entry](SourceError::is_entry_fault).
    pub fn resolve_packages<'a>(
        &'a self,
        hand_in: &'a HandIn,
        earlier: &'a Pins,
        options: &'a PrepareOptions,
    ) -> BoxFuture<'a, Result<Pins, SourceError>> {
        Box::pin(async move {
            // Anyone can write a lock file, and it could add packages that are not on the list.
            let lock_file = Some(&hand_in.pins).filter(|_| options.packages == PackagePolicy::Fetch(true));
            let known: Vec<_> = [earlier].into_iter().chain(lock_file).collect();
            let mut pins = Pins::default();
            for ecosystem in Ecosystem::ALL {
                match self.choose(ecosystem, hand_in, &known, options).await {
                    Ok(choice) => pins.choices.extend(choice.map(|choice| (ecosystem, choice))),
                    // It may have its packages in another way: from this machine, or through its own build.
                    Err(SourceError::Packages(cause))
                        if options.build_network || options.packages == PackagePolicy::Fetch(false) =>
                    {
                        pins.warnings.push(format!("warning: its packages were not fetched: {cause}"));
                    }
                    Err(error) => return Err(error),
                }
            }
            Ok(pins)
        })
    }

    async fn choose(
        &self,
        ecosystem: Ecosystem,
        hand_in: &HandIn,
        known: &[&Pins],
        options: &PrepareOptions,
    ) -> Result<Option<Choice>, SourceError> {
        let wishes = ecosystem.wishes(hand_in)?;
        if wishes.names.is_empty() {
            return Ok(None);
        }
        check_count(wishes.lines.len())?;
        options.packages.check(&wishes.names)?;
        let wanted = name_for(&(&wishes.lines, &wishes.preferred))?;
        let mut known = known.iter().filter_map(|pins| pins.choices.get(&ecosystem));
        if let Some(choice) = known.find(|choice| choice.wanted == wanted) {
            return Ok(Some(choice.clone()));
        }

        let workshop = Workshop::open(self, ecosystem, options).await?;
        let _lock = workshop.shelf.lock().await?;
        let file = workshop.shelf.path(&format!("choice-{wanted}"));
        let is_recent =
            file.metadata().and_then(|file| file.modified()).is_ok_and(|at| at >= options.versions_since);
        if is_recent && let Ok(choice) = serde_json::from_slice(&fs::read(&file)?) {
            return Ok(Some(choice));
        }
        let choice = Choice { wanted, packages: ecosystem.resolve(&wishes, &workshop).await? };
        choice.check()?;
        fs::write(file, serde_json::to_vec(&choice).map_err(io::Error::from)?)?;
        Ok(Some(choice))
    }

    /// Downloads those of `pins` that this cache lacks.
    pub(super) async fn install_packages(
        &self,
        pins: &Pins,
        options: &PrepareOptions,
    ) -> Result<Installed, SourceError> {
        let mut installed = Installed::default();
        for (&ecosystem, choice) in &pins.choices {
            choice.check()?;
            let workshop = Workshop::open(self, ecosystem, options).await?;
            ecosystem.install(&choice.packages, &workshop, &mut installed).await?;
        }
        let bytes = installed.folders.iter().map(|folder| shelf::size(folder)).sum::<u64>();
        if bytes > options.max_package_bytes() {
            return Err(tool::too_large(options.max_package_bytes()));
        }
        Ok(installed)
    }

    /// Removes the packages that were used longest ago, until all take at most `max_bytes`. Those that were
    /// built with or [kept](keep_packages) in the last hour stay.
    pub async fn shrink_packages(&self, max_bytes: u64) -> io::Result<()> {
        shelf::shrink(self.packages.clone(), max_bytes).await
    }
}

/// Notes that a program is about to use these [folders](super::Prepared::package_folders). Returns false
/// if one has been removed. The program must then be prepared again.
pub fn keep_packages(folders: &[PathBuf]) -> bool {
    folders.iter().all(|folder| shelf::note_use(folder))
}

impl PackagePolicy {
    fn check(&self, names: &[String]) -> Result<(), SourceError> {
        let allowed = match self {
            Self::Fetch(true) => return Ok(()),
            Self::Fetch(false) => {
                return Err(SourceError::Packages("the organiser has turned that off".to_owned()));
            }
            Self::Only(allowed) => allowed,
        };
        let is_allowed = |name: &&String| allowed.iter().any(|listed| plain_name(listed) == plain_name(name));
        match names.iter().find(|name| !is_allowed(name)) {
            Some(name) => Err(SourceError::Packages(format!(
                "the package {name} is not allowed here. The organiser allows {}",
                if allowed.is_empty() { "none".to_owned() } else { allowed.join(", ") }
            ))),
            None => Ok(()),
        }
    }
}

/// The one spelling of a name, as PEP 503 defines it.
fn plain_name(name: &str) -> String {
    let words: Vec<_> = name.split(['-', '_', '.']).filter(|word| !word.is_empty()).collect();
    words.join("-").to_lowercase()
}

fn check_count(packages: usize) -> Result<(), SourceError> {
    if packages > MAX_PACKAGES {
        return Err(SourceError::Packages(format!(
            "it needs more than {MAX_PACKAGES} packages: ask for fewer"
        )));
    }
    Ok(())
}

/// Whether `text` has only letters, digits and `others`.
fn consists_of(text: &str, others: &str) -> bool {
    text.chars().all(|letter| letter.is_ascii_alphanumeric() || others.contains(letter))
}

/// The refusal of a wish that names an address, a path or an option.
fn not_a_name(file: &str, wish: &str) -> SourceError {
    let wish: String = wish.chars().take(200).collect();
    SourceError::Packages(format!(
        "{file} has {wish:?}, but only names and versions from the organiser's index are fetched, and no \
         addresses, paths or options. Name the package, or copy its code into the bot's folder"
    ))
}

/// Adds the organiser's variables to those for the packages. Python then searches both paths.
pub(super) fn add_own_variables(env: &mut BTreeMap<String, String>, own: &BTreeMap<String, String>) {
    for (name, value) in own {
        match env.get_mut(name) {
            Some(packages) if name == pip::SEARCH_PATH => {
                *packages += &format!("{}{value}", pip::PATH_SEPARATOR)
            }
            _ => drop(env.insert(name.clone(), value.clone())),
        }
    }
}
