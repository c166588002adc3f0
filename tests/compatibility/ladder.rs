//! A ladder that ec85b24 stored opens whole: as a data folder, as a backup, and in PostgreSQL.
//!
//! All three hold the same members-only ladder, and `facts.json` has what its site answered. Season 1 is
//! finished, and season 2 is open.
//!
//! | Account | History |
//! | --- | --- |
//! | `org` | The organiser |
//! | `ada` | An Icarus, then a new version with a generator |
//! | `bob` | An Icarus from a repository, then a version that failed to build |
//! | `cy` | A server |
//! | `gone` | Played the final of season 1, and deleted the account |
//! | `withdrawn`, `barred` | An Icarus that its owner withdrew, and one that the organiser disabled |
//! | `locked` | The organiser disabled the account |
//! | `late` | An Icarus that is still in the queue |

use std::process::Command;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::ladder_support::{PASSWORD, Postgres, Visitor, wait_for};
use crate::support::{Folder, Server, assert_keeps};

const LADDER: &str = "ec85b24/ladder";
const INVITATION_CODE: &str = "ariadne";

#[test]
fn a_data_folder_opens_whole_and_again_after_its_upgrade() {
    let folder = Folder::new();
    for _ in 0..2 {
        assert_whole(&folder, &serve(&folder, &format!("--data {LADDER}/data"), 0));
    }
    folder.run(&format!("arena backup upgraded --data {LADDER}/data"));
    assert_whole(&folder, &serve(&folder, "--data upgraded", 0));
}

