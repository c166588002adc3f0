//! Icarus over HTTP.

mod connections;
mod endpoint;
mod error;
mod play;
#[cfg(feature = "https")]
mod tls;

use std::sync::Arc;
use std::time::{Duration, Instant};

use hyper::header::{CONTENT_TYPE, HeaderValue};
use hyper::{Method, Request, StatusCode, Uri};
use labyrinth_maze::{Direction, Walls};
use labyrinth_plumbing::root_cause;
use labyrinth_protocol::{PLAYER_HEADER, Reply, SessionCreated, SessionRequest};
use serde::de::DeserializeOwned;
use url::Url;

use connections::{Answer, Connections, SendError};
use endpoint::{Body, Endpoint};
pub use error::ClientError;

const SCHEMES: &[&str] = if cfg!(feature = "https") { &["http", "https"] } else { &["http"] };
const AWAKE: &str = "/awake";
/// How long to wait for a server that is still starting.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);
const QUOTED_CHARS: usize = 200;

/// A connection to one Daedalus, or to one session of his. It never sends a move twice.
///
/// It is fastest on a current-thread runtime.
///
/// ```no_run
/// # async fn run() -> Result<(), labyrinth_icarus::ClientError> {
/// use labyrinth_icarus::{Client, Flavour, Icarus};
/// use labyrinth_maze::Seed;
///
/// let mut client = Client::new("http://127.0.0.1:8013")?;
/// let mut icarus = Icarus::new(Flavour::default(), Seed::new(7));
/// println!("{:?}", client.play(&mut icarus).await?.score());
/// client.done().await
/// # }
/// ```
#[derive(Clone, Debug)]
pub struct Client {
    connections: Arc<Connections>,
    base: Url,
    name: Option<HeaderValue>,
    timeout: Duration,
    max_steps: Option<u32>,
    step_delay: Option<Duration>,
    has_answered: bool,
    tries_walk: bool,
}

impl Client {
    /// How long an answer may take, unless told otherwise.
    pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

    /// A client of the server at `url`. Nothing is sent yet.
    ///
    /// An `https://` URL needs the crate's feature `https`, and is checked against the system's root certificates.
    pub fn new(url: &str) -> Result<Self, ClientError> {
        let bad_url = || ClientError::BadUrl(url.to_owned());
        let base =
            Url::parse(url).ok().filter(|base| SCHEMES.contains(&base.scheme())).ok_or_else(bad_url)?;
        let connections = Connections::new(Endpoint::new(&base)?, target(&base, "/healthz")?);
        Ok(Self {
            connections: Arc::new(connections),
            base,
            name: None,
            timeout: Self::DEFAULT_TIMEOUT,
            max_steps: None,
            step_delay: None,
            has_answered: false,
            tries_walk: true,
        })
    }

    /// Names the player in the server's record. Control characters become spaces.
    /// In a session, the session's name is used instead.
    #[must_use]
    pub fn with_name(self, name: &str) -> Self {
        let name = HeaderValue::from_bytes(name.replace(char::is_control, " ").as_bytes());
        Self { name: name.ok(), ..self }
    }

    /// Sets how long an answer may take.
    #[must_use]
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Makes [`play`](Self::play) leave a game after this many steps, if the server allows more.
    /// With no limit from either side, it is 500.
    #[must_use]
    pub fn with_max_steps(self, max_steps: Option<u32>) -> Self {
        Self { max_steps, ..self }
    }

    /// Makes [`play`](Self::play) slow enough to watch: it takes one step at a time, waits this long
    /// before each, and pauses after a game.
    #[must_use]
    pub fn with_step_delay(self, step_delay: Option<Duration>) -> Self {
        Self { step_delay, ..self }
    }

    /// Opens a session, and returns a client of it with the same settings.
    pub async fn open_session(&mut self, settings: &SessionRequest) -> Result<Self, ClientError> {
        let path = "/sessions";
        let answer = self.request(path, serde_json::to_vec(settings).ok()).await?;
        if answer.is_unknown_route() {
            return Err(ClientError::NoSessions);
        }
        match answer.parse::<SessionCreated>(path) {
            // The server's own `url` can be wrong behind a proxy.
            Ok(created) => {
                Ok(Self { base: join(&self.base, &format!("{path}/{}", created.id)), ..self.clone() })
            }
            Err(_) => Err(ClientError::Refused(answer.parse::<Reply>(path)?.message)),
        }
    }

