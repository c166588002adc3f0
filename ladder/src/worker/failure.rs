//! Whose fault it is that a submission can't be made ready, and who is told what.

use labyrinth_arena::source::SourceError;

use crate::error::LadderError;

pub(super) enum Failure {
    /// The submission can't be played as it is.
    Refused(Refusal),
    /// The job is tried again.
    Ours(LadderError),
}

#[derive(Clone, Default)]
pub(super) struct Refusal {
    /// For the owner: what went wrong, and what to do.
    pub cause: String,
    /// For the owner: what the build printed. None if no build has failed.
    pub build_log: Option<String>,
    /// For the organiser alone: what would let it run. Only this may name our paths and settings.
    pub organiser_note: Option<String>,
}

impl Refusal {
    /// `cure` says where the program is, and how to show it in the sandbox.
    pub fn missing_program(name: &str, cure: &str) -> Self {
        Self {
            cause: format!(
                "This ladder does not offer the program `{name}`. Use another, or ask the organiser for it."
            ),
            build_log: None,
            organiser_note: Some(format!(
                "It needs the program `{name}`. {cure} to [sandbox] in ladder.toml."
            )),
        }
    }
}

impl Failure {
    pub fn refused(cause: impl ToString) -> Self {
        Self::Refused(Refusal { cause: cause.to_string(), ..Refusal::default() })
    }

    pub fn refused_with_note(cause: String, note: String) -> Self {
        Self::Refused(Refusal { cause, build_log: None, organiser_note: Some(note) })
    }
}

impl From<LadderError> for Failure {
    fn from(error: LadderError) -> Self {
        Self::Ours(error)
    }
}

impl From<SourceError> for Failure {
    fn from(error: SourceError) -> Self {
        match error {
            SourceError::Build { reason, log, mut host_advice, timed_out, .. } => {
                if timed_out {
                    // A tournament has another name for this setting.
                    host_advice = Some("The limit is `build_seconds`".to_owned());
                }
                Self::Refused(Refusal {
                    cause: format!(
                        "It can't be built: {reason}. Read the log, and try `arena check` on its folder."
                    ),
                    build_log: Some(log),
                    organiser_note: host_advice
                        .map(|advice| format!("It can't be built: {reason}. {advice}.")),
                })
            }
            SourceError::Fetch(cause) => Self::refused(format!("The code can't be fetched: {cause}.")),
            error if error.is_entry_fault() => Self::refused(error),
            error => Self::Ours(LadderError::caused_by("the worker failed", error)),
        }
    }
}
