//! What the pages and the API say of a submission.

use labyrinth_rules::Role;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::App;
use super::error::SiteResult;
use crate::ids::SubmissionId;
use crate::life::{Entry, State, Submission};
use crate::queue::WorkOrder;
use crate::scheduler::Pace;

#[derive(Serialize, Deserialize, ToSchema)]
pub(crate) struct SubmissionStatus {
    pub id: SubmissionId,
    pub state: State,
    /// Whether nothing is left to wait for.
    #[serde(default)]
    pub is_over: bool,
    /// What the state means, or what it waits for, if that is not plain.
    pub note: Option<String>,
    /// The commit that was fetched from a repository.
    pub commit: Option<String>,
    /// If it failed: why, and what to do.
    pub failure: Option<String>,
    /// Its entries that are in the standings.
    pub ranks: Vec<Placing>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub(crate) struct Placing {
    pub role: Role,
    pub rank: Option<u64>,
    /// The best and the worst place that luck allows.
    #[schema(value_type = Option<Vec<u64>>)]
    pub rank_range: Option<[u64; 2]>,
    /// How many entries have this role.
    pub entries: usize,
    pub mean: Option<f64>,
    /// The mean against the built-ins alone, once it has met them all.
    pub house_mean: Option<f64>,
    pub provisional: bool,
    /// The kinds of its faults in ranked games, and what its audit found.
    #[serde(default)]
    pub warnings: Vec<String>,
}

impl SubmissionStatus {
    /// `entries` are those of the submission.
    pub(super) fn of(app: &App, submission: &Submission, entries: &[Entry]) -> Self {
        let (published, activity) = (app.live.published(), app.live.activity());
        let state = submission.state(entries, |entry| published.place(entry), activity.has_workers);
        let mut ranks = Vec::new();
        for entry in entries.iter().filter(|entry| entry.is_on_ladder()) {
            let Some(row) = published.row(entry) else { continue };
            ranks.push(Placing {
                role: entry.role,
                rank: row.rank,
                rank_range: row.rank_range,
                entries: published.standings.table(entry.role).len(),
                mean: row.mean,
                house_mean: row.house_mean,
                provisional: row.provisional,
                warnings: row.warnings().into_iter().map(str::to_owned).collect(),
            });
        }
        ranks.sort_by_key(|placing| placing.role);
        let pace = activity.pace(|order| match order {
            WorkOrder::Prepare { submission: id } => id == submission.id,
            WorkOrder::Play(key) => {
                entries.iter().any(|entry| [key.icarus, key.daedalus].contains(&entry.id))
            }
            WorkOrder::Practise { .. } | WorkOrder::Run { .. } | WorkOrder::Conclude { .. } => false,
        });
        Self {
            id: submission.id,
            state,
            is_over: state.is_over(),
            note: note(submission, state, pace),
            commit: submission.git_commit.clone(),
            failure: submission.failure.clone().filter(|_| state == State::Failed),
            ranks,
        }
    }
}

fn note(submission: &Submission, state: State, pace: Pace) -> Option<String> {
    let note = match (state, pace) {
        (State::Ranked | State::Failed, _) => return None,
        (State::Unranked, _) => "It has played, and the rules give it no rank. Its bot's page says why.",
        (State::HandedIn, _) => "It has passed its checks, and is the version that its assignment grades.",
        (State::Disabled, _) if submission.is_account_disabled => "The organiser has disabled its account.",
        (State::Disabled, _) => {
            "The organiser has disabled this entry. No version of it plays until the organiser enables it."
        }
        (State::Withdrawn, _) => "Its owner has withdrawn it.",
        (State::Replaced, _) => "A newer version has replaced it.",
        (State::Superseded, _) => {
            return Some(format!("Submission {} took its place in the queue.", submission.superseded_by?));
        }
        (_, Pace::NoWorker) => "No worker is running. It goes on when the organiser starts one.",
        (_, Pace::Parked) => {
            "A job keeps failing on our side. It goes on when the organiser has seen to that."
        }
        (_, Pace::Working) => return None,
    };
    Some(note.to_owned())
}

/// Each of `submissions` with its state.
pub(super) async fn with_states(
    app: &App,
    submissions: Vec<Submission>,
) -> SiteResult<Vec<(Submission, State)>> {
    let ids: Vec<_> = submissions.iter().map(|submission| submission.id).collect();
    let entries = app.store.entries_of_submissions(&ids).await?;
    let (published, has_workers) = (app.live.published(), app.live.activity().has_workers);
    let mut listed = Vec::new();
    for submission in submissions {
        let state = submission.state(&entries, |entry| published.place(entry), has_workers);
        listed.push((submission, state));
    }
    Ok(listed)
}
