//! A list of students, as a spreadsheet, Canvas or Moodle saves it.

mod layout;
mod table;

use labyrinth_plumbing::decode_text;

use super::links::first_address;
use super::{CourseError, Moment, Platform, Student};
use layout::Layout;
use table::{DELIMITERS, Line, simplified, split};

/// A title may stand above the headings, in this many lines at most.
const MAX_TITLE_LINES: usize = 100;
const MAX_COLUMNS: usize = 2000;

/// The headings that the teacher chose. Without one, the likeliest column is taken.
#[derive(Clone, Debug, Default)]
pub struct RosterColumns {
    /// The heading of the names.
    pub name: Option<String>,
    /// The heading of the repositories.
    pub repo: Option<String>,
}

/// The students of a class, in the order of their file.
#[derive(Clone, Debug, Default)]
pub struct Roster {
    /// One for each student.
    pub rows: Vec<RosterRow>,
    /// The platform that saved the file, if its headings show that.
    pub platform: Option<Platform>,
    /// Whether it has a column of repositories.
    pub has_repos: bool,
    /// Which columns were taken for what, in words that can follow "with".
    pub columns_used: String,
    /// The headings of all assignments in a grade book of Canvas, each with its full marks.
    pub assignments: Vec<(String, Option<f64>)>,
    /// The heading of the assignment to be graded, if just one of those has no grades yet.
    pub assignment: Option<String>,
    /// The full marks of that assignment, or of Moodle's worksheet.
    pub out_of: Option<f64>,
}

/// One student's line of a [`Roster`].
#[derive(Clone, Debug, Default)]
pub struct RosterRow {
    /// The number of the line, counted from 1.
    pub line: u64,
    /// Who it is about.
    pub student: Student,
    /// The name of the team with which the student hands in.
    pub team: Option<String>,
    /// The address or the path of the student's work. It is empty if there is none.
    pub repo: String,
    /// The branch, tag or commit to take from the repository.
    pub git_ref: Option<String>,
    /// The folder of the repository that holds the work.
    pub subdir: Option<String>,
    /// The cell of the column `role`, which need not name a side of the game.
    pub role: Option<String>,
    /// When the work was handed in.
    pub handed_in: Option<Moment>,
    /// By how many days the work was late, if the roster says so.
    pub days_late: Option<u32>,
    /// Whether those days allow for the teacher's decisions, so that the deadline of the class must not change them.
    pub is_lateness_settled: bool,
}

impl Roster {
    /// The size of the largest file that is read.
    pub const MAX_BYTES: usize = 10 << 20;

    /// Reads a CSV with commas, semicolons or tabs, in any usual encoding. It needs a column of names.
    ///
    /// Lines above the headings are skipped, and so are the lines of Canvas that are no students.
    pub fn read(bytes: &[u8], chosen: &RosterColumns) -> Result<Self, CourseError> {
        if bytes.len() > Self::MAX_BYTES {
            return Err(CourseError::new("a roster can be at most 10 MiB"));
        }
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            return Err(CourseError::new("it is a workbook or an archive: save the roster as CSV"));
        }
        let text = decode_text(bytes).replace("\r\n", "\n").replace('\r', "\n");
        let tables = DELIMITERS.map(|delimiter| split(&text, delimiter));
        let Some((layout, lines)) = find_layout(&tables, chosen) else {
            return Err(CourseError::new(
                "no line has the headings that are needed: call the columns `name` and `repo`, \
                 or give --name-column and --repo-column",
            ));
        };
        let spans_lines = |line: &&Line| line.cells.iter().any(|cell| cell.contains('\n'));
        if let Some(line) = lines.iter().rfind(spans_lines).filter(|_| text.matches('"').count() % 2 == 1) {
            let cause = "a quote is not closed, so the rows below it would be lost: close it";
            return Err(CourseError::on_line(line.number, cause));
        }
        Self::of_lines(&layout, lines)
    }

    fn of_lines(layout: &Layout, lines: &[Line]) -> Result<Self, CourseError> {
        let students: Vec<_> = lines.iter().filter(|line| is_student(layout, line)).collect();
        let Some(first) = students.first() else {
            return Err(CourseError::new("it has headings, and no student below them"));
        };
        let mut roster = Self {
            rows: students.iter().map(|line| read_row(layout, line)).collect::<Result<_, _>>()?,
            platform: layout.platform,
            has_repos: layout.repo.is_some(),
            columns_used: layout.describe(),
            out_of: first_filled(first, &layout.out_of).and_then(|cell| positive_number(&cell)),
            ..Self::default()
        };
        let points_possible = lines.iter().find(|line| is_points_possible(line));
        let mut ungraded = Vec::new();
        for (column, heading) in layout.headings.iter().enumerate() {
            if layout.platform == Some(Platform::Canvas) && is_assignment(heading) {
                let out_of = points_possible.and_then(|line| positive_number(line.cell(column)));
                roster.assignments.push((heading.clone(), out_of));
                if students.iter().all(|line| line.cell(column).is_empty()) {
                    ungraded.push((heading, out_of));
                }
            }
        }
        if let [(heading, out_of)] = ungraded[..] {
            (roster.assignment, roster.out_of) = (Some(heading.clone()), out_of);
        }
        Ok(roster)
    }
}

