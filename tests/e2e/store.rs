//! That reading a tournament changes nothing.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::process::Stdio;

use crate::support::{Ended, Folder, assert_has, built};
use crate::tournament::{builtin, run};

fn small_tournament() -> String {
    ["games = 3\nseed = 1\n", &builtin("icarus", "random"), &builtin("daedalus", "prim")].concat()
}

fn files(folder: &Folder) -> BTreeMap<OsString, Vec<u8>> {
    let entries = std::fs::read_dir(folder.path("")).unwrap().map(Result::unwrap);
    entries.map(|entry| (entry.file_name(), std::fs::read(entry.path()).unwrap())).collect()
}

#[test]
fn a_report_writes_nothing() {
    let folder = Folder::new();
    run(&folder, &[&small_tournament()]);
    let before = files(&folder);
    let viewer = folder.serve("arena view");
    assert_eq!(viewer.get("/api/standings").status, 200);
    folder.run("arena report").ok();
    assert!(files(&folder) == before);
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_report_works_in_a_read_only_folder() {
    let folder = Folder::new();
    let expected = run(&folder, &[&small_tournament()]);
    let mut report = std::process::Command::new("bwrap");
    report
        .args(["--ro-bind", "/", "/"])
        .arg(built("arena"))
        .args(["report", "--json"])
        .current_dir(folder.path(""));
    assert_eq!(Ended::from(report.output().unwrap()).json(), expected);
}

#[test]
fn a_folder_may_have_a_name_that_looks_like_a_uri() {
    let folder = Folder::new();
    for name in ["file:x", "a?mode=memory#b%41"] {
        std::fs::create_dir(folder.path(name)).unwrap();
        folder.write(&format!("{name}/t.toml"), small_tournament());
        let played = folder.run(&format!("arena run '{name}/t.toml'")).ok();
        assert_eq!(folder.run(&format!("arena report '{name}/t.sqlite'")).ok(), played);
    }
}

#[test]
fn reports_beside_a_starting_run_disturb_neither() {
    for _ in 0..8 {
        let folder = Folder::new();
        folder.write("tournament.toml", small_tournament());
        let mut run =
            folder.command("arena run").stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        while run.try_wait().unwrap().is_none() {
            let report = folder.run("arena report");
            if report.code != Some(0) {
                assert_has(&report.stderr, "no results");
            }
        }
        Ended::from(run.wait_with_output().unwrap()).ok();
    }
}

#[test]
fn an_open_view_follows_a_later_run() {
    let folder = Folder::new();
    run(&folder, &[&small_tournament()]);
    let viewer = folder.serve("arena view");
    let bots = || viewer.get("/api/standings").json()["icarus"].as_array().unwrap().len();
    assert_eq!(bots(), 1);
    run(&folder, &[&small_tournament(), &builtin("icarus", "mostlyright")]);
    assert_eq!(bots(), 2);
}

#[test]
fn init_leaves_no_file_when_it_cannot_write_it() {
    let folder = Folder::new();
    let mut init = std::process::Command::new("sh");
    init.args(["-c", "trap '' XFSZ; ulimit -f 0; exec \"$0\" init"])
        .arg(built("arena"))
        .current_dir(folder.path(""));
    Ended::from(init.output().unwrap()).fails_with("can't write");
    folder.run("arena init").ok();
}
