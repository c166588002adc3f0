//! Finding the student of a roster whom a submission is from. A doubt is an error, since it could swap two grades.

use unicode_normalization::UnicodeNormalization;

use super::{CourseError, Platform, RosterRow, Submission};

/// No real name has more words.
const MAX_WORDS: usize = 12;

/// The forms in which file names can spell the students of a roster.
pub(super) struct Spellings<'a> {
    rows: &'a [RosterRow],
    /// For each row, its name beginning with each of its words: Canvas puts the last name first.
    names: Vec<Vec<String>>,
    /// For each row, its numbers, logins and mail addresses.
    identifiers: Vec<Vec<String>>,
}

impl<'a> Spellings<'a> {
    pub(super) fn new(rows: &'a [RosterRow]) -> Self {
        Self {
            rows,
            names: rows.iter().map(|row| rotations(&row.student.name)).collect(),
            identifiers: rows.iter().map(identifiers).collect(),
        }
    }

    /// The index of the row that `submission` is from, or of the first row of its team.
    pub(super) fn find(&self, submission: &Submission) -> Result<Option<usize>, CourseError> {
        let student = &submission.student;
        let words = words(&student.name);
        let name = words.concat();
        let rows_where = |is_wanted: &dyn Fn(usize) -> bool| -> Vec<usize> {
            (0..self.rows.len()).filter(|&row| is_wanted(row)).collect()
        };
        // This comes first, since Moodle gives a team's folder the number of the team, which a student can have too.
        let in_team =
            rows_where(&|row| self.rows[row].team.as_deref().is_some_and(|team| is_same_name(team, &name)));
        if let Some(&first) = in_team.first() {
            return Ok(Some(first));
        }
        let with_platform_id = rows_where(&|row| {
            let own = &self.rows[row].student;
            (own.canvas_id.is_some() && own.canvas_id == student.canvas_id)
                || (own.moodle_id.is_some() && own.moodle_id == student.moodle_id)
        });
        if let Some(&first) = with_platform_id.first() {
            return Ok(Some(first));
        }

        // Two accounts in Canvas are two people. Moodle's numbers are new for each assignment.
        let is_possible =
            |row: usize| student.canvas_id.is_none() || self.rows[row].student.canvas_id.is_none();
        let clues = match submission.platform {
            Some(Platform::Canvas | Platform::Moodle) => student.identifier().map(key).into_iter().collect(),
            None => runs(&words),
        };
        let by_name = rows_where(&|row| {
            is_possible(row) && self.names[row].iter().any(|own| *own == name || clues.contains(own))
        });
        let by_id = rows_where(&|row| {
            is_possible(row) && self.identifiers[row].iter().any(|own| clues.contains(own))
        });
        let by_both = rows_where(&|row| by_name.contains(&row) && by_id.contains(&row));
        let by_whole_name = rows_where(&|row| {
            is_possible(row) && (self.names[row].contains(&name) || self.identifiers[row].contains(&name))
        });
        // A participant's number in Moodle is in no other list, so alone it proves nothing.
        let by_id = if submission.platform == Some(Platform::Moodle) { Vec::new() } else { by_id };
        let surest = if by_whole_name.len() == 1 { &by_whole_name } else { &by_both };
        let Some(rows) = [surest, &by_whole_name, &by_name, &by_id].into_iter().find(|rows| !rows.is_empty())
        else {
            return Ok(None);
        };
        match rows.iter().find(|&&row| !self.is_same_student(row, rows[0])) {
            None => Ok(Some(rows[0])),
            Some(&other) => Err(CourseError::new(format!(
                "the hand-in of {:?}{} fits both line {} and line {} of the roster: \
                 use the platform's own roster, or put the student's ID into both",
                student.name,
                student.identifier().map(|id| format!(" ({id})")).unwrap_or_default(),
                self.rows[rows[0]].line,
                self.rows[other].line
            ))),
        }
    }

    /// A student can have one row for each role.
    pub(super) fn is_same_student(&self, one: usize, other: usize) -> bool {
        let [first, second] = [one, other].map(|row| &self.rows[row]);
        let [one_id, other_id] = [first, second].map(|row| (&row.student.name, row.student.identifier()));
        one == other || (one_id == other_id && first.role != second.role)
    }
}

/// The words of `text` in lower case and without accents.
fn words(text: &str) -> Vec<String> {
    let letters = text.nfkd().filter(|&letter| !unicode_normalization::char::is_combining_mark(letter));
    let plain = letters.collect::<String>().to_lowercase();
    plain
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

pub(super) fn is_same_name(one: &str, other: &str) -> bool {
    key(one) == key(other)
}

fn key(text: &str) -> String {
    words(text).concat()
}

fn rotations(name: &str) -> Vec<String> {
    let words = words(name);
    (0..words.len().min(MAX_WORDS))
        .map(|start| [&words[start..], &words[..start]].concat().concat())
        .collect()
}

/// Every series of neighbouring words, joined. One of them is the student in `hw2-ada-lovelace`.
fn runs(words: &[String]) -> Vec<String> {
    (1..=words.len().min(MAX_WORDS))
        .flat_map(|length| words.windows(length))
        .map(<[String]>::concat)
        .collect()
}

fn identifiers(row: &RosterRow) -> Vec<String> {
    let student = &row.student;
    let is_login = |heading: &str| key(heading).contains("login") || key(heading).contains("username");
    let logins =
        student.columns.iter().filter(|(heading, _)| is_login(heading)).map(|(_, login)| login.as_str());
    let mailbox = student.email.as_deref().and_then(|email| email.split('@').next());
    let own = [&student.id, &student.canvas_id, &student.email].into_iter().filter_map(Option::as_deref);
    own.chain(mailbox).chain(logins).map(key).filter(|key| !key.is_empty()).collect()
}