    /// Begins a game. Returns the start room, and the step limit if the server gives one.
    pub async fn awake(&mut self) -> Result<(Walls, Option<u32>), ClientError> {
        let answer = self.request(AWAKE, None).await?;
        match answer.parse::<Reply>(AWAKE)? {
            reply if reply.error => Err(ClientError::Refused(reply.message)),
            reply => Ok((reply.survey.into(), answer.max_steps)),
        }
    }

    /// Tries one move.
    pub async fn step(&mut self, direction: Direction) -> Result<Reply, ClientError> {
        let path = ["/move/up", "/move/right", "/move/down", "/move/left"][direction as usize];
        self.request(path, None).await?.parse(path)
    }

    /// Ends the run. A server of 2015 drops the connection instead of answering, which is no error.
    pub async fn done(&mut self) -> Result<(), ClientError> {
        match self.request("/done", None).await {
            Ok(_) | Err(ClientError::Lost(..)) => Ok(()),
            Err(error) => Err(error),
        }
    }

    /// Tries several moves in one request, unless the server has no such route.
    async fn walk(&mut self, moves: &[Direction]) -> Result<Option<Reply>, ClientError> {
        let path = format!("/walk/{}", Direction::to_letters(moves));
        let answer = self.request(&path, None).await?;
        if answer.is_unknown_route() {
            return Ok(None);
        }
        let reply: Reply = answer.parse(&path)?;
        let is_consistent = match reply.moved {
            None => reply.error,
            Some(moved) if reply.error => moved < moves.len(),
            Some(moved) if reply.victory => (1..=moves.len()).contains(&moved),
            Some(moved) => moved == moves.len(),
        };
        if is_consistent { Ok(Some(reply)) } else { Err(answer.not_protocol(&path)) }
    }

    /// Sends a GET, or a POST of `json`. It tries again only while the server has never been reached.
    async fn request(&mut self, path: &str, json: Option<Vec<u8>>) -> Result<Answer, ClientError> {
        let mut first_failure = None;
        loop {
            let error =
                match self.connections.send(self.build_request(path, json.clone())?, self.timeout).await {
                    Ok(answer) => {
                        self.has_answered = true;
                        return Ok(answer);
                    }
                    Err(SendError::Timeout) => return Err(ClientError::Timeout(excerpt(path), self.timeout)),
                    Err(error) => error,
                };
            #[cfg(feature = "https")]
            if let Some(error) = tls::find_error(&error) {
                return Err(tls::error(&self.base, error));
            }
            let server = self.base.origin().ascii_serialization();
            if self.has_answered || !matches!(error, SendError::Connect(_)) {
                return Err(ClientError::Lost(server, root_cause(&error).to_string()));
            }
            if first_failure.get_or_insert_with(Instant::now).elapsed() >= CONNECT_TIMEOUT {
                return Err(ClientError::Absent(server, root_cause(&error).to_string()));
            }
            tracing::debug!(server, "waiting for Daedalus");
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    }

    fn build_request(&self, path: &str, json: Option<Vec<u8>>) -> Result<Request<Body>, ClientError> {
        let mut request = self.connections.get(target(&self.base, path)?);
        if let Some(json) = json {
            *request.method_mut() = Method::POST;
            request.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
            *request.body_mut() = json.into();
        }
        if path == AWAKE
            && let Some(name) = &self.name
        {
            request.headers_mut().insert(PLAYER_HEADER, name.clone());
        }
        Ok(request)
    }
}

/// The path and the query of a request for the route `path`.
fn target(base: &Url, path: &str) -> Result<Uri, ClientError> {
    let mut target = [base.path().trim_end_matches('/'), path].concat();
    target.extend(base.query().into_iter().flat_map(|query| ["?", query]));
    Uri::try_from(target).map_err(|_| ClientError::BadUrl(base.to_string()))
}

/// `base` with `path` added to its own path.
fn join(base: &Url, path: &str) -> Url {
    let mut url = base.clone();
    url.set_path(&[base.path().trim_end_matches('/'), path].concat());
    url
}

impl Answer {
    fn is_unknown_route(&self) -> bool {
        [StatusCode::NOT_FOUND, StatusCode::METHOD_NOT_ALLOWED, StatusCode::NOT_IMPLEMENTED]
            .contains(&self.status)
    }

    fn parse<T: DeserializeOwned>(&self, path: &str) -> Result<T, ClientError> {
        serde_json::from_slice(&self.body).map_err(|_| self.not_protocol(path))
    }

    fn not_protocol(&self, path: &str) -> ClientError {
        ClientError::Nonsense {
            path: excerpt(path),
            status: self.status.as_u16(),
            body: excerpt(&String::from_utf8_lossy(&self.body)),
        }
    }
}

fn excerpt(text: &str) -> String {
    text.chars().take(QUOTED_CHARS).collect()
}
