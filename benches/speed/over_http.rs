use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use labyrinth_icarus::{Client, Flavour, Icarus};
use labyrinth_maze::Seed;
use labyrinth_protocol::{SessionRequest, Tally};
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use tokio::runtime::Runtime;

use crate::timed;

/// Samples are short and take turns with their baseline, so that noise hits both alike.
pub const MOVES: u32 = 200;
const ROUNDS: usize = 400;
/// About the sizes of a move and its answer.
const REQUEST: usize = 64;
const ANSWER: usize = 232;

struct Server {
    child: Child,
    url: String,
}

impl Server {
    fn start(flags: &str) -> Self {
        let mut daedalus = Command::new(env!("CARGO_BIN_EXE_daedalus"));
        let mut child = daedalus
            .args(["--port", "0", "--seed", "1"])
            .args(flags.split_whitespace())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let line = BufReader::new(child.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        Self { child, url: line.rsplit(' ').next().unwrap().to_owned() }
    }

    fn client(&self) -> Client {
        Client::new(&self.url).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn peak_megabytes(process: &Child) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", process.id())).ok()?;
    let kibibytes: f64 =
        status.lines().find(|line| line.starts_with("VmHWM"))?.split_whitespace().nth(1)?.parse().ok()?;
    Some(kibibytes * 1024.0 / 1e6)
}

fn runtime() -> Runtime {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap()
}

/// The time of one move, to and fro between two rooms.
async fn one_move(client: &mut Client) -> Duration {
    loop {
        let door = client.awake().await.unwrap().0.doors().iter().next().unwrap();
        if client.step(door).await.unwrap().victory {
            continue;
        }
        let began = Instant::now();
        for direction in [door.opposite(), door].into_iter().cycle().take(MOVES as usize) {
            assert!(!client.step(direction).await.unwrap().error);
        }
        return began.elapsed() / MOVES;
    }
}

/// The medians of the baseline and the measure in microseconds, and of their ratio.
pub fn medians(mut baseline: impl FnMut() -> Duration, mut measure: impl FnMut() -> Duration) -> [f64; 3] {
    let round = |_| [baseline(), measure()].map(|time| time.as_secs_f64() * 1e6);
    let mut rounds: Vec<_> = (0..ROUNDS).map(round).map(|[base, own]| [base, own, own / base]).collect();
    [0, 1, 2].map(|column| {
        rounds.sort_by(|a, b| a[column].total_cmp(&b[column]));
        rounds[ROUNDS / 2][column]
    })
}

async fn play(mut client: Client, games: u64) -> Tally {
    let (mut icarus, mut tally) = (Icarus::new(Flavour::default(), Seed::new(1)), Tally::default());
    for _ in 0..games {
        tally += client.play(&mut icarus).await.unwrap();
    }
    tally
}

/// Measures a round trip over loopback with no protocol at all.
pub fn bare_round_trips() -> impl FnMut() -> Duration {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut near = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let mut far = listener.accept().unwrap().0;
    [&near, &far].iter().for_each(|end| end.set_nodelay(true).unwrap());
    std::thread::spawn(move || {
        while far.read_exact(&mut [0; REQUEST]).and_then(|()| far.write_all(&[0; ANSWER])).is_ok() {}
    });
    move || {
        timed(|| {
            (0..MOVES).for_each(|_| {
                near.write_all(&[0; REQUEST]).and_then(|()| near.read_exact(&mut [0; ANSWER])).unwrap()
            })
        }) / MOVES
    }
}

pub fn wire() {
    let mut bare = bare_round_trips();
    let (runtime, server) = (runtime(), Server::start(""));
    let mut client = server.client();
    let [trip, single, ratio] = medians(&mut bare, || runtime.block_on(one_move(&mut client)));
    println!("  a bare round trip takes {trip:.1} µs, and a move {single:.1} µs: {ratio:.2} times");

    let (mut icarus, mut tally) = (Icarus::new(Flavour::default(), Seed::new(1)), Tally::default());
    let (mut trips, mut games) = (Duration::ZERO, Duration::ZERO);
    for _ in 0..500 {
        trips += bare();
        games += timed(|| tally += runtime.block_on(client.play(&mut icarus)).unwrap());
    }
    let [trip, step] = [trips, games].map(|total| total.as_secs_f64() * 1e6 / 500.0);
    let step = step / tally.score().mean.unwrap();
    println!("  500 games with /walk take {step:.1} µs a step: {:.2} bare round trips", step / trip);
}

pub fn memory() {
    let (_, most_files) = getrlimit(Resource::RLIMIT_NOFILE).unwrap();
    setrlimit(Resource::RLIMIT_NOFILE, most_files.min(10_240), most_files).unwrap();
    let runtime = runtime();
    let sessions = |together: bool| {
        let server = Server::start("");
        let tallies = runtime.block_on(async {
            let (mut client, mut runs, mut tallies) =
                (server.client().with_timeout(Duration::from_secs(60)), Vec::new(), Vec::new());
            for _ in 0..1000 {
                let run = play(client.open_session(&SessionRequest::default()).await.unwrap(), 3);
                if together { runs.push(run) } else { tallies.push(run.await) }
            }
            [tallies, join_all(runs).await].concat()
        });
        (tallies, peak_megabytes(&server.child).unwrap())
    };
    let ((alone, least), (together, most)) = (sessions(false), sessions(true));
    assert_eq!(alone, together);
    println!(
        "  1,000 sessions score the same at once as one by one; Daedalus peaks at {most:.1} MB against {least:.1} MB"
    );

    let server = Server::start("--width 2 --height 1");
    let [early, late] = [10_000, 990_000].map(|games| {
        runtime.block_on(play(server.client(), games));
        peak_megabytes(&server.child).unwrap()
    });
    println!("  Daedalus peaks at {early:.1} MB after 10,000 games, and {late:.1} MB after a million");

    let [short, long] = [5_000, 200_000].map(tournament_peak);
    println!("  a tournament peaks at {short:.1} MB with 5,000 games, and {long:.1} MB with 200,000");
}

fn tournament_peak(games: u64) -> f64 {
    let folder = tempfile::tempdir().unwrap();
    let entries = "[[icarus]]\nname = 'a'\nbuiltin = 'random'\n[[daedalus]]\nname = 'b'\nbuiltin = 'prim'";
    std::fs::write(folder.path().join("tournament.toml"), format!("games = {games}\n{entries}")).unwrap();
    let mut arena = Command::new(env!("CARGO_BIN_EXE_arena"));
    let mut arena =
        arena.arg("run").current_dir(&folder).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let mut peak = 0.0;
    while let Some(so_far) = peak_megabytes(&arena) {
        peak = so_far;
        std::thread::sleep(Duration::from_millis(5));
    }
    assert!(arena.wait().unwrap().success());
    peak
}

/// Plays the bot of [`relay`]: through the arena and past it in turn. Leaves the result in a file.
pub fn be_a_bot(arena: &str) {
    let (runtime, server) = (runtime(), Server::start(""));
    let (mut past, mut through) = (server.client(), Client::new(arena).unwrap());
    let [direct, relayed, ratio] =
        medians(|| runtime.block_on(one_move(&mut past)), || runtime.block_on(one_move(&mut through)));
    let result =
        format!("a direct move takes {direct:.1} µs, and a relayed one {relayed:.1} µs: {ratio:.2} times");
    std::fs::write("result", result).unwrap();
    runtime.block_on(through.done()).unwrap();
}

pub fn relay() {
    let (bot, daedalus) = (std::env::current_exe().unwrap(), env!("CARGO_BIN_EXE_daedalus"));
    let file = format!(
        "games = {}\naudit_games = 1\nseed = 1\nsandbox = false\n\
         [[icarus]]\nname = 'bot'\ncommand = '{bot:?} bot {{url}}'\n\
         [[daedalus]]\nname = 'server'\ncommand = '{daedalus:?}'\n",
        2 * ROUNDS
    );
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("tournament.toml"), file).unwrap();
    let mut arena = Command::new(env!("CARGO_BIN_EXE_arena"));
    assert!(arena.arg("run").current_dir(&folder).output().unwrap().status.success());
    println!("  {}", std::fs::read_to_string(folder.path().join("result")).unwrap());
    crate::transports::bare_relay();
}
