//! Random histories on a real database. The test keeps its own notes of what everyone decided, and
//! checks the laws against them after each step.

mod assignments;

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use labyrinth_rules::Role;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sqlx::AssertSqlSafe;

use super::{Entry, Place, Season, SeasonState, Stage, State, Submission};
use crate::clock::{self, DAY};
use crate::ids::{AccountId, EntryId, SeasonId, SubmissionId};
use crate::scheduler::choose_finalists;
use crate::settings::Settings;
use crate::store::careers::{Origin, Sender};
use crate::store::entries::Practice;
use crate::store::seasons::SeasonAction;
use crate::store::{Location, Store};
use assignments::CourseNotes;

const STEPS: usize = 300;
const ACCOUNTS: i64 = 3;

#[derive(Default)]
struct SeasonNotes {
    deadline: i64,
    is_past: bool,
    is_cancelled: bool,
    late: BTreeSet<SubmissionId>,
    dropped: BTreeSet<EntryId>,
    /// The players that a worker has read, and will report as ranked.
    being_ranked: Option<Vec<EntryId>>,
    final_players: Option<Vec<EntryId>>,
}

struct History {
    store: Store,
    settings: Settings,
    random: ChaCha8Rng,
    /// The owner of each submission, and the roles that it is for.
    submitted: BTreeMap<SubmissionId, (AccountId, Vec<Role>)>,
    withdrawn: BTreeSet<(SubmissionId, Role)>,
    disabled_bots: BTreeSet<(AccountId, Role)>,
    disabled_accounts: BTreeSet<AccountId>,
    /// The entries that have played their games.
    played: BTreeSet<EntryId>,
    seasons: BTreeMap<SeasonId, SeasonNotes>,
    course: CourseNotes,
    /// The states and events that have come up, to show that the histories reach them.
    seen: BTreeSet<&'static str>,
}

impl History {
    async fn new(location: &Location, seed: u64) -> Self {
        let store = open(location).await;
        let settings =
            Settings { flavours: vec!["random".into()], mazes: vec!["prim".into()], ..Settings::default() };
        store.add_builtins(&settings).await.unwrap();
        let mut change = store.change().await.unwrap();
        for number in 1..=ACCOUNTS {
            change.create_account(&format!("member{number}"), "", false).await.unwrap();
        }
        change.commit().await.unwrap();
        Self {
            course: CourseNotes::new(&store, seed).await,
            store,
            settings,
            random: ChaCha8Rng::seed_from_u64(seed),
            submitted: BTreeMap::new(),
            withdrawn: BTreeSet::new(),
            disabled_bots: BTreeSet::new(),
            disabled_accounts: BTreeSet::new(),
            played: BTreeSet::new(),
            seasons: BTreeMap::new(),
            seen: BTreeSet::new(),
        }
    }

    async fn step(&mut self) {
        let account = AccountId(self.random.random_range(1..=ACCOUNTS));
        let role = *Role::BOTH.choose(&mut self.random).unwrap();
        let takes_away = self.random.random_bool(0.3);
        match self.random.random_range(0..100) {
            0..20 => self.submit(account).await,
            20..44 => self.work().await,
            44..50 => self.play().await,
            50..53 => {
                self.store.withdraw(account, role).await.unwrap();
                let own = self.submitted.iter().filter(|(_, (owner, _))| *owner == account);
                self.withdrawn.extend(own.map(|(&id, _)| (id, role)));
            }
            53..59 => {
                self.store.set_bot_disabled(account, role, takes_away).await.unwrap();
                set(&mut self.disabled_bots, (account, role), takes_away);
            }
            59..62 => {
                self.store.set_account_disabled(account, takes_away).await.unwrap();
                set(&mut self.disabled_accounts, account, takes_away);
            }
            62..68 => {
                if let Some(submission) = self.any_submission().await {
                    _ = self.store.run_again(&submission).await.unwrap();
                }
            }
            68..72 => self.go_back(role).await,
            72..75 => self.open_season().await,
            75..87 => self.change_season().await,
            87..90 => self.let_a_day_pass().await,
            _ => self.advance_finals().await,
        }
    }

