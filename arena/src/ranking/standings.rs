//! The leaderboard of one side.

use std::collections::BTreeMap;
use std::sync::Arc;

use labyrinth_rules::Role;

use super::counting::Admission;
use super::places::{merit, places};
use super::teams::{Expectations, Means, average};
use super::{Adjustment, Entrant, Met, Standing};
use crate::stats::{Deviations, Sample, Spread};

/// The key of the part of a sample that holds all pairings without habits.
const WITHOUT_HABITS: usize = usize::MAX;
/// The key of the part that holds all pairings of a Daedalus with habits. Every bot meets the same ones.
const SAME_HABITS: usize = usize::MAX - 1;

/// One side's entries, or their opponents.
pub(super) struct Field<'a> {
    pub(super) entrants: &'a [Entrant],
    pub(super) admissions: &'a [Admission],
}

struct Leaderboard<'a> {
    role: Role,
    opponents: Field<'a>,
    opponent_names: Vec<Arc<str>>,
}

/// The standings of `own`, in their order. `met` has each one's finished pairings.
pub(super) fn standings(
    role: Role,
    own: Field<'_>,
    opponents: Field<'_>,
    met: &[Vec<Met<'_>>],
) -> Vec<Standing> {
    let opponent_names = opponents.entrants.iter().map(|opponent| opponent.name.as_str().into()).collect();
    let board = Leaderboard { role, opponents, opponent_names };
    let means_of = |index: usize| board.means(&board.counted(&met[index]));
    let expectations = Expectations::new(own.entrants, board.opponents.entrants, means_of);

    let (mut standings, mut ranked) = (Vec::new(), Vec::new());
    for (index, (entrant, admission)) in own.entrants.iter().zip(own.admissions).enumerate() {
        let (standing, sample) = board.standing(entrant, admission, &met[index], expectations.as_ref());
        standings.push(standing);
        if admission.unranked.is_none() {
            ranked.extend(sample.map(|sample| (index, sample)));
        }
    }
    let samples: Vec<_> = ranked.iter().map(|(_, sample)| sample).collect();
    for ((index, _), place) in ranked.iter().zip(places(role, &samples)) {
        (standings[*index].rank, standings[*index].rank_range) = (Some(place.rank), Some(place.range));
    }
    standings
}

/// Puts the ranked entries first, and the better before the worse.
pub(super) fn sort(role: Role, standings: &mut [Standing]) {
    let rank = |standing: &Standing| standing.rank.unwrap_or(u64::MAX);
    let merit = |standing: &Standing| standing.mean.map_or(f64::MIN, |mean| merit(role, mean));
    standings.sort_by(|a, b| rank(a).cmp(&rank(b)).then(merit(b).total_cmp(&merit(a))));
}

impl Leaderboard<'_> {
    /// The standing of one entry without its place, and its sample if it has a game that counts.
    fn standing(
        &self,
        entrant: &Entrant,
        admission: &Admission,
        met: &[Met<'_>],
        expectations: Option<&Expectations<'_>>,
    ) -> (Standing, Option<Sample>) {
        let role = self.role;
        let never_started = met.iter().any(|met| met.result.failed_to_start(role))
            && !met.iter().any(|met| met.result.has_started(role));
        let played = if never_started { Vec::new() } else { self.counted(met) };
        let means = self.means(&played);
        let counted = expectations
            .and_then(|expectations| expectations.counted(&means))
            .unwrap_or_else(|| means.clone());
        // A capped pairing counts the same whatever its luck.
        let varies = |met: &Met<'_>| counted[met.opponent] == means[met.opponent];
        let sample = self.sample(&played, varies).zip(average(counted.iter().flatten().copied()));
        let sample = sample.map(|(sample, mean)| sample.with_mean(mean));

        let is_house = |opponent: usize| !self.opponents.entrants[opponent].is_outside;
        let (house, entrants): (Vec<_>, Vec<_>) = (0..means.len())
            .filter(|&opponent| self.counts(opponent))
            .partition(|&opponent| is_house(opponent));
        let against_house: Vec<_> = played.iter().copied().filter(|met| is_house(met.opponent)).collect();
        let house_sample =
            self.sample(&against_house, |_| true).filter(|_| against_house.len() == house.len());

        let mut faults = Vec::new();
        for &kind in met.iter().flat_map(|met| met.result.faults(role)) {
            if !faults.contains(&kind) {
                faults.push(kind);
            }
        }
        let standing = Standing {
            name: entrant.name.clone(),
            mean: sample.as_ref().map(Sample::mean),
            ci95: sample.as_ref().and_then(Sample::ci95),
            house_mean: house_sample.as_ref().map(Sample::mean),
            house_ci95: house_sample.as_ref().and_then(Sample::ci95),
            entrants_mean: average(entrants.into_iter().filter_map(|opponent| counted[opponent])),
            adjustments: self.adjustments(&means, &counted),
            games: played.iter().map(|met| met.result.games(role)).sum(),
            unsolved: played.iter().map(|met| met.result.unsolved()).sum(),
            never_started,
            faults,
            audit: admission.audit.clone(),
            dishonest: admission.is_dishonest,
            house: entrant.is_family,
            unranked: admission.unranked,
            left_out: admission.left_out,
            commit: entrant.commit.clone(),
            build_log: entrant.build_log.clone(),
            checks: entrant.checks.clone(),
            ..Standing::default()
        };
        (standing, sample)
    }

    fn counts(&self, opponent: usize) -> bool {
        self.opponents.admissions[opponent].left_out.is_none()
    }

    /// The pairings that count.
    fn counted<'a>(&self, met: &[Met<'a>]) -> Vec<Met<'a>> {
        met.iter()
            .copied()
            .filter(|met| self.counts(met.opponent) && met.result.mean(self.role).is_some())
            .collect()
    }

    fn means(&self, played: &[Met<'_>]) -> Means {
        let mut means = vec![None; self.opponents.entrants.len()];
        for met in played {
            means[met.opponent] = met.result.mean(self.role);
        }
        means
    }

    /// The plain average of `played`, with the luck of those pairings that `varies` accepts.
    fn sample(&self, played: &[Met<'_>], varies: impl Fn(&Met<'_>) -> bool) -> Option<Sample> {
        let (mut means, mut parts, mut without_habits) = (Vec::new(), BTreeMap::new(), Vec::new());
        let mut with_same_habits = Vec::new();
        for met in played {
            means.push((met.result.mean(self.role)?, met.result.losses(self.role)));
            let games = met.result.deviations(self.role);
            match &met.result.runs {
                _ if !varies(met) => {}
                Some(runs) if self.role == Role::Icarus => {
                    parts.insert(met.opponent, Spread { games: games.clone(), runs: (**runs).clone() });
                }
                Some(runs) => with_same_habits.push((games, &**runs)),
                None => without_habits.push(games),
            }
        }
        if !with_same_habits.is_empty() {
            parts.insert(SAME_HABITS, Spread::sum(&with_same_habits));
        }
        if !without_habits.is_empty() {
            parts.insert(
                WITHOUT_HABITS,
                Spread { games: Deviations::sum(&without_habits), ..Spread::default() },
            );
        }
        Sample::average(&means, parts)
    }

    fn adjustments(&self, means: &Means, counted: &Means) -> Vec<Adjustment> {
        let adjusted = (0..means.len()).filter(|&opponent| counted[opponent] != means[opponent]);
        let describe = |opponent: usize| Adjustment {
            opponent: self.opponent_names[opponent].clone(),
            played: means[opponent],
            counted: counted[opponent],
        };
        adjusted.map(describe).collect()
    }
}
