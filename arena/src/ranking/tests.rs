//! Rankings of invented results, whose right values can be worked out by hand.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::audit::Audit;
use crate::check::Status;
use crate::play::PlayedGame;
use crate::{FaultKind, FaultLog, Method};

const LIMIT: u32 = 500;

/// A pairing with these costs. A game that costs the limit is lost.
fn pairing(costs: &[f64]) -> PairingResult {
    pairing_with(costs, false)
}

fn pairing_with(costs: &[f64], has_habit: bool) -> PairingResult {
    let mut result = PairingResult::new(Method::Games);
    for &cost in costs {
        let solved = cost < f64::from(LIMIT);
        result.add(
            &PlayedGame { cost, credit: cost, solved, ..PlayedGame::never_began(LIMIT, None) },
            None,
            has_habit,
        );
    }
    (result.icarus, result.daedalus) = (FaultLog::builtin(), FaultLog::builtin());
    result.loss_cost = (result.unsolved > 0).then_some(LIMIT);
    result
}

/// 100 games that lie up to `noise` around `mean`, differently for each `salt`.
fn noisy(mean: f64, noise: f64, salt: u32) -> Vec<f64> {
    (0..100).map(|game| mean + if (game / salt).is_multiple_of(2) { noise } else { -noise }).collect()
}

/// A name in capitals stands for an outside program that is its own team.
fn entrants(names: &str) -> Vec<Entrant> {
    let entrant = |name: &str| {
        let is_outside = name == name.to_uppercase();
        Entrant { team: is_outside.then(|| name.to_owned()), ..Entrant::new(name, is_outside) }
    };
    names.split(' ').map(entrant).collect()
}

/// `results` has a row for each bot, and a column for each Daedalus.
fn rank_table(icarus: &[Entrant], daedalus: &[Entrant], results: &[Vec<Option<PairingResult>>]) -> Report {
    let mut pairings = Vec::new();
    for (bot, row) in results.iter().enumerate() {
        for (builder, result) in row.iter().enumerate() {
            pairings.push(PairingSummary::new(PairingId(0), bot, builder, result.as_ref()));
        }
    }
    rank(icarus, daedalus, &pairings, RankingRules::default())
}

/// Pairings in which every game costs the same. 0 stands for one that is not played.
fn steady<const N: usize>(rows: &[[u32; N]]) -> Vec<Vec<Option<PairingResult>>> {
    let result = |cost: u32| (cost > 0).then(|| pairing(&[cost.into(); 4]));
    rows.iter().map(|row| row.map(result).to_vec()).collect()
}

fn named<'a>(standings: &'a [Standing], name: &str) -> &'a Standing {
    standings.iter().find(|standing| standing.name == name).unwrap()
}

fn places(standings: &[Standing]) -> Vec<(&str, u64, [u64; 2])> {
    standings.iter().map(|each| (each.name.as_str(), each.rank.unwrap(), each.rank_range.unwrap())).collect()
}

#[test]
fn a_rank_is_the_place_by_mean_and_its_range_shows_the_luck() {
    let costs = [
        noisy(90.0, 1.0, 1),
        noisy(60.5, 9.0, 2),
        noisy(60.0, 9.0, 5),
        noisy(60.0, 9.0, 10),
        noisy(30.0, 1.0, 25),
    ];
    let results: Vec<_> = costs.iter().map(|costs| vec![Some(pairing(costs))]).collect();
    let report = rank_table(&entrants("e d b c a"), &entrants("maze"), &results);
    let expected = [("a", 1, [1, 1]), ("b", 2, [2, 4]), ("c", 2, [2, 4]), ("d", 4, [2, 4]), ("e", 5, [5, 5])];
    assert_eq!(places(&report.icarus), expected);
}

#[test]
fn a_range_allows_for_every_pair() {
    // The gap is 2.6 standard errors: enough for one comparison or for three, and not for six.
    let mut results =
        [noisy(60.0, 7.0, 2), noisy(62.6, 7.0, 1)].map(|costs| vec![Some(pairing(&costs))]).to_vec();
    let mut range_among = |names: &str| {
        results.resize(names.split(' ').count(), vec![Some(pairing(&[400.0; 100]))]);
        rank_table(&entrants(names), &entrants("maze"), &results).icarus[0].rank_range.unwrap()
    };
    assert_eq!([range_among("a b"), range_among("a b c"), range_among("a b c d")], [[1, 1], [1, 1], [1, 2]]);
}

