//! What the sandbox costs a bot, at its start and on each move.

use std::path::Path;
use std::time::{Duration, Instant};

use labyrinth_arena::Program;
use labyrinth_arena::job::{IcarusSpec, Job, JobResult, Task};
use labyrinth_arena::play::DaedalusSpec;
use labyrinth_sandbox::{Channel, Command, Launcher, Sandbox};

use crate::best_of;

/// Enough that starting the programs hardly counts.
const GAMES: u64 = 200;

/// The folder of our own `icarus` and `daedalus`, which play the outside programs.
fn programs_folder() -> &'static Path {
    Path::new(env!("CARGO_BIN_EXE_icarus")).parent().unwrap()
}

/// From the launch of a bot to its first connection.
async fn time_to_connect(sandbox: Option<Sandbox>) -> Duration {
    let began = Instant::now();
    let launcher = Launcher::new(sandbox.as_ref(), Channel::Client).unwrap();
    let mut command = Command::new("./icarus", programs_folder());
    command.args = vec!["--port".to_owned(), launcher.port().to_string()];
    let mut process = launcher.start(&command).await.unwrap();
    process.take_listener().unwrap().accept().await.unwrap();
    began.elapsed()
}

/// The time of one move in a pairing of two outside programs.
async fn time_of_move(sandbox: Option<Sandbox>) -> Duration {
    let program =
        |command| Program::new(command).unwrap().in_dir(programs_folder()).with_sandbox(sandbox.clone());
    let icarus = IcarusSpec::Program(program("./icarus --ia samedirection"));
    let mut job = Job::new(Task::Pairing(icarus, DaedalusSpec::Program(program("./daedalus"))), 1);
    job.games = GAMES;
    let began = Instant::now();
    let JobResult::Pairing(result) = job.play().await.unwrap() else { unreachable!() };
    assert_eq!((result.games(), result.unsolved), (GAMES, 0));
    began.elapsed().div_f64(result.moves as f64)
}

pub fn sandbox() {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let confined = || Some(Sandbox::default());

    let mut start_outside = || runtime.block_on(time_to_connect(None));
    let mut start_inside = || runtime.block_on(time_to_connect(confined()));
    let [outside, inside] = best_of(30, [&mut start_outside, &mut start_inside]).map(|micros| micros / 1e3);
    println!(
        "  a bot starts in {outside:.1} ms, and in {inside:.1} ms in a sandbox: {:.1} ms more",
        inside - outside
    );

    let mut move_outside = || runtime.block_on(time_of_move(None));
    let mut move_inside = || runtime.block_on(time_of_move(confined()));
    let [outside, inside] = best_of(5, [&mut move_outside, &mut move_inside]);
    println!(
        "  a move takes {outside:.1} µs, and {inside:.1} µs with both sides in sandboxes: {:.2} times",
        inside / outside
    );
}
