//! The rules of one game, and its record.

use labyrinth_maze::Direction::{self, Left, Right, Up};
use labyrinth_maze::{Room, Seed, Walls};
use labyrinth_protocol::{Reply, Tally};
use labyrinth_rules::{Answer, DeferredGame, Game, Origin, Outcome, Record, RecordError, Recorder, Refusal};

/// Three rooms in a row, from the left one to the right one.
fn corridor(max_steps: u32) -> Game {
    Game::new("3 1 0 0 2 0 d57".parse().unwrap(), max_steps)
}

fn played(mut game: Game, moves: &str) -> Game {
    moves.chars().for_each(|letter| _ = game.step(Direction::from_letter(letter)));
    game
}

const fn refused(refusal: Refusal) -> Answer {
    Answer::Refused(refusal)
}

#[test]
fn a_win_costs_its_steps_and_refused_moves_cost_nothing() {
    let mut game = corridor(9);
    assert_eq!(
        [game.step(Up), game.step(None)],
        [refused(Refusal::Wall), refused(Refusal::UnknownDirection)]
    );
    let middle = Answer::Room(Walls::from_bits(0x5));
    assert_eq!(
        [game.step(Right), game.state().look(), game.step(Right)],
        [middle, middle, Answer::Victory(2)]
    );
    assert_eq!([game.step(Left), game.state().look()], [refused(Refusal::AlreadyWon); 2]);
    assert_eq!(game.step(None), refused(Refusal::UnknownDirection));
    game.abandon();
    let state = game.state();
    assert_eq!((state.outcome(), state.cost(), state.tally()), (Some(Outcome::Victory), 2, Tally::won(2)));
    assert_eq!(game.path().collect::<Vec<_>>(), [0, 1, 2].map(|x| Room::new(x, 0)));
    assert_eq!(state.refused_moves().iter().map(|each| each.direction).collect::<Vec<_>>(), [Some(Up), None]);
}

#[test]
fn the_last_allowed_step_can_win_and_otherwise_loses() {
    assert_eq!(played(corridor(2), "rr").state().outcome(), Some(Outcome::Victory));
    let mut game = played(corridor(2), "rl");
    assert_eq!((game.state().outcome(), game.state().tally()), (Some(Outcome::OutOfSteps), Tally::lost(2)));
    assert_eq!(
        [game.step(Right), game.step(Right)],
        [refused(Refusal::OutOfSteps), refused(Refusal::GameOver)]
    );
    assert_eq!(corridor(0).state().outcome(), Some(Outcome::OutOfSteps));
}

#[test]
fn an_abandoned_game_costs_the_limit() {
    let mut game = played(corridor(9), "r");
    game.abandon();
    assert_eq!((game.state().outcome(), game.state().cost()), (Some(Outcome::Abandoned), 9));
    assert_eq!(game.step(Right), refused(Refusal::GameOver));
}

#[test]
fn a_start_on_the_treasure_is_a_win_in_no_steps_whose_room_is_shown() {
    let game = Game::new("2 1 0 0 0 0 d7".parse().unwrap(), 9);
    assert_eq!((game.state().cost(), game.state().look()), (0, Answer::Room(Walls::from_bits(0xd))));
}

#[test]
fn a_game_allows_four_refusals_a_step_and_at_least_a_hundred() {
    for (max_steps, allowed) in [(9, 100), (30, 120), (3000, 12_000)] {
        for (direction, refusal) in [(Some(Up), Refusal::Wall), (None, Refusal::UnknownDirection)] {
            let mut game = corridor(max_steps);
            assert!((0..allowed).all(|_| game.step(direction) == refused(refusal)));
            assert_eq!(game.step(direction), refused(Refusal::TooManyRefusals));
            assert_eq!((game.step(Right), game.state().cost()), (refused(Refusal::GameOver), max_steps));
            assert_eq!(game.state().refused_moves().len(), (allowed + 1).min(10_000));
        }
    }
    // A bot that never stops is told that a won game is over too.
    assert_eq!(played(corridor(9), &"r".repeat(102)).step(Right), refused(Refusal::GameOver));
}

#[test]
fn only_a_win_and_a_game_that_is_over_have_victory_on_the_wire() {
    let flags = |answer| (Reply::from(answer).victory, Reply::from(answer).error);
    assert_eq!(flags(Answer::Victory(1)), (true, false));
    assert_eq!(flags(refused(Refusal::GameOver)), (true, true));
    assert_eq!(flags(refused(Refusal::OutOfSteps)), (false, true));
}

