//! What is played on: kinds of maze, files, generators and servers.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail};
use labyrinth_arena::score::{MazeSet, RUN_GAMES};
use labyrinth_arena::{Program, Transport};
use labyrinth_daedalus::{GameSettings, MazeKind};
use labyrinth_maze::formats::read_puzzles;
use labyrinth_maze::{Seed, Size};
use serde::{Deserialize, Serialize};

use super::{Flags, chosen, path_word, replay};
use crate::arena::folder::EntryFolder;
use crate::arena::output::{describe_faults, one_line};
use crate::system;

/// One Daedalus, whom every player meets.
pub(super) struct Column {
    pub(super) description: Description,
    pub(super) mazes: MazeSet,
}

/// All that is needed to play a column's games again. Saved scores hold its JSON.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Description {
    pub(super) name: String,
    pub(super) source: Source,
    pub(super) max_steps: Option<u32>,
    /// The words of a command that choose these mazes.
    pub(super) words: Vec<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Source {
    Builtin {
        maze: String,
        width: u32,
        height: u32,
        braid: f64,
    },
    /// The lines of a `.mazes` file.
    File(Vec<String>),
    /// The same, with start and treasure placed by the arena.
    Generated(Vec<String>),
    Server,
}

impl Column {
    /// It can't be that of a server.
    pub(super) fn from_description(description: Description) -> anyhow::Result<Self> {
        let settings = match &description.source {
            Source::Builtin { maze, width, height, braid } => {
                GameSettings::new(maze.parse()?, *width, *height)?.braided(*braid)?
            }
            Source::File(lines) | Source::Generated(lines) => {
                GameSettings::listed(lines.iter().map(|line| line.parse()).collect::<Result<_, _>>()?)?
            }
            Source::Server => bail!("the games of a server can't be played again"),
        };
        let settings = settings.with_max_steps(description.max_steps)?;
        let is_generated = matches!(description.source, Source::Generated(_));
        let mazes = if is_generated { MazeSet::fairly_placed(settings) } else { settings.into() };
        Ok(Self { description, mazes })
    }

    pub(super) const fn is_builtin(&self) -> bool {
        matches!(self.description.source, Source::Builtin { .. })
    }

    pub(super) const fn is_server(&self) -> bool {
        matches!(self.description.source, Source::Server)
    }

    /// Whether it is a program, whose author wants many steps.
    pub(super) const fn is_outside(&self) -> bool {
        matches!(self.description.source, Source::Generated(_) | Source::Server)
    }

    /// By its kind, so that it gets the same games whatever is scored beside it.
    pub(super) fn own_seed(&self, seed: Seed) -> Seed {
        match &self.description.source {
            Source::Builtin { maze, .. } => seed.derive(maze, 0),
            Source::File(_) | Source::Generated(_) => seed.derive("file", 0),
            Source::Server => seed.derive("server", 0),
        }
    }
}

/// Runs each generator, for `games` mazes.
pub(super) fn from_flags(
    flags: &Flags,
    folders: &[EntryFolder],
    seed: Seed,
    games: Option<u64>,
) -> anyhow::Result<Vec<Column>> {
    let builder = ColumnBuilder { flags, seed, mazes: games.unwrap_or(RUN_GAMES) };
    let programs = outside_programs(flags, folders)?;
    if flags.mazes.suite.is_some() && !programs.is_empty() {
        bail!(
            "{} is a Daedalus, and a suite is for an Icarus: leave out --suite",
            one_line(&programs[0].name)
        );
    }
    let braid = flags.mazes.braid.unwrap_or(0.0);
    let kinds = match flags.mazes.suite {
        Some(suite) => suite.families().map(MazeKind::Family).collect(),
        None if !flags.mazes.names_mazes() && programs.is_empty() => vec![MazeKind::default()],
        None => chosen(
            &flags.mazes.maze,
            MazeKind::all().filter(|&kind| braid == 0.0 || kind != MazeKind::Adaptive),
        )?,
    };
    let files = flags.mazes.maze_file.iter().flat_map(|path| split_at_commas(path));
    let kinds = kinds.into_iter().map(|kind| builder.builtin(kind));
    let programs = programs.into_iter().map(|program| builder.outside(program));
    kinds.chain(files.map(|path| builder.file(&path))).chain(programs).collect()
}

struct OutsideDaedalus {
    name: String,
    program: Program,
    words: Vec<String>,
}

