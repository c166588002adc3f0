//! Practice runs, through the API that the editor uses too.

use labyrinth_starters::{Language, Starter};
use serde_json::{Map, Value, json};

use super::database::Database;
use super::support::{Backend, ICARUS, Ladder, PASSWORD, Visitor, between, wait_for};
use crate::support::assert_has;

on_both_databases!(
    a_program_tries_a_bot_reads_why_it_lost_and_submits_it,
    runs_are_limited_and_outlast_the_site
);

/// The standard suite, with little ranked play.
const HOUSE: &str =
    "flavours = ['classicmostlyright']\nrules = { games = 2, audit_games = 2, width = 4, height = 3 }";

fn files_of(starter: Starter) -> Value {
    Value::Object(
        starter.files().into_iter().map(|(path, text)| (path.to_owned(), text.into())).collect::<Map<_, _>>(),
    )
}

fn python_starter() -> String {
    Starter::Icarus(Language::Python).files().remove(0).1
}

fn with_hints(count: u32) -> Value {
    json!({
        "hinted.py": include_str!("bots/hinted.py"),
        "labyrinth.toml": format!("[icarus]\ncommand = 'python3 hinted.py {count}'\ntransport = 'stdio'"),
    })
}

fn start(member: &Visitor, files: &Value) -> i64 {
    member.post_json("/api/v1/runs", &json!({ "files": files })).expect(201).json()["id"].as_i64().unwrap()
}

fn report(member: &Visitor, id: i64) -> Value {
    let read = || member.get(&format!("/api/v1/runs/{id}")).expect(200).json();
    wait_for("the end of a run", || Some(read()).filter(|run| run["is_over"] == true))
}

fn run(member: &Visitor, files: &Value) -> Value {
    report(member, start(member, files))
}

#[track_caller]
fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

fn against<'a>(run: &'a Value, name: &str) -> &'a Value {
    let opponents = run["opponents"].as_array().unwrap();
    opponents.iter().find(|opponent| opponent["name"] == name).unwrap_or_else(|| panic!("no {name} in {run}"))
}

fn ladder_with(backend: Backend, settings: &str) -> Ladder {
    let mut ladder = Ladder::stopped(backend);
    std::fs::create_dir(ladder.folder.path("data")).unwrap();
    ladder.folder.write("data/ladder.toml", settings);
    ladder.restart(1);
    ladder
}

fn a_program_tries_a_bot_reads_why_it_lost_and_submits_it(backend: Backend) {
    let ladder = ladder_with(backend, &format!("mazes = ['standard/rings', 'standard/small']\n{HOUSE}"));
    let (ada, standings) = (ladder.member("ada"), ladder.complete_standings());
    let starter = json!({ "bot.py": python_starter() });
    let first = run(&ada, &starter);
    assert_eq!(
        (&first["state"], &first["change"], &first["error"]),
        (&json!("done"), &json!(null), &json!(null))
    );
    let means = ["standard-1/rings", "standard-1/small"].map(|name| number(&against(&first, name)["mean"]));
    assert!((number(&first["mean"]) - (means[0] + means[1]) / 2.0).abs() < 1e-9);
    let uses = ["new_rooms", "ruled_out_rooms", "walking_back", "detours", "lost_games"];
    let steps: f64 = uses.iter().map(|name| number(&first["steps"][name])).sum();
    assert!(
        (steps - number(&first["mean"])).abs() < 1e-6 && number(&first["steps"]["detours"]) > 1.0,
        "{first}"
    );
    assert_eq!(
        (&first["builtins"][0]["name"], first["builtins"][0]["means"].as_array().unwrap().len()),
        (&json!("classicmostlyright"), 2)
    );
    let record: labyrinth_rules::Record = first["worst_game"]["record"].to_string().parse().unwrap();
    assert!(record.steps().unwrap().detours > number(&first["steps"]["detours"]));

    assert_eq!(run(&ada, &starter)["change"]["verdict"], "same");
    let crashed = run(&ada, &json!({ "bot.py": "import sys\n\nprint(1 / 0)\n" }));
    assert_eq!(
        [&crashed["state"], &crashed["error"]["file"], &crashed["error"]["line"]],
        [&json!("failed"), &json!("bot.py"), &json!(3)]
    );
    assert_has(crashed["log"].as_str().unwrap(), "ZeroDivisionError");
    assert!(crashed["mean"].is_null() && !crashed.to_string().contains("builds/"), "{crashed}");
    let improved = run(&ada, &with_hints(1));
    let change = &improved["change"];
    assert_eq!(
        [&change["verdict"], &change["run"], &change["before"]],
        [&json!("better"), &json!(2), &first["mean"]]
    );
    assert_eq!(against(&improved, "standard-1/rings")["change"]["verdict"], "better");
    assert_eq!(run(&ada, &starter)["change"]["verdict"], "worse");

    let daedalus = run(&ada, &files_of(Starter::Generator));
    assert_eq!([&daedalus["role"], &daedalus["change"]], [&json!("daedalus"), &json!(null)]);
    assert!(number(&against(&daedalus, "classicmostlyright")["mean"]) >= 6.0, "{daedalus}");
    assert_has(daedalus["worst_game"]["record"]["maze"].as_str().unwrap(), "4 3 ");

    assert_eq!(ladder.standings(), standings, "a run changes no rank");
    let bob = ladder.member("bob");
    for path in ["/api/v1/runs/1", "/editor/runs/1/worst-game"] {
        ada.get(path).expect(200);
        bob.get(path).expect(404);
        ladder.visitor().get(path).expect(401);
    }
    assert!(run(&bob, &starter)["change"].is_null(), "another account's run is no baseline");

    let id =
        ada.post_json("/api/v1/submissions", &json!({ "files": starter })).expect(201).json()["id"].as_i64();
    assert_eq!(ada.outcome(id.unwrap())["state"], "ranked");
    let mut database = Database::of(&ladder);
    assert_eq!(database.number("SELECT COUNT(archive) FROM runs"), 0, "a run that is over keeps no code");
    ladder.signed_in("ada").post_form("/account/delete", &[("password", PASSWORD)]).expect(303);
    assert_eq!(database.number("SELECT COUNT(*) FROM runs"), 1);
}

