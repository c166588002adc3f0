//! JavaScript's packages, from npm. It chooses and downloads them, and we unpack them, so no script is run.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::{Component, Path};

use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use super::pins::{Pin, is_file_name, is_name};
use super::shelf::Shelf;
use super::tool::{self, Workshop};
use super::{Installed, Wishes, consists_of, not_a_name};
use crate::source::cache::name_for;
use crate::source::platform::{make_link, set_mode};
use crate::source::{FetchOptions, HandIn, SourceError, archive, files, on_blocking_thread, programs};

const MODULES: &str = "node_modules";
const MAX_FILES: u64 = 100_000;
const OPTIONS: [&str; 10] = [
    "--ignore-scripts",
    "--allow-git=none",
    "--allow-file=none",
    "--allow-directory=none",
    // An older npm ignores those three. It would run the scripts of a git dependency, so it gets no git.
    "--git=false",
    "--no-audit",
    "--no-fund",
    "--no-update-notifier",
    "--fetch-retries=1",
    "--fetch-retry-mintimeout=1000",
];
const UNUSABLE_PROXY: &str = "refused://proxy.invalid";
const REFUSALS: [&str; 13] = [
    "is not in this registry",
    "could not be found",
    "code E404",
    "No matching version",
    "code ENOVERSIONS",
    "code ERESOLVE",
    "code EBADPLATFORM",
    "code EINVALID",
    "code EALLOW",
    "code EUNSUPPORTEDPROTOCOL",
    "code EUNSUPPORTEDPROXY",
    "code EINVALIDPROXY",
    "unknown git error",
];
const CURE: &str = "Check the names and versions in package.json. A package must depend only on names";

/// A package in `package-lock.json`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Locked {
    /// Given only if it differs from the name of its folder.
    name: Option<String>,
    #[serde(default)]
    version: String,
    /// We tell npm to leave this out for all that comes from the registry.
    resolved: Option<String>,
    #[serde(default)]
    in_bundle: bool,
    #[serde(default)]
    os: Value,
    #[serde(default)]
    cpu: Value,
}

pub(super) fn wishes(hand_in: &HandIn) -> Result<Wishes, SourceError> {
    let mut wishes = Wishes::default();
    let Some(path) = files::named(&hand_in.tree.dir, "package.json") else { return Ok(wishes) };
    let project: Value = serde_json::from_str(&files::read_code(&path))
        .map_err(|error| SourceError::Packages(format!("package.json: {error}")))?;
    let lock: Value = serde_json::from_str(&files::read_code(&path.with_file_name("package-lock.json")))
        .unwrap_or_default();
    let mut roles = [&hand_in.manifest.icarus, &hand_in.manifest.daedalus].into_iter().flatten();
    let is_built = roles.any(|role| role.build.is_some());
    for table in ["dependencies"].into_iter().chain(is_built.then_some("devDependencies")) {
        for (name, wish) in project[table].as_object().into_iter().flatten() {
            let locked = lock["packages"][format!("{MODULES}/{name}")]["version"].as_str();
            let is_lock_current = lock["packages"][""][table][name] == *wish;
            let is_range = |text: &&str| {
                consists_of(text, " .^~<>=|*+-") && !text.starts_with('.') && !is_file_name(text)
            };
            let Some(range) = wish.as_str().filter(is_range).filter(|_| is_name(name)) else {
                return Err(not_a_name(
                    "package.json",
                    &format!("{name}: {}", wish.as_str().unwrap_or_default()),
                ));
            };
            wishes.names.push(name.clone());
            wishes
                .lines
                .push(locked.filter(is_range).filter(|_| is_lock_current).unwrap_or(range).to_owned());
        }
    }
    wishes.lines =
        wishes.names.iter().zip(&wishes.lines).map(|(name, range)| format!("{name} {range}")).collect();
    Ok(wishes)
}