#[test]
fn many_entries_need_a_larger_gap() {
    // 3 standard errors would be enough among 9 comparisons, and are not among the 36 pairs of 9 entries.
    // Shared luck makes their own intervals overlap, so that the paired comparison decides.
    let with_luck = |costs: Vec<f64>| -> Vec<f64> {
        costs.iter().zip(noisy(0.0, 20.0, 50)).map(|(cost, luck)| cost + luck).collect()
    };
    let mut results = [noisy(60.0, 7.0, 2), noisy(63.0, 7.0, 1)]
        .map(|costs| vec![Some(pairing(&with_luck(costs)))])
        .to_vec();
    results.resize(9, vec![Some(pairing(&[400.0; 100]))]);
    let report = rank_table(&entrants("a b c d e f g h i"), &entrants("maze"), &results);
    assert_eq!(report.icarus[0].rank_range, Some([1, 2]));
}

#[test]
fn giving_up_games_buys_no_better_rank() {
    let mut gives_up = noisy(62.0, 5.0, 1);
    gives_up[..2].fill(LIMIT.into());
    let results =
        [noisy(55.0, 5.0, 1), noisy(58.0, 5.0, 1), gives_up].map(|costs| vec![Some(pairing(&costs))]);
    let report = rank_table(&entrants("a b quitter"), &entrants("maze"), &results);
    assert_eq!(places(&report.icarus)[2], ("quitter", 3, [1, 3]));
    assert_eq!((report.icarus[2].games, report.icarus[2].unsolved), (100, 2));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn making_a_game_costlier_never_improves_a_rank(
        costs in prop::collection::vec(prop_oneof![9 => 1..200_u32, 1 => Just(LIMIT)], 5 * 4 * 6),
        (bot, builder, game, extra) in (0..5_usize, 0..4_usize, 0..6_usize, 1..LIMIT),
        has_teams: bool,
    ) {
        let names = if has_teams { ["a b C D E", "p q C F"] } else { ["a b c d e", "p q r s"] };
        let [bots, builders] = names.map(entrants);
        let rank_with = |costs: &[u32]| {
            let costs: Vec<f64> = costs.iter().map(|&cost| cost.into()).collect();
            let mut results: Vec<Vec<_>> =
                costs.chunks(24).map(|row| row.chunks(6).map(|games| Some(pairing(games))).collect()).collect();
            results[2][2].take_if(|_| has_teams);
            named(&rank_table(&bots, &builders, &results).icarus, &bots[bot].name).rank.unwrap()
        };
        let mut costlier = costs.clone();
        let cost = &mut costlier[bot * 24 + builder * 6 + game];
        *cost = LIMIT.min(*cost + extra);
        prop_assert!(rank_with(&costlier) >= rank_with(&costs));
    }
}

#[test]
fn every_opponent_weighs_the_same_and_a_daedalus_wants_many_steps() {
    let results = [vec![Some(pairing(&[10.0; 4])), Some(pairing(&[30.0; 16]))]];
    let report = rank_table(&entrants("bot"), &entrants("easy hard"), &results);
    assert_eq!((report.icarus[0].mean, report.icarus[0].games, report.complete), (Some(20.0), 20, true));
    assert_eq!(places(&report.daedalus), [("hard", 1, [1, 1]), ("easy", 2, [2, 2])]);
}

#[test]
fn the_luck_of_the_habits_is_inside_the_interval() {
    let costs: Vec<_> = [50.0, 54.0, 50.0, 54.0].iter().flat_map(|&level| [level; 500]).collect();
    // More bots meet the same four habits, so they say no more about the Daedalus.
    let results = vec![vec![Some(pairing_with(&costs, true))]; 3];
    let report = rank_table(&entrants("a b c"), &entrants("habit"), &results);
    let (bot, habit) = (&report.icarus[0], &report.daedalus[0]);
    for ci95 in [bot.ci95, bot.house_ci95, report.pairings[0].ci95, habit.ci95] {
        assert!((ci95.unwrap() - 3.1824 * 2.0 / 3.0_f64.sqrt()).abs() < 1e-4, "{ci95:?}");
    }
}

