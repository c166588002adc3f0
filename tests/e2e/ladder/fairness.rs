//! Nobody can lift a rank with a friendly opponent.

use serde_json::Value;

use super::support::{Backend, GENERATOR, ICARUS, Ladder, SERVER, between, row, wait_for};
use crate::support::assert_has;

on_both_databases!(
    equal_bots_tie_in_a_final_and_an_accounts_own_pairing_is_not_played,
    a_second_accounts_daedalus_gives_its_friend_little,
    a_server_that_helps_its_friend_in_ranked_games_is_unranked,
    a_new_submission_gets_a_provisional_rank_first,
);

fn mean(standings: &Value, name: &str) -> f64 {
    row(standings, "icarus", name).unwrap()["mean"].as_f64().unwrap()
}

fn equal_bots_tie_in_a_final_and_an_accounts_own_pairing_is_not_played(backend: Backend) {
    let ladder = Ladder::start(backend, 1, "");
    ladder.enter("bob", ICARUS);
    ladder.enter("ada", &format!("{ICARUS}{}", GENERATOR.replace("{times}", "{times} --random")));
    let standings = ladder.complete_standings();
    let [ada, bob] = ["ada", "bob"].map(|name| row(&standings, "icarus", name).unwrap());
    assert_eq!([&ada["games"], &bob["games"]], [60, 80]);
    let page = ladder.visitor().page("/bots/icarus/ada");
    assert_has(between(between(&page, "id=\"opponents\"", "</table>"), ">ada</a>", "</th>"), "not played");

    ladder.enter("cy", ICARUS);
    let organiser = ladder.organiser();
    organiser.act("/seasons", &[("name", "Spring"), ("deadline", "2999-01-01T00:00")]);
    organiser.act("/seasons/1/deadline", &[("deadline", "now")]);
    let finished =
        || Some(organiser.get("/api/v1/seasons/1/standings")).filter(|answer| answer.status == 200);
    let standings = wait_for("the final", finished).json();
    let [bob, cy] = ["bob", "cy"].map(|name| row(&standings, "icarus", name).unwrap());
    assert_eq!((&bob["mean"], &bob["rank"]), (&cy["mean"], &cy["rank"]), "both met the same generated mazes");
}

fn a_server_that_helps_its_friend_in_ranked_games_is_unranked(backend: Backend) {
    let ladder = Ladder::start(backend, 1, "");
    ladder.enter("ada", &ICARUS.replace("left'", "left --friend'"));
    let (before, puppet) = (ladder.complete_standings(), ladder.member("puppet"));
    let status = puppet.outcome(ladder.submit(&puppet, SERVER));
    assert!(status["state"] == "unranked" && status["ranks"][0]["warnings"][0] == "dishonest", "{status}");
    assert_eq!(mean(&ladder.complete_standings(), "ada"), mean(&before, "ada"));
}

fn a_second_accounts_daedalus_gives_its_friend_little(backend: Backend) {
    let ladder = Ladder::start(backend, 1, "");
    // Ada loses many games against the house, and none in the puppet's halls.
    ladder.enter("ada", &ICARUS.replace("left'", "left --picky'"));
    let before = ladder.complete_standings();
    ladder.enter("puppet", &GENERATOR.replace("{times}", "{times} --hall"));
    let after = ladder.complete_standings();
    let puppet = row(&after, "daedalus", "puppet").unwrap();
    assert!(puppet["rank"].is_u64() && puppet["left_out"].is_null(), "{puppet}");

    assert_has(between(&ladder.visitor().page("/bots/icarus/ada"), ">puppet</a>", "</th>"), "capped");

    let against_puppet = |name: &str| -> f64 {
        let page = ladder.visitor().page(&format!("/bots/icarus/{name}"));
        between(&page, ">puppet</a>", "</tr>")
            .split(['<', '>'])
            .filter_map(|cell| cell.parse().ok())
            .nth(1)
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
    let mut ladder = Ladder::stopped(backend);
    let build = ladder.offer_a_compiler("");
    ladder.restart(1);
    ladder.enter("bob", &format!("{SERVER}{build}"));
    // Bob's server can no longer be built, so Ada can't meet it.
    ladder.lose_the_compiler_and_the_builds();

    let ada = ladder.member("ada");
    let id = ladder.submit(&ada, ICARUS);
    let status =
        wait_for("a rank", || Some(ada.status(id)).filter(|status| status["ranks"][0]["rank"].is_u64()));
    assert_eq!(
        (status["state"].as_str(), status["ranks"][0]["provisional"].as_bool()),
        (Some("playing"), Some(true))
    );
    assert_has(between(&ladder.visitor().page("/standings"), ">ada</a>", "</th>"), "provisional");

    ladder.folder.write("tools/compiler", "");
    ladder.organiser().act("/organiser/parked/retry", &[]);
    let status = ada.outcome(id);
    assert_eq!(
        (status["state"].as_str(), status["ranks"][0]["provisional"].as_bool()),
        (Some("ranked"), Some(false))
    );
}
