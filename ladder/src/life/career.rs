//! The transitions of one account's submissions and bots.

use labyrinth_rules::{ByRole, Role};

use super::{Decisions, Entry, Refusal, Season, Stage, Submission};
use crate::ids::{CourseId, StudentId, SubmissionId};
use crate::store::stored_as_row;

/// At most this many submissions of an account wait, even if each is for another bot.
const MAX_WAITING: usize = 3;
/// A superseded submission gets its turn back unless more newer ones than this have failed in a row.
/// So a slip loses no good work, and a flood of broken builds still ends soon.
const MAX_FAILED_SUCCESSORS: i64 = 2;
/// The same form within this many seconds is a double click.
const DOUBLE_CLICK_SECONDS: i64 = 10;

/// An account's place in a course.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Enrolment {
    pub course: CourseId,
    pub student: StudentId,
}

stored_as_row!(Enrolment { course, student });

impl Enrolment {
    /// Who the account with these `enrolments` is in the course of `season`.
    pub fn student_in(enrolments: &[Self], season: &Season) -> Option<StudentId> {
        enrolments.iter().find(|place| season.course() == Some(place.course)).map(|place| place.student)
    }
}

/// The part of an account's history that one transition can read or change.
#[derive(Clone, Debug)]
pub(crate) struct Career {
    pub decisions: ByRole<Decisions>,
    /// The oldest first: those that are pending, the newest, the one that the transition is about,
    /// and those that this one has superseded.
    pub submissions: Vec<Submission>,
    /// The entries of the submission that the transition is about.
    pub entries: Vec<Entry>,
    pub seasons: Vec<Season>,
    pub enrolments: Vec<Enrolment>,
}

impl Career {
    /// Checks that the assignment of `new` takes it, if it has one, and limits it to that one's roles.
    pub fn admit(&self, mut new: Submission) -> Result<Submission, Refusal> {
        let Some(id) = new.season else { return Ok(new) };
        let season = self.seasons.iter().find(|season| season.id == id).ok_or(Refusal::NotEnrolled)?;
        let student = Enrolment::student_in(&self.enrolments, season).ok_or(Refusal::NotEnrolled)?;
        if !season.takes_work_from(student, new.created_at) {
            return Err(Refusal::TooLate);
        }
        if let Some(&[role]) = season.terms().map(|terms| terms.roles.as_slice()) {
            if new.only_role == Some(role.other()) {
                return Err(Refusal::OtherRole);
            }
            new.only_role = Some(role);
        }
        Ok(new)
    }

    /// Queues `new`, which supersedes the queued submissions that it covers.
    pub fn submit(&mut self, new: Submission) -> SubmissionId {
        let id = new.id;
        self.submissions.push(new);
        self.thin_queue();
        id
    }

    /// Like [`Self::submit`], but a form that is sent twice gives the first submission again.
    pub fn submit_once(&mut self, new: Submission) -> SubmissionId {
        match self.submissions.last() {
            Some(last) if self.is_repeat(last, &new) => last.id,
            _ => self.submit(new),
        }
    }

    fn is_repeat(&self, last: &Submission, new: &Submission) -> bool {
        let is_same = (&last.repo, &last.git_ref, last.copy_of) == (&new.repo, &new.git_ref, new.copy_of)
            && (last.only_role, last.season) == (new.only_role, new.season)
            && (new.source.is_none() || last.source == new.source);
        // A repository that was fetched may have changed since.
        let gives_same_code = last.is_pending() && last.source == new.source;
        let is_withdrawn = last.season.is_none()
            && Role::BOTH.iter().any(|&role| self.decisions[role].has_withdrawn(last.id));
        is_same
            && !is_withdrawn
            && (gives_same_code || new.created_at - last.created_at <= DOUBLE_CLICK_SECONDS)
    }