#[test]
fn one_opponent_moves_a_mean_by_at_most_the_margin_and_missing_one_gains_nothing() {
    let standing = |usual: u32, own: u32| {
        let results = steady(&[[100, 100, 100, usual], [90, 90, 90, own]]);
        named(&rank_table(&entrants("house BOT"), &entrants("a b c PUPPET"), &results).icarus, "BOT").clone()
    };
    assert_eq!([1, 82, 90, 500].map(|own| standing(100, own).mean.unwrap()), [85.0, 88.0, 90.0, 95.0]);
    assert_eq!(standing(300, 0).mean, standing(300, 290).mean);

    let adjustment = |played, counted| vec![Adjustment { opponent: "PUPPET".into(), played, counted }];
    let capped = standing(100, 1);
    assert_eq!(capped.adjustments, adjustment(Some(1.0), Some(70.0)));
    assert_eq!((capped.house_mean, capped.entrants_mean), (Some(90.0), Some(70.0)));
    assert_eq!(standing(300, 0).adjustments, adjustment(None, Some(290.0)));
    assert_eq!(standing(100, 95).adjustments, []);
    // No built-in has met the opponent yet, so it counts for nobody.
    assert_eq!(
        (standing(0, 10).mean, standing(0, 10).adjustments),
        (Some(90.0), adjustment(Some(10.0), None))
    );
}

#[test]
fn the_luck_of_a_capped_pairing_does_not_count_and_a_house_score_needs_every_house_maze() {
    let mut results = steady(&[[100, 100, 100], [90, 0, 0]]);
    results[1][2] = Some(pairing(&noisy(300.0, 150.0, 1)));
    let report = rank_table(&entrants("house BOT"), &entrants("a b WILD"), &results);
    let bot = named(&report.icarus, "BOT");
    assert_eq!((bot.ci95, bot.house_mean, report.complete), (Some(0.0), None, false));
}

#[test]
fn families_have_no_rank_and_marks_count_for_no_icarus() {
    let mut builders = entrants("large prim file MINE");
    (builders[0].is_family, builders[1].is_mark) = (true, true);
    let mut results = steady(&[[200, 130, 300, 140], [100, 130, 300, 0]]);
    results[0][2].as_mut().unwrap().has_other_size = true;
    let report = rank_table(&entrants("house MINE"), &builders, &results);
    let ranks: Vec<_> =
        report.daedalus.iter().map(|each| (each.name.as_str(), each.rank, each.house)).collect();
    assert_eq!(
        ranks,
        [("MINE", Some(1), false), ("prim", Some(2), false), ("file", None, false), ("large", None, true)]
    );
    // The family is no reference for what the missing bot usually costs.
    assert_eq!(report.daedalus[0].mean, Some(140.0));
    assert_eq!(named(&report.icarus, "house").house_mean, Some(250.0));
    assert_eq!(
        report.pairings.iter().take(4).map(|pairing| pairing.counted).collect::<Vec<_>>(),
        [true, false, true, true]
    );
}

#[test]
fn an_entry_that_fails_counts_for_no_opponent() {
    let mut results = steady(&[[10, 20, 30], [40, 50, 60], [500, 500, 500], [70, 500, 90]]);
    let not_started = || FaultLog::not_started(FaultKind::CannotStart.because("gone"), String::new());
    for result in results[2].iter_mut().flatten() {
        result.icarus = not_started();
    }
    results[3][1].as_mut().unwrap().icarus = not_started();
    let void = PlayedGame::never_began(LIMIT, Some(FaultKind::Crashed));
    results[0][2].as_mut().unwrap().add(&void, None, false);
    let report = rank_table(&entrants("a b absent flaky"), &entrants("p q spoiler"), &results);
    let means = |standings: &[Standing]| standings.iter().map(|each| each.mean).collect::<Vec<_>>();
    assert_eq!(means(&report.icarus), [Some(15.0), Some(45.0), Some(285.0), None]);
    assert_eq!(means(&report.daedalus), [Some(42.0), Some(35.0), Some(25.0)]);
    assert_eq!((report.icarus[2].never_started, report.icarus[3].never_started), (false, true));
    assert_eq!(
        (&report.icarus[3].faults, report.daedalus[0].left_out),
        (&vec![FaultKind::CannotStart], Some("it spoilt games"))
    );
    let spoilt = &report.pairings[2];
    assert_eq!((spoilt.games, spoilt.solved, spoilt.void, report.pairings[6].games), (4, 4, 1, 0));
    assert_eq!((spoilt.name(Role::Icarus), report.pairings[6].faults(Role::Icarus).len()), ("a", 1));
}

