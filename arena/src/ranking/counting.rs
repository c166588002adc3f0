//! Which pairings count, and who can have a rank. An opponent counts for all entries of the other side, or for none.
//!
//! Leaving out single games would let a Daedalus lift a bot by failing in its bad games. Charging
//! them to the bot would let him lift it by failing against its rivals.

use labyrinth_rules::{ByRole, Role};

use super::{AuditReport, Entrant, Met, RankingRules};
use crate::audit::PlacementTest;

/// What follows from one entry's own results.
#[derive(Clone, Debug, Default)]
pub(super) struct Admission {
    /// Why its games count for no opponent.
    pub(super) left_out: Option<&'static str>,
    /// Why it has no rank, although it may have a mean.
    pub(super) unranked: Option<&'static str>,
    pub(super) is_dishonest: bool,
    pub(super) audit: Option<AuditReport>,
}

/// One for each entrant. `met` has each one's finished pairings.
pub(super) fn admit(
    entrants: &ByRole<&[Entrant]>,
    met: &ByRole<Vec<Vec<Met<'_>>>>,
    rules: RankingRules,
) -> ByRole<Vec<Admission>> {
    let bots = entrants.icarus.iter().zip(&met.icarus);
    let builders = entrants.daedalus.iter().zip(&met.daedalus);
    ByRole {
        icarus: bots.map(|(entrant, met)| admit_icarus(entrant, met)).collect(),
        daedalus: builders.map(|(entrant, met)| admit_daedalus(entrant, met, rules)).collect(),
    }
}

fn admit_icarus(entrant: &Entrant, met: &[Met<'_>]) -> Admission {
    let failed_to_start = met.iter().any(|met| met.result.failed_to_start(Role::Icarus));
    Admission {
        left_out: failed_to_start.then_some("it did not start"),
        unranked: entrant.is_family.then_some("it is a baseline of the scale of points"),
        ..Admission::default()
    }
}

fn admit_daedalus(entrant: &Entrant, met: &[Met<'_>], rules: RankingRules) -> Admission {
    let tests: Vec<&PlacementTest> = met.iter().filter_map(|met| met.result.placement.as_deref()).collect();
    let mut audit = AuditReport::with_ranked_games(entrant.audit.clone(), &tests);
    let details = audit.as_ref().and_then(|audit| audit.details.as_ref());
    let has_finding = details.is_some_and(|details| !details.findings.is_empty());
    let is_dishonest =
        has_finding && (rules.fair_hiding || details.is_some_and(|details| details.found_false_maze()));
    let is_unaudited = audit.as_ref().is_some_and(|audit| audit.verdict == AuditReport::FAILED);
    if let Some(audit) = audit.as_mut().filter(|_| has_finding && !is_dishonest) {
        audit.verdict = "hides unfairly, which is allowed";
    }

    let left_out = if is_dishonest && entrant.is_outside {
        Some("the audit found it dishonest")
    } else if met.iter().any(|met| met.result.failed_to_start(Role::Daedalus)) {
        Some("it did not start")
    } else if met.iter().any(|met| met.result.games(Role::Icarus) < met.result.games(Role::Daedalus)) {
        Some("it spoilt games")
    } else if is_unaudited {
        Some("its games could not be audited")
    } else if entrant.is_mark {
        Some("it is only a mark to beat")
    } else {
        None
    };
    let unranked = if is_dishonest {
        Some("the audit found it dishonest")
    } else if is_unaudited {
        Some("its games could not be audited")
    } else if entrant.is_family {
        Some("it is a house maze")
    } else if met.iter().any(|met| met.result.has_other_size) {
        Some("its mazes have another size than the others'")
    } else {
        None
    };
    Admission { left_out, unranked, is_dishonest, audit }
}
