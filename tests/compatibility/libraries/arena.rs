//! `labyrinth-arena`.

use std::fmt::{Debug, Display};
use std::path::{Path, PathBuf};
use std::time::Duration;

use labyrinth_arena::audit::{Audit, AuditError, Auditor, Detectable, Subject};
use labyrinth_arena::check::{Check, Checklist, Status, check_bot, check_server};
use labyrinth_arena::score::{RUN_GAMES, Row, Scorer, Scores};
use labyrinth_arena::tournament::{
    AuditReport, GameOrder, GameSummary, Ground, Logs, PairingReport, Progress, Report, Results, Run,
    Standing, StoredGame, Tournament, TournamentError,
};
use labyrinth_arena::{
    CommandError, Conduct, Estimate, Fault, FaultKind, MAX_GAMES, Method, Player, Program, TimeLimits,
};
use labyrinth_daedalus::{Design, Outcome};
use labyrinth_icarus::{ClientError, Flavour};
use labyrinth_maze::{Direction, Puzzle, Seed, Size, Walls};

use super::*;

implements!(CommandError: Send + Sync + Clone + Debug + PartialEq + Eq + std::error::Error + Display);
fn variants_of_command_error(this: CommandError) {
    match this {
        CommandError::Empty => {}
        CommandError::Unbalanced(a) => drop(CommandError::Unbalanced(is::<String>(a))),
        CommandError::ServerOnly(a) => drop(CommandError::ServerOnly(is::<&'static str>(a))),
        _ => {}
    }
}

implements!(Conduct: Send + Sync + Clone + Debug + Default + PartialEq + Eq + serde::Serialize + serde::de::DeserializeOwned);
fn fields_of_conduct(this: &Conduct) {
    let _: &bool = &this.started;
    let _: &Vec<Fault> = &this.faults;
    let _: &String = &this.log;
}
fn conduct_failed_to_start(this: &Conduct) -> bool {
    this.failed_to_start()
}

implements!(Estimate: Send + Sync + Clone + Copy + Debug + PartialEq);
const fn estimate_mean(this: &Estimate) -> f64 {
    this.mean()
}
fn estimate_ci95(this: &Estimate) -> Option<f64> {
    this.ci95()
}
fn estimate_ci95_among(this: &Estimate, comparisons: usize) -> Option<f64> {
    this.ci95_among(comparisons)
}
fn estimate_is_significant_among(this: &Estimate, comparisons: usize) -> bool {
    this.is_significant_among(comparisons)
}
fn estimate_average(parts: &[Estimate]) -> Option<Estimate> {
    Estimate::average(parts)
}

implements!(Fault: Send + Sync + Clone + Debug + PartialEq + Eq + serde::Serialize + serde::de::DeserializeOwned + Display);
fn fields_of_fault(this: &Fault) {
    let _: &FaultKind = &this.kind;
    let _: &String = &this.detail;
    let _: &Option<u64> = &this.game;
    let _: &u64 = &this.count;
}

implements!(FaultKind: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + serde::Serialize + serde::de::DeserializeOwned);
fn variants_of_fault_kind(this: FaultKind) {
    match this {
        FaultKind::CannotStart => {}
        FaultKind::SlowStart => {}
        FaultKind::Crashed => {}
        FaultKind::ExitedEarly => {}
        FaultKind::Hung => {}
        FaultKind::TooSlow => {}
        FaultKind::Flooded => {}
        FaultKind::ClosedOutput => {}
        FaultKind::Garbage => {}
        FaultKind::ExtraGames => {}
        FaultKind::Contradiction => {}
        FaultKind::OutOfRooms => {}
        FaultKind::OutOfBounds => {}
        FaultKind::OwnLimit => {}
        _ => {}
    }
}
const fn fault_kind_label(this: FaultKind) -> &'static str {
    this.label()
}
const fn fault_kind_is_fatal(this: FaultKind) -> bool {
    this.is_fatal()
}

const _: u64 = MAX_GAMES;

implements!(Method: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + serde::Serialize + serde::de::DeserializeOwned + Display);
fn variants_of_method(this: Method) {
    match this {
        Method::Walk => {}
        Method::CloneWalk => {}
        Method::Games => {}
        _ => {}
    }
}
fn method_choose(player: &Player, design: &Design) -> Method {
    Method::choose(player, design)
}

implements!(Player: Send + Sync + Clone + Debug + PartialEq);
fn variants_of_player(this: Player) {
    match this {
        Player::Builtin(a) => drop(Player::Builtin(is::<Flavour>(a))),
        Player::Outside { program, learns, .. } => drop((is::<Program>(program), is::<bool>(learns))),
        _ => {}
    }
}
const fn player_builtin(flavour: Flavour) -> Player {
    Player::builtin(flavour)
}
fn player_outside(program: Program, learns: bool) -> Result<Player, CommandError> {
    Player::outside(program, learns)
}
const fn player_learns(this: &Player) -> bool {
    this.learns()
}

implements!(Program: Send + Sync + Clone + Debug + PartialEq + Eq);
fn program_new(command: &str) -> Result<Program, CommandError> {
    Program::new(command)
}
fn program_in_dir(this: Program, dir: impl Into<PathBuf>) -> Program {
    this.in_dir(dir)
}
fn program_with_env(this: Program, variables: impl IntoIterator<Item = (String, String)>) -> Program {
    this.with_env(variables)
}

implements!(TimeLimits: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + serde::Serialize + serde::de::DeserializeOwned + Default);
fn fields_of_time_limits(this: &TimeLimits) {
    let _: &Duration = &this.start;
    let _: &Duration = &this.each_move;
    let _: &Duration = &this.each_game;
}

implements!(Audit: Send + Sync + Clone + Debug + Default + PartialEq + serde::Serialize + serde::de::DeserializeOwned);
fn fields_of_audit(this: &Audit) {
    let _: &u64 = &this.games;
    let _: &u64 = &this.distinct_games;
    let _: &Option<(u32, u32)> = &this.size;
    let _: &Vec<String> = &this.findings;
    let _: &Vec<Detectable> = &this.detectable;
}
fn audit_verdict(this: &Audit) -> &'static str {
    this.verdict()
}

