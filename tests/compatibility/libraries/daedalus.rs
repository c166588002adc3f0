//! `labyrinth-daedalus`.

use std::fmt::{Debug, Display};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use labyrinth_daedalus::server::{
    Daedalus, Request, Response, SessionSummary, Settings, Walk, bind, game_routes, listen,
    listen_noting_strays,
};
use labyrinth_daedalus::{
    Answer, Dealer, Design, DesignError, Game, MazeKind, Outcome, Record, RecordError, Recorder, Refusal,
    Umpire,
};
use labyrinth_maze::{Construction, Direction, Puzzle, Recipe, Room, Seed, Size, UnknownName, Walls};
use labyrinth_protocol::{Reply, Score, Tally};

use super::*;

implements!(Answer: Send + Sync + Clone + Copy + Debug + PartialEq + Eq);
fn variants_of_answer(this: Answer) {
    match this {
        Answer::Room(a) => drop(Answer::Room(is::<Walls>(a))),
        Answer::Victory(a) => drop(Answer::Victory(is::<u32>(a))),
        Answer::Refused(a) => drop(Answer::Refused(is::<Refusal>(a))),
    }
}
implements!(Reply: From<Answer>);

implements!(Dealer: Send + Sync + Clone + Debug);
const fn dealer_new(design: Design, seed: Seed) -> Dealer {
    Dealer::new(design, seed)
}
const fn dealer_skipping(this: Dealer, games: u64) -> Dealer {
    this.skipping(games)
}
fn dealer_deal(this: &mut Dealer) -> Game {
    this.deal()
}
fn dealer_observe(this: &mut Dealer, game: &Game) {
    this.observe(game)
}
const fn dealer_design(this: &Dealer) -> &Design {
    this.design()
}
const fn dealer_dealt(this: &Dealer) -> u64 {
    this.dealt()
}

implements!(Design: Send + Sync + Clone + Debug + Default);
const _: u32 = Design::MAX_SIDE;
const _: u32 = Design::MAX_STEP_LIMIT;
fn design_new(kind: MazeKind, width: u32, height: u32) -> Result<Design, DesignError> {
    Design::new(kind, width, height)
}
fn design_listed(puzzles: Vec<Puzzle>) -> Result<Design, DesignError> {
    Design::listed(puzzles)
}
fn design_braided(this: Design, share: f64) -> Result<Design, DesignError> {
    this.braided(share)
}
fn design_with_max_steps(this: Design, max_steps: Option<u32>) -> Result<Design, DesignError> {
    this.with_max_steps(max_steps)
}
fn design_playable_size(width: u32, height: u32) -> Result<Size, DesignError> {
    Design::playable_size(width, height)
}
fn design_default_max_steps(size: Size) -> u32 {
    Design::default_max_steps(size)
}
fn design_max_steps(this: &Design, size: Size) -> u32 {
    this.max_steps(size)
}
fn design_recipe(this: &Design) -> Option<Recipe> {
    this.recipe()
}
fn design_list(this: &Design) -> Option<&[Puzzle]> {
    this.list()
}
fn design_kind(this: &Design) -> Option<(MazeKind, Size)> {
    this.kind()
}
fn design_is_fair(this: &Design) -> bool {
    this.is_fair()
}
const fn design_adapts(this: &Design) -> bool {
    this.adapts()
}

implements!(DesignError: Send + Sync + Clone + Debug + PartialEq + std::error::Error + Display);
fn variants_of_design_error(this: DesignError) {
    match this {
        DesignError::TooSmall(a, b) => drop(DesignError::TooSmall(is::<u32>(a), is::<u32>(b))),
        DesignError::TooLarge(a, b) => drop(DesignError::TooLarge(is::<u32>(a), is::<u32>(b))),
        DesignError::StepLimit(a) => drop(DesignError::StepLimit(is::<u32>(a))),
        DesignError::Braid(a) => drop(DesignError::Braid(is::<f64>(a))),
        DesignError::NoGames => {}
        DesignError::NotAdjustable => {}
        _ => {}
    }
}

implements!(Game: Send + Sync + Clone + Debug);
fn game_new(puzzle: Puzzle, max_steps: u32) -> Game {
    Game::new(puzzle, max_steps)
}
fn game_step(this: &mut Game, direction: impl Into<Option<Direction>>) -> Answer {
    this.step(direction)
}
fn game_step_seeking(
    this: &mut Game,
    direction: Option<Direction>,
    is_treasure: impl FnOnce(Room) -> bool,
) -> Answer {
    this.step_seeking(direction, is_treasure)
}
fn game_abandon(this: &mut Game) {
    this.abandon()
}
const fn game_puzzle(this: &Game) -> &Puzzle {
    this.puzzle()
}
const fn game_position(this: &Game) -> Room {
    this.position()
}
const fn game_umpire(this: &Game) -> &Umpire {
    this.umpire()
}
fn game_trail(this: &Game) -> impl Iterator<Item = Room> + '_ {
    this.trail()
}

