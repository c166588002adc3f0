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

mod career;
mod entry;
mod season;
mod submission;
#[cfg(test)]
mod tests;

pub(crate) use career::Career;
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
}
