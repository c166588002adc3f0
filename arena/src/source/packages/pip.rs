//! Python's packages, from pip. It takes only wheels, since it would run a source package to inspect it.

use std::fs;
use std::path::Path;
use std::sync::OnceLock;

use super::pins::Pin;
use super::tool::{self, Workshop};
use super::{Installed, Wishes, gym, plain_name};
use crate::source::platform::link_or_copy;
use crate::source::{SourceError, programs};

pub(super) const SEARCH_PATH: &str = "PYTHONPATH";
pub(super) const PATH_SEPARATOR: &str = if cfg!(windows) { ";" } else { ":" };

const DESCRIBE_PYTHON: &str = "import importlib.util as i, platform, sys; \
    print(sys.implementation.cache_tag + '-' + platform.machine(), i.find_spec('labyrinth_gym') is not None)";
const REFUSALS: [&str; 9] = [
    "markers.Invalid",
    "markers.Undefined",
    "No matching distribution",
    "conflicting dependencies",
    "ResolutionImpossible",
    "Invalid requirement",
    "requires a different Python",
    "is invalid",
    "Refused: ",
];
const CURE: &str =
    "Check the names and versions. Each package needs a wheel for this machine's Python and system";

/// The `python3` that bots are run with.
pub(super) struct Python {
    /// Such as `cpython-312-x86_64`. Pythons of one kind need the same packages.
    pub(super) kind: String,
    has_gym: bool,
}

impl Python {
    pub(super) async fn of_this_machine() -> Result<&'static Self, SourceError> {
        static PYTHON: OnceLock<Python> = OnceLock::new();
        if let Some(python) = PYTHON.get() {
            return Ok(python);
        }
        // With -I, it finds only the packages that it also has in the sandbox.
        let answer = tool::run(&tool::command(programs::python(), ["-I", "-c", DESCRIBE_PYTHON])).await?;
        let answer = answer.unwrap_or_default();
        let last_line = answer.lines().last().and_then(|line| line.split_once(' '));
        let (kind, has_gym) = last_line.ok_or_else(|| tool::missing("python3"))?;
        let has_gym = has_gym == "True";
        let kind = if has_gym { format!("{kind}-gym") } else { kind.to_owned() };
        Ok(PYTHON.get_or_init(|| Self { kind, has_gym }))
    }
}

pub(super) async fn resolve(wishes: &Wishes, workshop: &Workshop) -> Result<Vec<Pin>, SourceError> {
    let (gym, mut lines): (Vec<_>, Vec<_>) =
        wishes.lines.iter().map(String::as_str).partition(|line| *line == gym::NAME);
    let mut pins = Vec::new();
    if !gym.is_empty() {
        pins.push(Pin::new(gym::NAME, env!("CARGO_PKG_VERSION")));
        if !Python::of_this_machine().await?.has_gym {
            lines.extend(gym::REQUIREMENTS);
        }
    }
    if !lines.is_empty() {
        download(workshop, &lines).await?;
        // The first download also keeps the wheels that pip tried and rejected. This one gives just its choice.
        let (wheels, chosen) = (workshop.word("wheels"), workshop.word("chosen"));
        pip(
            workshop,
            &[&["download", "--no-index", "--find-links", &wheels, "--dest", &chosen], &lines[..]].concat(),
        )
        .await?;
        pins.extend(wheels_in(Path::new(&chosen)).into_iter().map(|(_, pin)| pin));
    }
    Ok(pins)
}

pub(super) async fn install(
    pins: &[Pin],
    workshop: &Workshop,
    into: &mut Installed,
) -> Result<(), SourceError> {
    let shelf = &workshop.shelf;
    let (gym, pins): (Vec<_>, Vec<_>) = pins.iter().partition(|pin| plain_name(&pin.name) == gym::NAME);
    let mut folders = Vec::new();
    if !gym.is_empty() && !Python::of_this_machine().await?.has_gym {
        folders.push(gym::install(shelf).await?);
    }
    let mut bytes = 0;
    for pin in pins {
        let name = pin.folder_name();
        if !shelf.has(&name) {
            let _lock = shelf.lock().await?;
            if !shelf.has(&name) {
                unpack(pin, workshop).await?;
            }
        }
        bytes += super::shelf::size(&shelf.path(&name));
        if bytes > workshop.max_bytes {
            return Err(tool::too_large(workshop.max_bytes));
        }
        folders.push(shelf.path(&name));
    }
    let words: Vec<_> = folders.iter().map(|folder| folder.to_string_lossy()).collect();
    into.env.insert(SEARCH_PATH.to_owned(), words.join(PATH_SEPARATOR));
    into.folders.extend(folders);
    Ok(())
}

