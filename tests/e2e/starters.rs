//! `arena new`, and its starters in the sandbox.
#![cfg(target_os = "linux")]

use labyrinth_rules::Record;

use crate::support::{Ended, Folder, assert_has, project_file, quoted};

/// The starter passes its check, and scores exactly as the example bot does, which searches in the same order.
fn assert_starter_works(language: &str) {
    let folder = Folder::new();
    folder.run(&format!("arena new bot --language {language}")).ok();
    let check = folder.run("arena check bot --json").json();
    assert!(check["checks"].as_array().unwrap().iter().all(|check| check["status"] == "passed"), "{check}");

    let mean = |player: &str| {
        let scores =
            folder.run(&format!("arena score {player} --maze void --games 20 --seed 1 --json")).json();
        scores["results"][0]["mean"].as_f64().unwrap_or_else(|| panic!("{scores}"))
    };
    let over_http = format!("python3 {}", quoted(project_file("examples/bot.py").to_str().unwrap()));
    assert_eq!(mean("bot"), mean(&format!("--bot {}", quoted(&over_http))));
    assert_commented_line_marks_rooms(&folder);
}

/// Once it is uncommented, the starter's line marks the room that Icarus is in, at every step.
fn assert_commented_line_marks_rooms(folder: &Folder) {
    let sources = ["bot.py", "bot.js", "main.go", "src/main.rs", "Bot.java", "bot.cpp"]
        .map(|name| format!("bot/{name}"));
    let source = sources.iter().find(|name| folder.path(name).exists()).unwrap();
    let uncomment = |line: &str| match line.contains("@room") {
        true => line.replacen("// ", "", 1).replacen("# ", "", 1) + "\n",
        false => format!("{line}\n"),
    };
    folder.write(source, folder.read(source).lines().map(uncomment).collect::<String>());
    folder.run("arena score bot --maze prim --games 1 --seed 1 --record games.jsonl").ok();
    let record: Record = folder.read("games.jsonl").lines().next().unwrap().parse().unwrap();
    let game = record.replay().unwrap();
    let start = game.puzzle().start();
    assert_eq!(record.notes.len(), record.moves.len());
    for (note, room) in record.notes.iter().zip(game.path()) {
        let (x, y) = (i64::from(room.x) - i64::from(start.x), i64::from(room.y) - i64::from(start.y));
        assert_has(&note.text, &format!("@room {x} {y} orange "));
    }
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn the_python_starter_works() {
    assert_starter_works("python");
}

#[test]
#[ignore = "needs bubblewrap, Python and Node"]
fn the_javascript_starter_works() {
    assert_starter_works("javascript");
}

#[test]
#[ignore = "needs bubblewrap, Python and Go"]
fn the_go_starter_works() {
    assert_starter_works("go");
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn the_rust_starter_works() {
    assert_starter_works("rust");
}

#[test]
#[ignore = "needs bubblewrap, Python and Java"]
fn the_java_starter_works() {
    assert_starter_works("java");
}

#[test]
#[ignore = "needs bubblewrap, Python and a C++ compiler"]
fn the_cpp_starter_works() {
    assert_starter_works("cpp");
}

#[test]
fn a_starter_never_overwrites_a_file() {
    let folder = Folder::new();
    assert_has(&folder.run("arena new bots/mine --language Rust").ok(), "bots/mine/src/main.rs");
    assert_has(&folder.read("bots/mine/README.md"), "`src/main.rs`");

    folder.write("README.md", "mine");
    folder.run("arena new . --language go").fails_with("README.md already exists, so nothing was written");
    assert_eq!(folder.read("README.md"), "mine");
    assert!(!folder.path("main.go").exists());

    folder.run("arena new README.md").fails_with("can't write README.md/bot.py");
    folder.run("arena new other --language cobol").fails_with("python, javascript, go, rust");
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_toolchain_outside_the_sandbox_is_named_with_the_flag_that_helps() {
    let folder = Folder::new();
    folder.run("arena new bot").ok();
    folder.write("bot/labyrinth.toml", "[icarus]\ncommand = 'true'\nbuild = 'compile'");
    std::fs::create_dir_all(folder.path("sdk/bin")).unwrap();
    folder.write("sdk/bin/compile", "");
    let path = format!("{}:/usr/bin:/bin", folder.path("sdk/bin").display());
    let ended = Ended::from(folder.command("arena check bot").env("PATH", path).output().unwrap());
    ended.fails_with(&format!("`expose = [{:?}]`", folder.path("sdk"))).fails_with("--expose DIR");
}
