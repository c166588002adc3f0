//! What a tournament's `command` sees, and what plays it again.

use super::*;
use crate::support::assert_has;
use crate::tournament::entry;

fn command(name: &str, command: &str, keys: &str) -> String {
    entry("icarus", name, "command", command, &format!("transport = 'stdio'\n{keys}"))
}

/// Python that crashes if any of `paths` exists.
fn blind_to(paths: &[&str]) -> String {
    format!("import os\nfor path in {paths:?}: assert not os.path.exists(path), path")
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn a_command_sees_only_its_own_files_unless_the_file_says_otherwise() {
    let folder = Folder::new();
    let secrets =
        blind_to(&["tournament.toml", "tournament.sqlite", "b/planner.py", "late/bot.py", "class.csv"]);
    folder.write("a/src/bot.py", python_bot(&format!("{secrets}\nopen('a/weights')")));
    folder.write("b/bot.py", python_bot("import planner"));
    // It reads the folder, since a file that it named would be taken for its own.
    folder.write("flat.py", python_bot("import os, helper; assert len(os.listdir()) == 3, os.listdir()"));
    folder.write("helper.py", "open(f'table_{1}.json')");
    for name in ["a/weights", "b/planner.py", "late/bot.py", "class.csv", "table_1.json"] {
        folder.write(name, "");
    }
    let elsewhere = Folder::new();
    elsewhere.write("far.py", python_bot("import near"));
    elsewhere.write("near.py", "");
    let far = elsewhere.path("far.py");
    let from_here = format!("../{}/far.py", far.parent().unwrap().file_name().unwrap().display());
    let entries = [
        command("a", "python3 a/src/bot.py", ""),
        command("b", "sh -c 'cd b; python3 bot.py'", ""),
        command("flat", "python3 flat.py", ""),
        command("absolute", &format!("python3 {}", far.display()), ""),
        command("relative", &format!("python3 {from_here}"), ""),
    ]
    .concat();
    assert_wins(
        &folder,
        &run_tournament(&folder, &entries).json(),
        &["a", "b", "flat", "absolute", "relative"],
    );

    let report = run_tournament(&folder, &format!("sandbox = false\n{entries}")).json();
    for name in ["a", "flat"] {
        assert_eq!(standing(&report, "icarus", name)["faults"][0], "crashed");
    }
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn a_command_in_the_tournaments_folder_does_not_see_its_history() {
    let folder = Folder::new();
    folder.write(".git/HEAD", "");
    folder.write("bot.py", python_bot(&blind_to(&[".git/HEAD"])));
    let report = run_tournament(&folder, &command("a", "python3 bot.py", "dir = '.'")).json();
    assert_wins(&folder, &report, &["a"]);
}

#[test]
fn where_no_sandbox_can_be_made_the_line_that_runs_without_one_is_named() {
    let mut folder = Folder::new();
    folder.set_variable("PATH", "/no/such/folder");
    run_tournament(&folder, &command("bot", "/bin/true", "")).fails_with("`sandbox = false`");
    run_tournament(&folder, &command("bot", "/bin/true", "sandbox = false")).ok();
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn a_change_to_any_file_of_an_entry_plays_it_again_and_no_other_change_does() {
    for setting in ["", "sandbox = false\n"] {
        let folder = Folder::new();
        folder.write("a/bot.py", PYTHON_BOT);
        folder.write("c/bot.py", PYTHON_BOT);
        folder.write("flat.py", python_bot("import helper"));
        folder.write("helper.py", "");
        let entries = [
            setting,
            &command("a", "python3 a/bot.py", ""),
            &command("c", "python3 bot.py", "dir = 'c'"),
            &command("flat", "python3 flat.py", ""),
        ]
        .concat();
        run_tournament(&folder, &entries).ok();
        for (change, pairings) in [
            ("echo a > notes.txt; mkdir new; echo a > new/bot.py", 0),
            ("echo 'A = 1' > a/planner.py", 1),
            ("echo 1 > c/weights.npy; echo 'A = 1' > helper.py", 2),
            ("rm a/planner.py", 0),
        ] {
            folder.shell(change).ok();
            assert_has(&run_tournament(&folder, &entries).stderr, &format!("Playing {pairings} pairing"));
        }
    }
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn a_toolchain_is_shown_wherever_it_is_installed_but_not_the_settings_beside_it() {
    let (mut folder, home) = (Folder::new(), Folder::new());
    // A stand-in, as pyenv has them, leads to a virtual environment.
    home.shell("python3 -m venv --without-pip env; mkdir shims env/conf; touch env/conf/token env/pip.conf shims/token
        touch $(echo env/lib/*/site-packages)/installed_here.py
        printf '#!/bin/sh\\nexec %s/env/bin/python3 \"$@\"' $PWD > shims/python3; chmod +x shims/python3",
    ).ok();
    let settings =
        ["env/pip.conf", "env/conf", "shims/token"].map(|name| home.path(name).display().to_string());
    let lines = format!("import installed_here\n{}", blind_to(&settings.each_ref().map(String::as_str)));
    folder.write("bot/bot.py", python_bot(&lines));
    let by_path = command("by path", &format!("{} bot/bot.py", home.path("env/bin/python").display()), "");
    assert_wins(&folder, &run_tournament(&folder, &by_path).json(), &["by path"]);

    folder.set_variable("PATH", format!("{}:/usr/bin:/bin", home.path("shims").display()));
    let entries = command("by name", "python3 bot/bot.py", "") + &entry("icarus", "repo", "repo", "bot", "");
    assert_wins(&folder, &run_tournament(&folder, &entries).json(), &["by name", "repo"]);
}

#[test]
fn a_store_from_before_the_sandbox_was_the_default_resumes_without_one() {
    let folder = Folder::new();
    folder.shell(&format!("cp {}/* .", project_file("tests/compatibility/fixtures/finished").display())).ok();
    folder.write("tournament.toml", format!("sandbox = false\n{}", folder.read("tournament.toml")));
    assert_has(&folder.run("arena run").stderr, "Playing 0 pairings; 9 already played");
}
