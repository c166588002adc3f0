//! A roster and the submissions of its students, joined into entries.

use std::collections::HashMap;

use super::matching::{Spellings, is_same_name};
use super::{CourseError, Platform, RosterRow, Student};

/// The most students that can be joined with their submissions.
const MAX_STUDENTS: usize = 5000;

/// What one student or team has handed in, according to a download.
#[derive(Clone, Debug, Default)]
pub struct Submission {
    /// What the names of its files say about its author.
    pub student: Student,
    /// The platform that has named its files.
    pub platform: Option<Platform>,
    /// The path of its files, or the address that the student typed in. It is empty if there is neither.
    pub repo: String,
    /// Whether it is marked as late. A mark does not say by how much.
    pub is_late: bool,
}

/// The work of one student or one team.
#[derive(Clone, Debug)]
pub struct ClassEntry {
    /// The name of the team or the student. Students of one name have their IDs after it.
    pub name: String,
    /// Those who get its grade.
    pub students: Vec<Student>,
    /// The row that says where the work is. Its line is 0 if the roster has none.
    pub work: RosterRow,
}

/// All entries of a class, in the order of the roster.
#[derive(Clone, Debug, Default)]
pub struct Class {
    /// One for each team, and for each student without a team.
    pub entries: Vec<ClassEntry>,
    /// What the teacher should look at.
    pub warnings: Vec<String>,
}

impl Class {
    /// Gives each of `submissions` to its student in `rows`, in place of the roster's own repository. One from
    /// somebody else becomes an entry too. It is an error if a submission fits two students, if a student has two,
    /// or if the members of a team name different repositories.
    pub fn join(mut rows: Vec<RosterRow>, submissions: Vec<Submission>) -> Result<Self, CourseError> {
        if rows.len().max(submissions.len()) > MAX_STUDENTS {
            return Err(CourseError::new(format!("a class can have at most {MAX_STUDENTS} students")));
        }
        let (mut class, has_roster) = (Self::default(), !rows.is_empty());
        let owners = owners(&rows, &submissions)?;
        let mut has_submitted = vec![false; rows.len()];
        for (submission, owners) in submissions.into_iter().zip(owners) {
            for &owner in &owners {
                has_submitted[owner] = true;
                give(&mut rows[owner], submission.clone());
            }
            if owners.is_empty() {
                if has_roster {
                    let name = &submission.student.name;
                    class.warnings.push(format!("{name:?} has handed in, but is not in the roster"));
                }
                let mut row = RosterRow { student: submission.student.clone(), ..RosterRow::default() };
                give(&mut row, submission);
                rows.push(row);
                has_submitted.push(true);
            }
        }
        let mut teams = HashMap::new();
        for (row, has_submitted) in rows.into_iter().zip(has_submitted) {
            let next = class.entries.len();
            let place = match &row.team {
                Some(team) => *teams.entry((team.to_lowercase(), row.role.clone())).or_insert(next),
                None => next,
            };
            if place == next {
                let name = row.team.clone().unwrap_or_else(|| row.student.name.clone());
                class.entries.push(ClassEntry { name, students: vec![row.student.clone()], work: row });
            } else {
                class.add_member(place, row, has_submitted)?;
            }
        }
        class.tell_names_apart();
        Ok(class)
    }

    fn add_member(&mut self, place: usize, row: RosterRow, has_submitted: bool) -> Result<(), CourseError> {
        let ClassEntry { name, students, work } = &mut self.entries[place];
        students.push(row.student.clone());
        if work.repo.is_empty() && !row.repo.is_empty() {
            *work = row;
        } else if !row.repo.is_empty() && (&row.repo, &row.subdir) != (&work.repo, &work.subdir) {
            if !has_submitted {
                let cause = format!(
                    "the team {name:?} has another repository on line {}: \
                     give it one, or rename the column if each student hands in",
                    work.line
                );
                return Err(CourseError::on_line(row.line, cause));
            }
            self.warnings.push(format!(
                "the team {name:?} has handed in twice: {} is graded, and {} is not",
                work.repo, row.repo
            ));
        }
        Ok(())
    }

    fn tell_names_apart(&mut self) {
        let id = |entry: &ClassEntry| {
            entry.students[0].identifier().filter(|_| entry.work.team.is_none()).map(str::to_owned)
        };
        let named: Vec<_> = self.entries.iter().map(|entry| (entry.name.clone(), id(entry))).collect();
        for (entry, (name, own_id)) in self.entries.iter_mut().zip(&named) {
            let is_shared = named.iter().any(|(other, other_id)| other == name && other_id != own_id);
            if let Some(id) = own_id.as_ref().filter(|_| is_shared) {
                entry.name = format!("{name} ({id})");
            }
        }
    }
}

/// For each submission, the rows of its student.
fn owners(rows: &[RosterRow], submissions: &[Submission]) -> Result<Vec<Vec<usize>>, CourseError> {
    let (spellings, mut taken, mut owners) = (Spellings::new(rows), HashMap::new(), Vec::new());
    for submission in submissions {
        let Some(first) = spellings.find(submission)? else {
            owners.push(Vec::new());
            continue;
        };
        if let Some(earlier) = taken.insert(first, &submission.repo) {
            return Err(CourseError::new(format!(
                "both {earlier} and {} fit {:?} on line {} of the roster: \
                 remove one, or put each student's ID into the roster and into the file's name",
                submission.repo, rows[first].student.name, rows[first].line
            )));
        }
        owners.push((0..rows.len()).filter(|&row| spellings.is_same_student(row, first)).collect());
    }
    Ok(owners)
}

fn give(row: &mut RosterRow, submission: Submission) {
    let (own, found) = (&mut row.student, submission.student);
    // Files that are named after a team carry the number of any member, or of the team.
    if !row.team.as_deref().is_some_and(|team| is_same_name(team, &found.name)) {
        own.canvas_id = found.canvas_id.clone().or(own.canvas_id.take());
        own.moodle_id = found.moodle_id.or(own.moodle_id.take());
    }
    own.canvas_upload = found.canvas_upload;
    if !submission.repo.is_empty() && submission.repo != row.repo {
        (row.repo, row.git_ref, row.subdir) = (submission.repo, None, None);
    }
    // With a time, the days can be counted.
    if submission.is_late && row.handed_in.is_none() {
        row.days_late = row.days_late.or(Some(1));
    }
}
