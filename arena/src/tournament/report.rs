//! The two leaderboards and the table of pairings.

use std::collections::HashSet;

use serde::Serialize;

use super::job::{JobResult, PairingResult};
use super::ranking::Pooled;
use super::store::Listed;
use crate::audit::Audit;
use crate::stats::Groups;
use crate::{Fault, FaultKind, FaultLog, Method};

/// The results of a tournament as it was last run. Names and details are users' text.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The bots, best first: fewer steps are better.
    pub icarus: Vec<Standing>,
    /// The maze builders, best first: more steps are better.
    pub daedalus: Vec<Standing>,
    /// Every pairing, in the order of the file.
    pub pairings: Vec<PairingReport>,
    /// Whether every pairing and audit is finished. Until then, the rankings compare unlike with unlike.
    pub complete: bool,
    /// Whether the tournament file has changed since it was last run.
    pub outdated: bool,
    /// The seed, once the tournament is complete. It gives away the mazes of entries that are added later.
    #[serde(skip)]
    pub seed: Option<u64>,
}

/// One entry on a leaderboard.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// Its name.
    pub name: String,
    /// One more than the number of entries significantly better. None if it never started, or has no game yet.
    pub rank: Option<u64>,
    /// The mean cost of its games.
    pub mean: Option<f64>,
    /// The half-width of the mean's 95% interval.
    pub ci95: Option<f64>,
    /// The games in the mean.
    pub games: u64,
    /// Those in which the treasure was not reached, apart from void ones.
    pub unsolved: u64,
    /// Whether it was tried, and never made contact.
    pub never_started: bool,
    /// The kinds of its faults in any pairing.
    pub faults: Vec<FaultKind>,
    /// For a Daedalus, once it is audited.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub audit: Option<AuditReport>,
}

/// The audit of a Daedalus.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AuditReport {
    /// A few words for a table.
    pub verdict: &'static str,
    /// The evidence. None if the server failed before there was any.
    #[serde(flatten)]
    pub details: Option<Audit>,
}

/// One Icarus against one Daedalus.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PairingReport {
    /// What [`Results`](super::Results) knows it by.
    pub id: i64,
    /// The name of its Icarus.
    pub icarus: String,
    /// The name of its Daedalus.
    pub daedalus: String,
    /// How its games were scored. None until it is finished.
    pub method: Option<Method>,
    /// The games that count for Icarus.
    pub games: u64,
    /// Those in which he reached the treasure.
    pub solved: u64,
    /// The rest.
    pub unsolved: u64,
    /// Further games, which Daedalus spoilt. Each scores 0 for him.
    pub void: u64,
    /// The mean cost for Icarus.
    pub mean: Option<f64>,
    /// The half-width of its 95% interval.
    pub ci95: Option<f64>,
    /// What Icarus did wrong.
    pub icarus_faults: Vec<Fault>,
    /// What Daedalus did wrong.
    pub daedalus_faults: Vec<Fault>,
}

/// A finished pairing as one of its sides sees it.
struct View<'a> {
    name: &'a str,
    opponent: &'a str,
    costs: &'a Groups,
    conduct: &'a FaultLog,
    unsolved: u64,
}

impl Report {
    pub(super) fn new(listed: &[Listed], outdated: bool) -> Self {
        let (mut pairings, mut of_icarus, mut of_daedalus) = (Vec::new(), Vec::new(), Vec::new());
        for Listed { id, job, result } in listed {
            let Some(icarus) = &job.icarus else { continue };
            let (icarus, daedalus) = (&icarus.entry.name, &job.daedalus.entry.name);
            let result = match result {
                Some(JobResult::Pairing(result)) => Some(&**result),
                _ => None,
            };
            pairings.push(PairingReport::new(*id, icarus, daedalus, result));
            if let Some(result @ &PairingResult { unsolved, .. }) = result {
                of_icarus.push(View {
                    name: icarus,
                    opponent: daedalus,
                    costs: &result.for_icarus,
                    conduct: &result.icarus,
                    unsolved,
                });
                of_daedalus.push(View {
                    name: daedalus,
                    opponent: icarus,
                    costs: &result.for_daedalus,
                    conduct: &result.daedalus,
                    unsolved,
                });
            }
        }
        let (absent_bots, absent_servers) = (never_started(&of_icarus), never_started(&of_daedalus));
        let icarus = leaderboard(
            pairings.iter().map(|pairing| &pairing.icarus),
            &of_icarus,
            [&absent_bots, &absent_servers],
            1.0,
        );
        let mut daedalus = leaderboard(
            pairings.iter().map(|pairing| &pairing.daedalus),
            &of_daedalus,
            [&absent_servers, &absent_bots],
            -1.0,
        );
        for standing in &mut daedalus {
            let mut own = listed.iter().filter(|each| each.job.daedalus.entry.name == standing.name);
            standing.audit = own.find_map(|each| match each.result.as_ref()? {
                JobResult::Audit(audit) => {
                    Some(AuditReport { verdict: audit.verdict(), details: Some(audit.clone()) })
                }
                JobResult::AuditFailed(_) => {
                    Some(AuditReport { verdict: "could not be audited", details: None })
                }
                JobResult::Pairing(_) => None,
            });
        }
        let complete = listed.iter().all(|each| each.result.is_some());
        Self {
            icarus,
            daedalus,
            pairings,
            complete,
            outdated,
            seed: listed.first().filter(|_| complete).map(|first| first.job.seed),
        }
    }
}