fn runs_are_limited_and_outlast_the_site(backend: Backend) {
    let mut ladder = Ladder::start(backend, 0, "limits = { runs_per_hour = 9, submissions_per_hour = 1 }");
    let (ada, body) = (ladder.member("ada"), json!({ "files": { "bot.py": python_starter() } }));
    ladder.visitor().post_json("/api/v1/runs", &body).expect(401);
    ladder.signed_in("ada").post_json("/api/v1/runs", &body).refused(403, "out of date");
    ada.post_json("/api/v1/runs", &json!({ "files": { "../bot.py": "" } })).refused(400, "not a path");
    ada.post_json("/api/v1/runs", &json!({ "repo": "https://example.org/bot" }))
        .refused(400, "no repository");
    let part =
        |name| format!("--x\r\nContent-Disposition: form-data; name=file; filename={name}\r\n\r\npass\r\n");
    let two_files = part("bot.py") + &part("helper.py") + "--x--\r\n";
    ada.post("/api/v1/runs", "multipart/form-data; boundary=x", two_files.as_bytes())
        .refused(400, "one file");
    ada.post_json("/api/v1/runs?role=minotaur", &body).refused(400, "icarus or daedalus");
    let abandoned = start(&ada, &body["files"]);
    let waiting = ada.post("/api/v1/runs", "application/gzip", &ladder.archive(ICARUS)).expect(201).json();
    ada.post_json("/api/v1/runs", &body).refused(429, "at once");
    assert_has(&ada.page("/api/v1/runs/1"), "No worker is running");

    Database::of(&ladder).run("UPDATE runs SET created_at = 0 WHERE id = 1");
    assert_has(report(&ada, abandoned)["error"]["message"].as_str().unwrap(), "not your code's fault");
    start(&ada, &body["files"]);
    let refusal = ada.post_json("/api/v1/runs", &body).refused(429, "Too many runs from your account.");
    assert!(refusal.header("retry-after").parse::<u32>().unwrap() > 60);
    ladder.submit(&ada, ICARUS);

    ladder.restart(1);
    let ada = ladder.visitor().with_token(ada.token());
    assert_eq!(report(&ada, waiting["id"].as_i64().unwrap())["state"], "done");
}