    async fn any_submission(&mut self) -> Option<Submission> {
        let recent: Vec<_> = self.submitted.keys().rev().take(15).collect();
        self.store.submission(**recent.choose(&mut self.random)?).await.unwrap()
    }

    fn note_submission(&mut self, id: SubmissionId, account: AccountId, roles: Vec<Role>) {
        if self.submitted.insert(id, (account, roles)).is_none() {
            for season in self.seasons.values_mut().filter(|season| season.is_past) {
                season.late.insert(id);
            }
        }
    }

    async fn submit(&mut self, account: AccountId) {
        let (roles, code) = code_for(&mut self.random, &self.submitted.len().to_string());
        let mut queued_before = self.store.submissions_of(account).await.unwrap();
        queued_before.retain(|older| older.season.is_none());
        let send =
            || self.store.create_submission(account, None, Origin::Archive(code.clone()), Sender::Browser);
        let (first, second) = tokio::join!(send(), send());
        let id = first.unwrap().unwrap();
        assert_eq!(Ok(id), second.unwrap(), "a double click made two submissions");
        assert!(!self.submitted.contains_key(&id));
        self.note_submission(id, account, roles.clone());

        let seasons = self.plain_seasons().await;
        for older in queued_before.iter().filter(|older| older.stage == Stage::Queued) {
            let is_needed = |season: &Season| {
                let notes = &self.seasons[&season.id];
                let still_waits = !(season.has_begun || season.has_stopped_waiting || notes.is_cancelled);
                still_waits && notes.is_past && !notes.late.contains(&older.id) && !older.is_account_disabled
            };
            let is_covered = self.submitted[&older.id].1.iter().all(|role| roles.contains(role));
            let superseded_by = self.store.submission(older.id).await.unwrap().unwrap().superseded_by;
            if seasons.iter().any(is_needed) {
                assert_ne!(superseded_by, Some(id), "late work superseded what came in time");
                self.seen.insert("kept for a season");
            } else if is_covered {
                assert!(superseded_by.is_some(), "{older:?} is still queued");
            } else if queued_before.iter().filter(|older| older.is_pending()).count() < 3 {
                assert_ne!(superseded_by, Some(id), "it superseded the other bot's submission");
            }
        }
    }

    async fn go_back(&mut self, role: Role) {
        let Some(earlier) = self.any_submission().await else { return };
        let Ok(id) = self.store.go_back(&earlier, role).await.unwrap() else { return };
        assert_eq!(self.store.go_back(&earlier, role).await.unwrap(), Ok(id));
        assert_eq!(self.store.submission(id).await.unwrap().unwrap().source, earlier.source);
        assert!(!self.withdrawn.contains(&(id, role)));
        self.note_submission(id, earlier.account, vec![role]);
        self.seen.insert("went back");
    }

    /// A worker reports on a pending submission, or repeats an old report, as the queue allows.
    async fn work(&mut self) {
        let submission = match self.random.random_bool(0.85) {
            true => self.pending_for_the_ladder().await.choose(&mut self.random).cloned(),
            false => self.any_submission().await,
        };
        let Some(submission) = submission else { return };
        let outcome = match self.random.random_range(0..10) {
            0..2 => self.store.note_progress(&submission, Stage::Building, "").await,
            2..5 => {
                let (ladder, before) =
                    (self.ladder().await, self.store.submissions_of(submission.account).await);
                let outcome = self.store.fail_submission(&submission, "broken", "").await;
                assert_eq!(self.ladder().await, ladder, "a failure changed the ladder");
                let is_first_failure = submission.is_pending()
                    && submission.failed_successors == 0
                    && self.store.entries_of_submissions(&[submission.id]).await.unwrap().is_empty();
                for older in before.unwrap().iter().filter(|older| older.superseded_by == Some(submission.id))
                {
                    let now = self.store.submission(older.id).await.unwrap().unwrap();
                    assert!(!is_first_failure || now.superseded_by != Some(submission.id), "{now:?} is lost");
                    self.seen.extend(now.is_pending().then_some("got its turn back"));
                }
                outcome
            }
            _ => {
                let roles = self.submitted[&submission.id].1.iter().map(|&role| (role, Practice::default()));
                self.store.accept_submission(&submission, &roles.collect::<Vec<_>>(), "").await
            }
        };
        assert_eq!(outcome.unwrap().is_ok(), submission.is_pending());
    }

