//! Accounts, and what guards them.

use serde_json::json;

use super::support::{Backend, ICARUS, Ladder, PASSWORD, between};
use crate::support::{Folder, assert_has};

on_both_databases!(
    the_first_link_makes_the_organiser_once,
    bad_names_and_passwords_are_refused,
    a_class_is_closed_to_strangers,
    the_organiser_disables_an_account_and_resets_its_password,
    a_command_lets_the_organiser_in_again,
    forms_refuse_other_sites,
    rate_limits_answer_429,
    no_secret_is_stored,
);

fn the_first_link_makes_the_organiser_once(backend: Backend) {
    let mut ladder = Ladder::start(backend, 0, "");
    let link = ladder.first_link.clone().unwrap();
    ladder.visitor().post_form(&link, &[("name", "org"), ("password", "short")]).refused(400, "8 to 256");
    assert_has(&ladder.organiser().page("/organiser"), "No worker is running");
    ladder.visitor().post_form(&link, &[("name", "eve"), ("password", PASSWORD)]).refused(404, "was used");

    let member = ladder.member("ada");
    for path in ["/organiser/accounts/org/reset-password", "/organiser/parked/retry", "/seasons"] {
        member.post_form(path, &[]).refused(403, "Only the organiser");
        ladder.visitor().post_form(path, &[]).expect(401);
    }
    member.get("/organiser").expect(403);
    ladder.restart(0);
    assert_eq!(ladder.first_link, None);
}

fn bad_names_and_passwords_are_refused(backend: Backend) {
    let ladder = Ladder::start(backend, 0, "");
    let (stranger, ada) = (ladder.visitor(), ladder.member("Ada"));
    let send =
        |path, name: &str, password| stranger.post_json(path, &json!({ "name": name, "password": password }));
    for name in ["", "<b>", "=1+1", "-a", "../a", "a\0", "\u{410}da", &"a".repeat(33)] {
        send("/api/v1/accounts", name, PASSWORD).refused(400, "A name has");
    }
    for name in ["ADA", "Prim", "samedirection"] {
        send("/api/v1/accounts", name, PASSWORD).refused(409, "taken");
    }
    send("/api/v1/tokens", "ada", "wrong password").expect(401);
    send("/api/v1/tokens", "no\0body", PASSWORD).expect(401);
    send("/api/v1/tokens", " ADA ", PASSWORD).expect(201);
    stranger.post("/api/v1/accounts", "application/json", b"{").refused(400, "Send JSON");
    stranger.with_token("0123").get("/api/v1/submissions/1").refused(401, "token is unknown");
    stranger.post_json("/api/v1/submissions", &json!({})).expect(401);
    ada.get("/api/v1/submissions/1").expect(404);

    let page =
        stranger.post_form("/sign-up", &[("name", "\"><b id=injected>"), ("password", PASSWORD)]).expect(400);
    assert!(!page.body.contains("<b id=injected>"), "{}", page.body);
}

fn a_class_is_closed_to_strangers(backend: Backend) {
    let ladder = Ladder::start(backend, 0, "invitation_code = 'minotaur'\nstandings = 'members'");
    let pupil = ladder.visitor();
    let paths = [
        "/standings",
        "/api/v1/standings",
        "/bots/daedalus/kruskal",
        "/bots/daedalus/kruskal/badge.svg",
        "/seasons",
    ];
    for path in paths {
        // The form repeats the address that was asked for, to lead there after signing in.
        let body = pupil.get(path).expect(401).body;
        let addresses = [format!("value=\"{path}\""), format!("next={}", path.replace('/', "%2F"))];
        let rest = addresses.iter().fold(body, |body, address| body.replace(address, ""));
        assert!(!rest.contains("kruskal"), "{path}");
    }
    pupil
        .post_json("/api/v1/accounts", &json!({ "name": "ada", "password": PASSWORD }))
        .refused(403, "invitation");
    let sign_up = |code| {
        pupil.post_form("/sign-up", &[("name", "ada"), ("password", PASSWORD), ("invitation_code", code)])
    };
    sign_up("theseus").expect(403);
    sign_up("minotaur").expect(303);
    for path in paths {
        pupil.get(path).expect(200);
    }
    let copy = pupil.clone();
    pupil.post_form("/sign-out", &[]).expect(303);
    copy.get("/standings").expect(401);
}

