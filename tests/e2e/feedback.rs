//! `arena report --feedback`. `tests/browser` opens the pages.

use std::fs;

use crate::support::{Folder, assert_has, double};
use crate::tournament::{builtin, entry};

const SETTINGS: &str = "games = 4\nseed = 987654321\n";

fn files(folder: &Folder) -> Vec<String> {
    let entries = fs::read_dir(folder.path("pages")).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn run_and_write(folder: &Folder, entries: &[String]) {
    folder.write("tournament.toml", format!("{SETTINGS}{}", entries.concat()));
    folder.run("arena run").ok();
    folder.run("arena report --feedback pages").ok();
}

fn named_bot(name: &str) -> String {
    entry("icarus", name, "builtin", "random", "")
}

#[test]
fn a_page_holds_its_own_logs_and_faults_and_no_others() {
    let folder = Folder::new();
    let outside = |side, role, habit| entry(side, habit, "command", &double(&format!("{role} {habit}")), "");
    run_and_write(
        &folder,
        &[
            outside("icarus", "bot", "honest"),
            outside("icarus", "bot", "crash"),
            outside("icarus", "bot", "stillborn"),
            outside("daedalus", "server", "honest"),
            outside("daedalus", "server", "garbage"),
            builtin("daedalus", "prim"),
        ],
    );
    // Each text is printed by one entry, or is in the details of its faults.
    let private_texts = [
        ("honest-icarus.html", "bot with the habit honest"),
        ("crash-icarus.html", "bot with the habit crash"),
        ("crash-icarus.html", "index out of range"),
        ("stillborn-icarus.html", "a library is missing"),
        ("honest-daedalus.html", "[log] /awake"),
        ("garbage-daedalus.html", "sent garbage in game 2"),
    ];
    assert_eq!(files(&folder).len(), 6);
    for file in files(&folder) {
        let page = folder.read(&format!("pages/{file}"));
        for (owner, text) in private_texts {
            let is_owner = file == owner || (text == "[log] /awake" && file == "garbage-daedalus.html");
            assert_eq!(page.contains(text), is_owner, "{text} in {file}");
        }
        assert!(!page.contains("987654321"), "the seed is in {file}");
    }

    let honest = folder.read("pages/honest-icarus.html");
    assert_has(&honest, "<dt>Rank</dt><dd>1 <small>of 2");
    assert_has(&honest, "Not counted: this opponent");
    assert_has(&honest, ">passed<");
    let replays = |opponent| honest.contains(&format!("\"daedalus\":\"{opponent}\""));
    assert_eq!([replays("prim"), replays("garbage")], [true, false]);
    assert_has(&folder.read("pages/crash-icarus.html"), "crashed in game 2");
    assert_has(&folder.read("pages/stillborn-icarus.html"), "It never started: ");
    assert_has(&folder.read("pages/prim-daedalus.html"), "Not played: the opponent never started");
}

#[test]
fn any_name_gets_a_safe_file_of_its_own() {
    let folder = Folder::new();
    let long = "𝔞".repeat(60);
    let names = ["Ada Lovelace", "../../up", "CON", "Zoë", "zoë", "a b", "a/b", "...", "???", "-rf", &long];
    let mut entries: Vec<_> = names.map(named_bot).into();
    entries.push(entry("daedalus", "Ada Lovelace", "builtin", "prim", ""));
    run_and_write(&folder, &entries);

    let found = files(&folder);
    assert_eq!(found.len(), entries.len());
    for plain in ["ada-lovelace-icarus", "ada-lovelace-daedalus", "up-icarus", "con-icarus", "rf-icarus"] {
        assert!(found.contains(&format!("{plain}.html")), "{plain} is not in {found:?}");
    }
    let owners = || {
        let title = |file| {
            folder
                .read(&format!("pages/{file}"))
                .lines()
                .find(|line| line.starts_with("<title>"))
                .unwrap()
                .to_owned()
        };
        files(&folder).into_iter().map(|file| (title(file.clone()), file)).collect::<Vec<_>>()
    };
    let before = owners();
    for name in names {
        assert!(before.iter().any(|(title, _)| title.starts_with(&format!("<title>{name} ·"))), "{name}");
    }
    entries.reverse();
    run_and_write(&folder, &entries);
    assert_eq!(owners(), before);
}

#[test]
fn only_our_own_pages_are_replaced() {
    let folder = Folder::new();
    run_and_write(&folder, &[named_bot("a"), named_bot("b"), builtin("daedalus", "prim")]);
    fs::copy(folder.path("pages/b-icarus.html"), folder.path("pages/week1-icarus.html")).unwrap();
    folder.write("pages/notes.html", "mine");
    folder.run("arena report --html pages").ok();

    run_and_write(&folder, &[named_bot("a"), builtin("daedalus", "prim")]);
    let kept = [
        "a-icarus.html",
        "data",
        "index.html",
        "notes.html",
        "prim-daedalus.html",
        "replay.html",
        "week1-icarus.html",
    ];
    assert_eq!(files(&folder), kept);

    folder.write("pages/prim-daedalus.html", "mine");
    folder
        .run("arena report --feedback pages")
        .fails_with("prim-daedalus.html")
        .fails_with("choose another folder");
    assert_eq!(folder.read("pages/prim-daedalus.html"), "mine");
    assert_eq!(files(&folder), kept);
}
