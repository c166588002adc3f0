//! Small cases whose right values can be worked out by hand, or read from a table of Student's t.

use super::{Estimate, Groups, estimate_across_runs, group_of, pooled_freedom};

#[track_caller]
fn assert_near(found: impl Into<Option<f64>>, expected: f64) {
    let found = found.into().unwrap();
    assert!((found - expected).abs() < 2e-3, "{found} is not {expected}");
}

#[test]
fn groups_give_the_usual_interval() {
    let single = Groups::of([2.0, 4.0, 9.0].into_iter(), |game| game).estimate().unwrap();
    assert_near(single.mean(), 5.0);
    assert_near(single.ci95(), 4.3027 * (13.0_f64 / 3.0).sqrt());
    // Two groups with the means 3 and 11, and an empty one between them.
    let paired = Groups::of([2.0, 4.0, 9.0, 13.0].into_iter(), |game| game / 2 * 2).estimate().unwrap();
    assert_near(paired.ci95(), 12.7062 * 4.0);
    assert_eq!(Groups::of([7.0].into_iter(), |game| game).estimate().unwrap().ci95(), None);
    assert_eq!(Groups::default().estimate(), None);
}

#[test]
fn repeats_of_a_listed_game_share_a_group() {
    assert_eq!([None, Some(1), Some(5)].map(|listed| group_of(117, listed, 100)), [17, 17, 2]);
}

#[test]
fn an_interval_allows_for_three_unseen_games_at_the_far_end() {
    for (mean, far_end) in [(20.0, 80.0), (90.0, 90.0)] {
        let for_rare_games = 1.9602 * 3.0_f64.sqrt() * far_end / 50.0;
        let estimate = Estimate::new(mean, 4.0, 10.0).allowing_rare_games(100, 50);
        assert_near(estimate.ci95(), for_rare_games.hypot(2.2281 * 2.0));
    }
    let (sure, unsure) =
        (Estimate::new(20.0, 0.0, 9.0), Estimate::new(20.0, 0.0, 9.0).allowing_rare_games(100, 50));
    assert_eq!(sure.allowing_rare_games_of(sure, unsure).ci95(), unsure.ci95());
}

#[test]
fn a_difference_is_significant_exactly_when_its_interval_leaves_out_zero() {
    let narrow = Estimate::new(0.0, 0.25, 50.0);
    for (freedom, comparisons) in
        [(1.0, 1), (3.0, 21), (30.0, 1), (30.0, 1 << 29), (30.0, 1 << 40), (1e6, 1), (1e6, 21)]
    {
        let kinds = |mean| {
            let plain = Estimate::new(mean, 4.0, freedom);
            let rare = plain.allowing_rare_games_of(plain, narrow.allowing_rare_games(100, 20));
            [plain, rare, plain.capped_by_intervals_of(narrow, narrow)]
        };
        for (kind, at_zero) in kinds(0.0).into_iter().enumerate() {
            let edge = at_zero.ci95_among(comparisons).unwrap();
            let verdicts = [0.999, -0.999, 1.001, -1.001]
                .map(|share| kinds(edge * share)[kind].is_significant_among(comparisons));
            assert_eq!(verdicts, [false, false, true, true], "{kind} with {freedom} and {comparisons}");
        }
    }
    assert_near(Estimate::new(0.0, 1.0, 10.0).ci95_among(5), 3.1693);
    assert_near(Estimate::new(0.0, 4.0, 1.0).capped_by_intervals_of(narrow, narrow).ci95(), 2.0086);
    let without_spread = [1e-12, 0.5].map(|mean| Estimate::new(mean, 0.0, 99.0).is_significant_among(1));
    assert_eq!(without_spread, [false, true]);
}

#[test]
fn an_average_pools_its_parts() {
    let (a, b) = (Estimate::new(10.0, 4.0, 5.0), Estimate::new(20.0, 4.0, 5.0));
    let average = Estimate::average(&[a, b, b, a]).unwrap();
    assert_near(average.mean(), 15.0);
    assert_near(average.ci95(), 2.0860);
    let rare =
        Estimate::average(&[a.allowing_rare_games(100, 10), b.allowing_rare_games(100, 10), b, a]).unwrap();
    assert_near(rare.ci95(), (1.9602 * 3.0_f64.sqrt() * 9.0 / 4.0).hypot(2.0860));
    let capped = Estimate::new(0.0, 1e6, 1.0).capped_by_intervals_of(a, b);
    assert_eq!(Estimate::average(&[capped, capped]).unwrap().ci95(), capped.ci95());
    assert_eq!(Estimate::average(&[a, Estimate::new(1.0, 0.0, 0.0)]).unwrap().ci95(), None);
    assert_eq!(Estimate::average(&[]), None);
    assert_near(pooled_freedom([(3.0, 2.0), (1.0, 4.0), (5.0, 0.0)].into_iter()), 16.0 / 4.75);
    assert_near(pooled_freedom([(0.0, 2.0), (0.0, 4.0)].into_iter()), 6.0);
}

#[test]
fn runs_are_never_surer_than_their_stretches_and_few_runs_count_only_if_they_clearly_differ() {
    // Each run of 20 games has 10 stretches, which lie `spread` above and below the run's own level.
    let ci95 = |levels: &[f64], spread: f64| {
        let cost =
            |game: usize| levels[game / 20] + if (game / 2).is_multiple_of(2) { spread } else { -spread };
        estimate_across_runs((0..20 * levels.len()).map(cost), 20).unwrap().ci95()
    };
    assert_near(ci95(&[5.0; 4], 1.0), 2.0227 / 39.0_f64.sqrt());
    assert_near(ci95(&[4.5, 5.5, 4.5, 5.5], 1.0), 3.1824 * 0.5 / 3.0_f64.sqrt());
    assert_near(ci95(&[5.0, 5.0], 1.0), 2.0930 / 19.0_f64.sqrt());
    assert_near(ci95(&[4.5, 5.5], 1.0), 2.0930 * 0.5);
    assert_near(ci95(&[2.0, 8.0], 1.0), 12.7062 * 3.0);
}
