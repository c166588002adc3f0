//! The adaptive Daedalus, against opponents with known weaknesses.

use std::collections::HashSet;

use labyrinth_daedalus::{Game, GameSettings, GameSource, MazeKind};
use labyrinth_maze::{Direction, Room, Seed};

/// A bot without randomness or memory between games: given the rooms he has been in, his next move.
type Bot = fn(&Game, &mut Memory) -> Direction;

/// The way back out of each room that he is inside, and the doors that he has tried there.
type Stack = Vec<(Option<Direction>, Vec<Direction>)>;

#[derive(Default)]
struct Memory {
    visited: HashSet<Room>,
    stack: Stack,
}

fn backtracker(game: &Game, memory: &mut Memory) -> Direction {
    depth_first(game, &mut memory.stack, |next| !memory.visited.contains(&next))
}

/// Takes every maze for a tree, so that a loop leads him round for ever.
fn tree_walker(game: &Game, memory: &mut Memory) -> Direction {
    depth_first(game, &mut memory.stack, |_| true)
}

fn depth_first(game: &Game, stack: &mut Stack, is_new: impl Fn(Room) -> bool) -> Direction {
    if stack.is_empty() {
        stack.push((None, Vec::new()));
    }
    let (back, tried) = stack.last_mut().unwrap();
    let leads_on = |door: &Direction| {
        Some(*door) != *back
            && !tried.contains(door)
            && game.puzzle().maze().step(game.position(), *door).is_some_and(&is_new)
    };
    let Some(door) = Direction::ALL.into_iter().find(leads_on) else {
        return stack.pop().unwrap().0.unwrap();
    };
    tried.push(door);
    stack.push((Some(door.opposite()), Vec::new()));
    door
}

fn wall_follower(game: &Game, _: &mut Memory) -> Direction {
    let heading = game.state().moves().last().map_or(0, |&last| last as usize);
    let turns = [1, 0, 3, 2].map(|turn| Direction::ALL[(heading + turn) % 4]);
    turns.into_iter().find(|&door| !game.state().walls().has(door)).unwrap()
}

/// Walks straight until he meets a wall, and then keeps his hand on it.
fn wall_seeker(game: &Game, memory: &mut Memory) -> Direction {
    let walls = game.state().walls();
    if memory.stack.is_empty() {
        if !walls.has(Direction::Up) {
            return Direction::Up;
        }
        memory.stack.push((None, Vec::new()));
        return [Direction::Left, Direction::Down, Direction::Right]
            .into_iter()
            .find(|&door| !walls.has(door))
            .unwrap();
    }
    wall_follower(game, memory)
}

/// The bot's mean over all hiding places, so that luck does not decide the test.
fn exact_mean(bot: Bot, kind: MazeKind, games: u32, seed: u64) -> f64 {
    let mut source = GameSource::new(GameSettings::new(kind, 15, 10).unwrap(), Seed::new(seed));
    let mut total = 0;
    for _ in 0..games {
        let mut real = source.next_game();
        let (mut walk, mut memory) = (real.clone(), Memory::default());
        memory.visited.insert(walk.position());
        while memory.visited.len() < 150 && walk.state().outcome().is_none() {
            let direction = bot(&walk, &mut memory);
            real.step(direction);
            walk.step_with(Some(direction), |_| false);
            if memory.visited.insert(walk.position()) {
                total += walk.state().steps();
            }
        }
        total += 500 * (150 - memory.visited.len() as u32);
        source.observe(&real);
    }
    f64::from(total) / 149.0 / f64::from(games)
}

#[test]
fn daedalus_comes_within_a_step_of_the_best_fixed_fair_maze() {
    for (name, bot) in [
        ("backtracker", backtracker as Bot),
        ("tree walker", tree_walker),
        ("wall follower", wall_follower),
        ("wall seeker", wall_seeker),
    ] {
        let fixed = MazeKind::all().filter(|&kind| kind.is_fair() && kind != MazeKind::Adaptive);
        let (_, best) = fixed
            .map(|kind| (exact_mean(bot, kind, 20, 0), kind))
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .unwrap();
        let regrets = (1..=8)
            .map(|seed| exact_mean(bot, best, 500, seed) - exact_mean(bot, MazeKind::Adaptive, 500, seed));
        let regret = regrets.sum::<f64>() / 8.0;
        println!("{name}: {regret:.2} steps behind {best}");
        assert!(regret < 1.0, "{name}: {regret:.2} steps behind {best}");
    }
}

#[test]
fn games_are_built_at_every_size_whatever_the_opponent_does() {
    for (width, height) in [(1, 2), (2, 1), (1, 9), (2, 2), (3, 3), (40, 3)] {
        let mut source =
            GameSource::new(GameSettings::new(MazeKind::Adaptive, width, height).unwrap(), Seed::new(1));
        for number in 0..60 {
            let mut game = source.next_game();
            assert_ne!(game.puzzle().start(), game.puzzle().treasure());
            while number % 3 > 0 && game.state().outcome().is_none() {
                game.step(wall_follower(&game, &mut Memory::default()));
            }
            game.abandon();
            source.observe(&game);
        }
    }
}