    /// Each bot's newest version plays its games, and replaces the others.
    async fn play(&mut self) {
        let active = self.store.active_entries().await.unwrap();
        for entry in &active {
            if active.iter().any(|other| is_newer_version(other, entry)) {
                self.store.replace_entry(entry.id).await.unwrap();
            } else {
                self.played.insert(entry.id);
            }
        }
    }

    async fn open_season(&mut self) {
        let name = format!("season {}", self.random.random::<u64>());
        let deadline = clock::now() + DAY / 2 + DAY * self.random.random_range(0..3);
        let send = || self.store.create_season(&name, deadline, self.settings.rules);
        let (first, second) = tokio::join!(send(), send());
        let id = first.unwrap();
        assert_eq!(id, second.unwrap(), "a double click made two seasons");
        self.seasons.insert(id, SeasonNotes { deadline, ..SeasonNotes::default() });
    }

    async fn change_season(&mut self) {
        let recent: Vec<_> = self.seasons.keys().rev().take(3).copied().collect();
        let Some(&id) = recent.choose(&mut self.random) else { return };
        let finalists = self.store.finalists(id).await.unwrap();
        let finalist =
            finalists.choose(&mut self.random).map(|finalist| finalist.entry.id).unwrap_or_default();
        let action = match self.random.random_range(0..24) {
            0..3 => SeasonAction::MoveDeadline(clock::now() + DAY / 2),
            3..9 => SeasonAction::Close,
            9..11 => SeasonAction::StopWaiting,
            11..18 => SeasonAction::Drop(finalist),
            18..21 => SeasonAction::PutBack(finalist),
            21 => SeasonAction::Rename("renamed".to_owned()),
            22 => SeasonAction::Cancel,
            _ => {
                self.store.delete_season(&self.season(id).await).await.unwrap();
                self.seasons.remove(&id);
                return;
            }
        };
        let is_done = self.store.change_season(id, action.clone()).await.unwrap().is_ok();
        let notes = self.seasons.get_mut(&id).unwrap();
        let is_open = !notes.is_past && !notes.is_cancelled;
        match action {
            SeasonAction::MoveDeadline(_) | SeasonAction::Close if !is_open => assert!(!is_done),
            SeasonAction::MoveDeadline(deadline) => notes.deadline = deadline,
            SeasonAction::Close => {
                let deadline = self.store.season(id).await.unwrap().unwrap().deadline;
                assert!(deadline <= clock::now());
                (notes.deadline, notes.is_past) = (deadline, true);
            }
            SeasonAction::Cancel => notes.is_cancelled = notes.final_players.is_none(),
            SeasonAction::Drop(entry) if is_done => set(&mut notes.dropped, entry, true),
            SeasonAction::PutBack(entry) if is_done => set(&mut notes.dropped, entry, false),
            _ => {}
        }
    }

    /// The clock can't be moved forward, so every stored time is moved back.
    async fn let_a_day_pass(&mut self) {
        for (table, column) in
            [("seasons", "deadline"), ("submissions", "created_at"), ("extensions", "deadline")]
        {
            let update = format!("UPDATE {table} SET {column} = {column} - {DAY}");
            sqlx::query(AssertSqlSafe(update)).execute(&self.store.pool).await.unwrap();
        }
        self.course.let_a_day_pass();
        for season in self.seasons.values_mut() {
            season.deadline -= DAY;
            season.is_past |= season.deadline < clock::now();
        }
    }

    /// Takes each season one step on. Anything can happen between reading the players and reporting them.
    async fn advance_finals(&mut self) {
        for id in self.seasons.keys().copied().collect::<Vec<_>>() {
            let began = self.store.begin_final(id, |candidates| choose_finalists(candidates, &self.settings));
            if began.await.unwrap().is_ok() {
                self.check_finalists(id).await;
                continue;
            }
            let season = self.season(id).await;
            let players = ids(&self.store.players(&season).await.unwrap());
            let notes = self.seasons.get_mut(&id).unwrap();
            let Some(ranked) = notes.being_ranked.take() else {
                notes.being_ranked = season.has_begun.then_some(players);
                continue;
            };
            let is_due = ranked == players && notes.final_players.is_none() && !notes.is_cancelled;
            let outcome = self.store.finish_season(id, &ranked, &format!("{ranked:?}")).await.unwrap();
            assert_eq!(outcome.is_ok(), is_due);
            self.seen.extend((ranked != players).then_some("players changed while ranked"));
            if is_due {
                notes.final_players = Some(ranked);
            }
        }
    }

