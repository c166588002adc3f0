//! The flags, keys, routes and fields that the manual of ec85b24 shows, beyond those of `commands.rs`.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::ladder_support::{PASSWORD, Visitor};
use crate::support::Folder;

const STDIO_BOT: &str = "--stdio --bot 'python3 ec85b24/class/search.py up,right,down,left'";
const GENERATOR: &str = "maze {width}x{height} --count {times} --seed {seed} --format mazes";
const ENTRY_FIELDS: &str = "name rank mean ci95 games unsolved never_started faults";

#[track_caller]
fn assert_fields(value: &Value, names: &str) {
    for name in names.split_whitespace() {
        assert!(value.get(name).is_some(), "{name} is missing in {value}");
    }
}

#[track_caller]
fn assert_columns(csv: &str, names: &str) {
    let header: Vec<_> = csv.lines().next().unwrap().split(',').collect();
    for name in names.split_whitespace() {
        assert!(header.contains(&name), "{name} is missing in {header:?}");
    }
}

#[test]
fn maze_writes_tiles_and_sheets_and_takes_its_reading_flags() {
    let folder = Folder::new();
    for (format, file) in [("tiles", "a.txt"), ("csv", "a.csv"), ("pixels", "a.png")] {
        folder.run(&format!("maze 4x3 --seed 1 -f {format} -o {file}"));
        let maze = &folder.json(&format!("maze convert {file} -f json"))["mazes"][0];
        assert_size(maze, 9, 7);
        assert_eq!(maze["tiles"], true);
    }
    for flags in ["a.csv --wall 1", "a.txt --wall '#' --tile-size 1", "a.png --wall dark --tile-size 1"] {
        assert_size(&folder.json(&format!("maze solve {flags} -f json"))["mazes"][0], 9, 7);
        assert_eq!(folder.json(&format!("maze stats {flags} --json"))["unsolvable"], 0);
    }
    let flags = "--count 2 --per-page 2 --difficulty easy --paper letter --title Hello -a prim --braid 0.1";
    folder.run(&format!("maze sheet 6x5 -o puzzles.pdf {flags} --seed 1"));
    assert_size(&folder.json("maze convert puzzles.pdf --pick 2 -f json")["mazes"][0], 6, 5);
}

#[track_caller]
fn assert_size(maze: &Value, width: u32, height: u32) {
    assert_eq!((&maze["width"], &maze["height"]), (&json!(width), &json!(height)));
}

#[test]
fn every_command_writes_completions() {
    let folder = Folder::new();
    for program in ["labyrinth", "daedalus", "icarus", "maze", "arena"] {
        for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
            assert!(folder.run(&format!("{program} --completions {shell}")).contains(program));
        }
    }
}

#[test]
fn the_families_of_the_suites_keep_their_names() {
    let folder = Folder::new();
    let standard =
        "few-loops many-loops rings hall small large habit-lines habit-rooms habit-offsets returning";
    for (suite, families) in [("standard", standard), ("quick", "loops hall habit-offsets")] {
        let score = folder.json(&format!("arena score --suite {suite}-1 -i random -g 2 --json"));
        let rows = score["results"].as_array().unwrap();
        for family in families.split(' ') {
            assert!(rows.iter().any(|row| row["maze"] == format!("{suite}-1/{family}")), "{family}");
            assert_eq!(folder.json(&format!("labyrinth -p 0 --maze {suite}/{family} --json"))["games"], 1);
        }
    }
}

#[test]
fn score_keeps_the_flags_and_fields_of_the_workbench() {
    let folder = Folder::new();
    let line = "arena score -i random --suite quick -g 4 --seed 1 --jobs 1 --baseline classicrandom";
    let score = folder.json(&format!("{line} --save saved.json --record games.jsonl --json"));
    assert_fields(&score, "results overall differences seed suite baseline interrupted steps");
    let row = &score["results"][0];
    assert_fields(row, "icarus maze method games mean ci95 unsolved runs best_possible faults steps");
    assert_fields(row, "seconds_per_move fault_replays server_faults best_builtin against_baseline");
    assert_fields(&score["overall"][0], "mean ci95 best_possible best_builtin against_baseline");
    assert_fields(&score["differences"][0], "icarus minus maze mean ci95 significant");
    let steps = "new_rooms walking_back detours ruled_out_rooms lost_games bumps";
    assert_fields(&score["steps"][0], steps);
    assert_fields(&score["steps"][0]["worst_game"], "replay");
    let columns = "best_builtin best_builtin_mean against_baseline against_baseline_ci95";
    assert_columns(&folder.run(&format!("{line} --csv")), columns);
    assert_columns(&folder.run("arena report games.jsonl --csv"), steps);
    assert_eq!(folder.read_json("saved.json")["format"], "labyrinth-score");

    let replay = "arena score -i random --maze quick-1/loops --seed 1 --replay 3 --run 1-5 --real-games";
    folder.run(replay);
    assert_eq!(folder.serve(&format!("{replay} --watch")).get("/").status, 200);
    assert_eq!(
        folder.serve("arena view games.jsonl --player 'random on quick-1/hall' --game 2").get("/").status,
        200
    );
}

