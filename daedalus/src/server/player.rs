//! Who plays on the main routes, which have no session name to tell.

use axum::http::{HeaderMap, header};
use labyrinth_protocol::PLAYER_HEADER;

use super::error::ApiError;

pub(super) const MAX_NAME_CHARS: usize = 100;
pub(super) const UNNAMED: &str = "unnamed";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Player {
    /// The bot gave this name.
    Named(String),
    /// The bot gave no name. This one is from its HTTP library, which other bots may use too.
    Guessed(String),
}

impl Player {
    pub(super) fn from_headers(headers: &HeaderMap) -> Result<Self, ApiError> {
        let text = |name: &str| {
            let value = String::from_utf8_lossy(headers.get(name)?.as_bytes());
            Some(value.trim().to_owned()).filter(|value| !value.is_empty())
        };
        if let Some(name) = text(PLAYER_HEADER) {
            check_name(&name)?;
            return Ok(Self::Named(name));
        }
        // `curl/8.5.0` becomes `curl`.
        let agent = text(header::USER_AGENT.as_str()).unwrap_or_default();
        let product: String =
            agent.chars().take_while(|&letter| letter != '/').take(MAX_NAME_CHARS).collect();
        Ok(Self::Guessed(if product.is_empty() { UNNAMED.to_owned() } else { product }))
    }
}

pub(super) fn check_name(name: &str) -> Result<(), ApiError> {
    if name.chars().count() > MAX_NAME_CHARS { Err(ApiError::NameTooLong) } else { Ok(()) }
}