fn outside_programs(flags: &Flags, folders: &[EntryFolder]) -> anyhow::Result<Vec<OutsideDaedalus>> {
    let mut programs = Vec::new();
    for (path, folder) in flags.dir.iter().zip(folders) {
        if let (None, Some(role)) = (&folder.manifest.icarus, &folder.manifest.daedalus) {
            let program = system::block_on(folder.build(role, &flags.folder))?;
            programs.push(OutsideDaedalus {
                name: path.display().to_string(),
                program,
                words: vec![path_word(path)],
            });
        }
    }
    for (flag, commands, transport) in [
        ("--generator", &flags.mazes.generator, Transport::Generator),
        ("--server", &flags.mazes.server, Transport::Http),
    ] {
        for command in commands {
            let program = Program::new(command)?.with_transport(transport);
            let words = vec![flag.to_owned(), command.clone()];
            programs.push(OutsideDaedalus { name: command.clone(), program, words });
        }
    }
    Ok(programs)
}

struct ColumnBuilder<'a> {
    flags: &'a Flags,
    seed: Seed,
    /// How many a generator is asked for.
    mazes: u64,
}

impl ColumnBuilder<'_> {
    fn builtin(&self, kind: MazeKind) -> anyhow::Result<Column> {
        let flags = &self.flags.mazes;
        if matches!(kind, MazeKind::Family(_)) && flags.width.or(flags.height).is_some() {
            bail!("{kind} has a size of its own: leave out --width and --height");
        }
        let (name, (width, height)) = (kind.to_string(), self.size());
        let source = Source::Builtin { maze: name.clone(), width, height, braid: flags.braid.unwrap_or(0.0) };
        Column::from_description(self.describe(name.clone(), source, vec!["--maze".to_owned(), name]))
    }

    fn file(&self, path: &Path) -> anyhow::Result<Column> {
        let name = path.display().to_string();
        let settings = self.adjusted(GameSettings::listed(read_puzzles(path)?).context(name.clone())?)?;
        let words = vec!["--maze-file".to_owned(), path_word(path)];
        Ok(Column {
            description: self.describe(name, Source::File(to_lines(&settings)), words),
            mazes: settings.into(),
        })
    }

    fn outside(
        &self,
        OutsideDaedalus { name, program, mut words }: OutsideDaedalus,
    ) -> anyhow::Result<Column> {
        program.check_as_daedalus()?;
        if self.flags.mazes.braid.is_some() {
            bail!("--braid can't change the mazes of {}: leave it out", one_line(&name));
        }
        let (width, height) = self.size();
        let settings = self.adjusted(GameSettings::new(MazeKind::default(), width, height)?)?;
        if program.transport() != Transport::Generator {
            let mazes = MazeSet::of_server(program, settings)?;
            return Ok(Column { description: self.describe(name, Source::Server, words), mazes });
        }
        words.extend(["--games".to_owned(), self.mazes.to_string()]);
        let mut description = self.describe(name, Source::Generated(Vec::new()), words);
        let generated =
            MazeSet::generate(&program, &settings, self.mazes, self.seed, self.flags.time.limits());
        let mazes = system::block_on(async { Ok(generated.await?) })?.map_err(|log| {
            let again = replay::score_command(self.flags, self.seed, description.words.clone());
            anyhow!(
                "{}\nTo see it again: {}",
                describe_faults(&description.name, &log.faults, &log.log),
                one_line(&again)
            )
        })?;
        description.source = Source::Generated(to_lines(mazes.settings()));
        Ok(Column { description, mazes })
    }

    fn size(&self) -> (u32, u32) {
        let flags = &self.flags.mazes;
        (flags.width.unwrap_or(Size::CONTEST.width()), flags.height.unwrap_or(Size::CONTEST.height()))
    }

    fn adjusted(&self, settings: GameSettings) -> anyhow::Result<GameSettings> {
        let flags = &self.flags.mazes;
        Ok(settings.braided(flags.braid.unwrap_or(0.0))?.with_max_steps(flags.max_steps)?)
    }

    fn describe(&self, name: String, source: Source, mut words: Vec<String>) -> Description {
        let flags = &self.flags.mazes;
        let settings = [
            ("--width", flags.width.map(|width| width.to_string())),
            ("--height", flags.height.map(|height| height.to_string())),
            ("--braid", flags.braid.map(|braid| braid.to_string())),
            ("--max-steps", flags.max_steps.map(|steps| steps.to_string())),
        ];
        words.extend(
            settings.into_iter().filter_map(|(flag, value)| Some([flag.to_owned(), value?])).flatten(),
        );
        Description { name, source, max_steps: flags.max_steps, words }
    }
}

fn to_lines(settings: &GameSettings) -> Vec<String> {
    settings.list().into_iter().flatten().map(ToString::to_string).collect()
}

/// Files can be listed like names, unless the comma is part of a real file's name.
fn split_at_commas(path: &Path) -> Vec<PathBuf> {
    match path.to_str() {
        Some(list) if !path.exists() => list.split(',').map(PathBuf::from).collect(),
        _ => vec![path.to_owned()],
    }
}
