//! What the arena itself adds to a move, between programs that do as little as they can.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use labyrinth_arena::job::{IcarusSpec, Job, JobResult, Task};
use labyrinth_arena::play::DaedalusSpec;
use labyrinth_arena::score::Scorer;
use labyrinth_arena::{Player, Program, Transport};
use labyrinth_daedalus::GameSettings;
use labyrinth_maze::{Direction, Seed, Walls};
use labyrinth_protocol::Reply;

use crate::over_http::{MOVES, bare_round_trips, medians};
use crate::{best_of, timed};

/// Four rooms in a row. The bots go to and fro between the first two.
const CORRIDOR: &str = "4 1 0 0 3 0 d557";
/// About the length of a line that the arena writes.
const LINE_BYTES: usize = 128;

/// Plays the program that this benchmark started as `role`. Returns false for any other word.
pub fn play_role(role: &str, argument: &str) -> bool {
    match role {
        "bare-bot" => bare_bot(argument),
        "bare-server" => bare_server(argument),
        "stdio-bot" => stdio_bot(),
        "pipe-echo" => pipe_echo(),
        _ => return false,
    }
    true
}

fn this_program(arguments: &str) -> Program {
    Program::new(&format!("{:?} {arguments}", std::env::current_exe().unwrap())).unwrap()
}

/// Plays one long game, and prints what the bot measured.
fn print_measure(bot: Program, daedalus: DaedalusSpec) {
    let mut job = Job::new(Task::Pairing(IcarusSpec::Program(bot), daedalus), 1);
    (job.games, job.max_steps) = (1, Some(GameSettings::MAX_STEP_LIMIT));
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    let JobResult::Pairing(result) = runtime.block_on(job.play()).unwrap() else { unreachable!() };
    assert!(result.icarus.faults.is_empty() && result.daedalus.faults.is_empty(), "{result:?}");
    println!("  {}", result.icarus.log.trim());
}

fn time_of_move(mut exchange: impl FnMut(Direction)) -> Duration {
    timed(|| {
        [Direction::Right, Direction::Left].into_iter().cycle().take(MOVES as usize).for_each(&mut exchange)
    }) / MOVES
}

pub fn bare_relay() {
    print_measure(this_program("bare-bot {port}"), DaedalusSpec::Program(this_program("bare-server {port}")));
}

fn bare_bot(port: &str) {
    let mut arena = TcpStream::connect(format!("127.0.0.1:{port}")).unwrap();
    arena.set_nodelay(true).unwrap();
    let request = |path: &str| format!("GET {path} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\n\r\n");
    let moves = Direction::ALL.map(|direction| request(&format!("/move/{direction}")));
    let mut exchange = |request: &str| {
        arena.write_all(request.as_bytes()).unwrap();
        let mut answer = [0; 512];
        let length = arena.read(&mut answer).unwrap();
        assert!(answer.starts_with(b"HTTP/1.1 200") && answer[length - 1] == b'}');
    };
    exchange(&request("/awake"));
    let [trip, relayed, ratio] =
        medians(bare_round_trips(), || time_of_move(|direction| exchange(&moves[direction as usize])));
    println!(
        "a bare round trip takes {trip:.1} µs, and a move relayed between bare programs {relayed:.1} µs: {ratio:.2} times"
    );
    exchange(&request("/done"));
}

fn bare_server(port: &str) {
    let answer = |bits| {
        let body = serde_json::to_string(&Reply::room(Walls::from_bits(bits))).unwrap();
        format!(
            "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        )
    };
    let (first_room, second_room) = (answer(0xd), answer(0x5));
    let mut arena = TcpListener::bind(format!("127.0.0.1:{port}")).unwrap().accept().unwrap().0;
    arena.set_nodelay(true).unwrap();
    let mut request = [0; 512];
    while arena.read(&mut request).unwrap() > 0 && !request.starts_with(b"GET /done") {
        let room = if request.starts_with(b"GET /move/right") { &second_room } else { &first_room };
        arena.write_all(room.as_bytes()).unwrap();
    }
}

pub fn stdio() {
    print_measure(
        this_program("stdio-bot -").with_transport(Transport::Stdio),
        DaedalusSpec::Games(CORRIDOR.into()),
    );

    let python = |script: &str, transport| {
        let program =
            Program::new(&format!("python3 {script}")).unwrap().in_dir(Path::new(env!("CARGO_MANIFEST_DIR")));
        [Player::outside(program.with_transport(transport), false).unwrap()]
    };
    let score = |players: &[Player]| {
        let scorer = Scorer::new(Seed::new(1)).with_games(Some(100));
        timed(|| {
            assert_eq!(scorer.score(players, &GameSettings::default(), || {}).unwrap().rows[0].unsolved, 0)
        })
    };
    let over_http = python("examples/bot.py", Transport::Http);
    let over_stdio = python("starters/files/python/bot.py", Transport::Stdio);
    let [http, stdio] =
        best_of(3, [&mut || score(&over_http), &mut || score(&over_stdio)]).map(|micros| micros / 1e6);
    println!(
        "  the Python starter's 100 games take {http:.2} s over HTTP, and {stdio:.2} s over stdio: {:.1} times faster",
        http / stdio
    );
}

fn stdio_bot() {
    let mut echo = Command::new(std::env::current_exe().unwrap());
    let mut echo =
        echo.args(["pipe-echo", "-"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut bare = line_exchange(echo.stdin.take().unwrap(), BufReader::new(echo.stdout.take().unwrap()));
    std::io::stdin().read_line(&mut String::new()).unwrap();
    let mut with_arena = line_exchange(std::io::stdout().lock(), std::io::stdin().lock());
    let [trip, moved, ratio] = medians(|| time_of_move(&mut bare), || time_of_move(&mut with_arena));
    eprintln!("a bare round trip on pipes takes {trip:.1} µs, and a move {moved:.1} µs: {ratio:.2} times");
    println!("giveup");
    drop(bare);
    echo.wait().unwrap();
}

fn line_exchange(mut output: impl Write, mut input: impl BufRead) -> impl FnMut(Direction) {
    let mut line = String::new();
    move |direction| {
        output.write_all(if direction == Direction::Right { b"right\n" } else { b"left\n" }).unwrap();
        line.clear();
        assert!(input.read_line(&mut line).unwrap() > 0);
    }
}

fn pipe_echo() {
    let answer = format!("{:LINE_BYTES$}\n", "");
    let (mut input, mut output) = (std::io::stdin().lock(), std::io::stdout().lock());
    while input.skip_until(b'\n').unwrap() > 0 {
        output.write_all(answer.as_bytes()).unwrap();
    }
}
