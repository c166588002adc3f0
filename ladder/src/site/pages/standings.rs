//! The page of the standings.

use askama::Template;
use axum::response::Response;
use labyrinth_rules::Role;

use super::{Frame, render};
use crate::scheduler::Pace;
use crate::site::AppState;
use crate::site::error::SiteResult;
use crate::standings::Standings;

#[derive(Template)]
#[template(path = "standings.html")]
struct StandingsPage<'a> {
    frame: Frame,
    /// None if no game is left.
    pace: Option<Pace>,
    rankings: &'a str,
}

#[derive(Template)]
#[template(
    ext = "html",
    source = r#"{% import "parts.html" as parts %}{% call parts::rankings(standings, true) %}{% endcall %}"#
)]
struct Rankings<'a> {
    standings: &'a Standings,
}

pub(super) async fn show(app: AppState, frame: Frame) -> SiteResult<Response> {
    let published = app.live.published();
    let standings = &published.standings;
    let rankings = published.html.get_or_init(|| Rankings { standings }.to_string());
    let pace = (!standings.complete).then(|| app.live.activity().pace(|_| true));
    render(StandingsPage { frame, pace, rankings })
}
