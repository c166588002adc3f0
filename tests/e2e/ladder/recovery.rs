//! Crashes, parked jobs and backups.

use super::support::{
    Backend, GENERATOR, ICARUS, Ladder, OTHER_ICARUS, PASSWORD, between, results, wait_for,
};
use crate::support::assert_has;

on_both_databases!(
    kills_change_no_standing,
    a_job_that_keeps_failing_on_our_side_is_parked,
    a_job_whose_workers_keep_dying_is_parked,
    a_backup_of_a_running_ladder_is_restored,
);

fn restored(from: &Ladder, backend: Backend) -> Ladder {
    from.folder.run(&format!("arena backup copy {}", from.location())).ok();
    let ladder = Ladder::stopped(backend);
    ladder
        .folder
        .run(&format!("arena backup --restore {} {}", from.folder.path("copy").display(), ladder.location()))
        .ok();
    ladder
}

fn kills_change_no_standing(backend: Backend) {
    let mut ladder = Ladder::start(backend, 0, "");
    // The pause makes each job long enough to be cut off.
    let slow = |manifest: &str| {
        manifest
            .replace("'python3", "'sh -c \"sleep 1; exec python3")
            .replace("'\ntransport", "\"'\ntransport")
    };
    let manifests =
        [format!("{}{GENERATOR}", slow(ICARUS)), slow(OTHER_ICARUS), format!("{ICARUS}{GENERATOR}")];
    let mut submitted = Vec::new();
    for (name, manifest) in ["ada", "bob", "cy"].into_iter().zip(manifests) {
        let member = ladder.member(name);
        submitted.push((ladder.submit(&member, &manifest), member));
    }
    // The copy has the same secret seed.
    let mut undisturbed = restored(&ladder, Backend::Sqlite);
    undisturbed.restart(1);

    let running = "ladder_queue_jobs{state=\"running\"}";
    let first = ladder.worker("first");
    wait_for("a build", || submitted.iter().find(|(id, member)| member.status(*id)["state"] == "checking"));
    drop(first);
    let second = ladder.worker("second");
    wait_for("a rank", || submitted.iter().find(|(id, member)| member.status(*id)["ranks"][0].is_object()));
    wait_for("a job", || (ladder.metric(running) > 0).then_some(()));
    ladder.restart(0);
    let _third = ladder.worker("third");
    wait_for("two jobs", || (ladder.metric(running) > 1).then_some(()));
    drop(second);
    if let Some(postgres) = &ladder.postgres {
        postgres.script("kill").ok();
        ladder.visitor().get("/healthz").expect(503);
        assert_eq!(ladder.standings()["complete"], false, "the standings are still served");
        postgres.script("start").ok();
    }

    let standings = ladder.complete_standings();
    assert_eq!(results(&standings), results(&undisturbed.complete_standings()));
    for (id, mut member) in submitted {
        member.url.clone_from(&ladder.url);
        assert_eq!(member.outcome(id)["state"], "ranked");
    }
}

fn a_job_that_keeps_failing_on_our_side_is_parked(backend: Backend) {
    let ladder = Ladder::start(backend, 1, "limits.attempts = 2");
    ladder.folder.write("data/builds", "in the way");
    let (organiser, ada) = (ladder.organiser(), ladder.member("ada"));
    let id = ladder.submit(&ada, ICARUS);
    wait_for("a parked job", || (ladder.metric("ladder_queue_jobs{state=\"parked\"}") == 1).then_some(()));
    assert_has(
        between(&organiser.page("/organiser"), "Build and check submission 1", "</tr>"),
        "can&#39;t make the folder",
    );
    assert_eq!(ada.status(id)["state"], "building", "it is not the bot's fault");

    std::fs::remove_file(ladder.folder.path("data/builds")).unwrap();
    organiser.post_form("/organiser/parked/retry", &[]).expect(303);
    assert_eq!(ada.outcome(id)["state"], "ranked");
}

fn a_job_whose_workers_keep_dying_is_parked(backend: Backend) {
    let ladder = Ladder::start(backend, 0, "limits.attempts = 1");
    let (organiser, ada) = (ladder.organiser(), ladder.member("ada"));
    let id = ladder.submit(&ada, &format!("{ICARUS}build = 'sleep 200'\n"));
    let first = ladder.worker("first");
    wait_for("a build", || (ada.status(id)["state"] == "building").then_some(()));
    drop(first);
    let _second = ladder.worker("second");
    wait_for("a parked job", || (ladder.metric("ladder_queue_jobs{state=\"parked\"}") == 1).then_some(()));
    assert_has(&organiser.page("/organiser"), "stopped before it was done");
}

fn a_backup_of_a_running_ladder_is_restored(backend: Backend) {
    let ladder = Ladder::start(backend, 1, "title = 'Class of 2030'");
    let (mut ada, id) = ladder.enter("ada", ICARUS);
    let bob = ladder.member("bob");
    ladder.submit(&bob, GENERATOR);
    let mut copy = restored(&ladder, backend);
    ladder.folder.run(&format!("arena backup copy {}", ladder.location())).fails_with("name a new folder");
    ladder
        .folder
        .run(&format!("arena backup --restore copy {}", ladder.location()))
        .fails_with("already holds a ladder");

    copy.restart(1);
    assert_eq!(results(&copy.complete_standings()), results(&ladder.complete_standings()));
    let log = ada.log(id);
    ada.url.clone_from(&copy.url);
    assert_eq!(ada.log(id), log);
    assert_has(&copy.signed_in("bob").page("/account"), "Class of 2030");
    copy.visitor().post_form("/sign-up", &[("name", "cy"), ("password", PASSWORD)]).expect(303);
}