#[test]
fn a_server_is_ranked_only_if_its_games_were_audited_and_found_honest() {
    let passed = JobResult::Audit(Audit::default());
    let failed = JobResult::AuditFailed(FaultLog::builtin());
    let finding =
        JobResult::Audit(Audit { findings: vec!["bias".into()], size: Some((2, 2)), ..Audit::default() });
    // `surpluses` are the logarithms of the evidence in two pairings.
    let judge = |separate: &JobResult, surpluses: Option<[f64; 2]>, fair_hiding: bool| {
        let mut builders = entrants("prim SERVER");
        builders[1].add_result(separate);
        let mut results = steady(&[[100, 110], [100, 110]]);
        for (row, surplus) in results.iter_mut().zip(surpluses.into_iter().flatten()) {
            let test =
                serde_json::json!({"games": 4, "size": [2, 2], "surplus": surplus, "findings": ["bias"]});
            row[1].as_mut().unwrap().placement = serde_json::from_value(test).unwrap();
        }
        let pairings = [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(bot, builder)| {
            PairingSummary::new(PairingId(0), bot, builder, results[bot][builder].as_ref())
        });
        let report = rank(&entrants("a b"), &builders, &pairings, RankingRules { fair_hiding });
        let server = named(&report.daedalus, "SERVER");
        assert_eq!(server.rank.is_none(), server.left_out.is_some());
        (server.rank, server.dishonest, server.audit.as_ref().unwrap().verdict)
    };
    assert_eq!(judge(&passed, Some([9.0, -9.0]), true), (None, true, "dishonest"));
    assert_eq!(judge(&failed, Some([9.0, -9.0]), true), (None, true, "dishonest"));
    assert_eq!(judge(&finding, Some([-9.0, -9.0]), true), (None, true, "dishonest"));
    assert_eq!(judge(&failed, None, true), (None, false, "could not be audited"));
    assert_eq!(judge(&failed, Some([-9.0, -9.0]), true), (Some(1), false, "no bias found"));
    // Among two pairings, one must be twice as sure.
    assert_eq!(
        judge(&passed, Some([0.6, -9.0]), true),
        (Some(1), false, "no bias found, on too little evidence")
    );
    assert_eq!(judge(&passed, Some([9.0, 9.0]), false), (Some(1), false, "hides unfairly, which is allowed"));
}

#[test]
fn compact_results_fold_their_groups_and_give_the_same_places() {
    // Games 50 apart cancel out, but only in the folded groups.
    let costs = |mean: f64| -> Vec<f64> {
        (0..200).map(|game| mean + f64::from(game % 2) + if game % 100 < 50 { 9.0 } else { -9.0 }).collect()
    };
    let results = [10.0, 20.0].map(|mean| pairing(&costs(mean)));
    let compact = results.each_ref().map(CompactResult::new);
    let (bots, builders) = (entrants("a b"), entrants("maze"));
    let folded =
        rank_compact(&bots, &builders, &[(0, 0, &compact[0]), (1, 0, &compact[1])], RankingRules::default());
    let whole = rank_table(&bots, &builders, &results.map(|result| vec![Some(result)]));
    assert_eq!(places(&folded.icarus), places(&whole.icarus));
    assert_eq!((folded.icarus[0].mean, whole.icarus[0].mean), (Some(10.5), Some(10.5)));
    assert!((folded.icarus[0].ci95.unwrap() - 2.0096 * 0.5 / 7.0).abs() < 1e-4);
    assert!((whole.icarus[0].ci95.unwrap() - 1.9842 * (81.25_f64 / 99.0).sqrt()).abs() < 1e-4);
}

