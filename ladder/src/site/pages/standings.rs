//! The home page, and the two pages that explain the ladder.

use askama::Template;
use axum::response::Response;
use labyrinth_daedalus::GameSettings;
use labyrinth_rules::Role;
use utoipa::openapi::path::Operation;

use super::{Frame, render};
use crate::error::Context;
use crate::scheduler::Pace;
use crate::site::error::SiteResult;
use crate::site::{AppState, api};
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

#[derive(Template)]
#[template(path = "rules.html")]
struct RulesPage {
    frame: Frame,
    max_steps: u32,
}

pub(super) async fn rules(frame: Frame) -> SiteResult<Response> {
    let rules = frame.settings.rules;
    let size =
        GameSettings::playable_size(rules.width, rules.height).context("the rules have a wrong size")?;
    render(RulesPage { frame, max_steps: rules.max_steps.unwrap_or(GameSettings::default_max_steps(size)) })
}

#[derive(Template)]
#[template(path = "api.html")]
struct ApiPage {
    frame: Frame,
    /// Each with its method and path.
    operations: Vec<(&'static str, String, Operation)>,
}

pub(super) async fn api(frame: Frame) -> SiteResult<Response> {
    let mut operations = Vec::new();
    for (path, item) in api::description().paths.paths {
        operations.extend(item.post.map(|operation| ("POST", path.clone(), operation)));
        operations.extend(item.get.map(|operation| ("GET", path, operation)));
    }
    operations.sort_by_key(|&(method, ..)| method == "GET");
    render(ApiPage { frame, operations })
}
