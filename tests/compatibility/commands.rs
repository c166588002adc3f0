//! Every flag, variable, name and output field of the commands of 0.1.0.

use serde_json::{Value, json};

use crate::support::{Folder, assert_keeps};

const FLAVOURS: &str =
    "samedirection random mostlyright classicsamedirection classicrandom classicmostlyright adaptive";
const TIME_LIMITS: &str = "--start-timeout 60 --move-timeout 60 --game-timeout 600";

/// `outputs.json` holds commands, what 0.1.0 printed for each, and the fields whose values may change.
#[test]
fn json_keeps_its_fields_and_seeds_keep_their_results() {
    let folder = Folder::new();
    for case in folder.read_json("outputs.json").as_array().unwrap() {
        let free: Vec<_> = case["free"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
        for line in case["commands"].as_array().unwrap().iter().filter_map(Value::as_str) {
            // The upgrade step of CHANGELOG.md for a score that names no maze.
            let names_no_maze =
                line.starts_with("arena score") && !line.contains(" --maze") && !line.contains(" -z");
            let output =
                folder.attempt(&if names_no_maze { format!("{line} --maze prim") } else { line.to_owned() });
            let complaint = String::from_utf8_lossy(&output.stderr);
            assert_eq!(json!(output.status.code()), case["status"], "{line}: {complaint}");
            assert_keeps(&case["output"], &serde_json::from_slice(&output.stdout).unwrap(), &free, line);
        }
    }
}

/// `games.json` holds the record that 0.1.0 wrote for each command: every fixed maze and simple flavour.
#[test]
fn seeds_keep_their_games() {
    let folder = Folder::new();
    for (index, (line, old)) in folder.read_json("games.json").as_object().unwrap().iter().enumerate() {
        folder.run(&format!("{line} --record {index}.jsonl"));
        let record = folder.read(&format!("{index}.jsonl"));
        let new = record.lines().map(|game| serde_json::from_str::<Value>(game).unwrap()).collect();
        assert_keeps(old, &new, &["player", "version"], line);
    }
}

/// `drawings.json` holds the text that 0.1.0 printed for each command.
#[test]
fn mazes_keep_their_text() {
    let folder = Folder::new();
    for (line, old) in folder.read_json("drawings.json").as_object().unwrap() {
        assert_eq!(&folder.run(line), old, "{line}");
    }
}

#[test]
fn every_format_is_written_and_read() {
    let folder = Folder::new();
    let walls = |line: &str| folder.json(line)["mazes"][0]["walls"].clone();
    let original = walls("maze 16x16 --seed 1 -f json");
    assert!(original.is_array());
    for extension in ["txt", "mazes", "num", "maz", "json"] {
        folder.run(&format!("maze 16x16 --seed 1 -o out.{extension}"));
        assert_eq!(walls(&format!("maze convert out.{extension} -f json")), original, "{extension}");
    }
    for (line, mark) in [
        ("maze 4x3 -f svg --cell 10 --heat", "<svg"),
        ("maze 4x3 --format PNG --cell-size 10 --heatmap", "PNG"),
        ("maze 4x3 -f gif", "GIF89a"),
        ("maze 4x3 -f svg --heat-map", "<svg"),
        ("maze solve out.txt -f svg --cell 10 --heat", "<svg"),
        ("maze solve out.txt --format png --cell-size 10 --heatmap", "PNG"),
        ("maze convert out.txt -f svg --cell 10 --heat", "<svg"),
        ("maze convert out.txt --format png --cell-size 10 --heat-map", "PNG"),
    ] {
        assert!(folder.run(line).contains(mark), "{line}");
    }
    for (line, file) in [
        ("maze 4x3 --output a.gif", "a.gif"),
        ("maze solve out.txt -o b.svg", "b.svg"),
        ("maze solve out.txt --output c.png", "c.png"),
        ("maze convert out.txt -o d.num", "d.num"),
        ("maze convert out.txt --output e.maz", "e.maz"),
    ] {
        folder.run(line);
        assert!(folder.path(file).is_file(), "{line}");
    }
    let mut piped = folder.command("maze convert - -f json");
    let output = piped.stdin(std::fs::File::open(folder.path("out.txt")).unwrap()).output().unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap()["mazes"][0]["walls"], original);
}