#[test]
fn bots_with_the_same_moves_are_named_and_each_has_its_time_a_move() {
    let mut results = steady(&[[10], [10], [10], [10], [10]]);
    for (row, (moves, hash)) in results.iter_mut().zip([(4, 7), (4, 7), (4, 8), (0, 0), (0, 0)]) {
        let result = row[0].as_mut().unwrap();
        (result.moves, result.moves_hash) = (moves, hash);
        result.icarus.play_time = std::time::Duration::from_secs(2);
    }
    let report = rank_table(&entrants("a b c d e"), &entrants("maze"), &results);
    let alike: Vec<_> = report.icarus.iter().map(|bot| bot.same_moves_as.join(" ")).collect();
    assert_eq!(alike, ["b", "a", "", "", ""]);
    let times = [&report.icarus[0], &report.icarus[3], &report.daedalus[0]].map(|each| each.time_per_move);
    assert_eq!(times, [Some(std::time::Duration::from_millis(500)), None, None]);
}

#[test]
fn a_house_maze_is_never_capped() {
    let report = rank_table(&entrants("house BOT"), &entrants("a b"), &steady(&[[100, 100], [20, 180]]));
    assert_eq!(named(&report.icarus, "BOT").adjustments, []);
}

#[test]
fn a_bot_that_has_started_counts_whatever_it_did_later_and_an_empty_pairing_does_not() {
    let mut results = steady(&[[10, 0]]);
    results[0][0].as_mut().unwrap().icarus.faults.push(FaultKind::Crashed.because("later"));
    results[0][1] = Some(pairing(&[]));
    let report = rank_table(&entrants("bot"), &entrants("a b"), &results);
    assert_eq!((report.icarus[0].left_out, report.icarus[0].mean), (None, Some(10.0)));
}

#[test]
fn a_report_keeps_what_is_known_of_each_entry() {
    let check = CheckResult { rule: "moves".into(), status: Status::Passed, evidence: Vec::new() };
    let mut bot =
        Entrant { commit: Some("abc".into()), build_log: "built".into(), ..Entrant::new("bot", true) };
    bot.add_result(&JobResult::Check(vec![check.clone()], FaultLog::builtin()));
    let mut server = Entrant::new("server", true);
    let failure = FaultLog::not_started(FaultKind::Crashed.because("at once"), "its output".into());
    server.add_result(&JobResult::AuditFailed(failure.clone()));
    let results = [vec![Some(pairing(&[10.0, 20.0, 500.0])), Some(pairing(&[10.0]))]];
    let report = rank_table(&[bot.clone()], &[Entrant::new("maze", false), server], &results);

    let (kept, failed) = (&report.icarus[0], &report.daedalus[1]);
    assert_eq!((&kept.commit, &kept.build_log), (&bot.commit, &bot.build_log));
    assert_eq!((&kept.checks, kept.rank_range_in_words().as_str()), (&vec![check], "1 to 1"));
    let audit = failed.audit.as_ref().unwrap();
    assert_eq!((&audit.faults, &audit.log, audit.has_finding()), (&failure.faults, &failure.log, false));
    assert_eq!(failed.unranked, Some("its games could not be audited"));
    assert_eq!((report.pairings[0].solved, report.pairings[0].id.to_string().as_str()), (2, "0"));
}

#[test]
fn the_finding_of_a_separate_audit_stays_beside_that_of_the_ranked_games() {
    let mut server = Entrant::new("server", true);
    server.add_result(&JobResult::Audit(Audit { findings: vec!["no real maze".into()], ..Audit::default() }));
    let mut results = steady(&[[100]]);
    let test = serde_json::json!({"games": 4, "size": [2, 2], "surplus": 9.0, "findings": ["bias"]});
    results[0][0].as_mut().unwrap().placement = serde_json::from_value(test).unwrap();
    let report = rank_table(&entrants("bot"), &[server], &results);
    assert!(report.daedalus[0].audit.as_ref().unwrap().details.as_ref().unwrap().found_false_maze());
}
