//! Entries from repositories, from a roster to the grades.
#![cfg(target_os = "linux")]

use std::process::Command;

use serde_json::json;

use crate::support::{Ended, Folder, assert_has};
use crate::tournament::{builtin, entry, run, standing};

const STDIO: &str = "[icarus]\ncommand = 'sh bot.sh'\ntransport = 'stdio'\n";
const SETTINGS: &str = "games = 2\nseed = 1\nwidth = 2\nheight = 1\nmax_steps = 9\n";

/// A bot for mazes of 2×1: it wins in one step, or gives up.
fn bot(wins: bool) -> String {
    let (right, left) = if wins { ("right", "left") } else { ("giveup", "giveup") };
    format!(
        r#"while read -r line; do case $line in *'"end"'*) ;; *'"right":false'*) echo {right} ;; *) echo {left} ;; esac; done"#
    )
}

/// Commits `files` to the repository `name`, and returns the commit.
fn commit(folder: &Folder, name: &str, files: &[(&str, &str)]) -> String {
    for (file, text) in files {
        let path = folder.path(name).join(file);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    let script = "git init -q -b main && git add -A && git -c user.name=a -c user.email=a@b commit -qm a && git rev-parse HEAD";
    Ended::from(Command::new("sh").args(["-c", script]).current_dir(folder.path(name)).output().unwrap())
        .ok()
        .trim()
        .to_owned()
}

fn repo(name: &str, rest: &str) -> String {
    entry("icarus", name, "repo", name, rest)
}

#[test]
#[ignore = "needs bubblewrap and git"]
fn a_commit_stays_pinned_until_an_update_which_plays_only_what_changed() {
    let folder = Folder::new();
    let manifest = format!("{STDIO}build = 'cp source.sh bot.sh'");
    let first = commit(&folder, "late", &[("labyrinth.toml", &manifest), ("source.sh", &bot(false))]);
    commit(&folder, "steady", &[("labyrinth.toml", STDIO), ("bot.sh", &bot(true))]);
    let parts = [SETTINGS, &repo("late", ""), &repo("steady", "ref = 'main'"), &builtin("daedalus", "prim")];
    let before = run(&folder, &parts);
    let late = standing(&before, "icarus", "late");
    assert_eq!((&late["commit"], &late["mean"]), (&json!(first), &json!(9.0)));
    assert_has(&folder.run("arena report").ok(), &first[..10]);

    let second = commit(&folder, "late", &[("source.sh", &bot(true))]);
    std::fs::remove_dir_all(folder.path("tournament.cache")).unwrap();
    assert_eq!(run(&folder, &parts), before);

    let updated = folder.run("arena run --update --json");
    assert_has(&updated.stderr, "Playing 1 pairing; 1 already played");
    let updated = updated.json();
    let late = standing(&updated, "icarus", "late");
    assert_eq!((&late["commit"], &late["mean"]), (&json!(second), &json!(1.0)));
    assert_eq!(run(&folder, &parts), updated);
}

#[test]
#[ignore = "needs bubblewrap and git"]
fn each_repository_that_fails_has_its_fault_and_the_others_play() {
    let folder = Folder::new();
    let building = |build: &str| format!("{STDIO}build = '{build}'");
    commit(&folder, "broken", &[("labyrinth.toml", &building("echo no such header; exit 3"))]);
    commit(&folder, "endless", &[("labyrinth.toml", &building("tail -f /dev/null"))]);
    commit(&folder, "typo", &[("labyrinth.toml", "[icarus]\ncomand = 'x'")]);
    commit(&folder, "bare", &[("bot.sh", &bot(true))]);
    commit(&folder, "good", &[("week 2/labyrinth.toml", STDIO), ("week 2/bot.sh", &bot(true))]);
    let bots = [
        repo("missing", ""),
        entry("icarus", "no such ref", "repo", "bare", "ref = 'v9'"),
        repo("broken", ""),
        repo("endless", "build_timeout = 0.5"),
        repo("typo", ""),
        repo("bare", ""),
        repo("good", "subdir = 'week 2'"),
    ];
    let report = run(&folder, &[SETTINGS, &bots.concat(), &builtin("daedalus", "prim")]);
    for (name, fault) in [
        ("missing", "missing"),
        ("no such ref", "clone_failed"),
        ("broken", "build_failed"),
        ("endless", "build_time_limit"),
        ("typo", "bad_manifest"),
        ("bare", "bad_manifest"),
    ] {
        let entry = standing(&report, "icarus", name);
        assert_eq!((&entry["faults"], &entry["rank"]), (&json!([fault]), &json!(null)), "{name}");
    }
    assert_eq!((&report["icarus"][0]["name"], &report["daedalus"][0]["games"]), (&json!("good"), &json!(2)));
    let text = folder.run("arena report").ok();
    assert_has(&text, "| no such header");
    assert_has(&text, "there is no file or folder missing");
}

#[test]
#[ignore = "needs bubblewrap and git"]
fn an_entry_beats_its_manifest_which_beats_the_defaults() {
    let folder = Folder::new();
    let files = [("bot.sh", &*bot(true)), ("quit.sh", &*bot(false))];
    commit(&folder, "bare", &files);
    commit(&folder, "own", &[files[0], files[1], ("labyrinth.toml", STDIO)]);
    let overruled = entry("icarus", "overruled", "repo", "own", "command = 'sh quit.sh'");
    let generator = entry("daedalus", "generator", "repo", "bare", "");
    let defaults = "[defaults]\ncommand = 'sh quit.sh'\ntransport = 'stdio'\n\
        [defaults.daedalus]\ncommand = 'yes 2 1 0 0 1 0 d7'\ntransport = 'generator'\n";
    let report =
        run(&folder, &[SETTINGS, defaults, &repo("bare", ""), &repo("own", ""), &overruled, &generator]);
    let means = ["bare", "own", "overruled"].map(|name| standing(&report, "icarus", name)["mean"].as_f64());
    assert_eq!(means, [Some(9.0), Some(1.0), Some(9.0)]);
}

#[test]
#[ignore = "needs bubblewrap and git"]
fn a_roster_becomes_grades_with_its_own_columns() {
    let folder = Folder::new();
    let ada = commit(&folder, "ada", &[("labyrinth.toml", STDIO), ("bot.sh", &bot(false))]);
    folder.write(
        "class.csv",
        "Name,Section,Repo,Rank,E-mail\n\"Lovelace, Ada\",=1+1,ada,007,ada@example.org\nBob,B,,,\n",
    );
    assert_has(&folder.run("arena init --roster class.csv").stderr, "line 3: \"Bob\" is missing");
    folder.write("tournament.toml", format!("games = 2\n{}", folder.read("tournament.toml")));
    let report = folder.run("arena run --json").ok();
    assert!(!report.contains("example.org"));

    let grades = folder.run("arena report --grades").ok();
    let mut reader = csv::Reader::from_reader(grades.as_bytes());
    let headings: Vec<_> = reader.headers().unwrap().iter().skip(11).take(5).map(str::to_owned).collect();
    assert_eq!(headings, ["Section", "Repo", "roster_Rank", "E-mail", "rank_range"]);
    let rows: Vec<_> = reader.into_records().map(Result::unwrap).collect();
    let cells = |row: usize| [0, 2, 3, 7, 9, 11, 13, 14].map(|column| &rows[row][column]);
    // She gives up, and pays the step limits of the standard suite: 2,942 in its ten families.
    assert_eq!(cells(0), ["Lovelace, Ada", "1", "294.2000", "", &ada, "'=1+1", "007", "ada@example.org"]);
    assert_eq!(cells(1), ["Bob", "", "", "missing", "", "B", "", ""]);
}

#[test]
fn a_roster_reads_the_same_however_it_is_saved() {
    let entries = |roster: &str| {
        let folder = Folder::new();
        folder.write("class.csv", roster);
        folder.run("arena init --roster class.csv").ok();
        let file: toml::Table = folder.read("tournament.toml").parse().unwrap();
        json!(
            file["icarus"]
                .as_array()
                .unwrap()
                .iter()
                .map(|entry| [&entry["name"], &entry["repo"]])
                .collect::<Vec<_>>()
        )
    };
    for roster in [
        "name,repo\nAda L,https://x/a\nBob M,git@x:b\n",
        "\u{feff}sep=;\r\nClass of 2026;;\r\n\r\nNAME; Repository URL ;\r\nAda L;https://x/a;\r\n;;\r\nBob M;git@x:b;\r\n",
        "Last name\tFirst name\tGit repo\nL\tAda\thttps://x/a\nM\tBob\tgit@x:b",
        "Ada L,https://x/a\nBob M,git@x:b\n",
        "\"assignment_name\",\"starter_code_url\",\"github_username\",\"roster_identifier\",\"student_repository_name\",\"student_repository_url\"\n\
         maze,https://x/s,ada,Ada L,maze-ada,https://x/a\nmaze,https://x/s,Bob M,,maze-bob,git@x:b\n",
    ] {
        assert_eq!(entries(roster), json!([["Ada L", "https://x/a"], ["Bob M", "git@x:b"]]), "{roster}");
    }
}

#[test]
fn a_roster_that_is_unclear_is_refused_with_the_cure() {
    let folder = Folder::new();
    for (roster, cause) in [
        (&b"who,where\nAda,here\n"[..], "--name-column"),
        (b"name,repo\nAda,a\nAda,b\n", "line 3: the name \"Ada\" is on line 2"),
        (b"name,repo\nLovelace, Ada,a\n", "line 2: it has more cells"),
        (b"name,repo,note\nAda,a,\"late\nBob,b,\n", "line 2: a quote is not closed"),
        (b"name,repo,role\nAda,a,Icarus\nBob,b,deadalus\n", "line 3: \"deadalus\" is no role"),
        (b"name,repo\n,a\n", "line 2: it has no name"),
    ] {
        folder.write("class.csv", roster);
        folder.run("arena init --roster class.csv").fails_with(cause);
    }
    folder.write("class.csv", "who,where\nAda,here\n");
    folder.run("arena init --roster class.csv --name-column who --repo-column WHERE --role both").ok();
    assert_eq!(folder.read("tournament.toml").matches("repo = \"here\"").count(), 2);
    folder.write("excel.csv", b"name,repo\nJos\xe9 M\xfcller,a\n");
    folder.run("arena init excel.toml --roster excel.csv").ok();
    assert_has(&folder.read("excel.toml"), "José Müller");
}
