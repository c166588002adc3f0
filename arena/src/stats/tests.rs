//! Small cases whose right values can be worked out by hand, or read from a table of Student's t.

use labyrinth_protocol::Uncertainty;

use super::{Deviations, Estimate, Groups, Losses, Runs, Sample, Spread, group_of};

/// The normal quantile, times the root of the three unseen games.
const RARE: f64 = 1.9602 * 1.732_050_8;

#[track_caller]
fn assert_near(found: impl Into<Option<f64>>, expected: f64) {
    let found = found.into().unwrap();
    assert!((found - expected).abs() < 2e-3, "{found} is not {expected}");
}

fn deviations(costs: &[f64]) -> Deviations {
    Groups::of(costs, |game| game).deviations()
}

fn ci95(deviations: &Deviations) -> Option<f64> {
    deviations.minus(&Deviations::default()).half_width(1)
}

/// The average over several kinds of maze, each under its key. A game that costs `limit` is lost.
fn sample(kinds: &[(usize, &[f64])], limit: Option<u32>) -> Sample {
    let mean = |&(_, costs): &(usize, &[f64])| {
        let unsolved = costs.iter().filter(|&&cost| Some(cost) == limit.map(f64::from)).count() as u64;
        let losses = Losses { games: costs.len() as u64, unsolved, cost: limit };
        (costs.iter().sum::<f64>() / costs.len() as f64, losses)
    };
    let parts =
        kinds.iter().map(|&(key, costs)| (key, Spread { games: deviations(costs), ..Spread::default() }));
    Sample::average(&kinds.iter().map(mean).collect::<Vec<_>>(), parts.collect()).unwrap()
}

#[test]
fn groups_give_the_usual_interval() {
    let single = Groups::of(&[2.0, 4.0, 9.0], |game| game);
    assert_near(single.mean(), 5.0);
    assert_near(ci95(&single.deviations()), 4.3027 * (13.0_f64 / 3.0).sqrt());
    // Two groups with the means 3 and 11, and an empty one between them.
    assert_near(ci95(&Groups::of(&[2.0, 4.0, 9.0, 13.0], |game| game / 2 * 2).deviations()), 12.7062 * 4.0);
    assert_eq!(ci95(&deviations(&[7.0])), None);
    assert_eq!(
        (Groups::default().mean(), Groups::default().is_empty(), single.is_empty()),
        (None, true, false)
    );
}

#[test]
fn folding_joins_groups_of_any_size() {
    let costs: Vec<_> = (0..130).map(|game| f64::from(game * game % 37)).collect();
    assert_eq!(Groups::of(&costs, |game| game % 100).folded(50), Groups::of(&costs, |game| game % 50));
}

#[test]
fn repeats_of_a_listed_game_share_a_group() {
    assert_eq!([None, Some(1), Some(5)].map(|listed| group_of(117, listed, 100)), [17, 17, 2]);
}

#[test]
fn a_sum_keeps_the_luck_that_its_groups_share() {
    let (up, down) = (deviations(&[1.0, 2.0, 3.0]), deviations(&[3.0, 2.0, 1.0]));
    assert_near(ci95(&Deviations::sum(&[&up, &up])), 2.0 * 4.3027 / 3.0_f64.sqrt());
    assert_near(ci95(&Deviations::sum(&[&up, &down])), 0.0);
    assert_eq!(Deviations::sum(&[&up]), up);
    // Nearly all the variance comes from two games, which have one degree of freedom.
    let sum = Deviations::sum(&[&deviations(&[0.0, 2.0]), &deviations(&[5.0; 9])]);
    assert_near(ci95(&sum), 12.7062);
    assert_near(deviations(&[5.0; 9]).minus(&deviations(&[0.0, 2.0])).half_width(1), 12.7062);
}

