//! The routes of a game, from URL to [`Request`] and from [`Response`] to JSON.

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
pub struct Walk {
    last: Option<Answer>,
    moved: usize,
}

impl Walk {
    /// Notes the answer to one move, and says whether to try the next.
    pub fn goes_on_after(&mut self, answer: Answer) -> bool {
        self.last = Some(answer);
        self.moved += usize::from(!matches!(answer, Answer::Refused(_)));
        matches!(answer, Answer::Room(_))
    }
}

impl From<Walk> for Response {
    fn from(walk: Walk) -> Self {
        Self::Walk(walk.last.unwrap_or(Answer::Refused(Refusal::UnknownDirection)), walk.moved)
    }
}

type Parser = fn(&str) -> Result<Request, ApiError>;

/// Each route, and how to read its last segment.
const ROUTES: [(&str, Parser); 6] = [
    ("/awake", |_| Ok(Request::Awake)),
    ("/move/{direction}", |name| Ok(Request::Move(Direction::from_name(name)))),
    ("/walk/{moves}", |letters| match letters.len() {
        ..=MAX_WALK => Ok(Request::Walk(Direction::read(letters).ok())),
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

impl IntoResponse for Response {
    fn into_response(self) -> axum::response::Response {
        match self {
            Self::Awake(walls, max_steps) => {
                let mut response = json(StatusCode::OK, &Reply::room(walls));
                response.headers_mut().insert(MAX_STEPS_HEADER, HeaderValue::from(max_steps));
                response
            }
            Self::Move(answer) => json(status(answer), &Reply::from(answer)),
            Self::Walk(answer, moved) => {
                let mut reply = Reply::from(answer);
                reply.moved = Some(moved);
                json(status(answer), &reply)
            }
            Self::Neighbours(answer) => {
                let mut reply = Reply::from(answer);
                if let Answer::Room(walls) = answer {
                    reply.neighbours = Some(walls.doors().iter().map(|door| door.to_string()).collect());
                }
                json(status(answer), &reply)
            }
            Self::Done(score) => json(StatusCode::OK, &Farewell { reply: Reply::default(), score }),
        }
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

const fn status(answer: Answer) -> StatusCode {
    match answer {
        Answer::Room(_) | Answer::Victory(_) => StatusCode::OK,
        Answer::Refused(Refusal::UnknownDirection) => StatusCode::BAD_REQUEST,
        Answer::Refused(_) => StatusCode::CONFLICT,
    }
}