    async fn check_finalists(&self, id: SeasonId) {
        let notes = &self.seasons[&id];
        assert!(notes.is_past && !notes.is_cancelled);
        let mut in_time = self.versions().await;
        in_time.retain(|entry| !notes.late.contains(&entry.submission.unwrap()) && !self.is_withdrawn(entry));
        let newest =
            in_time.iter().filter(|entry| !in_time.iter().any(|other| is_newer_version(other, entry)));
        let finalists = self.store.finalists(id).await.unwrap();
        let chosen = finalists.iter().map(|finalist| &finalist.entry).filter(|entry| !entry.is_builtin());
        assert_eq!(
            chosen.map(|entry| entry.id).collect::<BTreeSet<_>>(),
            newest.map(|entry| entry.id).collect::<BTreeSet<_>>()
        );
        let pending = self.pending_for_the_ladder().await;
        assert!(
            self.season(id).await.has_stopped_waiting
                || pending.iter().all(|one| notes.late.contains(&one.id))
        );
    }

    async fn pending_for_the_ladder(&self) -> Vec<Submission> {
        let pending = self.store.pending_submissions().await.unwrap();
        pending.into_iter().filter(|submission| submission.season.is_none()).collect()
    }

    async fn plain_seasons(&self) -> Vec<Season> {
        self.store.seasons().await.unwrap().into_iter().filter(|season| season.assignment.is_none()).collect()
    }

    async fn season(&self, id: SeasonId) -> Season {
        self.store.season(id).await.unwrap().unwrap()
    }

    async fn ladder(&self) -> BTreeSet<EntryId> {
        ids(&self.store.active_entries().await.unwrap()).into_iter().collect()
    }

    async fn versions(&self) -> Vec<Entry> {
        let all: Vec<_> = self.submitted.keys().copied().collect();
        self.store.entries_of_submissions(&all).await.unwrap()
    }

    fn is_withdrawn(&self, entry: &Entry) -> bool {
        entry.submission.is_some_and(|id| self.withdrawn.contains(&(id, entry.role)))
    }

    fn is_kept_out(&self, entry: &Entry) -> bool {
        let is_disabled = |account| {
            self.disabled_accounts.contains(&account) || self.disabled_bots.contains(&(account, entry.role))
        };
        self.is_withdrawn(entry) || entry.account.is_some_and(is_disabled)
    }

    async fn check_ladder(&mut self) {
        let (ladder, versions) = (self.ladder().await, self.versions().await);
        let in_use = self.store.sources_in_use().await.unwrap();
        for entry in &versions {
            if self.is_kept_out(entry) {
                assert!(!ladder.contains(&entry.id), "a decision was undone: {entry:?}");
            } else if !versions.iter().any(|other| is_newer_version(other, entry)) {
                assert!(ladder.contains(&entry.id), "a bot left for no reason: {entry:?}");
                assert!(in_use.contains(entry.source.as_ref().unwrap()));
            }
        }
        let place =
            |entry: &Entry| if self.played.contains(&entry.id) { Place::Ranked } else { Place::Unsettled };
        for submission in
            self.store.newest_submissions().await.unwrap().iter().filter(|one| one.season.is_none())
        {
            let own: Vec<_> =
                versions.iter().filter(|entry| entry.submission == Some(submission.id)).collect();
            let on_ladder: Vec<_> = own.iter().filter(|entry| ladder.contains(&entry.id)).collect();
            let state = submission.state(&versions, place, true);
            let is_true = match state {
                State::Queued | State::Building | State::Checking => submission.is_pending(),
                State::Playing => on_ladder.iter().any(|entry| !self.played.contains(&entry.id)),
                State::Ranked | State::Unranked => {
                    on_ladder.iter().any(|entry| self.played.contains(&entry.id))
                }
                State::Withdrawn => on_ladder.is_empty() && own.iter().any(|entry| self.is_withdrawn(entry)),
                State::Disabled => {
                    let is_out = self.disabled_accounts.contains(&submission.account);
                    on_ladder.is_empty() && (is_out || own.iter().any(|entry| self.is_kept_out(entry)))
                }
                State::Replaced => {
                    on_ladder.is_empty()
                        && own.iter().all(|entry| versions.iter().any(|other| is_newer_version(other, entry)))
                }
                State::HandedIn => false,
                State::Superseded | State::Failed => own.is_empty(),
            };
            assert!(is_true, "{state:?} is not true of {submission:?} with {own:?}");
            assert_ne!(submission.state(&versions, place, false), State::Building);
            self.seen.insert(state.word());
        }
    }

