//! Jobs, rankings and stores as a library, from async code.

use labyrinth_arena::job::{IcarusSpec, Job, JobError, JobEvent, JobResult, StoredMaze, Task};
use labyrinth_arena::play::DaedalusSpec;
use labyrinth_arena::ranking::{Entrant, PairingId, PairingSummary, RankingRules, rank};
use labyrinth_arena::tournament::{Results, Run, Tournament, TournamentError};
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection};
use tokio_util::sync::CancellationToken;

const TOURNAMENT: &str = "games = 40\nseed = 7\n[[icarus]]\nname = 'a'\nbuiltin = 'random'\n[[daedalus]]\nname = 'b'\nbuiltin = 'circle'";

fn job() -> Job {
    let daedalus = DaedalusSpec::Builtin { maze: "circle".to_owned(), braid: 0.0 };
    let mut job = Job::new(Task::Pairing(IcarusSpec::Builtin("random".to_owned()), daedalus), 7);
    job.games = 40;
    job
}

fn through_json<T: serde::Serialize + serde::de::DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

#[tokio::test]
async fn a_job_played_elsewhere_ranks_as_in_a_tournament() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("t.toml");
    std::fs::write(&path, TOURNAMENT).unwrap();
    Run::prepare(&Tournament::load(&path).unwrap(), &[])
        .unwrap()
        .play(1, &CancellationToken::new(), |_| {})
        .unwrap();
    let stored = Results::open(&path).await.unwrap().report().await.unwrap();

    let result = tokio::spawn(async { through_json(&job()).play().await }).await.unwrap().unwrap();
    let JobResult::Pairing(result) = through_json(&result) else { panic!("{result:?}") };
    let pairings = [PairingSummary::new(PairingId(1), 0, 0, Some(&result))];
    let report =
        rank(&[Entrant::new("a", false)], &[Entrant::new("b", false)], &pairings, RankingRules::default());
    assert_eq!(
        serde_json::json!([report.icarus, report.pairings]),
        serde_json::json!([stored.icarus, stored.pairings])
    );
}

#[tokio::test]
async fn a_running_job_gives_each_game_and_then_its_result() {
    let (mut running, mut games) = (job().start().unwrap(), Vec::new());
    let result = loop {
        match running.next().await.unwrap() {
            JobEvent::Games(batch) => games.extend(batch),
            JobEvent::Finished(JobResult::Pairing(result)) => break result,
            other => panic!("{other:?}"),
        }
    };
    assert_eq!(games.iter().map(|game| game.summary.number).collect::<Vec<_>>(), Vec::from_iter(1..=40));
    assert_eq!(games.iter().map(|game| game.summary.steps).sum::<u64>(), result.moves);
    assert!(matches!(games[0].parse(result.method).unwrap().maze, StoredMaze::Maze(_)));
}

#[tokio::test]
async fn a_job_of_a_later_release_is_refused() {
    let mut later = job();
    later.version += 1;
    assert!(matches!(later.play().await, Err(JobError::Invalid(cause)) if cause.contains("upgrade")));
}

#[tokio::test]
async fn another_programs_database_is_refused_untouched() {
    for schema in [
        "CREATE TABLE jobs (title)",
        "CREATE TABLE a (b); CREATE TABLE _sqlx_migrations AS SELECT 1 AS version, 'shop' AS description",
    ] {
        let folder = tempfile::tempdir().unwrap();
        let (file, store) = (folder.path().join("t.toml"), folder.path().join("t.sqlite"));
        std::fs::write(&file, TOURNAMENT).unwrap();
        let mut other =
            SqliteConnectOptions::new().filename(&store).create_if_missing(true).connect().await.unwrap();
        sqlx::raw_sql(schema).execute(&mut other).await.unwrap();
        other.close().await.unwrap();
        let before = std::fs::read(&store).unwrap();

        assert!(matches!(Results::open(&store).await, Err(TournamentError::NotAStore(..))));
        assert!(matches!(
            Run::prepare(&Tournament::load(&file).unwrap(), &[]),
            Err(TournamentError::NotAStore(..))
        ));
        assert!(std::fs::read(&store).unwrap() == before);
        assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 2);
    }
}
