//! Nobody can lift a rank with a friendly opponent.

use serde_json::Value;

use super::support::{Backend, GENERATOR, ICARUS, Ladder, SERVER, between, row, wait_for};
use crate::support::assert_has;

on_both_databases!(
    equal_bots_tie_and_an_accounts_own_pairing_does_not_count,
    a_second_accounts_daedalus_gives_its_friend_little,
    a_new_submission_gets_a_provisional_rank_first,
);

fn mean(standings: &Value, name: &str) -> f64 {
    row(standings, "icarus", name).unwrap()["mean"].as_f64().unwrap()
}

fn equal_bots_tie_and_an_accounts_own_pairing_does_not_count(backend: Backend) {
    let ladder = Ladder::start(backend, 1, "");
    ladder.enter("bob", ICARUS);
    ladder.enter("ada", &format!("{ICARUS}{}", GENERATOR.replace("{times}", "{times} --random")));
    ladder.enter("cy", ICARUS);
    let standings = ladder.complete_standings();
    let [ada, bob, cy] = ["ada", "bob", "cy"].map(|name| row(&standings, "icarus", name).unwrap());
    assert_eq!((&bob["mean"], &bob["rank"]), (&cy["mean"], &cy["rank"]), "both met the same generated mazes");
    assert_eq!([&ada["games"], &bob["games"]], [60, 80]);
    assert!(
        !between(&ladder.visitor().page("/bots/icarus/ada"), "id=\"opponents\"", "</table>")
            .contains(">ada<")
    );
}

fn a_second_accounts_daedalus_gives_its_friend_little(backend: Backend) {
    let ladder = Ladder::start(backend, 1, "");
    ladder.enter("ada", &format!("{}learns = true", ICARUS.replace("left'", "left --friend'")));
    let before = ladder.complete_standings();
    ladder.enter("puppet", SERVER);
    let after = ladder.complete_standings();
    let puppet = row(&after, "daedalus", "puppet").unwrap();
    assert!(puppet["rank"].is_u64() && puppet["left_out"].is_null(), "the audit can't see it: {puppet}");

    let against_puppet = |name: &str| -> f64 {
        let page = ladder.visitor().page(&format!("/bots/icarus/{name}"));
        between(&page, ">puppet</a>", "</tr>")
            .split(['<', '>'])
            .filter_map(|cell| cell.parse().ok())
            .next_back()
            .unwrap()
    };
    let builtins = ["samedirection", "classicmostlyright"];
    let average = |of: &dyn Fn(&str) -> f64| builtins.map(of).iter().sum::<f64>() / 2.0;
    let (usual_game, opponents) = (average(&|name| mean(&before, name)), 4.0);
    // What Ada's mean would be if the puppet treated her like everyone else.
    let expected = mean(&before, "ada") + (average(&against_puppet) - usual_game) / opponents;
    let unbounded_gain = expected - (3.0 * mean(&before, "ada") + against_puppet("ada")) / opponents;
    let (gain, bound) = (expected - mean(&after, "ada"), 0.2 * usual_game / opponents);
    println!(
        "unbounded, the puppet would give {unbounded_gain:.2} steps; it gives {gain:.2}; the bound is {bound:.2}"
    );
    assert!(unbounded_gain > 2.0 * bound, "{unbounded_gain} is no real favour");
    // The pages round to a tenth of a step.
    assert!(gain <= bound + 0.02, "{gain} > {bound}");
}

fn a_new_submission_gets_a_provisional_rank_first(backend: Backend) {
    let mut ladder = Ladder::start(backend, 1, "");
    ladder.enter("bob", SERVER);
    // Bob's server can no longer be built, so Ada can't meet it.
    ladder.kill_site();
    let mut builds =
        std::fs::read_dir(ladder.folder.path("data/builds")).unwrap().map(|child| child.unwrap().path());
    let build = builds.next().unwrap();
    std::fs::remove_dir_all(&build).unwrap();
    std::fs::write(&build, "in the way").unwrap();
    ladder.restart(1);

    let ada = ladder.member("ada");
    let id = ladder.submit(&ada, ICARUS);
    let status =
        wait_for("a rank", || Some(ada.status(id)).filter(|status| status["ranks"][0]["rank"].is_u64()));
    assert_eq!(
        (status["state"].as_str(), status["ranks"][0]["provisional"].as_bool()),
        (Some("playing"), Some(true))
    );
    assert_has(between(&ladder.visitor().page("/"), ">ada</a>", "</th>"), "provisional");

    std::fs::remove_file(&build).unwrap();
    let status = ada.outcome(id);
    assert_eq!(
        (status["state"].as_str(), status["ranks"][0]["provisional"].as_bool()),
        (Some("ranked"), Some(false))
    );
}