impl PairingReport {
    fn new(id: i64, icarus: &str, daedalus: &str, result: Option<&PairingResult>) -> Self {
        let estimate = result.and_then(|result| result.for_icarus.estimate());
        let (games, unsolved) = result.map_or((0, 0), |result| (result.for_icarus.games(), result.unsolved));
        Self {
            id,
            icarus: icarus.to_owned(),
            daedalus: daedalus.to_owned(),
            method: result.map(|result| result.method),
            games,
            solved: games - unsolved,
            unsolved,
            void: result.map_or(0, |result| result.for_daedalus.games() - games),
            mean: estimate.map(|estimate| estimate.mean()),
            ci95: estimate.and_then(|estimate| estimate.ci95()),
            icarus_faults: result.map(|result| result.icarus.faults.clone()).unwrap_or_default(),
            daedalus_faults: result.map(|result| result.daedalus.faults.clone()).unwrap_or_default(),
        }
    }
}

fn never_started<'a>(views: &[View<'a>]) -> HashSet<&'a str> {
    let named = |test: fn(&FaultLog) -> bool| {
        views.iter().filter(|view| test(view.conduct)).map(|view| view.name).collect::<HashSet<_>>()
    };
    &named(FaultLog::failed_to_start) - &named(|conduct| conduct.started)
}

/// An entry that never started gives its opponents no games, and has none itself.
fn leaderboard<'a>(
    names: impl Iterator<Item = &'a String>,
    views: &[View<'_>],
    [absent, absent_opponents]: [&HashSet<&str>; 2],
    sign: f64,
) -> Vec<Standing> {
    let mut seen = HashSet::new();
    let unranked = |name: &String| {
        let own: Vec<_> = views.iter().filter(|view| view.name == name).collect();
        let never_started = absent.contains(name.as_str());
        let counted: Vec<_> =
            own.iter().filter(|view| !never_started && !absent_opponents.contains(view.opponent)).collect();
        let pooled = Pooled::of(&counted.iter().map(|view| view.costs).collect::<Vec<_>>());
        let estimate = pooled.as_ref().map(Pooled::estimate);
        let mut faults = Vec::new();
        for fault in own.iter().flat_map(|view| &view.conduct.faults) {
            if !faults.contains(&fault.kind) {
                faults.push(fault.kind);
            }
        }
        let standing = Standing {
            name: name.clone(),
            rank: None,
            mean: estimate.map(|estimate| estimate.mean()),
            ci95: estimate.and_then(|estimate| estimate.ci95()),
            games: counted.iter().map(|view| view.costs.games()).sum(),
            unsolved: counted.iter().map(|view| view.unsolved).sum(),
            never_started,
            faults,
            audit: None,
        };
        (standing, pooled)
    };
    let (mut standings, pooled): (Vec<_>, Vec<_>) =
        names.filter(|&name| seen.insert(name)).map(unranked).unzip();
    let ranked: Vec<_> = pooled.iter().flatten().collect();
    for (standing, pooled) in standings.iter_mut().zip(&pooled) {
        standing.rank = pooled.as_ref().map(|pooled| pooled.rank(&ranked, sign));
    }
    let order =
        |standing: &Standing| (standing.rank.unwrap_or(u64::MAX), standing.mean.unwrap_or(0.0) * sign);
    standings.sort_by(|a, b| order(a).0.cmp(&order(b).0).then(order(a).1.total_cmp(&order(b).1)));
    standings
}
