//! What a newcomer reads and downloads: the front page, the rules, the starters and the editor's page.

use serde_json::{Value, json};

use super::database::Database;
use super::support::{Backend, ICARUS, Ladder, between, wait_for};
use crate::support::assert_has;

on_both_databases!(
    only_starters_that_every_worker_can_run_are_offered,
    a_downloaded_starter_is_ranked_opens_in_the_editor_and_can_be_withdrawn,
);

fn ladder_without_workers(settings: &str) -> Ladder {
    let mut ladder = Ladder::stopped(Backend::Sqlite);
    std::fs::create_dir(ladder.folder.path("data")).unwrap();
    ladder.folder.write("data/ladder.toml", settings);
    ladder.restart(0);
    ladder
}

/// What the editor's script begins with.
fn setup(page: &str) -> Value {
    let entities = [("&#34;", "\""), ("&#39;", "'"), ("&#60;", "<"), ("&#62;", ">"), ("&#38;", "&")];
    let json = between(page, "data-setup=\"", "\"").to_owned();
    serde_json::from_str(&entities.iter().fold(json, |text, (entity, letter)| text.replace(entity, letter)))
        .unwrap()
}

#[test]
fn the_rules_follow_the_settings() {
    let ladder = ladder_without_workers(
        "flavours = ['samedirection']\nmazes = ['standard/large', 'standard/habit-rooms', 'prim']\n\
         source_url = 'https://git.example.org/labyrinth.git'\nrules = { width = 9, height = 6 }\nlimits.runs_per_hour = 7",
    );
    let (rules, plain) = (ladder.visitor().page("/rules"), ladder.visitor().get("/llms.txt").expect(200));
    assert_eq!(plain.header("content-type"), "text/plain; charset=utf-8");
    for (name, width, height, limit, games) in [
        ("standard-1/large", 18, 12, 720, 500),
        ("standard-1/habit-rooms", 8, 6, 160, 2000),
        ("prim", 9, 6, 500, 500),
        ("Daedalus", 9, 6, 500, 500),
    ] {
        assert_has(&plain.body, &format!("{name} | {width}x{height} | {limit} | {games} |"));
        let row =
            between(between(&rules, "id=\"opponents\"", "</table>"), &format!("{name} <small>"), "</tr>");
        let cells: Vec<_> = row.split("<td class=\"number\">").skip(1).collect();
        assert_eq!(cells.concat(), format!("{width}×{height}</td>{limit}</td>{games}</td>"));
    }
    for page in [&rules, &plain.body] {
        assert_has(page, "Habits can be learned");
        assert_has(page, "7 practice runs");
    }
    assert_has(&rules, "cargo install --locked --git https://git.example.org/labyrinth.git");
    let api = ladder.visitor().get("/api/v1/openapi.json").json();
    for path in api["paths"].as_object().unwrap().keys() {
        assert_has(&plain.body, &format!(" {path}\n"));
    }
    assert!(api["paths"]["/api/v1/runs"]["post"].is_object());
    assert!(api["components"]["schemas"]["Report"]["properties"]["worst_game"].is_object());
    assert!(
        !ladder_without_workers("mazes = ['prim']\nflavours = ['random']")
            .visitor()
            .page("/rules")
            .contains("Habits")
    );
}

#[test]
#[ignore = "needs Python"]
fn the_exchange_in_the_rules_is_what_a_bot_really_reads() {
    let ladder = ladder_without_workers("mazes = ['prim']\nflavours = ['random']");
    let plain = ladder.visitor().page("/llms.txt");
    let lines =
        |mark| between(&plain, "```text\n", "```").lines().filter_map(move |line| line.strip_prefix(mark));
    let answers: Vec<_> = lines("< ").collect();
    let bot = format!(
        "import sys\nanswers = {answers:?}\nfor line in sys.stdin:\n    open('read', 'a').write(line)\n    \
         if answers: print(answers.pop(0), flush=True)\n"
    );
    ladder.folder.write("bot.py", bot);
    ladder.folder.write("two.mazes", "2 2 0 0 1 1 d3d6\n");
    let mut score = ladder.folder.command("arena score --stdio --maze-file two.mazes --games 1");
    assert!(score.args(["--bot", "python3 bot.py"]).output().unwrap().status.success());
    assert_eq!(ladder.folder.read("read").lines().collect::<Vec<_>>(), lines("> ").collect::<Vec<_>>());
}

