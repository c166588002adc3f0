//! Rosters as platforms and spreadsheets save them.

use labyrinth_arena::course::{Moment, Platform, Roster, RosterColumns};

fn read(bytes: impl AsRef<[u8]>) -> Roster {
    Roster::read(bytes.as_ref(), &RosterColumns::default()).unwrap()
}

fn students(roster: &Roster) -> Vec<(u64, &str, &str, &str)> {
    let rows = roster.rows.iter();
    rows.map(|row| (row.line, &*row.student.name, row.student.identifier().unwrap(), &*row.repo)).collect()
}

const REPOS: [&str; 3] =
    ["https://git.example.org/cs1/a", "https://git.example.org/cs1/b", "https://git.example.org/cs1/c"];

#[test]
fn canvas_gives_its_students_and_the_assignment_without_grades() {
    let roster = read(include_bytes!("samples/canvas.csv"));
    assert_eq!(students(&roster), [(4, "Ångström, Zoë", "101", REPOS[0]), (5, "Doe, Sam", "102", REPOS[1])]);
    assert_eq!(roster.rows[0].student.id.as_deref(), Some("007001"));
    assert_eq!((roster.assignment.as_deref(), roster.out_of), (Some("Maze bot (4711)"), Some(10.0)));

    let roster = read(
        "LastName;FirstName;ID;SIS Login ID;Section;Essay (1);Bot (2)\n    Points Possible;;;;;5,00;12,50\n\
         Doe;Sam;7;sam;A;4,00;\n",
    );
    assert_eq!(students(&roster), [(3, "Sam Doe", "7", "")]);
    assert_eq!((roster.assignment.as_deref(), roster.out_of), (Some("Bot (2)"), Some(12.5)));
}

#[test]
fn moodle_gives_addresses_times_and_late_days() {
    let roster = read(include_bytes!("samples/moodle.csv"));
    assert_eq!(students(&roster), [(2, "Zoë Ångström", "11", REPOS[0]), (3, "Sam Doe", "12", REPOS[1])]);
    assert_eq!((roster.platform, roster.out_of), (Some(Platform::Moodle), Some(100.0)));
    assert_eq!(roster.rows[0].handed_in.unwrap().to_string(), "2024-05-01T10:00:00");

    let row = |status: &str, text: &str| {
        let headings = "Identifier,Full name,Status,Group,Grade,Online text";
        read(format!("{headings}\nParticipant 1,A,{status},Owls,,\"{}\"", text.replace('"', "\"\"")))
            .rows
            .remove(0)
    };
    for (status, days) in [
        ("Submitted for grading - 2 days 3 hours late - ", Some(3)),
        ("Submitted for grading - 1 day late", Some(1)),
        ("Submitted for grading - 5 mins 2 secs late", Some(1)),
        ("Submitted for grading - Extension granted until: 4 May 2026", Some(0)),
        ("No submission - Assignment is overdue by: 3 days", None),
    ] {
        assert_eq!(row(status, "").days_late, days, "{status}");
    }
    for (text, repo) in [
        (
            "<p dir=\"ltr\">Here: <a href=\"https://x.org/a?b=1&amp;c=2\">my bot</a></p>",
            "https://x.org/a?b=1&c=2",
        ),
        ("<p>See&nbsp;https://x.org/a.<br></p>", "https://x.org/a"),
        ("<img src=\"https://x.org/cat.png\"> (github.com/ada/bot)", "github.com/ada/bot"),
        ("git@x.org:a.git", "git@x.org:a.git"),
        ("../classmate", ""),
        ("git@x/../../classmate", ""),
    ] {
        assert_eq!(row("", text).repo, repo, "{text}");
    }
    assert_eq!(row("", "").team.as_deref(), Some("Owls"));
}

#[test]
fn excel_s_encodings_and_line_ends_give_the_same_students() {
    let expected = [
        (2, "Zoë Ångström", "101", REPOS[0]),
        (3, "René Müller", "102", REPOS[1]),
        (4, "René Müller", "103", REPOS[2]),
    ];
    let bytes = include_bytes!("samples/excel-1252.csv");
    assert_eq!(students(&read(bytes)), expected);
    let text = labyrinth_plumbing::decode_text(bytes);
    let utf16 = format!("\u{feff}{}", text.replace(';', "\t"));
    assert_eq!(
        students(&read(utf16.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>())),
        expected
    );
    assert_eq!(students(&read(text.replace("\r\n", "\r"))), expected);
    assert_eq!(read("Group;3\r\n\r\nname;id;note\r\n\r\n\r\nAda;1\r\n").rows[0].line, 6);
}

#[test]
fn a_time_is_read_as_people_write_it() {
    let shown = |text: &str| text.parse::<Moment>().map(|moment| moment.to_string()).ok();
    for text in ["2026-05-01T23:59:00+02:00", "2026-05-01 23:59 +0200", "2026-05-01 23:59+02"] {
        assert_eq!(shown(text).as_deref(), Some("2026-05-01T23:59:00+02:00"), "{text}");
    }
    for text in ["2026-05-01 23:59", "Friday, 1 May 2026, 11:59\u{202f}PM", "Friday, 1 May 2026, 23:59"] {
        assert_eq!(shown(text).as_deref(), Some("2026-05-01T23:59:00"), "{text}");
    }
    assert_eq!("1970-01-01T00:00:00-01:30".parse::<Moment>().unwrap().unix(), 5400);
    assert_eq!([shown("2026-05-01"), shown("2026-02-30 10:00"), shown("ééééééééé")], [None, None, None]);
}
