//! Reading, solving and writing large mazes with the real `maze` command. Unix only.
//!
//! `cargo bench --bench maze_files`. Times are processor times, so other work on the machine matters little.
//! `EARLIER_MAZE` may name the `maze` command of another release, to compare with on tile grids.

use std::hint::black_box;
use std::path::Path;
use std::process::{Command, Stdio};

use image::codecs::jpeg::JpegEncoder;
use image::{Rgb, RgbImage};
use labyrinth_maze::{Direction, MazeSpec, Room, Seed, Size};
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
    photographs(folder.path());
    growth(folder.path());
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
fn run_and_report(words: &[String]) {
    let status = Command::new(&words[0])
        .args(&words[1..])
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status()
        .unwrap();
    let Cost { milliseconds, megabytes } = usage(UsageWho::RUSAGE_CHILDREN);
    print!("{} {milliseconds} {megabytes}", status.code().unwrap());
}

fn measure_program(program: &str, folder: &Path, arguments: &str, exit_code: &str) -> Cost {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command
        .args(["measure", program])
        .args(arguments.split(' '))
        .current_dir(folder)
        .stderr(Stdio::inherit());
    let report = String::from_utf8(command.output().unwrap().stdout).unwrap();
    let [code, milliseconds, megabytes] = report.split(' ').collect::<Vec<_>>()[..] else {
        panic!("{report}")
    };
    assert_eq!(code, exit_code, "the exit code of maze {arguments}");
    Cost { milliseconds: milliseconds.parse().unwrap(), megabytes: megabytes.parse().unwrap() }
}

fn measure(folder: &Path, arguments: &str) -> Cost {
    measure_program(MAZE, folder, arguments, "0")
}

fn fastest(run: impl Fn() -> Cost) -> Cost {
    (0..READ_ROUNDS)
        .map(|_| run())
        .min_by(|one, other| one.milliseconds.total_cmp(&other.milliseconds))
        .unwrap()
}

fn reading(folder: &Path) {
    println!("maze solve, with the solution written");
    let earlier = std::env::var("EARLIER_MAZE").ok();
    for (format, name) in
        [("tiles", "tiles.txt"), ("pixels", "pixels.png"), ("pixels", "foreign.png"), ("csv", "tiles.csv")]
    {
        let mut baseline = None;
        for rooms in [500, 1000, 2000] {
            measure(folder, &format!("{rooms}x{rooms} -a wilson --seed 1 -f {format} -o {name}"));
            if name == "foreign.png" {
                // Saved again, it no longer says that each pixel is a tile.
                image::open(folder.join(name)).unwrap().save(folder.join(name)).unwrap();
            }
            let solve =
                |program: &str| fastest(|| measure_program(program, folder, &format!("solve {name}"), "0"));
            let (Cost { milliseconds, megabytes }, side) = (solve(MAZE), 2 * rooms + 1);
            let per_tile = milliseconds / f64::from(side * side);
            let ratio = per_tile / *baseline.get_or_insert(per_tile);
            let against = earlier.as_deref().map(|earlier| {
                format!(", {:.2} times the earlier release", milliseconds / solve(earlier).milliseconds)
            });
            println!(
                "  {name:11} {side}x{side} {milliseconds:6.0} ms {megabytes:5.0} MB, {ratio:.2} times the time a tile of the smallest{}",
                against.unwrap_or_default()
            );
        }
    }
}

/// A maze of 40x28 rooms on grainy paper in a shadow. If it lies askew, it has no grid.
fn photographs(folder: &Path) {
    const PITCH: f64 = 85.0;
    println!("maze solve photo.jpg -o solved.png, with 4000x3000 pixels");
    let size = Size::new(40, 28).unwrap();
    let maze = MazeSpec::new("wilson".parse().unwrap(), size).maze(Seed::new(1));
    let is_wall = |x: f64, y: f64| {
        let (room, is_left, is_top) = (Room::new(x as u32, y as u32), x.fract() < 0.12, y.fract() < 0.12);
        let is_gap = [Room::new(0, 0), Room::new(39, 28)].contains(&room) && !is_left;
        let has = |side: Direction| size.contains(room) && maze.walls(room).has(side);
        let is_on_paper = x >= 0.0 && y >= 0.0 && x < 40.12 && y < 28.12;
        is_on_paper
            && !is_gap
            && (!size.contains(room)
                || is_left && (is_top || has(Direction::Left))
                || is_top && has(Direction::Up))
    };
    for (name, turn) in [("straight", 0.0_f64), ("askew", 0.06)] {
        let (mut rng, (sin, cos)) = (Seed::new(1).rng(), turn.sin_cos());
        let photo = RgbImage::from_fn(4000, 3000, |x, y| {
            let (x, y) = (f64::from(x) - 2000.0, f64::from(y) - 1500.0);
            let is_wall = is_wall((cos * x + sin * y) / PITCH + 20.0, (cos * y - sin * x) / PITCH + 14.0);
            let level = if is_wall { 45.0 } else { 200.0 + x / 60.0 } + 12.0 * rng.fraction();
            Rgb([level, 0.97 * level, 0.9 * level].map(|channel| channel as u8))
        });
        let mut file = Vec::new();
        JpegEncoder::new_with_quality(&mut file, 85).encode_image(&photo).unwrap();
        std::fs::write(folder.join("photo.jpg"), file).unwrap();
        let Cost { milliseconds, megabytes } = fastest(|| measure(folder, "solve photo.jpg -o solved.png"));
        println!("  {name:11} {milliseconds:6.0} ms {megabytes:5.0} MB");
    }
}

/// Files that are refused. Each has one long line, and as many bytes again in short ones.
fn growth(folder: &Path) {
    println!("maze solve, for 10 MB of a wrong file against 1 MB");
    let kinds = [
        ("ragged drawing", "+-", "|\n+\n"),
        ("ragged boxes", "┌─", "│\n├\n"),
        ("ragged tiles", "##", "# #\n"),
        ("blank lines", "# ", "\n"),
        ("brackets", "[ ", "[[\n"),
        ("numbers", "12 ", "7 80 9\n"),
        ("prose", "word ", "Dear reader,\n"),
    ];
    for (name, long, short) in kinds {
        let [small, large] = [500_000, 5_000_000].map(|half| {
            let text = format!("{}\n{}", long.repeat(half / long.len()), short.repeat(half / short.len()));
            std::fs::write(folder.join("wrong.txt"), text).unwrap();
            fastest(|| measure_program(MAZE, folder, "solve wrong.txt", "1")).milliseconds
        });
        println!("  {name:14} {large:6.0} ms, {:.1} times", large / small);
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
