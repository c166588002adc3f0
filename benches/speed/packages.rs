//! What NumPy costs a bot at its start, and a class on the disk. It comes from this machine's index.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::{best_of, timed};

const ENTRIES: usize = 40;
/// A class asks for one package in many ways.
const WISHES: [&str; 4] = ["numpy", "NumPy>=1.24", "numpy\nsix", "numpy>=1,<99"];

/// Runs `arena` in `folder`, and returns what it printed.
fn arena(folder: &Path, words: &str) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_arena"));
    command.args(words.split(' ')).current_dir(folder).env("XDG_CACHE_HOME", folder.join("cache"));
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn write_numpy_bot(folder: &Path, name: &str, requirements: &str) {
    arena(folder, &format!("new {name}"));
    let code = folder.join(name).join("bot.py");
    fs::write(&code, format!("import numpy  # {name}\n{}", fs::read_to_string(&code).unwrap())).unwrap();
    fs::write(folder.join(name).join("requirements.txt"), requirements).unwrap();
}

/// The megabytes on the disk after a tournament of so many NumPy bots, and the copies of NumPy among them.
fn stored(folder: &Path, entries: usize) -> (f64, usize) {
    let mut file =
        "games = 1\nwidth = 2\nheight = 1\ndaedalus = [{ name = 'prim', builtin = 'prim' }]\n".to_owned();
    for number in 0..entries {
        file += &format!("[[icarus]]\nname = '{number}'\nrepo = 'entry-{number}'\n");
    }
    fs::write(folder.join("class.toml"), file).unwrap();
    let report: serde_json::Value = serde_json::from_str(&arena(folder, "run class.toml --json")).unwrap();
    assert!(report["icarus"].as_array().unwrap().iter().all(|entry| entry["mean"] == 1.0), "{report}");

    let shell = |script| {
        let output = Command::new("sh").args(["-c", script]).current_dir(folder).output().unwrap();
        String::from_utf8(output.stdout).unwrap().trim().parse::<usize>().unwrap()
    };
    (
        shell("du -sk class.cache | cut -f1") as f64 / 1e3,
        shell("find class.cache -path '*/numpy/version.py' | wc -l"),
    )
}

pub fn packages() {
    let top = tempfile::tempdir().unwrap();
    let folder = top.path();
    for number in 0..ENTRIES {
        write_numpy_bot(folder, &format!("entry-{number}"), WISHES[number % WISHES.len()]);
    }
    arena(folder, "new plain");
    // The whole command counts: finding the bot and its packages, its sandbox, and one game of one move.
    let score = |bot: &str| {
        timed(|| drop(arena(folder, &format!("score {bot} --maze void --width 2 --height 1 --games 1"))))
    };
    score("entry-0");
    let [plain, numpy] =
        best_of(5, [&mut || score("plain"), &mut || score("entry-0")]).map(|micros| micros / 1e6);
    println!(
        "  a plain bot has moved after {plain:.2} s, and one with NumPy after {numpy:.2} s: {:.2} s later",
        numpy - plain
    );

    let ((one, _), (all, copies)) = (stored(folder, 1), stored(folder, ENTRIES));
    println!(
        "  one entry with NumPy takes {one:.0} MB, and {ENTRIES} take {all:.0} MB: {:.2} times. Copies of NumPy: {copies}",
        all / one
    );
}
