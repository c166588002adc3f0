//! Nothing lost, nothing leaked: settings, deleted text, sessions, tokens and the server's paths.

use serde_json::json;

use super::database::Database;
use super::support::{Backend, ICARUS, Ladder, PASSWORD, between, wait_for};
use crate::support::assert_has;

on_both_databases!(
    sessions_and_links_end_with_the_password_and_the_account,
    a_visit_moves_the_end_of_a_session,
    tokens_are_listed_and_revoked_one_by_one,
);

const CLASS: &str = "title = 'Class 7'\nstandings = 'members'\ninvitation_code = 'minotaur'";

fn sign_up_status(ladder: &Ladder, name: &str, code: &str) -> u16 {
    let body = json!({ "name": name, "password": PASSWORD, "invitation_code": code });
    ladder.visitor().post_json("/api/v1/accounts", &body).status
}

#[track_caller]
fn assert_is_closed(ladder: &Ladder) {
    ladder.visitor().get("/standings").refused(401, "Class 7");
    assert_eq!(sign_up_status(ladder, "eve", ""), 403);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_class_stays_closed_wherever_its_database_goes() {
    let mut ladder = Ladder::start(Backend::Postgres, 0, CLASS);
    let url = ladder.postgres.as_ref().unwrap().url.clone();
    let (folder, mut copy) = (ladder.folder.path(""), Ladder::stopped(Backend::Sqlite));
    ladder.folder.run(&format!("arena backup copy --database {url}")).ok();
    // A file with only the defaults is no choice of the organiser's.
    std::fs::create_dir(copy.folder.path("data")).unwrap();
    copy.folder.write("data/ladder.toml", "# title = 'Labyrinth ladder'");
    copy.folder.run(&format!("arena backup --restore {}/copy --data data", folder.display())).ok();
    copy.restart(0);
    assert_is_closed(&copy);
    assert_eq!(sign_up_status(&copy, "ada", "minotaur"), 201);

    std::fs::remove_dir_all(ladder.folder.path("data")).unwrap();
    ladder.restart(0);
    assert_is_closed(&ladder);
    assert_eq!(sign_up_status(&ladder, "ada", "minotaur"), 201);

    // The first release kept the file only in the site's folder.
    Database::of(&ladder).run("DELETE FROM facts WHERE name = 'settings_file'");
    ladder
        .folder
        .run(&format!("arena backup old --database {url}"))
        .fails_with("give the site's folder with --data");
    ladder.folder.run(&format!("arena backup old {}", ladder.location())).ok();
    std::fs::remove_file(ladder.folder.path("old/ladder.toml")).unwrap();
    let mut copy = Ladder::stopped(Backend::Sqlite);
    let restored = copy.folder.run(&format!("arena backup --restore {}/old --data data", folder.display()));
    assert_has(&restored.stderr, "was made from its database");
    copy.restart(0);
    assert_is_closed(&copy);
}

fn is_in_sqlite_files(ladder: &Ladder, text: &str) -> bool {
    let mut files = ladder.files_named("data", "ladder.sqlite*").into_iter();
    files.any(|file| match std::fs::read(file) {
        // SQLite removes its journal files at any time.
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => false,
        bytes => String::from_utf8_lossy(&bytes.unwrap()).contains(text),
    })
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn nothing_of_a_deleted_account_stays_in_the_sqlite_files() {
    let mut ladder = Ladder::start(Backend::Sqlite, 1, "");
    ladder.enter("ada-lovelace", &format!("{ICARUS}build = 'yes private-words | head -n 2000'"));
    let (browser, _other_browser) = (ladder.signed_in("ada-lovelace"), ladder.signed_in("ada-lovelace"));
    let traces = ["ada-lovelace", "private-words", "$argon2id$", "auth_hash"];
    assert_eq!(traces.map(|text| is_in_sqlite_files(&ladder, text)), [true; 4]);
    browser.post_form("/account/delete", &[("password", PASSWORD)]).expect(303);
    wait_for("the text to go", || {
        (!traces.iter().any(|text| is_in_sqlite_files(&ladder, text))).then_some(())
    });

    // As the first release deleted.
    ladder.kill_site();
    let old_text = "old-words ".repeat(20_000);
    Database::of(&ladder).run(&format!(
        "INSERT INTO facts VALUES ('old', '{old_text}'); DELETE FROM facts WHERE name IN ('old', 'is_erased')"
    ));
    assert!(is_in_sqlite_files(&ladder, "old-words"));
    ladder.restart(0);
    wait_for("the old text to go", || (!is_in_sqlite_files(&ladder, "old-words")).then_some(()));
}

fn sessions_and_links_end_with_the_password_and_the_account(backend: Backend) {
    let mut ladder = Ladder::start(backend, 0, "");
    ladder.member("ada");
    let (browser, _other_browser) = (ladder.signed_in("ada"), ladder.signed_in("ada"));
    let printed = ladder.folder.run(&format!("arena reset-password ada {}", ladder.location())).ok();
    let link = format!("/links/{}", between(&printed, "/links/", "\n"));
    ladder.visitor().get(&link).expect(200);
    browser.post_form("/account/password", &[("password", PASSWORD), ("new_password", PASSWORD)]).expect(303);
    ladder.visitor().get(&link).expect(404);
    let (mut database, signed_in) =
        (Database::of(&ladder), "SELECT COUNT(*) FROM sessions WHERE data LIKE '%auth_hash%'");
    assert_eq!(database.number(signed_in), 1);

    // Sessions of the first release name no account, and some outlived theirs.
    let mut browser = ladder.signed_in("ada");
    let orphan = r#"{"axum-login.data":{"auth_hash":[1],"user_id":99}}"#;
    database.run(&format!(
        "UPDATE sessions SET account = NULL; INSERT INTO sessions VALUES ('a', '{orphan}', 9999999999, NULL)"
    ));
    ladder.restart(0);
    assert_eq!(database.number(signed_in), 2);
    browser.url.clone_from(&ladder.url);
    browser.post_form("/account/delete", &[("password", PASSWORD)]).expect(303);
    assert_eq!(database.number(signed_in), 0);
}

fn a_visit_moves_the_end_of_a_session(backend: Backend) {
    let ladder = Ladder::start(backend, 0, "");
    ladder.member("ada");
    let (browser, mut database) = (ladder.signed_in("ada"), Database::of(&ladder));
    let first_end = database.number("SELECT MAX(expires_at) FROM sessions");
    for _ in 0..2 {
        database.run("UPDATE sessions SET expires_at = expires_at - 20 * 86400");
        assert_has(browser.get("/account").expect(200).header("set-cookie"), "Max-Age=2592000");
        assert!(database.number("SELECT MAX(expires_at) FROM sessions") >= first_end);
    }
    assert!(!browser.get("/account").headers.contains_key("set-cookie"), "not every visit writes");
    database.run("UPDATE sessions SET expires_at = expires_at - 31 * 86400");
    browser.get("/account").expect(401);
}

fn tokens_are_listed_and_revoked_one_by_one(backend: Backend) {
    let ladder = Ladder::start(backend, 0, "");
    let (first, browser) = (ladder.member("ada"), ladder.signed_in("ada"));
    let listed = between(&browser.page("/account"), &format!("…{}</code>", &first.token()[28..]), "</form>")
        .to_owned();
    let revoke = between(&listed, "action=\"", "\"");
    let token =
        ladder.visitor().post_json("/api/v1/tokens", &json!({ "name": "ada", "password": PASSWORD })).json();
    let second = ladder.visitor().with_token(token["token"].as_str().unwrap());

    ladder.member("bob");
    ladder.signed_in("bob").post_form(revoke, &[]).expect(303);
    first.get("/account").expect(200);
    browser.post_form(revoke, &[]).expect(303);
    first.get("/account").expect(401);
    second.get("/account").expect(200);
    assert_eq!(browser.page("/account").matches("</code>, made ").count(), 1);
}

#[test]
#[ignore = "needs bubblewrap"]
fn each_reader_gets_the_message_that_is_theirs() {
    let ladder = Ladder::start(Backend::Sqlite, 0, "");
    std::fs::create_dir(ladder.folder.path("tools")).unwrap();
    std::fs::copy("/bin/true", ladder.folder.path("tools/rare-tool")).unwrap();
    let (top, mut command) =
        (ladder.folder.path("").display().to_string(), ladder.folder.command("arena worker --data data"));
    command.env("PATH", format!("{top}/tools:{}", std::env::var("PATH").unwrap()));
    let _worker = Ladder::join(command);

    let (organiser, ada) = (ladder.organiser(), ladder.member("ada"));
    for (manifest, for_owner, for_organiser) in [
        ("[icarus]\ncommand = 'rare-tool'".to_owned(), "`rare-tool`", "tools/rare-tool"),
        (format!("{ICARUS}build = 'rare-tool'"), "`rare-tool`", "tools/rare-tool"),
        (format!("{ICARUS}build = 'echo Could not resolve host; false'"), "the network", "build_network"),
    ] {
        let id = ladder.submit(&ada, &manifest);
        assert_has(ada.outcome(id)["failure"].as_str().unwrap(), for_owner);
        let shown = ada.page(&format!("/submissions/{id}"));
        for private in [top.trim_end_matches('/'), "expose", "build_network"] {
            assert!(!shown.contains(private), "{private} is in {shown}");
        }
        assert_has(between(&organiser.page("/organiser"), &format!("#{id}</a> "), "</li>"), for_organiser);
    }

    Database::of(&ladder).run("ALTER TABLE submissions RENAME TO lost");
    assert!(!ada.get("/account").refused(503, "on our side").body.contains("no such table"));
    let page = organiser.get("/account").expect(503).body;
    assert_eq!(page.matches("no such table").count(), 1, "{page}");
}
