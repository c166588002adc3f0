//! The ids of stored rows. Each table has its own type, so that one can't be taken for another.

use serde::{Deserialize, Serialize};

macro_rules! id_types {
    ($($(#[$doc:meta])* $name:ident),* $(,)?) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Serialize, Deserialize, utoipa::ToSchema)]
        pub struct $name(pub i64);

        crate::store::stored_as_integer!($name);

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.0.fmt(f)
            }
        }
    )*};
}

id_types! {
    /// The number of an account.
    AccountId,
    /// The number of a board: the rules and the seed of the open ladder, or of one final.
    BoardId,
    /// The number of a course.
    CourseId,
    /// The number of one version of one bot, or of a built-in.
    EntryId,
    /// The number of a practice run.
    RunId,
    /// The number of a season.
    SeasonId,
    /// The number of one row of a roster.
    StudentId,
    /// The number of a submission on its ladder. A later submission has a higher one.
    SubmissionId,
}
