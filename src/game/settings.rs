//! Joins flags, variables and `config.yaml`. The last two are turned into flags, so that one parser checks all.

use std::collections::HashSet;
use std::env;
use std::error::Error;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail};
use clap::parser::ValueSource;
use clap::{Arg, Command, FromArgMatches, value_parser};
use labyrinth_plumbing::read_text;
use yaml_rust2::{Yaml, YamlLoader};

use super::flags::{Flags, Mode};
use crate::{completions, terminal};

const BARE_VARIABLES: [&str; 6] = ["port", "width", "height", "times", "maze", "ia"];
const DEFAULT_FILES: [&str; 2] = ["config.yaml", "config.yml"];
/// Pairs of flags that exclude each other. Once one is set, sources of lower priority set neither.
const ALTERNATIVES: [[&str; 2]; 2] = [["maze", "maze-file"], ["port", "url"]];

struct Setting {
    flag: String,
    value: String,
    origin: String,
}

/// Reads this process's settings, and which side it is to run.
pub(super) fn read(program: Mode) -> anyhow::Result<(Mode, Flags)> {
    let mut words: Vec<OsString> = env::args_os().collect();
    let side = if program == Mode::Both { chosen_side(&words) } else { program };
    let command = if program == Mode::Both { with_side_argument(side) } else { side.command() };
    let typed = completions::get_matches(command.clone(), &words);

    let mut already_set = HashSet::new();
    for (name, flag) in long_flags(&command) {
        if typed.value_source(flag.get_id().as_str()) == Some(ValueSource::CommandLine) {
            if !side.takes(flag) {
                let owner = if side == Mode::Icarus { Mode::Daedalus } else { Mode::Icarus };
                bail!("--{name} is a flag of {}, not of {}", owner.name(), side.name());
            }
            already_set.insert(name.to_owned());
        }
    }

    let prefixed = variables("LABYRINTH_", long_flags(&command).map(|(name, _)| name))?;
    let named_file =
        prefixed.iter().find(|setting| setting.flag == "config").map(|setting| PathBuf::from(&setting.value));
    let file = typed.get_one::<PathBuf>("config").cloned().or(named_file);
    let file = file.or_else(default_file);
    let from_file =
        file.map(|path| read_file(&path).with_context(|| path.display().to_string())).transpose()?;

    for source in [prefixed, variables("", BARE_VARIABLES.into_iter())?, from_file.unwrap_or_default()] {
        let set_before = already_set.clone();
        for setting in source {
            let flag = known_flag(&command, &setting)?;
            let overridden = ALTERNATIVES.iter().any(|pair| {
                pair.contains(&setting.flag.as_str()) && pair.iter().any(|&other| set_before.contains(other))
            });
            if side.takes(flag) && !overridden && already_set.insert(setting.flag.clone()) {
                let word = as_argument(&command, flag, &setting.value)
                    .with_context(|| format!("{} can't be {:?}", setting.origin, setting.value))?;
                words.splice(1..1, word.map(OsString::from));
            }
        }
    }
    Ok((side, Flags::from_arg_matches(&command.get_matches_from(words))?))
}

fn default_file() -> Option<PathBuf> {
    let mut found = DEFAULT_FILES.into_iter().filter(|name| Path::new(name).exists());
    let used = found.next()?;
    if let Some(ignored) = found.next() {
        terminal::note(format_args!(
            "note: reading {used} and ignoring {ignored}: keep one, or choose with --config"
        ));
    }
    Some(PathBuf::from(used))
}

/// As in 2015, flags may stand before the word that names the side.
fn with_side_argument(side: Mode) -> Command {
    let word = Arg::new("SIDE")
        .value_parser(value_parser!(Mode))
        .help("daedalus only serves, and icarus only plays")
        .hide_possible_values(true)
        .hide(side != Mode::Both);
    match side {
        Mode::Both => side.command().arg(word),
        _ => side.command().arg(word).bin_name(format!("labyrinth {}", side.name())),
    }
}

fn chosen_side(words: &[OsString]) -> Mode {
    let lenient = with_side_argument(Mode::Both).disable_help_flag(true).ignore_errors(true);
    lenient
        .try_get_matches_from(words)
        .ok()
        .and_then(|matches| matches.get_one("SIDE").copied())
        .unwrap_or(Mode::Both)
}

fn long_flags(command: &Command) -> impl Iterator<Item = (&str, &Arg)> {
    command.get_arguments().filter_map(|flag| Some((flag.get_long()?, flag)))
}

fn known_flag<'a>(command: &'a Command, setting: &Setting) -> anyhow::Result<&'a Arg> {
    long_flags(command).find(|&(name, _)| name == setting.flag).map(|(_, flag)| flag).with_context(|| {
        let names: Vec<_> = long_flags(command).map(|(name, _)| name).collect();
        format!("{} is no setting: the keys are {}", setting.origin, names.join(", "))
    })
}

/// Checks the setting, and returns it as a command-line argument. A switch that is off has none.
fn as_argument(command: &Command, flag: &Arg, value: &str) -> anyhow::Result<Option<String>> {
    let name = flag.get_long().unwrap_or_default();
    if !flag.get_action().takes_values() {
        return match value.to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" | "1" => Ok(Some(format!("--{name}"))),
            "false" | "no" | "off" | "0" => Ok(None),
            _ => bail!("write true or false"),
        };
    }
    let word = format!("--{name}={value}");
    match command.clone().try_get_matches_from([command.get_name(), &word]) {
        Ok(_) => Ok(Some(word)),
        Err(error) => {
            Err(anyhow!(error.source().map_or_else(|| error.kind().to_string(), ToString::to_string)))
        }
    }
}

fn variables<'a>(prefix: &str, flags: impl Iterator<Item = &'a str>) -> anyhow::Result<Vec<Setting>> {
    let mut settings = Vec::new();
    for flag in flags {
        let name = format!("{prefix}{}", flag.to_uppercase().replace('-', "_"));
        let origin = format!("the variable {name}");
        match env::var(&name) {
            Ok(value) if !value.trim().is_empty() => {
                settings.push(Setting { flag: flag.to_owned(), value: value.trim().to_owned(), origin })
            }
            Ok(_) | Err(env::VarError::NotPresent) => {}
            Err(error) => return Err(error).context(origin),
        }
    }
    Ok(settings)
}

fn read_file(path: &Path) -> anyhow::Result<Vec<Setting>> {
    let text = read_text(path)?;
    let mut settings: Vec<Setting> = Vec::new();
    for document in YamlLoader::load_from_str(&text)? {
        let entries = match document {
            Yaml::Hash(entries) => entries,
            Yaml::Null | Yaml::BadValue => continue,
            _ => bail!("expected lines such as `width: 15`"),
        };
        for (key, value) in entries {
            let key = scalar(key).context("expected lines such as `width: 15`")?;
            let flag = key.to_lowercase().replace('_', "-");
            if settings.iter().any(|earlier| earlier.flag == flag) {
                bail!("{key:?} is set twice: keep one");
            }
            let value = scalar(value).with_context(|| format!("{key:?} needs one plain value"))?;
            settings.push(Setting { flag, value, origin: format!("{key:?} in {}", path.display()) });
        }
    }
    Ok(settings)
}

fn scalar(node: Yaml) -> Option<String> {
    match node {
        Yaml::String(text) | Yaml::Real(text) => Some(text),
        Yaml::Integer(number) => Some(number.to_string()),
        Yaml::Boolean(switch) => Some(switch.to_string()),
        _ => None,
    }
}
