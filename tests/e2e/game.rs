//! `labyrinth`, `daedalus` and `icarus`: flags, settings, seeds and records.

use labyrinth_daedalus::MazeKind;
use labyrinth_icarus::Flavour;
use labyrinth_maze::Seed;
use labyrinth_rules::Record;
use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::protocol::{CORRIDOR, corridor};
use crate::support::{Ended, Folder, assert_has};

fn records(folder: &Folder, name: &str) -> Vec<Record> {
    folder.read(name).lines().map(|line| line.parse().unwrap()).collect()
}

#[test]
fn both_sides_print_the_same_score() {
    let folder = Folder::new();
    for (daedalus, icarus) in [("daedalus", "icarus"), ("labyrinth daedalus", "labyrinth --ia random icarus")]
    {
        let server = folder.serve(&format!("{daedalus} --maze=circle -m 60 --seed 1 -t 9 -i random"));
        let played = folder.run(&format!("{icarus} -p {} -t 30 --seed 1 -z void -x 3", server.port())).ok();
        assert_has(&played, "\n30 games, ");
        assert!(!played.contains("30 solved"), "{played}");
        assert_eq!(server.wait().ok(), played);
    }
}

#[test]
fn the_printed_seed_repeats_the_run() {
    let folder = Folder::new();
    let first = folder.run("labyrinth -p 0 -t 10 --json").json();
    assert_eq!(first["solved"], 10);
    assert_eq!(folder.run(&format!("labyrinth -p 0 -t 10 --json --seed {}", first["seed"])).json(), first);
    assert_ne!(folder.run("labyrinth -p 0 -t 10 --json").json()["seed"], first["seed"]);
}

#[test]
fn a_seed_that_we_choose_is_exact_in_javascript() {
    let largest = (0..1000).map(|_| Seed::secret().value()).max().unwrap();
    assert!((1 << 52..1 << 53).contains(&largest), "{largest}");
    assert!(Folder::new().run("labyrinth -p 0 --json").json()["seed"].as_u64().unwrap() < 1 << 53);
}

#[test]
fn mazes_do_not_depend_on_how_earlier_games_went() {
    let folder = Folder::new();
    folder.run("labyrinth -p 0 -t 5 --seed 0 --record a --ia random").ok();
    folder.run("labyrinth -p 0 -t 5 --seed 0 --record b --max-steps 3").ok();
    let mazes = |name| records(&folder, name).into_iter().map(|record| record.maze).collect::<Vec<_>>();
    assert_eq!(mazes("a").len(), 5);
    assert_eq!(mazes("a"), mazes("b"));
}

#[test]
fn the_step_limit_grows_with_the_maze_and_icarus_follows_it() {
    let folder = Folder::new();
    let server = folder.serve("daedalus -x 60 -y 50 --seed 1 --record games");
    assert_eq!(folder.run(&format!("icarus --url {} -t 3 --json", server.url)).json()["solved"], 3);
    assert!(records(&folder, "games").iter().all(|record| record.max_steps == 10_000));
}

#[test]
fn a_maze_file_is_served_in_order_and_then_again() {
    let folder = Folder::new();
    let (short, won_at_once) = ("2 1 1 0 0 0 d7", "2 1 0 0 0 0 d7");
    folder.write(
        "three.mazes",
        format!("\u{feff}{}\r\n\r\n{short}\r\n{won_at_once}\r\n", CORRIDOR.to_uppercase()),
    );
    let score = folder.run("labyrinth -p 0 -t 4 --maze-file three.mazes --record games --json").json();
    assert_eq!((&score["solved"], &score["mean"]), (&json!(4), &json!(1.75)));
    let served: Vec<_> = records(&folder, "games").into_iter().map(|record| record.maze).collect();
    assert_eq!(served, [CORRIDOR, short, won_at_once, CORRIDOR]);
}

