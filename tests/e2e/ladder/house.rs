//! The built-in entries, and how a mean comes from the pairings.

use serde_json::{Value, json};

use super::support::{Backend, GENERATOR, ICARUS, Ladder, between, results, row, wait_for};
use crate::support::assert_has;

fn ladder_with(settings: &str) -> Ladder {
    let mut ladder = Ladder::stopped(Backend::Sqlite);
    std::fs::create_dir(ladder.folder.path("data")).unwrap();
    ladder.folder.write("data/ladder.toml", settings);
    ladder.restart(1);
    ladder
}

/// The last cell of each row of a table's body that has a number there.
fn last_column(html: &str) -> Vec<f64> {
    let cells =
        html.split("</tr>").filter_map(|row| row.trim_end().strip_suffix("</td>")?.rsplit('>').next());
    cells.filter_map(|cell| cell.parse().ok()).collect()
}

fn number(row: &Value, key: &str) -> f64 {
    row[key].as_f64().unwrap_or_else(|| panic!("no {key} in {row}"))
}

#[test]
#[ignore = "needs bubblewrap, git and Python"]
fn the_house_mazes_are_the_standard_suite_and_only_the_marks_have_a_rank() {
    let ladder = ladder_with("flavours = ['samedirection']\nrules = { games = 4, audit_games = 20 }");
    let standings = ladder.complete_standings();
    let (families, marks): (Vec<_>, Vec<_>) =
        standings["daedalus"].as_array().unwrap().iter().partition(|maze| maze["house"] == true);
    assert_eq!((families.len(), marks.len()), (10, 3));
    for maze in families {
        assert!(maze["name"].as_str().unwrap().starts_with("standard-1/"), "{maze}");
        assert_eq!([&maze["rank"], &maze["audit"]], [&json!(null); 2]);
    }
    for name in ["prim", "hardest", "adaptive"] {
        let mark = row(&standings, "daedalus", name).unwrap();
        assert!(
            mark["rank"].is_u64() && mark["rank_range"].is_array() && mark["left_out"].is_string(),
            "{mark}"
        );
    }
    assert_eq!(standings["icarus"][0]["games"], 40, "the marks count for no Icarus");

    let (visitor, home) = (ladder.visitor(), ladder.visitor().page("/standings"));
    assert!(!between(&home, "id=\"daedalus\"", "</table>").contains("standard-1"));
    assert_has(&visitor.page("/bots/daedalus/prim/badge.svg"), " of 3");
    let path = between(between(&home, "id=\"house\"", "</p>"), "href=\"", "\"");
    assert!(visitor.page(path).contains(&format!("src=\"{path}/badge.svg\"")));
    visitor.get(&format!("{path}/badge.svg")).expect(200);
}

#[test]
#[ignore = "needs bubblewrap, git and Python"]
fn by_default_a_pairing_has_whole_runs_and_a_final_with_marks_replays() {
    let ladder = ladder_with(
        "flavours = ['samedirection']\nmazes = ['standard-1/small']\nrules = { audit_games = 20, width = 4, height = 3 }",
    );
    let organiser = ladder.organiser();
    ladder.enter("ada", ICARUS);
    assert_eq!(row(&ladder.standings(), "icarus", "ada").unwrap()["games"], 500);
    organiser.act("/seasons", &[("name", "Spring"), ("deadline", "2999-01-01T00:00")]);
    organiser.act("/seasons/1/deadline", &[("deadline", "now")]);
    let finished =
        || Some(organiser.get("/api/v1/seasons/1/standings")).filter(|answer| answer.status == 200);
    let standings = wait_for("the final", finished).json();
    let ada = row(&standings, "icarus", "ada").unwrap();
    assert_eq!(ada["games"], 500);
    let range = format!(",{} to {}\n", ada["rank_range"][0], ada["rank_range"][1]);
    assert!(organiser.page("/seasons/1/grades.csv").ends_with(&range));

    ladder.folder.write("season.tar.gz", organiser.get("/seasons/1/tournament.tar.gz").expect(200).bytes);
    let unpack = std::process::Command::new("tar")
        .args(["xzf", "season.tar.gz"])
        .current_dir(ladder.folder.path(""))
        .status();
    assert!(unpack.unwrap().success());
    assert_eq!(ladder.folder.read("season-1/tournament.toml").matches("counts = false").count(), 3);
    ladder.folder.run("arena run season-1/tournament.toml").ok();
    assert_eq!(
        results(&ladder.folder.run("arena report season-1/tournament.toml --json").json()),
        results(&standings)
    );
}

#[test]
#[ignore = "needs bubblewrap, git and Python"]
fn each_version_meets_fresh_mazes_and_its_page_adds_up() {
    let ladder = Ladder::start(Backend::Sqlite, 1, "");
    let (ada, _) = ladder.enter("ada", &format!("{ICARUS}{GENERATOR}"));
    ladder.enter("bob", GENERATOR);
    let first = row(&ladder.complete_standings(), "icarus", "ada").unwrap().clone();
    ada.outcome(ladder.submit(&ada, ICARUS));
    let second = row(&ladder.complete_standings(), "icarus", "ada").unwrap().clone();
    assert_ne!(first["house_mean"], second["house_mean"], "the same code met the same mazes");

    let page = ada.page("/bots/icarus/ada");
    let opponents = between(&page, "id=\"opponents\"", "<tfoot>");
    let counted = last_column(opponents);
    assert_eq!(counted.len(), 5, "{opponents}");
    // The page rounds to a tenth of a step.
    assert!((counted.iter().sum::<f64>() / 5.0 - number(&second, "mean")).abs() < 0.051);
    assert!((counted[..3].iter().sum::<f64>() / 3.0 - number(&second, "house_mean")).abs() < 0.051);
    assert_has(between(opponents, ">ada</a>", "</th>"), "not played: counts as expected");
    let versions = last_column(between(&page, "id=\"versions\"", "</table>"));
    assert_eq!(versions.len(), 2);
    for (shown, version) in versions.iter().zip([&second, &first]) {
        assert!((shown - number(version, "house_mean")).abs() < 0.051, "{shown} for {version}");
    }
}
