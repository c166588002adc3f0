//! An action happens once, and says so. These need no worker.

use super::support::{Backend, ICARUS, Ladder, PASSWORD, between, wait_for};
use crate::support::assert_has;

const OPENING: [(&str, &str); 2] = [("name", "Spring"), ("deadline", "2999-01-01T00:00")];

#[test]
fn a_form_that_is_sent_twice_acts_once() {
    let ladder = Ladder::start(Backend::Sqlite, 0, "");
    let (organiser, ada) = (ladder.organiser(), ladder.member("ada"));
    for _ in 0..2 {
        assert_eq!(organiser.post_form("/seasons", &OPENING).expect(303).header("location"), "/seasons/1");
    }

    let browser = ladder.signed_in("ada");
    let token = between(&browser.page("/submit"), "name=\"form_token\" value=\"", "\"").to_owned();
    let upload = |archive: &[u8]| {
        let start = format!(
            "--edge\r\nContent-Disposition: form-data; name=\"form_token\"\r\n\r\n{token}\r\n\
             --edge\r\nContent-Disposition: form-data; name=\"archive\"; filename=\"bot.tar.gz\"\r\n\r\n"
        );
        let body = [start.as_bytes(), archive, b"\r\n--edge--\r\n"].concat();
        let answer = browser.post("/submit", "multipart/form-data; boundary=edge", &body).expect(303);
        answer.header("location").to_owned()
    };
    let (archive, changed) = (ladder.archive(ICARUS), ladder.archive(&format!("{ICARUS}# changed")));
    assert_eq!(
        [&archive, &archive, &changed].map(|code| upload(code)),
        [1, 1, 2].map(|id| format!("/submissions/{id}"))
    );

    for (visitor, page, action, before) in [
        (&browser, "/account", "/account/tokens", "LABYRINTH_TOKEN="),
        (&organiser, "/organiser", "/organiser/accounts/ada/reset-password", "/links/"),
    ] {
        let stamp = || between(&visitor.page(page), "name=\"stamp\" value=\"", "\"").to_owned();
        let send = |stamp: &str| {
            let answer = visitor.post_form(action, &[("stamp", stamp)]).expect(200).body;
            answer.split_once(before).unwrap().1[..32].to_owned()
        };
        let first = stamp();
        let secret = send(&first);
        assert_eq!(send(&first), secret);
        match page {
            "/account" => ladder.visitor().with_token(&secret).get("/account").expect(200),
            _ => ada.get(&format!("/links/{secret}")).expect(200),
        };
        assert_ne!(send(&stamp()), secret, "a fresh form makes a new one");
    }
}

#[test]
fn a_refused_form_comes_back_filled_in_with_the_cause() {
    let ladder = Ladder::start(Backend::Sqlite, 0, "invitation_code = 'minotaur'");
    let organiser = ladder.organiser();
    let past = [("name", "Spring <b>"), ("deadline", "2001-01-01T00:00")];
    let page = organiser.post_form("/seasons", &past).refused(400, "has passed").body;
    assert_has(&page, "value=\"Spring &#60;b&#62;\"");
    assert_has(&page, "value=\"2001-01-01T00:00\"");
    organiser.act("/seasons", &OPENING);
    let page = organiser.post_form("/seasons/1/deadline", &past[1..]).refused(400, "has passed").body;
    assert_has(&page, "value=\"2001-01-01T00:00\"");

    let taken = [("name", "ORG"), ("password", PASSWORD), ("invitation_code", "minotaur")];
    assert_has(
        &ladder.visitor().post_form("/sign-up", &taken).refused(409, "taken").body,
        "value=\"minotaur\"",
    );
    let change = |new| [("password", PASSWORD), ("new_password", new)];
    let page = organiser.post_form("/account/password", &change("short")).refused(400, "8 to 256").body;
    assert_has(&page, "name=\"new_password\"");
    assert_has(&organiser.act("/account/password", &change("battery staple")), "Your password is changed");
}

#[test]
fn signing_in_leads_to_the_page_that_was_asked_for() {
    let ladder = Ladder::start(Backend::Sqlite, 0, "standings = 'members'");
    ladder.member("ada");
    let page = ladder.visitor().get("/bots/daedalus/prim?page=0").expect(401).body;
    assert_has(&page, "href=\"/sign-up?next=%2Fbots%2Fdaedalus%2Fprim%3Fpage%3D0\"");
    let asked = between(&page, "name=\"next\" value=\"", "\"");
    let sign_in = |password, next| {
        ladder.visitor().post_form("/sign-in", &[("name", "ada"), ("password", password), ("next", next)])
    };
    assert_has(&sign_in("mistyped", asked).expect(401).body, &format!("value=\"{asked}\""));
    assert_eq!(sign_in(PASSWORD, asked).expect(303).header("location"), "/bots/daedalus/prim?page=0");
    for elsewhere in ["https://other.example/", "//other.example", "/\\other.example", "/\t/other.example"] {
        assert_eq!(sign_in(PASSWORD, elsewhere).expect(303).header("location"), "/account");
    }
}

#[test]
fn a_season_keeps_its_deadline_says_what_it_waits_for_and_can_be_ended() {
    let ladder = Ladder::start(Backend::Sqlite, 0, "");
    let (organiser, ada, bob) = (ladder.organiser(), ladder.member("ada"), ladder.member("bob"));
    organiser.act("/seasons", &OPENING);
    let in_time = ladder.submit(&ada, ICARUS);
    assert_has(&organiser.act("/seasons/1/deadline", &[("deadline", "now")]), "The season is closed");
    ladder.submit(&ada, ICARUS);
    ladder.submit(&bob, ICARUS);
    assert_eq!(ada.status(in_time)["state"], "queued", "late work does not supersede it");
    assert_has(&organiser.act("/seasons/1/deadline", &[("deadline", "now")]), "stays as it is");
    organiser.post_form("/seasons/1/deadline", &OPENING[1..]).refused(400, "stays as it is");
    let page = bob.page("/seasons/1");
    assert_has(&page, "The final waits for 1 submission that");
    assert_has(&page, "No worker is running");

    for action in ["stop-waiting", "cancel", "rename", "delete", "finalists/1/drop"] {
        bob.post_form(&format!("/seasons/1/{action}"), &OPENING).expect(403);
    }
    organiser.act("/seasons/1/stop-waiting", &[]);
    wait_for("the final", || bob.page("/seasons/1").contains("The final has games left").then_some(()));
    assert_has(&organiser.act("/seasons/1/finalists/1/drop", &[]), "A built-in can");
    assert_has(&organiser.act("/seasons/1/rename", &[("name", "Summer")]), "<bdi>Summer</bdi>");
    assert_has(&organiser.act("/seasons/1/cancel", &[]), "has cancelled this season");
    assert_has(&organiser.act("/seasons/1/delete", &[]), "“Summer” is deleted");
    bob.get("/seasons/1").expect(404);
}
