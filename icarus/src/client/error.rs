//! What can go wrong between Icarus and a server.

use std::time::Duration;

use labyrinth_maze::Direction;

use crate::{Contradiction, PlanError};

const HTTPS_HINT: &str = if cfg!(feature = "https") { "" } else { " (https needs the feature `https`)" };

/// Why a game over HTTP could not go on. Text from the server is quoted, with escapes.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ClientError {
    /// The address is no `http://` URL, nor an `https://` one with the feature `https`.
    #[error("{0:?} is no address of a Daedalus: write one such as http://127.0.0.1:8013{HTTPS_HINT}")]
    BadUrl(String),
    /// The server's certificate is not trusted, the server does not speak TLS, or the system has no root certificates.
    #[error(
        "no secure connection to {0} ({1}): check that it speaks https under that name, and that this system \
         trusts its certificate. On Linux, SSL_CERT_FILE can name a file of root certificates"
    )]
    Tls(String, String),
    /// Nothing ever answered at the address.
    #[error("no Daedalus answers at {0} ({1}): start one, or check the address")]
    Absent(String, String),
    /// The connection broke.
    #[error("lost the connection to Daedalus at {0} ({1})")]
    Lost(String, String),
    /// No answer came in time.
    #[error("Daedalus did not answer {0} within {1:?}")]
    Timeout(String, Duration),
    /// The answer is not what the protocol gives.
    #[error("Daedalus answered {path} with status {status} and {body:?}, which is not the protocol")]
    #[non_exhaustive]
    Nonsense {
        /// The request's path.
        path: String,
        /// The answer's status.
        status: u16,
        /// The beginning of the answer's body.
        body: String,
    },
    /// A valid request got an error.
    #[error("Daedalus refused the request: {0:?}")]
    Refused(String),
    /// The server has only the routes of 2015.
    #[error("this Daedalus has no sessions: play on its main routes, one game at a time")]
    NoSessions,
    /// A side that was shown open was a wall.
    #[error("Daedalus contradicts himself: he showed a door going {0}, then called it a wall")]
    FalseDoor(Direction),
    /// Two surveys disagree.
    #[error("Daedalus contradicts himself: {0}")]
    Contradiction(Contradiction),
    /// Icarus has no move.
    #[error(transparent)]
    Plan(#[from] PlanError),
}