implements!(MazeKind: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + Default + FromStr<Err = UnknownName> + Display);
fn variants_of_maze_kind(this: MazeKind) {
    match this {
        MazeKind::Fixed(a) => drop(MazeKind::Fixed(is::<Construction>(a))),
        MazeKind::Adaptive => {}
        _ => {}
    }
}
fn maze_kind_all() -> impl Iterator<Item = MazeKind> + Clone {
    MazeKind::all()
}
const fn maze_kind_name(this: MazeKind) -> &'static str {
    this.name()
}
const fn maze_kind_summary(this: MazeKind) -> &'static str {
    this.summary()
}
fn maze_kind_is_fair(this: MazeKind) -> bool {
    this.is_fair()
}

implements!(Outcome: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + serde::Serialize + serde::de::DeserializeOwned);
fn variants_of_outcome(this: Outcome) {
    match this {
        Outcome::Victory => {}
        Outcome::OutOfSteps => {}
        Outcome::Abandoned => {}
        _ => {}
    }
}

implements!(Record: Send + Sync + Clone + Debug + PartialEq + Eq + serde::Serialize + serde::de::DeserializeOwned + FromStr<Err = RecordError>);
fn fields_of_record(this: &Record) {
    let _: &u32 = &this.version;
    let _: &String = &this.player;
    let _: &u64 = &this.game;
    let _: &u32 = &this.max_steps;
    let _: &String = &this.maze;
    let _: &String = &this.moves;
    let _: &Outcome = &this.outcome;
}
fn record_new(player: &str, number: u64, game: &Game) -> Record {
    Record::new(player, number, game)
}
fn record_replay(this: &Record) -> Result<Game, RecordError> {
    this.replay()
}

implements!(RecordError: Send + Sync + Debug + std::error::Error + Display);
fn variants_of_record_error(this: RecordError) {
    match this {
        RecordError::Write(a, b) => drop(RecordError::Write(is::<PathBuf>(a), is::<std::io::Error>(b))),
        RecordError::Version(a) => drop(RecordError::Version(is::<u32>(a))),
        RecordError::Invalid(a) => drop(RecordError::Invalid(is::<String>(a))),
        _ => {}
    }
}

implements!(Recorder: Send + Sync + Debug);
fn recorder_open(path: &Path) -> Result<Recorder, RecordError> {
    Recorder::open(path)
}
fn recorder_append(this: &mut Recorder, record: &Record) -> Result<(), RecordError> {
    this.append(record)
}

implements!(Refusal: Send + Sync + Clone + Copy + Debug + PartialEq + Eq);
fn variants_of_refusal(this: Refusal) {
    match this {
        Refusal::NotAwake => {}
        Refusal::UnknownDirection => {}
        Refusal::Wall => {}
        Refusal::AlreadyWon => {}
        Refusal::OutOfSteps => {}
        Refusal::TooManyRefusals => {}
        Refusal::LetGo => {}
        _ => {}
    }
}
implements!(Reply: From<Refusal>);

implements!(Umpire: Send + Sync + Clone + Debug);
const fn umpire_new(walls: Walls, max_steps: u32) -> Umpire {
    Umpire::new(walls, max_steps)
}
fn umpire_allow(this: &mut Umpire, direction: Option<Direction>) -> Result<Direction, Refusal> {
    this.allow(direction)
}
fn umpire_count(this: &mut Umpire, direction: Direction, seen: Option<Walls>) -> Answer {
    this.count(direction, seen)
}
fn umpire_end(this: &mut Umpire, outcome: Outcome) {
    this.end(outcome)
}
fn umpire_look(this: &Umpire) -> Answer {
    this.look()
}
const fn umpire_walls(this: &Umpire) -> Walls {
    this.walls()
}
fn umpire_moves(this: &Umpire) -> &[Direction] {
    this.moves()
}
const fn umpire_steps(this: &Umpire) -> u32 {
    this.steps()
}
const fn umpire_max_steps(this: &Umpire) -> u32 {
    this.max_steps()
}
const fn umpire_outcome(this: &Umpire) -> Option<Outcome> {
    this.outcome()
}
fn umpire_cost(this: &Umpire) -> u32 {
    this.cost()
}
fn umpire_tally(this: &Umpire) -> Tally {
    this.tally()
}