/// The likeliest reading of the file, and the lines below its headings.
fn find_layout<'a>(tables: &'a [Vec<Line>], chosen: &RosterColumns) -> Option<(Layout, &'a [Line])> {
    let mut readings = Vec::new();
    for lines in tables {
        for (index, line) in lines.iter().enumerate().take(MAX_TITLE_LINES) {
            if line.cells.len() <= MAX_COLUMNS {
                let layout = Layout::of_headings(&line.cells, chosen);
                readings.extend(layout.map(|layout| (layout, &lines[index + 1..])));
            }
        }
    }
    let is_pair = |line: &Line| matches!(&line.cells[..], [_, repo] if repo.contains(['/', ':']));
    let pairs = tables.iter().find(|lines| !lines.is_empty() && lines.iter().all(is_pair));
    if let Some(lines) = pairs.filter(|_| chosen.name.is_none() && chosen.repo.is_none()) {
        readings.push((Layout::of_pairs(), lines));
    }
    // A title can hold a word such as "Group", but the real headings fill more columns.
    readings.into_iter().rev().max_by_key(|(layout, _)| {
        (layout.repo.is_some(), layout.headings.iter().filter(|name| !name.starts_with("column ")).count())
    })
}

/// Canvas has a line on how grades are posted, one with full marks, and a test student without a school's ID.
fn is_student(layout: &Layout, line: &Line) -> bool {
    let is_test_student = ["Student, Test", "Test Student"]
        .contains(&name(layout, line).as_deref().unwrap_or(""))
        && first_filled(line, &layout.id).is_none();
    let is_nameless = line.cell(0).is_empty() && first_filled(line, &layout.canvas_id).is_none();
    !is_points_possible(line)
        && !(layout.platform == Some(Platform::Canvas) && (is_nameless || is_test_student))
}

fn is_points_possible(line: &Line) -> bool {
    line.cell(0) == "Points Possible"
}

/// Canvas puts the number of an assignment after its title, as in `Maze bot (4711)`.
fn is_assignment(heading: &str) -> bool {
    heading
        .strip_suffix(')')
        .and_then(|rest| rest.rsplit_once(" ("))
        .is_some_and(|(_, id)| id.parse::<u64>().is_ok())
}

fn positive_number(cell: &str) -> Option<f64> {
    let cell = if cell.contains('.') { cell.replace(',', "") } else { cell.replace(',', ".") };
    cell.parse().ok().filter(|number: &f64| number.is_finite() && *number > 0.0)
}

fn first_filled(line: &Line, columns: &[usize]) -> Option<String> {
    columns.iter().map(|&column| line.cell(column)).find(|cell| !cell.is_empty()).map(str::to_owned)
}

