//! Packages, from an index that each test starts.

use super::*;
use crate::ladder::support::{Backend, Ladder};
use crate::support::assert_has;
use crate::tournament::entry;

/// A Python bot that asks for `requirements`, and crashes unless its `compass` has this version.
fn put_compass_bot(folder: &Folder, name: &str, requirements: &str, version: &str) {
    let lines = format!("import compass, needle; assert compass.VERSION == '{version}'");
    folder.write(&format!("{name}/bot.py"), python_bot(&lines));
    folder.write(&format!("{name}/requirements.txt"), requirements);
}

fn repos(names: &[&str]) -> String {
    names.iter().map(|name| entry("icarus", name, "repo", name, "")).collect()
}

fn requests(folder: &Folder, part: &str) -> usize {
    std::fs::read_to_string(folder.path("requests.log")).unwrap_or_default().matches(part).count()
}

#[test]
#[ignore = "needs bubblewrap, Python and pip"]
fn entries_share_one_download_and_keep_their_versions_until_an_update() {
    let mut folder = Folder::new();
    let _index = start_index(&mut folder);
    put_compass_bot(
        &folder,
        "plain",
        "\u{feff}# Mine\r\nCompass>=1 \\\r\n --hash=sha256:0\r\nnone; os_name == 'nt'\r\n",
        "1.0",
    );
    put_compass_bot(&folder, "project", "", "1.0");
    folder.write(
        "project/pyproject.toml",
        "project.dependencies = ['networkx']\ntool.poetry.dependencies.compass = '^1.0'",
    );
    std::fs::copy(project_file("tests/e2e/hand_ins/samples/requirements.zip"), folder.path("sample"))
        .unwrap();
    let names = ["plain", "project", "sample"];
    assert_wins(&folder, &run_tournament(&folder, &repos(&names)).json(), &names);
    assert_eq!((requests(&folder, "/files/compass"), requests(&folder, "/files/networkx")), (1, 1));
    assert_eq!(folder.shell("find tournament.cache -name compass.py | wc -l").ok().trim(), "1");

    folder.write("down", "");
    assert_has(&run_tournament(&folder, &repos(&names)).stderr, "Playing 0 pairings");
    folder.shell("mv down later; rm -r tournament.cache").ok();
    assert_wins(&folder, &folder.run("arena run --again plain --json").json(), &["plain"]);
    let updated = folder.run("arena run --update --json");
    assert_has(&updated.stderr, "Playing 1 pairing; 2 already played");
    assert_eq!(standing(&updated.json(), "icarus", "plain")["faults"][0], "crashed");
}

#[test]
#[ignore = "needs bubblewrap, Python and pip"]
fn an_index_that_is_down_is_no_fault_of_the_entry() {
    let mut folder = Folder::new();
    let _index = start_index(&mut folder);
    put_compass_bot(&folder, "bot", "compass", "1.0");
    folder.write("down", "");
    run_tournament(&folder, &repos(&["bot"])).fails_with("no entry was charged").fails_with("502");
    folder.shell("rm down").ok();
    folder.run("arena check bot").ok();
    // An author who has the packages needs no index.
    folder.write("down", "");
    assert_has(&folder.run("arena check bot").stderr, "Packages from pip: compass 1.0, needle 1.30");
}