fn the_organiser_disables_an_account_and_resets_its_password(backend: Backend) {
    let ladder = Ladder::start(backend, 0, "");
    let (organiser, script, browser) = (ladder.organiser(), ladder.member("ada"), ladder.signed_in("ada"));
    organiser.post_form("/organiser/accounts/ada/disable", &[]).expect(303);
    script.get("/account").refused(403, "disabled");
    browser.get("/account").expect(401);
    ladder
        .visitor()
        .post_form("/sign-in", &[("name", "ada"), ("password", PASSWORD)])
        .refused(403, "disabled");
    organiser.post_form("/organiser/accounts/ada/enable", &[]).expect(303);
    script.get("/account").expect(200);

    let browser = ladder.signed_in("ada");
    let page = organiser.post_form("/organiser/accounts/ada/reset-password", &[]).expect(200).body;
    let link = format!("/links/{}", between(&page, "/links/", "<"));
    let owner = ladder.visitor();
    owner.post_form(&link, &[("name", "ada"), ("password", "battery staple")]).expect(303);
    assert_has(&owner.page("/account"), "<bdi>ada</bdi>");
    owner.get(&link).expect(404);
    script.get("/account").expect(401);
    browser.get("/account").expect(401);

    let change = |old| owner.post_form("/account/password", &[("password", old), ("new_password", PASSWORD)]);
    change(PASSWORD).refused(403, "not your current password");
    let stolen_cookie = owner.clone();
    change("battery staple").expect(303);
    stolen_cookie.get("/account").expect(401);
    owner.get("/account").expect(200);
    ladder.signed_in("ada");
}

fn a_command_lets_the_organiser_in_again(backend: Backend) {
    let ladder = Ladder::start(backend, 0, "");
    let reset = |name: &str| ladder.folder.run(&format!("arena reset-password {name} {}", ladder.location()));
    reset("ada").fails_with("prints a link that makes the organiser's");
    let old_session = ladder.organiser();
    reset("ada").fails_with("the organiser's is \"org\"");

    let link = format!("/links/{}", between(&reset("org").ok(), "/links/", "\n"));
    let organiser = ladder.visitor();
    organiser.post_form(&link, &[("name", "org"), ("password", "battery staple")]).expect(303);
    organiser.get("/organiser").expect(200);
    old_session.get("/organiser").expect(401);

    ladder.configure("public_url = 'https://ladder.example.org'");
    assert_has(&reset("org").ok(), " https://ladder.example.org/links/");
}

fn forms_refuse_other_sites(backend: Backend) {
    let ladder = Ladder::start(backend, 0, "");
    ladder.member("ada");
    let credentials = [("name", "ada"), ("password", PASSWORD)];
    let browser = ladder.visitor();
    let signed_in =
        browser.with_header("origin", &ladder.url).post_form("/sign-in", &credentials).expect(303);
    for attribute in ["HttpOnly", "SameSite=Lax"] {
        assert_has(signed_in.header("set-cookie"), attribute);
    }

    let browser = ladder.signed_in("ada");
    for (name, value) in
        [("origin", "https://other.example"), ("origin", "null"), ("sec-fetch-site", "same-site")]
    {
        browser.with_header(name, value).post_form("/account/tokens", &[]).refused(403, "Another site");
        ladder
            .visitor()
            .with_header(name, value)
            .post_form("/sign-in", &credentials)
            .refused(403, "Another site");
    }
    browser.post_bare_form("/account/tokens", &[]).refused(403, "out of date");
    browser.post_bare_form("/account/delete", &[("password", PASSWORD), ("form_token", "0")]).expect(403);
    browser.post("/api/v1/submissions", "application/gzip", &ladder.archive(ICARUS)).expect(403);

    let page = browser.post_form("/account/tokens", &[]).expect(200);
    assert_has(page.header("content-security-policy"), "default-src 'none'");
    assert!(!page.header("content-security-policy").contains("unsafe"));
    let script = ladder.visitor().with_token(between(&page.body, "LABYRINTH_TOKEN=", "\n"));
    script.get("/account").expect(200);
    browser.post_form("/account/tokens/revoke", &[]).expect(303);
    script.get("/account").expect(401);
}

