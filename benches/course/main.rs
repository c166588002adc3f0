//! Forty Python hand-ins, from Canvas's download to grades and feedback, under the default settings. Linux only.
//!
//! `cargo bench --bench course` needs an idle machine, and uses its first two cores. It grades the class twice, each
//! time with a new secret seed. It fails if that takes more than 10 minutes once, if a piped run is ever silent for
//! a minute, or if the points of more than one entry in 20 move by more than 4. `-- 8` takes a class of 8.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

const STUDENTS: usize = 40;
const METHODS: [&str; 3] = ["backtrack", "nearest", "learn"];
const ALLOWED_TIME: Duration = Duration::from_secs(600);
const ALLOWED_SILENCE: Duration = Duration::from_secs(60);
const ALLOWED_MOVE: f64 = 4.0;

struct Graded {
    points: BTreeMap<String, f64>,
    time: Duration,
    longest_silence: Duration,
}

fn main() -> ExitCode {
    let students = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(STUDENTS);
    let [first, second] = [(); 2].map(|()| grade(students));
    let mut moves: Vec<_> =
        first.points.iter().map(|(name, points)| (points - second.points[name]).abs()).collect();
    moves.sort_by(f64::total_cmp);
    let too_far = moves.iter().filter(|&&distance| distance > ALLOWED_MOVE).count();
    println!(
        "Between the seeds, points moved by {:.1} in the median and {:.1} at most. {too_far} of {students} moved by \
         more than {ALLOWED_MOVE}",
        moves[students / 2],
        moves[students - 1]
    );
    let is_quick = |run: &Graded| run.time <= ALLOWED_TIME && run.longest_silence <= ALLOWED_SILENCE;
    if is_quick(&first) && is_quick(&second) && too_far * 20 <= students {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}

fn grade(students: usize) -> Graded {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    write_download(folder, students);

    let began = Instant::now();
    run(arena(folder, "init --submissions submissions.zip"));
    let mut playing = arena(folder, "run").stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut last_line, mut longest_silence) = (Instant::now(), Duration::ZERO);
    for _ in BufReader::new(playing.stderr.take().unwrap()).lines() {
        longest_silence = longest_silence.max(last_line.elapsed());
        last_line = Instant::now();
    }
    longest_silence = longest_silence.max(last_line.elapsed());
    assert!(playing.wait().unwrap().success());
    let grades = run(arena(folder, "report --grades"));
    run(arena(folder, "report --feedback feedback --for canvas"));
    let time = began.elapsed();

    let mut points = BTreeMap::new();
    for row in csv::Reader::from_reader(&grades[..]).deserialize::<BTreeMap<String, String>>() {
        let row = row.unwrap();
        assert_eq!((&*row["status"], &*row["faults"]), ("graded", ""), "{row:?}");
        points.insert(row["name"].clone(), row["points"].parse::<f64>().unwrap());
    }
    assert_eq!((points.len(), fs::read_dir(folder.join("feedback")).unwrap().count()), (students, students));
    let [least, most] = [f64::min, f64::max].map(|pick| points.values().copied().reduce(pick).unwrap());
    println!(
        "{students} hand-ins took {time:.0?}, were silent for {longest_silence:.0?} at most, and earned {least} to {most} points"
    );
    Graded { points, time, longest_silence }
}

fn write_download(folder: &Path, students: usize) {
    fs::create_dir(folder.join("submissions")).unwrap();
    for student in 0..students {
        let method = METHODS[student % METHODS.len()];
        let bot = include_str!("bot.py").replace("= \"backtrack\", 0", &format!("= {method:?}, {student}"));
        let name = format!("submissions/{method}{student}_{}_{}_bot.py", 100 + student, 5000 + student);
        fs::write(folder.join(name), bot).unwrap();
    }
    let mut zip = Command::new("python3");
    zip.args(["-m", "zipfile", "-c", "submissions.zip", "submissions"]).current_dir(folder);
    run(zip);
}

fn arena(folder: &Path, words: &str) -> Command {
    let mut command = Command::new("taskset");
    command.args(["-c", "0,1", env!("CARGO_BIN_EXE_arena")]).args(words.split(' ')).current_dir(folder);
    command
}

/// Returns what `command` printed.
fn run(mut command: Command) -> Vec<u8> {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}
