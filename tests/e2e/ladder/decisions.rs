//! The laws of an entry's life, as owners and organisers meet them.

use super::support::{Backend, GENERATOR, ICARUS, Ladder, OTHER_ICARUS, between, row, wait_for};
use crate::support::assert_has;

on_both_databases!(
    withdrawing_and_disabling_hold_until_their_maker_undoes_them,
    a_broken_version_replaces_nothing_and_an_owner_can_go_back,
    a_new_submission_supersedes_the_queued_ones,
    a_final_goes_on_without_a_finalist_that_no_longer_builds,
);

fn withdrawing_and_disabling_hold_until_their_maker_undoes_them(backend: Backend) {
    let ladder = Ladder::start(backend, 0, "");
    let (organiser, ada, bob) = (ladder.organiser(), ladder.member("ada"), ladder.member("bob"));
    let (adas, bobs) = (ladder.submit(&ada, ICARUS), ladder.submit(&bob, ICARUS));
    let browser = ladder.signed_in("ada");
    assert_has(&browser.page("/account"), "Withdraw this Icarus");
    assert_has(&browser.act("/account/withdraw/icarus", &[]), "Your Icarus is withdrawn");
    assert!(!browser.page("/account").contains("Your Icarus is withdrawn"), "it is said once");
    organiser.act("/organiser/accounts/bob/enable", &[]);
    organiser.post_form("/organiser/bots/icarus/bob/disable", &[]).expect(303);

    let _worker = ladder.worker("worker");
    assert_eq!([&ada.outcome(adas)["state"], &bob.outcome(bobs)["state"]], ["withdrawn", "disabled"]);
    assert_has(
        &organiser.act(&format!("/organiser/submissions/{adas}/rerun"), &[]),
        "its owner has withdrawn it",
    );
    assert_has(
        &organiser.act(&format!("/organiser/submissions/{bobs}/rerun"), &[]),
        "has disabled this entry",
    );
    let newer = ladder.submit(&bob, OTHER_ICARUS);
    assert_eq!(bob.outcome(newer)["state"], "disabled");
    for page in ["/account", "/submit", "/bots/icarus/bob", &format!("/submissions/{newer}")] {
        assert_has(&bob.page(page), "The organiser has disabled");
    }
    organiser.act("/organiser/bots/icarus/ada/enable", &[]);
    assert_eq!(ladder.complete_standings()["icarus"].as_array().unwrap().len(), 2, "only the built-ins");

    organiser.act("/organiser/bots/icarus/bob/enable", &[]);
    assert_eq!([&bob.outcome(newer)["state"], &bob.outcome(bobs)["state"]], ["ranked", "replaced"]);
    assert_eq!(ada.outcome(ladder.submit(&ada, OTHER_ICARUS))["state"], "ranked");
    assert_eq!(ada.status(adas)["state"], "withdrawn");
}

fn a_broken_version_replaces_nothing_and_an_owner_can_go_back(backend: Backend) {
    let ladder = Ladder::start(backend, 1, "");
    let (ada, first) = ladder.enter("ada", &format!("{ICARUS}{GENERATOR}"));
    let before = ladder.complete_standings();
    // It passes the checks, which are shorter than a practice.
    let crash = "awk -W interactive '/awake/ && ++n > 7 { exit 3 } { print }'";
    ladder.write_bot("packed", "");
    ladder.folder.write("packed/run.sh", format!("{crash} | python3 search.py up,left,down,right; exit 3"));
    let broken = ladder.submit(&ada, "[icarus]\ncommand = 'sh run.sh'\ntransport = 'stdio'");
    let status = ada.outcome(broken);
    assert_eq!(status["state"], "failed");
    assert_has(status["failure"].as_str().unwrap(), "broke down in every practice pairing");
    assert_has(&ada.log(broken), "== Practice of the Icarus against kruskal");
    assert_eq!(ladder.complete_standings(), before);

    let second = ladder.submit(&ada, &format!("{OTHER_ICARUS}{GENERATOR}"));
    assert_eq!([&ada.outcome(second)["state"], &ada.outcome(first)["state"]], ["ranked", "replaced"]);
    let go_back = format!("/submissions/{first}/go-back/icarus");
    let (browser, between_them) = (ladder.signed_in("ada"), ladder.complete_standings());
    assert_has(&browser.page("/bots/icarus/ada"), &go_back);
    ladder.organiser().post_form(&go_back, &[]).expect(404);
    assert_has(&browser.act(&go_back, &[]), "is entered again");
    assert_eq!(ada.outcome(second + 1)["state"], "ranked");
    let after = ladder.complete_standings();

    let code = |id| ada.get(&format!("/submissions/{id}/code")).expect(200).bytes;
    assert_eq!(code(second + 1), code(first));
    let daedalus = |standings| row(standings, "daedalus", "ada").unwrap()["entry"].clone();
    assert_eq!(daedalus(&after), daedalus(&between_them), "the other bot stays as it is");
}

