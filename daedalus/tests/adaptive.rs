//! The adaptive Daedalus, against opponents with known weaknesses.

use std::collections::{HashSet, VecDeque};

use labyrinth_daedalus::{GameSettings, GameSource, MazeKind, PreparedMazes};
use labyrinth_maze::{Direction, Puzzle, Room, Seed};
use labyrinth_rules::Game;

/// A bot without randomness or memory between games: given the rooms he has been in, his next move.
type Bot = fn(&Game, &mut Memory) -> Direction;

/// The way back out of each room that he is inside, and the doors that he has tried there.
type Stack = Vec<(Option<Direction>, Vec<Direction>)>;

#[derive(Default)]
struct Memory {
    visited: HashSet<Room>,
    stack: Stack,
    /// The rest of a planned route, the next move last.
    route: Vec<Direction>,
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

/// Walks to the nearest new room, trying the doors in `order`.
fn nearest_first(game: &Game, memory: &mut Memory, order: [Direction; 4]) -> Direction {
    let mut routes = VecDeque::from([(game.position(), Vec::new())]);
    let mut reached = HashSet::from([game.position()]);
    while memory.route.is_empty() {
        let (room, route) = routes.pop_front().unwrap();
        if !memory.visited.contains(&room) {
            memory.route = route;
            break;
        }
        for door in order {
            let next = game.puzzle().maze().step(room, door).filter(|&next| reached.insert(next));
            routes.extend(next.map(|next| (next, [&[door], &route[..]].concat())));
        }
    }
    memory.route.pop().unwrap()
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

/// Lets `bot` play the source's next games, and returns them.
fn play(source: &mut GameSource, bot: Bot, games: usize) -> Vec<Puzzle> {
    let play_one = |_| {
        let (mut game, mut memory) = (source.next_game(), Memory::default());
        while game.state().outcome().is_none() {
            memory.visited.insert(game.position());
            game.step(bot(&game, &mut memory));
        }
        source.observe(&game);
        game.puzzle().clone()
    };
    (0..games).map(play_one).collect()
}

/// The bot's mean over all starts and all hiding places in the maze of `puzzle`.
fn maze_mean(bot: Bot, puzzle: &Puzzle) -> f64 {
    let (maze, mut total) = (puzzle.maze(), 0);
    let rooms = maze.size().area();
    for (start, other) in maze.size().rooms().zip(maze.size().rooms().cycle().skip(1)) {
        let mut walk = Game::new(Puzzle::new(maze.clone(), start, other).unwrap(), 500);
        let mut memory = Memory { visited: HashSet::from([start]), ..Memory::default() };
        while memory.visited.len() < rooms {
            walk.step_with(Some(bot(&walk, &mut memory)), |_| false);
            total += if memory.visited.insert(walk.position()) { walk.state().steps() } else { 0 };
        }
    }
    f64::from(total) / (rooms * (rooms - 1)) as f64
}

#[test]
fn builds_against_an_order_of_doors_and_stops_when_the_opponent_changes() {
    use Direction::{Down, Left, Right, Up};
    let bot: Bot = |game, memory| nearest_first(game, memory, [Up, Down, Right, Left]);
    let mut source = GameSource::new(GameSettings::new(MazeKind::Adaptive, 15, 10).unwrap(), Seed::new(1));
    let games = play(&mut source, bot, 130);
    let mean = maze_mean(bot, &games[129]);
    assert!(mean > 140.5, "{mean} is no more than the hardest fixed maze costs");

    // One maze now comes again and again, but nothing else does.
    let starts: HashSet<_> = games[30..].iter().map(Puzzle::start).collect();
    let treasures: HashSet<_> = games[30..].iter().map(Puzzle::treasure).collect();
    assert!(starts.len() > 60 && treasures.len() > 60, "{} and {}", starts.len(), treasures.len());

    let games = play(&mut source, backtracker, 10);
    let mean = maze_mean(backtracker, &games[9]);
    assert!((mean - 140.07).abs() < 0.01, "{mean} is not the score of the hardest maze");
}

#[test]
fn soon_beats_the_hardest_maze_whatever_the_order_of_doors() {
    use Direction::{Down, Left, Right, Up};
    // Every other order is a mirror image of one of these.
    let bots: [Bot; 6] = [
        |game, memory| nearest_first(game, memory, [Up, Right, Down, Left]),
        |game, memory| nearest_first(game, memory, [Up, Left, Right, Down]),
        |game, memory| nearest_first(game, memory, [Down, Up, Left, Right]),
        |game, memory| nearest_first(game, memory, [Right, Down, Left, Up]),
        |game, memory| nearest_first(game, memory, [Left, Up, Down, Right]),
        |game, memory| nearest_first(game, memory, [Left, Right, Down, Up]),
    ];
    let means = bots.map(|bot| {
        let settings = GameSettings::new(MazeKind::Adaptive, 15, 10).unwrap();
        maze_mean(bot, &play(&mut GameSource::new(settings, Seed::new(1)), bot, 40)[39])
    });
    println!("the 40th maze, for each order of doors: {means:.1?}");
    assert!(means.iter().all(|&mean| mean > 150.0), "{means:?}");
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
        let mut source = GameSource::new(source.settings().clone(), Seed::new(1));
        play(&mut source, |game, memory| nearest_first(game, memory, Direction::ALL), 20);
    }
}

#[test]
fn a_short_search_prepares_hard_mazes_and_repeats_from_its_seed() {
    let search = |seed, work| PreparedMazes::search(Seed::new(seed), 2, work);
    // The random mazes at which it begins cost less than 120 steps.
    let steps = search(1, 6_000_000).mean_steps();
    assert!(steps.iter().all(|&steps| steps > 128.0), "{steps:?}");
    let shortest = search(1, 200);
    assert_eq!(shortest, search(1, 200));
    assert_ne!(shortest, search(2, 200));
    assert!(
        PreparedMazes::default().to_string().lines().eq(include_str!("../src/adaptive/prepared.txt").lines())
    );
}
