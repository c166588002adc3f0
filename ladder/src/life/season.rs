//! The transitions of a season and its finalists.

use super::{Assignment, Entry, Refusal, Submission};
use crate::ids::{BoardId, EntryId, SeasonId, SubmissionId};
use crate::secret::sha256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SeasonState {
    Open,
    /// The deadline has passed, and what came in time is still being built.
    Waiting,
    Playing,
    Finished,
    Cancelled,
}

impl SeasonState {
    pub const fn word(self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Waiting => "waiting",
            Self::Playing => "playing",
            Self::Finished => "finished",
            Self::Cancelled => "cancelled",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Season {
    pub id: SeasonId,
    pub name: String,
    pub board: BoardId,
    pub deadline: i64,
    /// If the organiser closed it: the ladder's newest submission then. Later ones are late, even in
    /// the same second.
    pub closed_after: Option<SubmissionId>,
    /// The organiser wants the final to begin without what is not built yet.
    pub has_stopped_waiting: bool,
    /// Its finalists are chosen.
    pub has_begun: bool,
    pub has_standings: bool,
    pub is_cancelled: bool,
    pub salt: String,
    pub seed: i64,
    pub assignment: Option<Assignment>,
}

/// An entry that was chosen for a final.
#[derive(Clone, Debug)]
pub(crate) struct Finalist {
    pub entry: Entry,
    /// By the organiser. Once the season is finished, it marks everyone who has no part in the standings.
    pub is_dropped: bool,
}

impl Season {
    pub const fn state(&self, now: i64) -> SeasonState {
        if self.has_standings && !matches!(self.assignment, Some(Assignment { is_outdated: true, .. })) {
            SeasonState::Finished
        } else if self.is_cancelled {
            SeasonState::Cancelled
        } else if self.has_begun {
            SeasonState::Playing
        } else if self.closed_after.is_some() || self.deadline < now {
            SeasonState::Waiting
        } else {
            SeasonState::Open
        }
    }

    /// Published from the start, so that everyone can check later that the seed was not changed.
    pub fn seed_hash(&self) -> String {
        sha256(format!("{}:{}", self.salt, self.seed))
    }

    /// The salt and the seed, once the final is over.
    pub fn revealed(&self) -> Option<(&str, i64)> {
        self.has_standings.then_some((&self.salt, self.seed))
    }

    pub fn is_in_time(&self, submission: SubmissionId, submitted_at: i64) -> bool {
        submitted_at <= self.deadline && self.closed_after.is_none_or(|last| submission <= last)
    }

    /// What came in time plays the final, however long it waits in the queue.
    pub fn is_waiting_for(&self, submission: &Submission) -> bool {
        !(self.has_begun || self.is_cancelled || self.has_stopped_waiting)
            && self.counts(submission.season)
            && submission.is_pending()
            && !submission.is_account_disabled
            && self.is_in_time(submission.id, submission.created_at)
    }

    /// Whether it counts what was submitted for `target`: an assignment, or the open ladder.
    fn counts(&self, target: Option<SeasonId>) -> bool {
        target == self.assignment.as_ref().map(|_| self.id)
    }

    /// Whether it is a candidate for the final of a season that is no assignment. Of each bot's
    /// candidates, the newest is chosen.
    pub fn admits(&self, entry: &Entry) -> bool {
        match entry.submission.zip(entry.submitted_at) {
            _ if !self.counts(entry.season) => false,
            Some((submission, time)) => self.is_in_time(submission, time) && !entry.is_withdrawn(),
            None => true,
        }
    }

    /// A finalist that is withdrawn or disabled leaves the final, until the standings are stored.
    pub fn is_played_by(&self, finalist: &Finalist) -> bool {
        !finalist.is_dropped && (self.has_standings || finalist.entry.may_play())
    }

    pub fn move_deadline(&mut self, deadline: i64, now: i64) -> Result<(), Refusal> {
        self.require(SeasonState::Open, now, Refusal::NotOpen)?;
        if deadline < now {
            return Err(Refusal::PastDeadline);
        }
        self.deadline = deadline;
        Ok(())
    }

    /// Moves the deadline to now. `newest` is the last submission that the ladder has had.
    pub fn close(&mut self, newest: SubmissionId, now: i64) -> Result<(), Refusal> {
        self.move_deadline(now, now)?;
        self.closed_after = Some(newest);
        Ok(())
    }

    pub fn stop_waiting(&mut self, now: i64) -> Result<(), Refusal> {
        self.require(SeasonState::Waiting, now, Refusal::NotWaiting)?;
        self.has_stopped_waiting = true;
        Ok(())
    }

    pub const fn cancel(&mut self) -> Result<(), Refusal> {
        if self.has_standings {
            return Err(Refusal::Finished);
        }
        self.is_cancelled = true;
        Ok(())
    }

    pub fn can_begin(&self, pending: &[Submission], now: i64) -> bool {
        self.state(now) == SeasonState::Waiting
            && !pending.iter().any(|submission| self.is_waiting_for(submission))
    }

    pub fn begin(&mut self, pending: &[Submission], now: i64) -> Result<(), Refusal> {
        if !self.can_begin(pending, now) {
            return Err(Refusal::NotWaiting);
        }
        self.has_begun = true;
        Ok(())
    }

    /// The organiser takes a finalist out of this final alone, or puts it back. In an assignment that
    /// is still possible after the final, for an appeal.
    pub fn set_dropped(
        &mut self,
        finalists: &mut [Finalist],
        entry: EntryId,
        is_dropped: bool,
        now: i64,
    ) -> Result<(), Refusal> {
        if self.assignment.is_none() || !self.has_standings {
            self.require(SeasonState::Playing, now, Refusal::NotPlaying)?;
        }
        let finalist =
            finalists.iter_mut().find(|finalist| finalist.entry.id == entry).ok_or(Refusal::Gone)?;
        if finalist.entry.is_builtin() {
            return Err(Refusal::Builtin);
        }
        if self.has_standings && finalist.is_dropped != is_dropped {
            if !is_dropped && !finalist.entry.may_play() {
                return Err(Refusal::Disabled);
            }
            self.set_outdated(true);
        }
        finalist.is_dropped = is_dropped;
        Ok(())
    }

    /// A worker has ranked the entries `ranked`. They must still be the ones that play.
    pub fn finish(
        &mut self,
        finalists: &mut [Finalist],
        ranked: &[EntryId],
        now: i64,
    ) -> Result<(), Refusal> {
        self.require(SeasonState::Playing, now, Refusal::NotPlaying)?;
        let playing = finalists.iter().filter(|finalist| self.is_played_by(finalist));
        if !playing.map(|finalist| &finalist.entry.id).eq(ranked) {
            return Err(Refusal::FinalistsChanged);
        }
        for finalist in finalists {
            finalist.is_dropped = !self.is_played_by(finalist);
        }
        self.has_standings = true;
        self.set_outdated(false);
        Ok(())
    }

    fn require(&self, state: SeasonState, now: i64, otherwise: Refusal) -> Result<(), Refusal> {
        if self.state(now) == state { Ok(()) } else { Err(otherwise) }
    }
}