    async fn check_seasons(&mut self) {
        let seasons = self.plain_seasons().await;
        assert_eq!(seasons.len(), self.seasons.len());
        for season in seasons {
            let (notes, state) = (&self.seasons[&season.id], season.state(clock::now()));
            assert_eq!(season.deadline, notes.deadline, "a deadline moved");
            assert_eq!(state == SeasonState::Open, !notes.is_past && !notes.is_cancelled);
            assert_eq!(state == SeasonState::Cancelled, notes.is_cancelled);
            assert_eq!(season.revealed().is_some(), notes.final_players.is_some());
            if let Some(final_players) = &notes.final_players {
                assert_eq!(&ids(&self.store.players(&season).await.unwrap()), final_players);
                let standings = self.store.final_standings(season.id).await.unwrap();
                assert_eq!(standings, Some(format!("{final_players:?}")));
            } else if state == SeasonState::Playing {
                for finalist in self.store.finalists(season.id).await.unwrap() {
                    let is_out =
                        self.is_kept_out(&finalist.entry) || notes.dropped.contains(&finalist.entry.id);
                    assert_eq!(season.is_played_by(&finalist), !is_out, "{finalist:?}");
                    self.seen.extend(is_out.then_some("left a final"));
                }
            }
            self.seen.insert(state.word());
        }
    }

    /// Whatever has happened, and even if nothing more is built, the organiser can end every season.
    async fn end_all_seasons(&mut self) {
        for (&id, notes) in &mut self.seasons {
            _ = self.store.change_season(id, SeasonAction::Close).await.unwrap();
            _ = self.store.change_season(id, SeasonAction::StopWaiting).await.unwrap();
            notes.is_past = true;
        }
        for _ in 0..3 {
            self.advance_finals().await;
        }
        assert!(self.seasons.values().all(|notes| notes.is_cancelled || notes.final_players.is_some()));
    }
}

/// An archive for one role or for both, which `label` makes unlike any other.
fn code_for(random: &mut ChaCha8Rng, label: &str) -> (Vec<Role>, Vec<u8>) {
    let choices: [&[Role]; 3] = [&[Role::Icarus], &[Role::Daedalus], &Role::BOTH];
    let roles = choices.choose(random).unwrap().to_vec();
    let tables: String = roles.iter().map(|role| format!("[{role}]\n")).collect();
    let manifest = format!("{tables}# {label}");
    let mut header = tar::Header::new_gnu();
    header.set_mode(0o644);
    header.set_size(manifest.len() as u64);
    let mut tar = tar::Builder::new(Vec::new());
    tar.append_data(&mut header, "labyrinth.toml", manifest.as_bytes()).unwrap();
    (roles, tar.into_inner().unwrap())
}

async fn open(location: &Location) -> Store {
    let store = Store::connect(&location.database().unwrap()).await.unwrap();
    store.migrate(i64::MAX).await.unwrap();
    store
}

fn is_newer_version(newer: &Entry, older: &Entry) -> bool {
    (&newer.name, newer.role) == (&older.name, older.role)
        && (newer.submission, newer.id) > (older.submission, older.id)
}

fn ids(entries: &[Entry]) -> Vec<EntryId> {
    entries.iter().map(|entry| entry.id).collect()
}

fn set<T: Ord>(set: &mut BTreeSet<T>, item: T, is_in: bool) {
    if is_in {
        set.insert(item);
    } else {
        set.remove(&item);
    }
}

