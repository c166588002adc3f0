//! A course on a ladder, from its roster to grades that survive an appeal.

use serde_json::json;

use super::database::Database;
use super::support::{
    Backend, GENERATOR, ICARUS, Ladder, OTHER_ICARUS, PASSWORD, Visitor, between, row, wait_for,
};
use crate::support::{Ended, Row, assert_has, rows};

on_both_databases!(
    a_class_goes_from_its_roster_to_grades_that_outlast_an_account,
    a_course_is_closed_to_others_and_an_assistant_changes_only_extensions,
);

const CANVAS: &str = "Student,ID,SIS User ID,SIS Login ID,Section,Homework (4711)\r\n\
    ,,,,,Manual Posting\r\n    Points Possible,,,,,10.00\r\n\
    \"Ångström, Zoë\",101,007001,zoe,CS 1,\r\n王小明,102,007002,wang,CS 1,\r\n王小明,103,007003,wang2,CS 1,\r\n\
    =<b id=injected>,104,007004,odd,CS 1,\r\nليلى,105,007005,laila,CS 1,\r\n";
const REAL_NAMES: [&str; 4] = ["Zoë", "王小明", "ليلى", "00700"];
const FAR: &str = "2999-01-01T00:00";

/// Opens a course with this roster, and returns the path of each student's link.
fn open_course(organiser: &Visitor, name: &str, roster: &str) -> Vec<String> {
    let course =
        organiser.post_form("/courses", &[("course", name)]).expect(303).header("location").to_owned();
    links(&organiser.post_file(&format!("{course}/roster"), &[], Some(roster.as_bytes())).expect(200).body)
}

fn links(page: &str) -> Vec<String> {
    page.split("/join/").skip(1).map(|rest| format!("/join/{}", &rest[..32])).collect()
}

fn join(ladder: &Ladder, link: &str, name: &str) -> Visitor {
    let browser = ladder.visitor();
    assert_has(&browser.act(link, &[("name", name), ("password", PASSWORD)]), "You have joined");
    browser
}

fn token_of(ladder: &Ladder, name: &str) -> Visitor {
    let answer = ladder.visitor().post_json("/api/v1/tokens", &json!({ "name": name, "password": PASSWORD }));
    ladder.visitor().with_token(answer.expect(201).json()["token"].as_str().unwrap())
}

fn hand_in(ladder: &Ladder, student: &Visitor, season: i64, manifest: &str) -> super::visitor::Answer {
    student.post(
        &format!("/api/v1/submissions?season={season}"),
        "application/gzip",
        &ladder.archive(manifest),
    )
}

type Table = Vec<Row>;

fn column<'a>(table: &'a Table, heading: &str) -> Vec<&'a str> {
    table.iter().map(|row| row[heading].as_str()).collect()
}

fn grades_when(staff: &Visitor, season: i64, statuses: &[&str]) -> Table {
    wait_for("the grades", || {
        let is_finished = staff.page(&format!("/seasons/{season}")).contains("season-finished");
        let grades = rows(&staff.page(&format!("/seasons/{season}/grades.csv")));
        (is_finished && column(&grades, "status") == statuses).then_some(grades)
    })
}

