//! Simulations which show that taking out the luck of the hiding place keeps means and intervals true.
//!
//! The truth comes from very many games of the other methods: walks, or real games with their luck.

use labyrinth_arena::play::games_of_family;
use labyrinth_arena::score::Scorer;
use labyrinth_arena::{Estimate, Player};
use labyrinth_daedalus::{Family, GameSettings};
use labyrinth_icarus::{Flavour, Map, Offset, Strategy};
use labyrinth_maze::{Direction, Rng, Seed};

use crate::intervals::{Dropper, Learner, limited, search};
use crate::settings;

/// Gives up each game in which the treasure has not come early, so that his losses depend on his luck.
#[derive(Clone, Default)]
struct Quitter;

impl Strategy for Quitter {
    fn choose(&mut self, map: &Map, rng: &mut Rng, route: &mut Vec<Direction>) {
        if map.rooms().len() < 12 {
            search(map, rng, route);
        }
    }
}

/// Wastes steps after each game in which he was lucky, so that his games depend on his earlier luck.
#[derive(Clone, Default)]
struct Gambler {
    was_lucky: bool,
}

impl Strategy for Gambler {
    fn choose(&mut self, map: &Map, rng: &mut Rng, route: &mut Vec<Direction>) {
        if let Some(back) = map.way_back(map.here()).filter(|_| self.was_lucky) {
            route.extend([back, back.opposite()]);
        }
        search(map, rng, route);
    }

    fn learn(&mut self, map: &Map, _: Option<Offset>) {
        self.was_lucky = map.rooms().len() < 4;
    }
}

fn estimate(flavour: Flavour, mazes: &GameSettings, games: u64, seed: u64, as_bot: bool) -> Estimate {
    let scorer = Scorer::new(Seed::new(seed)).with_games(Some(games)).with_real_games(as_bot);
    scorer.score(&[Player::builtin(flavour)], mazes, || {}).unwrap().rows[0].estimate
}

/// Checks the mean of `seeds` scores against the truth, and that 93% of their intervals cover it.
#[track_caller]
fn assert_true(flavour: Flavour, mazes: &GameSettings, games: u64, seeds: u64) {
    let truth = estimate(flavour, mazes, 150_000, 0, false);
    let estimates: Vec<_> = (1..=seeds).map(|seed| estimate(flavour, mazes, games, seed, true)).collect();
    let count = seeds as f64;
    let mean = estimates.iter().map(Estimate::mean).sum::<f64>() / count;
    let variance = estimates.iter().map(|each| (each.mean() - mean).powi(2)).sum::<f64>() / (count - 1.0);
    let error = (variance / count).sqrt().hypot(truth.ci95().unwrap() / 1.96);
    let covered =
        estimates.iter().filter(|each| (each.mean() - truth.mean()).abs() <= each.ci95().unwrap()).count();
    let summary =
        format!("{flavour}: {mean:.3} for {:.3} ± {error:.3}, and {covered} of {seeds} cover", truth.mean());
    println!("{summary}");
    assert!((mean - truth.mean()).abs() < 3.0 * error && 100 * covered as u64 >= 93 * seeds, "{summary}");
}

#[test]
fn bots_that_lose_on_purpose_are_measured_without_bias() {
    let mazes = limited("void", 4, 4, 60);
    assert_true(Flavour::custom::<Quitter>("quitter", false), &mazes, 100, 600);
    assert_true(Flavour::custom::<Dropper<20, 0>>("dropper", false), &mazes, 100, 600);
}

#[test]
fn learners_are_measured_without_bias() {
    let mazes = limited("prim", 3, 3, 60);
    assert_true(Flavour::custom::<Gambler>("gambler", true), &mazes, 500, 200);
    assert_true(Flavour::custom::<Learner<0>>("learner", true), &limited("prim", 2, 2, 20), 2000, 200);
}

#[test]
fn the_luck_of_habits_is_inside_the_interval_also_of_a_shortened_score() {
    let family: Family = "quick/habit-offsets".parse().unwrap();
    let backtracker = "classicmostlyright".parse().unwrap();
    assert_true(backtracker, &family.into(), games_of_family(family), 400);
    assert_true(backtracker, &family.into(), 300, 200);
}

#[test]
fn most_of_the_luck_is_taken_out() {
    // A plain game has a standard deviation of 86 steps in the first mazes, and of 81 in the second.
    for (braid, most) in [(0.0, 9.0), (0.25, 17.0)] {
        let mazes = settings(if braid > 0.0 { "kruskal" } else { "prim" }, 15, 10).braided(braid).unwrap();
        for flavour in ["classicmostlyright", "random"] {
            let ci95 = estimate(flavour.parse().unwrap(), &mazes, 2500, 1, true).ci95().unwrap();
            let deviation = ci95 / 1.96 * 50.0;
            println!("{flavour} with braid {braid}: {deviation:.1}");
            assert!(deviation < most, "{flavour} with braid {braid}: {deviation}");
        }
    }
}

#[test]
fn all_bots_get_the_same_luck_in_the_same_game() {
    let players = ["classicmostlyright", "random"].map(|name| Player::builtin(name.parse().unwrap()));
    let scorer = Scorer::new(Seed::new(1)).with_games(Some(2500)).with_real_games(true);
    let scores = scorer.score(&players, &settings("kruskal", 15, 10).braided(0.25).unwrap(), || {}).unwrap();
    // With a K of its own for each bot, the standard deviation would be over 20.
    assert!(scores.difference(0, 1).ci95().unwrap() / 1.96 * 50.0 < 18.0, "{:?}", scores.difference(0, 1));
}
