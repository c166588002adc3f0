//! The disk is bounded, and a full one loses nothing.

use std::os::unix::fs::MetadataExt;
use std::process::Command;

use super::database::Database;
use super::support::{Backend, GENERATOR, ICARUS, Ladder, PASSWORD, Visitor, row, wait_for};
use crate::support::assert_has;

on_both_databases!(old_code_makes_room_unless_it_is_needed);

/// A bot whose build leaves a file of this name and size.
fn leaving(name: &str, megabytes: u32) -> String {
    format!("{ICARUS}build = 'head -c {megabytes}M /dev/urandom > {name} 2> /dev/null'")
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn builds_are_bounded_and_go_with_their_version_or_account() {
    let ladder = Ladder::start(Backend::Sqlite, 1, "limits.build_mb = 3");
    let wait_until_gone = |name| wait_for(name, || ladder.files_named("data", name).is_empty().then_some(()));
    let old_layout = format!("data/builds/{}", "0".repeat(64));
    std::fs::create_dir_all(ladder.folder.path(&old_layout)).unwrap();
    ladder.folder.write(&format!("{old_layout}/of-first-release"), "");

    let (ada, _) = ladder.enter("ada", &leaving("first", 2));
    let refused = ada.outcome(ladder.submit(&ada, &leaving("too-large", 4)));
    assert_has(refused["failure"].as_str().unwrap(), "at most 3 MB");
    assert_has(&ladder.organiser().page("/organiser"), "raise `build_mb`");
    wait_until_gone("too-large");
    assert_eq!(ladder.files_named("data", "first").len(), 1);

    assert_eq!(ada.outcome(ladder.submit(&ada, &leaving("second", 2)))["state"], "ranked");
    ladder.signed_in("ada").post_form("/account/delete", &[("password", PASSWORD)]).expect(303);
    for name in ["first", "second", "search.py", "of-first-release"] {
        wait_until_gone(name);
    }
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn past_the_limit_a_worker_removes_builds_and_makes_them_again() {
    let ladder = Ladder::start(Backend::Sqlite, 1, "limits.all_builds_mb = 3");
    ladder.enter("ada", &leaving("of-ada", 2));
    ladder.enter("bob", &leaving("of-bob", 2));
    assert_eq!(["of-ada", "of-bob"].map(|name| ladder.files_named("data", name).len()), [0, 1]);
    ladder.enter("cy", GENERATOR);
    let standings = ladder.complete_standings();
    let games = |name| &row(&standings, "icarus", name).unwrap()["games"];
    assert_eq!(games("ada"), games("samedirection"));
}

#[test]
#[ignore = "needs bubblewrap, Python and user namespaces"]
fn a_nearly_full_disk_delays_a_submission_and_does_not_fail_it() {
    let ladder = Ladder::start(Backend::Sqlite, 0, "");
    std::fs::create_dir(ladder.folder.path("data/builds")).unwrap();
    // The worker alone sees a small disk there, of which 20 MB are free.
    let script =
        "mount -t tmpfs -o size=80m small data/builds && fallocate -l 60M data/builds/filler && exec \"$@\"";
    let (worker, mut command) = (ladder.folder.command("arena worker --data data"), Command::new("unshare"));
    if std::fs::metadata("/proc/self").unwrap().uid() != 0 {
        command.args(["--map-current-user", "--keep-caps"]);
    }
    command.args(["--mount", "sh", "-c", script, "sh"]).arg(worker.get_program()).args(worker.get_args());
    command.current_dir(ladder.folder.path(""));
    let worker = Ladder::join(command);

    let (organiser, ada) = (ladder.organiser(), ladder.member("ada"));
    let id = ladder.submit(&ada, &leaving("large", 30));
    wait_for("the cause", || {
        assert_ne!(ada.status(id)["state"], "failed");
        organiser.page("/organiser").contains("Waiting for disk space").then_some(())
    });
    std::fs::remove_file(format!("/proc/{}/cwd/data/builds/filler", worker.0.id())).unwrap();
    assert_eq!(ada.outcome(id)["state"], "ranked");
}

fn old_code_makes_room_unless_it_is_needed(backend: Backend) {
    let ladder =
        Ladder::start(backend, 1, "limits = { archive_mb = 1, account_mb = 2, all_accounts_mb = 4 }");
    // Each version has its own 800 kB, which do not pack.
    let send = |member: &Visitor, manifest: &str, seed: u32| {
        ladder.write_bot("packed", manifest);
        let script = format!(
            "import random; open('packed/data', 'wb').write(random.Random({seed}).randbytes(800_000))"
        );
        assert!(
            Command::new("python3")
                .args(["-c", &script])
                .current_dir(ladder.folder.path(""))
                .status()
                .unwrap()
                .success()
        );
        member.post("/api/v1/submissions", "application/gzip", &ladder.archive(manifest))
    };
    let enter = |member: &Visitor, manifest: &str, seed: u32| {
        let id = send(member, manifest, seed).expect(201).json()["id"].as_i64().unwrap();
        assert_eq!(member.outcome(id)["state"], "ranked");
        id
    };
    let (organiser, ada, bob) = (ladder.organiser(), ladder.member("ada"), ladder.member("bob"));
    let has_code = |id: i64| organiser.get(&format!("/submissions/{id}/code")).status == 200;

    let finalist = enter(&ada, ICARUS, 1);
    organiser.post_form("/seasons", &[("name", "Spring"), ("deadline", "2999-01-01T00:00")]).expect(303);
    organiser.post_form("/seasons/1/deadline", &[("deadline", "now")]).expect(303);
    wait_for("the final", || (organiser.get("/api/v1/seasons/1/standings").status == 200).then_some(()));
    let [second, third] = [2, 3].map(|seed| enter(&ada, ICARUS, seed));
    assert!(has_code(second), "below the limit, nothing goes");
    let fourth = enter(&ada, ICARUS, 4);
    assert_eq!([finalist, second, third, fourth].map(has_code), [true, false, true, true]);
    assert_has(&ada.log(second), "removed to save space");
    assert_eq!(Database::of(&ladder).number("SELECT COUNT(*) FROM sources"), 3);
    ada.page("/bots/icarus/ada");
    organiser.get("/seasons/1/tournament.tar.gz").expect(200);

    // Both of Bob's bots are needed, so he has no room for a third archive.
    let of_bob = [enter(&bob, ICARUS, 5), enter(&bob, GENERATOR, 6)];
    send(&bob, ICARUS, 7).refused(413, "can keep 2 MB");
    // The ladder makes room once, and then holds only what is needed.
    enter(&ladder.member("cy"), ICARUS, 8);
    assert_eq!(
        [finalist, third, fourth, of_bob[0], of_bob[1]].map(has_code),
        [true, false, true, true, true]
    );
    send(&ladder.member("di"), ICARUS, 9).refused(503, "disk is full");
}
