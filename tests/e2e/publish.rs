//! What `arena report --html` does to the folder that it writes into.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use crate::support::{Ended, Folder, assert_has, built, project_file};

const SETTINGS: &str = "games = 5\nseed = 987654321\n[[daedalus]]\nname = 'b'\nbuiltin = 'prim'\n";
const FIRST_BOT: &str = "[[icarus]]\nname = 'a'\nbuiltin = 'random'\n";
const SECOND_BOT: &str = "[[icarus]]\nname = 'c'\nbuiltin = 'mostlyright'\n";

/// Files that a user may keep in a site, some with names like ours.
const USERS_FILES: [&str; 8] = [
    "CNAME",
    "assets/logo.svg",
    "data.partial/notes.txt",
    "data/1/notes.txt",
    "data/1/900.js",
    "data/2025/index.js",
    "data/chart.js",
    "data/results.csv",
];

fn played(bots: &str) -> Folder {
    let folder = Folder::new();
    folder.write("tournament.toml", format!("{SETTINGS}{bots}"));
    folder.run("arena run").ok();
    folder
}

/// Every file and empty folder below `root`, with its content.
fn snapshot(root: &Path) -> BTreeMap<String, String> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(root).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if !entry.path().is_dir() {
            found.insert(name, fs::read_to_string(entry.path()).unwrap());
            continue;
        }
        let inner = snapshot(&entry.path());
        if inner.is_empty() {
            found.insert(format!("{name}/"), String::new());
        }
        found.extend(inner.into_iter().map(|(path, content)| (format!("{name}/{path}"), content)));
    }
    found
}

fn write_all(root: &Path, files: &BTreeMap<String, String>) {
    for (name, content) in files {
        fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
        fs::write(root.join(name), content).unwrap();
    }
}

/// Publishes over `earlier` and the user's files. Only a fresh site and the user's files must remain.
#[track_caller]
fn assert_replaces_only(earlier: &BTreeMap<String, String>) {
    let folder = played(FIRST_BOT);
    let mut users: BTreeMap<_, _> = USERS_FILES.map(|name| (name.to_owned(), "mine".to_owned())).into();
    if let Some(standings) = earlier.get("data/standings.js") {
        users.insert("data/standings-backup.js".to_owned(), standings.clone());
    }
    write_all(&folder.path("site"), earlier);
    write_all(&folder.path("site"), &users);
    folder.run("arena report --html site").ok();

    assert_has(&folder.run("arena report --html new/site").ok(), "new/site/index.html");
    let mut expected = snapshot(&folder.path("new/site"));
    expected.extend(users);
    let found = snapshot(&folder.path("site"));
    assert_eq!(found.keys().collect::<Vec<_>>(), expected.keys().collect::<Vec<_>>());
    assert!(found == expected, "a file has other content");
}

#[test]
fn a_site_replaces_an_earlier_site_and_keeps_the_users_files() {
    let larger = played(&format!("{FIRST_BOT}{SECOND_BOT}"));
    larger.run("arena report --html site").ok();
    assert_replaces_only(&snapshot(&larger.path("site")));
    assert_replaces_only(&BTreeMap::new());
}

/// Release 0.1.0 wrote the fixture. Its scripts and style sheet are cut to their first lines.
#[test]
fn a_site_replaces_one_of_the_first_release() {
    assert_replaces_only(&snapshot(&project_file("tests/e2e/fixtures/site-0.1.0")));
}

#[test]
fn a_site_never_overwrites_a_users_file() {
    let folder = played(FIRST_BOT);
    for (number, name) in ["index.html", "replay.html", "data/runs.js", "data/1/logs.js"].iter().enumerate() {
        folder.run(&format!("arena report --html {number}")).ok();
        folder.write(&format!("{number}/{name}"), "mine");
        let before = snapshot(&folder.path(&number.to_string()));
        folder
            .run(&format!("arena report --html {number}"))
            .fails_with(name)
            .fails_with("choose another folder");
        assert!(snapshot(&folder.path(&number.to_string())) == before, "{name}");
    }

    folder.write("data", "mine");
    folder.run("arena report --html .").fails_with("choose another folder");
    assert_eq!(folder.read("data"), "mine");

    folder.run("arena report --html other").ok();
    fs::create_dir(folder.path("linked")).unwrap();
    symlink(folder.path("other/data"), folder.path("linked/data")).unwrap();
    folder.run("arena report --html linked").fails_with("choose another folder");
}

/// A limit on the size of files makes a write fail, as a full disk does.
fn run_with_little_space(folder: &Folder, arguments: &str) -> Ended {
    let script = format!("trap '' XFSZ; ulimit -f 100; exec \"$0\" {arguments}");
    let mut command = Command::new("sh");
    command.args(["-c", &script]).arg(built("arena")).current_dir(folder.path(""));
    command.output().unwrap().into()
}

#[test]
fn a_failed_write_leaves_the_folder_as_it_was() {
    let folder = played(FIRST_BOT);
    run_with_little_space(&folder, "report --html new/site").fails_with("can't write new/site/");
    assert!(!folder.path("new").exists());

    let earlier = snapshot(&project_file("tests/e2e/fixtures/site-0.1.0"));
    write_all(&folder.path("site"), &earlier);
    run_with_little_space(&folder, "report --html site").fails_with("can't write site/");
    assert!(snapshot(&folder.path("site")) == earlier);
}

#[test]
fn a_site_holds_no_seed() {
    let folder = played(FIRST_BOT);
    folder.run("arena report --html site").ok();
    for (name, content) in snapshot(&folder.path("site")) {
        assert!(!content.contains("987654321"), "{name}");
    }
}