/// Puts one package on the shelf, in a folder of its own, so that any set of packages can share it.
async fn unpack(pin: &Pin, workshop: &Workshop) -> Result<(), SourceError> {
    if pin.name.starts_with('@') {
        return Err(SourceError::Packages(format!("{} is not the name of a Python package", pin.name)));
    }
    let wish = format!("{}=={}", plain_name(&pin.name), pin.version);
    let shelf = &workshop.shelf;
    if !wheels_in(&shelf.folder).iter().any(|(_, wheel)| wheel == pin) {
        download(workshop, &["--no-deps", &wish]).await?;
    }
    let (wheels, target) = (shelf.folder.to_string_lossy(), workshop.word("package"));
    let words = [
        "install",
        "--no-index",
        "--find-links",
        &wheels,
        "--no-deps",
        "--no-user",
        "--target",
        &target,
        &wish,
    ];
    pip(workshop, &words).await?;
    if gym::is_imitated_in(Path::new(&target)) {
        return Err(SourceError::Packages(format!(
            "the package {} imitates labyrinth_gym: remove it",
            pin.name
        )));
    }
    Ok(shelf.add(Path::new(&target), &pin.folder_name())?)
}

/// Downloads from the index into `wheels`, and keeps new wheels on the shelf.
async fn download(workshop: &Workshop, wishes: &[&str]) -> Result<(), SourceError> {
    let (wheels, shelf) = (workshop.path("wheels"), &workshop.shelf);
    fs::create_dir_all(&wheels)?;
    // pip does not download a file that it finds in its destination.
    for (name, _) in
        wheels_in(&shelf.folder).iter().filter(|(name, _)| cfg!(unix) && !wheels.join(name).exists())
    {
        link_or_copy(&shelf.path(name), &wheels.join(name))?;
    }
    pip(workshop, &[&["download", "--dest", &workshop.word("wheels")], wishes].concat()).await?;
    for (name, _) in wheels_in(&wheels).iter().filter(|(name, _)| !wheels.join(name).is_symlink()) {
        fs::rename(wheels.join(name), shelf.path(name))?;
        link_or_copy(&shelf.path(name), &wheels.join(name))?;
    }
    Ok(())
}

/// The names of the wheels in `folder`, each with its package and version.
fn wheels_in(folder: &Path) -> Vec<(String, Pin)> {
    let mut wheels = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let file = entry.file_name().to_string_lossy().into_owned();
        if let [name, version, _, ..] = file.split('-').collect::<Vec<_>>()[..]
            && file.ends_with(".whl")
        {
            wheels.push((file.clone(), Pin::new(&plain_name(name), version)));
        }
    }
    wheels.sort_by(|a, b| a.0.cmp(&b.0));
    wheels
}

async fn pip(workshop: &Workshop, words: &[&str]) -> Result<(), SourceError> {
    let log_file = workshop.word("pip.log");
    let options = ["--only-binary=:all:", "--no-cache-dir", "--no-input", "--retries=2", "--log", &log_file];
    let mut command = tool::command(
        programs::python(),
        [&["-c", include_str!("guarded_pip.py")], words, &options].concat(),
    );
    command.env.insert("PIP_DISABLE_PIP_VERSION_CHECK".to_owned(), "1".to_owned());
    command.env.insert("PIP_REQUIRE_VIRTUALENV".to_owned(), "0".to_owned());
    let Err(printed) = workshop.run(command).await? else { return Ok(()) };
    if printed.contains("No module named 'pip'") {
        return Err(tool::missing("pip"));
    }
    // To the user, pip describes an index that is down as one that lacks the package. Its log knows better.
    let log = fs::read_to_string(log_file).unwrap_or_default();
    match log.lines().find(|line| line.contains("Could not fetch URL") && !line.contains(": 404 ")) {
        Some(line) => Err(tool::index_failure(line)),
        None => Err(tool::failure(&printed, &REFUSALS, CURE)),
    }
}
