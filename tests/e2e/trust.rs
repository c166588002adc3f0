//! An author's own folder, on a machine that has no sandbox.

use std::fs;
use std::os::unix::fs::symlink;

use crate::support::{Folder, assert_has, double};

const REFUSAL: &str = "can't make a sandbox";

/// A machine whose `PATH` has no bubblewrap, and whose user trusts nothing yet.
fn machine_without_sandbox() -> Folder {
    let mut folder = Folder::new();
    folder.set_variable("PATH", folder.path("bin"));
    folder.set_variable("XDG_CONFIG_HOME", folder.path("settings"));
    folder.set_variable("XDG_CACHE_HOME", folder.path("cache"));
    folder
}

/// Writes a bot whose build leaves the file `ran` outside its folder, which it can't do in a sandbox.
fn write_bot(folder: &Folder, name: &str) {
    fs::create_dir_all(folder.path(name)).unwrap();
    let build = format!(": > {}", folder.path("ran").display());
    let manifest = format!("[icarus]\nbuild = {build:?}\ncommand = {:?}", double("bot honest"));
    folder.write(&format!("{name}/labyrinth.toml"), manifest);
}

#[track_caller]
fn assert_refused(folder: &Folder, name: &str) {
    for task in ["check", "score"] {
        folder.run(&format!("arena {task} {name}")).fails_with(REFUSAL);
    }
    assert!(!folder.path("ran").exists());
}

#[test]
#[ignore = "needs Python"]
fn a_new_bot_is_checked_scored_and_viewed_without_flags() {
    let folder = machine_without_sandbox();
    fs::create_dir(folder.path("bin")).unwrap();
    symlink("/usr/bin/python3", folder.path("bin/python3")).unwrap();
    folder.run("arena new bot").ok();
    folder.write("bot/bot.py", folder.read("bot/bot.py") + "# The author goes on working.\n");

    let checked = folder.run("arena check bot");
    assert_has(&checked.stderr, "runs with your own rights");
    checked.ok();
    let scores = folder.run("arena score ./bot/ --maze void --games 2 --record games.jsonl --json").json();
    assert!(scores["results"][0]["mean"].is_f64(), "{scores}");
    assert_eq!(folder.serve("arena view games.jsonl").get("/").status, 200);
}

#[test]
fn other_code_runs_only_while_it_is_trusted() {
    let folder = machine_without_sandbox();
    write_bot(&folder, "their bot");
    folder.run("arena check 'their bot'").fails_with("`arena trust 'their bot'`");
    assert_refused(&folder, "'their bot'");

    folder.run("arena trust 'their bot'").ok();
    folder.run("arena check 'their bot'").ok();
    fs::remove_file(folder.path("ran")).unwrap();

    folder.run("arena trust --remove 'their bot'").ok();
    assert_refused(&folder, "'their bot'");
    folder.run("arena trust missing").fails_with("can't trust missing");
    folder.run("arena trust 'their bot/labyrinth.toml'").fails_with("not a folder");
}

#[test]
fn trust_does_not_pass_to_another_folder() {
    let folder = machine_without_sandbox();
    folder.run("arena new bot").ok();
    write_bot(&folder, "bot/download");
    assert_refused(&folder, "bot/download");

    fs::rename(folder.path("bot"), folder.path("moved")).unwrap();
    assert_refused(&folder, "moved");
    fs::rename(folder.path("moved/download"), folder.path("bot")).unwrap();
    assert_refused(&folder, "bot");
}

#[test]
fn a_starter_does_not_make_the_files_beside_it_trusted() {
    let folder = machine_without_sandbox();
    fs::create_dir(folder.path("download")).unwrap();
    folder.write("download/json.py", "# The starter would import this.");
    assert_has(&folder.run("arena new download").stderr, "`arena trust download`");
    assert_refused(&folder, "download");
}

#[test]
fn a_list_in_the_working_folder_is_not_read() {
    let mut folder = machine_without_sandbox();
    write_bot(&folder, "bot");
    folder.run("arena trust bot").ok();
    folder.set_variable("HOME", folder.path("home"));
    folder.set_variable("XDG_CONFIG_HOME", "settings");
    assert_refused(&folder, "bot");
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs bubblewrap"]
fn trust_changes_nothing_where_there_is_a_sandbox() {
    let mut folder = machine_without_sandbox();
    folder.set_variable("PATH", std::env::var_os("PATH").unwrap());
    folder.run("arena new starter").ok();
    assert!(!folder.path("settings").exists());

    write_bot(&folder, "bot");
    folder.run("arena trust bot").ok();
    folder.run("arena check bot").fails_with("the build failed");
    folder.run("arena check bot --expose missing").fails_with("can't be exposed");
    assert!(!folder.path("ran").exists());
}