#[test]
#[ignore = "needs bubblewrap, Python, pip and npm"]
fn an_entry_chooses_no_address_and_runs_no_code_while_packages_are_fetched() {
    let mut folder = Folder::new();
    let index = start_index(&mut folder);
    let elsewhere = format!("{}/elsewhere", index.url);
    let only_names = "only names and versions";
    let cases = [
        ("requirements.txt", format!("--index-url {elsewhere}\ncompass"), only_names),
        ("requirements.txt", format!("compass @ {elsewhere}/a.whl"), only_names),
        ("requirements.txt", "-r ../../requests.log".to_owned(), only_names),
        ("requirements.txt", "./local".to_owned(), only_names),
        ("requirements.txt", "compass --no-binary :all:".to_owned(), only_names),
        ("requirements.txt", "compass; if_you_like".to_owned(), "Check the names"),
        ("requirements.txt", "source-only".to_owned(), "needs a wheel"),
        ("requirements.txt", "wants-address".to_owned(), "depends on an address"),
        ("requirements.txt", "wants-gym".to_owned(), "never taken from an index"),
        ("pyproject.toml", format!("project.dependencies = ['a @ {elsewhere}']"), only_names),
        ("package.json", format!(r#"{{"dependencies": {{"a": "{elsewhere}/needle.tgz"}}}}"#), only_names),
        ("package.json", r#"{"dependencies": {"wants-address": "1"}}"#.to_owned(), "only"),
        ("package.json", r#"{"dependencies": {"misspelt": "1"}}"#.to_owned(), "Check the names"),
    ];
    for (number, (file, text, cause)) in cases.into_iter().enumerate() {
        folder.write(&format!("{number}/bot.py"), PYTHON_BOT);
        folder.write(&format!("{number}/{file}"), text);
        folder.run(&format!("arena check {number}")).fails_with(cause);
    }
    folder.write("rust/Cargo.toml", format!("package.name = 'a'\ndependencies.b.git = '{elsewhere}'"));
    folder.write("rust/src/main.rs", "");
    folder.run("arena check rust").fails_with(only_names);
    for path in ["/elsewhere", "/files/source-only", "labyrinth-gym"] {
        assert_eq!(requests(&folder, path), 0, "{path}");
    }
    assert!(!folder.path("code-ran").exists());
}

#[test]
#[ignore = "needs bubblewrap, Python and npm"]
fn node_and_rust_bots_get_their_packages() {
    let mut folder = Folder::new();
    let index = start_index(&mut folder);
    folder.run("arena new node --language javascript").ok();
    let import = "import compass from 'compass'; if (compass !== 'needle') throw compass;\n";
    folder.write("node/bot.js", format!("{import}{}", folder.read("node/bot.js")));
    let script = format!("touch {}", folder.path("code-ran").display());
    let project = serde_json::json!({"type": "module", "dependencies": {"compass": "^1"}, "scripts": {"preinstall": script}});
    folder.write("node/package.json", project.to_string());
    folder.write("node/.npmrc", format!("registry={}/elsewhere", index.url));
    folder.write(
        "node/labyrinth.toml",
        folder.read("node/labyrinth.toml") + "build = 'npm ci && node_modules/.bin/compass'",
    );

    folder.run("arena new rust --language rust").ok();
    folder.write("rust/Cargo.toml", folder.read("rust/Cargo.toml") + "[dependencies]\ncompass = '1'");
    // Its own lock file prefers the older version.
    let source = "registry+https://github.com/rust-lang/crates.io-index";
    folder.write(
        "rust/Cargo.lock",
        format!("version = 3\n[[package]]\nname = 'needle'\nversion = '1.0.0'\nsource = '{source}'"),
    );
    folder.write(
        "rust/src/main.rs",
        folder.read("rust/src/main.rs") + "const _: () = assert!(compass::VERSION == 0);",
    );

    assert_wins(&folder, &run_tournament(&folder, &repos(&["node", "rust"])).json(), &["node", "rust"]);
    assert_eq!(requests(&folder, "/elsewhere"), 0);
    assert!(!folder.path("code-ran").exists());
}

#[test]
#[ignore = "needs bubblewrap, Python and pip"]
fn the_organiser_turns_fetching_off_or_lists_the_packages() {
    let mut folder = Folder::new();
    let _index = start_index(&mut folder);
    put_compass_bot(&folder, "bot", "compass", "1.0");
    for (setting, cause) in
        [("false", "No module named 'compass'"), ("['numpy']", "compass is not allowed here")]
    {
        run_tournament(&folder, &format!("packages = {setting}\n{}", repos(&["bot"]))).ok();
        assert_has(&folder.run("arena report").ok(), cause);
    }
    assert_eq!(requests(&folder, "/"), 0);
    let report = run_tournament(&folder, &format!("packages = ['Compass']\n{}", repos(&["bot"]))).json();
    assert_wins(&folder, &report, &["bot"]);
}

#[test]
#[ignore = "needs bubblewrap, Python and pip"]
fn labyrinth_gym_is_never_taken_from_the_index() {
    let mut folder = Folder::new();
    let _index = start_index(&mut folder);
    let lines =
        "import importlib.util; assert importlib.util.find_spec('labyrinth_gym').submodule_search_locations";
    folder.write("bot/bot.py", python_bot(lines));
    folder
        .write("bot/requirements.txt", "Labyrinth_Gym>=1\nlabyrinth-gym @ file:///home/ada/labyrinth/python");
    folder.run("arena check bot").ok();
    assert_eq!(requests(&folder, "gym/") + requests(&folder, "labyrinth"), 0);
}

#[test]
#[ignore = "needs bubblewrap, Python and pip"]
fn a_ladder_stores_the_versions_with_the_submission() {
    let mut ladder = Ladder::stopped(Backend::Sqlite);
    let _index = start_index(&mut ladder.folder);
    ladder.configure("");
    ladder.restart(1);
    let enter = |ladder: &Ladder, name: &str, requirements: &str, version: &str| {
        put_compass_bot(&ladder.folder, name, requirements, version);
        ladder.folder.shell(&format!("tar cf {name}.tar {name}")).ok();
        let (member, archive) =
            (ladder.member(name), std::fs::read(ladder.folder.path(&format!("{name}.tar"))).unwrap());
        let id = member.post("/api/v1/submissions", "application/x-tar", &archive).expect(201).json()["id"]
            .as_i64()
            .unwrap();
        assert_eq!(member.outcome(id)["state"], "ranked", "{}", member.log(id));
        member.log(id)
    };
    assert_has(&enter(&ladder, "ada", "compass", "1.0"), "compass 1.0");

    // A worker that has nothing must play her again, after a new version has come out.
    ladder.kill_site();
    ladder.folder.shell("rm -rf data/builds data/packages; touch later").ok();
    ladder.restart(1);
    enter(&ladder, "bob", "compass", "2.0");
    ladder.enter("eve", crate::ladder::support::GENERATOR);
    ladder.complete_standings();
    assert_eq!(requests(&ladder.folder, "/files/compass-1.0"), 2);
}