#[test]
fn a_backup_is_restored_whole_and_stays_as_it_was() {
    let folder = Folder::new();
    let read_backup = || std::fs::read(folder.path(&format!("{LADDER}/backup/ladder.sqlite"))).unwrap();
    let before = read_backup();
    folder.run(&format!("arena backup --restore {LADDER}/backup --data new"));
    assert_whole(&folder, &serve(&folder, "--data new", 0));
    assert!(read_backup() == before, "restoring has changed the backup");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_backup_is_restored_whole_into_postgres() {
    let (folder, postgres) = (Folder::new(), Postgres::start());
    let location = format!("--data new --database {}", postgres.url);
    folder.run(&format!("arena backup --restore {LADDER}/backup {location}"));
    assert_whole(&folder, &serve(&folder, &location, 0));
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn a_data_folder_plays_on() {
    let folder = Folder::new();
    assert_plays_on(&folder, &serve(&folder, &format!("--data {LADDER}/data"), 1));
}

#[test]
#[ignore = "needs PostgreSQL, bubblewrap and Python"]
fn a_postgres_database_opens_whole_and_plays_on() {
    let (folder, postgres) = (Folder::new(), Postgres::start());
    let mut psql = Command::new("psql");
    psql.args(["--no-psqlrc", "--set", "ON_ERROR_STOP=1", "--dbname", &postgres.url, "--file"]);
    let loaded = psql.arg(folder.path(&format!("{LADDER}/postgres.sql"))).output().unwrap();
    assert!(loaded.status.success(), "{loaded:?}");
    std::fs::create_dir(folder.path("site")).unwrap();
    std::fs::copy(folder.path(&format!("{LADDER}/data/ladder.toml")), folder.path("site/ladder.toml"))
        .unwrap();

    let site = serve(&folder, &format!("--data site --database {}", postgres.url), 0);
    assert_whole(&folder, &site);
    let _worker = folder.start(&format!("LABYRINTH_DATABASE={} arena worker --data worker", postgres.url));
    assert_plays_on(&folder, &site);
}

fn serve(folder: &Folder, location: &str, workers: u32) -> Server {
    folder.serve(&format!("arena serve --port 0 --workers {workers} {location}"))
}

fn facts(folder: &Folder) -> Value {
    folder.read_json(&format!("{LADDER}/facts.json"))
}

fn assert_whole(folder: &Folder, site: &Server) {
    let (facts, organiser) = (facts(folder), Visitor::signed_in(site, "org"));
    assert_settings_hold(site);
    assert_accounts_hold(&facts, site);
    for submission in facts["submissions"].as_array().unwrap() {
        assert_submission_holds(submission, &organiser);
    }
    assert_finished_season_holds(folder, &organiser);

    let open = &facts["seasons"][1];
    let page = organiser.get("/seasons/2").expect(200).text();
    assert!(page.contains(text(&open["name"])) && page.contains(text(&open["seed_sha256"])), "{page}");
    assert!(!page.contains(text(&open["seed"])), "the seed of an open season is secret");
    organiser.get("/api/v1/seasons/2/standings").expect(404);
}

fn assert_settings_hold(site: &Server) {
    let stranger = Visitor::stranger(site);
    assert!(stranger.get("/sign-in").text().contains("Class of 2025"));
    stranger.get("/api/v1/standings").expect(401);
    stranger.post("/api/v1/accounts", credentials("uninvited")).expect(403);
}

fn assert_accounts_hold(facts: &Value, site: &Server) {
    for (name, status) in [("ada", 201), ("locked", 403), ("gone", 401)] {
        Visitor::stranger(site).post("/api/v1/tokens", credentials(name)).expect(status);
    }
    let mut namesake = json!({"name": "Gone", "password": PASSWORD});
    namesake["invitation_code"] = INVITATION_CODE.into();
    Visitor::stranger(site).post("/api/v1/accounts", namesake.to_string()).expect(409);
    for (name, token) in facts["tokens"].as_object().unwrap() {
        for submission in facts["submissions"].as_array().unwrap() {
            let reply =
                Visitor::with_token(site, token).get(&format!("/api/v1/submissions/{}", submission["id"]));
            let may_read = submission["owner"] == *name && name != "locked";
            assert_eq!(reply.status == 200, may_read, "{name} and submission {}", submission["id"]);
        }
    }
}

fn assert_submission_holds(old: &Value, organiser: &Visitor) {
    let id = &old["id"];
    let new = organiser.get(&format!("/api/v1/submissions/{id}")).expect(200).json();
    assert_eq!((&new["commit"], &new["failure"]), (&old["commit"], &old["failure"]), "submission {id}");
    // "ranked" is worked out from the live standings.
    for state in ["queued", "failed"] {
        assert_eq!(new["state"] == state, old["state"] == state, "{new}");
    }
    for (owner, state) in [("withdrawn", "withdrawn"), ("barred", "disabled"), ("locked", "disabled")] {
        assert!(old["owner"] != owner || new["state"] == state, "{new}");
    }
    let log = organiser.get(&format!("/api/v1/submissions/{id}/log")).expect(200).text();
    assert!(log.contains(text(&old["log"])), "the log of submission {id}: {log}");
    let code = organiser.get(&format!("/submissions/{id}/code")).expect(200).bytes;
    assert_eq!(hex::encode(Sha256::digest(code)), text(&old["code_sha256"]), "the code of submission {id}");
}

/// Its ranks and intervals were published, so they stay, whatever the ranking rules are today.
fn assert_finished_season_holds(folder: &Folder, organiser: &Visitor) {
    let facts = facts(folder);
    let standings = organiser.get("/api/v1/seasons/1/standings").expect(200).json();
    assert_keeps(&facts["final_standings"], &standings, &[], "season 1");

    let grades = organiser.get("/seasons/1/grades.csv").expect(200).text();
    assert_eq!(grades.lines().count(), text(&facts["grades"]).lines().count());
    for (old, new) in text(&facts["grades"]).lines().zip(grades.lines()) {
        assert!(new.starts_with(old), "{old} became {new}");
    }

    let (season, page) = (&facts["seasons"][0], organiser.get("/seasons/1").expect(200).text());
    for fact in ["salt", "seed", "seed_sha256"] {
        assert!(page.contains(text(&season[fact])), "the {fact} is missing in {page}");
    }

    let archive = organiser.get("/seasons/1/tournament.tar.gz").expect(200).bytes;
    std::fs::write(folder.path("season.tar.gz"), archive).unwrap();
    let unpacked = Command::new("tar").args(["xzf", "season.tar.gz"]).current_dir(folder.path("")).status();
    assert!(unpacked.unwrap().success());
    assert!(folder.read("season-1/tournament.toml").contains(&format!("seed = {}", text(&season["seed"]))));
    assert!(folder.read("season-1/icarus/ada/labyrinth.toml").contains("built by ada"));
    assert!(folder.read("season-1/icarus/bob/labyrinth.toml").contains("learns = true"));
}

/// The queued submission is played, every decision holds, and the open season ends on its promised seed.
fn assert_plays_on(folder: &Folder, site: &Server) {
    let organiser = Visitor::signed_in(site, "org");
    let mut standings = Value::Null;
    wait_for("complete standings", || {
        standings = organiser.get("/api/v1/standings").expect(200).json();
        standings["complete"] == true
    });
    assert_ranked(&standings);
    for page in ["/", "/bots/icarus/ada", "/bots/daedalus/cy", "/bots/icarus/bob/replays?run=1", "/organiser"]
    {
        organiser.get(page).expect(200);
    }

    organiser.post_form("/seasons/2/deadline", "deadline=now");
    wait_for("the final", || organiser.get("/api/v1/seasons/2/standings").status == 200);
    assert_ranked(&organiser.get("/api/v1/seasons/2/standings").json());
    assert!(organiser.get("/seasons/2").text().contains(text(&facts(folder)["seasons"][1]["seed"])));
    assert_finished_season_holds(folder, &organiser);
}

/// Checks who is in the standings, and not in which place.
fn assert_ranked(standings: &Value) {
    for (role, expected) in [("icarus", &["ada", "bob", "late"][..]), ("daedalus", &["ada", "cy"])] {
        let rows = standings[role].as_array().unwrap();
        let entrants: Vec<_> = rows.iter().filter(|row| row["builtin"] == false).collect();
        let mut names: Vec<_> = entrants.iter().map(|row| text(&row["name"])).collect();
        names.sort_unstable();
        assert_eq!(names, expected, "{standings}");
        assert!(entrants.iter().all(|row| row["mean"].is_number() && row["unsolved"] == 0), "{standings}");
    }
}

fn credentials(name: &str) -> String {
    json!({"name": name, "password": PASSWORD}).to_string()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}