fn a_class_goes_from_its_roster_to_grades_that_outlast_an_account(backend: Backend) {
    let ladder = Ladder::start(backend, 1, "invitation_code = 'not for students'");
    let organiser = ladder.organiser();
    let links = open_course(&organiser, "CS 1", CANVAS);
    let browsers: Vec<_> = links
        .iter()
        .zip(["zoe", "wang", "ming", "odd"])
        .map(|(link, name)| join(&ladder, link, name))
        .collect();
    let [zoe, wang, ming, odd] = ["zoe", "wang", "ming", "odd"].map(|name| token_of(&ladder, name));

    let mazes = ladder.folder.run("maze 6x5 --braid 0.5 --count 8 --seed 1 --format mazes").ok();
    let open = |name, penalty, scale, file| {
        let fields = [("name", name), ("deadline", FAR), ("out_of", "10"), ("late_penalty", penalty)];
        let scale = [("icarus_scale", scale)];
        organiser.post_file("/courses/1/assignments", &[&fields[..], &scale].concat(), file).expect(303);
    };
    open("Homework", "10", "SameDirection 50, starter 80%", Some(mazes.as_bytes()));
    // Without loops, only luck would put two baselines in order.
    open("Homework 2", "", "starter 80", None);

    // By the command, the form and the API.
    ladder.write_bot("bot", &format!("{ICARUS}{GENERATOR}"));
    let submit = |flags: &str| {
        let mut command = ladder.folder.command(&format!("arena submit bot --to {} {flags}", ladder.url));
        Ended::from(command.env("LABYRINTH_TOKEN", zoe.token()).output().unwrap())
    };
    assert_has(&submit("--season 1").ok(), "handed in");
    assert_has(&submit("--no-wait").stderr, "counts for no assignment");
    browsers[0].post_form("/account/withdraw/icarus", &[]).expect(303);
    browsers[1].post_file("/submit", &[("season", "1")], Some(&ladder.archive(OTHER_ICARUS))).expect(303);
    hand_in(&ladder, &wang, 1, "broken").expect(201);
    hand_in(&ladder, &odd, 1, "broken").expect(201);
    hand_in(&ladder, &odd, 1, GENERATOR).refused(400, "other role");
    organiser.get("/seasons/1/grades.csv?for=canvas").refused(400, "no points yet");

    for season in [1, 2] {
        organiser.post_form(&format!("/seasons/{season}/deadline"), &[("deadline", "now")]).expect(303);
    }
    let first = grades_when(&organiser, 1, &["graded", "graded", "missing", "failed", "missing"]);
    assert_eq!(column(&first, "name"), ["Ångström, Zoë", "王小明", "王小明", "'=<b id=injected>", "ليلى"]);
    assert_eq!(column(&first, "points")[2..], ["0.00"; 3]);
    let points = |grades: &Table, row: usize| grades[row]["points"].parse::<f64>().unwrap();
    assert!(
        (5.0..=8.0).contains(&points(&first, 0)) && first[0]["version"].starts_with("submission 1 "),
        "{first:?}"
    );
    assert!(first[1]["version"].starts_with("submission 3 "), "a broken version replaced a good one");
    let standings = organiser.get("/api/v1/seasons/1/standings").json();
    assert_eq!(standings["daedalus"].as_array().unwrap().len(), 1, "{standings}");
    assert!(row(&standings, "daedalus", "teacher/file").is_some());
    assert!(row(&ladder.complete_standings(), "icarus", "wang").is_none(), "a hand-in entered the ladder");
    grades_when(&organiser, 2, &["missing"; 5]);
    hand_in(&ladder, &zoe, 2, ICARUS).refused(403, "extension");

    // The same code as Wang's comes more than a day late, and is then excused.
    Database::of(&ladder).run("UPDATE seasons SET deadline = deadline - 90000; UPDATE submissions SET created_at = created_at - 90000");
    hand_in(&ladder, &ming, 1, OTHER_ICARUS).expect(201);
    let statuses = ["graded", "graded", "graded", "failed", "missing"];
    let late = grades_when(&organiser, 1, &statuses);
    assert_eq!(column(&late, "days_late")[..3], ["0", "0", "2"]);
    assert!((points(&late, 1) - 2.0 - points(&late, 2)).abs() < 0.011, "{late:?}");
    assert_eq!(column(&late, "points")[..2], column(&first, "points")[..2]);
    let own = browsers[2].page("/seasons/1");
    assert_has(&own, "2 late days cost 2.00");
    assert!(!own.contains("zoe") && !own.contains("id=\"seed"), "{own}");
    organiser.act("/seasons/1/students/3/extension", &[("deadline", FAR)]);
    assert_eq!(grades_when(&organiser, 1, &statuses)[2]["points"], late[1]["points"]);

    // An extension after the final is for one student, and holds up no other grade.
    organiser.act("/seasons/2/students/1/extension", &[("deadline", FAR)]);
    assert_eq!(
        column(&rows(&organiser.page("/seasons/2/grades.csv?for=canvas")), "ID"),
        ["", "102", "103", "104", "105"]
    );
    hand_in(&ladder, &wang, 2, ICARUS).expect(403);
    hand_in(&ladder, &zoe, 2, ICARUS).expect(201);
    grades_when(&organiser, 2, &["graded", "missing", "missing", "missing", "missing"]);

    // A new baseline plays, and a scale of two that play alike gives no points.
    organiser.act("/seasons/2/marking", &[("icarus_scale", "starter 50, mostlyright 100")]);
    grades_when(&organiser, 2, &["pending", "missing", "missing", "missing", "missing"]);
    organiser.get("/seasons/2/grades.csv?for=canvas").refused(400, "is no better than");

    let graded = grades_when(&organiser, 1, &statuses);
    let canvas = rows(&organiser.page("/seasons/1/grades.csv?for=canvas"));
    assert_eq!(column(&canvas, "Homework")[1..], column(&graded, "points"));
    organiser.get("/seasons/1/grades.csv?for=moodle").refused(400, "worksheet");
    let worksheet =
        "Identifier,Full name,Email address,Grade,Maximum Grade\nParticipant 11,ليلى,l@example.org,,10\n";
    organiser.post_file("/courses/1/roster", &[], Some(worksheet.as_bytes())).expect(200);
    let moodle = rows(&organiser.page("/seasons/1/grades.csv?for=moodle"));
    assert_eq!(
        (moodle.len(), &*moodle[4]["Identifier"], &*moodle[4]["Grade"]),
        (5, "Participant 11", "0.00")
    );

    let code = organiser.get("/submissions/1/code").expect(200).bytes;
    assert_has(&browsers[0].page("/account"), "stays with its season");
    browsers[0].post_form("/account/delete", &[("password", PASSWORD)]).expect(303);
    organiser.get("/submissions/2").expect(404);
    zoe.get("/api/v1/assignments").expect(401);
    ladder.visitor().post_json("/api/v1/tokens", &json!({ "name": "zoe", "password": PASSWORD })).expect(401);
    ladder
        .visitor()
        .post_form(&links[4], &[("name", "ZOE"), ("password", PASSWORD)])
        .refused(409, "is taken");

    // A backup has all of it, also on the other database.
    let grades = organiser.page("/seasons/1/grades.csv");
    assert_eq!(column(&rows(&grades), "points"), column(&graded, "points"));
    let mut copy =
        Ladder::stopped(if backend == Backend::Sqlite { Backend::Postgres } else { Backend::Sqlite });
    let backup = copy.folder.path("saved").display().to_string();
    ladder.folder.run(&format!("arena backup {backup} {}", ladder.location())).ok();
    copy.folder.run(&format!("arena backup --restore saved {}", copy.location())).ok();
    copy.restart(0);
    let organiser = copy.signed_in("org");
    assert_eq!(organiser.page("/seasons/1/grades.csv"), grades);
    assert_eq!(organiser.get("/submissions/1/code").expect(200).bytes, code);
    join(&copy, &links[4], "laila");

    // An appeal plays the same games again.
    copy.folder.write("season.tar.gz", organiser.get("/seasons/1/tournament.tar.gz").expect(200).bytes);
    let mut tar = std::process::Command::new("tar");
    assert!(tar.args(["xzf", "season.tar.gz"]).current_dir(copy.folder.path("")).status().unwrap().success());
    copy.folder.run("arena run season-1/tournament.toml").ok();
    let replayed = copy.folder.run("arena report season-1/tournament.toml --json").json();
    let house_mean = row(&replayed, "icarus", "zoe").unwrap()["house_mean"].as_f64().unwrap();
    assert_eq!(format!("{house_mean:.4}"), graded[0]["house_mean"]);
}

