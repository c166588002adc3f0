//! `arena score` with its default placing on the cores, against the best run that is pinned by hand. Linux only.
//!
//! `cargo bench --bench pinning` needs an idle machine with two cores or more, and uses the first two. It fails if a
//! default run takes more than 1.15 times as long as the best pinned one.

use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

const ROUNDS: usize = 5;
const ALLOWED: f64 = 1.15;
const STARTER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/starters/files/python");
const HTTP_BOT: &str = concat!("python3 '", env!("CARGO_MANIFEST_DIR"), "/examples/bot.py'");

/// The cores of each arena that runs at once. The first setting is the default, and the others are pinned.
const ONE_ARENA: &[&[&str]] = &[&["0,1"], &["0"], &["1"]];
const TWO_ARENAS: &[&[&str]] = &[&["0,1", "0,1"], &["0", "1"]];

fn main() -> ExitCode {
    let cases: [(&str, &[&str]); 3] = [
        ("one run of a stdio bot", &[STARTER, "--maze", "prim", "--games", "2000"]),
        ("one run of an HTTP bot", &["--bot", HTTP_BOT, "--maze", "prim", "--games", "300"]),
        ("a suite of a stdio bot", &[STARTER, "--suite", "quick"]),
    ];
    let mut worst: f64 = 0.0;
    for (case, flags) in cases {
        for (arenas, settings) in [("one arena", ONE_ARENA), ("two arenas", TWO_ARENAS)] {
            let medians = median_seconds(settings, flags);
            let (default, pinned) = (medians[0], medians[1..].iter().copied().fold(f64::MAX, f64::min));
            println!(
                "{case}, {arenas}: {:.2} times the best pinned run ({default:.2} s against {pinned:.2})",
                default / pinned
            );
            worst = worst.max(default / pinned);
        }
    }
    println!("The worst is {worst:.2}, and {ALLOWED} is allowed");
    if worst <= ALLOWED { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// The settings take turns, so that noise hits all alike.
fn median_seconds(settings: &[&[&str]], flags: &[&str]) -> Vec<f64> {
    let mut times = vec![Vec::new(); settings.len()];
    for _ in 0..ROUNDS {
        for (times, cores_of_arenas) in times.iter_mut().zip(settings) {
            times.push(seconds(cores_of_arenas, flags));
        }
    }
    let mut medians = Vec::new();
    for mut times in times {
        times.sort_by(f64::total_cmp);
        medians.push(times[ROUNDS / 2]);
    }
    medians
}

/// How long it takes until all arenas have ended.
fn seconds(cores_of_arenas: &[&str], flags: &[&str]) -> f64 {
    let began = Instant::now();
    let mut arenas = Vec::new();
    for cores in cores_of_arenas {
        let mut command = Command::new("taskset");
        command.args(["-c", cores, env!("CARGO_BIN_EXE_arena"), "score", "--seed", "1"]).args(flags);
        arenas.push(command.stdout(Stdio::null()).spawn().unwrap());
    }
    for mut arena in arenas {
        assert!(arena.wait().unwrap().success());
    }
    began.elapsed().as_secs_f64()
}
