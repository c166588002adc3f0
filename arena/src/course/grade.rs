//! One student's grade for one entry.

use labyrinth_rules::Role;

use super::{Moment, Points, Student};
use crate::ranking::Standing;

/// How far an entry has come on its way to points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Status {
    /// It has played, and has points.
    Graded,
    /// Nothing was handed in. It earns 0.
    Missing,
    /// Something was handed in, but it never played, or it was dishonest. It earns 0.
    Failed,
    /// Its points are not known yet.
    #[default]
    Pending,
}

impl Status {
    /// The name in lower case, as the grades have it.
    pub const fn word(self) -> &'static str {
        match self {
            Self::Graded => "graded",
            Self::Missing => "missing",
            Self::Failed => "failed",
            Self::Pending => "pending",
        }
    }
}

/// One row of a [`GradeBook`](super::GradeBook). Each member of a team has a row with the same results.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Grade {
    /// Who gets it.
    pub student: Student,
    /// The name of the entry that earned it.
    pub entry: String,
    /// The side that the entry plays, if there is an entry.
    pub role: Option<Role>,
    /// Whether the entry has played.
    pub status: Status,
    /// Why the status is not [`Status::Graded`].
    pub reason: String,
    /// What the entry's house score earns, before the penalty.
    pub points: Option<Points>,
    /// The entry's mean steps against the organiser's own opponents.
    pub house_mean: Option<f64>,
    /// What the baselines scored and earn, as [`Scale::describe`](super::Scale::describe) gives it.
    pub scale: String,
    /// Until when its author may hand in, in a tournament that has a deadline.
    pub deadline: Option<Moment>,
    /// The days that had begun after its deadline when it was handed in.
    pub days_late: u32,
    /// The points that those days cost.
    pub penalty: f64,
    /// The commit or the digest of the files that were graded.
    pub version: String,
    /// When that version was handed in.
    pub version_time: String,
    /// The entry's place by mean.
    pub rank: Option<u64>,
    /// The best and the worst place that luck allows.
    pub rank_range: Option<[u64; 2]>,
    /// The entry's mean steps against all opponents that count.
    pub mean: Option<f64>,
    /// The half-width of that mean's 95% interval.
    pub ci95: Option<f64>,
    /// The games in the mean.
    pub games: u64,
    /// The games in the mean in which the treasure was not reached.
    pub unsolved: u64,
    /// The labels of the entry's faults, with commas between them.
    pub faults: String,
    /// The verdict of its audit, for a Daedalus.
    pub audit: String,
    /// The commit that was played, for an entry from a git repository.
    pub commit: String,
    /// The mean milliseconds that the entry took for a move.
    pub ms_per_move: Option<f64>,
}

impl Grade {
    /// A pending grade that has the results of `standing`, and no student yet.
    pub fn of_standing(role: Role, standing: &Standing) -> Self {
        Self {
            entry: standing.name.clone(),
            role: Some(role),
            house_mean: standing.house_mean,
            rank: standing.rank,
            rank_range: standing.rank_range,
            mean: standing.mean,
            ci95: standing.ci95,
            games: standing.games,
            unsolved: standing.unsolved,
            faults: standing.faults.iter().map(|kind| kind.label()).collect::<Vec<_>>().join(", "),
            audit: standing.audit.as_ref().map_or("", |audit| audit.verdict).to_owned(),
            commit: standing.commit.clone().unwrap_or_default(),
            ms_per_move: standing.time_per_move.map(|time| time.as_secs_f64() * 1e3),
            ..Self::default()
        }
    }

    /// The points that go into the grade book: after the penalty, and never below 0. A pending grade has none.
    pub fn final_points(&self) -> Option<f64> {
        match self.status {
            Status::Missing | Status::Failed => Some(0.0),
            Status::Graded => Some((self.points?.value - self.penalty).max(0.0)),
            Status::Pending => None,
        }
    }

    /// How the points came about, in a sentence or two for the student.
    pub fn explanation(&self, out_of: f64) -> String {
        let mut text = match (self.status, self.points) {
            (Status::Graded, Some(Points { value, ci95 })) => {
                let luck = ci95.map(|ci95| format!(" ± {ci95:.2}")).unwrap_or_default();
                let steps = self.house_mean.map(|steps| format!(" for a house score of {steps:.2} steps"));
                format!("{value:.2}{luck} of {out_of} points{}.", steps.unwrap_or_default())
            }
            (Status::Missing | Status::Failed, _) => {
                format!("0 points: {}.", self.reason.trim_end_matches('.'))
            }
            _ => format!("No points yet: {}.", self.reason.trim_end_matches('.')),
        };
        if self.status == Status::Graded && self.penalty > 0.0 {
            let days = if self.days_late == 1 { "day costs" } else { "days cost" };
            text += &format!(" {} late {days} {:.2} of them.", self.days_late, self.penalty);
        }
        if !self.scale.is_empty() {
            text += &format!(" On the scale, {}.", self.scale);
        }
        text
    }
}
