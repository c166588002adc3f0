//! The scale of points, and grade books.

use labyrinth_arena::course::{Grade, GradeBook, HouseScore, Platform, Points, Scale, Status, Student};
use labyrinth_rules::Role;

fn score(mean: f64, ci95: f64) -> HouseScore {
    HouseScore { mean, ci95: Some(ci95) }
}

fn baseline(builtin: &str) -> Option<HouseScore> {
    let means = [("classicmostlyright", 60.0), ("adaptive", 50.0), ("backtrack", 100.0), ("hardest", 140.0)];
    means.into_iter().find(|(name, _)| *name == builtin).map(|(_, mean)| score(mean, 0.3))
}

#[test]
fn points_lie_on_lines_between_the_baselines() {
    let points = |role, mean| Scale::default().points(role, score(mean, 0.4), baseline).unwrap();
    let bots = [40.0, 50.0, 55.0, 60.0, 90.0, 120.0, 500.0].map(|mean| points(Role::Icarus, mean).value);
    assert_eq!(bots, [100.0, 100.0, 80.0, 60.0, 30.0, 0.0, 0.0]);
    let builders = [0.0, 75.0, 100.0, 130.0, 150.0].map(|mean| points(Role::Daedalus, mean).value);
    assert_eq!(builders, [0.0, 30.0, 60.0, 90.0, 100.0]);
    // 0.4 and 0.3 steps make 0.5, and a step is worth 4 points.
    assert!((points(Role::Icarus, 55.0).ci95.unwrap() - 2.0).abs() < 1e-9);
    assert_eq!(points(Role::Icarus, 40.0).ci95, Some(0.0));
}

#[test]
fn a_scale_that_makes_no_sense_is_refused() {
    let scale = |text| toml::from_str::<Scale>(text).unwrap();
    for (text, cause) in [
        ("out_of = 0", "out_of"),
        ("icarus = {}", "needs a baseline"),
        ("icarus = { adaptiv = 100 }", "adaptiv"),
        ("daedalus = { prim = 101 }", "0 to 100"),
        ("icarus = { random = 50, starter = 50 }", "earn the same"),
    ] {
        assert!(scale(text).check().unwrap_err().to_string().contains(cause), "{text}");
    }
    let reversed = scale("icarus = { starter = 100, adaptive = 50 }");
    let error = reversed.points(Role::Icarus, score(55.0, 0.0), baseline).unwrap_err();
    assert!(error.to_string().contains("\"starter\" (60.00 steps) is no better"), "{error}");
}

#[test]
fn a_platform_gets_one_row_for_each_student_in_its_own_layout() {
    let grade = |name: &str, id: &str, role, value| Grade {
        student: Student {
            name: name.to_owned(),
            canvas_id: Some(id.to_owned()),
            moodle_id: Some(id.to_owned()),
            ..Student::default()
        },
        role: Some(role),
        status: Status::Graded,
        points: Some(Points { value, ci95: None }),
        ..Grade::default()
    };
    let mut book = GradeBook {
        assignment: "Bot (7)".to_owned(),
        out_of: 10.0,
        grades: vec![
            grade("Doe, Sam", "1", Role::Icarus, 8.0),
            Grade { days_late: 2, penalty: 2.0, ..grade("Doe, Sam", "2", Role::Icarus, 1.5) },
            Grade {
                status: Status::Failed,
                reason: "<b>".to_owned(),
                ..grade("=1+1", "3", Role::Icarus, 9.0)
            },
            grade("Doe, Sam", "1", Role::Daedalus, 7.0),
        ],
    };
    assert_eq!(
        book.to_platform_csv(Platform::Canvas).unwrap(),
        "Student,ID,SIS User ID,SIS Login ID,Section,Bot (7)\n    Points Possible,,,,,10\n\
         \"Doe, Sam\",1,,,,7.50\n\"Doe, Sam\",2,,,,0.00\n'=1+1,3,,,,0.00\n"
    );
    let moodle = book.to_platform_csv(Platform::Moodle).unwrap();
    assert_eq!(
        moodle.lines().collect::<Vec<_>>(),
        [
            "Identifier,Full name,Email address,Grade,Maximum Grade,Last modified (grade),Feedback comments",
            "Participant 1,\"Doe, Sam\",,7.50,10,-,Icarus: 8.00 of 10 points. Daedalus: 7.00 of 10 points.",
            "Participant 2,\"Doe, Sam\",,0.00,10,-,1.50 of 10 points. 2 late days cost 2.00 of them.",
            "Participant 3,'=1+1,,0.00,10,-,0 points: &lt;b&gt;.",
        ]
    );
    book.grades[0].status = Status::Pending;
    assert!(book.to_platform_csv(Platform::Canvas).unwrap_err().to_string().contains("no points yet"));
}
