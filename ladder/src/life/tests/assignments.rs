//! A course beside the ladder, in the same histories. The ladder's own notes know nothing of it, so
//! their checks also show that no hand-in reaches the ladder or another season.

use std::collections::{BTreeMap, BTreeSet};

use labyrinth_arena::course::{LatePenalty, Student};
use labyrinth_rules::Role;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{ACCOUNTS, History, code_for, ids, set};
use crate::clock::{self, DAY};
use crate::ids::{AccountId, CourseId, EntryId, SeasonId, StudentId, SubmissionId};
use crate::life::{Extension, Marking, Place, Refusal, SeasonState, State, Terms};
use crate::store::Store;
use crate::store::assignments::NewAssignment;
use crate::store::careers::{Origin, Sender};
use crate::store::entries::Practice;
use crate::store::seasons::SeasonAction;
use crate::store::students::LinkBatch;

/// Each has the number of its account. The last account is no student.
const STUDENTS: i64 = ACCOUNTS - 1;
/// So one late day leaves points, and two do not.
const PENALTY: f64 = 50.0;

pub(super) struct CourseNotes {
    id: CourseId,
    random: ChaCha8Rng,
    assignments: BTreeMap<SeasonId, Notes>,
    /// The assignment and the owner of each hand-in, and the roles that its code has.
    hand_ins: BTreeMap<SubmissionId, (SeasonId, AccountId, Vec<Role>)>,
}

#[derive(Default)]
struct Notes {
    roles: Vec<Role>,
    deadline: i64,
    is_closed: bool,
    is_cancelled: bool,
    has_penalty: bool,
    extensions: BTreeMap<AccountId, i64>,
    /// The last good hand-in of each student, in each role.
    accepted: BTreeMap<(AccountId, Role), SubmissionId>,
    dropped: BTreeSet<(AccountId, Role)>,
    /// The players of the standings that were stored last.
    ranked: Option<Vec<EntryId>>,
}

impl Notes {
    fn takes_work(&self, account: AccountId, now: i64) -> bool {
        let extension = self.extensions.get(&account).copied().unwrap_or(0);
        let is_in_time = (!self.is_closed && now <= self.deadline) || now <= extension;
        let is_a_day_late = self.has_penalty && now <= extension.max(self.deadline) + DAY;
        account.0 <= STUDENTS && !self.is_cancelled && (is_in_time || is_a_day_late)
    }
}

impl CourseNotes {
    pub async fn new(store: &Store, seed: u64) -> Self {
        let (id, batch) = (store.create_course("course").await.unwrap(), LinkBatch("secret"));
        let roster =
            (0..STUDENTS).map(|number| Student { name: format!("学生 {number}"), ..Student::default() });
        store.import_students(id, roster.collect(), batch).await.unwrap().unwrap();
        for student in store.students(id).await.unwrap() {
            let account = store.account(AccountId(student.id.0)).await.unwrap().unwrap();
            let mut change = store.change().await.unwrap();
            change.join_course(id, &batch.token_of(&student).unwrap(), &account).await.unwrap().unwrap();
            change.commit().await.unwrap();
        }
        let random = ChaCha8Rng::seed_from_u64(!seed);
        Self { id, random, assignments: BTreeMap::new(), hand_ins: BTreeMap::new() }
    }

    pub fn let_a_day_pass(&mut self) {
        for notes in self.assignments.values_mut() {
            notes.deadline -= DAY;
            notes.extensions.values_mut().for_each(|deadline| *deadline -= DAY);
        }
    }

    fn notes(&mut self, id: SeasonId) -> &mut Notes {
        self.assignments.get_mut(&id).unwrap()
    }
}

fn marking(has_penalty: bool, best: &str) -> Marking {
    let mut marking = Marking::default();
    marking.scale.icarus = [(best.to_owned(), 100.0)].into();
    marking.late_penalty = has_penalty.then(|| LatePenalty::try_from(PENALTY).unwrap());
    marking
}

impl History {
    pub(super) async fn course_step(&mut self) {
        let course = &mut self.course;
        let account = AccountId(course.random.random_range(1..=ACCOUNTS));
        let recent = course.assignments.keys().rev().take(2).copied().choose(&mut course.random);
        match (course.random.random_range(0..100), recent) {
            (0..3, _) | (_, None) => self.open_assignment().await,
            (3..35, Some(id)) => self.hand_in(id, account).await,
            (35..62, _) => self.build_hand_in().await,
            (62..82, Some(id)) => self.change_assignment(id, account).await,
            (_, Some(id)) => self.advance_assignment(id).await,
        }
    }

