//! `arena check` and `arena audit`.

use crate::support::{Ended, Folder, assert_has, built, double, project_file, quoted};

fn on_double(task: &str, words: &str) -> Ended {
    let flag = words.split(' ').next().unwrap();
    let patience = if words.ends_with("hang") || words.ends_with("sleepy") { 2 } else { 20 };
    Folder::new().run(&format!(
        "arena {task} --{flag} {} --move-timeout {patience} --start-timeout {patience} --seed 1",
        quoted(&double(words))
    ))
}

/// The lines under the failed rule whose text starts with `rule`.
#[track_caller]
fn evidence(ended: Ended, rule: &str) -> String {
    let report = ended.fails_with("broken").stdout;
    let lines = report.lines().skip_while(|line| !line.starts_with(&format!("FAILED     {rule}"))).skip(1);
    format!("{}\n", lines.take_while(|line| line.starts_with(' ')).collect::<Vec<_>>().join("\n"))
}

#[test]
fn sound_programs_pass() {
    let folder = Folder::new();
    for (flag, program) in [("bot", "icarus"), ("server", "daedalus")] {
        let report = folder
            .run(&format!("arena check --{flag} {}", quoted(&quoted(built(program).to_str().unwrap()))))
            .ok();
        assert!(report.lines().all(|line| line.starts_with("ok")), "{report}");
    }
    assert_has(&on_double("check", "server honest").ok(), "warning    an unknown direction is refused");
}

#[test]
fn each_breach_by_a_bot_is_shown_with_its_exchange() {
    for (habit, rule, shown) in [
        ("stillborn", "starts", "crashed"),
        ("sleepy", "starts", "no contact"),
        ("garbage", "sends only", "-> 400"),
        ("binary", "sends only", "not HTTP"),
        ("early", "calls /awake", "GET /move/up -> 409"),
        ("headbanger", "moves through doors", "Too many refused moves"),
        ("quitter", "moves through doors", "never took a step"),
        ("restless", "stops moving", "Victory achieved"),
        ("crash", "neither crashes", "GET /awake -> 200"),
        ("hang", "neither crashes", "hung in game 2"),
        ("once", "plays as many", "1 of 3"),
        ("greedy", "plays as many", "GET /awake -> not answered"),
        ("rude", "ends with /done", "without /done"),
        ("brittle", "leaves a game", "Out of steps"),
    ] {
        assert_has(&evidence(on_double("check", &format!("bot {habit}")), rule), shown);
    }
}

#[test]
fn each_breach_by_a_server_is_shown_with_its_exchange() {
    for (habit, rule, shown) in [
        ("stillborn", "starts", "ended before it listened"),
        ("sleepy", "starts", "nothing listened"),
        ("crash", "answers every", "no answer"),
        ("hang", "answers every", "too long"),
        ("garbage", "answers every", "200 <html>"),
        ("porous", "a move into a wall", "-> 200"),
        ("liar", "walls agree", "disagree"),
        ("sealed", "the maze is enclosed", "GET /awake"),
        ("boastful", "victory gives", "expected the message"),
    ] {
        assert_has(&evidence(on_double("check", &format!("server {habit}")), rule), shown);
    }
}

#[test]
fn an_audit_exits_with_0_1_or_2() {
    for (habit, code, words) in [
        ("honest", 0, "no bias found"),
        ("impatient", 0, "could not have shown"),
        ("cheat", 1, "where fair placement gives"),
        ("liar", 1, "In game 2, the rooms at"),
        ("sealed", 1, "were empty"),
        ("endless", 1, "no enclosed maze"),
        ("stillborn", 2, "a library is missing"),
        ("crash", 2, "nil pointer"),
        ("garbage", 2, "not the protocol"),
    ] {
        let ended = on_double("audit --games 60", &format!("server {habit}"));
        assert_eq!(ended.code, Some(code), "{habit}: {ended:?}");
        assert_has(&(ended.stdout + &ended.stderr), words);
    }
    assert_eq!(Folder::new().run("arena audit --maze-file missing.mazes").code, Some(2));
}

#[test]
fn an_audit_by_address_sees_repeats_and_leaves_the_server_running() {
    let folder = Folder::new();
    folder.run("maze 6x5 --count 30 --seed 1 -o few.mazes").ok();
    let server = folder.serve("daedalus --maze-file few.mazes");
    let audit = folder.run(&format!("arena audit --url {} --seed 1 --json", server.url)).json();
    assert_eq!((&audit["distinct_games"], &audit["games"]), (&30.into(), &50.into()));
    assert_eq!(server.get("/done").json()["games"], 0);
    server.wait().ok();
}

#[test]
fn the_biased_entries_of_2015_are_flagged_and_the_fair_ones_are_not() {
    let biased = ["captncraig", "hallabrin", "mouk", "showbufire", "tbroyer"];
    for entry in
        biased.into_iter().chain(["als753", "conejoninja", "fwip", "isaiah", "kelvin-yong", "skatsuta"])
    {
        let file = project_file(&format!("benches/field-2015/{entry}.mazes"));
        let ended = Folder::new()
            .run(&format!("arena audit --seed 1 --maze-file {}", quoted(file.to_str().unwrap())));
        assert_eq!(ended.code, Some(biased.contains(&entry).into()), "{entry}: {ended:?}");
    }
}