implements!(AuditError: Send + Sync + Debug + std::error::Error + Display + From<ClientError>);
fn variants_of_audit_error(this: AuditError) {
    match this {
        AuditError::Client(a) => drop(AuditError::Client(is::<ClientError>(a))),
        AuditError::Failed(a) => drop(AuditError::Failed(is::<Conduct>(a))),
        _ => {}
    }
}

implements!(Auditor: Send + Sync + Clone + Copy + Debug);
const _: u64 = Auditor::DEFAULT_GAMES;
const _: Duration = Auditor::DEFAULT_DURATION;
fn auditor_new(seed: Seed) -> Auditor {
    Auditor::new(seed)
}
const fn auditor_with_games(this: Auditor, games: u64) -> Auditor {
    this.with_games(games)
}
const fn auditor_with_duration(this: Auditor, duration: Duration) -> Auditor {
    this.with_duration(duration)
}
const fn auditor_with_size(this: Auditor, size: Option<Size>) -> Auditor {
    this.with_size(size)
}
const fn auditor_with_limits(this: Auditor, limits: TimeLimits) -> Auditor {
    this.with_limits(limits)
}
async fn auditor_audit(
    this: &Auditor,
    subject: &Subject,
    progress: impl FnMut(),
) -> Result<Audit, AuditError> {
    this.audit(subject, progress).await
}

implements!(Detectable: Send + Sync + Clone + Debug + PartialEq + serde::Serialize + serde::de::DeserializeOwned);
fn fields_of_detectable(this: &Detectable) {
    let _: &String = &this.bias;
    let _: &f64 = &this.factor;
}

implements!(Subject: Send + Sync + Clone + Debug);
fn variants_of_subject(this: Subject) {
    match this {
        Subject::Design(a) => drop(Subject::Design(is::<Design>(a))),
        Subject::Program(a) => drop(Subject::Program(is::<Program>(a))),
        Subject::Url(a) => drop(Subject::Url(is::<String>(a))),
        _ => {}
    }
}

implements!(Check: Send + Sync + Clone + Debug + serde::Serialize);
fn fields_of_check(this: &Check) {
    let _: &&'static str = &this.rule;
    let _: &Status = &this.status;
    let _: &Vec<String> = &this.evidence;
}

implements!(Checklist: Send + Sync + Clone + Debug);
fn fields_of_checklist(this: &Checklist) {
    let _: &Vec<Check> = &this.checks;
    let _: &Conduct = &this.conduct;
}
fn checklist_passed(this: &Checklist) -> bool {
    this.passed()
}

implements!(Status: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + PartialOrd + Ord + serde::Serialize);
fn variants_of_status(this: Status) {
    match this {
        Status::NotTried => {}
        Status::Passed => {}
        Status::Warning => {}
        Status::Failed => {}
        _ => {}
    }
}