    async fn open_assignment(&mut self) {
        let random = &mut self.course.random;
        let choices: [&[Role]; 2] = [&[Role::Icarus], &Role::BOTH];
        let (roles, has_penalty) = (choices.choose(random).unwrap().to_vec(), random.random_bool(0.5));
        let (mazes, flavours) = (vec!["void".to_owned()], vec!["random".to_owned()]);
        let new = NewAssignment {
            course: self.course.id,
            name: format!("homework {}", random.random::<u64>()),
            deadline: clock::now() + DAY / 2,
            terms: Terms { roles: roles.clone(), mazes, flavours, marking: marking(has_penalty, "adaptive") },
            maze_file: None,
        };
        let send = || self.store.create_assignment(&new, self.settings.rules);
        let (first, second) = tokio::join!(send(), send());
        let id = first.unwrap();
        assert_eq!(id, second.unwrap(), "a double click made two assignments");
        self.course
            .assignments
            .insert(id, Notes { roles, deadline: new.deadline, has_penalty, ..Notes::default() });
    }

    async fn hand_in(&mut self, id: SeasonId, account: AccountId) {
        let (roles, code) =
            code_for(&mut self.course.random, &format!("hand-in {}", self.course.hand_ins.len()));
        let (before, start) = (self.store.pending_submissions().await.unwrap(), clock::now());
        let send = || {
            self.store.create_submission(account, Some(id), Origin::Archive(code.clone()), Sender::Browser)
        };
        let (outcome, again) = tokio::join!(send(), send());
        let (outcome, again, notes) = (outcome.unwrap(), again.unwrap(), &self.course.assignments[&id]);
        // The second can change meanwhile.
        if notes.takes_work(account, start) == notes.takes_work(account, clock::now()) {
            let fits = roles.iter().any(|role| notes.roles.contains(role));
            assert_eq!(outcome.is_ok(), notes.takes_work(account, start) && fits, "{outcome:?}");
            assert_eq!(outcome, again, "a double click made two hand-ins");
        }
        self.seen.extend((outcome == Err(Refusal::TooLate)).then_some("too late"));
        let Ok(new) = outcome.or(again) else { return };
        self.course.hand_ins.insert(new, (id, account, roles));
        for older in before.iter().filter(|older| older.season != Some(id)) {
            let superseded_by = self.store.submission(older.id).await.unwrap().unwrap().superseded_by;
            assert_ne!(superseded_by, Some(new), "it superseded what was for something else");
        }
    }

    async fn build_hand_in(&mut self) {
        let pending = self.store.pending_submissions().await.unwrap();
        let pending = pending.iter().filter(|one| one.season.is_some()).choose(&mut self.course.random);
        let Some(submission) = pending else { return };
        if self.course.random.random_bool(0.25) {
            return self.store.fail_submission(submission, "broken", "").await.unwrap().unwrap();
        }
        let (id, account, mut roles) = self.course.hand_ins[&submission.id].clone();
        roles.retain(|&role| submission.is_for(role));
        let practised: Vec<_> = roles.iter().map(|&role| (role, Practice::default())).collect();
        self.store.accept_submission(submission, &practised, "").await.unwrap().unwrap();
        let notes = self.course.notes(id);
        for role in roles {
            assert!(notes.roles.contains(&role), "nobody asked for that role");
            let last = notes.accepted.entry((account, role)).or_default();
            *last = submission.id.max(*last);
        }
        self.seen.extend(notes.ranked.is_some().then_some("graded after the final"));
    }

    async fn change_assignment(&mut self, id: SeasonId, account: AccountId) {
        let finalists = self.store.finalists(id).await.unwrap();
        let (random, student) = (&mut self.course.random, StudentId(account.0));
        let finalist =
            finalists.iter().map(|one| &one.entry).filter(|entry| !entry.is_builtin()).choose(random);
        let entry = finalist.map(|entry| entry.id).unwrap_or_default();
        let (has_penalty, deadline) =
            (random.random_bool(0.5), clock::now() + DAY / 4 + DAY * random.random_range(-1..2));
        let action = match random.random_range(0..30) {
            0..8 => {
                SeasonAction::Extend(Extension { student, deadline, given_by: String::new(), given_at: 0 })
            }
            8..10 => SeasonAction::EndExtension(student),
            10..17 => SeasonAction::Close,
            17..20 => SeasonAction::StopWaiting,
            20..23 => SeasonAction::SetMarking(marking(
                has_penalty,
                ["adaptive", "starter"].choose(random).unwrap(),
            )),
            23..27 => SeasonAction::Drop(entry),
            27..29 => SeasonAction::PutBack(entry),
            _ => SeasonAction::Cancel,
        };
        if self.store.change_season(id, action.clone()).await.unwrap().is_err() {
            return;
        }
        let stored_deadline = self.season(id).await.deadline;
        let (notes, bot) =
            (self.course.notes(id), finalist.map(|entry| (entry.account.unwrap(), entry.role)));
        match action {
            SeasonAction::Extend(_) => _ = notes.extensions.insert(account, deadline),
            SeasonAction::EndExtension(_) => _ = notes.extensions.remove(&account),
            SeasonAction::Close => {
                assert!(stored_deadline <= notes.deadline, "closing moved the deadline later");
                (notes.deadline, notes.is_closed) = (stored_deadline, true);
            }
            SeasonAction::SetMarking(_) => notes.has_penalty = has_penalty,
            SeasonAction::Drop(_) => set(&mut notes.dropped, bot.unwrap(), true),
            SeasonAction::PutBack(_) => set(&mut notes.dropped, bot.unwrap(), false),
            SeasonAction::Cancel => notes.is_cancelled = true,
            _ => {}
        }
    }