fn name(layout: &Layout, line: &Line) -> Option<String> {
    let join = |columns: &Vec<usize>| {
        columns.iter().map(|&column| line.cell(column)).collect::<Vec<_>>().join(" ").trim().to_owned()
    };
    layout.names.iter().map(join).find(|name| !name.is_empty())
}

fn read_row(layout: &Layout, line: &Line) -> Result<RosterRow, CourseError> {
    let error = |cause: &str| CourseError::on_line(line.number, cause);
    if line.cells.iter().skip(layout.headings.len()).any(|cell| !cell.is_empty()) {
        return Err(error("it has more cells than there are headings: put a cell with a comma in quotes"));
    }
    let under = |columns: &[usize]| first_filled(line, columns);
    let student = Student {
        name: name(layout, line).ok_or_else(|| error("it has no name"))?,
        id: under(&layout.id),
        email: under(&layout.email),
        canvas_id: under(&layout.canvas_id),
        // The cell is such as "Participant 11".
        moodle_id: under(&layout.moodle_id).map(|cell| cell.chars().filter(char::is_ascii_digit).collect()),
        canvas_upload: None,
        columns: other_columns(layout, line),
    };
    let status = under(&layout.status).unwrap_or_default();
    // Moodle then counts from the end of the extension.
    let has_extension = status.contains("Extension granted");
    let days_late = match under(&layout.days_late) {
        Some(cell) => Some(cell.parse().map_err(|_| error(&format!("{cell:?} is no whole number of days")))?),
        None => late_days_in_status(&status).or(has_extension.then_some(0)),
    };
    let handed_in = match under(&layout.handed_in).map(|cell| cell.parse()) {
        // Moodle writes "-" for no time, and a site can choose its own form of dates.
        Some(Err(_)) if layout.platform == Some(Platform::Moodle) => None,
        time => time.transpose().map_err(|cause| CourseError::on_line(line.number, cause))?,
    };
    Ok(RosterRow {
        line: line.number,
        student,
        team: under(&layout.team),
        repo: layout.repo.map(|column| repo(&layout.headings[column], line.cell(column))).unwrap_or_default(),
        git_ref: under(&layout.git_ref),
        subdir: under(&layout.subdir),
        role: under(&layout.role),
        handed_in,
        days_late,
        is_lateness_settled: has_extension || under(&layout.days_late).is_some(),
    })
}

/// What a student typed into Moodle must be an address. A path could name the work of a classmate.
fn repo(heading: &str, cell: &str) -> String {
    match simplified(heading) == "onlinetext" || cell.contains('<') {
        true => first_address(cell).unwrap_or_default(),
        false => cell.to_owned(),
    }
}

fn other_columns(layout: &Layout, line: &Line) -> Vec<(String, String)> {
    let mut columns = Vec::new();
    for (column, heading) in layout.headings.iter().enumerate() {
        // The grades have a column `name` of their own.
        let is_plain_name = layout.names[0] == [column] && simplified(heading) == "name";
        let is_padding = heading.starts_with("column ") && line.cell(column).is_empty();
        if !is_plain_name && !is_padding {
            columns.push((heading.clone(), line.cell(column).to_owned()));
        }
    }
    columns
}

/// The days begun in Moodle's "Submitted for grading - 2 days 3 hours late".
fn late_days_in_status(status: &str) -> Option<u32> {
    let words: Vec<_> = status.split_whitespace().collect();
    let end = words.iter().position(|&word| word == "late")?;
    let mut seconds = 0;
    for pair in words[..end].windows(2) {
        let unit = match pair[1].trim_end_matches('s') {
            "year" => 365 * 24 * 3600,
            "day" => 24 * 3600,
            "hour" => 3600,
            "min" => 60,
            _ => 1,
        };
        seconds += unit * pair[0].parse::<u16>().map_or(0, i64::from);
    }
    Some(super::days_late(seconds, 0).max(1))
}