    /// The owner enters an earlier version again. It becomes the new submission `id`, so that it is
    /// the newest version, and late for a deadline that has passed.
    pub fn go_back(
        &mut self,
        earlier: SubmissionId,
        role: Role,
        id: SubmissionId,
        now: i64,
    ) -> Result<SubmissionId, Refusal> {
        if !self.entries.iter().any(|entry| entry.role == role) {
            return Err(Refusal::NoSuchVersion);
        }
        if self.decisions[role].is_disabled {
            return Err(Refusal::Disabled);
        }
        let copy = Submission {
            id,
            created_at: now,
            only_role: Some(role),
            copy_of: Some(earlier),
            stage: Stage::Queued,
            failure: None,
            superseded_by: None,
            failed_successors: 0,
            ..self.submission(earlier)?.clone()
        };
        Ok(self.submit_once(self.admit(copy)?))
    }

    /// The owner takes a bot off the ladder, with all that is submitted so far.
    pub fn withdraw(&mut self, role: Role) {
        if let Some(newest) = self.submissions.last() {
            self.decisions[role].withdrawn_through = newest.id;
        }
    }

    /// The organiser takes a bot off the ladder, with all its later versions, or lets it back.
    pub fn set_disabled(&mut self, role: Role, is_disabled: bool) {
        self.decisions[role].is_disabled = is_disabled;
    }

    /// The organiser has the same code built, checked and played again.
    pub fn run_again(&mut self, id: SubmissionId) -> Result<(), Refusal> {
        let submission = self.submission(id)?.clone();
        if submission.is_pending() {
            return Ok(());
        }
        let entries = submission.newest_entries(&self.entries);
        if let Some(entry) = entries.first()
            && !entries.iter().any(|entry| entry.is_current())
        {
            return Err(match entry {
                _ if entry.is_withdrawn() => Refusal::Withdrawn,
                _ if entry.is_replaced => Refusal::Replaced,
                _ => Refusal::Disabled,
            });
        }
        *self.submission(id)? =
            Submission { stage: Stage::Queued, failure: None, superseded_by: None, ..submission };
        Ok(())
    }

    /// A worker has reached `stage`. It is refused if the submission was superseded meanwhile, or
    /// if another worker has ended it.
    pub fn advance(&mut self, id: SubmissionId, stage: Stage) -> Result<(), Refusal> {
        let submission = self.submission(id)?;
        if !submission.is_pending() {
            return Err(Refusal::NotPending);
        }
        submission.stage = stage;
        Ok(())
    }

    /// A worker has found it broken. Those that it superseded get their turn back.
    pub fn fail(&mut self, id: SubmissionId, cause: &str) -> Result<(), Refusal> {
        self.advance(id, Stage::Failed)?;
        let failed = self.submission(id)?;
        failed.failure = Some(cause.to_owned());
        let failed_successors = failed.failed_successors + 1;
        let was_accepted_before = !self.entries.is_empty();
        if was_accepted_before || failed_successors > MAX_FAILED_SUCCESSORS {
            return Ok(());
        }
        for older in self.submissions.iter_mut().filter(|older| older.superseded_by == Some(id)) {
            older.stage = Stage::Queued;
            older.superseded_by = None;
            older.failed_successors = failed_successors;
        }
        self.thin_queue();
        Ok(())
    }

    /// Supersedes each queued submission that a newer pending one makes needless. Late work never
    /// supersedes what came in time for a season, and only submissions for the same place compete.
    fn thin_queue(&mut self) {
        let mut kept: Vec<&Submission> = Vec::new();
        for older in self.submissions.iter_mut().rev().filter(|submission| submission.is_pending()) {
            let mut rivals = kept.clone();
            rivals.retain(|newer| newer.season == older.season);
            for season in self.seasons.iter().filter(|season| season.is_waiting_for(older)) {
                rivals.retain(|newer| season.is_in_time(newer.id, newer.created_at));
            }
            let successor = rivals.iter().find(|newer| newer.covers(older)).or(rivals.get(MAX_WAITING - 1));
            match successor {
                Some(newer) if older.stage == Stage::Queued => {
                    older.stage = Stage::Superseded;
                    older.superseded_by = Some(newer.id);
                }
                _ => kept.push(older),
            }
        }
    }

    fn submission(&mut self, id: SubmissionId) -> Result<&mut Submission, Refusal> {
        self.submissions.iter_mut().find(|submission| submission.id == id).ok_or(Refusal::Gone)
    }
}
