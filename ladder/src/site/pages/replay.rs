//! Replays of a bot's practice games.

use askama::Template;
use axum::extract::{Path, Query, RawQuery};
use axum::response::{IntoResponse, Redirect, Response};
use labyrinth_rules::Role;
use labyrinth_viewer::pages::embed::Replay;
use serde::Deserialize;

use super::{Frame, bot, render};
use crate::error::LadderError;
use crate::site::error::{SiteError, SiteResult};
use crate::site::{App, AppState};
use crate::worker::practice::PracticePairing;

#[derive(Template)]
#[template(path = "replay.html")]
struct ReplayPage {
    frame: Frame,
    role: Role,
    name: String,
    /// HTML. None until the games are played.
    replay: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Selection {
    /// The bot that can be shown in the same maze. By default, the first built-in.
    beside: Option<String>,
    /// The viewer's script reads this, with `game` and `rival`.
    run: Option<String>,
}

pub(super) async fn show(
    app: AppState,
    frame: Frame,
    Path((role, name)): Path<(Role, String)>,
    Query(selection): Query<Selection>,
    RawQuery(query): RawQuery,
) -> SiteResult<Response> {
    for bot in [&name].into_iter().chain(&selection.beside) {
        if app.live.published().standings.row(role, bot).is_none() {
            return bot::absent(&app, frame, role, bot).await;
        }
    }
    let own = practice_of(&app, role, &name).await?;
    let worst_games = (1..).zip(&own).filter_map(|(run, pairing)| Some((run, pairing.worst_game(role)?)));
    let Some((run, (game, _))) = worst_games.max_by(|(_, a), (_, b)| a.1.total_cmp(&b.1)) else {
        return render(ReplayPage { frame, role, name, replay: None });
    };
    if selection.run.is_none() {
        let rival = selection.beside.map(|other| {
            let other: String = url::form_urlencoded::byte_serialize(other.as_bytes()).collect();
            format!("&rival={other}&{}", query.unwrap_or_default())
        });
        let worst = format!("{}?run={run}&game={game}{}", frame.path, rival.unwrap_or_default());
        return Ok(Redirect::to(&worst).into_response());
    }

    let viewer = frame.visitor.account.as_ref();
    let mut bots = vec![(name.clone(), own)];
    let other = selection.beside.unwrap_or_else(|| app.settings.builtins(role)[0].to_owned());
    if role == Role::Icarus && other != name {
        bots.push((other.clone(), practice_of(&app, role, &other).await?));
    }
    let mut replay = Replay::new("practice");
    for (bot, pairings) in bots {
        for pairing in pairings {
            let (icarus, daedalus) = role.pair(&bot, &pairing.opponent);
            let games = pairing.games.iter().filter_map(|game| game.parse(pairing.method)).collect();
            // Notes are a part of the log, and so are not for other visitors.
            if viewer.is_some_and(|account| account.name == bot || account.is_organiser) {
                replay.add_with_notes(icarus, daedalus, pairing.method, games);
            } else {
                replay.add(icarus, daedalus, pairing.method, games);
            }
        }
    }
    render(ReplayPage { frame, role, name, replay: Some(replay.to_html()) })
}

/// The games of the version that is in the standings.
pub(super) async fn practice_of(app: &App, role: Role, name: &str) -> SiteResult<Vec<PracticePairing>> {
    let entry = app.live.published().standings.row(role, name).ok_or(SiteError::NotFound)?.entry;
    let Some(json) = app.store.practice_games(entry).await? else { return Ok(Vec::new()) };
    Ok(serde_json::from_str(&json).map_err(LadderError::from)?)
}
