//! The life of a submission, an entry and a season.
//!
//! Only decisions and events are stored, each in one place. The transitions here change them, and
//! every state that a page shows is worked out from them. Nothing here reads a clock or a database.
//!
//! The laws, which `tests.rs` checks after each step of random histories:
//!
//! 1. A decision holds until its maker undoes it.
//! 2. A deadline moves only while the season is open, and late work never plays its final.
//! 3. The organiser can always bring a final to its end, and a finished season never changes.
//! 4. A state is true.
//! 5. A version that fails replaces nothing.
//! 6. An action that is sent twice happens once.
//! 7. An assignment grades each student's last good hand-in for it, and nothing else. A hand-in plays
//!    nowhere else. It is taken only from a student of the course who still has time.
//! 8. What was graded outlasts its account, and keeps the name taken.
//!
//! An assignment departs from laws 2 and 3 in one way: a hand-in that it has taken joins its final at any
//! time, in the place of that student's earlier one. The organiser can also change its marking, or drop a student.

mod assignment;
mod career;
mod entry;
mod season;
mod submission;
#[cfg(test)]
mod tests;

pub(crate) use assignment::{Assignment, Extension, MAZE_FILE, Marking, Terms};
pub(crate) use career::{Career, Enrolment};
pub(crate) use entry::{Decisions, Entry, Place};
pub(crate) use season::{Finalist, Season, SeasonState};
pub(crate) use submission::{Stage, State, Submission};

/// Why a transition changed nothing. The message is for whoever asked for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("That no longer exists.")]
    Gone,
    #[error("It is not waiting to be built.")]
    NotPending,
    #[error("It is not run again, since its owner has withdrawn it. Only the owner can bring it back.")]
    Withdrawn,
    #[error("The organiser has disabled this entry. It does not play until the organiser enables it.")]
    Disabled,
    #[error("It is not run again, since a newer version has replaced it. Its owner can go back to it.")]
    Replaced,
    #[error("That submission never gave a version of this bot. Choose one from the bot's page.")]
    NoSuchVersion,
    #[error("Its code is no longer kept. Submit it again.")]
    CodeIsGone,
    #[error("Only an open season's deadline can move. This one stays as it is.")]
    NotOpen,
    #[error("That deadline has passed. Choose a later one.")]
    PastDeadline,
    #[error("The season is not waiting for its final to begin.")]
    NotWaiting,
    #[error("The final is not being played, so its finalists stay as they are.")]
    NotPlaying,
    #[error("A built-in can't be dropped, since the ranks are measured against it.")]
    Builtin,
    #[error("The finalists changed while the final was ranked.")]
    FinalistsChanged,
    #[error("A finished season can't be cancelled. It can be deleted.")]
    Finished,
    #[error("The season is cancelled, so it stays as it is.")]
    Cancelled,
    #[error("That season is no assignment of a course.")]
    NoAssignment,
    #[error(
        "That is no assignment of your courses. Join with the link from your teacher. Any other season takes what is on the open ladder."
    )]
    NotEnrolled,
    #[error("This assignment takes no more work from you. Ask the course's staff for an extension.")]
    TooLate,
    #[error("This assignment asks for the other role. Its page says what to hand in.")]
    OtherRole,
    #[error("An extension must end after the class's deadline. Choose a later time.")]
    NoExtension,
    #[error("Nobody can be both student and staff in one course. Use another account.")]
    StudentAndStaff,
    #[error("Your account is already in this course, so this link is another student's. It was not used.")]
    AlreadyJoined,
    #[error(
        "Students of this course share a name, and the file has no ID that tells which is which. Add a column `id` or `email`."
    )]
    Namesakes,
}
