//! Finding the bot among the files of a hand-in.

use std::path::{Path, PathBuf};

use futures_util::future::BoxFuture;

use super::languages::{Language, is_source};
use super::{
    Cache, Manifest, Pins, RoleSettings, SourceError, Tree, files, on_blocking_thread, repair, tree,
};
use crate::{Program, Transport};

/// A main file has one of these names. The first that any file has decides.
const MAIN_NAMES: [&str; 2] = ["bot", "main"];
/// A folder with one of these is the top of the code that lies below it.
const TOP_FILES: [&str; 5] =
    ["requirements.txt", "pyproject.toml", "package.json", "pom.xml", "build.gradle"];
const MAX_NAMED: usize = 5;

/// The bot in a hand-in: its own files, and how it is built and run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HandIn {
    /// The folder of the bot, without what lay around it.
    pub tree: Tree,
    /// Its `labyrinth.toml`, or what its files suggest. It has no command only if the caller has one.
    pub manifest: Manifest,
    /// The versions of packages that were stored with it.
    pub pins: Pins,
    /// What was assumed, for the author's log.
    pub notes: Vec<String>,
}

/// Where the bot is, as paths from the top of the hand-in.
struct Place {
    folder: PathBuf,
    /// Whether the caller's command fits the files there.
    suits_command: bool,
}

impl Cache {
    /// Finds the one bot in `tree`. `command` is the caller's own way to run code that has no manifest.
    pub fn find_bot<'a>(
        &'a self,
        tree: Tree,
        command: Option<&'a str>,
    ) -> BoxFuture<'a, Result<HandIn, SourceError>> {
        Box::pin(async move {
            let (cache, command) = (self.clone(), command.map(str::to_owned));
            on_blocking_thread(move || {
                let Place { folder, suits_command } = locate(&tree.dir, command.as_deref())?;
                let (pins, mut notes) = (Pins::read(&tree.dir)?, Vec::new());
                let tree = if folder.as_os_str().is_empty() {
                    tree
                } else {
                    notes.push(format!("Found the bot in {}", folder.display()));
                    tree::part(&cache, tree, &folder)?
                };
                let mut manifest = Manifest::read(&tree.dir)?;
                let needs_command = match &manifest.icarus {
                    Some(icarus) => icarus.command.is_none(),
                    None => manifest.daedalus.is_none(),
                };
                if needs_command && !suits_command {
                    let (assumed, note) = assume_icarus(&tree.dir)?;
                    manifest.icarus = Some(manifest.icarus.unwrap_or_default().or(assumed));
                    notes.push(note);
                }
                Ok(HandIn { tree, manifest, pins, notes })
            })
            .await
        })
    }
}

fn locate(top: &Path, command: Option<&str>) -> Result<Place, SourceError> {
    let place = |folder: &Path, suits_command| Ok(Place { folder: folder.to_owned(), suits_command });
    let paths = files::list(top);
    let manifests = outermost(paths.iter().filter(|path| files::is_named(path, Manifest::FILE_NAME)));
    let program = command.and_then(|command| Program::new(command).ok());
    // A path that is no script, such as `./bot`, may be the work of a build.
    let scripts = program.iter().flat_map(Program::code_files).filter(|path| path.extension().is_some());
    let script = scripts.filter_map(|path| Some(path.strip_prefix(".").ok()?.to_owned())).next();
    let fits_top = command.is_some() && script.as_ref().is_none_or(|script| top.join(script).is_file());

    match &manifests[..] {
        [only] if !(fits_top && script.is_some()) => return place(folder_of(only), command.is_some()),
        _ if fits_top => return place(Path::new(""), true),
        [] => {}
        _ => return Err(several(&manifests)),
    }
    if let Some(script) = script {
        let matches: Vec<_> = paths.iter().filter(|path| path.ends_with(&script)).collect();
        match matches[..] {
            [] => {}
            [only] => return place(only.ancestors().nth(script.iter().count()).unwrap_or(only), true),
            _ => return Err(several(&matches)),
        }
    }
    match main_file(top, &paths) {
        Ok((_, main)) => place(&top_of(top, main), false),
        // The caller's build may make the script.
        Err(_) if command.is_some() => place(Path::new(""), true),
        Err(error) => Err(error),
    }
}

