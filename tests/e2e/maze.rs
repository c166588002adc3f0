//! The `maze` command.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Stdio;

use labyrinth_maze::{Algorithm, MazeSpec, Seed, Size};
use serde_json::json;

use crate::support::{Ended, Folder, assert_has, project_file};

/// A loop, a closed room, and two goals of which one is in that room.
const CONTEST: &str = "\
o---o---o---o---o
|           | G |
o   o---o   o---o
|             G |
o   o---o---o---o
| S             |
o---o---o---o---o
";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("contest.txt", CONTEST);
    folder.write("closed.txt", CONTEST.replace("    G |", "      |"));
    folder
}

fn names(folder: &Folder) -> Vec<String> {
    let entries = fs::read_dir(folder.path("")).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn it_draws_25_by_25_unless_told_otherwise() {
    for (line, width, height) in
        [("maze", 25, 25), ("maze 10x4", 10, 4), ("maze 3X7 -a Prim", 3, 7), ("maze 1x1", 1, 1)]
    {
        let drawing = Folder::new().run(line).ok();
        assert_eq!(drawing.lines().count(), 2 * height + 1);
        assert!(drawing.lines().all(|line| line.len() == 4 * width + 1 && line.trim_matches(['+', '-', '|', ' ']).is_empty()));
    }
}

#[test]
fn solve_marks_the_way_from_corner_to_corner() {
    let drawing = Folder::new().run("maze 3x2 -a verticalspiky -s").ok();
    assert_eq!(drawing, "+---+---+---+\n| X         |\n+   +---+---+\n| X   X   X |\n+---+---+---+\n");
}

#[test]
fn a_seed_gives_the_library_s_maze_and_no_seed_a_new_one() {
    let folder = Folder::new();
    let help = folder.run("maze --help").ok();
    for each in Algorithm::all() {
        let game = MazeSpec::new(each, Size::new(6, 5).unwrap()).braided(0.5).puzzle(Seed::new(0));
        assert_eq!(
            folder.run(&format!("maze 6x5 -a {each} --braid 0.5 --seed 0 -f mazes")).ok(),
            format!("{game}\n")
        );
        assert_has(&help, each.name());
    }
    assert_ne!(folder.run("maze").ok(), folder.run("maze").ok());
    let three = folder.run("maze --seed 4 --count 3").ok();
    let drawings: Vec<_> = three.split("\n\n").collect();
    assert_eq!(drawings[0], folder.run("maze --seed 4").ok().trim_end());
    assert!(drawings.len() == 3 && drawings[0] != drawings[1]);
}

#[test]
fn the_extension_chooses_the_format_and_each_holds_the_same_walls() {
    let folder = Folder::new();
    let walls = folder.run("maze 16x16 --seed 1 --format num").ok();
    for name in ["a.txt", "a.mazes", "a.num", "a.MAZ", "a.json", "plain"] {
        assert_eq!(folder.run(&format!("maze 16x16 --seed 1 -o {name}")).ok(), "");
        assert_eq!(folder.run(&format!("maze convert {name} --format num")).ok(), walls);
    }
    for (name, start) in [("a.svg", &b"<svg"[..]), ("a.png", b"\x89PNG"), ("a.gif", b"GIF89a")] {
        folder.run(&format!("maze 8x6 -s --heat --cell 12 -o {name}")).ok();
        assert!(fs::read(folder.path(name)).unwrap().starts_with(start));
    }
    folder.write("num.maz", &walls);
    assert_eq!(folder.run("maze convert num.maz -o -").ok(), folder.run("maze convert a.MAZ").ok());
}

#[test]
fn solve_goes_to_the_nearest_goal_that_can_be_reached() {
    let folder = folder();
    let solved = CONTEST.replace('o', "+").replace("|             G |", "| X   X   X   G |")
        + "Shortest way: 4 steps\n";
    assert_eq!(folder.run("maze solve contest.txt").ok(), solved);
    let piped =
        folder.command("maze solve -").stdin(File::open(folder.path("contest.txt")).unwrap()).output();
    assert_eq!(Ended::from(piped.unwrap()).ok(), solved);
    assert_eq!(folder.run("maze solve contest.txt -o way.svg").ok(), "Shortest way: 4 steps\n");
    assert_eq!(folder.run("maze solve contest.txt -f json").json()["mazes"][0]["solution"], "urrr");
    assert_has(&folder.run("maze solve contest.txt --start 0,0 --goal 1,0").ok(), "Shortest way: 1 step\n");
    folder.run("maze solve closed.txt").fails_with("closed.txt: the goal at (3, 0) can't be reached");
}

#[test]
fn one_maze_can_be_picked_from_many() {
    let folder = Folder::new();
    folder.run("maze 5x5 --count 3 -o games.mazes").ok();
    assert_eq!(folder.run("maze solve games.mazes").ok().matches("Shortest way").count(), 3);
    let second = folder.run("maze convert games.mazes --pick 2 -f mazes").ok();
    assert_eq!(second.lines().next(), folder.read("games.mazes").lines().nth(1));
    folder.run("maze convert games.mazes -o a.num").fails_with("--pick");
    folder.run("maze convert games.mazes --pick 4").fails_with("holds 3 mazes");
    assert_has(
        &folder.run("maze convert games.mazes --pick 1 --start 1,1 -f num").stderr,
        "holds only walls",
    );
}

#[test]
fn stats_measure_a_file_or_an_algorithm() {
    let folder = folder();
    let stats = folder.run("maze stats contest.txt --json").json();
    let counts =
        ["dead_ends", "loops", "unreachable_rooms", "longest_way", "solution_length"].map(|key| &stats[key]);
    assert_eq!(json!(counts), json!([2, 1, 1, 7, 4]));
    assert_has(&folder.run("maze stats closed.txt").ok(), "the goal can't be reached");

    let prim = folder.run("maze stats -a prim 15x10 --count 1000 --seed 1 --json").json();
    assert!((prim["backtracking_score_any_start"].as_f64().unwrap() - 135.8).abs() < 0.3, "{prim}");
    assert_has(&folder.run("maze stats -a void").ok(), "Longest way:         48 steps");
}

#[test]
fn daedalus_serves_a_contest_maze() {
    let folder = folder();
    let server = folder.serve("daedalus --maze-file contest.txt");
    server.get("/awake");
    assert_eq!(server.get("/walk/urrr").json()["victory"], true);
    folder
        .run("daedalus --port 0 --maze-file closed.txt")
        .fails_with("line 1: the goal at (3, 0) can't be reached");
}

#[test]
fn bad_requests_are_refused_with_their_cause() {
    let folder = folder();
    folder.write("broken.txt", CONTEST.replace("| S  ", "| S"));
    for (flags, cause) in [
        ("0x3", "at least 1"),
        ("10x", "such as 10x10"),
        ("10001x5", "at most 10000"),
        ("99999999999x5", "at most 10000"),
        ("slove", "solve, convert, stats or sheet"),
        ("-a nope", "choose one of prim"),
        ("-a adaptive", "a Daedalus that learns"),
        ("10000x10000 -a aldousbroder", "at most 16000000 rooms"),
        ("--braid 50", "from 0 to 1"),
        ("--braid nan", "from 0 to 1"),
        ("--count 0", "--count"),
        ("-o a.jpg", "extension .jpg"),
        ("-o a.maz", "only mazes of 16x16"),
        ("--count 2 -o a.num", "only one maze"),
        ("--count 2 -f svg", "to get numbered files"),
        ("--count 10001 -o a.svg", "at most 10000 numbered files"),
        ("5000x2 -f tiles", "at most 4999"),
        ("-o a.pdf", "maze sheet"),
        ("sheet -o a.png", "ends in .pdf"),
        ("sheet -o a.pdf --count 0", "1 to 1000 puzzles"),
        ("sheet -o a.pdf --per-page 13", "1 to 12 puzzles"),
        ("sheet -o a.pdf 200x200", "under 1.5 mm"),
        ("sheet -o a.pdf --title \u{fdd0}", "no font on this machine"),
        ("sheet -o a.pdf --paper a3", "a4, letter"),
        ("sheet -o a.pdf --difficulty evil", "easy, medium, hard"),
        ("-s -f num", "can't show a solution"),
        ("--heat", "for pictures"),
        ("10000x10000 -o a.png", "at most 4000000 rooms"),
        ("201x200 -o a.gif", "at most 40000 rooms"),
        ("100x100 --cell 500 -o a.png", "smaller cell"),
        ("--cell 0 -o a.svg", "2 to 500"),
        ("-o missing/a.txt", "can't write missing/a.txt"),
        ("solve /dev/zero", "neither text nor"),
        ("solve missing.txt", "missing.txt"),
        ("solve broken.txt", "broken.txt: line 6"),
        ("solve contest.txt --goal 9,9", "outside"),
        ("convert contest.txt -o a.gif", "use png or svg"),
        ("convert closed.txt -f mazes", "can't be reached"),
        ("stats contest.txt -a prim", "either -a or a file"),
        ("stats 0x3", "at least 1"),
    ] {
        assert_eq!(folder.run(&format!("maze {flags}")).fails_with(cause).stdout, "", "{flags}");
    }
    assert_eq!(names(&folder), ["broken.txt", "closed.txt", "contest.txt"]);
}

#[test]
fn a_failed_run_leaves_the_old_file_whole() {
    let folder = Folder::new();
    folder.write("two.txt", CONTEST.to_owned() + &CONTEST.replace("    G |", "      |"));
    folder.write("out.txt", "precious");
    folder.run("maze solve two.txt -o out.txt").fails_with("maze 2");
    assert_eq!(folder.read("out.txt"), "precious");
    assert_eq!(names(&folder), ["out.txt", "two.txt"]);
}

#[test]
fn a_replaced_file_keeps_its_links_and_permissions() {
    let folder = Folder::new();
    folder.write("real.txt", "old");
    fs::set_permissions(folder.path("real.txt"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real.txt", folder.path("link.txt")).unwrap();
    folder.run("maze 1x1 -o link.txt").ok();
    assert_eq!(folder.read("real.txt"), "+---+\n|   |\n+---+\n");
    assert_eq!(fs::metadata(folder.path("real.txt")).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn output_to_an_open_descriptor_adds_to_what_is_there() {
    for script in [
        "maze 1x1 -o /dev/stdout >> log.txt",
        "maze 1x1 -o /dev/stderr 2>> log.txt",
        "maze 1x1 -o /dev/fd/1 >> log.txt",
        "maze 1x1 -o /dev/fd/3 3>> log.txt",
        "maze 1x1 -o log.txt >> log.txt",
        "ln -s /dev/stdout out; maze 1x1 -o out >> log.txt",
        "ln -s /dev/fd/4 four; ln -s four out; maze 1x1 -o out 4>> log.txt",
        "maze 1x1 -o /dev/stdout | cat >> log.txt",
        "mkfifo pipe; cat pipe >> log.txt & maze 1x1 -o pipe; wait",
        "{ echo earlier; maze 1x1 -o /dev/stdout; } > log.txt",
    ] {
        let folder = Folder::new();
        folder.write("log.txt", "earlier\n");
        folder.shell(script).ok();
        assert_eq!(folder.read("log.txt"), "earlier\n+---+\n|   |\n+---+\n", "{script}");
    }
}

#[test]
fn a_link_to_a_missing_file_is_written_through() {
    let folder = Folder::new();
    symlink("new.txt", folder.path("link.txt")).unwrap();
    folder.run("maze 1x1 -o link.txt").ok();
    assert_eq!(folder.read("new.txt"), "+---+\n|   |\n+---+\n");
}

#[test]
fn running_out_of_space_leaves_no_half_written_file() {
    let folder = Folder::new();
    folder.write("old.txt", "precious");
    for name in ["old.txt", "new.txt", "new.json", "new.png", "new.svg", "new.gif"] {
        folder
            .shell(&format!("ulimit -f 1; maze 60x60 -o {name}"))
            .fails_with(&format!("can't write {name}"));
    }
    assert_eq!(folder.read("old.txt"), "precious");
    assert_eq!(names(&folder), ["old.txt"]);
}

#[test]
fn mazes_of_different_formats_on_one_input_are_all_read() {
    let script = "(maze 5x4; maze 5x4 --count 3 -f mazes; maze 5x4 -f json) | maze convert - -f json";
    assert_eq!(Folder::new().shell(script).json()["mazes"].as_array().unwrap().len(), 5);
}

#[test]
fn a_reader_who_leaves_early_ends_it_quietly() {
    let folder = Folder::new();
    for flags in
        ["500x500", "--count 1000000000 -f json", "300x300 -f svg", "600x600 --heat -f png", "100x100 -f gif"]
    {
        let mut command = folder.command(&format!("maze {flags}"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        assert!(!BufReader::new(child.stdout.take().unwrap()).fill_buf().unwrap().is_empty());
        let ended = Ended::from(child.wait_with_output().unwrap());
        assert_eq!((ended.code, ended.stderr.as_str()), (Some(0), ""), "{flags}");
    }
}

#[test]
fn solve_says_how_it_read_the_file_on_standard_error() {
    let folder = folder();
    folder.write("grid.csv", "S,1,0\n0,1,E\n");
    folder.run("maze solve grid.csv").fails_with("for the opposite, add --wall 0");
    let ended = folder.run("maze solve grid.csv --wall 0 --goal 1,1");
    let report = "Format: tile grid (CSV) with 0 for walls; 3x2 tiles\nStart:  (0, 0), marked S\nGoal:   (1, 1), as --goal says\n";
    assert_eq!(ended.stderr, report);
    assert_eq!(ended.ok(), "So#\n#E.\nShortest way: 2 steps\n");
    folder.run("maze solve grid.csv --start 1,0").fails_with("--start: tile (1, 0) is a wall");
    folder.run("daedalus --port 0 --maze-file grid.csv").fails_with("--wall 0");

    folder.run("maze 4x4 -a void -o hall.txt").ok();
    assert_has(&folder.run("maze solve hall.txt").stderr, "add --ends micromouse");
    let ended = folder.run("maze solve hall.txt --ends micromouse");
    assert!(ended.stderr.ends_with("(2, 2), as --ends says\n"), "{ended:?}");
    assert_has(&ended.ok(), "Shortest way: 2 steps");

    folder.run("maze 5x5 --count 50 -o games.mazes").ok();
    assert_eq!(folder.run("maze solve games.mazes").stderr.lines().count(), 3);
}

#[test]
fn every_kind_of_file_is_drawn_measured_served_and_scored() {
    let folder = Folder::new();
    let samples = fs::read_dir(project_file("maze/tests/maze/samples")).unwrap();
    let mut files = String::new();
    for sample in samples.map(Result::unwrap) {
        let name = sample.file_name().into_string().unwrap();
        fs::copy(sample.path(), folder.path(&name)).unwrap();
        let solved = folder.run(&format!("maze solve {name} -f json")).json();
        let moves = solved["mazes"][0]["solution"].as_str().unwrap();
        let caption = folder.run(&format!("maze solve {name} -o out.png")).ok();
        assert_eq!(folder.run("maze solve out.png -o out.svg").ok(), caption, "{name}");
        let stats = folder.run(&format!("maze stats {name} --json")).json();
        let notches_in_outer_wall = if name == "star-posts.txt" { 4 } else { 0 };
        assert_eq!(
            (&stats["solution_length"], &stats["unreachable_rooms"]),
            (&json!(moves.len()), &json!(notches_in_outer_wall)),
            "{name}"
        );

        let server = folder.serve(&format!("daedalus --maze-file {name}"));
        server.get("/awake");
        assert_eq!(server.get(&format!("/walk/{moves}")).json()["victory"], true, "{name}");
        files += &format!(" {name}");
    }
    let scores = folder.run(&format!("arena score -g 3 --seed 1 --maze-file{files}")).ok();
    assert_eq!(
        files.split_whitespace().filter(|name| scores.contains(name.split('.').next().unwrap())).count(),
        22,
        "{scores}"
    );
}

/// Two rings with two doors each, around a closed one. Walls across them keep the gaps apart.
const ROUND: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" width="200" height="200">
<path fill="none" stroke="black" stroke-width="3" d="M110 11A90 90 0 0 1 110 189M90 189A90 90 0 0 1 90 11
M169 110A70 70 0 0 1 31 110M31 90A70 70 0 0 1 169 90M100 30V50M100 150V170M31 110H51
M50 100A50 50 0 0 1 150 100A50 50 0 0 1 50 100M10 110H31M169 110H190"/></svg>"#;

#[test]
fn solve_draws_on_the_picture_itself_with_or_without_a_grid() {
    let folder = Folder::new();
    fs::copy(project_file("maze/tests/maze/samples/lines.jpg"), folder.path("lines.jpg")).unwrap();
    let size_of = |name: &str| image::image_dimensions(folder.path(name)).unwrap();
    assert_eq!(folder.run("maze solve lines.jpg -o solved.png").ok(), "Shortest way: 7 steps\n");
    assert_eq!(size_of("solved.png"), size_of("lines.jpg"));
    folder.run("maze solve lines.jpg -o redrawn.png --cell 10").ok();
    assert_eq!(size_of("redrawn.png"), (61, 61));

    folder.write("round.svg", ROUND);
    assert_has(&folder.run("maze solve round.svg --start 100,20 --goal 140,140").ok(), "It has no steps");
    let ended = folder.run("maze solve round.svg --start 100,20 --goal 140,140 -o round.png");
    assert_has(&ended.stderr, "Start:  pixel (100, 20), as --start says");
    assert_eq!(size_of("round.png"), (1000, 1000));
    folder.run("maze solve round.svg -o none.png").fails_with("no way inside the maze");
    folder.run("maze solve round.svg -f json").fails_with("use -o solved.png");
    for command in ["maze stats", "maze convert", "daedalus --port 0 --maze-file"] {
        folder.run(&format!("{command} round.svg")).fails_with("only `maze solve` and the Studio");
    }
    assert!(!folder.path("none.png").exists());
}

#[test]
fn unclear_ends_are_refused_until_flags_settle_them() {
    let folder = Folder::new();
    folder.write("marks.txt", "#######\n#.?.!.#\n#..$..#\n#######\n");
    folder.run("maze solve marks.txt").fails_with("both --start and --goal");
    assert_has(&folder.run("maze solve marks.txt --start 2,1 --goal 3,2").ok(), "2 steps");
    assert_has(&folder.run("maze solve marks.txt --ends corners").ok(), "5 steps");
}

#[test]
fn several_pictures_go_to_numbered_files() {
    let folder = Folder::new();
    folder.run("maze 4x3 --seed 1 --count 10 -o a.png").ok();
    folder.run("maze 4x3 --seed 1 --count 2 -o b.gif").ok();
    folder.run("maze 4x3 --seed 1 --count 10 -o all.txt").ok();
    folder.run("maze convert all.txt -f pixels -o c.png").ok();
    let written = names(&folder);
    assert_eq!((written.len(), &written[0][..], &written[9][..]), (23, "a-01.png", "a-10.png"));
    let second = folder.run("maze convert all.txt --pick 2").ok();
    for name in ["a-02.png", "b-2.gif"] {
        assert_eq!(folder.run(&format!("maze convert {name}")).ok(), second);
    }
    assert_has(&folder.run("maze solve c-10.png").stderr, "1 pixel a tile and dark walls; 9x7 tiles");
}

#[test]
fn each_puzzle_of_a_sheet_carries_the_command_that_remakes_it() {
    let folder = Folder::new();
    folder.run("maze sheet -o puzzles.pdf --count 5 --per-page 2 --difficulty easy --braid 0.25 --title 'Week (3)'").ok();
    let pdf = String::from_utf8_lossy(&fs::read(folder.path("puzzles.pdf")).unwrap()).into_owned();
    for part in ["/Count 6", "(Week (3))", "(Week (3): solutions)"] {
        assert_has(&pdf, part);
    }
    let commands: Vec<_> =
        pdf.lines().filter_map(|line| line.strip_prefix("(maze ")?.strip_suffix(") Tj")).collect();
    assert_eq!((commands.len(), &commands[..5]), (10, &commands[5..]));
    for (number, flags) in (1..).zip(&commands[..5]) {
        let puzzle = folder.run(&format!("maze convert puzzles.pdf --pick {number}")).ok();
        assert_eq!(folder.run(&format!("maze {flags}")).ok(), puzzle);
        folder.run(&format!("maze sheet {flags} --difficulty easy -o one.pdf")).ok();
        assert_eq!(folder.run("maze convert one.pdf").ok(), puzzle);
    }
}