#[test]
fn a_generator_and_a_server_are_scored_and_checked() {
    let folder = Folder::new();
    let server = "daedalus -p {port} -x {width} -y {height} --seed {seed}";
    let flags = format!("--generator '{GENERATOR}' --server '{server}' --maze hardest");
    let score = folder.json(&format!("arena score {flags} --width 4 --height 3 --games 3 --json"));
    assert_eq!(score["results"].as_array().unwrap().len(), 3);
    assert_eq!(folder.json(&format!("arena check --generator '{GENERATOR}' --json"))["passed"], true);
}

#[test]
fn new_writes_every_starter() {
    let folder = Folder::new();
    let kinds = ["--role daedalus", "--role daedalus --kind generator", "--role daedalus --kind server"];
    let languages = ["python", "js", "javascript", "go", "rust"].map(|name| format!("--language {name}"));
    for (index, flags) in languages.iter().map(String::as_str).chain(kinds).enumerate() {
        folder.run(&format!("arena new bot{index} {flags}"));
        assert!(folder.read(&format!("bot{index}/labyrinth.toml")).contains("command"), "{flags}");
    }
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn a_folder_and_a_stdio_bot_take_their_flags() {
    let folder = Folder::new();
    folder.run("arena doctor");
    folder.run("arena new mybot");
    for subject in ["mybot --expose ec85b24 --network --build-network", "mybot --no-sandbox", STDIO_BOT] {
        assert_eq!(folder.json(&format!("arena check {subject} --json"))["passed"], true);
        let score = folder.json(&format!("arena score {subject} -z prim -x 4 -y 3 -g 2 --json"));
        assert_eq!(score["results"][0]["unsolved"], 0);
    }
}

#[test]
fn a_roster_takes_its_flags() {
    let folder = Folder::new();
    fs::write(folder.path("class.csv"), "who,where,ref,subdir\nAda,bots/ada,v1,week-2\n").unwrap();
    for role in ["icarus", "daedalus", "both"] {
        let flags = format!("--roster class.csv --name-column who --repo-column where --role {role}");
        folder.run(&format!("arena init {role}.toml {flags}"));
        let file: toml::Table = folder.read(&format!("{role}.toml")).parse().unwrap();
        let entry = &file[if role == "both" { "daedalus" } else { role }][0];
        for (key, value) in [("name", "Ada"), ("repo", "bots/ada"), ("ref", "v1"), ("subdir", "week-2")] {
            assert_eq!(entry[key].as_str(), Some(value));
        }
    }
}

const SANDBOX_KEYS: &str = "sandbox = true
expose = []
network = false
build_network = false
memory = '512 MiB'
disk = 64
output = '1 MiB'
processes = 64
cpu_time = 100
build_timeout = 100";

#[test]
#[ignore = "needs bubblewrap, git and Python"]
fn a_tournament_takes_the_keys_of_repositories_and_the_sandbox() {
    let folder = Folder::new();
    fs::create_dir_all(folder.path("repo/week-2")).unwrap();
    for script in ["search.py", "server.py"] {
        fs::copy(folder.path("ec85b24/class").join(script), folder.path("repo/week-2").join(script)).unwrap();
    }
    let commit = "git init -q && git add . && git -c user.name=a -c user.email=a@example.org commit -qm bot";
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{commit} && git tag v1")]).current_dir(folder.path("repo"));
    assert!(shell.status().unwrap().success());
    let file = format!(
        "games = 2\nwidth = 7\nheight = 6\ntime_budget = 600\nfair_hiding = false\nsuite = 'quick'\n{SANDBOX_KEYS}
        [defaults]\nref = 'v1'\nsubdir = 'week-2'\nenv = {{ A = 'b' }}\nbuild = 'cp search.py bot.py'\n{SANDBOX_KEYS}
        icarus.command = 'python3 bot.py up,right,down,left'\nicarus.transport = 'stdio'\nicarus.learns = true
        daedalus.command = 'python3 server.py generate {{times}}'\ndaedalus.transport = 'generator'
        [[icarus]]\nname = 'ada'\nteam = 'a'\nrepo = 'repo'\ncolumns = {{ email = 'a@example.org' }}\n{SANDBOX_KEYS}
        [[daedalus]]\nname = 'bob'\nrepo = 'repo'\nref = 'v1'\nsubdir = 'week-2'\nbuild = 'true'"
    );
    fs::write(folder.path("tournament.toml"), file).unwrap();

    let report = folder.json("arena run --update --json");
    assert_fields(&report["icarus"][0], &format!("{ENTRY_FIELDS} commit"));
    let pairings = report["pairings"].as_array().unwrap();
    assert!(pairings.iter().any(|pairing| pairing["daedalus"] == "bob"), "{report}");
    for pairing in pairings {
        assert_fields(pairing, "id icarus daedalus method games solved unsolved void mean ci95 counted");
        assert_eq!((&pairing["icarus_faults"], &pairing["daedalus_faults"]), (&json!([]), &json!([])));
    }
    let grades = folder.run("arena report --grades");
    assert!(grades.contains("name,role,rank,mean,ci95,games,unsolved,faults,audit,commit,ms_per_move,"));
    assert_columns(&grades, "email");
    folder.run("arena report --feedback pages");
    assert!(
        folder.path("pages/ada-icarus.html").is_file() && folder.path("pages/bob-daedalus.html").is_file()
    );
}

const LADDER_SETTINGS: &str = "title = 'Every key'
invitation_code = 'ariadne'
standings = 'public'
public_url = 'https://ladder.example.org'
allow_repos = ['https://git.school.example/class-7/', '/srv/repositories/']
flavours = ['samedirection']
mazes = ['prim']
rules = { games = 4, audit_games = 10, width = 7, height = 6, max_steps = 200, time_budget = 60 }

[limits]
sign_ups_per_hour = 60
sign_ins_per_minute = 30
submissions_per_hour = 20
archive_mb = 10
unpacked_mb = 100
fetch_seconds = 60
attempts = 10

[sandbox]
memory_mb = 1024
processes = 256
disk_mb = 256
build_seconds = 300
build_network = false
expose = []";

#[test]
#[ignore = "needs bubblewrap and Python"]
fn a_ladder_keeps_its_keys_commands_and_routes() {
    let folder = Folder::new();
    fs::create_dir(folder.path("ladder-data")).unwrap();
    fs::write(folder.path("ladder-data/ladder.toml"), LADDER_SETTINGS).unwrap();
    let site = folder.serve("arena serve --host 127.0.0.1 --port 0 --workers 0");
    let _worker = folder.start("arena worker --data ladder-data --workers 1");

    let stranger = Visitor::stranger(&site);
    let credentials = json!({"name": "ada", "password": PASSWORD, "invitation_code": "ariadne"}).to_string();
    assert_eq!(stranger.post("/api/v1/accounts", &credentials).expect(201).json()["name"], "ada");
    assert_fields(&stranger.post("/api/v1/accounts", &credentials).expect(409).json(), "error");
    let token = &stranger.post("/api/v1/tokens", &credentials).expect(201).json()["token"];
    let ada = Visitor::with_token(&site, token);

    folder.run("arena new mybot");
    let submit = format!("LABYRINTH_TOKEN={token} arena submit mybot --to http://127.0.0.1:{}", site.port);
    folder.run(&submit);
    let status = ada.get("/api/v1/submissions/1").expect(200).json();
    assert_fields(&status, "state commit failure ranks");
    assert_fields(&status["ranks"][0], "role rank mean provisional");
    assert!(!ada.get("/api/v1/submissions/1/log").expect(200).bytes.is_empty());
    let standings = stranger.get("/api/v1/standings").expect(200).json();
    assert_fields(&standings, "icarus daedalus complete");
    assert_fields(&standings["icarus"][0], "name rank mean ci95 games unsolved faults provisional builtin");

    fs::write(folder.path("mybot/notes.txt"), "second").unwrap();
    folder.run(&format!("{submit} --no-wait"));
    fs::write(folder.path("mybot/notes.txt"), "third").unwrap();
    let packed =
        Command::new("tar").args(["czf", "-", "mybot"]).current_dir(folder.path("")).output().unwrap();
    assert_eq!(ada.post("/api/v1/submissions", packed.stdout).expect(201).json()["id"], 3);
    let repository = json!({"repo": "/srv/repositories/missing", "ref": "v1"}).to_string();
    assert_eq!(ada.post("/api/v1/submissions", repository).expect(201).json()["id"], 4);

    for path in ["/healthz", "/api", "/api/v1/openapi.json", "/bots/icarus/ada/badge.svg"] {
        stranger.get(path).expect(200);
    }
    let metrics = stranger.get("/metrics").expect(200).text();
    let names = "workers queue_jobs{state=\"waiting\"} queue_jobs{state=\"running\"} queue_jobs{state=\"parked\"} \
        backlog_jobs unfinished_submissions entries{role= http_requests_total{status= http_request_microseconds_total";
    for name in names.split_whitespace() {
        assert!(metrics.contains(&format!("\nladder_{name}")), "{name} is missing in {metrics}");
    }
    assert!(folder.run("arena reset-password ada --data ladder-data").contains("/links/"));
    folder.run("arena backup monday");
    assert!(folder.path("monday/ladder.toml").is_file() && folder.path("monday/ladder.sqlite").is_file());
}
