//! What a course needs besides games: who the students are, what their results are worth, and grade books.
//!
//! Nothing here reads or writes a file, so a tournament and a ladder share it.
//!
//! ```
//! use labyrinth_arena::course::{HouseScore, Scale, standard_score};
//! use labyrinth_rules::Role;
//!
//! let better_than_adaptive = HouseScore { mean: 49.0, ci95: Some(0.5) };
//! let points = Scale::default().points(Role::Icarus, better_than_adaptive, standard_score)?;
//! assert_eq!(points.value, 100.0);
//! # Ok::<(), labyrinth_arena::course::CourseError>(())
//! ```

mod class;
mod grade;
mod grade_book;
mod item_name;
mod late;
mod links;
mod matching;
mod moment;
mod roster;
mod scale;
mod student;

pub use class::{Class, ClassEntry, Submission};
pub use grade::{Grade, Status};
pub use grade_book::{GradeBook, csv_text};
pub(crate) use item_name::{PlatformItem, plain_submission, without_repeat_number};
pub use late::{LatePenalty, days_late};
pub(crate) use links::first_address;
pub use moment::Moment;
pub use roster::{Roster, RosterColumns, RosterRow};
pub use scale::{HouseScore, Points, STANDARD_SUITE, Scale, standard_score};
pub use student::{Platform, Student};

/// Why a roster, a setting or a grade book can't be used. The text is for the teacher, and may quote users' text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct CourseError(String);

impl CourseError {
    pub(crate) fn new(cause: impl ToString) -> Self {
        Self(cause.to_string())
    }

    fn on_line(line: u64, cause: impl std::fmt::Display) -> Self {
        Self(format!("line {line}: {cause}"))
    }
}
