//! Where the steps of a game went, and what its record keeps.

use labyrinth_maze::{Direction, Room, Seed};
use labyrinth_rules::{Analysis, Game, Origin, Record, StepBreakdown};

/// An open hall of 3 by 2, from the top-left room to the bottom-right one.
const HALL: &str = "3 2 0 0 2 1 913c46";

fn played(maze: &str, letters: &str) -> Game {
    let mut game = Game::new(maze.parse().unwrap(), 20);
    for letter in letters.chars() {
        game.step(Direction::from_letter(letter));
    }
    game.abandon();
    game
}

fn parts(steps: StepBreakdown) -> [f64; 6] {
    [steps.new_rooms, steps.ruled_out_rooms, steps.walking_back, steps.detours, steps.lost_games, steps.bumps]
}

#[test]
fn each_step_gets_its_kind() {
    for (letters, expected) in [
        ("rrd", [3, 0, 0, 0, 0, 0]),
        // Around the left square, and back by the long way. The door to the start's right was known.
        ("druldrurd", [5, 0, 0, 4, 0, 0]),
        ("durrd", [4, 0, 1, 0, 0, 0]),
        ("urr?ud", [3, 0, 0, 0, 0, 2]),
        ("rlrl", [1, 0, 1, 2, 16, 0]),
        ("", [0, 0, 0, 0, 20, 0]),
    ] {
        let game = played(HALL, letters);
        let steps = Analysis::of_game(&game).steps();
        assert_eq!(parts(steps), expected.map(f64::from), "{letters}");
        assert_eq!(steps.total(), f64::from(game.state().cost()));
    }
}

#[test]
fn a_route_through_rooms_that_were_not_yet_known_is_no_detour() {
    // A ring of six rooms. From the top-right room, the way to the bottom-left one by the bottom is as short.
    let steps = Analysis::of_game(&played("3 2 1 0 1 1 953c56", "rdulldr")).steps();
    assert_eq!((steps.walking_back, steps.detours), (2.0, 0.0));
}

#[test]
fn a_walk_is_weighed_over_all_hiding_places() {
    // From the second of four rooms in a row, the others are first entered at steps 1, 3 and 4.
    let steps = Analysis::of_game(&played("4 1 1 0 3 0 d557", "lrrr")).steps_over_all_hiding_places(4);
    assert!((steps.total() - 8.0 / 3.0).abs() < 1e-12 && (steps.walking_back - 2.0 / 3.0).abs() < 1e-12);
    // A walk that stops after one room pays the limit for the other two.
    let steps = Analysis::of_game(&played("4 1 1 0 3 0 d557", "l")).steps_over_all_hiding_places(4);
    assert!((steps.total() - 41.0 / 3.0).abs() < 1e-12);
}

#[test]
fn a_record_keeps_refused_moves_and_the_origin() {
    let mut origin = Origin::new("void", Seed::new(u64::MAX));
    (origin.braid, origin.hiding_places) = (0.5, Some(vec![Room::new(2, 0), Room::new(2, 1)]));
    let game = played(HALL, "urr?ud").with_origin(Some(origin));
    let line = serde_json::to_string(&Record::new("ada", 1, &game)).unwrap();
    assert!(
        line.contains(r#""version":1"#) && line.contains(r#""refused":[[0,"u"],[2,"?"],[2,"u"]]"#),
        "{line}"
    );

    let record: Record = line.parse().unwrap();
    let again = record.replay().unwrap();
    assert_eq!(
        (again.origin(), again.state().refused_moves()),
        (game.origin(), game.state().refused_moves())
    );
    assert_eq!(parts(record.steps().unwrap()), [2.0, 1.0, 0.0, 0.0, 0.0, 2.0]);

    let false_bump: Record = line.replace(r#"[0,"u"]"#, r#"[0,"d"]"#).parse().unwrap();
    assert!(false_bump.replay().unwrap_err().to_string().contains("would not be refused"));
}

#[test]
fn breakdowns_add_up_and_scale_part_by_part() {
    let mut steps = StepBreakdown::default();
    (steps.new_rooms, steps.ruled_out_rooms, steps.walking_back) = (3.0, 4.0, 5.0);
    (steps.detours, steps.lost_games, steps.bumps) = (6.0, 7.0, 8.0);
    assert_eq!(steps.total(), 25.0);
    steps += steps.scaled(9.0);
    assert_eq!(parts(steps), [30.0, 40.0, 50.0, 60.0, 70.0, 80.0]);
}

#[test]
fn legs_say_where_each_detour_was() {
    let analysis = Analysis::of_game(&played(HALL, "druldrurd"));
    let legs: Vec<_> = analysis.legs().iter().map(|leg| (leg.from, leg.to, leg.detour)).collect();
    assert_eq!(legs, [(0, 1, 0), (1, 2, 0), (2, 3, 0), (3, 8, 4), (8, 9, 0)]);
}