pub(super) async fn resolve(wishes: &Wishes, workshop: &Workshop) -> Result<Vec<Pin>, SourceError> {
    #[derive(Deserialize)]
    struct Lock {
        packages: BTreeMap<String, Locked>,
    }
    let dependencies: BTreeMap<_, _> = wishes.lines.iter().filter_map(|line| line.split_once(' ')).collect();
    fs::write(workshop.path("package.json"), json!({ "dependencies": dependencies }).to_string())?;
    let mut words = vec!["install", "--package-lock-only", "--package-lock", "--lockfile-version=3"];
    let only_the_registry = only_the_registry().await?;
    words.extend(only_the_registry.iter().map(String::as_str).chain(["--omit-lockfile-registry-resolved"]));
    npm(workshop, &words).await?;
    let lock: Lock = serde_json::from_slice(&fs::read(workshop.path("package-lock.json"))?)
        .map_err(|error| SourceError::Packages(format!("a package describes itself wrongly: {error}")))?;

    let cpu = if cfg!(target_arch = "aarch64") { "arm64" } else { "x64" };
    let os = std::env::consts::OS.replace("macos", "darwin").replace("windows", "win32");
    let mut pins = Vec::new();
    for (place, package) in lock.packages {
        let Some((_, folder)) = place.rsplit_once("node_modules/") else { continue };
        let name = package.name.as_deref().unwrap_or(folder);
        if package.resolved.is_some() {
            return Err(not_a_name("a package that it needs", &format!("{name}, from an address")));
        }
        if !package.in_bundle && suits(&package.os, &os) && suits(&package.cpu, cpu) {
            pins.push(Pin { place: place.clone(), ..Pin::new(name, &package.version) });
        }
    }
    Ok(pins)
}

/// The options that keep npm from requesting an address that a package depends on.
async fn only_the_registry() -> Result<Vec<String>, SourceError> {
    let asked =
        tool::command(programs::NPM, ["config", "get", "allow-remote", "registry", "--no-update-notifier"]);
    let settings = tool::run(&asked).await?.map_err(|log| tool::index_failure(&log))?;
    let setting = |name: &str| settings.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix('='));
    if setting("allow-remote").is_some_and(|value| value != "undefined") {
        return Ok(vec!["--allow-remote=none".to_owned()]);
    }
    // An older npm lacks that option. For every other host, it gets a kind of proxy that it refuses to use.
    let registry = setting("registry").and_then(|address| Url::parse(address).ok());
    let host = registry.as_ref().and_then(Url::host_str).ok_or_else(|| tool::index_failure(&settings))?;
    Ok(vec![
        format!("--proxy={UNUSABLE_PROXY}"),
        format!("--https-proxy={UNUSABLE_PROXY}"),
        format!("--noproxy={host}"),
    ])
}

/// Whether a list such as `["linux", "darwin"]` or `["!win32"]` allows `this`.
fn suits(list: &Value, this: &str) -> bool {
    let names: Vec<_> = list.as_array().into_iter().flatten().filter_map(Value::as_str).collect();
    names.contains(&this)
        || names.iter().all(|name| name.strip_prefix('!').is_some_and(|other| other != this))
}

pub(super) async fn install(
    pins: &[Pin],
    workshop: &Workshop,
    into: &mut Installed,
) -> Result<(), SourceError> {
    let (shelf, set) = (&workshop.shelf, format!("set-{}", name_for(&pins)?));
    if !shelf.has(&set) {
        let _lock = shelf.lock().await?;
        if !shelf.has(&set) {
            download(pins, workshop).await?;
            let (shelf, pins, set) = (shelf.clone(), pins.to_vec(), set.clone());
            on_blocking_thread(move || lay_out(&shelf, &pins, &set)).await?;
        }
    }
    into.links.insert(MODULES.to_owned(), shelf.path(&set).join(MODULES));
    into.folders.push(shelf.path(&set));
    Ok(())
}