#[test]
fn a_difference_is_significant_exactly_when_its_interval_leaves_out_zero() {
    for (freedom, comparisons) in [(1.0, 1), (3.0, 21), (30.0, 1), (30.0, 1 << 40), (1e6, 1), (1e6, 21)] {
        for (rare_shift, max_half_width) in [(0.0, f64::INFINITY), (5.0, f64::INFINITY), (0.0, 2.0)] {
            let uncertainty = Uncertainty { variance: 4.0, freedom, rare_shift };
            let estimate = |mean| Estimate { mean, uncertainty, max_half_width };
            let edge = estimate(0.0).ci95_among(comparisons).unwrap();
            let verdicts = [0.999, -0.999, 1.001, -1.001]
                .map(|share| estimate(edge * share).is_significant_among(comparisons));
            assert_eq!(verdicts, [false, false, true, true], "{uncertainty:?} among {comparisons}");
        }
    }
    let without_spread = |mean| Estimate::new(mean, Uncertainty::new(0.0, 99.0)).is_significant_among(1);
    assert_eq!([1e-12, 0.5].map(without_spread), [false, true]);
}

#[test]
fn an_interval_knows_when_it_is_mostly_allowance() {
    let is_mostly = |rare_shift| {
        Estimate::new(0.0, Uncertainty { variance: 9.0, freedom: 1e4, rare_shift })
            .is_mostly_allowance_for_losses()
    };
    assert_eq!([0.0, 2.9, 3.1].map(is_mostly), [false, false, true]);
}

#[test]
fn independent_parts_pool_their_freedom() {
    let sum = |parts: &[(f64, f64)]| {
        let sum = Uncertainty::sum_of_independent(
            parts.iter().map(|&(variance, freedom)| Uncertainty::new(variance, freedom)),
        );
        (sum.variance, sum.freedom)
    };
    assert_eq!(sum(&[(3.0, 2.0), (1.0, 4.0)]), (4.0, 16.0 / 4.75));
    assert_eq!(sum(&[(0.0, 2.0), (0.0, 4.0)]), (0.0, 6.0));
    assert_eq!(sum(&[(0.1, 3.0)]), (0.1, 3.0));
    assert_eq!(sum(&[(3.0, 2.0), (0.0, 0.0)]).1, 0.0);
}

#[test]
fn an_average_pools_its_parts_and_counts_the_unseen_games_once() {
    let kinds: [(usize, &[f64]); 2] = [(0, &[8.0, 12.0]), (1, &[18.0, 22.0])];
    let average = sample(&kinds, None);
    assert_near(average.mean(), 15.0);
    assert_near(average.ci95(), 4.3027 * 2.0_f64.sqrt());
    assert_near(sample(&kinds, Some(100)).ci95(), (RARE * 90.0 / 2.0 / 2.0).hypot(4.3027 * 2.0_f64.sqrt()));
    assert_near(average.with_mean(3.0).estimate().mean(), 3.0);
    assert!(Sample::average(&[], Default::default()).is_none());
}

#[test]
fn a_comparison_removes_shared_luck_and_keeps_the_rest() {
    let (a, b): (&[f64], &[f64]) = (&[10.0, 20.0, 30.0], &[8.0, 17.0, 26.0]);
    let paired = sample(&[(0, a)], Some(100)).minus(&sample(&[(0, b)], Some(100)));
    assert_near(paired.mean(), 3.0);
    assert_near(paired.ci95(), 4.3027 / 3.0_f64.sqrt());
    let unpaired = sample(&[(0, a)], None).minus(&sample(&[(1, a)], None));
    assert_near(unpaired.ci95(), 2.7764 * (200.0_f64 / 3.0).sqrt());
    // However many comparisons there are, intervals that do not overlap are different.
    assert_near(unpaired.ci95_among(1000), 2.0 * 4.3027 * (100.0_f64 / 3.0).sqrt());
}