#[test]
#[ignore = "needs bubblewrap, Python, Node.js and a C++ compiler"]
fn an_error_points_to_its_line() {
    let ladder = Ladder::start(Backend::Sqlite, 1, "");
    let ada = ladder.member("ada");
    let mut generator = files_of(Starter::Generator);
    generator["mazes.py"] = "def build(width, height, rng):\n    return missing\n".into();
    for (files, file, line, logged) in [
        (json!({ "bot.py": "import sys\nif True\n" }), "bot.py", 2, "SyntaxError"),
        (json!({ "bot.js": "\n\nnull.walls;\n" }), "bot.js", 3, "TypeError"),
        (json!({ "bot.cpp": "int main() {\n  return missing;\n}\n" }), "bot.cpp", 2, "missing"),
        (generator.clone(), "mazes.py", 2, "NameError"),
    ] {
        let failed = run(&ada, &files);
        assert_eq!(
            [&failed["error"]["file"], &failed["error"]["line"]],
            [&json!(file), &json!(line)],
            "{failed}"
        );
        assert_has(failed["log"].as_str().unwrap(), logged);
        assert!(!failed.to_string().contains("builds/"), "{failed}");
    }
    generator["mazes.py"] = "def build(width, height, rng):\n    return [15] * width * height\n".into();
    assert_has(run(&ada, &generator)["error"]["message"].as_str().unwrap(), "bad maze");
    let talkative = python_starter()
        .replace("    for line in sys.stdin:", "    print('hello')\n    for line in sys.stdin:");
    assert_has(&run(&ada, &json!({ "bot.py": talkative }))["warnings"].to_string(), "hello");
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn a_crash_on_the_largest_maze_alone_is_in_the_run_the_log_and_the_replays() {
    let mazes = ["small", "hall", "rings", "many-loops", "large"].map(|name| format!("standard/{name}"));
    let ladder = ladder_with(Backend::Sqlite, &format!("mazes = {mazes:?}\n{HOUSE}"));
    let ada = ladder.member("ada");
    let too_many = "        assert len(self.visited) <= 150, 'my map is full'\n        return direction";
    let files = json!({ "bot.py": python_starter().replace("        return direction", too_many) });
    let crashed = run(&ada, &files);
    assert_has(crashed["error"]["message"].as_str().unwrap(), "Against standard-1/large: crashed");
    assert_eq!(crashed["worst_game"]["opponent"], "standard-1/large");
    assert!(number(&crashed["steps"]["lost_games"]) > 0.0);

    ada.post_json("/api/v1/submissions", &json!({ "files": files })).expect(201);
    assert_eq!(ada.outcome(1)["state"], "ranked", "{}", ada.log(1));
    assert_has(ada.log(1).split_once("against standard-1/large").unwrap().1, "my map is full");
    assert_has(ada.get("/bots/icarus/ada/replays").expect(303).header("location"), "run=5&");
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn a_bots_notes_are_for_its_owner_alone() {
    let ladder = ladder_with(Backend::Sqlite, &format!("mazes = ['standard/small']\n{HOUSE}"));
    let (ada, bob) = (ladder.member("ada"), ladder.member("bob"));
    let noting = "        print('my secret plan', file=sys.stderr)\n        return direction";
    let files = json!({ "bot.py": python_starter().replace("        return direction", noting) });
    assert_has(&run(&ada, &files)["worst_game"]["record"]["notes"].to_string(), "my secret plan");
    ada.post_json("/api/v1/submissions", &json!({ "files": files })).expect(201);
    assert_eq!(ada.outcome(1)["state"], "ranked");
    for path in ["/bots/icarus/ada/replays?run=1", "/bots/icarus/classicmostlyright/replays?run=1&beside=ada"]
    {
        assert_has(&ada.page(path), "my secret plan");
        for other in [&bob, &ladder.visitor()] {
            assert!(!other.page(path).contains("my secret plan"), "{path}");
        }
    }
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn each_hint_gives_the_score_that_the_editor_promises() {
    let families = ["standard-1/rings", "standard-1/habit-offsets", "standard-1/habit-lines"];
    let ladder = ladder_with(Backend::Sqlite, &format!("mazes = {families:?}\n{HOUSE}"));
    let (ada, editor) = (ladder.member("ada"), ladder.visitor().page("/editor"));
    let mut before = run(&ada, &json!({ "bot.py": python_starter() }));
    let (mut measured, mut promised) = (Vec::new(), Vec::new());
    for (count, family) in (1..).zip(families) {
        let after = run(&ada, &with_hints(count));
        let [old, new] = [&before, &after].map(|run| number(&against(run, family)["mean"]));
        assert!(new < old - 4.0, "hint {count} leads from {old} to {new}");
        measured.push(format!("{new:.0}</b> steps, down from {old:.0}"));
        promised.push(between(&editor, &format!("On <b>{family}</b>, expect about <b>"), ".</p>"));
        before = after;
    }
    assert_eq!(measured, promised);
}