async fn call_check_check_bot(
    program: &Program,
    seed: Seed,
    limits: TimeLimits,
) -> Result<Checklist, CommandError> {
    check_bot(program, seed, limits).await
}

async fn call_check_check_server(program: &Program, seed: Seed, limits: TimeLimits) -> Checklist {
    check_server(program, seed, limits).await
}

const _: u64 = RUN_GAMES;

implements!(Row: Send + Sync + Clone + Debug);
fn fields_of_row(this: &Row) {
    let _: &Method = &this.method;
    let _: &u64 = &this.games;
    let _: &Option<u64> = &this.runs;
    let _: &u64 = &this.unsolved;
    let _: &Estimate = &this.estimate;
    let _: &Option<f64> = &this.best_possible;
    let _: &Conduct = &this.conduct;
}

implements!(Scorer: Send + Sync + Clone + Copy + Debug);
const _: f64 = Scorer::DEFAULT_PRECISION;
const _: u64 = Scorer::DEFAULT_BOT_CAP;
fn scorer_new(seed: Seed) -> Scorer {
    Scorer::new(seed)
}
fn scorer_with_games(this: Scorer, games: Option<u64>) -> Scorer {
    this.with_games(games)
}
const fn scorer_with_precision(this: Scorer, precision: f64) -> Scorer {
    this.with_precision(precision)
}
const fn scorer_with_bot_cap(this: Scorer, bot_cap: u64) -> Scorer {
    this.with_bot_cap(bot_cap)
}
const fn scorer_with_limits(this: Scorer, limits: TimeLimits) -> Scorer {
    this.with_limits(limits)
}
fn scorer_score(
    this: &Scorer,
    players: &[Player],
    design: &Design,
    progress: impl Fn() + Sync,
) -> std::io::Result<Scores> {
    this.score(players, design, progress)
}

implements!(Scores: Send + Sync + Clone + Debug);
fn fields_of_scores(this: &Scores) {
    let _: &Vec<Row> = &this.rows;
}
fn scores_difference(this: &Scores, a: usize, b: usize) -> Estimate {
    this.difference(a, b)
}

implements!(AuditReport: Send + Sync + Clone + Debug + serde::Serialize);
fn fields_of_audit_report(this: &AuditReport) {
    let _: &&'static str = &this.verdict;
    let _: &Option<Audit> = &this.details;
}

implements!(GameOrder: Send + Sync + Clone + Copy + Debug + PartialEq + Eq);
fn variants_of_game_order(this: GameOrder) {
    match this {
        GameOrder::Number => {}
        GameOrder::Costliest => {}
        GameOrder::Cheapest => {}
        _ => {}
    }
}

implements!(GameSummary: Send + Sync + Clone + Debug + PartialEq + serde::Serialize);
fn fields_of_game_summary(this: &GameSummary) {
    let _: &u64 = &this.number;
    let _: &f64 = &this.cost;
    let _: &bool = &this.solved;
    let _: &u64 = &this.steps;
    let _: &Option<Outcome> = &this.outcome;
    let _: &Option<FaultKind> = &this.void;
}

implements!(Ground: Send + Sync + Clone + Debug + PartialEq);
fn variants_of_ground(this: Ground) {
    match this {
        Ground::Maze(a) => drop(Ground::Maze(is::<Puzzle>(a))),
        Ground::Seen(a) => drop(Ground::Seen(is::<Vec<Walls>>(a))),
        Ground::Unplayed => {}
        _ => {}
    }
}

implements!(Logs: Send + Sync + Clone + Debug + PartialEq + Eq + serde::Serialize);
fn fields_of_logs(this: &Logs) {
    let _: &String = &this.icarus;
    let _: &String = &this.daedalus;
}

implements!(PairingReport: Send + Sync + Clone + Debug + serde::Serialize);
fn fields_of_pairing_report(this: &PairingReport) {
    let _: &i64 = &this.id;
    let _: &String = &this.icarus;
    let _: &String = &this.daedalus;
    let _: &Option<Method> = &this.method;
    let _: &u64 = &this.games;
    let _: &u64 = &this.solved;
    let _: &u64 = &this.unsolved;
    let _: &u64 = &this.void;
    let _: &Option<f64> = &this.mean;
    let _: &Option<f64> = &this.ci95;
    let _: &Vec<Fault> = &this.icarus_faults;
    let _: &Vec<Fault> = &this.daedalus_faults;
}

implements!(Progress: Send + Sync + Clone + Copy + Debug + PartialEq + Eq);
fn variants_of_progress(this: Progress) {
    match this {
        Progress::Games(a) => drop(Progress::Games(is::<u64>(a))),
        Progress::Pairing => {}
        _ => {}
    }
}

