//! Reading, solving and writing large mazes with the real `maze` command. Unix only.
//!
//! `cargo bench --bench maze_files`. Times are processor times, so other work on the machine matters little.

use std::hint::black_box;
use std::path::Path;
use std::process::{Command, Stdio};

use labyrinth_maze::{MazeSpec, Seed, Size};
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;

const MAZE: &str = env!("CARGO_BIN_EXE_maze");
const READ_ROUNDS: usize = 3;
const WRITE_ROUNDS: usize = 25;

#[derive(Clone, Copy)]
struct Cost {
    milliseconds: f64,
    megabytes: f64,
}

fn main() {
    let words: Vec<String> = std::env::args().skip(1).collect();
    if let Some(arguments) = words.strip_prefix(&["measure".to_owned()]) {
        return run_and_report(arguments);
    }
    let folder = tempfile::tempdir().unwrap();
    reading(folder.path());
    writing(folder.path());
}

fn usage(who: UsageWho) -> Cost {
    let usage = getrusage(who).unwrap();
    let bytes_per_unit = if cfg!(target_os = "macos") { 1.0 } else { 1024.0 };
    Cost {
        milliseconds: (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e3,
        megabytes: usage.max_rss() as f64 * bytes_per_unit / 1e6,
    }
}

/// The system reports the peak memory of all children together, so each command gets a parent of its own.
fn run_and_report(arguments: &[String]) {
    let status =
        Command::new(MAZE).args(arguments).stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap();
    assert!(status.success(), "maze {arguments:?} failed");
    let Cost { milliseconds, megabytes } = usage(UsageWho::RUSAGE_CHILDREN);
    print!("{milliseconds} {megabytes}");
}

fn measure(folder: &Path, arguments: &str) -> Cost {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.arg("measure").args(arguments.split(' ')).current_dir(folder).stderr(Stdio::inherit());
    let report = String::from_utf8(command.output().unwrap().stdout).unwrap();
    let (milliseconds, megabytes) = report.split_once(' ').unwrap();
    Cost { milliseconds: milliseconds.parse().unwrap(), megabytes: megabytes.parse().unwrap() }
}

fn reading(folder: &Path) {
    println!("maze solve, with the solution written");
    for (format, name) in [("tiles", "tiles.txt"), ("pixels", "pixels.png"), ("csv", "tiles.csv")] {
        let mut baseline = None;
        for rooms in [500, 1000, 2000] {
            measure(folder, &format!("{rooms}x{rooms} -a wilson --seed 1 -f {format} -o {name}"));
            let rounds = (0..READ_ROUNDS).map(|_| measure(folder, &format!("solve {name}")));
            let Cost { milliseconds, megabytes } =
                rounds.min_by(|one, other| one.milliseconds.total_cmp(&other.milliseconds)).unwrap();
            let side = 2 * rooms + 1;
            let per_tile = milliseconds / f64::from(side * side);
            let ratio = per_tile / *baseline.get_or_insert(per_tile);
            println!(
                "  {name:10} {side}x{side} {milliseconds:6.0} ms {megabytes:5.0} MB, {ratio:.2} times the time a tile of the smallest"
            );
        }
    }
}

fn writing(folder: &Path) {
    let spec = MazeSpec::new("dfs".parse().unwrap(), Size::new(1000, 1000).unwrap());
    let generate = || {
        let before = usage(UsageWho::RUSAGE_SELF).milliseconds;
        black_box(spec.maze(Seed::new(1)));
        usage(UsageWho::RUSAGE_SELF).milliseconds - before
    };
    let outputs = ["", " -o maze.txt"];
    // The measures take turns, so that noise hits all alike.
    let mut best = [f64::MAX; 3];
    for _ in 0..WRITE_ROUNDS {
        let [discarded, saved] =
            outputs.map(|output| measure(folder, &format!("1000x1000 --seed 1{output}")).milliseconds);
        for (best, time) in best.iter_mut().zip([generate(), discarded, saved]) {
            *best = best.min(time);
        }
    }
    println!("maze 1000x1000, against {:.1} ms for the dfs generator alone", best[0]);
    for (target, time) in ["to /dev/null", "to a file"].iter().zip(&best[1..]) {
        println!("  {target:12} {time:5.1} ms, {:.2} times", time / best[0]);
    }
}
