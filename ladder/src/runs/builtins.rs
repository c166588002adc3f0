//! What the built-ins score in the practice set. The site plays them once, when it starts.

use std::sync::Arc;
use std::time::Duration;

use labyrinth_daedalus::MazeKind;
use labyrinth_rules::{ByRole, Role};
use serde::Serialize;
use tokio::sync::SetOnce;
use utoipa::ToSchema;

use super::set::{self, Contestant};
use crate::settings::Settings;

/// How long a report waits for them, just after the site has started.
const PATIENCE: Duration = Duration::from_secs(20);
const MAX_MAZES: usize = 4;

/// The score of one built-in, in the games of a practice run.
#[derive(Clone, Serialize, ToSchema)]
pub(crate) struct BuiltinScore {
    pub name: String,
    /// The plain average of `means`.
    pub mean: f64,
    /// Its mean steps against each opponent, in the order of the run's `opponents`.
    pub means: Vec<f64>,
}

#[derive(Clone, Default)]
pub(crate) struct BuiltinScores(Arc<ByRole<SetOnce<Vec<BuiltinScore>>>>);

impl BuiltinScores {
    pub async fn play(self, settings: Arc<Settings>) {
        for role in Role::BOTH {
            let mut scores = Vec::new();
            for name in rivals(&settings, role) {
                match set::play(&settings, role, Contestant::Builtin(name)).await {
                    Ok(played) => {
                        let means: Vec<_> =
                            played.meetings.iter().map(|meeting| meeting.row.estimate.mean()).collect();
                        let mean = means.iter().sum::<f64>() / means.len() as f64;
                        scores.push(BuiltinScore { name: name.to_owned(), mean, means });
                    }
                    Err(error) => tracing::warn!(name, error = error.with_causes(), "runs will not show it"),
                }
            }
            scores.sort_by(|a, b| {
                let (should_be_low, should_be_high) = role.pair(a.mean, b.mean);
                should_be_low.total_cmp(&should_be_high)
            });
            _ = self.0[role].set(scores);
        }
    }

    /// The best first. There are none if they take long, as they do on very large mazes.
    pub async fn of(&self, role: Role) -> Vec<BuiltinScore> {
        tokio::time::timeout(PATIENCE, self.0[role].wait()).await.cloned().unwrap_or_default()
    }
}

/// A family has a size of its own, and a Daedalus who adapts needs more games than a run has.
fn rivals(settings: &Settings, role: Role) -> Vec<&str> {
    let mut names = settings.builtins(role);
    if role == Role::Daedalus {
        names.retain(|name| matches!(name.parse(), Ok(MazeKind::Fixed(_))));
        names.truncate(MAX_MAZES);
    }
    names
}
