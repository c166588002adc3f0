//! The flags of `daedalus`, `icarus` and `labyrinth`.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Arg, Args, Command, CommandFactory, Parser, ValueEnum, value_parser};
use labyrinth_daedalus::server::Settings;
use labyrinth_daedalus::{GameSettings, MazeKind};
use labyrinth_icarus::{Client, Flavour};
use labyrinth_protocol::DEFAULT_PORT;

use crate::choices;

const SERVER: &str = "Daedalus";
const PLAYER: &str = "Icarus";
const GUI_SPEED: u32 = 8;

const SETTINGS_HELP: &str = "Every flag can also be a variable, such as LABYRINTH_MAX_STEPS, or a key in config.yaml. \
    PORT, WIDTH, HEIGHT, TIMES, MAZE and IA work too. A flag beats a LABYRINTH_ variable, which beats \
    a bare one, which beats the file.";

/// Which half of the game a command runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Mode {
    /// Only serve
    Daedalus,
    /// Only play
    Icarus,
    #[value(skip)]
    Both,
}

/// Every side takes the flags of 2015, even those that only the other side uses.
#[derive(Debug, Parser)]
#[command(version, args_override_self = true)]
pub(super) struct Flags {
    /// The port that Daedalus listens on; 0 picks a free one
    #[arg(short, long, default_value_t = DEFAULT_PORT)]
    pub port: u16,
    /// The width of the mazes, up to 200 [default: 15]
    #[arg(short = 'x', long)]
    pub width: Option<u32>,
    /// The height of the mazes, up to 200 [default: 10]
    #[arg(short = 'y', long)]
    pub height: Option<u32>,
    /// How many games Icarus plays
    #[arg(short, long, default_value_t = 1, value_parser = value_parser!(u64).range(1..))]
    pub times: u64,
    /// The step limit, and the cost of an unsolved game [default: 500, in proportion above 150 rooms]
    #[arg(short, long, value_name = "STEPS", value_parser = value_parser!(u32).range(1..=i64::from(GameSettings::MAX_STEP_LIMIT)))]
    pub max_steps: Option<u32>,
    /// The kind of maze, from the list below [default: prim]
    #[arg(short = 'z', long, value_name = "NAME")]
    pub maze: Option<MazeKind>,
    /// The flavour of Icarus, from the list below
    #[arg(short, long, value_name = "NAME", default_value_t)]
    pub ia: Flavour,
    /// Repeat a run [default: a secret one, printed at the end]
    #[arg(long)]
    pub seed: Option<u64>,
    /// A YAML file whose keys are long flag names [default: config.yaml or config.yml, if there is one]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Trace sessions and games to standard error; RUST_LOG gives finer control
    #[arg(short, long)]
    pub verbose: bool,
    #[command(flatten, next_help_heading = SERVER)]
    pub server: ServerFlags,
    #[command(flatten, next_help_heading = PLAYER)]
    pub player: PlayerFlags,
}

#[derive(Debug, Args)]
pub(super) struct ServerFlags {
    /// The address to listen on; 0.0.0.0 lets other machines in
    #[arg(long, default_value = "127.0.0.1")]
    pub host: String,
    /// Serve the games of this file in order, and then again from the top
    #[arg(long, value_name = "FILE", conflicts_with = "maze")]
    pub maze_file: Option<PathBuf>,
    /// Open this share of dead ends into loops, from 0 to 1
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, allow_negative_numbers = true)]
    pub braid: f64,
    /// Append each game to this file as a line of JSON
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Go on serving after /done
    #[arg(long)]
    pub keep_running: bool,
    /// Open the games in a browser, and go on serving; `labyrinth` then plays slowly enough to follow
    #[arg(short, long)]
    pub gui: bool,
    /// Show spectators the whole maze and the treasure. A bot could look too
    #[arg(long)]
    pub reveal: bool,
    /// End a session that has been silent for this long
    #[arg(long, value_name = "SECONDS", value_parser = choices::seconds, default_value = choices::in_seconds(Settings::DEFAULT_IDLE_TIMEOUT))]
    pub idle_timeout: Duration,
}

#[derive(Debug, Args)]
pub(super) struct PlayerFlags {
    /// The address of Daedalus [default: http://127.0.0.1:PORT]
    #[arg(long)]
    pub url: Option<String>,
    /// Play in a session of his own, and leave the server up
    #[arg(long)]
    pub session: bool,
    /// Play in this many sessions at once, which share --times
    #[arg(short, long, value_name = "N", value_parser = value_parser!(u64).range(1..=10_000))]
    pub jobs: Option<u64>,
    /// Play in a session with his own --maze, size, --max-steps and --seed, outside the server's totals
    #[arg(long)]
    pub practice: bool,
    /// The name of his session [default: the flavour]
    #[arg(long)]
    pub name: Option<String>,
    /// How long to wait for an answer
    #[arg(long, value_name = "SECONDS", value_parser = choices::seconds, default_value = choices::in_seconds(Client::DEFAULT_TIMEOUT))]
    pub timeout: Duration,
    /// Take at most this many steps a second, for spectators [default: 8 with --gui]
    #[arg(long, value_name = "STEPS", value_parser = value_parser!(u32).range(1..=1000))]
    pub speed: Option<u32>,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
}

impl Flags {
    pub(super) const fn keeps_running(&self) -> bool {
        self.server.keep_running || self.server.gui
    }

    /// The wait before each step of Icarus.
    pub(super) fn step_delay(&self) -> Option<Duration> {
        let speed = self.player.speed.or(self.server.gui.then_some(GUI_SPEED))?;
        Some(Duration::from_secs(1) / speed)
    }

    pub(super) fn server_url(&self) -> String {
        self.player.url.clone().unwrap_or_else(|| format!("http://127.0.0.1:{}", self.port))
    }
}

impl Mode {
    pub(super) const fn name(self) -> &'static str {
        match self {
            Self::Daedalus => "daedalus",
            Self::Icarus => "icarus",
            Self::Both => "labyrinth",
        }
    }

    /// Whether the flag means anything to this side.
    pub(super) fn takes(self, flag: &Arg) -> bool {
        match self {
            Self::Daedalus => flag.get_help_heading() != Some(PLAYER),
            Self::Icarus => flag.get_help_heading() != Some(SERVER),
            Self::Both => flag.get_id() != "url",
        }
    }

    /// The command line of this side. It accepts the other side's flags as hidden ones, so that an
    /// error can say which side they belong to.
    pub(crate) fn command(self) -> Command {
        let about = match self {
            Self::Daedalus => "Builds mazes, hides a treasure in each, and serves them over HTTP",
            Self::Icarus => "Wakes in a maze of Daedalus, and looks for the treasure",
            Self::Both => "Starts Daedalus, and plays Icarus against him over HTTP",
        };
        Flags::command()
            .name(self.name())
            .about(about)
            .long_about(None)
            .after_help(
                [choices::mazes_help(), choices::flavours_help(), SETTINGS_HELP.to_owned()].join("\n\n"),
            )
            .mut_args(|flag| if self.takes(&flag) { flag } else { flag.hide(true) })
    }
}
