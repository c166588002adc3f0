//! A student, and the platforms that know them.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A learning platform whose downloads can be read, and whose grade book can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platform {
    /// Canvas, by Instructure.
    Canvas,
    /// Moodle.
    Moodle,
}

impl fmt::Display for Platform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Canvas => "Canvas",
            Self::Moodle => "Moodle",
        })
    }
}

/// One person who gets a grade. All of it is private to the student and the staff.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Student {
    /// The name as the roster or the download spells it. Two students can have the same.
    pub name: String,
    /// The school's own number for the student.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// The student's mail address.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub email: Option<String>,
    /// The number of the student's account in Canvas.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub canvas_id: Option<String>,
    /// The number that Moodle gives the student as a participant of one assignment.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moodle_id: Option<String>,
    /// How the name of one of the student's files begins in Canvas's download, such as `doesam_102_5501`.
    /// Canvas hands out feedback by the two numbers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub canvas_upload: Option<String>,
    /// The headings and values of the student's row in the roster, in its order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<(String, String)>,
}

impl Student {
    /// The first of the student's numbers and addresses, which tells two students of one name apart.
    pub fn identifier(&self) -> Option<&str> {
        [&self.canvas_id, &self.moodle_id, &self.id, &self.email].into_iter().find_map(Option::as_deref)
    }

    /// The student's cell in the roster's column with exactly this heading.
    pub fn column(&self, heading: &str) -> Option<&str> {
        self.columns.iter().find(|(own, _)| own == heading).map(|(_, value)| value.as_str())
    }
}
