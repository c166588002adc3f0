//! Grades as CSV: our own table, and the files that Canvas and Moodle import.

use std::collections::HashMap;

use super::{CourseError, Grade, Platform, Student};

/// Scripts may read these by position, and the roster's columns right after them.
const FIRST_HEADINGS: [&str; 11] =
    ["name", "role", "rank", "mean", "ci95", "games", "unsolved", "faults", "audit", "commit", "ms_per_move"];
const LAST_HEADINGS: [&str; 13] = [
    "rank_range",
    "points",
    "points_ci95",
    "out_of",
    "house_mean",
    "days_late",
    "penalty",
    "status",
    "reason",
    "entry",
    "student_id",
    "version",
    "version_time",
];
/// Canvas takes the file only if it begins with these columns.
const CANVAS_HEADINGS: [&str; 5] = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"];
/// Those of the offline grading worksheet. Moodle needs the identifier, the grade and the time of the last grade.
const MOODLE_HEADINGS: [&str; 7] = [
    "Identifier",
    "Full name",
    "Email address",
    "Grade",
    "Maximum Grade",
    "Last modified (grade)",
    "Feedback comments",
];

/// The grades of one assignment.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GradeBook {
    /// The heading of the assignment's column in Canvas, such as `Maze bot (4711)`.
    pub assignment: String,
    /// Full marks.
    pub out_of: f64,
    /// A row for each student and each role that the student plays.
    pub grades: Vec<Grade>,
}

/// One student's grades in all roles.
struct Total<'a> {
    student: &'a Student,
    grades: Vec<&'a Grade>,
}

impl GradeBook {
    /// A table with a row for each grade, which has the results, the roster's columns and the points.
    pub fn to_csv(&self) -> String {
        let mut own_headings: Vec<&str> = Vec::new();
        for (heading, _) in self.grades.iter().flat_map(|grade| &grade.student.columns) {
            if !own_headings.contains(&heading.as_str()) {
                own_headings.push(heading);
            }
        }
        let mut headings: Vec<_> = FIRST_HEADINGS.map(str::to_owned).into();
        for heading in &own_headings {
            let is_taken = FIRST_HEADINGS.iter().any(|ours| ours.eq_ignore_ascii_case(heading))
                || LAST_HEADINGS.contains(heading);
            headings.push(if is_taken { format!("roster_{heading}") } else { csv_text(heading) });
        }
        headings.extend(LAST_HEADINGS.map(str::to_owned));
        let rows = self.grades.iter().map(|grade| self.row(grade, &own_headings));
        table([headings].into_iter().chain(rows))
    }

    /// The file that the grade book of `platform` imports. A student with two roles gets the mean of both.
    ///
    /// It is an error if a grade is pending, or if Moodle could recognise none of the students.
    pub fn to_platform_csv(&self, platform: Platform) -> Result<String, CourseError> {
        if let Some(pending) = self.grades.iter().find(|grade| grade.final_points().is_none()) {
            return Err(CourseError::new(format!(
                "{:?} has no points yet: {}",
                pending.entry, pending.reason
            )));
        }
        let totals = self.totals();
        match platform {
            Platform::Canvas => Ok(self.for_canvas(&totals)),
            Platform::Moodle => self.for_moodle(&totals),
        }
    }

    fn row(&self, grade: &Grade, own_headings: &[&str]) -> Vec<String> {
        let mut row = vec![
            csv_text(&grade.student.name),
            grade.role.map_or("", |role| role.word()).to_owned(),
            grade.rank.map(|rank| rank.to_string()).unwrap_or_default(),
            number(grade.mean, 4),
            number(grade.ci95, 4),
            grade.games.to_string(),
            grade.unsolved.to_string(),
            csv_text(&grade.faults),
            csv_text(&grade.audit),
            csv_text(&grade.commit),
            number(grade.ms_per_move, 4),
        ];
        row.extend(own_headings.iter().map(|heading| optional_text(grade.student.column(heading))));
        row.extend([
            // A spreadsheet would take "2-4" for a date.
            grade.rank_range.map(|[best, worst]| format!("{best} to {worst}")).unwrap_or_default(),
            number(grade.final_points(), 2),
            number(grade.points.and_then(|points| points.ci95), 2),
            self.out_of.to_string(),
            number(grade.house_mean, 4),
            grade.days_late.to_string(),
            number(Some(grade.penalty), 2),
            grade.status.word().to_owned(),
            csv_text(&grade.reason),
            csv_text(&grade.entry),
            optional_text(grade.student.identifier()),
            csv_text(&grade.version),
            csv_text(&grade.version_time),
        ]);
        row
    }

