//! Seasons.

use askama::Template;
use axum::extract::Path;
use axum::response::{Redirect, Response};
use labyrinth_rules::Role;
use serde::Deserialize;

use super::{Frame, render};
use crate::clock;
use crate::ids::SeasonId;
use crate::site::AppState;
use crate::site::error::{SiteError, SiteResult};
use crate::site::visitor::Posted;
use crate::standings::Standings;
use crate::store::seasons::{Season, SeasonState};

const MAX_NAME_LENGTH: usize = 80;

#[derive(Template)]
#[template(path = "seasons.html")]
struct SeasonsPage {
    frame: Frame,
    seasons: Vec<Season>,
}

pub(super) async fn list(app: AppState, frame: Frame) -> SiteResult<Response> {
    render(SeasonsPage { frame, seasons: app.store.seasons().await? })
}

#[derive(Template)]
#[template(path = "season.html")]
struct SeasonPage {
    frame: Frame,
    season: Season,
    standings: Option<Standings>,
}

pub(super) async fn show(app: AppState, frame: Frame, Path(id): Path<SeasonId>) -> SiteResult<Response> {
    let season = app.store.season(id).await?.ok_or(SiteError::NotFound)?;
    render(SeasonPage { frame, season, standings: Standings::of_final(&app.store, id).await? })
}

#[derive(Deserialize)]
pub(super) struct SeasonForm {
    #[serde(default)]
    name: String,
    deadline: String,
}

impl SeasonForm {
    fn deadline(&self) -> SiteResult<i64> {
        match clock::parse(&self.deadline) {
            None => Err(SiteError::invalid("Give the deadline in UTC, like 2030-06-30T18:00.")),
            Some(deadline) if deadline < clock::now() => Err(SiteError::Invalid(format!(
                "That deadline has passed. It is now {}.",
                clock::format(clock::now())
            ))),
            Some(deadline) => Ok(deadline),
        }
    }
}

pub(super) async fn create(app: AppState, Posted(form): Posted<SeasonForm>) -> SiteResult<Redirect> {
    let name = form.name.trim();
    if !(1..=MAX_NAME_LENGTH).contains(&name.chars().count()) || name.contains(char::is_control) {
        return Err(SiteError::Invalid(format!(
            "A season's name is one line of 1 to {MAX_NAME_LENGTH} characters."
        )));
    }
    let id = app.store.create_season(name, form.deadline()?, app.settings.rules).await?;
    app.live.catch_up().await;
    Ok(Redirect::to(&format!("/seasons/{id}")))
}

pub(super) async fn move_deadline(
    app: AppState,
    Path(id): Path<SeasonId>,
    Posted(form): Posted<SeasonForm>,
) -> SiteResult<Redirect> {
    let deadline = if form.deadline == "now" { clock::now() } else { form.deadline()? };
    if !app.store.move_deadline(id, deadline).await? {
        return Err(SiteError::invalid("Only an open season's deadline can move."));
    }
    app.live.catch_up().await;
    Ok(Redirect::to(&format!("/seasons/{id}")))
}