fn a_new_submission_supersedes_the_queued_ones(backend: Backend) {
    let ladder = Ladder::start(backend, 0, "limits.submissions_per_hour = 100");
    let (ada, bob) = (ladder.member("ada"), ladder.member("bob"));
    let daedalus = ladder.submit(&ada, GENERATOR);
    let good: Vec<_> = (0..20).map(|_| ladder.submit(&ada, ICARUS)).collect();
    let broken = format!("{ICARUS}build = 'false'");
    let slip = ladder.submit(&ada, &broken);
    let flood: Vec<_> = (0..20).map(|_| ladder.submit(&bob, &broken)).collect();
    assert_eq!(ladder.metric("ladder_unfinished_submissions"), 3);
    assert_has(
        ada.status(good[0])["note"].as_str().unwrap(),
        &format!("Submission {} took its place", good[1]),
    );

    let _worker = ladder.worker("worker");
    ladder.complete_standings();
    let states = [daedalus, good[18], good[19], slip].map(|id| ada.status(id)["state"].clone());
    assert_eq!(states, ["ranked", "superseded", "ranked", "failed"]);
    assert_eq!(flood.iter().filter(|&&id| bob.status(id)["state"] == "failed").count(), 3);
}

fn a_final_goes_on_without_a_finalist_that_no_longer_builds(backend: Backend) {
    let mut ladder = Ladder::stopped(backend);
    let build = ladder.offer_a_compiler("limits.attempts = 1");
    ladder.restart(1);
    let mut organiser = ladder.organiser();
    let (mut ada, adas) = ladder.enter("ada", &format!("{ICARUS}{build}"));
    ladder.enter("bob", ICARUS);
    ladder.enter("cy", OTHER_ICARUS);
    ladder.lose_the_compiler_and_the_builds();
    organiser.url.clone_from(&ladder.url);
    ada.url.clone_from(&ladder.url);

    organiser.act(&format!("/organiser/submissions/{adas}/rerun"), &[]);
    let status = ada.outcome(adas);
    assert!(
        status["state"] == "ranked" && status["failure"].is_null() && status["ranks"][0].is_object(),
        "{status}"
    );
    assert_has(&ada.page(&format!("/submissions/{adas}")), "It failed when the organiser ran it again");

    organiser.act("/seasons", &[("name", "Spring"), ("deadline", "2999-01-01T00:00")]);
    organiser.act("/seasons/1/deadline", &[("deadline", "now")]);
    let is_stuck = |page: &String| page.contains("wait for the organiser");
    let page = wait_for("parked jobs", || Some(organiser.page("/seasons/1")).filter(is_stuck));
    assert_has(between(&page, "id=\"parked\"", "</section>"), "Icarus of ada");
    assert!(!page.contains("is being played") && !ada.page("/seasons/1").contains("id=\"parked\""));
    organiser.act("/organiser/bots/icarus/bob/disable", &[]);
    organiser.act(between(between(&page, ">ada</a>", "</tr>"), "action=\"", "\""), &[]);

    let finished = || Some(ada.get("/api/v1/seasons/1/standings")).filter(|answer| answer.status == 200);
    let standings = wait_for("the final", finished).json();
    assert_eq!(
        ["ada", "bob", "cy"].map(|name| row(&standings, "icarus", name).is_some()),
        [false, false, true]
    );
    assert!(row(&ladder.standings(), "icarus", "ada").is_some(), "it stays on the ladder");
    organiser.act("/organiser/bots/icarus/bob/enable", &[]);
    assert_has(&organiser.act("/seasons/1/cancel", &[]), "A finished season can");
    assert_eq!(finished().unwrap().json(), standings);
}

#[test]
#[ignore = "needs bubblewrap, git and Python"]
fn no_page_promises_work_that_no_worker_does() {
    let ladder = Ladder::start(Backend::Sqlite, 0, "");
    let (organiser, ada) = (ladder.organiser(), ladder.member("ada"));
    let id = ladder.submit(&ada, &format!("{ICARUS}build = 'sleep 200'"));
    let worker = ladder.worker("worker");
    wait_for("the build", || (ada.status(id)["state"] == "building").then_some(()));
    assert_has(&ada.page("/standings"), "Games are being played now");
    assert_has(&organiser.page("/organiser"), ">running<");
    drop(worker);

    let status = wait_for("its end", || Some(ada.status(id)).filter(|status| status["state"] == "queued"));
    assert_has(status["note"].as_str().unwrap(), "No worker is running");
    assert!(!ada.page("/standings").contains("Games are being played now"));
    assert!(!organiser.page("/organiser").contains(">running<"));
    assert_eq!(ladder.metric("ladder_queue_jobs{state=\"running\"}"), 0);
}
