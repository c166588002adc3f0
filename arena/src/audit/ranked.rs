//! The audit of the games that count. A server could tell a separate audit from ranked play, and cheat only there.

use labyrinth_maze::Size;
use serde::{Deserialize, Serialize};

use super::evidence::{self, KnownSize};
use super::trace::Traces;
use super::{Audit, MAX_TRACED_STEPS};
use crate::play::PlayedGame;

/// What the games of one pairing show of where a server hides the treasure. Stores keep its JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PlacementTest {
    games: u64,
    size: (u32, u32),
    /// The logarithm of the strongest likelihood ratio over its threshold. Above 0, it is a finding.
    surplus: f64,
    findings: Vec<String>,
}

impl PlacementTest {
    /// The audit that all `tests` of one server add up to, if there are any.
    ///
    /// The pairings may have had the same games, so their evidence can't be multiplied. The mean of
    /// likelihood ratios is valid however they depend on each other (Vovk and Wang, "E-values", 2021).
    pub(crate) fn combine(tests: &[&Self]) -> Option<Audit> {
        let strongest = tests.iter().max_by(|a, b| a.surplus.total_cmp(&b.surplus))?;
        let ratio = tests.iter().map(|test| libm::exp(test.surplus)).sum::<f64>() / tests.len() as f64;
        let findings = if ratio > 1.0 { strongest.findings.clone() } else { Vec::new() };
        let games = tests.iter().map(|test| test.games).sum();
        Some(Audit {
            games,
            distinct_games: games,
            size: Some(strongest.size),
            findings,
            detectable: Vec::new(),
        })
    }
}

/// Takes the games of a pairing as they end, and tests them.
pub(crate) struct PlacementWatch {
    /// The size that the server was told.
    size: Size,
    traces: Traces,
    /// One for each batch of games that has filled the memory for traces.
    tests: Vec<PlacementTest>,
}

impl PlacementWatch {
    pub(crate) fn new(size: Size) -> Self {
        Self { size, traces: Traces::default(), tests: Vec::new() }
    }

    pub(crate) fn add(&mut self, played: PlayedGame) {
        self.traces.add(played);
        if self.traces.steps() >= MAX_TRACED_STEPS {
            self.test_batch();
        }
    }

    /// There is no test if no move was made.
    pub(crate) fn finish(mut self) -> Option<PlacementTest> {
        self.test_batch();
        let (batches, games) = (self.tests.len() as f64, self.tests.iter().map(|test| test.games).sum());
        let strongest = self.tests.into_iter().max_by(|a, b| a.surplus.total_cmp(&b.surplus))?;
        Some(PlacementTest { games, surplus: strongest.surplus - libm::log(batches), ..strongest })
    }

    fn test_batch(&mut self) {
        let traces = std::mem::take(&mut self.traces);
        if traces.steps() == 0 {
            return;
        }
        // Repeated games are evidence here, since a few chosen games are a way to cheat.
        let (seen, told) = (evidence::size_seen(traces.all()), (self.size.width(), self.size.height()));
        let (size, known) = if seen == told || !traces.are_cut_short() {
            (seen, KnownSize::Exact)
        } else {
            (told, KnownSize::AtMost)
        };
        let mut audit = Audit::default();
        let surplus = evidence::test_placement(traces.all(), size, known, &mut audit);
        self.tests.push(PlacementTest { games: traces.games(), size, surplus, findings: audit.findings });
    }
}
