//! The routes of a game, from URL to [`Request`] and from [`Response`] to JSON.

use std::fmt;

use axum::Router;
use axum::extract::Request as HttpRequest;
use axum::http::{HeaderValue, StatusCode};
use axum::response::IntoResponse;
use axum::routing::get;
use labyrinth_maze::{Direction, Walls};
use labyrinth_protocol::{MAX_STEPS_HEADER, MAX_WALK, Reply, Score};
use serde::Serialize;

use super::error::{ApiError, json};
use crate::{Answer, Refusal};

/// What a player asks of Daedalus.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Request {
    /// `/awake`.
    Awake,
    /// `/move/{direction}`. `None` stands for an unknown direction.
    Move(Option<Direction>),
    /// `/walk/{moves}`, with at least one move. `None` stands for an unknown letter.
    Walk(Option<Vec<Direction>>),
    /// `/neighbours`.
    Neighbours,
    /// `/done`.
    Done,
}

/// What Daedalus answers.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Response {
    /// To `/awake`: the start room and the step limit.
    Awake(Walls, u32),
    /// To `/move`.
    Move(Answer),
    /// To `/walk`: the answer to the last move tried, and how many were made.
    Walk(Answer, usize),
    /// To `/neighbours`.
    Neighbours(Answer),
    /// To `/done`.
    Done(Score),
}

/// A `/walk` under way. It becomes the [`Response`].
#[derive(Clone, Copy, Debug, Default)]
pub struct WalkProgress {
    last: Option<Answer>,
    moved: usize,
}

impl WalkProgress {
    /// Notes the answer to one move, and says whether to try the next.
    pub fn continues_after(&mut self, answer: Answer) -> bool {
        self.last = Some(answer);
        self.moved += usize::from(!matches!(answer, Answer::Refused(_)));
        matches!(answer, Answer::Room(_))
    }
}

impl From<WalkProgress> for Response {
    fn from(walk: WalkProgress) -> Self {
        Self::Walk(walk.last.unwrap_or(Answer::Refused(Refusal::UnknownDirection)), walk.moved)
    }
}

type Parser = fn(&str) -> Result<Request, ApiError>;

/// Each route, and how to read its last segment.
const ROUTES: [(&str, Parser); 6] = [
    ("/awake", |_| Ok(Request::Awake)),
    ("/move/{direction}", |name| Ok(Request::Move(Direction::from_name(name)))),
    ("/walk/{moves}", |letters| match letters.len() {
        ..=MAX_WALK => Ok(Request::Walk(Direction::from_letters(letters).ok())),
        _ => Err(ApiError::WalkTooLong),
    }),
    ("/neighbours", |_| Ok(Request::Neighbours)),
    ("/neighbors", |_| Ok(Request::Neighbours)),
    ("/done", |_| Ok(Request::Done)),
];

/// The routes of one player's games, answered by `play`.
pub fn game_routes<Played>(play: impl Fn(Request) -> Played + Clone + Send + Sync + 'static) -> Router
where
    Played: Future<Output: IntoResponse> + Send + 'static,
{
    routes_under("", move |_, request| play(request))
}

/// Like [`game_routes`], below `prefix`. `play` is also given the request's path.
pub(super) fn routes_under<Played>(
    prefix: &str,
    play: impl Fn(&str, Request) -> Played + Clone + Send + Sync + 'static,
) -> Router
where
    Played: Future<Output: IntoResponse> + Send + 'static,
{
    ROUTES.into_iter().fold(Router::new(), |router, (route, parse)| {
        let play = play.clone();
        let handler = move |http: HttpRequest| {
            let path = http.uri().path();
            tracing::trace!(route, "request");
            let played =
                parse(path.rsplit('/').next().unwrap_or_default()).map(|request| play(path, request));
            async move { Ok::<_, ApiError>(played?.await.into_response()) }
        };
        // A link checker's HEAD must not move Icarus or stop the server.
        router.route(&format!("{prefix}{route}"), get(handler).head(async || ApiError::WrongMethod))
    })
}

/// The request's path. An unknown direction is shown as `?`.
impl fmt::Display for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Awake => f.write_str("/awake"),
            Self::Move(direction) => write!(f, "/move/{}", direction.map_or("?", Direction::name)),
            Self::Walk(moves) => {
                write!(f, "/walk/{}", moves.as_deref().map_or("?".to_owned(), Direction::to_letters))
            }
            Self::Neighbours => f.write_str("/neighbours"),
            Self::Done => f.write_str("/done"),
        }
    }
}

impl Response {
    /// The answer to a move or a look, if this is one.
    pub const fn answer(self) -> Option<Answer> {
        match self {
            Self::Move(answer) | Self::Walk(answer, _) | Self::Neighbours(answer) => Some(answer),
            Self::Awake(..) | Self::Done(_) => None,
        }
    }

    /// The HTTP status.
    pub const fn status(self) -> StatusCode {
        match self.answer() {
            Some(Answer::Refused(Refusal::UnknownDirection)) => StatusCode::BAD_REQUEST,
            Some(Answer::Refused(_)) => StatusCode::CONFLICT,
            _ => StatusCode::OK,
        }
    }

    /// The usual body.
    pub fn reply(self) -> Reply {
        let mut reply = self.answer().map(Reply::from).unwrap_or_default();
        match self {
            Self::Awake(walls, _) => reply.survey = walls.into(),
            Self::Walk(_, moved) => reply.moved = Some(moved),
            Self::Neighbours(Answer::Room(walls)) => {
                reply.neighbours = Some(walls.doors().iter().map(|door| door.to_string()).collect())
            }
            _ => {}
        }
        reply
    }
}

impl IntoResponse for Response {
    fn into_response(self) -> axum::response::Response {
        let mut response = match self {
            Self::Done(score) => json(self.status(), &Farewell { reply: self.reply(), score }),
            _ => json(self.status(), &self.reply()),
        };
        if let Self::Awake(_, max_steps) = self {
            response.headers_mut().insert(MAX_STEPS_HEADER, HeaderValue::from(max_steps));
        }
        response
    }
}

/// A bot of 2015 expects the usual body from every route.
#[derive(Serialize)]
struct Farewell {
    #[serde(flatten)]
    reply: Reply,
    #[serde(flatten)]
    score: Score,
}
