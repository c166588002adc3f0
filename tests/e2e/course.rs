//! A course, from a platform's download to its grade book.
#![cfg(target_os = "linux")]

use std::fs;

use serde_json::json;

use crate::manual;
use crate::support::{Folder, Row, assert_has, project_file, rows};

type Files = Vec<(&'static str, Vec<u8>)>;

fn starter() -> String {
    fs::read_to_string(project_file("starters/files/python/bot.py")).unwrap()
}

fn cells<'a, const N: usize>(rows: &'a [Row], entry: &str, columns: [&str; N]) -> [&'a str; N] {
    let row =
        rows.iter().find(|row| row["entry"] == entry).unwrap_or_else(|| panic!("no {entry} in {rows:#?}"));
    columns.map(|column| row[column].as_str())
}

fn points(rows: &[Row], entry: &str) -> f64 {
    cells(rows, entry, ["points"])[0].parse().unwrap()
}

fn edit(folder: &Folder, from: &str, to: &str) {
    let text = folder.read("tournament.toml");
    assert_has(&text, from);
    folder.write("tournament.toml", text.replacen(from, to, 1));
}

fn file_names(folder: &Folder, path: &str) -> Vec<String> {
    let entries = fs::read_dir(folder.path(path)).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// Writes `submissions.zip` and `grades.csv`, as Canvas gives them for a class of 40.
fn write_class_of_forty(folder: &Folder) {
    let bot = starter();
    let crashing = bot
        .replace("    icarus = Icarus()\n    for line", "    icarus, games = Icarus(), 0\n    for line")
        .replace("            icarus = Icarus()\n", "            icarus, games = Icarus(), games + 1\n            assert games < 7, 'my seventh game'\n");
    let better = fs::read_to_string(project_file("benches/course/bot.py")).unwrap();
    let sample = |name| fs::read(project_file("tests/e2e/hand_ins/samples").join(name)).unwrap();
    let empty_zip = [&b"PK\x05\x06"[..], &[0; 18]].concat();
    let mut students: Vec<(String, Files)> = [
        ("Ångström, Zoë", vec![("bot.py", bot.clone().into())]),
        ("Müller, René", vec![("bot.py", better.replace("= \"backtrack\", 0", "= \"nearest\", 0").into())]),
        ("Müller, René", vec![("bot-2.py", bot.clone().into())]),
        ("Late, Lee", vec![("bot.py", bot.clone().into())]),
        ("Crash, Cy", vec![("bot.py", crashing.into())]),
        ("Syntax, Sy", vec![("bot.py", "def (".into())]),
        ("Absent, Abe", vec![]),
        ("Empty, Em", vec![("bot.zip", empty_zip)]),
        ("Damaged, Di", vec![("bot.zip", sample("toml-txt.zip")[..200].into())]),
        ("Essay, Ed", vec![("report.pdf", "%PDF".into())]),
        (
            "Parts, Pat",
            vec![
                ("bot-1.py", "from my_search import main\nmain()".into()),
                ("my_search-1.py", bot.clone().into()),
            ],
        ),
        (
            "Report, Ro",
            vec![("report.docx", sample("toml-txt.zip")), ("bot.zip", sample("two-folders-deep.zip"))],
        ),
        ("Windows, Win", vec![("bot.zip", sample("crlf-script.zip"))]),
        ("Bit, Bo", vec![("bot.zip", sample("no-exec-bit.zip"))]),
        ("Text, Tex", vec![("bot.zip", sample("toml-txt.zip"))]),
        ("Python, Py", vec![("bot.zip", sample("python-command.zip"))]),
        ("Tar, Ta", vec![("bot.tar.gz", sample("not-compressed.tar.gz"))]),
        ("=王, 小明", vec![("迷宫.py", bot.clone().into())]),
    ]
    .map(|(name, files)| (name.to_owned(), files))
    .into();
    for number in students.len()..40 {
        let files = if number % 2 == 0 { vec![("bot.py", bot.clone().into())] } else { Vec::new() };
        students.push((format!("Student, No{number}"), files));
    }

    let mut roster = "Student,ID,SIS User ID,SIS Login ID,Section,Essay (4710),Maze bot (4711)\r\n\
        ,,,,,,Manual Posting\r\n    Points Possible,,,,,5.00,10.00\r\n"
        .to_owned();
    for (id, (name, files)) in (101..).zip(students) {
        roster += &format!("\"{name}\",{id},00{id},u{id},CS 1,4.00,\r\n");
        let letters: String = name.to_lowercase().chars().filter(|letter| letter.is_alphanumeric()).collect();
        let mark = if name.starts_with("Late") { "_LATE" } else { "" };
        for (number, (file, content)) in files.into_iter().enumerate() {
            folder.write(&format!("download/{letters}{mark}_{id}_{id}{number}_{file}"), content);
        }
    }
    folder.write("grades.csv", roster + "\"Student, Test\",999,,0a1b2c,CS 1,,\r\n");
    folder.shell("cd download; python3 -m zipfile -c ../submissions.zip *; cd ..; rm -r download").ok();
}

/// Runs the first commands of the manual's page, on a smaller suite. Returns what they said on standard error.
fn follow_the_manual(folder: &Folder) -> String {
    let mut said = String::new();
    for line in manual::blocks("docs/course/start.md").remove(0) {
        let (command, output) = line.split_once(" > ").unwrap_or((&line, "printed"));
        let ended = folder.run(command);
        said += &ended.stderr;
        folder.write(output, ended.ok());
        if command.starts_with("arena init") {
            edit(folder, "suite = \"standard\"", "suite = \"quick\"\ngames = 40\nseed = 1");
            edit(folder, "# late_penalty = 10", "late_penalty = 10");
        }
    }
    said
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn a_class_of_forty_goes_from_the_download_to_the_grade_book() {
    let folder = Folder::new();
    write_class_of_forty(&folder);
    let said = follow_the_manual(&folder);
    assert_has(&said, "line 10: \"Absent, Abe\" is missing");
    assert_has(&said, "Played 100 of 126 pairings");
    assert!(said.contains("Prepared Crash, Cy") && !said.contains("Prepared Damaged"), "{said}");

    let grades = rows(&folder.read("results.csv"));
    assert_eq!(grades.len(), 40);
    for (entry, status, reason) in [
        ("Absent, Abe", "missing", "nothing was handed in"),
        ("Empty, Em", "missing", "what was handed in is empty"),
        ("Damaged, Di", "failed", "can't be opened: "),
        ("Essay, Ed", "failed", "bad labyrinth.toml: no bot was found in it"),
        ("Syntax, Sy", "failed", "crashed: "),
    ] {
        assert_eq!(cells(&grades, entry, ["status", "points"]), [status, "0.00"], "{entry}");
        assert_has(cells(&grades, entry, ["reason"])[0], reason);
    }
    let graded: Vec<_> = grades.iter().filter(|row| row["status"] == "graded").collect();
    assert_eq!(graded.len(), 24, "{grades:#?}");
    for row in graded {
        assert_eq!((row["version"].len(), &row["version_time"][..2]), (12, "20"), "{row:?}");
    }
    let starter = points(&grades, "Ångström, Zoë");
    let luck: f64 = cells(&grades, "Ångström, Zoë", ["points_ci95"])[0].parse().unwrap();
    assert!((starter - 6.0).abs() <= luck.min(1.5), "{starter} ± {luck}");
    assert_eq!([points(&grades, "Müller, René (103)"), points(&grades, "Parts, Pat")], [starter; 2]);
    assert!(points(&grades, "Müller, René (102)") > starter && points(&grades, "Crash, Cy") < starter);
    assert!((points(&grades, "Late, Lee") - (starter - 1.0)).abs() < 0.011);

    let import = folder.read("import.csv");
    let start = "Student,ID,SIS User ID,SIS Login ID,Section,Maze bot (4711)\n    Points Possible,,,,,10\n";
    assert_has(&import, &format!("{start}\"Ångström, Zoë\",101,00101,u101,CS 1,{starter:.2}\n"));
    assert_has(&import, "\"Absent, Abe\",107,00107,u107,CS 1,0.00\n");
    assert_eq!(import.lines().count(), 42);

    assert_eq!(file_names(&folder, "feedback").len(), 28);
    assert_has(&folder.read("feedback/latelee_LATE_104_1040_feedback-icarus.html"), "1 late day costs 1.00");
    let crash = folder.read("feedback/crashcy_105_1050_feedback-icarus.html");
    let top = crash.split("id=\"faults\"").next().unwrap();
    for part in
        ["first in game 7", "my seventh game", "starter earns 60% with", "Game 7, and your worst games"]
    {
        assert_has(top, part);
    }
    assert_has(&crash, "failed</span><span>neither crashes nor hangs");

    // Without the rest of the class, the first student earns the same.
    let text = folder.read("tournament.toml");
    let alone: Vec<_> = text.split("[[icarus]]").take(2).collect();
    folder.write("tournament.toml", alone.join("[[icarus]]"));
    folder.run("arena report --grades --for canvas").fails_with("has changed");
    folder.run("arena run").ok();
    let grades = rows(&folder.run("arena report --grades").ok());
    assert_eq!((grades.len(), points(&grades, "Ångström, Zoë")), (1, starter));
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn a_team_from_moodle_plays_both_roles_and_each_member_gets_its_grade() {
    let folder = Folder::new();
    // The number of the team Owls is also that of Cy.
    for team in ["Owls_13", "Bats_2"] {
        let path = format!("download/{team}_assignsubmission_file");
        for file in ["generator/generator.py", "mazes.py", "python/bot.py"] {
            let code = fs::read(project_file("starters/files").join(file)).unwrap();
            folder.write(&format!("{path}/{}", file.rsplit('/').next().unwrap()), code);
        }
        let manifest = |kind| {
            fs::read_to_string(project_file(&format!("starters/files/{kind}/labyrinth.toml"))).unwrap()
        };
        folder.write(&format!("{path}/labyrinth.toml"), manifest("python") + &manifest("generator"));
    }
    folder.write(
        "worksheet.csv",
        "Identifier,Full name,Status,Group,Grade,Maximum Grade\n\
         Participant 11,Ada,Submitted for grading - 1 day 2 hours late,Owls,,20.00\n\
         Participant 12,Bob,Submitted for grading - 1 day 2 hours late,Owls,,20.00\n\
         Participant 13,Cy,Submitted for grading,Bats,,20.00\n",
    );
    folder.run("arena init --submissions download --roster worksheet.csv --role both").ok();
    edit(&folder, "suite = \"standard\"", "suite = \"quick\"\ngames = 20\nseed = 1\nlate_penalty = 5");
    let report = folder.run("arena run --json").json();
    let met = |icarus, daedalus| {
        let mut pairings = report["pairings"].as_array().unwrap().iter();
        pairings.any(|pairing| pairing["icarus"] == icarus && pairing["daedalus"] == daedalus)
    };
    assert_eq!([met("Owls", "Bats"), met("Owls", "Owls"), met("Bats", "Bats")], [true, false, false]);

    let grades = rows(&folder.run("arena report --grades").ok());
    let who: Vec<_> =
        grades.iter().map(|row| [&row["name"], &row["role"], &row["entry"], &row["penalty"]]).collect();
    let of_role =
        |role| [["Ada", role, "Owls", "2.00"], ["Bob", role, "Owls", "2.00"], ["Cy", role, "Bats", "0.00"]];
    assert_eq!(who, [of_role("icarus"), of_role("daedalus")].concat());
    let number = |row: &Row, column: &str| row[column].parse::<f64>().unwrap();
    let import = rows(&folder.run("arena report --grades --for moodle").ok());
    for (place, row) in import.iter().enumerate() {
        let mean = (number(&grades[place], "points") + number(&grades[place + 3], "points")) / 2.0;
        assert!(mean > 5.0 && (number(row, "Grade") - mean).abs() < 0.011, "{row:?}");
        assert_eq!(row["Identifier"], format!("Participant {}", 11 + place));
    }
    folder.run("arena report --feedback pages --for moodle").ok();
    assert_has(&folder.read("pages/bob_12_assignsubmission_file_feedback-daedalus.html"), "Owls");
    assert_eq!((import.len(), file_names(&folder, "pages").len()), (3, 6));
    folder.run("arena report --feedback pages --for canvas").fails_with("arena init --submissions");
}

/// The name and the `repo` of each entry that `arena init` makes of `items` and `roster`.
fn entries_of(items: &[(&str, &str)], roster: &str) -> Result<serde_json::Value, String> {
    let folder = Folder::new();
    for (path, content) in items {
        folder.write(&format!("in/{path}"), content);
    }
    folder.write("roster.csv", roster);
    let flag = if roster.is_empty() { "" } else { "--roster roster.csv" };
    let ended = folder.run(&format!("arena init --submissions in {flag}"));
    if ended.code != Some(0) {
        assert_eq!(file_names(&folder, ""), ["in", "roster.csv"]);
        return Err(ended.stderr);
    }
    let file: toml::Table = folder.read("tournament.toml").parse().unwrap();
    let entries = file["icarus"].as_array().unwrap().iter();
    Ok(entries.map(|entry| json!([entry["name"], entry["repo"], entry.get("marked_late")])).collect())
}

#[test]
fn each_kind_of_download_finds_its_students() {
    let plain = [
        ("Zoe\u{308} Angstrom.zip", ""),
        ("hw2-sam1_LATE/bot.py", ""),
        ("10345.tar.gz", ""),
        ("10345.pdf", ""),
        ("eve.py", ""),
        (".DS_Store", ""),
    ];
    let roster =
        "Name,Student ID,Email\n\"Ångström, Zoë\",1,\nSam Doe,2,sam1@example.org\nSam Doe,10345,\nAbe,4,\n";
    assert_eq!(
        entries_of(&plain, roster).unwrap(),
        json!([
            ["Ångström, Zoë", "in/Zoe\u{308} Angstrom.zip", null],
            ["Sam Doe (2)", "in/hw2-sam1_LATE", 1],
            ["Sam Doe (10345)", "in/10345.tar.gz", null],
            ["Abe", "", null],
            ["eve", "in/eve.py", null],
        ])
    );
    let moodle = [
        ("all/Ada L_7_assignsubmission_file_bot.zip", ""),
        (
            "all/Ada L_7_assignsubmission_onlinetext_onlinetext.html",
            "<body>I used https://docs.example.org</body>",
        ),
        (
            "all/Bob M_8_assignsubmission_onlinetext_/onlinetext.html",
            "<body><p>https://example.org/bob</p></body>",
        ),
    ];
    assert_eq!(
        entries_of(&moodle, "").unwrap(),
        json!([
            ["Ada L", "tournament.hand-ins/Ada L_7/bot.zip", null],
            ["Bob M", "https://example.org/bob", null]
        ])
    );
    let link =
        "<html xmlns=\"http://www.w3.org/1999/xhtml\"><body><a href=\"https://example.org/b\">Go</a></body>";
    let canvas = [("doesam_5_link.html", link), ("doesam_late_6_77_my_bot.py", "")];
    assert_eq!(
        entries_of(&canvas, "name,id\nSam Doe,6\nSam Doe,5\n").unwrap(),
        json!([
            ["Sam Doe (6)", "tournament.hand-ins/doesam_6", 1],
            ["Sam Doe (5)", "https://example.org/b", null]
        ])
    );
    let dated = entries_of(&[("ada_2026_05_bot.py", ""), ("bob_2026_05_bot.py", "")], "name\nBob\nAda\n");
    assert_eq!(
        dated.unwrap(),
        json!([["Bob", "in/bob_2026_05_bot.py", null], ["Ada", "in/ada_2026_05_bot.py", null]])
    );
}

#[test]
fn a_doubt_about_whose_work_it_is_stops_init_and_leaves_nothing() {
    for (items, roster, cause) in [
        (&[("doesam_5_77_bot.py", "")][..], "name,id\nSam Doe,1\nSam Doe,2\n", "fits both line 2 and line 3"),
        (&[("ada.py", ""), ("ada-v2.py", "")], "name\nAda\n", "remove one"),
        (
            &[("ada.py", "")],
            "name,team,repo\nB,t,x\nC,t,y\n",
            "line 3: the team \"t\" has another repository",
        ),
        (&[("notes.csv", "")], "", "it holds no submission"),
    ] {
        assert_has(&entries_of(items, roster).unwrap_err(), cause);
    }
}

#[test]
#[ignore = "needs bubblewrap, git and Python"]
fn a_deadline_or_a_fetch_moves_one_entry_and_every_move_is_kept() {
    let folder = Folder::new();
    let commit = |name: &str, day: u32| {
        folder.write(&format!("{name}/bot.py"), format!("{}# {day}\n", starter()));
        let git =
            format!("GIT_COMMITTER_DATE=2020-05-{day:02}T12:00:00Z git -c user.name=a -c user.email=a@b");
        folder
            .shell(&format!("cd {name}; git init -q; git add -A; {git} commit -qm a; git rev-parse HEAD"))
            .ok()
            .trim()
            .to_owned()
    };
    let [ada_1, bob_1, ada_3, bob_3, _] =
        [("ada", 1), ("bob", 1), ("ada", 3), ("bob", 3), ("cy", 3)].map(|(name, day)| commit(name, day));
    let entries =
        ["ada", "bob", "cy"].map(|name| format!("[[icarus]]\nname = '{name}'\nrepo = '{name}'\n")).concat();
    folder.write(
        "tournament.toml",
        format!(
            "games = 2\nseed = 1\ndeadline = 2020-05-02T00:00:00+02:00\n[points]\nicarus = {{ starter = 100 }}\n\
             {entries}[[daedalus]]\nname = 'prim'\nbuiltin = 'prim'\n"
        ),
    );
    let run = |flags: &str| {
        let ended = folder.run(&format!("arena run {flags}"));
        let moves: Vec<_> =
            ended.stderr.lines().filter(|line| line.contains(" moves from ")).map(str::to_owned).collect();
        ended.ok();
        (moves, rows(&folder.run("arena report --grades").ok()))
    };
    let versions = |grades: &[Row]| ["ada", "bob"].map(|name| cells(grades, name, ["version"])[0].to_owned());

    let (_, grades) = run("");
    assert_eq!(versions(&grades), [&*ada_1, &*bob_1]);
    assert_eq!(cells(&grades, "ada", ["version_time", "days_late"]), ["2020-05-01T12:00:00Z", "0"]);
    assert_eq!(
        cells(&grades, "cy", ["status", "reason"]),
        ["missing", "all of its commits were made after the deadline"]
    );

    edit(&folder, "repo = 'ada'\n", "repo = 'ada'\ndeadline = '2020-05-04 00:00 +02:00'\n");
    let (moves, grades) = run("");
    assert_eq!((versions(&grades), moves.len()), ([ada_3.clone(), bob_1.clone()], 1));
    assert_has(&moves[0], &format!("ada moves from {ada_1} to {ada_3}"));

    edit(&folder, "games = 2\n", "games = 2\nlate_penalty = 10\n");
    let (_, grades) = run("");
    assert_eq!(
        ["ada", "bob"].map(|name| cells(&grades, name, ["days_late", "penalty"])),
        [["0", "0.00"], ["2", "20.00"]]
    );

    let [ada_5, bob_5] = ["ada", "bob"].map(|name| commit(name, 5));
    assert_eq!(versions(&run("--update --again ada").1), [&*ada_5, &*bob_3]);
    commit("ada", 6);
    assert_eq!(versions(&run("--fetch bob").1), [&*ada_5, &*bob_5]);
    assert_eq!(run("").0, [""; 0]);
    let history = folder.run("arena report --versions").ok();
    let of_bob: Vec<_> =
        history.lines().filter_map(|line| line.strip_prefix("bob")?.split_whitespace().nth(1)).collect();
    assert_eq!(of_bob, [&bob_1, &bob_3, &bob_5]);

    folder.run("arena run --fetch nobody").fails_with("no entry is named");
    edit(&folder, "00:00:00+02:00", "00:00:00");
    folder.run("arena run").fails_with("line 4: a deadline needs its time zone");
}

#[test]
fn a_score_on_the_standard_suite_shows_the_points_that_a_tournament_without_baselines_gives() {
    let folder = Folder::new();
    let printed =
        folder.run("arena score --suite standard --ia classicmostlyright --games 100 --seed 1").ok();
    let local: f64 = printed.split(" earns ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap();
    let entry = "[[icarus]]\nname = 'a'\nbuiltin = 'classicmostlyright'\n";
    folder.write("tournament.toml", format!("suite = 'standard'\ngames = 100\nseed = 1\n{entry}"));
    folder.run("arena run").ok();
    let grades = rows(&folder.run("arena report --grades").ok());
    assert_eq!(grades.len(), 1);
    for points in [local, points(&grades, "a")] {
        assert!((points - 60.0).abs() < 6.0, "{points}");
    }
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn the_teachers_decision_beats_the_times_and_those_beat_a_platforms_mark() {
    let folder = Folder::new();
    folder.run("arena new bot").ok();
    let handed_in = "handed_in = 2020-05-06T12:00:00Z";
    let cases = [
        ("marked", "marked_late = 1".to_owned(), "1"),
        ("timed", format!("marked_late = 1\n{handed_in}"), "5"),
        ("extended", format!("marked_late = 1\n{handed_in}\ndeadline = 2020-05-06T11:00:00Z"), "1"),
        ("excused", format!("days_late = 0\n{handed_in}"), "0"),
    ];
    let mut file =
        "games = 2\ndeadline = 2020-05-02T00:00:00Z\n[points]\nicarus = { starter = 100 }\n".to_owned();
    for (name, keys, _) in &cases {
        file += &format!("[[icarus]]\nname = '{name}'\nrepo = 'bot'\n{keys}\n");
    }
    folder.write("tournament.toml", file + "[[daedalus]]\nname = 'prim'\nbuiltin = 'prim'\n");
    folder.run("arena run").ok();
    let grades = rows(&folder.run("arena report --grades").ok());
    for (name, _, days) in cases {
        assert_eq!(cells(&grades, name, ["days_late"]), [days], "{name}");
    }
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn feedback_shows_no_graded_maze_while_someone_can_still_hand_in() {
    let folder = Folder::new();
    folder.run("arena new bot").ok();
    folder.write(
        "tournament.toml",
        "games = 2\ndeadline = 2020-05-02T00:00:00Z\n[[daedalus]]\nname = 'prim'\nbuiltin = 'prim'\n\
        [[icarus]]\nname = 'ada'\nrepo = 'bot'\n\
        [[icarus]]\nname = 'sam'\nrepo = 'bot'\ndeadline = 2999-05-04T00:00:00Z\n",
    );
    let feedback = || {
        folder.run("arena run").ok();
        let written = folder.run("arena report --feedback pages");
        let page = folder.read(&format!("pages/{}", file_names(&folder, "pages")[0]));
        (written.stderr.contains("until 2999-05-04"), page.contains("worst games"))
    };
    assert_eq!(feedback(), (true, false));
    edit(&folder, "2999", "2020");
    assert_eq!(feedback(), (false, true));
}