implements!(Report: Send + Sync + Clone + Debug + serde::Serialize);
fn fields_of_report(this: &Report) {
    let _: &Vec<Standing> = &this.icarus;
    let _: &Vec<Standing> = &this.daedalus;
    let _: &Vec<PairingReport> = &this.pairings;
    let _: &bool = &this.complete;
    let _: &bool = &this.outdated;
    let _: &Option<u64> = &this.seed;
}

implements!(Results: Send + Sync + Clone + Debug);
async fn results_open(path: &Path) -> Result<Results, TournamentError> {
    Results::open(path).await
}
async fn results_report(this: &Results) -> Result<Report, TournamentError> {
    this.report().await
}
async fn results_games(
    this: &Results,
    pairing: i64,
    order: GameOrder,
    offset: u64,
    limit: u32,
) -> Result<Vec<GameSummary>, TournamentError> {
    this.games(pairing, order, offset, limit).await
}
async fn results_game(
    this: &Results,
    pairing: i64,
    number: u64,
) -> Result<Option<StoredGame>, TournamentError> {
    this.game(pairing, number).await
}
async fn results_logs(this: &Results, pairing: i64) -> Result<Option<Logs>, TournamentError> {
    this.logs(pairing).await
}
async fn results_close(this: Results) {
    this.close().await
}

implements!(Run: Send + Sync + Debug);
fn run_prepare(tournament: &Tournament, again: &[String]) -> Result<Run, TournamentError> {
    Run::prepare(tournament, again)
}
const fn run_pairings(this: &Run) -> u64 {
    this.pairings()
}
const fn run_kept(this: &Run) -> u64 {
    this.kept()
}
const fn run_set_aside(this: &Run) -> u64 {
    this.set_aside()
}
const fn run_games(this: &Run) -> u64 {
    this.games()
}
fn run_play(
    this: &Run,
    jobs: usize,
    stop: &tokio_util::sync::CancellationToken,
    progress: impl Fn(Progress) + Sync,
) -> Result<(), TournamentError> {
    this.play(jobs, stop, progress)
}

implements!(Standing: Send + Sync + Clone + Debug + serde::Serialize);
fn fields_of_standing(this: &Standing) {
    let _: &String = &this.name;
    let _: &Option<u64> = &this.rank;
    let _: &Option<f64> = &this.mean;
    let _: &Option<f64> = &this.ci95;
    let _: &u64 = &this.games;
    let _: &u64 = &this.unsolved;
    let _: &bool = &this.never_started;
    let _: &Vec<FaultKind> = &this.faults;
    let _: &Option<AuditReport> = &this.audit;
}

implements!(StoredGame: Send + Sync + Clone + Debug + PartialEq);
fn fields_of_stored_game(this: &StoredGame) {
    let _: &GameSummary = &this.summary;
    let _: &Option<u32> = &this.max_steps;
    let _: &Vec<Direction> = &this.moves;
    let _: &Ground = &this.ground;
}

implements!(Tournament: Send + Sync + Clone + Debug);
const _: usize = Tournament::MAX_JOBS;
fn tournament_load(path: &Path) -> Result<Tournament, TournamentError> {
    Tournament::load(path)
}
const fn tournament_jobs(this: &Tournament) -> usize {
    this.jobs()
}

implements!(TournamentError: Send + Sync + Debug + std::error::Error + Display);
fn variants_of_tournament_error(this: TournamentError) {
    match this {
        TournamentError::File(a, b) => drop(TournamentError::File(is::<PathBuf>(a), is::<std::io::Error>(b))),
        TournamentError::Invalid(a, b) => drop(TournamentError::Invalid(is::<PathBuf>(a), is::<String>(b))),
        TournamentError::NotRun(a) => drop(TournamentError::NotRun(is::<PathBuf>(a))),
        TournamentError::Busy(a) => drop(TournamentError::Busy(is::<PathBuf>(a))),
        TournamentError::Newer(a) => drop(TournamentError::Newer(is::<PathBuf>(a))),
        TournamentError::Store(a, b) => drop(TournamentError::Store(is::<PathBuf>(a), is::<String>(b))),
        TournamentError::Changed(a, b) => drop(TournamentError::Changed(is::<String>(a), is::<String>(b))),
        TournamentError::UnknownEntry(a) => drop(TournamentError::UnknownEntry(is::<String>(a))),
        TournamentError::Worker(a) => drop(TournamentError::Worker(is::<std::io::Error>(a))),
        _ => {}
    }
}
