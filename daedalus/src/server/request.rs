//! The routes of a game, from URL to [`Request`] and from [`Response`] to JSON.

use std::fmt;
use std::future::ready;

use axum::Router;
use axum::extract::Request as HttpRequest;
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::any;
use futures_util::FutureExt;
use futures_util::future::Either;
use labyrinth_maze::{Direction, Walls};
use labyrinth_protocol::{MAX_STEPS_HEADER, MAX_WALK, Reply, Score};
use labyrinth_rules::{Answer, Refusal};
use serde::Serialize;

use super::connection::invalid_request;
use super::error::{ApiError, json};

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

/// Like [`game_routes`], below `prefix`. `play` is also given the HTTP request.
pub(super) fn routes_under<Played>(
    prefix: &str,
    play: impl Fn(&HttpRequest, Request) -> Played + Clone + Send + Sync + 'static,
) -> Router
where
    Played: Future<Output: IntoResponse> + Send + 'static,
{
    ROUTES.into_iter().fold(Router::new(), |router, (route, parse)| {
        let play = play.clone();
        let handler = move |http: HttpRequest| {
            tracing::trace!(route, "request");
            // HEAD is refused too: a link checker must not move Icarus or stop the server.
            if http.method() != Method::GET {
                let refusal = invalid_request(http.method(), http.uri(), ApiError::WrongMethod);
                return Either::Left(ready(([(header::ALLOW, "GET")], refusal).into_response()));
            }
            let last_segment = http.uri().path().rsplit('/').next().unwrap_or_default();
            match parse(last_segment) {
                Ok(request) => Either::Right(play(&http, request).map(IntoResponse::into_response)),
                Err(error) => Either::Left(ready(error.into_response())),
            }
        };
        // With `get`, axum would list HEAD in `Allow`.
        router.route(&format!("{prefix}{route}"), any(handler))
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
            Self::Done(score) => json(self.status(), &DoneBody { reply: self.reply(), score }),
            _ => json(self.status(), &self.reply()),
        };
        if let Self::Awake(_, max_steps) = self {
            response.headers_mut().insert(MAX_STEPS_HEADER, HeaderValue::from(max_steps));
        }
        response
    }
}

/// The score, inside the usual body that a bot of 2015 expects from every route.
#[derive(Serialize)]
struct DoneBody {
    #[serde(flatten)]
    reply: Reply,
    #[serde(flatten)]
    score: Score,
}
