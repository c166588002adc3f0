//! From a submission to its rank, and off the ladder again.

use super::support::{Backend, GENERATOR, ICARUS, Ladder, OTHER_ICARUS, PASSWORD, between, row, wait_for};
use crate::support::{Ended, assert_has};

on_both_databases!(
    a_starter_is_submitted_from_a_terminal_and_ranked,
    a_failure_leaves_the_earlier_version_ranked,
    a_submission_is_sandboxed_and_private,
    entries_leave_and_come_back,
);

fn a_starter_is_submitted_from_a_terminal_and_ranked(backend: Backend) {
    let ladder = Ladder::start(backend, 1, "");
    assert!(row(&ladder.standings(), "daedalus", "prim").is_some());
    let ada = ladder.member("ada");
    let submit = |folder: &str, token| -> Ended {
        let mut command = ladder.folder.command(&format!("arena submit {folder} --to {}/", ladder.url));
        command.env("LABYRINTH_TOKEN", token).output().unwrap().into()
    };
    ladder.folder.run("arena new bot --language python").ok();
    submit("bot", "0123").fails_with("The token is unknown");
    submit("data", ada.token()).fails_with("no bot was found");
    assert_has(&submit("bot", ada.token()).ok(), "ranked; Icarus: rank ");

    let standings = ladder.complete_standings();
    let entry = row(&standings, "icarus", "ada").unwrap();
    assert_eq!((entry["games"].as_u64(), entry["provisional"].as_bool()), (Some(60), Some(false)));
    assert!(entry["ci95"].as_f64().unwrap() > 0.0);
    let anyone = ladder.visitor();
    assert_has(&anyone.page("/standings"), "href=\"/bots/icarus/ada\"");
    assert_has(between(&anyone.page("/bots/icarus/ada"), "id=\"opponents\"", "</table>"), "kruskal");
    assert_has(&anyone.page("/bots/icarus/ada/badge.svg"), &format!("#{} of 3", entry["rank"]));
    assert_has(&anyone.page("/compare?role=icarus&a=ada&b=samedirection"), "backtrack");
    let worst = anyone.get("/bots/icarus/ada/replays").expect(303);
    assert_has(&anyone.page(worst.header("location")), "\"moves\"");
    assert_has(&anyone.page("/api"), "POST /api/v1/submissions");
    assert!(anyone.get("/api/v1/openapi.json").json()["paths"]["/api/v1/standings"]["get"].is_object());
    assert_eq!(anyone.page("/healthz"), "ok\n");
    assert_eq!((ladder.metric("ladder_entries{role=\"icarus\"}"), ladder.metric("ladder_workers")), (3, 1));

    ladder.write_bot("broken", &format!("{ICARUS}build = 'echo no luck; false'"));
    submit("broken", ada.token()).fails_with("no luck").fails_with("can't be built");
}

fn a_failure_leaves_the_earlier_version_ranked(backend: Backend) {
    let ladder = Ladder::start(backend, 1, "");
    let (ada, _) = ladder.enter("ada", ICARUS);
    let before = ladder.complete_standings();
    for (manifest, cause, logged) in [
        ("", "needs a labyrinth.toml", "arena new"),
        ("[icarus]\ncomand = 'a'", "line 2", "comand"),
        ("[icarus]\ntransport = 'stdio'", "with a command", "server.py"),
        (
            &format!("{ICARUS}build = '''printf '<b id=injected>\\0'; false'''"),
            "can't be built",
            "<b id=injected>",
        ),
        ("[icarus]\ncommand = 'python3 -c \"1/0\"'\ntransport = 'stdio'", "arena check", "ZeroDivisionError"),
        (
            &format!("{ICARUS}[daedalus]\ncommand = 'echo walls'\ntransport = 'generator'"),
            "Daedalus failed",
            "line 1",
        ),
    ] {
        let id = ladder.submit(&ada, manifest);
        let status = ada.outcome(id);
        assert_eq!(status["state"], "failed", "{manifest}");
        assert_has(status["failure"].as_str().unwrap(), cause);
        assert_has(&ada.log(id), logged);
        assert!(!ada.page(&format!("/submissions/{id}")).contains("<b id=injected>"));
    }
    assert_eq!(ladder.complete_standings(), before);

    // Walks cost every depth-first bot the same in these mazes, so this version plays real games.
    assert_eq!(ada.outcome(ladder.submit(&ada, &format!("{OTHER_ICARUS}learns = true")))["state"], "ranked");
    let after = ladder.complete_standings();
    assert_eq!(after["icarus"].as_array().unwrap().len(), 3);
    assert_ne!(row(&after, "icarus", "ada").unwrap()["mean"], row(&before, "icarus", "ada").unwrap()["mean"]);
    assert_has(&ada.page("/bots/icarus/ada"), "replaced");
}