async fn download(pins: &[Pin], workshop: &Workshop) -> Result<(), SourceError> {
    let missing: BTreeMap<_, _> = pins
        .iter()
        .map(|pin| (pin.folder_name(), pin))
        .filter(|(name, _)| !workshop.shelf.has(name))
        .collect();
    let file_of =
        |pin: &Pin| format!("{}-{}.tgz", pin.name.trim_start_matches('@').replace('/', "-"), pin.version);
    // Otherwise `a-b` could take the place of `@a/b`, for all entries.
    if missing.values().map(|pin| file_of(pin)).collect::<BTreeSet<_>>().len() < missing.len() {
        return Err(SourceError::Packages(
            "two of its packages have names that npm can't tell apart".to_owned(),
        ));
    }
    let wishes: Vec<_> = missing.values().map(|pin| format!("{}@{}", pin.name, pin.version)).collect();
    let destination = workshop.word("");
    // npm counts the registry's own tarball as remote here. It follows no dependency.
    let words = ["pack", "--allow-remote=all", "--loglevel=error", "--pack-destination", &destination];
    if !wishes.is_empty() {
        npm(workshop, &words.into_iter().chain(wishes.iter().map(String::as_str)).collect::<Vec<_>>())
            .await?;
    }
    let mut bytes_left = workshop.max_bytes;
    for (name, pin) in missing {
        let (shelf, file) = (workshop.shelf.clone(), workshop.path(&file_of(pin)));
        bytes_left = bytes_left
            .saturating_sub(on_blocking_thread(move || unpack(&shelf, &file, &name, bytes_left)).await?);
    }
    Ok(())
}

/// Puts the tarball `file` on the shelf, and returns its unpacked size.
fn unpack(shelf: &Shelf, file: &Path, name: &str, max_bytes: u64) -> Result<u64, SourceError> {
    let draft = shelf.draft()?;
    let limits = FetchOptions { max_bytes, max_files: MAX_FILES, ..FetchOptions::default() };
    let refused = |cause: &str| SourceError::Packages(format!("the package {name} can't be used: {cause}"));
    let mut tarball = File::open(file).map_err(|_| refused("it has another name or version inside"))?;
    archive::unpack_except(&mut tarball, draft.path(), &limits, &|_| false).map_err(|error| match error {
        SourceError::Fetch(cause) => refused(&cause),
        other => other,
    })?;
    let top =
        archive::only_folder(draft.path())?.ok_or_else(|| refused("its files are not in one folder"))?;
    shelf.add(&top, name)?;
    Ok(super::shelf::size(&shelf.path(name)))
}

/// Makes the `node_modules` that npm would make.
fn lay_out(shelf: &Shelf, pins: &[Pin], set: &str) -> Result<(), SourceError> {
    let draft = shelf.draft()?;
    let programs = draft.path().join(MODULES).join(".bin");
    fs::create_dir_all(&programs)?;
    for pin in pins {
        shelf.link_files(&pin.folder_name(), &draft.path().join(&pin.place)).map_err(|error| match error
            .kind()
        {
            io::ErrorKind::AlreadyExists | io::ErrorKind::NotADirectory => {
                SourceError::Packages(format!("the package {} overlaps another one", pin.name))
            }
            _ => error.into(),
        })?;
    }
    for pin in pins.iter().filter(|pin| pin.place.matches(MODULES).count() == 1) {
        let folder = draft.path().join(&pin.place);
        let package: Value =
            serde_json::from_str(&files::read_code(&folder.join("package.json"))).unwrap_or_default();
        let only = json!({ pin.name.rsplit('/').next().unwrap_or_default(): package["bin"] });
        for (name, file) in package["bin"].as_object().or(only.as_object()).into_iter().flatten() {
            let file = Path::new(file.as_str().unwrap_or_default());
            let is_inside =
                file.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
            let is_free = is_name(name) && !name.contains('/') && !programs.join(name).is_symlink();
            if is_inside && is_free && folder.join(file).is_file() {
                set_mode(&folder.join(file), true)?;
                make_link(Path::new("../..").join(&pin.place).join(file), programs.join(name))?;
            }
        }
    }
    Ok(shelf.add(draft.path(), set)?)
}

async fn npm(workshop: &Workshop, words: &[&str]) -> Result<(), SourceError> {
    let folders = ["--prefix", &workshop.word(""), "--cache", &workshop.word("cache")];
    let command = tool::command(programs::NPM, [words, &OPTIONS, &folders].concat());
    workshop.run(command).await?.map(drop).map_err(|log| tool::failure(&log, &REFUSALS, CURE))
}