fn a_course_is_closed_to_others_and_an_assistant_changes_only_extensions(backend: Backend) {
    let ladder = Ladder::start(backend, 0, "");
    let (organiser, anyone) = (ladder.organiser(), ladder.visitor());
    let (first, second) =
        (open_course(&organiser, "CS 1", CANVAS), open_course(&organiser, "Art", "name\nEve\n"));
    let (zoe, wang) = (join(&ladder, &first[0], "zoe"), join(&ladder, &first[1], "wang"));
    anyone.get(&first[0]).expect(404);
    zoe.post_form(&first[2], &[]).refused(400, "already in this course");
    let (eve, tom) = (ladder.member("eve"), ladder.member("tom"));
    ladder.signed_in("eve").act(&second[0], &[]);
    organiser.act("/courses/1/assistants", &[("assistant", "tom")]);
    organiser
        .post_form("/courses/1/assistants", &[("assistant", "zoe")])
        .refused(400, "both student and staff");
    tom.post_bare_form(&first[2], &[]).refused(400, "both student and staff");

    let open = |course: &str, field: (&str, &str), file: Option<&[u8]>| {
        let fields = [("name", "Homework"), ("deadline", FAR), field];
        organiser.post_file(&format!("/courses/{course}/assignments"), &fields, file)
    };
    open("1", ("mazes", "standard, spiralish"), None)
        .refused(400, "spiralish")
        .refused(400, "value=\"Homework\"");
    open("1", ("icarus_scale", "starter"), None).refused(400, "a name and a percentage");
    open("1", ("late_penalty", "NaN"), None).refused(400, "from 0 to 100");
    open("1", ("roles", "icarus"), Some(b"no maze")).refused(400, "The maze file");
    open("1", ("roles", "both"), None).expect(303);
    open("2", ("roles", "daedalus"), None).expect(303);

    // Importing again adds only who is new, and a reload shows the same links.
    let import =
        |roster: &str| organiser.post_file("/courses/1/roster", &[("stamp", "1")], Some(roster.as_bytes()));
    let longer = format!("{CANVAS}New,106,007006,new,CS 1,\r\n");
    let added = links(&import(&longer).expect(200).body);
    assert_eq!((added.len(), &links(&import(&longer).body)), (1, &added));
    import("name\n王小明\n").refused(400, "share a name");
    import("name,id\nA,1\nB,1\n").refused(400, "Lines 2 and 3");
    let page = organiser.post_form("/courses/1/links", &[]).expect(200).body;
    anyone.get(&added[0]).expect(404);
    let file = organiser
        .post_form("/courses/1/links.csv", &[("batch", between(&page, "name=\"batch\" value=\"", "\""))])
        .body;
    assert_eq!((links(&file).len(), links(&file)), (4, links(&page)));
    assert_has(&file, "'=<b id=injected>,007004");

    hand_in(&ladder, &token_of(&ladder, "zoe"), 1, ICARUS).expect(201);
    hand_in(&ladder, &eve, 2, GENERATOR).expect(201);
    let on_the_ladder = ladder.submit(&token_of(&ladder, "zoe"), ICARUS);
    assert_eq!(zoe.status(1)["state"], "queued", "a bot for the ladder superseded a hand-in");
    for outsider in [&eve, &tom] {
        hand_in(&ladder, outsider, 1, ICARUS).refused(403, "no assignment of your courses");
    }
    assert_eq!(eve.get("/api/v1/assignments").json()[0]["course"], "Art");

    for (path, expected) in [
        ("/courses/1", [401, 404, 404, 200]),
        ("/courses/2", [401, 404, 404, 404]),
        ("/seasons/1", [401, 404, 200, 200]),
        ("/seasons/2", [401, 200, 404, 404]),
        ("/seasons/1/grades.csv", [401, 404, 403, 200]),
        ("/seasons/1/students/1", [401, 404, 403, 200]),
        ("/seasons/1/students/6", [401, 404, 403, 404]),
        ("/seasons/1/tournament.tar.gz", [401, 403, 403, 403]),
        ("/submissions/1/code", [401, 404, 404, 200]),
        ("/api/v1/submissions/1/log", [401, 404, 404, 200]),
        ("/submissions/2/code", [401, 200, 404, 404]),
        (&format!("/submissions/{on_the_ladder}"), [401, 404, 404, 404]),
        ("/organiser", [401, 403, 403, 403]),
    ] {
        assert_eq!([&anyone, &eve, &wang, &tom].map(|visitor| visitor.get(path).status), expected, "{path}");
    }
    for (visitor, path) in
        [(&anyone, "/seasons"), (&eve, "/seasons"), (&anyone, &links(&page)[0]), (&wang, "/seasons/1")]
    {
        let page = visitor.page(path);
        assert!(REAL_NAMES.iter().all(|name| !page.contains(name)), "{path}: {page}");
        assert_eq!(page.contains("CS 1"), path != "/seasons");
    }
    let staff_page = tom.page("/seasons/1");
    assert!(
        REAL_NAMES.iter().all(|name| staff_page.contains(name)) && !staff_page.contains("<b id=injected>")
    );

    let forms = "/courses /courses/1/rename /courses/1/delete /courses/1/assistants /courses/1/assistants/tom/remove \
        /courses/1/assignments /courses/1/roster /courses/1/links /courses/1/links.csv /courses/1/students/1/link \
        /courses/1/students/1/remove /seasons/1/marking /seasons/1/deadline /seasons/1/cancel /seasons/1/delete \
        /seasons/1/finalists/1/drop /organiser/submissions/1/rerun /organiser/accounts/zoe/reset-password";
    for path in forms.split_whitespace() {
        assert_eq!(tom.post_bare_form(path, &[]).status, 403, "{path}");
    }
    let extend = |visitor: &Visitor, path, deadline| visitor.post_form(path, &[("deadline", deadline)]);
    extend(&zoe, "/seasons/1/students/1/extension", "3000-01-01T00:00").expect(403);
    extend(&tom, "/seasons/2/students/6/extension", "3000-01-01T00:00").expect(404);
    extend(&tom, "/seasons/1/students/1/extension", "2998-01-01T00:00").refused(400, "after the class");
    extend(&tom, "/seasons/1/students/1/extension", "3000-01-01T00:00").expect(303);
    assert_has(&zoe.page("/seasons/1"), "3000-01-01 00:00 UTC</b>, by tom");
    assert!(!wang.page("/seasons/1").contains("3000-01-01"));

    organiser.act("/courses/1/assistants/tom/remove", &[]);
    tom.get("/submissions/1/code").expect(404);
    organiser.act("/courses/1/students/2/remove", &[]);
    wang.get("/seasons/1").expect(404);
    organiser.act("/courses/1/delete", &[]);
    organiser.get("/submissions/1").expect(404);
    assert_eq!(Database::of(&ladder).number("SELECT COUNT(*) FROM students"), 1);
}