fn a_submission_is_sandboxed_and_private(backend: Backend) {
    let ladder = Ladder::start(backend, 1, "");
    // It looks for the ladder's settings. After the 10 games of a practice, it prints what it sees and crashes.
    let look = format!("ls {} >&2", ladder.folder.path("data/ladder.toml").display());
    let spy =
        "awk -W interactive '/awake/ && ++n > 15 { print \"SEEN\" $0 > \"/dev/stderr\"; exit 3 } { print }'";
    ladder.write_bot("packed", "");
    ladder.folder.write("packed/run.sh", format!("{look}\n{spy} | python3 search.py up,left,down,right"));
    let (ada, id) = ladder.enter(
        "ada",
        &format!("[icarus]\nbuild = '{look}; true'\ncommand = 'sh run.sh'\ntransport = 'stdio'"),
    );
    let log = ada.log(id);
    for part in [between(&log, "== Build", "=="), between(&log, "== Practice", "==")] {
        assert_has(part, "No such file");
    }

    assert_ne!(
        row(&ladder.complete_standings(), "icarus", "ada").unwrap()["faults"].as_array().unwrap().len(),
        0
    );
    let page = format!("/submissions/{id}");
    let private =
        [page.clone(), format!("{page}/code"), format!("/api/v1{page}"), format!("/api/v1{page}/log")];
    let (organiser, bob) = (ladder.organiser(), ladder.member("bob"));
    for path in &private {
        let statuses = [&ada, &organiser, &bob, &ladder.visitor()].map(|visitor| visitor.get(path).status);
        assert_eq!(statuses, [200, 200, 404, 401], "{path}");
    }
    assert_has(&organiser.page(&page), "SEEN");
    for path in
        private.iter().map(String::as_str).chain(["/", "/standings", "/bots/icarus/ada", "/api/v1/standings"])
    {
        assert!(path.ends_with("code") || !ada.page(path).contains("SEEN"), "{path}");
    }
}

fn entries_leave_and_come_back(backend: Backend) {
    let ladder = Ladder::start(backend, 1, "");
    let empty = ladder.complete_standings();
    let (ada, id) = ladder.enter("ada", &format!("{ICARUS}{GENERATOR}"));
    let (organiser, full) = (ladder.organiser(), ladder.complete_standings());
    let roles = || ["icarus", "daedalus"].map(|role| row(&ladder.standings(), role, "ada").is_some());
    let becomes = |expected| wait_for("the change", || (roles() == expected).then_some(()));

    for (target, without) in [("bots/daedalus/ada", [true, false]), ("accounts/ada", [false, false])] {
        organiser.post_form(&format!("/organiser/{target}/disable"), &[]).expect(303);
        becomes(without);
        organiser.post_form(&format!("/organiser/{target}/enable"), &[]).expect(303);
        becomes([true, true]);
        assert_eq!(ladder.complete_standings(), full);
    }

    organiser.post_form(&format!("/organiser/submissions/{id}/rerun"), &[]).expect(303);
    assert_eq!(ada.outcome(id)["state"], "ranked");
    let again = ladder.complete_standings();
    assert_eq!(super::support::results(&again), super::support::results(&full));
    assert_ne!(row(&again, "icarus", "ada").unwrap()["entry"], row(&full, "icarus", "ada").unwrap()["entry"]);

    let browser = ladder.signed_in("ada");
    browser.post_form("/account/withdraw/icarus", &[]).expect(303);
    becomes([false, true]);
    browser.post_form("/account/delete", &[("password", "wrong")]).expect(403);
    browser.post_form("/account/delete", &[("password", PASSWORD)]).expect(303);
    becomes([false, false]);
    assert_eq!(ladder.complete_standings(), empty);
    ada.get("/account").expect(401);
    organiser.get(&format!("/submissions/{id}/code")).expect(404);
    organiser.get("/bots/daedalus/ada").expect(404);
}