fn rate_limits_answer_429(backend: Backend) {
    let limits = "limits = { sign_ups_per_hour = 2, sign_ins_per_minute = 2, submissions_per_hour = 1 }";
    let mut ladder = Ladder::start(backend, 0, limits);
    let (ada, bob) = (ladder.member("ada"), ladder.member("bob"));
    let credentials = json!({ "name": "eve", "password": PASSWORD });
    let forwarded = |ladder: &Ladder, list| ladder.visitor().with_header("x-forwarded-for", list);
    let refused =
        forwarded(&ladder, "192.0.2.1").post_json("/api/v1/accounts", &credentials).refused(429, "sign-ups");
    assert!((1..=1801).contains(&refused.header("retry-after").parse::<u32>().unwrap()));
    ladder.visitor().post_form("/sign-up", &[("name", "eve"), ("password", PASSWORD)]).refused(429, "<html");
    ladder.visitor().post_json("/api/v1/tokens", &credentials).refused(429, "Too many sign-ins");
    ladder.submit(&ada, ICARUS);
    ada.post_json("/api/v1/submissions", &json!({})).refused(429, "Too many submissions");
    ladder.submit(&bob, ICARUS);

    ladder.configure(&format!("{limits}\npublic_url = 'https://ladder.example'"));
    ladder.restart(0);
    let attempt = |list| forwarded(&ladder, list).post_json("/api/v1/tokens", &credentials).status;
    let statuses = ["192.0.2.1", "192.0.2.1", "192.0.2.9, 192.0.2.1", "192.0.2.2"].map(attempt);
    assert_eq!(statuses, [401, 401, 429, 401]);
    let signed_in = ladder.visitor().post_form("/sign-in", &[("name", "ada"), ("password", PASSWORD)]);
    assert_has(signed_in.header("set-cookie"), "Secure");
}

fn no_secret_is_stored(backend: Backend) {
    let ladder = Ladder::start(backend, 0, "");
    let (script, browser) = (ladder.member("ada-lovelace"), ladder.signed_in("ada-lovelace"));
    ladder.folder.run(&format!("arena backup copy {}", ladder.location())).ok();
    let stored = String::from_utf8_lossy(&std::fs::read(ladder.folder.path("copy/ladder.sqlite")).unwrap())
        .into_owned();
    assert!(stored.contains("ada-lovelace") && stored.contains("$argon2id$"));
    let cookie = browser.cookie.take();
    let link = ladder.first_link.as_ref().unwrap().strip_prefix("/links/").unwrap();
    for secret in [PASSWORD, script.token(), cookie.split_once('=').unwrap().1, link] {
        assert!(!stored.contains(secret), "{secret}");
    }
}

#[test]
fn the_commands_name_what_is_wrong() {
    let folder = Folder::new();
    folder.run("arena worker").fails_with("there is no ladder in ladder-data");
    folder.run("arena backup copy").fails_with("there is no ladder in ladder-data");
    folder.run("arena serve --port 0 --database mysql://a").fails_with("postgres://USER");
    folder.run("arena submit . --to http://127.0.0.1:0").fails_with("LABYRINTH_TOKEN");
    std::fs::create_dir(folder.path("data")).unwrap();
    folder.write("data/ladder.toml", "\n[sandbox]\nenabled = false");
    folder.run("arena serve --port 0 --data data").fails_with("line 3").fails_with("unknown field `enabled`");

    folder.write("data/ladder.toml", "");
    let without_bubblewrap = folder.command("arena serve --port 0 --data data").env("PATH", "").output();
    crate::support::Ended::from(without_bubblewrap.unwrap()).fails_with("a worker needs the sandbox");
}
