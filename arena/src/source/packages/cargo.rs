//! Rust's crates, from cargo. It works on a project of ours that has the entry's dependencies and no code.

use std::fs;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::pins::{Pin, is_name};
use super::tool::{self, Workshop};
use super::{Installed, Wishes, consists_of, not_a_name};
use crate::source::cache::name_for;
use crate::source::{SourceError, files};

/// How a lock file names the default registry, also where a mirror replaces it. Nothing is fetched from there.
const DEFAULT_REGISTRY: &str = "registry+https://github.com/rust-lang/crates.io-index";
const TABLES: [&str; 3] = ["dependencies", "build-dependencies", "dev-dependencies"];
const REFUSALS: [&str; 6] = [
    "no matching package",
    "failed to select a version",
    "failed to parse the version",
    "failed to parse manifest",
    "failed to parse lock file",
    "invalid character",
];
const CURE: &str = "Check the names, versions and features in Cargo.toml";

pub(super) fn wishes(dir: &Path) -> Result<Wishes, SourceError> {
    let mut wishes = Wishes::default();
    let own_settings =
        files::read_code(&dir.join(".cargo/config.toml")) + &files::read_code(&dir.join(".cargo/config"));
    // A project that was prepared by `cargo vendor` brings its crates along.
    if !dir.join("Cargo.toml").is_file() || own_settings.contains("directory") {
        return Ok(wishes);
    }
    let mut projects = Vec::new();
    for path in files::list(dir).into_iter().filter(|path| path.ends_with("Cargo.toml")) {
        let unreadable = |error: toml::de::Error| {
            SourceError::Packages(format!("{}: {}", path.display(), error.message()))
        };
        projects.push(Value::Table(files::read_code(&dir.join(&path)).parse().map_err(unreadable)?));
    }
    let shared = projects.iter().find_map(|project| project.get("workspace")?.get("dependencies"));
    for project in &projects {
        let targets = project.get("target").and_then(Value::as_table).into_iter().flat_map(Table::values);
        for section in targets.chain([project]) {
            for (key, own) in TABLES.iter().filter_map(|table| section.get(table)?.as_table()).flatten() {
                let inherited =
                    shared.and_then(|shared| shared.get(key)).filter(|_| own.get("workspace").is_some());
                add(&mut wishes, key, [inherited.unwrap_or(own), own], project)?;
            }
        }
    }
    wishes.preferred = locked(&dir.join("Cargo.lock")).unwrap_or_default();
    wishes.preferred.retain(Pin::is_plain);
    Ok(wishes)
}

/// `wish` says where the dependency `key` comes from, and `own` may add features to it.
fn add(wishes: &mut Wishes, key: &str, [wish, own]: [&Value; 2], project: &Value) -> Result<(), SourceError> {
    // Its own Cargo.toml is among the entry's files.
    if wish.get("path").is_some() {
        return Ok(());
    }
    let name = wish.get("package").and_then(Value::as_str).unwrap_or(key);
    let version = wish.get("version").unwrap_or(wish).as_str().unwrap_or("*");
    let has_address = ["git", "registry", "registry-index"].iter().any(|key| wish.get(key).is_some());
    if has_address || !is_name(name) || !consists_of(version, " .,^~<>=*+-") {
        return Err(not_a_name("Cargo.toml", &format!("{key} = {wish}")));
    }
    let mut features: Vec<_> = [wish, own].into_iter().flat_map(|wish| texts(wish.get("features"))).collect();
    // The project's own features can turn on more of them, as in `rand/std` or `rand?/std`.
    for list in project.get("features").and_then(Value::as_table).into_iter().flat_map(Table::values) {
        features.extend(
            texts(Some(list))
                .filter_map(|text| text.strip_prefix(key)?.trim_start_matches('?').strip_prefix('/')),
        );
    }
    features.dedup();
    let defaults = wish.get("default-features").and_then(Value::as_bool).unwrap_or(true);
    wishes.names.push(name.to_owned());
    wishes.lines.push(dependency(name, version, defaults, features));
    Ok(())
}

fn texts(list: Option<&Value>) -> impl Iterator<Item = &str> {
    list.and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
}

fn dependency(name: &str, version: &str, defaults: bool, features: Vec<&str>) -> String {
    let keys = [
        ("package", name.into()),
        ("version", version.into()),
        ("default-features", defaults.into()),
        ("features", features.into()),
    ];
    Value::Table(keys.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()).to_string()
}