#[test]
fn every_command_has_help_and_a_version() {
    let folder = Folder::new();
    for program in ["labyrinth", "daedalus", "icarus", "maze", "arena"] {
        for flag in ["-h", "--help", "-V", "--version"] {
            assert!(folder.run(&format!("{program} {flag}")).contains(program));
        }
    }
    for (program, tasks) in
        [("maze", "solve convert stats"), ("arena", "score check audit init run report view")]
    {
        for task in tasks.split(' ') {
            for words in [format!("help {task}"), format!("{task} -h"), format!("{task} --help")] {
                assert!(folder.run(&format!("{program} {words}")).contains(task));
            }
        }
    }
}

#[test]
fn every_flavour_plays_and_the_adaptive_maze_is_served() {
    let folder = Folder::new();
    for flavour in FLAVOURS.split(' ') {
        let score = folder.json(&format!("labyrinth -p 0 -x 4 -y 3 -z adaptive -i {flavour} --json"));
        assert_eq!(score["solved"], 1, "{flavour}");
    }
}

#[test]
fn the_two_sides_take_their_flags() {
    let folder = Folder::new();
    let short = "-x 4 -y 3 -t 2 -m 50 -z circle -i random -v";
    let long = "--width 4 --height 3 --times 2 --max-steps 50 --maze circle --ia random --seed 1 --verbose";
    std::fs::write(folder.path("other.yaml"), "width: 4\n").unwrap();
    for (daedalus, icarus, shared) in
        [("daedalus", "icarus", short), ("labyrinth daedalus", "labyrinth icarus", long)]
    {
        let own = "--host 127.0.0.1 --braid 0.5 --record sides.jsonl --keep-running --idle-timeout 600";
        let server = folder.serve(&format!("{daedalus} -p 0 {shared} {own} --config other.yaml"));
        let port = server.port;
        for own in [
            format!("-p {port}"),
            format!("--port {port} --session --name ada --timeout 60 --config other.yaml"),
            format!("--url http://127.0.0.1:{port} -j 2 --speed 1000"),
            format!("--url http://127.0.0.1:{port} --jobs 2 --practice"),
        ] {
            assert_eq!(folder.json(&format!("{icarus} {shared} {own} --json"))["games"], 2, "{own}");
        }
        let by_variable =
            format!("LABYRINTH_URL=http://127.0.0.1:{port} LABYRINTH_NAME=grace {icarus} --session");
        folder.run(&by_variable);
    }
    let record = folder.read("sides.jsonl");
    assert!(record.contains(r#""player":"ada""#) && record.contains(r#""player":"grace""#));

    let all =
        "--host 127.0.0.1 --idle-timeout 600 --session --name ada --timeout 60 --speed 1000 -j 1 --jobs 2";
    assert_eq!(folder.json(&format!("labyrinth -p 0 {long} {all} --practice --json"))["games"], 2);
    folder.serve("daedalus --port 0 --gui --maze-file finished/games.mazes");
    folder.serve("labyrinth -p 0 -g --reveal --keep-running");
    folder.serve("labyrinth -p 0 daedalus");
}

/// A value that makes no sense is refused only if its variable or key is read.
#[test]
fn every_setting_is_a_variable_and_a_key() {
    let folder = Folder::new();
    let refused = |line: &str| {
        let output = folder.attempt(line);
        assert!(!output.status.success(), "{line}");
        String::from_utf8_lossy(&output.stderr).to_lowercase()
    };
    let bare = "port width height times maze ia";
    let others = "max-steps seed verbose braid keep-running gui reveal idle-timeout session jobs practice \
                  timeout speed json config maze-file record";
    for flag in bare.split(' ').chain(others.split_whitespace()) {
        let variable = flag.to_uppercase().replace('-', "_");
        let command = if flag == "port" { "labyrinth" } else { "labyrinth -p 0" };
        assert!(refused(&format!("LABYRINTH_{variable}=no/sense {command}")).contains("no/sense"));
        if bare.split(' ').any(|name| name == flag) {
            assert!(refused(&format!("{variable}=no/sense {command}")).contains("no/sense"));
        }
        if flag != "config" {
            std::fs::write(folder.path("bad.yaml"), format!("{flag}: no/sense\n")).unwrap();
            assert!(refused(&format!("{command} --config bad.yaml")).contains("no/sense"));
        }
    }
    folder.serve("LABYRINTH_HOST=127.0.0.1 LABYRINTH_PORT=0 daedalus");
    let traced = |level: &str| folder.attempt(&format!("RUST_LOG={level} labyrinth -p 0 -x 2 -y 1")).stderr;
    assert!(traced("trace").len() > traced("off").len() + 100);
}

#[test]
fn a_flag_beats_a_prefixed_variable_then_a_bare_one_then_the_file() {
    let folder = Folder::new();
    let file = "port: 0\nhost: 127.0.0.1\nname: ada\ntimes: 2\nmax_steps: 50\njson: true\n";
    std::fs::write(folder.path("config.yaml"), file).unwrap();
    for (line, games) in [
        ("labyrinth", 2),
        ("TIMES=3 labyrinth", 3),
        ("TIMES=3 LABYRINTH_TIMES=4 labyrinth", 4),
        ("TIMES=3 LABYRINTH_TIMES=4 labyrinth -t 5", 5),
    ] {
        assert_eq!(folder.json(line)["games"], games, "{line}");
    }
}

#[test]
fn score_takes_its_flags() {
    let folder = Folder::new();
    let rows = |flags: &str| {
        folder.json(&format!("arena score --json {flags}"))["results"].as_array().unwrap().len()
    };
    assert!(rows("-i all -x 3 -y 2 -g 2") >= 7);
    assert!(rows("-z all -x 4 -y 4 -g 2") >= 20);
    assert_eq!(rows("-x 3 -y 2 --precision 5"), 1);
    assert_eq!(rows("-g 3 --maze-file finished/games.mazes maze.json"), 2);
    let bots = "--bot icarus --bot 'icarus --url {url} -t {times} -m {max_steps}' --bot 'icarus -p {port} -t {times}'";
    assert!(rows(&format!("{bots} --learns -x 3 -y 2 -g 2 {TIME_LIMITS}")) >= 3);
}

#[test]
fn audit_takes_its_subjects() {
    let folder = Folder::new();
    let server = folder.serve("daedalus -p 0 -x 4 -y 3 --seed 1");
    for subject in [
        "--server 'daedalus -p {port} -x {width} -y {height} -m {max_steps} --seed {seed}' -x 4 -y 3",
        &format!("--url http://127.0.0.1:{} --width 4 --height 3", server.port),
        "--maze prim",
        "--maze-file finished/games.mazes",
    ] {
        let audit = folder
            .json(&format!("arena audit {subject} --games 3 --duration 600 --seed 1 --json {TIME_LIMITS}"));
        assert_eq!(audit["games"], 3, "{subject}");
    }
}

#[test]
fn a_tournament_takes_its_flags_and_keys() {
    let folder = Folder::new();
    folder.run("arena init");
    folder.run("arena init other.toml");
    assert!(folder.read("tournament.toml").contains("[[icarus]]") && folder.path("other.toml").is_file());

    // The finished fixture uses every key. Its outside programs are replaced by ours.
    let file = folder.read("finished/tournament.toml");
    let file = file.replace("sh bot.sh", "icarus").replace("sh crashing-bot.sh", "icarus --ia random");
    let file = file.replace("sh server.sh", "daedalus").replace("games.mazes", "finished/games.mazes");
    std::fs::write(folder.path("tournament.toml"), file).unwrap();
    let report = folder.json("arena run -j 2 --json");
    assert_eq!(report["complete"], true);
    assert!(report["pairings"].as_array().unwrap().iter().all(|pairing| pairing["solved"] == 4), "{report}");

    let columns = "table,icarus,daedalus,rank,mean,ci95,games,unsolved,void,method,faults,audit";
    assert!(folder.run("arena run tournament.toml --jobs 1 --again loops --csv").starts_with(columns));
    let csv = folder.run("arena report --csv");
    assert!(csv.starts_with(columns));
    assert!(["\nicarus,", "\ndaedalus,", "\npairing,"].iter().all(|table| csv.contains(table)));
    assert!(folder.run("arena report").contains("outside bot"));
    folder.run("arena report finished/tournament.toml --html site");
    assert!(folder.path("site/index.html").is_file() && folder.path("site/replay.html").is_file());
}

#[test]
fn the_csv_of_scores_keeps_its_columns() {
    let csv = Folder::new().run("arena score --maze prim -g 5 --seed 1 --csv");
    assert!(csv.starts_with("icarus,maze,method,games,mean,ci95,unsolved,best_possible"));
    assert!(csv.contains("\nsamedirection,prim,walk,5,134.0309,"));
}

#[test]
fn the_defaults_of_the_protocol_stay() {
    assert_eq!((labyrinth_protocol::DEFAULT_PORT, labyrinth_protocol::DEFAULT_MAX_STEPS), (8013, 500));
    assert_eq!(labyrinth_protocol::MAX_STEPS_HEADER, "labyrinth-max-steps");
}
