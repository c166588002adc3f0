//! The public ladder: a site where anyone submits a bot, and workers that play it against everyone.
//!
//! The site's scheduler works out from the database what is left to do, and keeps the queue filled.
//! Workers take tasks from the queue and store their results. The site ranks those, off the path of
//! any request. Nothing lives in memory alone, so each part can be killed at any moment.

mod backup;
mod client;
mod clock;
mod error;
mod grades;
mod health;
mod ids;
mod ladder;
mod life;
mod password_reset;
mod queue;
mod runs;
mod scheduler;
mod secret;
mod settings;
mod site;
mod source;
mod standings;
mod store;
mod upkeep;
mod worker;

pub use backup::{backup, restore};
pub use client::{Client, Progress, Receipt};
pub use error::LadderError;
pub use ids::{SeasonId, SubmissionId};
pub use ladder::Ladder;
pub use password_reset::password_reset_link;
pub use store::Location;
pub use worker::Workers;
