//! The two lists of standings. The arena's ranking decides them.

mod breakdown;
mod roster;
mod scores;

use labyrinth_arena::FaultKind;
use labyrinth_arena::job::JobResult;
use labyrinth_arena::ranking::{self, Adjustment, Entrant, PairingId, PairingSummary, RankingRules, Report};
use labyrinth_daedalus::Family;
use labyrinth_rules::{ByRole, Role};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub(crate) use breakdown::Breakdown;
pub(crate) use roster::Roster;
pub(crate) use scores::{Meeting, Scores};

use crate::error::Result;
use crate::ids::{BoardId, EntryId, SeasonId};
use crate::life::Entry;
use crate::store::Store;
use crate::store::results::ResultKey;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Standings {
    #[serde(flatten)]
    pub rows: ByRole<Vec<Row>>,
    /// Whether every entry has met all its opponents, and no submission is waiting.
    pub complete: bool,
}

/// One entry, as in `arena report --json`.
#[derive(Clone, Debug, Serialize, Deserialize, utoipa::ToSchema)]
#[schema(as = Standing)]
pub(crate) struct Row {
    /// The name of its account, or of the built-in.
    pub name: String,
    /// Its place by mean. Only equal means share one.
    pub rank: Option<u64>,
    /// The best and the worst place that luck allows.
    #[schema(value_type = Option<Vec<u64>>)]
    pub rank_range: Option<[u64; 2]>,
    /// The plain average over the opponents that count.
    pub mean: Option<f64>,
    /// The half-width of the mean's 95% interval.
    pub ci95: Option<f64>,
    /// The average over the built-ins alone, once it has met them all. It can be compared across versions and time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub house_mean: Option<f64>,
    /// The half-width of its 95% interval.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub house_ci95: Option<f64>,
    /// The average over the accounts' entries.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entrants_mean: Option<f64>,
    /// The opponents that count as something else than what was played.
    #[serde(skip)]
    pub adjustments: Vec<Adjustment>,
    pub games: u64,
    pub unsolved: u64,
    #[schema(value_type = Vec<String>)]
    pub faults: Vec<FaultKind>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub audit: Option<Audit>,
    /// Whether it is a family of a suite, which has a size of its own and so no rank.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub house: bool,
    /// Why it can have no rank.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unranked: Option<String>,
    /// Why its games count for no opponent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub left_out: Option<String>,
    /// Whether it still has opponents to meet that were there before it.
    #[serde(default)]
    pub provisional: bool,
    #[serde(default)]
    pub builtin: bool,
    /// The id of this version.
    #[serde(default)]
    pub entry: EntryId,
    #[serde(flatten)]
    #[schema(ignore)]
    other_fields: Map<String, Value>,
}

#[derive(Clone, Debug, Serialize, Deserialize, utoipa::ToSchema)]
pub(crate) struct Audit {
    pub verdict: String,
    /// The evidence of dishonesty.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub findings: Option<Vec<String>>,
    #[serde(flatten)]
    #[schema(ignore)]
    other_fields: Map<String, Value>,
}

impl Row {
    /// The range of its rank, if luck allows more than one place.
    pub fn uncertain_range(&self) -> Option<[u64; 2]> {
        self.rank_range.filter(|[best, worst]| best != worst)
    }

    /// Short labels for what went wrong.
    pub fn warnings(&self) -> Vec<&str> {
        let finding = self.audit.as_ref().filter(|audit| !audit.evidence().is_empty());
        let faults = self.faults.iter().map(|fault| fault.label());
        finding.map(|audit| audit.verdict.as_str()).into_iter().chain(faults).collect()
    }
}

impl Audit {
    pub fn evidence(&self) -> &[String] {
        self.findings.as_deref().unwrap_or_default()
    }
}

impl Standings {
    pub fn row(&self, role: Role, name: &str) -> Option<&Row> {
        self.rows[role].iter().find(|row| row.name == name)
    }

    /// The rows that compete in `role`: all but the families of a suite.
    pub fn table(&self, role: Role) -> Vec<&Row> {
        self.rows[role].iter().filter(|row| !row.house).collect()
    }

    pub fn families(&self) -> Vec<&Row> {
        self.rows.daedalus.iter().filter(|row| row.house).collect()
    }

