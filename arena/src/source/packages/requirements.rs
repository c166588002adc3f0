//! What a Python bot asks for, in `requirements.txt` and `pyproject.toml`.

use std::path::{Component, Path};

use super::pins::{is_file_name, is_name};
use super::{Wishes, consists_of, gym, not_a_name, plain_name};
use crate::source::{SourceError, files};

/// How many requirements files may include one another.
const MAX_FILES: usize = 20;

pub(super) fn wishes(dir: &Path) -> Result<Wishes, SourceError> {
    let mut wishes = Wishes::default();
    let mut waiting = Vec::from_iter(files::named(dir, "requirements.txt"));
    for _ in 0..MAX_FILES {
        let Some(path) = waiting.pop() else { break };
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        for line in files::read_code(&path).replace("\r\n", "\n").replace("\\\n", " ").split(['\n', '\r']) {
            let line = line.replace('\t', " ");
            let line = line.split(" #").next().unwrap_or_default().trim();
            match line.strip_prefix("-r ").or_else(|| line.strip_prefix("--requirement ")).map(str::trim) {
                Some(name) if is_below(name) && path.with_file_name(name).is_file() => {
                    waiting.push(path.with_file_name(name))
                }
                _ if line.starts_with('#') => {}
                _ => add(&mut wishes, &file, line)?,
            }
        }
    }
    if !waiting.is_empty() {
        return Err(SourceError::Packages(
            "its requirements files include one another without end".to_owned(),
        ));
    }
    if let Some(path) = files::named(dir, "pyproject.toml") {
        for line in project_requirements(&files::read_code(&path))? {
            add(&mut wishes, "pyproject.toml", line.trim())?;
        }
    }
    if gym::is_imported_in(dir) {
        wishes.names.push(gym::NAME.to_owned());
    }
    // The order in the file must not change the versions.
    wishes.lines.sort();
    wishes.lines.dedup();
    wishes.lines.extend(wishes.names.iter().find(|name| *name == gym::NAME).cloned());
    Ok(wishes)
}

fn is_below(name: &str) -> bool {
    Path::new(name).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

/// Adds one requirement in the form of PEP 508, but without an address.
fn add(wishes: &mut Wishes, file: &str, line: &str) -> Result<(), SourceError> {
    // The dot is the bot's own code.
    if matches!(line, "" | "." | "-e .") {
        return Ok(());
    }
    if gym::is_named_by(line) {
        wishes.names.push(gym::NAME.to_owned());
        return Ok(());
    }
    let words: Vec<_> = line.split_whitespace().filter(|word| !word.starts_with("--hash=")).collect();
    let wish = words.join(" ");
    let (package, marker) = wish.split_once(';').unwrap_or((&wish, ""));
    let (name, versions) =
        package.split_at(package.find([' ', '[', '(', '<', '>', '=', '!', '~']).unwrap_or(package.len()));
    let is_plain = is_name(name)
        && !name.starts_with('@')
        && consists_of(versions, " [](),<>=!~.*+_-")
        && consists_of(marker, " ()<>=!~.,*_-'\"")
        && !wish.contains(" -")
        && !is_file_name(package);
    if !is_plain {
        return Err(not_a_name(file, line));
    }
    let marker = if marker.is_empty() { String::new() } else { format!(";{marker}") };
    wishes.names.push(plain_name(name));
    wishes.lines.push(format!("{}{versions}{marker}", plain_name(name)));
    Ok(())
}

/// The dependencies of `[project]`, and those in Poetry's own table.
fn project_requirements(text: &str) -> Result<Vec<String>, SourceError> {
    let project: toml::Table = text.parse().map_err(|error: toml::de::Error| {
        SourceError::Packages(format!("pyproject.toml: {}", error.message()))
    })?;
    let standard = project.get("project").and_then(|project| project.get("dependencies")?.as_array());
    let mut lines: Vec<_> =
        standard.into_iter().flatten().filter_map(|line| line.as_str().map(str::to_owned)).collect();
    let poetry = project.get("tool").and_then(|tool| tool.get("poetry")?.get("dependencies")?.as_table());
    for (name, wish) in poetry.into_iter().flatten().filter(|(name, _)| *name != "python") {
        match wish.get("version").unwrap_or(wish).as_str() {
            Some(versions) => lines.push(format!("{name}{}", from_poetry(versions))),
            None => lines.push(format!("{name} @ {wish}")),
        }
    }
    // uv takes these from an address, so the index's package of that name would be another one.
    let sources = project.get("tool").and_then(|tool| tool.get("uv")?.get("sources")?.as_table());
    for (name, source) in sources.into_iter().flatten().filter(|(_, source)| source.get("index").is_none()) {
        lines.push(format!("{name} @ {source}"));
    }
    Ok(lines)
}

/// Poetry's `^1.2`, `~1.2`, `1.2` and `*`, as pip writes them.
fn from_poetry(versions: &str) -> String {
    let same_start = |lowest: &str, parts: usize| {
        format!(">={lowest},=={}.*", lowest.split('.').take(parts).collect::<Vec<_>>().join("."))
    };
    match versions.split_at_checked(1) {
        None | Some(("*", "")) => String::new(),
        Some(("^", lowest)) => {
            same_start(lowest, 1 + lowest.split('.').take_while(|part| *part == "0").count())
        }
        Some(("~", lowest)) if !lowest.starts_with('=') => same_start(lowest, 2),
        Some(("<" | ">" | "=" | "!" | "~", _)) => versions.to_owned(),
        Some(_) => format!("=={versions}"),
    }
}
