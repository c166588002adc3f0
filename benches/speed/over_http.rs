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

use crate::{best_of, timed};

const MOVES: u32 = 2_000;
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

async fn play(mut client: Client, games: u64) -> Tally {
    let (mut icarus, mut tally) = (Icarus::new(Flavour::default(), Seed::new(1)), Tally::default());
    for _ in 0..games {
        tally += client.play(&mut icarus).await.unwrap();
    }
    tally
}

pub fn wire() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut near = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let mut far = listener.accept().unwrap().0;
    [&near, &far].iter().for_each(|end| end.set_nodelay(true).unwrap());
    std::thread::spawn(move || {
        while far.read_exact(&mut [0; REQUEST]).and_then(|()| far.write_all(&[0; ANSWER])).is_ok() {}
    });
    let mut bare = || {
        timed(|| {
            (0..MOVES).for_each(|_| {
                near.write_all(&[0; REQUEST]).and_then(|()| near.read_exact(&mut [0; ANSWER])).unwrap()
            })
        }) / MOVES
    };

    let (runtime, patient, usual) = (runtime(), Server::start("--max-steps 10000"), Server::start(""));
    let mut client = patient.client();
    let [trip, single] = best_of(40, [&mut bare, &mut || runtime.block_on(one_move(&mut client))]);
    println!("  a bare round trip takes {trip:.1} µs, and a move {single:.1} µs: {:.2} times", single / trip);
    let mut games = || {
        let mut steps = 0.0;
        timed(|| steps = runtime.block_on(play(usual.client(), 500)).score().mean.unwrap() * 500.0)
            .div_f64(steps)
    };
    let [trip, step] = best_of(5, [&mut || (0..20).map(|_| bare()).min().unwrap(), &mut games]);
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

/// Plays the bot of [`relay`], and leaves the time of a move in a file.
pub fn be_a_bot(url: &str) {
    let (runtime, mut client) = (runtime(), Client::new(url).unwrap());
    let [each] = best_of(10, [&mut || runtime.block_on(one_move(&mut client))]);
    std::fs::write("microseconds", each.to_string()).unwrap();
    runtime.block_on(client.done()).unwrap();
}

pub fn relay() {
    let (bot, daedalus) = (std::env::current_exe().unwrap(), env!("CARGO_BIN_EXE_daedalus"));
    let reported_by = |command: &mut Command, file: &str| {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("tournament.toml"), file).unwrap();
        assert!(command.current_dir(&folder).output().unwrap().status.success());
        Duration::from_secs_f64(
            std::fs::read_to_string(folder.path().join("microseconds")).unwrap().parse::<f64>().unwrap()
                / 1e6,
        )
    };
    let file = format!(
        "games = 30\naudit_games = 1\nmax_steps = 10000\nseed = 1\n\
         [[icarus]]\nname = 'bot'\ncommand = '{bot:?} bot {{url}}'\n\
         [[daedalus]]\nname = 'server'\ncommand = '{daedalus:?}'\n"
    );
    let [direct, relayed] = best_of(
        3,
        [
            &mut || {
                let server = Server::start("--max-steps 10000");
                reported_by(Command::new(&bot).args(["bot", &server.url]), "")
            },
            &mut || reported_by(Command::new(env!("CARGO_BIN_EXE_arena")).arg("run"), &file),
        ],
    );
    println!(
        "  a direct move takes {direct:.1} µs, and a relayed one {relayed:.1} µs: {:.2} times",
        relayed / direct
    );
}