    async fn advance_assignment(&mut self, id: SeasonId) {
        if self.store.begin_final(id, |_| unreachable!("it chooses its own")).await.unwrap().is_ok() {
            return;
        }
        let players = ids(&self.store.players(&self.season(id).await).await.unwrap());
        if self.store.finish_season(id, &players, "").await.unwrap().is_ok() {
            self.course.notes(id).ranked = Some(players);
        }
    }

    pub(super) async fn check_assignments(&mut self) {
        assert!(self.store.active_entries().await.unwrap().iter().all(|entry| entry.season.is_none()));
        for (&id, notes) in self.course.assignments.iter().rev().take(3) {
            let (season, finalists) = (self.season(id).await, self.store.finalists(id).await.unwrap());
            assert_eq!(season.deadline, notes.deadline, "a deadline moved");
            let mut chosen = BTreeMap::new();
            for finalist in finalists.iter().filter(|finalist| !finalist.entry.is_builtin()) {
                let bot = (finalist.entry.account.unwrap(), finalist.entry.role);
                assert!(chosen.insert(bot, finalist.entry.submission.unwrap()).is_none());
                assert!(finalist.is_dropped || !notes.dropped.contains(&bot), "a decision was undone");
            }
            if season.has_begun && !notes.is_cancelled {
                assert_eq!(chosen, notes.accepted, "it does not grade the last good hand-ins");
            }
            if season.state(clock::now()) == SeasonState::Finished {
                assert_eq!(Some(ids(&self.store.players(&season).await.unwrap())), notes.ranked);
            }
            for entry in self.store.entries_of_assignment(id).await.unwrap() {
                let Some(account) = entry.account else { continue };
                let is_last = entry.submission == Some(notes.accepted[&(account, entry.role)]);
                let is_disabled = self.disabled_accounts.contains(&account)
                    || self.disabled_bots.contains(&(account, entry.role));
                let state = entry.state(Place::Unsettled);
                assert_eq!(state == State::HandedIn, is_last && !is_disabled, "{entry:?}");
                self.seen.insert(state.word());
            }
        }
    }

    /// The organiser can end every assignment. What was graded then outlasts the accounts, until its seasons go.
    pub(super) async fn end_the_course_and_delete_everyone(&mut self) {
        for id in self.course.assignments.keys().copied().collect::<Vec<_>>() {
            _ = self.store.change_season(id, SeasonAction::Close).await.unwrap();
            _ = self.store.change_season(id, SeasonAction::StopWaiting).await.unwrap();
            self.advance_assignment(id).await;
            self.advance_assignment(id).await;
            let state = self.season(id).await.state(clock::now());
            assert!(matches!(state, SeasonState::Finished | SeasonState::Cancelled), "{state:?}");
        }
        let mut seasons = self.store.seasons().await.unwrap();
        seasons.retain(|season| season.has_standings);
        let (mut evidence, mut players) =
            (BTreeSet::from_iter(self.course.hand_ins.keys().copied()), Vec::new());
        for season in &seasons {
            let played = self.store.players(season).await.unwrap();
            evidence.extend(played.iter().filter_map(|entry| entry.submission));
            players.push(ids(&played));
        }
        for account in 1..=ACCOUNTS {
            self.store.delete_account(AccountId(account)).await.unwrap();
        }
        for (season, before) in seasons.iter().zip(players) {
            assert_eq!(ids(&self.store.players(season).await.unwrap()), before);
        }
        for &id in self.submitted.keys().chain(self.course.hand_ins.keys()) {
            let kept = self.store.submission(id).await.unwrap();
            assert_eq!(kept.is_some(), evidence.contains(&id), "submission {id}");
            let Some(kept) = kept else { continue };
            assert!(self.store.source(&kept.source.unwrap()).await.unwrap().is_some());
            let mut change = self.store.change().await.unwrap();
            assert!(
                change.create_account(&kept.account_name.to_uppercase(), "", false).await.unwrap().is_none()
            );
        }
        assert!(self.store.active_entries().await.unwrap().iter().all(|entry| entry.is_builtin()));

        self.store.delete_course(self.course.id).await.unwrap();
        for season in self.store.seasons().await.unwrap() {
            self.store.delete_season(&season).await.unwrap();
        }
        let left = "SELECT (SELECT COUNT(*) FROM accounts) + (SELECT COUNT(*) FROM sources) + (SELECT COUNT(*) FROM students)";
        assert_eq!(sqlx::query_scalar::<_, i64>(left).fetch_one(&self.store.pool).await.unwrap(), 0);
    }
}
