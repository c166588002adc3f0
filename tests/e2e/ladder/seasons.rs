//! A season, from its opening to its exports.

use std::process::Command;

use super::support::{
    Backend, GENERATOR, ICARUS, Ladder, OTHER_ICARUS, PASSWORD, SERVER, between, results, row, wait_for,
};
use crate::support::{Ended, assert_has};

on_both_databases!(a_final_is_played_on_the_promised_seed_and_replays_as_a_tournament);

fn a_final_is_played_on_the_promised_seed_and_replays_as_a_tournament(backend: Backend) {
    let ladder = Ladder::start(backend, 0, "");
    let (organiser, anyone) = (ladder.organiser(), ladder.visitor());
    let open =
        |deadline| organiser.post_form("/seasons", &[("name", "<b id=injected>"), ("deadline", deadline)]);
    open("2001-01-01T00:00").refused(400, "has passed");
    open("soon").refused(400, "in UTC");
    assert_eq!(open("2999-01-01T00:00").expect(303).header("location"), "/seasons/1");
    let page = anyone.page("/seasons/1");
    let promised = between(&page, "id=\"seed-hash\" tabindex=\"0\">", "<");
    assert!(!page.contains("id=\"seed\"") && !page.contains("<b id=injected>"));
    organiser.get("/seasons/1/tournament.tar.gz").expect(404);

    // All these are still in the queue at the deadline.
    let [ada, bob, cy, late] = ["ada", "bob", "cy", "late"].map(|name| ladder.member(name));
    ladder.submit(&ada, &format!("{ICARUS}{GENERATOR}"));
    ladder.submit(&bob, ICARUS);
    ladder.submit(&bob, OTHER_ICARUS);
    ladder.submit(&bob, "broken");
    ladder.submit(&cy, SERVER);
    organiser.post_form("/seasons/1/deadline", &[("deadline", "now")]).expect(303);
    let seconds = || std::time::UNIX_EPOCH.elapsed().unwrap().as_secs();
    let closed = seconds();
    wait_for("the next second", || (seconds() > closed).then_some(()));
    ladder.submit(&late, ICARUS);
    ladder.submit(&bob, ICARUS);
    let _worker = ladder.worker("worker");

    let finished = || Some(anyone.get("/api/v1/seasons/1/standings")).filter(|answer| answer.status == 200);
    let standings = wait_for("the final", finished).json();
    assert!(row(&standings, "icarus", "late").is_none());
    assert!(row(&ladder.complete_standings(), "icarus", "late").is_some(), "the ladder stays open");
    organiser.post_form("/seasons/1/deadline", &[("deadline", "2999-01-01T00:00")]).expect(400);

    let shell = |script: &str| {
        Ended::from(
            Command::new("sh").args(["-c", script]).current_dir(ladder.folder.path("")).output().unwrap(),
        )
        .ok()
    };
    let page = anyone.page("/seasons/1");
    assert_has(&shell(between(&page, "id=\"seed-check\" tabindex=\"0\">", "<")), promised);
    anyone.get("/seasons/1/grades.csv").expect(401);
    ada.get("/seasons/1/grades.csv").refused(403, "for staff only");
    let grades = organiser.page("/seasons/1/grades.csv");
    let bobs = row(&standings, "icarus", "bob").unwrap();
    assert_has(&grades, &format!("bob,icarus,{},{:.2},", bobs["rank"], bobs["mean"].as_f64().unwrap()));
    assert_eq!(grades.lines().count(), 5);

    // What played the final stays with it, and leaves the ladder.
    ladder.signed_in("bob").post_form("/account/delete", &[("password", PASSWORD)]).expect(303);
    anyone.get("/bots/icarus/bob").expect(404);
    wait_for("bob to leave", || row(&ladder.standings(), "icarus", "bob").is_none().then_some(()));

    ada.get("/seasons/1/tournament.tar.gz").expect(403);
    ladder.folder.write("season.tar.gz", organiser.get("/seasons/1/tournament.tar.gz").expect(200).bytes);
    shell("tar xzf season.tar.gz");
    assert_eq!(ladder.folder.read("season-1/icarus/bob/labyrinth.toml"), OTHER_ICARUS);
    assert_has(
        &ladder.folder.read("season-1/tournament.toml"),
        &format!("seed = {}", between(&page, "id=\"seed\">", "<")),
    );
    ladder.folder.run("arena run season-1/tournament.toml").ok();
    let replayed = ladder.folder.run("arena report season-1/tournament.toml --json").json();
    assert_eq!(results(&replayed), results(&standings));
}
