//! The public ladder, through its commands, pages and API.

/// Makes two tests of each function, which takes a `Backend`.
macro_rules! on_both_databases {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            use crate::ladder::support::Backend;

            #[test]
            #[ignore = "needs bubblewrap, git and Python"]
            fn sqlite() {
                super::$test(Backend::Sqlite);
            }

            #[test]
            #[ignore = "needs PostgreSQL, bubblewrap, git and Python"]
            fn postgres() {
                super::$test(Backend::Postgres);
            }
        }
    )*};
}

mod accounts;
#[cfg(target_os = "linux")]
mod blocking;
mod courses;
mod database;
mod decisions;
#[cfg(target_os = "linux")]
mod disk;
mod fairness;
mod forms;
mod house;
mod leaks;
mod newcomers;
#[cfg(target_os = "linux")]
mod other_programs;
mod recovery;
mod runs;
mod seasons;
mod sources;
mod submissions;
pub mod support;
mod visitor;
