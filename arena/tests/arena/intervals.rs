//! Simulations which show that intervals cover the truth, and that verdicts are right.

use labyrinth_arena::score::{Row, Scorer, Scores};
use labyrinth_arena::{Estimate, Player};
use labyrinth_daedalus::GameSettings;
use labyrinth_icarus::{Flavour, Map, Offset, Strategy};
use labyrinth_maze::{Direction, Rng, Seed};

use crate::{row, settings};

/// A random depth-first search that gives up `PER_THOUSAND` games in a thousand.
/// Players with different `DICE` are equally good, and make different choices.
#[derive(Clone, Default)]
pub struct Dropper<const PER_THOUSAND: usize, const DICE: u64>;

impl<const PER_THOUSAND: usize, const DICE: u64> Strategy for Dropper<PER_THOUSAND, DICE> {
    fn choose(&mut self, map: &Map, rng: &mut Rng, route: &mut Vec<Direction>) {
        (0..DICE).for_each(|_| _ = rng.bits());
        if map.rooms().len() > 1 || rng.below(1000) >= PER_THOUSAND {
            search(map, rng, route);
        }
    }
}

/// A learner who wastes steps at first, and for a time that is the luck of his run.
#[derive(Clone, Default)]
pub struct Learner<const DICE: u64> {
    games: usize,
    games_to_learn: Option<usize>,
}

impl<const DICE: u64> Strategy for Learner<DICE> {
    fn choose(&mut self, map: &Map, rng: &mut Rng, route: &mut Vec<Direction>) {
        (0..DICE).for_each(|_| _ = rng.bits());
        let games_to_learn = *self.games_to_learn.get_or_insert_with(|| rng.below(300));
        if let Some(back) = map.way_back(map.here()).filter(|_| self.games < games_to_learn) {
            route.extend([back, back.opposite()]);
        }
        search(map, rng, route);
    }

    fn learn(&mut self, _: &Map, _: Option<Offset>) {
        self.games += 1;
    }
}

pub fn search(map: &Map, rng: &mut Rng, route: &mut Vec<Direction>) {
    let mut room = map.here();
    while map.unexplored(room).is_empty() {
        let back = map.way_back(room).unwrap();
        route.push(back);
        room = map.beyond(room, back).unwrap();
    }
    route.extend(rng.pick(map.unexplored(room).iter()));
}

pub const DROPPERS: [Flavour; 2] =
    [Flavour::custom::<Dropper<10, 0>>("a", false), Flavour::custom::<Dropper<10, 1>>("b", false)];
pub const SOUND: [Flavour; 2] =
    [Flavour::custom::<Dropper<0, 0>>("a", false), Flavour::custom::<Dropper<0, 1>>("b", false)];
const LEARNERS: [Flavour; 2] =
    [Flavour::custom::<Learner<0>>("a", true), Flavour::custom::<Learner<1>>("b", true)];

/// With a number of games, or else with the rule that stops at a precision.
#[derive(Clone, Copy, Debug)]
enum Stop {
    Games(u64),
    Precision(f64),
}

fn score(flavours: &[Flavour], mazes: &GameSettings, stop: Stop, seed: u64) -> Scores {
    let scorer = match stop {
        Stop::Games(games) => Scorer::new(Seed::new(seed)).with_games(Some(games)),
        Stop::Precision(precision) => Scorer::new(Seed::new(seed)).with_precision(precision),
    };
    scorer.score(&flavours.iter().copied().map(Player::builtin).collect::<Vec<_>>(), mazes, || {}).unwrap()
}

pub fn limited(maze: &str, width: u32, height: u32, max_steps: u32) -> GameSettings {
    settings(maze, width, height).with_max_steps(Some(max_steps)).unwrap()
}

/// The share of `seeds` runs whose interval covers the true mean, in percent.
fn coverage(flavour: Flavour, mazes: &GameSettings, stop: Stop, seeds: u64) -> usize {
    let truth = score(&[flavour], mazes, Stop::Games(100_000), 0).rows[0].estimate.mean();
    let covers = |estimate: &Estimate| (estimate.mean() - truth).abs() <= estimate.ci95().unwrap();
    let estimates = (1..=seeds).map(|seed| score(&[flavour], mazes, stop, seed).rows[0].estimate);
    100 * estimates.filter(covers).count() / seeds as usize
}

fn builtin(name: &str) -> Flavour {
    name.parse().unwrap()
}

#[test]
fn the_intervals_of_plain_flavours_cover_95_times_in_100() {
    for (flavour, mazes, stop) in [
        ("random", settings("circle", 6, 5), Stop::Games(40)),
        ("classicrandom", settings("cheat", 5, 4), Stop::Games(60)),
        ("random", settings("void", 4, 3), Stop::Precision(0.04)),
    ] {
        let covered = coverage(builtin(flavour), &mazes, stop, 600);
        assert!((93..=97).contains(&covered), "{flavour}, {stop:?}: {covered}%");
    }
}