implements!(Daedalus: Send + Sync + Clone + Debug);
fn daedalus_new(settings: Settings) -> Daedalus {
    Daedalus::new(settings)
}
async fn daedalus_serve(
    this: &Daedalus,
    listener: tokio::net::TcpListener,
    pages: axum::Router,
) -> Result<(), RecordError> {
    this.serve(listener, pages).await
}
fn daedalus_stop(this: &Daedalus) {
    this.stop()
}
fn daedalus_totals(this: &Daedalus) -> Tally {
    this.totals()
}
fn daedalus_sessions(this: &Daedalus) -> Vec<SessionSummary> {
    this.sessions()
}
fn daedalus_session(this: &Daedalus, number: u64) -> Option<(SessionSummary, Option<Game>)> {
    this.session(number)
}
fn daedalus_session_with_id(this: &Daedalus, id: &str) -> Option<SessionSummary> {
    this.session_with_id(id)
}
fn daedalus_recent_game(this: &Daedalus, session: u64, game: u64) -> Option<Game> {
    this.recent_game(session, game)
}

implements!(Request: Send + Sync + Clone + Debug + PartialEq + Eq + Display);
fn variants_of_request(this: Request) {
    match this {
        Request::Awake => {}
        Request::Move(a) => drop(Request::Move(is::<Option<Direction>>(a))),
        Request::Walk(a) => drop(Request::Walk(is::<Option<Vec<Direction>>>(a))),
        Request::Neighbours => {}
        Request::Done => {}
        _ => {}
    }
}

implements!(Response: Send + Sync + Clone + Copy + Debug + PartialEq + From<Walk> + axum::response::IntoResponse);
fn variants_of_response(this: Response) {
    match this {
        Response::Awake(a, b) => drop(Response::Awake(is::<Walls>(a), is::<u32>(b))),
        Response::Move(a) => drop(Response::Move(is::<Answer>(a))),
        Response::Walk(a, b) => drop(Response::Walk(is::<Answer>(a), is::<usize>(b))),
        Response::Neighbours(a) => drop(Response::Neighbours(is::<Answer>(a))),
        Response::Done(a) => drop(Response::Done(is::<Score>(a))),
        _ => {}
    }
}
const fn response_answer(this: Response) -> Option<Answer> {
    this.answer()
}
const fn response_status(this: Response) -> axum::http::StatusCode {
    this.status()
}
fn response_reply(this: Response) -> Reply {
    this.reply()
}

implements!(SessionSummary: Send + Sync + Clone + Debug + PartialEq);
fn fields_of_session_summary(this: &SessionSummary) {
    let _: &u64 = &this.number;
    let _: &String = &this.name;
    let _: &bool = &this.practice;
    let _: &bool = &this.own_mazes;
    let _: &u64 = &this.game;
    let _: &Tally = &this.tally;
}

implements!(Settings: Send + Sync + Debug);
fn fields_of_settings(this: &Settings) {
    let _: &Design = &this.design;
    let _: &Seed = &this.seed;
    let _: &Option<Recorder> = &this.recorder;
    let _: &bool = &this.keep_running;
    let _: &Duration = &this.idle_timeout;
}
const _: Duration = Settings::DEFAULT_IDLE_TIMEOUT;
const fn settings_new(design: Design, seed: Seed) -> Settings {
    Settings::new(design, seed)
}

implements!(Walk: Send + Sync + Clone + Copy + Debug + Default);
fn walk_goes_on_after(this: &mut Walk, answer: Answer) -> bool {
    this.goes_on_after(answer)
}
implements!(Response: From<Walk>);

fn call_server_bind(address: std::net::SocketAddr) -> std::io::Result<tokio::net::TcpListener> {
    bind(address)
}

fn call_server_game_routes<Played>(
    play: impl Fn(Request) -> Played + Clone + Send + Sync + 'static,
) -> axum::Router
where
    Played: Future<Output: axum::response::IntoResponse> + Send + 'static,
{
    game_routes(play)
}

async fn call_server_listen(
    listener: tokio::net::TcpListener,
    routes: axum::Router,
    stop: tokio_util::sync::CancellationToken,
) {
    listen(listener, routes, stop).await
}

async fn call_server_listen_noting_strays(
    listener: tokio::net::TcpListener,
    routes: axum::Router,
    stop: tokio_util::sync::CancellationToken,
    on_stray: impl Fn(String) + Clone + Send + Sync + 'static,
) {
    listen_noting_strays(listener, routes, stop, on_stray).await
}
