//! The jobs and results of a store in memory, so that a repeated report reads only what is new.

use std::collections::HashMap;

use labyrinth_rules::{ByRole, Role};
use sqlx::SqlitePool;

use super::Version;
use super::entry::Entry;
use super::grading::Grading;
use super::participant::EntryFacts;
use super::plan::JobKey;
use super::store::{JobRow, ResultRow, fact};
use crate::course::GradeBook;
use crate::job::JobResult;
use crate::ranking::{Entrant, PairingId, PairingSummary, RankingRules, Report, rank};

type Facts = HashMap<String, String>;

#[derive(Debug, Default)]
pub(super) struct Snapshot {
    facts: Facts,
    /// In the order of play.
    jobs: Vec<StoredJob>,
    entrants: [Vec<Entrant>; 2],
    /// What the store says of each entry, in the order of the file.
    entries: ByRole<Vec<(Entry, EntryFacts)>>,
    has_own_step_limit: bool,
    seed: Option<u64>,
    results: HashMap<i64, JobResult>,
    /// `None` when it must be computed again.
    report: Option<Report>,
}

#[derive(Debug)]
struct StoredJob {
    id: i64,
    /// The indexes of its Icarus and its Daedalus, where it has them.
    sides: [Option<usize>; 2],
    is_check: bool,
}

/// What a store holds and a [`Snapshot`] does not.
pub(super) struct Changes {
    /// All facts and jobs, if another run has begun.
    new_run: Option<(Facts, Vec<(i64, JobKey)>)>,
    results: Vec<(i64, JobResult)>,
}

impl Snapshot {
    pub(super) async fn read_changes(&self, pool: SqlitePool) -> sqlx::Result<Changes> {
        let mut transaction = pool.begin().await?;
        let select = sqlx::query_scalar("SELECT value FROM facts WHERE name = $1").bind(fact::RUN_ID);
        let run_id: Option<String> = select.fetch_optional(&mut *transaction).await?;

        let mut new_run = None;
        let mut wanted: Vec<_> =
            self.jobs.iter().map(|job| job.id).filter(|id| !self.results.contains_key(id)).collect();
        if self.jobs.is_empty() || run_id.as_deref() != self.fact(fact::RUN_ID) {
            let facts = sqlx::query_as("SELECT name, value FROM facts").fetch_all(&mut *transaction).await?;
            let select = sqlx::query_as("SELECT id, spec FROM jobs WHERE place IS NOT NULL ORDER BY place");
            let rows: Vec<JobRow> = select.fetch_all(&mut *transaction).await?;
            wanted = rows.iter().map(|row| row.id).collect();
            let jobs = rows.iter().map(|row| Ok((row.id, row.key()?))).collect::<sqlx::Result<_>>()?;
            new_run = Some((Facts::from_iter(facts), jobs));
        }

        let wanted = serde_json::Value::from(wanted).to_string();
        let rows: Vec<ResultRow> =
            sqlx::query_as(ResultRow::SELECT).bind(wanted).fetch_all(&mut *transaction).await?;
        transaction.commit().await?;
        let results =
            rows.into_iter().map(|row| Ok((row.id, row.into_result()?))).collect::<sqlx::Result<_>>()?;
        Ok(Changes { new_run, results })
    }

    pub(super) fn apply(&mut self, changes: Changes) {
        if let Some((facts, jobs)) = changes.new_run {
            *self = Self { facts, seed: jobs.first().map(|(_, key)| key.seed), ..Self::default() };
            self.has_own_step_limit = jobs.iter().any(|(_, key)| key.max_steps.is_some());
            self.set_jobs(jobs);
        }
        if !changes.results.is_empty() {
            self.results.extend(changes.results);
            self.report = None;
        }
    }

    pub(super) fn fact(&self, name: &str) -> Option<&str> {
        self.facts.get(name).map(String::as_str)
    }

    /// There is none before the first run.
    pub(super) fn report(&mut self) -> Option<Report> {
        if self.report.is_none() && !self.jobs.is_empty() {
            self.report = Some(self.rank());
        }
        self.report.clone()
    }

    pub(super) fn grades(&self, report: &Report) -> GradeBook {
        let settings =
            self.fact(fact::COURSE).and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default();
        let entries = ByRole::from_fn(|role| &self.entries[role][..]);
        Grading { report, settings, entries, has_own_step_limit: self.has_own_step_limit }.grade_book()
    }

    pub(super) fn versions(&self) -> Vec<(Role, String, Version)> {
        let mut versions = Vec::new();
        for role in Role::BOTH {
            for (entry, facts) in &self.entries[role] {
                versions
                    .extend(facts.versions.iter().map(|version| (role, entry.name.clone(), version.clone())));
            }
        }
        versions
    }

    fn set_jobs(&mut self, mut jobs: Vec<(i64, JobKey)>) {
        // Pairings first, so that the entries get their indexes in the order of the file.
        jobs.sort_by_key(|(_, key)| key.icarus.is_none() || key.daedalus.is_none());
        let mut indexes = HashMap::new();
        for (id, key) in jobs {
            let sides =
                [(Role::Icarus, key.icarus), (Role::Daedalus, key.daedalus)].map(|(side, identity)| {
                    let entry = identity?.entry;
                    Some(
                        *indexes
                            .entry((side.word(), entry.name.clone()))
                            .or_insert_with(|| self.add_entrant(side, &entry)),
                    )
                });
            self.jobs.push(StoredJob { id, sides, is_check: key.is_check });
        }
        // The order of play differs from the file's where teams do not meet.
        for role in Role::BOTH {
            self.entries[role].sort_by_key(|(_, facts)| facts.place);
        }
    }

    /// Returns its index.
    fn add_entrant(&mut self, side: Role, entry: &Entry) -> usize {
        let json = self.fact(&fact::entry(side.word(), &entry.name));
        let facts: EntryFacts = json.and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default();
        let entrants = &mut self.entrants[side as usize];
        entrants.push(Entrant {
            commit: facts.commit.clone(),
            build_log: facts.build_log.clone(),
            team: entry.team.clone(),
            is_family: entry.family().is_some() || (facts.is_baseline && side == Role::Icarus),
            is_mark: entry.counts == Some(false),
            ..Entrant::new(&entry.name, entry.is_outside())
        });
        self.entries[side].push((entry.clone(), facts));
        entrants.len() - 1
    }

    fn rank(&self) -> Report {
        let [mut bots, mut builders] = self.entrants.clone();
        let (mut pairings, mut pending_audits) = (Vec::new(), Vec::new());
        for job in &self.jobs {
            match (job.sides, self.results.get(&job.id)) {
                ([Some(icarus), Some(daedalus)], Some(JobResult::Pairing(result))) => {
                    pairings.push(PairingSummary::new(PairingId(job.id), icarus, daedalus, Some(result)));
                }
                ([Some(icarus), Some(daedalus)], _) => {
                    pairings.push(PairingSummary::new(PairingId(job.id), icarus, daedalus, None))
                }
                ([Some(icarus), None], Some(result)) => bots[icarus].add_result(result),
                ([None, Some(daedalus)], Some(result)) => builders[daedalus].add_result(result),
                ([None, Some(daedalus)], None) if !job.is_check => {
                    pending_audits.push(builders[daedalus].name.clone())
                }
                _ => {}
            }
        }
        let rules = RankingRules { fair_hiding: self.fact(fact::FAIR_HIDING) != Some("false") };
        let complete = self.results.len() == self.jobs.len();
        let seed = self.seed.filter(|_| complete);
        Report { complete, seed, pending_audits, ..rank(&bots, &builders, &pairings, rules) }
    }
}
