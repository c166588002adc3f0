//! Submits to a ladder, and follows the submission.

use std::sync::Arc;
use std::time::Duration;

use serde::de::DeserializeOwned;
use ureq::http::{Response, header};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};
use url::Url;

use crate::error::{LadderError, Result};
use crate::ids::{SeasonId, SubmissionId};
use crate::life::State;
use crate::site::api::Submitted;
use crate::site::error::ErrorBody;
use crate::site::status::{Placing, SubmissionStatus};

const TIMEOUT: Duration = Duration::from_secs(180);

/// A client of one ladder's API. Its methods block.
pub struct Client {
    agent: Agent,
    site: String,
    authorization: String,
}

/// A ladder's answer to an upload.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Receipt {
    /// The id of the new submission.
    pub id: SubmissionId,
    /// The site's reminder, if the upload entered the open ladder while an assignment is waiting.
    pub note: Option<String>,
}

/// How far a submission has come. The texts come from the site.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The state, any ranks, and what it waits for.
    pub summary: String,
    /// Whether nothing is left to wait for.
    pub is_over: bool,
    /// If it has failed or will not be played: why, and what to do.
    pub failure: Option<String>,
}

#[allow(
    deprecated,
    reason = "ring has no post-quantum key exchange, but is far quicker to build than aws-lc"
)]
pub(crate) fn tls_config() -> TlsConfig {
    TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .build()
}

impl Client {
    /// For the ladder at `url`, with a token from an account's page.
    pub fn new(url: &str, token: &str) -> Result<Self, LadderError> {
        let site = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let site = site.ok_or_else(|| {
            LadderError::new(format!("{url:?} is no address like https://ladder.example.org"))
        })?;
        let mut config = Agent::config_builder().http_status_as_error(false).max_redirects(0);
        if matches!(site.host_str(), Some("localhost" | "127.0.0.1" | "[::1]")) {
            config = config.proxy(None);
        }
        Ok(Self {
            agent: config.timeout_global(Some(TIMEOUT)).tls_config(tls_config()).build().into(),
            site: site.origin().ascii_serialization(),
            authorization: format!("Bearer {}", token.trim()),
        })
    }

    /// Uploads a bot as a zip or tar archive: for the assignment `season`, or without one for the open ladder.
    pub fn submit(&self, archive: &[u8], season: Option<SeasonId>) -> Result<Receipt, LadderError> {
        let query = season.map(|id| format!("?season={id}")).unwrap_or_default();
        let request = self.agent.post(format!("{}/api/v1/submissions{query}", self.site));
        // With `Expect`, a refusal arrives before the upload, and not as a broken connection.
        let request =
            request.header(header::AUTHORIZATION, &self.authorization).header(header::EXPECT, "100-continue");
        // ureq notices such an early refusal only when the connection closes.
        let request = request.header(header::CONNECTION, "close");
        let Submitted { id, note } = self.json(request.send(archive))?;
        Ok(Receipt { id, note })
    }

    /// The address of a submission's page.
    pub fn page(&self, id: SubmissionId) -> String {
        format!("{}/submissions/{id}", self.site)
    }

    /// Asks how far a submission has come.
    pub fn progress(&self, id: SubmissionId) -> Result<Progress, LadderError> {
        let status: SubmissionStatus = self.json(self.get(&format!("submissions/{id}")))?;
        let ranks = status.ranks.iter().filter(|_| status.state >= State::Playing).map(describe);
        let mut parts: Vec<_> = [status.state.word().to_owned()].into_iter().chain(ranks).collect();
        let failure = match status.state {
            State::Disabled | State::Withdrawn | State::Superseded => status.note,
            _ => {
                parts.extend(status.note);
                status.failure
            }
        };
        Ok(Progress { summary: parts.join("; "), is_over: status.state.is_over(), failure })
    }

    /// The log of a submission's build, checks and practice games.
    pub fn log(&self, id: SubmissionId) -> Result<String, LadderError> {
        self.text(self.get(&format!("submissions/{id}/log")))
    }

    fn get(&self, path: &str) -> Result<Response<Body>, ureq::Error> {
        self.agent
            .get(format!("{}/api/v1/{path}", self.site))
            .header(header::AUTHORIZATION, &self.authorization)
            .call()
    }

    fn json<T: DeserializeOwned>(&self, answer: Result<Response<Body>, ureq::Error>) -> Result<T> {
        let text = self.text(answer)?;
        serde_json::from_str(&text)
            .map_err(|_| LadderError::new(format!("{} does not answer like a ladder", self.site)))
    }

    fn text(&self, answer: Result<Response<Body>, ureq::Error>) -> Result<String> {
        let unreachable = |error| LadderError::caused_by(format!("can't reach {}", self.site), error);
        let mut response = answer.map_err(unreachable)?;
        let text = response.body_mut().read_to_string().map_err(unreachable)?;
        if response.status().is_success() {
            return Ok(text);
        }
        Err(LadderError::new(match serde_json::from_str::<ErrorBody>(&text) {
            Ok(body) => body.error,
            Err(_) => {
                format!("{} answers {}. Is that the ladder's exact address?", self.site, response.status())
            }
        }))
    }
}

fn describe(placing: &Placing) -> String {
    let (role, mark) = (placing.role.title(), if placing.provisional { " (provisional)" } else { "" });
    let mark = placing.warnings.iter().fold(mark.to_owned(), |text, warning| format!("{text}, {warning}"));
    match placing.rank {
        Some(rank) => format!("{role}: rank {rank} of {}{mark}", placing.entries),
        None => format!("{role}: no rank{mark}"),
    }
}

impl std::fmt::Debug for Client {
    /// Leaves out the token.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Client").field("site", &self.site).finish_non_exhaustive()
    }
}