/// The one project file or source file that is the bot's start.
fn main_file<'a>(top: &Path, paths: &'a [PathBuf]) -> Result<(&'static Language, &'a Path), SourceError> {
    let projects = outermost(paths.iter().filter(|path| Language::of_project(path).is_some()));
    let is_in_project = |path: &Path| {
        let language = Language::of_source(path).map(|language| language.name);
        let holds = |project: &&PathBuf| {
            path.starts_with(folder_of(project))
                && Language::of_project(project).map(|own| own.name) == language
        };
        projects.iter().any(holds)
    };
    let sources: Vec<_> = paths.iter().filter(|path| is_source(path) && !is_in_project(path)).collect();
    let mut found = projects.clone();
    for name in MAIN_NAMES {
        found.extend(
            sources
                .iter()
                .filter(|path| path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(name))),
        );
        if !found.is_empty() {
            break;
        }
    }
    if found.is_empty() && sources.len() == 1 {
        found = sources;
    }
    let language = |path| Language::of_project(path).or_else(|| Language::of_source(path));
    match found[..] {
        [only] => language(only).map(|language| (language, only.as_path())).ok_or_else(|| no_bot(top, paths)),
        [] => Err(no_bot(top, paths)),
        _ => Err(several(&found)),
    }
}

/// The folder that holds all of the code whose main file is `main`.
fn top_of(top: &Path, main: &Path) -> PathBuf {
    let own = folder_of(main);
    if !is_source(main) {
        return own.to_owned();
    }
    let has_top_file =
        |folder: &&Path| TOP_FILES.iter().any(|name| files::named(&top.join(folder), name).is_some());
    let above_src = || own.ancestors().find(|folder| folder.ends_with("src")).map(folder_of);
    own.ancestors().find(has_top_file).or_else(above_src).unwrap_or(own).to_owned()
}

/// How to build and run the bot in `dir` the usual way, and a note that says so.
fn assume_icarus(dir: &Path) -> Result<(RoleSettings, String), SourceError> {
    let paths = files::list(dir);
    let (language, main) = main_file(dir, &paths)?;
    let recipe = (language.recipe)(dir, main).map_err(|doubt| {
        SourceError::Manifest(format!("{doubt}: give the command in a {}", Manifest::FILE_NAME))
    })?;
    let build = recipe.build.as_ref().map(|build| format!("built with `{build}` and ")).unwrap_or_default();
    let note = format!(
        "Assumed from {} that it is a stdio Icarus in {}, {build}run with `{}`. A {} can say otherwise",
        main.display(),
        language.name,
        recipe.command,
        Manifest::FILE_NAME
    );
    let settings = RoleSettings {
        command: Some(recipe.command),
        build: recipe.build,
        transport: Some(Transport::Stdio),
        learns: None,
    };
    Ok((settings, note))
}

/// One of `paths` for each folder, without those that lie below another one's folder.
fn outermost<'a>(paths: impl Iterator<Item = &'a PathBuf>) -> Vec<&'a PathBuf> {
    let mut paths: Vec<_> = paths.collect();
    // In this order, all that lies below a folder comes right after it.
    paths.sort_by_key(|path| folder_of(path));
    paths.dedup_by(|path, kept| {
        let is_other_project = folder_of(path) == folder_of(kept) && Language::of_project(path).is_some();
        path.starts_with(folder_of(kept)) && !is_other_project
    });
    paths
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

fn several(paths: &[&PathBuf]) -> SourceError {
    SourceError::Manifest(format!(
        "it holds more than one bot, {}: hand in only one, or choose it with a {} at the top",
        some_names(paths.iter().copied(), " and "),
        Manifest::FILE_NAME
    ))
}

fn no_bot(top: &Path, paths: &[PathBuf]) -> SourceError {
    let foreign = paths.iter().find_map(|path| repair::refuse_foreign_binary(top, path).err());
    foreign.unwrap_or_else(|| {
        let found = if paths.is_empty() { "no files".to_owned() } else { some_names(paths.iter(), ", ") };
        SourceError::Manifest(format!(
            "no bot was found in it ({found}). It needs a {} with a command, or else one bot.py, bot.js, \
             Bot.java, bot.cpp, go.mod or Cargo.toml. `arena new DIR` writes a bot",
            Manifest::FILE_NAME
        ))
    })
}

fn some_names<'a>(paths: impl ExactSizeIterator<Item = &'a PathBuf>, separator: &str) -> String {
    let more = paths.len().saturating_sub(MAX_NAMED);
    let mut names: Vec<_> = paths.take(MAX_NAMED).map(|path| path.display().to_string()).collect();
    names.extend((more > 0).then(|| format!("{more} more")));
    names.join(separator)
}
