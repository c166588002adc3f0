//! From flags to what is played on: kinds of maze, files, generators and servers.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail};
use labyrinth_arena::play::{DaedalusSpec, MazeOrder, PrepareError, RUN_GAMES};
use labyrinth_arena::score::Column;
use labyrinth_arena::{Program, Transport};
use labyrinth_daedalus::{GameSettings, MazeKind, Suite};
use labyrinth_maze::formats::read_puzzles;
use labyrinth_maze::{Seed, Size};
use labyrinth_plumbing::one_line;
use labyrinth_rules::Role;

use super::{Flags, chosen, path_word, replay};
use crate::arena::folder::EntryFolder;
use crate::arena::output::describe_faults;
use crate::system;

/// A Daedalus that the flags name.
struct NamedDaedalus {
    name: String,
    /// The words of a command that choose him.
    words: Vec<String>,
    spec: DaedalusSpec,
}

/// Runs each generator, for `games` mazes.
pub(super) fn from_flags(
    flags: &Flags,
    folders: &[EntryFolder],
    suite: Option<Suite>,
    seed: Seed,
    games: Option<u64>,
) -> anyhow::Result<Vec<Column>> {
    let (mazes, count) = (&flags.mazes, games.unwrap_or(RUN_GAMES));
    let programs = outside_programs(flags, folders, count)?;
    if let Some(program) = programs.first() {
        let name = one_line(&program.name);
        if suite.is_some() {
            bail!("{name} is a Daedalus, and a suite is for an Icarus: leave out --suite");
        }
        if mazes.braid.is_some() {
            bail!("--braid can't change the mazes of {name}: leave it out");
        }
    }
    let braid = mazes.braid.unwrap_or(0.0);
    let kinds = match suite {
        Some(suite) => suite.families().map(MazeKind::Family).collect(),
        None if !mazes.names_mazes() && programs.is_empty() => vec![MazeKind::default()],
        None => {
            chosen(&mazes.maze, MazeKind::all().filter(|&kind| braid == 0.0 || kind != MazeKind::Adaptive))?
        }
    };

    let mut named = Vec::new();
    for kind in kinds {
        if matches!(kind, MazeKind::Family(_)) && mazes.width.or(mazes.height).is_some() {
            bail!("{kind} has a size of its own: leave out --width and --height");
        }
        let (name, spec) = (kind.to_string(), DaedalusSpec::Builtin { maze: kind.to_string(), braid });
        named.push(NamedDaedalus { words: vec!["--maze".to_owned(), name.clone()], name, spec });
    }
    for path in mazes.maze_file.iter().flat_map(|path| split_at_commas(path)) {
        let name = path.display().to_string();
        let settings = GameSettings::listed(read_puzzles(&path)?).context(name.clone())?.braided(braid)?;
        let lines: Vec<_> = settings.list().into_iter().flatten().map(ToString::to_string).collect();
        let words = vec!["--maze-file".to_owned(), path_word(&path)];
        named.push(NamedDaedalus { name, words, spec: DaedalusSpec::Games(lines.join("\n").into()) });
    }
    named.extend(programs);

    let width = mazes.width.unwrap_or(Size::CONTEST.width());
    let size = GameSettings::playable_size(width, mazes.height.unwrap_or(Size::CONTEST.height()))?;
    let order = MazeOrder { size, max_steps: mazes.max_steps, count, seed, limits: flags.time.limits() };
    named.into_iter().map(|daedalus| prepare(daedalus, flags, order)).collect()
}

fn prepare(daedalus: NamedDaedalus, flags: &Flags, order: MazeOrder) -> anyhow::Result<Column> {
    let NamedDaedalus { name, mut words, spec } = daedalus;
    words.extend(flags.mazes.setting_words());
    match system::block_on(async { Ok(Column::new(name.clone(), words.clone(), &spec, order).await) })? {
        Err(PrepareError::Failed(log)) => {
            let again = one_line(&replay::score_command(flags, order.seed, words));
            Err(anyhow!("{}\nTo see it again: {again}", describe_faults(&name, &log.faults, &log.log)))
        }
        other => Ok(other?),
    }
}

fn outside_programs(
    flags: &Flags,
    folders: &[EntryFolder],
    count: u64,
) -> anyhow::Result<Vec<NamedDaedalus>> {
    let mut programs = Vec::new();
    let mut add = |name: String, mut words: Vec<String>, program: Program| {
        if program.transport() == Transport::Generator {
            words.extend(["--games".to_owned(), count.to_string()]);
        }
        programs.push(NamedDaedalus { name, words, spec: DaedalusSpec::Program(program) });
    };
    for (path, folder) in flags.dir.iter().zip(folders) {
        if folder.manifest().icarus.is_none() {
            let program = system::block_on(folder.build(Role::Daedalus, &flags.folder))?;
            add(path.display().to_string(), vec![path_word(path)], program);
        }
    }
    for (flag, commands, transport) in [
        ("--generator", &flags.mazes.generator, Transport::Generator),
        ("--server", &flags.mazes.server, Transport::Http),
    ] {
        for command in commands {
            let program = Program::new(command)?.with_transport(transport);
            add(command.clone(), vec![flag.to_owned(), command.clone()], program);
        }
    }
    Ok(programs)
}

/// Files can be listed like names, unless the comma is part of a real file's name.
fn split_at_commas(path: &Path) -> Vec<PathBuf> {
    match path.to_str() {
        Some(list) if !path.exists() => list.split(',').map(PathBuf::from).collect(),
        _ => vec![path.to_owned()],
    }
}