    fn totals(&self) -> Vec<Total<'_>> {
        let (mut totals, mut places) = (Vec::new(), HashMap::new());
        for grade in &self.grades {
            let student = &grade.student;
            // Two students of one name, without any number, still have entries of their own.
            let key = (&student.name, student.identifier().unwrap_or(&grade.entry));
            let place = *places.entry(key).or_insert(totals.len());
            if place == totals.len() {
                totals.push(Total { student, grades: Vec::new() });
            }
            totals[place].grades.push(grade);
        }
        totals
    }

    fn for_canvas(&self, totals: &[Total<'_>]) -> String {
        let mut rows = vec![Vec::from(CANVAS_HEADINGS.map(str::to_owned))];
        rows[0].push(csv_text(&self.assignment));
        rows.push(
            ["    Points Possible", "", "", "", "", &self.out_of.to_string()].map(str::to_owned).into(),
        );
        for total in totals {
            let student = total.student;
            // Canvas tries these from left to right, and the name last.
            rows.push(vec![
                csv_text(&student.name),
                optional_text(student.canvas_id.as_deref().or(student.column("ID"))),
                optional_text(student.id.as_deref()),
                optional_text(student.column("SIS Login ID").or(student.email.as_deref())),
                optional_text(student.column("Section")),
                total.points(),
            ]);
        }
        table(rows)
    }

    fn for_moodle(&self, totals: &[Total<'_>]) -> Result<String, CourseError> {
        if !totals.iter().any(|total| total.student.moodle_id.is_some() || total.student.email.is_some()) {
            return Err(CourseError::new(
                "Moodle needs each student's participant number or mail address: \
                 begin with its download, or with its grading worksheet as the roster",
            ));
        }
        let mut rows = vec![Vec::from(MOODLE_HEADINGS.map(str::to_owned))];
        for total in totals {
            let student = total.student;
            rows.push(vec![
                student
                    .moodle_id
                    .as_ref()
                    .map(|id| csv_text(&format!("Participant {id}")))
                    .unwrap_or_default(),
                csv_text(&student.name),
                optional_text(student.email.as_deref()),
                total.points(),
                self.out_of.to_string(),
                "-".to_owned(),
                csv_text(&html_text(&total.explanation(self.out_of))),
            ]);
        }
        Ok(table(rows))
    }
}

impl Total<'_> {
    fn points(&self) -> String {
        let sum: f64 = self.grades.iter().filter_map(|grade| grade.final_points()).sum();
        number(Some(sum / self.grades.len() as f64), 2)
    }

    fn explanation(&self, out_of: f64) -> String {
        let explain = |grade: &&Grade| match grade.role.filter(|_| self.grades.len() > 1) {
            Some(role) => format!("{}: {}", role.title(), grade.explanation(out_of)),
            None => grade.explanation(out_of),
        };
        self.grades.iter().map(explain).collect::<Vec<_>>().join(" ")
    }
}

fn table(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row).expect("all rows have the same length");
    }
    String::from_utf8(writer.into_inner().expect("memory can be written to")).expect("all cells are text")
}

/// A user's text as the cell of a CSV. An apostrophe in front keeps a spreadsheet from running it as a formula.
pub fn csv_text(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("{guard}{}", labyrinth_plumbing::one_line(text))
}

fn optional_text(value: Option<&str>) -> String {
    value.map(csv_text).unwrap_or_default()
}

/// Moodle shows a comment as HTML.
fn html_text(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn number(number: Option<f64>, decimals: usize) -> String {
    number.map(|number| format!("{number:.decimals$}")).unwrap_or_default()
}