#[test]
fn intervals_cover_when_losses_or_wins_are_rare() {
    for (flavour, mazes, stop) in [
        (DROPPERS[0], limited("prim", 3, 3, 100), Stop::Games(30)),
        (DROPPERS[0], limited("prim", 3, 3, 100), Stop::Games(100)),
        (DROPPERS[0], limited("prim", 3, 3, 100), Stop::Games(400)),
        (DROPPERS[0], limited("prim", 3, 3, 100), Stop::Precision(0.8)),
        (builtin("samedirection"), limited("cheat", 8, 6, 8), Stop::Games(20)),
    ] {
        let covered = coverage(flavour, &mazes, stop, 400);
        assert!(covered >= 93, "{flavour}, {stop:?}: {covered}%");
    }
}

#[test]
fn the_intervals_of_a_learner_cover_the_luck_of_his_runs() {
    for stop in [Stop::Games(2000), Stop::Precision(0.4)] {
        let covered = coverage(LEARNERS[0], &limited("prim", 2, 2, 20), stop, 200);
        assert!(covered >= 93, "{stop:?}: {covered}%");
    }
}

#[test]
fn a_learner_starts_afresh_in_each_run() {
    let mazes = limited("prim", 2, 2, 20);
    let mean = |games| score(&LEARNERS[..1], &mazes, Stop::Games(games), 1).rows[0].estimate.mean();
    let sound = score(&SOUND[..1], &mazes, Stop::Games(20_000), 1).rows[0].estimate.mean();
    // He wastes 2 steps in each game of 150 in 500. In one long run, that would fade to nothing.
    assert!((mean(20_000) - sound - 0.6).abs() < 0.15, "{} against {sound}", mean(20_000));
    assert_eq!(score(&LEARNERS[..1], &mazes, Stop::Games(1500), 1).rows[0].runs, Some(3));
}

#[test]
fn equal_players_are_seldom_called_different() {
    // The test is built to err 5 times in 100, so it takes many seeds to tell that from 6.
    for (pair, mazes, stop, seeds) in [
        (SOUND, settings("void", 4, 3), Stop::Games(50), 3000),
        (SOUND, limited("void", 3, 3, 30), Stop::Precision(0.3), 3000),
        (DROPPERS, limited("void", 3, 3, 100), Stop::Games(200), 300),
        (LEARNERS, limited("void", 2, 2, 20), Stop::Games(2000), 300),
    ] {
        let is_alarm =
            |&seed: &u64| score(&pair, &mazes, stop, seed).difference(0, 1).is_significant_among(1);
        let alarms = (1..=seeds).filter(is_alarm).count() as u64;
        assert!(100 * alarms <= 6 * seeds, "{stop:?}: {alarms} of {seeds}");
    }
}

#[test]
fn a_gap_of_five_standard_errors_is_found() {
    for (pair, mazes, games) in [
        ([SOUND[0], builtin("random")], settings("void", 5, 4), 50),
        ([DROPPERS[0], SOUND[1]], limited("prim", 2, 2, 100), 2600),
        ([LEARNERS[0], SOUND[1]], limited("prim", 2, 2, 20), 4000),
    ] {
        let differences: Vec<_> =
            (1..=60).map(|seed| score(&pair, &mazes, Stop::Games(games), seed).difference(0, 1)).collect();
        let gap = differences.iter().map(Estimate::mean).sum::<f64>() / 60.0;
        let error = (differences.iter().map(|each| (each.mean() - gap).powi(2)).sum::<f64>() / 59.0).sqrt();
        let found = differences.iter().filter(|each| each.is_significant_among(1)).count();
        assert!(
            (4.0..6.0).contains(&(gap / error)) && found >= 57,
            "{games} games: {:.1} errors, found {found} times",
            gap / error
        );
    }
}

#[test]
fn players_whose_intervals_are_apart_are_called_different() {
    let flavours: Vec<_> = Flavour::all().collect();
    let mazes = settings("dfs", 5, 4).braided(1.0).unwrap();
    let scores = score(&flavours, &mazes, Stop::Games(1000), 1);
    let edge = |row: &Row, side: f64| row.estimate.mean() + side * row.estimate.ci95().unwrap();
    let mut apart_from_learner = 0;
    for (a, better) in scores.rows.iter().enumerate() {
        for (b, _) in
            scores.rows.iter().enumerate().filter(|(_, worse)| edge(better, 1.0) < edge(worse, -1.0))
        {
            assert!(scores.difference(a, b).is_significant_among(21), "{} and {}", flavours[a], flavours[b]);
            apart_from_learner += usize::from(flavours[a].learns());
        }
    }
    assert!(apart_from_learner >= 3);
}

#[test]
fn the_interval_of_two_runs_is_steady() {
    let mazes = limited("dfs", 5, 4, 500).braided(1.0).unwrap();
    let widths: Vec<_> =
        (1..=8).map(|seed| row("adaptive", &mazes, 1000, seed).estimate.ci95().unwrap()).collect();
    let (least, most) =
        (widths.iter().copied().fold(f64::MAX, f64::min), widths.iter().copied().fold(0.0, f64::max));
    assert!(most < 3.0 * least, "{widths:?}");
}
