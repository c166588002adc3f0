//! The editor's page, and what its script asks for besides the API.

use askama::Template;
use axum::Json;
use axum::extract::{Path, Query};
use axum::response::Response;
use labyrinth_arena::source::Manifest;
use labyrinth_rules::Role;
use labyrinth_starters::Starter;
use labyrinth_viewer::pages::embed::GameView;
use serde::{Deserialize, Serialize};

use super::hints::{self, Hint};
use super::{Frame, render};
use crate::error::Context;
use crate::ids::{AccountId, RunId, SeasonId, SubmissionId};
use crate::life::Submission;
use crate::site::error::{SiteError, SiteResult};
use crate::site::files::{self, Files};
use crate::site::hand_in::Choice;
use crate::site::submit::visible_submission;
use crate::site::visitor::{Member, Visitor};
use crate::site::{App, AppState, runs, starters};

/// How many of an account's versions the editor lists.
const LISTED_VERSIONS: usize = 20;
const SOURCE_EXTENSIONS: [&str; 11] = ["py", "js", "mjs", "cjs", "java", "cpp", "cc", "cxx", "c", "go", "rs"];

/// Code that the editor can open. It shows one file, and sends the others along unchanged.
#[derive(Serialize)]
struct Project {
    /// Names its draft in the browser.
    key: String,
    role: Role,
    /// The word and the title of a starter's language.
    language: Option<(&'static str, &'static str)>,
    path: String,
    files: Files,
}

/// What the script begins with.
#[derive(Serialize)]
struct Setup {
    account: Option<AccountId>,
    starters: Vec<Project>,
    version: Option<Project>,
}

#[derive(Template)]
#[template(path = "editor.html")]
struct EditorPage {
    frame: Frame,
    /// JSON.
    setup: String,
    has_starters: bool,
    opened: Option<SubmissionId>,
    versions: Vec<Submission>,
    hints: Vec<&'static Hint>,
    choice: Choice,
}

#[derive(Deserialize)]
pub(super) struct Wanted {
    version: Option<SubmissionId>,
    season: Option<SeasonId>,
}

pub(super) async fn show(app: AppState, frame: Frame, Query(wanted): Query<Wanted>) -> SiteResult<Response> {
    let account = frame.visitor.account.as_ref();
    let mut setup = Setup { account: account.map(|account| account.id), starters: Vec::new(), version: None };
    for offer in starters::offers(&app).await?.iter().filter(|offer| offer.starter != Starter::Server) {
        setup.starters.push(Project {
            key: format!("{}-{}", offer.role, offer.language.word()),
            role: offer.role,
            language: Some((offer.language.word(), offer.language.title())),
            path: offer.starter.files()[0].0.to_owned(),
            files: offer.files(),
        });
    }
    if let Some(id) = wanted.version {
        let submission = visible_submission(&app, account.ok_or(SiteError::SignInNeeded)?, id).await?;
        setup.version = Some(project_of(&app, &submission).await?);
    }
    let mut versions = match account {
        Some(account) => app.store.submissions_of(account.id).await?,
        None => Vec::new(),
    };
    versions.retain(|submission| submission.source.is_some());
    versions.truncate(LISTED_VERSIONS);
    render(EditorPage {
        has_starters: !setup.starters.is_empty(),
        setup: serde_json::to_string(&setup).context("can't write a page")?,
        opened: wanted.version,
        versions,
        choice: Choice::new(&app, account, wanted.season).await?,
        hints: hints::for_ladder(&app.settings),
        frame,
    })
}

async fn project_of(app: &App, submission: &Submission) -> SiteResult<Project> {
    let hash = submission.source.as_ref().ok_or(SiteError::NotFound)?;
    let archive = app.store.source(hash).await?.ok_or(SiteError::NotFound)?;
    let refusal = || {
        SiteError::invalid(
            "The editor opens a version that is one source file and a few small texts. \
             Download the code of this one from its submission's page.",
        )
    };
    let files = files::unpack(archive, &app.settings).await?.ok_or_else(refusal)?;
    let manifest =
        files.get(Manifest::FILE_NAME).and_then(|text| Manifest::parse(text).ok()).unwrap_or_default();
    let is_only_daedalus = manifest.icarus.is_none() && manifest.daedalus.is_some();
    Ok(Project {
        key: format!("version-{}", submission.id),
        role: if is_only_daedalus { Role::Daedalus } else { Role::Icarus },
        language: None,
        path: only_source(&files).ok_or_else(refusal)?.to_owned(),
        files,
    })
}

/// The part of a starter for a Daedalus that talks to the arena does not count.
fn only_source(files: &Files) -> Option<&str> {
    let mut sources = Vec::new();
    for (path, text) in files {
        let extension = path.rsplit_once('.').map(|(_, extension)| extension.to_lowercase());
        if SOURCE_EXTENSIONS.contains(&extension.unwrap_or_default().as_str()) || text.starts_with("#!") {
            sources.push(path.as_str());
        }
    }
    match sources[..] {
        [only] => Some(only),
        ["generator.py", "mazes.py"] | ["mazes.py", "server.py"] => Some("mazes.py"),
        _ => None,
    }
}

#[derive(Serialize)]
pub(super) struct Session {
    /// Both are null for a visitor who is not signed in.
    account: Option<AccountId>,
    form_token: Option<String>,
}

/// The editor stays open for long, and its visitor may have signed in or out in another tab.
pub(super) async fn session(visitor: Visitor) -> Json<Session> {
    Json(Session { account: visitor.account.map(|account| account.id), form_token: visitor.form_token })
}

pub(super) async fn worst_game(
    app: AppState,
    Member(account): Member,
    Path(id): Path<RunId>,
) -> SiteResult<Json<GameView>> {
    let report = runs::own_run(&app, &account, id).await?.report;
    let game = report.and_then(|report| report.worst_game).ok_or(SiteError::NotFound)?;
    Ok(Json(GameView::new(&game.record).context("can't show a game")?))
}
