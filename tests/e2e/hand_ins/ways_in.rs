//! Folders, repositories, archives and single files.

use serde_json::json;

use super::*;
use crate::ladder::support::{Backend, Ladder};
use crate::support::assert_has;
use crate::tournament::entry;

const STDIO: &str = "[icarus]\ntransport = 'stdio'\n";

/// Writes hand-ins of every kind that must play, and returns their names.
fn write_hand_ins(folder: &Folder) -> Vec<String> {
    folder.write("deep/week 2/ada/bot.py", python_bot("import helper, os; assert not os.path.exists('env')"));
    for name in ["deep/report.pdf", "deep/week 2/ada/helper.py", "deep/week 2/ada/env/pyvenv.cfg"] {
        folder.write(name, "");
    }
    for other in ["week 2/ada/env/bot.py", "node_modules/other/bot.js", "__MACOSX/bot.py", ".venv/bot.py"] {
        folder.write(&format!("deep/{other}"), "");
    }
    folder.write("Ada's solution.py", PYTHON_BOT);
    let utf16: Vec<_> = format!("\u{feff}{PYTHON_BOT}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    folder.write("windows/code/Bot.py", utf16);
    folder.write(
        "windows/Labyrinth.toml.txt",
        "[icarus]\r\ncommand = 'py -3 code\\bot.py'\r\ntransport = “STDIO”\r\n",
    );
    folder.write("script/bot.py", PYTHON_BOT);
    folder.write("script/run.sh", "\u{feff}#!/bin/sh\r\nexec python bot.py\r\n");
    folder.write("script/labyrinth.toml", format!("{STDIO}command = 'run.sh'"));
    let samples = project_file("tests/e2e/hand_ins/samples");
    folder.shell(&format!(
            "ln -s /usr/bin/python3 deep/.venv/python; mkdir in; cp {}/* in; rm in/requirements.zip
            tar cf in/a.tar deep; tar czf in/a.tgz deep; tar cjf in/a.tar.bz2 deep; tar cJf in/a.tar.xz -C deep .
            tar --zstd -cf in/a.tar.zst deep; rm deep/.venv/python; python3 -m zipfile -c in/a.zip deep
            cp -r deep in/repository; mv deep windows script Ada* in; cd in/repository
            git init -q; git add -A; git -c user.name=a -c user.email=a@b commit -qm a",
            samples.display()
        ),
    ).ok();
    folder.shell("ls -d in/*").ok().lines().map(str::to_owned).collect()
}

#[test]
#[ignore = "needs bubblewrap, git, Python and tar's compressors"]
fn a_tournament_plays_every_kind_of_hand_in() {
    let folder = Folder::new();
    let names = write_hand_ins(&folder);
    assert_eq!(names.len(), 17);
    let entries: String = names.iter().map(|name| entry("icarus", name, "repo", name, "")).collect();
    let report = run_tournament(&folder, &entries).json();
    assert_wins(&folder, &report, &names.iter().map(String::as_str).collect::<Vec<_>>());

    folder.write("in/deep/report.pdf", "The report is no part of the bot.");
    assert_has(&run_tournament(&folder, &entries).stderr, "Playing 0 pairings");
}

#[test]
#[ignore = "needs bubblewrap, git, Python and tar's compressors"]
fn the_commands_and_the_ladder_take_the_same_and_say_what_they_assumed() {
    let mut ladder = Ladder::start(Backend::Sqlite, 1, "");
    write_hand_ins(&ladder.folder);
    let checked = ladder.folder.run("arena check in/a.tar.xz");
    assert_has(&checked.stderr, "Found the bot in week 2/ada");
    assert_has(&checked.stderr, "a stdio Icarus in Python, run with `python3 bot.py`");
    checked.ok();
    let repository = format!("file://{}", ladder.folder.path("in/repository").display());
    ladder.folder.run(&format!("arena score {repository} --maze void --games 2")).ok();

    let ada = ladder.member("ada");
    let send = |kind: &str, body: &[u8]| {
        let id = ada.post("/api/v1/submissions", kind, body).expect(201).json()["id"].as_i64().unwrap();
        assert_eq!(ada.outcome(id)["state"], "ranked", "{}", ada.log(id));
        ada.log(id)
    };
    send("application/gzip", &std::fs::read(ladder.folder.path("in/a.tar")).unwrap());
    let head = "--x\r\nContent-Disposition: form-data; name=\"archive\"; filename=\"mine.py\"\r\n\r\n";
    let log = send("multipart/form-data; boundary=x", format!("{head}{PYTHON_BOT}\r\n--x--\r\n").as_bytes());
    assert_has(&log, "Assumed from mine.py");

    let credentials = json!({ "name": "ada", "password": crate::ladder::support::PASSWORD });
    let token = ladder.visitor().post_json("/api/v1/tokens", &credentials).json();
    ladder.folder.set_variable("LABYRINTH_TOKEN", token["token"].as_str().unwrap());
    assert_has(
        &ladder.folder.run(&format!("arena submit in/crlf-script.zip --to {}", ladder.url)).ok(),
        "ranked",
    );
}

#[test]
#[ignore = "needs bubblewrap, Node, Java, Go and a C++ compiler"]
fn each_language_is_built_the_usual_way_without_a_manifest() {
    let folder = Folder::new();
    let languages = ["javascript", "java", "cpp", "go", "rust"];
    for language in languages {
        folder.run(&format!("arena new {language}/homework --language {language}")).ok();
    }
    folder.shell("rm */homework/labyrinth.toml; echo 'int main() {}' > cpp/homework/try.cpp
        cd java/homework; mkdir -p src/edu; (echo 'package edu;'; cat Bot.java) > src/edu/Bot.java; rm Bot.java
        cd ../..; sed -i 's/name = \"bot\"/name = \"my-bot\"/' rust/homework/Cargo.toml",
    ).ok();
    let entries = languages.map(|name| entry("icarus", name, "repo", name, "")).concat();
    assert_wins(&folder, &run_tournament(&folder, &entries).json(), &languages);
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn what_cannot_work_is_named_with_its_cure() {
    let folder = Folder::new();
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n";
    let runs_bot = format!("{STDIO}command = './bot'");
    type File<'a> = (&'a str, &'a [u8]);
    let cases: [(&[File], &str); 7] = [
        (&[("a/bot.py", b""), ("b/Bot.java", b"")], "more than one bot, a/bot.py and b/Bot.java"),
        (
            &[("a/labyrinth.toml", b""), ("b/c/labyrinth.toml", b"")],
            "a/labyrinth.toml and b/c/labyrinth.toml",
        ),
        (&[("a.py", b""), ("b.py", b"")], "no bot was found in it (a.py, b.py)"),
        (&[("bot.exe", b"MZ\x90\0")], "bot.exe is a program for Windows"),
        (&[("bot", b"\xcf\xfa\xed\xfe"), ("labyrinth.toml", runs_bot.as_bytes())], "for macOS"),
        (
            &[("bot.py", b"open('weights.npy')"), ("weights.npy", pointer.as_bytes())],
            "weights.npy is a Git LFS pointer",
        ),
        (&[("labyrinth.toml", br"{\rtf1")], "save it as plain text"),
    ];
    for (number, (files, cause)) in cases.into_iter().enumerate() {
        files.iter().for_each(|(name, contents)| folder.write(&format!("{number}/{name}"), contents));
        folder.run(&format!("arena check {number}")).fails_with(cause);
    }
    folder.write("bot.rar", "Rar!");
    folder.run("arena check bot.rar").fails_with("pack the bot's folder as a zip");

    folder.write("http/bot.py", PYTHON_BOT);
    folder.write("http/labyrinth.toml", "icarus.command = 'python3 bot.py'");
    assert_has(&folder.run("arena check http").stdout, "give it `transport = \"stdio\"`");
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn a_bot_that_crashes_on_its_first_move_has_started() {
    let folder = Folder::new();
    folder.write("moving.py", "input()\n1 / 0");
    folder.write("importing.py", "import nothing_of_this_name");
    let entries =
        ["moving", "importing"].map(|name| entry("icarus", name, "repo", &format!("{name}.py"), ""));
    let report = run_tournament(&folder, &entries.concat()).json();
    for (name, never_started) in [("moving", false), ("importing", true)] {
        let standing = standing(&report, "icarus", name);
        assert_eq!(
            (&standing["faults"], &standing["never_started"]),
            (&json!(["crashed"]), &json!(never_started))
        );
    }
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn the_organisers_command_finds_its_script_in_a_wrapped_hand_in() {
    let folder = Folder::new();
    folder.write("wrapped/hw/ada/play.py", python_bot("import sys; assert sys.argv[1] == 'fast'"));
    folder.write("wrapped/hw/ada/bot.py", "");
    folder.write("other/bot.py", PYTHON_BOT);
    let entries = ["wrapped", "other"].map(|name| entry("icarus", name, "repo", name, "")).concat();
    let defaults = "[defaults]\ncommand = 'python3 play.py fast'\ntransport = 'stdio'\n";
    assert_wins(
        &folder,
        &run_tournament(&folder, &[defaults, &entries].concat()).json(),
        &["wrapped", "other"],
    );
}
