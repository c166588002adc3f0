//! Reading a file of records back.

use std::fs;

use labyrinth_maze::Direction;
use labyrinth_rules::{Game, Record, RecordFile, Recorder};

fn record(player: &str, maze: &str, moves: &str) -> Record {
    let mut game = Game::new(maze.parse().unwrap(), 50);
    for direction in Direction::from_letters(moves).unwrap() {
        game.step(direction);
    }
    Record::new(player, 1, &game)
}

fn line(record: &Record) -> String {
    serde_json::to_string(record).unwrap() + "\n"
}

const CORRIDOR: &str = "4 1 0 0 3 0 d557";

#[test]
fn games_are_grouped_by_player_and_read_again_in_any_encoding() {
    let mut walk = record("bob", CORRIDOR, "rrr");
    walk.all_rooms = true;
    let records = [record("ada", CORRIDOR, "rrr"), walk, record("ada", "2 1 0 0 1 0 d7", "")];
    let text: String = records.iter().map(line).collect();
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games");
    for bytes in [utf16, text.into_bytes()] {
        fs::write(&path, bytes).unwrap();
        let file = RecordFile::open(&path).unwrap();
        let [ada, bob] = file.players() else { panic!("{file:?}") };
        let games = [&ada.games[0], &bob.games[0], &ada.games[1]];
        assert_eq!(games.map(|game| (game.cost, game.solved)), [(3.0, true), (2.0, true), (50.0, false)]);
        assert_eq!(games.map(|game| file.read(game).unwrap()), records);
        assert_eq!(games.map(|game| game.shares_maze_with(games[0])), [false, true, false]);
        assert_eq!(
            (ada.name.as_str(), ada.tally.score().mean, file.path()),
            ("ada", Some(26.5), path.as_path())
        );
        assert!(file.warnings().is_empty());
    }
    assert_eq!(Recorder::open(&path).unwrap().players(), ["ada".to_owned(), "bob".to_owned()].into());

    let file = RecordFile::open(&path).unwrap();
    fs::write(&path, line(&records[2])).unwrap();
    assert!(file.read(&file.players()[0].games[0]).unwrap_err().to_string().contains("it has changed"));
}

#[test]
fn lines_that_are_no_games_are_named_and_skipped() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games");
    let game = record("ada", CORRIDOR, "rrr");
    let warnings = |bad_lines: &str| {
        fs::write(&path, format!("    \n{bad_lines}{}", line(&game))).unwrap();
        let file = RecordFile::open(&path).unwrap();
        assert_eq!(file.read(&file.players()[0].games[0]).unwrap(), game);
        file.warnings().to_vec()
    };
    let later = line(&game).replace("\"version\":1", "\"version\":2");
    for (bad_line, cause) in [
        ("{\"version\n", "it is cut off"),
        ("{\0\"\0\n", "UTF-16"),
        (&later, "upgrade Labyrinth"),
        ("{\"version\":2}\n", "upgrade Labyrinth"),
        ("{\"version\":1}\n", "not a game record"),
        (&("x".repeat(10_100_099) + "\n"), "not a game record"),
        (&("x".repeat(10_099_999) + "\n"), "not a game record"),
    ] {
        let [warning] = &warnings(bad_line)[..] else { panic!("{cause}") };
        assert!(warning.starts_with("line 2 is left out") && warning.contains(cause), "{warning}");
    }
    assert_eq!(warnings(&"x\n".repeat(5)).len(), 5);
    assert_eq!(warnings(&"x\n".repeat(7))[5..], ["7 lines are left out in all"]);

    fs::write(&path, "x\n").unwrap();
    assert!(RecordFile::open(&path).unwrap_err().to_string().contains("it holds no game (line 1"));
    assert!(RecordFile::open(folder.path()).unwrap_err().to_string().contains("a plain file"));
}