#[test]
#[ignore = "needs bubblewrap, git and Python"]
fn the_front_page_shows_a_closed_ladders_game_but_not_its_champion() {
    let ladder = Ladder::start(Backend::Sqlite, 1, "standings = 'members'");
    let (ada, stranger) = (ladder.member("ada"), ladder.visitor());
    let games = wait_for("a champion", || {
        Some(ada.get("/front/games").json()).filter(|games| games["is_champion"] == true)
    });
    assert_has(&ada.page("/"), &format!("/bots/icarus/{}", games["player"].as_str().unwrap()));
    assert!(!stranger.page("/").contains("/bots/"));
    let public = stranger.get("/front/games").expect(200).json();
    assert_eq!(public["is_champion"], false);
    for (shown, width) in [(games, 7), (public, 6)] {
        let shown = shown["games"].as_array().unwrap();
        assert!(shown.len() >= 2);
        for game in shown.iter().map(|game| &game["recording"]) {
            assert_eq!([&game["outcome"], &game["maze"]["width"]], [&json!("victory"), &json!(width)]);
        }
    }
}

fn only_starters_that_every_worker_can_run_are_offered(backend: Backend) {
    let ladder = Ladder::start(backend, 0, "");
    let visitor = ladder.visitor();
    visitor.get("/starters/python.zip").refused(404, "no such starter");
    assert_has(&visitor.page("/editor"), "No worker has reported");

    let _worker = ladder.worker("worker");
    wait_for("the worker", || (ladder.metric("ladder_workers") == 1).then_some(()));
    let python = std::process::Command::new("python3").arg("--version").output().unwrap().stdout;
    let python = String::from_utf8(python).unwrap();
    assert_has(
        &visitor.page("/rules"),
        &format!("<b>Python</b> <small>{}</small>", &python.trim()["Python ".len()..]),
    );
    assert_has(between(&visitor.page("/rules"), "<b>Java</b> <small>", "<"), ".0.");
    for language in ["python", "javascript", "java", "cpp", "go", "rust"] {
        let zip = visitor.get(&format!("/starters/{language}.zip")).expect(200);
        assert!(zip.bytes.starts_with(b"PK") && zip.body.contains("labyrinth.toml"), "{language}");
    }

    // The start of every worker's name, so this stands for a second machine that is alive.
    Database::of(&ladder).run(r#"INSERT INTO worker_languages VALUES ('', '{"go": "1.1"}', 0)"#);
    visitor.get("/starters/python.zip").expect(404);
    assert_has(&visitor.page("/llms.txt"), "Icarus in Go (1.1 or 1.");
    let starters = setup(&visitor.page("/editor"))["starters"].clone();
    assert_eq!([&starters[0]["path"], &starters[1]], [&json!("main.go"), &json!(null)]);
}

fn a_downloaded_starter_is_ranked_opens_in_the_editor_and_can_be_withdrawn(backend: Backend) {
    let ladder = Ladder::start(backend, 1, "");
    let (ada, anyone) = (ladder.member("ada"), ladder.visitor());
    let starters = setup(&anyone.page("/editor"))["starters"].clone();
    let starter_for =
        |role| starters.as_array().unwrap().iter().find(|starter| starter["role"] == role).unwrap();
    for (id, name, role) in [(1, "python", "icarus"), (2, "daedalus-generator", "daedalus")] {
        let zip = anyone.get(&format!("/starters/{name}.zip")).expect(200).bytes;
        ada.post("/api/v1/submissions", "application/zip", &zip).expect(201);
        assert_eq!(ada.outcome(id)["state"], "ranked", "{}", ada.log(id));
        let version = &setup(&ada.page(&format!("/editor?version={id}")))["version"];
        for key in ["role", "path", "files"] {
            assert_eq!(version[key], starter_for(role)[key]);
        }
    }
    ladder.member("bob").get("/editor?version=1").expect(404);
    anyone.get("/editor?version=1").expect(401);

    ladder.signed_in("ada").act("/account/withdraw/icarus", &[]);
    wait_for("the badge", || {
        anyone.page("/bots/icarus/ada/badge.svg").contains("Icarus: withdrawn").then_some(())
    });
    for path in [
        "/bots/icarus/ada",
        "/bots/icarus/ada/replays?run=1&game=2",
        "/bots/icarus/samedirection/replays?beside=ada",
        "/compare?role=icarus&a=samedirection&b=ada",
    ] {
        assert_has(&anyone.page(path), "Its owner has withdrawn this bot");
    }
    anyone.get("/bots/icarus/nobody/badge.svg").expect(404);

    let with_two_sources = ladder.submit(&ada, ICARUS);
    ada.get(&format!("/editor?version={with_two_sources}")).refused(400, "one source file");
}