/// The crates of a lock file that come from a registry. `None` if one comes from another than the default.
fn locked(path: &Path) -> Option<Vec<Pin>> {
    let lock: Table = files::read_code(path).parse().ok()?;
    let mut pins = Vec::new();
    for package in lock.get("package")?.as_array()? {
        match package.get("source").and_then(Value::as_str) {
            Some(DEFAULT_REGISTRY) => {
                pins.push(Pin::new(package.get("name")?.as_str()?, package.get("version")?.as_str()?))
            }
            Some(_) => return None,
            None => {}
        }
    }
    Some(pins)
}

pub(super) async fn resolve(wishes: &Wishes, workshop: &Workshop) -> Result<Vec<Pin>, SourceError> {
    cargo(workshop, &wishes.lines, &wishes.preferred, &["update", "--workspace"]).await?;
    locked(&workshop.path("Cargo.lock"))
        .ok_or_else(|| not_a_name("a crate that it needs", "another registry"))
}

pub(super) async fn install(
    pins: &[Pin],
    workshop: &Workshop,
    into: &mut Installed,
) -> Result<(), SourceError> {
    let shelf = &workshop.shelf;
    let set = format!("set-{}", name_for(&pins)?);
    if !shelf.has(&set) {
        let _lock = shelf.lock().await?;
        if !shelf.has(&set) {
            shelf.add(&lay_out(pins, workshop).await?, &set)?;
        }
    }
    into.env.insert("CARGO_HOME".to_owned(), shelf.path(&set).join("home").to_string_lossy().into_owned());
    into.folders.push(shelf.path(&set));
    Ok(())
}

/// Makes a folder of crates, and beside it a home for cargo whose settings lead there.
async fn lay_out(pins: &[Pin], workshop: &Workshop) -> Result<PathBuf, SourceError> {
    let (shelf, set) = (&workshop.shelf, workshop.path("set"));
    if !pins.iter().all(|pin| shelf.has(&pin.folder_name())) {
        let exact: Vec<_> = pins
            .iter()
            .map(|pin| dependency(&pin.name, &format!("={}", pin.version), false, Vec::new()))
            .collect();
        cargo(
            workshop,
            &exact,
            pins,
            &["vendor", "--versioned-dirs", "--respect-source-config", &workshop.word("vendor")],
        )
        .await?;
    }
    for pin in pins {
        let name = pin.folder_name();
        if !shelf.has(&name) {
            let vendored = workshop.path("vendor").join(format!("{}-{}", pin.name, pin.version));
            if !vendored.is_dir() {
                return Err(SourceError::Packages(format!("there is no crate {name}")));
            }
            shelf.add(&vendored, &name)?;
        }
        shelf.link_files(&name, &set.join("crates").join(&name))?;
    }
    fs::create_dir_all(set.join("home"))?;
    // Cargo counts this path from the folder above its home.
    let settings = "source.crates-io.replace-with = 'fetched'\nsource.fetched.directory = 'crates'\nnet.offline = true\n";
    fs::write(set.join("home/config.toml"), settings)?;
    Ok(set)
}

/// Runs cargo on a project with these `dependencies`, whose lock file has the `preferred` versions.
async fn cargo(
    workshop: &Workshop,
    dependencies: &[String],
    preferred: &[Pin],
    words: &[&str],
) -> Result<(), SourceError> {
    let mut project =
        "workspace = {}\nlib.path = 'empty.rs'\npackage = { name = 'labyrinth-entry', version = '0.0.0' }\n"
            .to_owned();
    for (number, dependency) in dependencies.iter().enumerate() {
        project += &format!("dependencies.wish{number} = {dependency}\n");
    }
    let mut lock = "version = 3\n".to_owned();
    for Pin { name, version, .. } in preferred {
        lock +=
            &format!("[[package]]\nname = '{name}'\nversion = '{version}'\nsource = '{DEFAULT_REGISTRY}'\n");
    }
    for (name, text) in [("Cargo.toml", project), ("Cargo.lock", lock), ("empty.rs", String::new())] {
        fs::write(workshop.path(name), text)?;
    }
    let mut command =
        tool::command("cargo", [words, &["--manifest-path", &workshop.word("Cargo.toml")]].concat());
    // Versions that this machine's Rust can build come first.
    command.env.insert("CARGO_RESOLVER_INCOMPATIBLE_RUST_VERSIONS".to_owned(), "fallback".to_owned());
    workshop.run(command).await?.map(drop).map_err(|log| tool::failure(&log, &REFUSALS, CURE))
}