#[test]
fn a_killed_server_has_recorded_every_finished_game() {
    let folder = Folder::new();
    folder.write("games", r#"{"version":1,"player":"cut o"#);
    let server = corridor(&folder, "--record games --max-steps 4");
    let session = server.connect().post("/sessions", r#"{"name":"a\"\nb"}"#).json();
    for route in ["awake", "walk/ru", "awake", "walk/rlrl", "awake", "walk/rrr", "awake"] {
        server.get(&format!("/sessions/{}/{route}", session["id"].as_str().unwrap()));
    }
    server.signal(Signal::SIGKILL);
    let text = folder.read("games");
    let lines: Vec<_> = text.lines().skip(1).collect();
    assert_eq!(lines.len(), 3);
    for (game, (line, (moves, outcome))) in
        (1..).zip(lines.into_iter().zip([("r", "abandoned"), ("rlrl", "out_of_steps"), ("rrr", "victory")]))
    {
        let mut expected = json!({"version": 1, "player": "a\"\nb", "game": game, "max_steps": 4, "maze": CORRIDOR, "moves": moves, "outcome": outcome});
        if game == 1 {
            expected["refused"] = json!([[1, "u"]]);
        }
        assert_eq!(serde_json::from_str::<Value>(line).unwrap(), expected);
        assert_eq!(json!(line.parse::<Record>().unwrap().replay().unwrap().state().outcome()), outcome);
    }
}

fn players(folder: &Folder) -> Vec<String> {
    records(folder, "games").into_iter().map(|record| record.player).collect()
}

#[test]
fn a_record_names_the_flavour_that_played() {
    let folder = Folder::new();
    for flavour in ["random", "mostlyright", "random"] {
        folder.run(&format!("labyrinth -p 0 -x 3 -y 2 --ia {flavour} --record games")).ok();
    }
    let server = corridor(&folder, "--record games");
    folder.run(&format!("icarus --ia classicrandom --url {}", server.url)).ok();
    assert_eq!(players(&folder), ["random", "mostlyright", "random", "classicrandom"]);
}

#[test]
fn a_game_belongs_to_the_bot_that_began_it() {
    let folder = Folder::new();
    let server = corridor(&folder, "--record games");
    let awake = |name: &str| server.connect().get_with("/awake", &format!("Labyrinth-Player: {name}\r\n"));
    awake("Zoë");
    assert_eq!(awake(&"n".repeat(101)).status, 400);
    awake("ada");
    server.get("/done");
    assert_eq!(players(&folder), ["Zoë", "ada"]);
}

#[test]
fn bots_without_a_name_are_kept_apart_in_a_record() {
    let folder = Folder::new();
    for _ in 0..2 {
        let server = corridor(&folder, "--record games --keep-running");
        let mut bot = server.connect();
        for headers in ["", "", "User-Agent: curl/8.5.0\r\n"] {
            for path in ["/awake", "/awake", "/done"] {
                bot.get_with(path, headers);
            }
        }
    }
    let runs = ["unnamed", "unnamed #2", "curl", "unnamed #4", "unnamed #5", "curl #6"];
    assert_eq!(players(&folder), runs.map(|name| [name; 2]).concat());
}

#[test]
fn sessions_without_a_name_are_kept_apart_in_a_record() {
    let folder = Folder::new();
    for _ in 0..2 {
        let server = corridor(&folder, "--record games");
        let session = server.connect().post("/sessions", "").json();
        for route in ["awake", "done"] {
            server.get(&format!("/sessions/{}/{route}", session["id"].as_str().unwrap()));
        }
    }
    assert_eq!(players(&folder), ["session 1", "session 1 #2"]);
}

#[test]
fn a_record_that_cannot_be_written_is_an_error() {
    let folder = Folder::new();
    folder.run("daedalus -p 0 --record missing/games").fails_with("can't write the record missing/games");
    #[cfg(target_os = "linux")]
    folder.run("labyrinth -p 0 -t 5 --record /dev/full").fails_with("No space left");
}

#[test]
fn a_flag_beats_a_variable_which_beats_a_bare_one_which_beats_the_file() {
    let folder = Folder::new();
    folder.write("config.yaml", "\u{feff}# Settings\r\n\r\nTimes: 2\r\nport: 0\r\nmax_steps: 900\r\nMAZE: Void\r\njson: true\r\nseed: 18446744073709551615\r\n");
    let games = |line: &str, variables: &[(&str, &str)]| {
        Ended::from(folder.command(line).envs(variables.iter().copied()).output().unwrap()).json()["games"]
            .clone()
    };
    assert_eq!(folder.run("labyrinth").json()["seed"], u64::MAX);
    assert_eq!(games("labyrinth", &[("TIMES", "")]), 2);
    assert_eq!(games("labyrinth", &[("TIMES", "3")]), 3);
    assert_eq!(games("labyrinth", &[("TIMES", "3"), ("LABYRINTH_TIMES", "4")]), 4);
    assert_eq!(games("labyrinth -t 5", &[("TIMES", "3"), ("LABYRINTH_TIMES", "4")]), 5);
    folder.write("other.yaml", "times: 6\nport: 0\njson: yes");
    assert_eq!(games("labyrinth --config other.yaml", &[]), 6);
    assert_eq!(games("labyrinth", &[("LABYRINTH_CONFIG", "other.yaml")]), 6);
    folder.write("corridor.mazes", CORRIDOR);
    assert_eq!(folder.run("labyrinth --maze-file corridor.mazes").json()["mean"], 3.0);
}

#[test]
fn config_yml_is_read_unless_there_is_a_config_yaml() {
    let folder = Folder::new();
    folder.write("config.yml", "times: 2");
    assert_eq!(folder.run("labyrinth -p 0 --json").json()["games"], 2);
    folder.write("config.yaml", "times: 3");
    let both = folder.run("labyrinth -p 0 --json");
    assert_has(&both.stderr, "ignoring config.yml");
    assert_eq!(both.json()["games"], 3);
    assert_eq!(folder.run("labyrinth -p 0 --config config.yml").stderr, "");
}

#[test]
fn a_config_in_utf16_is_read() {
    let folder = Folder::new();
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        folder.write("config.yaml", "\u{feff}times: 2".encode_utf16().flat_map(to_bytes).collect::<Vec<_>>());
        assert_eq!(folder.run("labyrinth -p 0 --json").json()["games"], 2);
    }
}

#[test]
fn bad_settings_name_their_cause() {
    let folder = Folder::new();
    folder.write("broken.mazes", format!("{CORRIDOR}\n2 1 0 0 1 0 df\n"));
    for (line, cause) in [
        ("daedalus --maze prym", "choose one of prim"),
        ("icarus --ia clever", "choose one of samedirection"),
        ("daedalus -x 1 -y 1", "two rooms"),
        ("daedalus -x 201", "at most 200"),
        ("daedalus --braid 2", "from 0 to 1"),
        ("labyrinth --times 0", "--times"),
        ("labyrinth dedalus", "daedalus"),
        ("icarus --record games", "a flag of daedalus"),
        ("icarus --url localhost:8013", "http://"),
        ("daedalus --config missing.yaml", "missing.yaml"),
        ("daedalus --maze-file broken.mazes", "line 2"),
    ] {
        folder.run(line).fails_with(cause);
    }
    Ended::from(folder.command("daedalus").env("WIDTH", "wide").output().unwrap())
        .fails_with("the variable WIDTH can't be \"wide\"");
    for (config, cause) in [
        ("widht: 3", "\"widht\" in config.yaml is no setting"),
        ("ia: [", "config.yaml"),
        ("port: 70000", "65535"),
        ("width 3", "width: 15"),
    ] {
        folder.write("config.yaml", config);
        folder.run("daedalus").fails_with(cause);
    }
}

#[test]
fn a_port_in_use_is_an_error() {
    let folder = Folder::new();
    let first = folder.serve("daedalus");
    folder.run(&format!("daedalus --port {}", first.port())).fails_with("choose another --port");
}

#[test]
fn help_lists_every_maze_and_flavour() {
    let folder = Folder::new();
    let help = folder.run("daedalus --help").ok();
    for kind in MazeKind::all() {
        let line = help.lines().find(|line| line.starts_with(&format!("  {kind} "))).unwrap();
        assert_eq!(line.contains("unfair"), !kind.is_fair(), "{line}");
    }
    let help = folder.run("labyrinth icarus --help").ok();
    Flavour::all().for_each(|flavour| assert_has(&help, &format!("  {flavour} ")));
    assert!(help.contains("--jobs") && !help.contains("--record"), "{help}");
}

#[test]
fn tracing_is_quiet_unless_asked() {
    let folder = Folder::new();
    assert_eq!(folder.run("labyrinth -p 0").stderr, "");
    assert_has(&folder.run("labyrinth -p 0 -v").stderr, "game ended");
}