/// Each history starts in an empty folder, and on the empty PostgreSQL `url` if there is one.
async fn check_histories(seeds: std::ops::Range<u64>, url: Option<&str>) {
    let mut seen = BTreeSet::new();
    for seed in seeds {
        println!("seed {seed}");
        let folder = tempfile::tempdir().unwrap();
        let location = Location::new(folder.path());
        let location = if let Some(url) = url { location.with_database(url) } else { location };
        let mut history = History::new(&location, seed).await;
        for _ in 0..STEPS {
            history.step().await;
            history.course_step().await;
            history.check_assignments().await;
            history.check_ladder().await;
            history.check_seasons().await;
        }
        history.end_all_seasons().await;
        history.end_the_course_and_delete_everyone().await;
        if url.is_some() {
            let empty = sqlx::raw_sql("DROP SCHEMA public CASCADE; CREATE SCHEMA public");
            empty.execute(&history.store.pool).await.unwrap();
        }
        history.store.pool.close().await;
        seen.append(&mut history.seen);
    }
    let expected = "building, cancelled, disabled, failed, finished, got its turn back, \
        graded after the final, handed in, kept for a season, left a final, open, players changed while ranked, \
        playing, queued, ranked, replaced, superseded, too late, waiting, went back, withdrawn";
    assert_eq!(Vec::from_iter(seen).join(", "), expected);
}

#[tokio::test]
async fn the_laws_hold_on_sqlite() {
    check_histories(0..5, None).await;
}

/// A PostgreSQL of this test's own.
struct Postgres(tempfile::TempDir);

impl Postgres {
    fn script(&self, action: &str) -> std::process::Output {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../scripts/postgres");
        Command::new(script).arg(action).arg(self.0.path()).output().unwrap()
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.script("kill");
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn the_laws_hold_on_postgres() {
    let postgres = Postgres(tempfile::tempdir().unwrap());
    let started = postgres.script("start");
    assert!(started.status.success(), "{started:?}");
    check_histories(5..9, Some(String::from_utf8_lossy(&started.stdout).trim())).await;
}

/// Histories that the first tables allowed, with the status that each version had there.
#[tokio::test]
async fn the_migration_finds_the_decisions_and_keeps_the_ladder_as_it_was() {
    let histories: [(&[&str], &[State]); 5] = [
        (&["withdrawn", "withdrawn", "active"], &[State::Withdrawn, State::Withdrawn, State::Ranked]),
        (&["replaced", "disabled"], &[State::Replaced, State::Disabled]),
        // Its owner submitted again, which ended the organiser's decision.
        (&["disabled", "active"], &[State::Replaced, State::Ranked]),
        (&["disabled", "withdrawn"], &[State::Withdrawn, State::Withdrawn]),
        // The organiser ran the first one again.
        (&["active", "withdrawn"], &[State::Ranked, State::Replaced]),
    ];
    let folder = tempfile::tempdir().unwrap();
    let database = Location::new(folder.path()).database().unwrap();
    let store = Store::connect(&database).await.unwrap();
    store.migrate(1).await.unwrap();
    let (mut script, mut id) = (String::new(), 0);
    for (account, (statuses, _)) in histories.iter().enumerate() {
        script +=
            &format!("INSERT INTO accounts VALUES ({account}, 'a{account}', 'a{account}', '', 0, 0, 0);");
        for status in *statuses {
            id += 1;
            script += &format!(
                "INSERT INTO submissions (id, account, state, created_at) VALUES ({id}, {account}, 'ranked', 0);
                INSERT INTO entries VALUES ({id}, 'icarus', 'a{account}', {id}, '{status}');"
            );
        }
    }
    sqlx::raw_sql(AssertSqlSafe(script)).execute(&store.pool).await.unwrap();
    store.pool.close().await;

    let store = open(&Location::new(folder.path())).await;
    for (account, (_, expected)) in (0..).zip(histories) {
        let versions = store.versions(Role::Icarus, &format!("a{account}"), 0, 9).await.unwrap();
        let states: Vec<_> = versions.iter().rev().map(|entry| entry.state(Place::Ranked)).collect();
        assert_eq!(states, expected, "account {account}");
        assert_eq!(store.decisions(AccountId(account)).await.unwrap().icarus.is_disabled, account == 1);
    }
}