#[test]
fn a_comparison_allows_for_rare_games_once_a_player_has_both_won_and_lost() {
    let of = |costs: &[f64]| sample(&[(0, costs)], Some(100));
    let allowance = |a: &[f64], b: &[f64]| of(a).minus(&of(b)).uncertainty.rare_shift;
    let (winner, loser, mixed) = ([10.0, 20.0], [100.0, 100.0], [20.0, 100.0]);
    assert_eq!(
        [allowance(&winner, &winner), allowance(&winner, &loser), allowance(&loser, &winner)],
        [0.0; 3]
    );
    assert_eq!([allowance(&mixed, &winner), allowance(&loser, &mixed)], [42.5, 50.0]);
}

/// Runs of 20 games with 10 stretches each, which lie 1 above and below the run's own level.
fn in_runs(levels: &[f64]) -> Spread {
    let cost = |game: usize| levels[game / 20] + if (game / 2).is_multiple_of(2) { 1.0 } else { -1.0 };
    let costs: Vec<_> = (0..20 * levels.len()).map(cost).collect();
    Spread { games: deviations(&costs), runs: Runs { matter: true, ..Runs::of(&costs, 20) } }
}

fn own_ci95(spread: &Spread) -> Option<f64> {
    spread.minus(&Spread::default()).half_width(1)
}

#[test]
fn runs_are_never_surer_than_their_stretches_and_few_runs_count_only_if_they_clearly_differ() {
    assert_near(own_ci95(&in_runs(&[5.0; 4])), 2.0227 / 39.0_f64.sqrt());
    assert_near(own_ci95(&in_runs(&[4.5, 5.5, 4.5, 5.5])), 3.1824 * 0.5 / 3.0_f64.sqrt());
    assert_near(own_ci95(&in_runs(&[5.0, 5.0])), 2.0930 / 19.0_f64.sqrt());
    assert_near(own_ci95(&in_runs(&[4.5, 5.5])), 2.0930 * 0.5);
    assert_near(own_ci95(&in_runs(&[4.5, 5.0, 5.5])), 2.0452 * 0.5 / 3.0_f64.sqrt());
    assert_near(own_ci95(&in_runs(&[2.0, 8.0])), 12.7062 * 3.0);
}

#[test]
fn runs_matter_to_a_comparison_if_they_do_to_either_player() {
    let (learner, mut steady) = (in_runs(&[2.0, 8.0]), in_runs(&[5.0, 5.0]));
    steady.runs.matter = false;
    assert_near(own_ci95(&steady), 2.0227 / 39.0_f64.sqrt());
    assert_near(steady.minus(&learner).half_width(1), 12.7062 * 3.0);
    let mut half = learner;
    half.scale(0.5);
    assert_near(own_ci95(&half), 12.7062 * 1.5);
}

#[test]
fn too_few_habits_widen_an_interval_by_the_design_effect() {
    let with_habits = |levels: &[f64]| {
        let mut spread = in_runs(levels);
        (spread.runs.have_habits, spread.runs.stretches) = (true, Deviations::default());
        spread
    };
    let expected = 2.0930 * (1.95_f64 / 19.0).sqrt();
    assert_near(own_ci95(&with_habits(&[5.0])), expected);
    assert_near(Spread::default().minus(&with_habits(&[5.0])).half_width(1), expected);
    assert_near(own_ci95(&with_habits(&[5.0; 3])), 2.0010 * (1.95_f64 / 59.0).sqrt());
    assert_near(own_ci95(&with_habits(&[5.0; 4])), 1.9905 / 79.0_f64.sqrt());
}

#[test]
fn runs_over_the_same_listed_games_are_no_surer_than_the_list() {
    let mut spread = Spread { games: deviations(&[0.0, 2.0]), ..in_runs(&[5.0; 4]) };
    assert_near(own_ci95(&spread), 2.0227 / 39.0_f64.sqrt());
    spread.runs.repeat_games = true;
    assert_near(own_ci95(&spread), 12.7062);
}
