//! Bots as people hand them in: through every command, with their packages, and kept apart.
#![cfg(target_os = "linux")]

mod apart;
mod packages;
mod ways_in;

use std::process::Command;

use serde_json::Value;

use crate::support::{Ended, Folder, Server, project_file};
use crate::tournament::{builtin, standing};

/// Mazes of 2×1, which a bot wins in one step, or loses in nine.
const SETTINGS: &str = "games = 2\nseed = 1\nwidth = 2\nheight = 1\nmax_steps = 9\nstart_timeout = 60\n";
const PYTHON_BOT: &str = include_str!("../../../starters/files/python/bot.py");

/// Writes a file, and the folders that lead to it.
/// A bot that runs `lines` first, and then plays well.
fn python_bot(lines: &str) -> String {
    format!("{lines}\n{PYTHON_BOT}")
}

fn run_tournament(folder: &Folder, entries: &str) -> Ended {
    folder.write("tournament.toml", [SETTINGS, entries, &builtin("daedalus", "prim")].concat());
    folder.run("arena run --json")
}

#[track_caller]
fn assert_wins(folder: &Folder, report: &Value, names: &[&str]) {
    for name in names {
        let standing = standing(report, "icarus", name);
        assert_eq!(standing["mean"], 1.0, "{standing}\n{}", folder.run("arena report").stdout);
    }
}

/// Starts an index, and makes it the only one that the commands in `folder` know.
fn start_index(folder: &mut Folder) -> Server {
    let mut python = Command::new("python3");
    let index =
        Server::start(python.arg(project_file("tests/e2e/hand_ins/index.py")).current_dir(folder.path("")));
    let url = &index.url;
    let cargo =
        format!("source.crates-io.replace-with = 'test'\nsource.test.registry = 'sparse+{url}/cargo/'");
    folder.write("cargo/config.toml", cargo);
    folder.set_variable("CARGO_HOME", folder.path("cargo"));
    folder.set_variable("XDG_CACHE_HOME", folder.path("cache"));
    folder.set_variable("PIP_CONFIG_FILE", "/dev/null");
    folder.set_variable("PIP_INDEX_URL", format!("{url}/simple"));
    folder.set_variable("PIP_EXTRA_INDEX_URL", "");
    folder.set_variable("npm_config_registry", format!("{url}/npm/"));
    index
}