#[test]
fn a_record_replays_to_the_same_game_and_a_false_one_is_refused() {
    let game = corridor(9).with_origin(Some(Origin::new("prim", Seed::new(7))));
    let record = Record::new("ada", 1, &played(game, "ur?lrr"));
    assert_eq!((record.kind.as_deref(), record.seed.as_deref()), (Some("prim"), Some("7")));
    let line = serde_json::to_string(&record).unwrap();
    assert_eq!(Record::new("ada", 1, &line.parse::<Record>().unwrap().replay().unwrap()), record);
    let lost = Record::new("ada", 1, &played(corridor(9), "r")).replay().unwrap();
    assert_eq!(lost.state().outcome(), Some(Outcome::Abandoned));
    for (from, to) in
        [("rlrr", "rlr"), ("rlrr", "rurr"), ("victory", "abandoned"), ("[0,\"u\"]", "[0,\"r\"]")]
    {
        let replayed = line.replace(from, to).parse::<Record>().unwrap().replay();
        assert!(matches!(replayed, Err(RecordError::Invalid(_))), "{to}");
    }
    for later in [line.replace("\"version\":1", "\"version\":2"), "{\"version\":2}".to_owned()] {
        assert!(matches!(later.parse::<Record>(), Err(RecordError::Version(2))));
    }
    assert!(matches!("{\"version\":1}".parse::<Record>(), Err(RecordError::Invalid(_))));
}

#[test]
fn a_recorder_goes_on_after_a_line_that_was_cut_off() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.jsonl");
    let add = |player| Recorder::open(&path).unwrap().append(&Record::new(player, 1, &corridor(9))).unwrap();
    add("ada");
    add("bob");
    std::fs::write(&path, std::fs::read_to_string(&path).unwrap() + "{\"vers").unwrap();
    add("cy");
    assert_eq!(std::fs::read_to_string(&path).unwrap().lines().count(), 4);
    assert_eq!(Recorder::open(&path).unwrap().players(), ["ada", "bob", "cy"].map(String::from).into());
}

/// A corridor of five rooms, entered from the left.
fn deferred(hiding_places: Option<&[u32]>, seed: u64) -> DeferredGame {
    let mut origin = Origin::new("corridor", Seed::new(0));
    origin.hiding_places = hiding_places.map(|places| places.iter().map(|&x| Room::new(x, 0)).collect());
    let game = Game::new("5 1 0 0 4 0 d5557".parse().unwrap(), 500).with_origin(Some(origin));
    DeferredGame::new(game, Seed::new(seed))
}

#[test]
fn a_deferred_treasure_is_equally_likely_in_each_hiding_place_whenever_the_game_ends() {
    for (places, shares) in [(None, [0, 25, 25, 25, 25]), (Some(&[1, 4][..]), [0, 50, 0, 0, 50])] {
        for steps in 0..=4 {
            let (mut treasures, mut extra_rooms) = ([0_u32; 5], 0.0);
            for seed in 0..4000 {
                let mut game = deferred(places, seed);
                (0..steps).for_each(|_| _ = game.step(Some(Direction::Right)));
                extra_rooms += game.extra_rooms() / 4000.0;
                let game = game.finish();
                assert_eq!(
                    Record::new("", 1, &game).replay().unwrap().state().outcome(),
                    game.state().outcome()
                );
                treasures[game.puzzle().treasure().x as usize] += 1;
            }
            let is_near = |(count, share): (&u32, u32)| count.abs_diff(40 * share) <= 4 * share;
            assert!(treasures.iter().zip(shares).all(is_near), "{treasures:?} after {steps} steps");
            assert!(extra_rooms.abs() < 0.06, "{extra_rooms} after {steps} steps");
        }
    }
}

#[test]
fn luck_counts_the_rooms_between_hiding_places_and_not_the_steps_back() {
    for seed in 0..8 {
        let mut game = deferred(Some(&[2, 4]), seed);
        assert_eq!(game.extra_rooms(), 0.0);
        for direction in Direction::from_letters("rrlrrr").unwrap() {
            game.step(Some(direction));
        }
        let extra_places =
            [(2, -0.5), (6, 0.5)].iter().find(|(steps, _)| *steps == game.state().steps()).unwrap().1;
        assert_eq!(game.extra_rooms(), extra_places * 5.0 / 3.0);
    }
}