    /// Whether these are stored standings from before a rank was the place by mean.
    pub fn has_ranks_without_ranges(&self) -> bool {
        self.rows.icarus.iter().any(|row| row.rank.is_some() && row.rank_range.is_none())
    }

    /// Ranks the open ladder. This takes a moment on a large one.
    pub fn live(roster: &Roster, scores: &Scores) -> Result<Self> {
        let entries = ByRole::from_fn(|role| roster.ranked(role));
        let entrants = ByRole::from_fn(|role| -> Vec<_> {
            entries[role].iter().map(|entry| entrant(entry, scores.audit(entry.id))).collect()
        });
        let mut pairings = Vec::new();
        for (i, icarus) in entries.icarus.iter().enumerate() {
            for (d, daedalus) in entries.daedalus.iter().enumerate() {
                pairings.extend(scores.pairing(icarus.id, daedalus.id).map(|result| (i, d, result)));
            }
        }
        let report =
            ranking::rank_compact(&entrants.icarus, &entrants.daedalus, &pairings, RankingRules::default());
        Self::from_report(report, &entries, |entry| roster.is_provisional(entry, scores))
    }

    /// Ranks a final from its whole results, exactly as a tournament does.
    pub fn final_of(
        roster: &Roster,
        results: &FxHashMap<ResultKey, JobResult>,
        board: BoardId,
    ) -> Result<Self> {
        let entries = ByRole::from_fn(|role| roster.contenders(role).collect::<Vec<_>>());
        let entrants = ByRole::from_fn(|role| -> Vec<_> {
            entries[role]
                .iter()
                .map(|entry| entrant(entry, results.get(&ResultKey::audit(board, entry.id))))
                .collect()
        });
        let mut pairings = Vec::new();
        for (i, icarus) in entries.icarus.iter().enumerate() {
            for (d, daedalus) in entries.daedalus.iter().enumerate() {
                let key = ResultKey { board, icarus: icarus.id, daedalus: daedalus.id };
                if let Some(JobResult::Pairing(result)) = results.get(&key) {
                    pairings.push(PairingSummary::new(PairingId::default(), i, d, Some(result)));
                }
            }
        }
        let report = ranking::rank(&entrants.icarus, &entrants.daedalus, &pairings, RankingRules::default());
        Ok(Self { complete: true, ..Self::from_report(report, &entries, |_| false)? })
    }

    /// None until the season's final is over.
    pub async fn of_final(store: &Store, season: SeasonId) -> Result<Option<Self>> {
        Ok(store.final_standings(season).await?.map(|json| serde_json::from_str(&json)).transpose()?)
    }

    /// Goes through JSON, so that the rows have every field that a report has.
    fn from_report(
        report: Report,
        entries: &ByRole<Vec<&Entry>>,
        is_provisional: impl Fn(&Entry) -> bool,
    ) -> Result<Self> {
        let mut lists = ByRole { icarus: report.icarus, daedalus: report.daedalus };
        let mut rows: ByRole<Vec<Row>> = serde_json::from_value(serde_json::to_value(&lists)?)?;
        for role in Role::BOTH {
            let by_name: FxHashMap<_, _> = entries[role].iter().map(|entry| (&entry.name, entry)).collect();
            for (row, standing) in rows[role].iter_mut().zip(&mut lists[role]) {
                row.adjustments = std::mem::take(&mut standing.adjustments);
                let entry = by_name[&row.name];
                (row.entry, row.builtin, row.provisional) =
                    (entry.id, entry.is_builtin(), is_provisional(entry));
                // With many copies of a starter, these lists would grow with the square of a final.
                row.other_fields.remove("same_moves_as");
                // A fault's details can quote the program, which has seen secret mazes.
                row.audit.iter_mut().for_each(|audit| drop(audit.other_fields.remove("faults")));
            }
        }
        Ok(Self { rows, complete: false })
    }
}

fn entrant(entry: &Entry, audit: Option<&JobResult>) -> Entrant {
    let mut entrant = Entrant::new(&entry.name, !entry.is_builtin());
    entrant.is_family = entry.is_builtin() && entry.name.parse::<Family>().is_ok();
    entrant.is_mark = entry.is_mark;
    entrant.team = entry.account.map(|_| entry.name.clone());
    audit.into_iter().for_each(|audit| entrant.add_result(audit));
    entrant
}
