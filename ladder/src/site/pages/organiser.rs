//! The organiser's page. The router lets nobody else reach these handlers.

use askama::Template;
use axum::extract::Path;
use axum::response::{IntoResponse, Redirect, Response};
use labyrinth_rules::Role;
use serde::Deserialize;

use super::{Frame, render};
use crate::ids::SubmissionId;
use crate::queue::{Progress, QueuedOrder, WorkOrder};
use crate::site::error::{SiteError, SiteResult};
use crate::site::visitor::Posted;
use crate::site::{App, AppState};
use crate::store::accounts::{Account, Link};
use crate::store::entries::Status;
use crate::store::notes::OrganiserNote;
use crate::store::submissions::Submission;

const SHOWN_TASKS: usize = 30;

#[derive(Template)]
#[template(path = "organiser.html")]
struct OrganiserPage {
    frame: Frame,
    /// Why the database takes no writes.
    stall: Option<String>,
    notes: Vec<OrganiserNote>,
    backlog: usize,
    parked: usize,
    /// Each with its description.
    tasks: Vec<(QueuedOrder, String)>,
    workers: Vec<String>,
    accounts: Vec<Account>,
    submissions: Vec<Submission>,
    /// An account's name, and the secret of its new link.
    reset_link: Option<(String, String)>,
}

pub(super) async fn show(app: AppState, frame: Frame) -> SiteResult<Response> {
    page(&app, frame, None).await
}

async fn page(app: &App, frame: Frame, reset_link: Option<(String, String)>) -> SiteResult<Response> {
    let mut queued = app.queue.tasks().await?;
    queued.retain(|task| task.progress != Progress::Done);
    queued.sort_by_key(|task| (task.progress != Progress::Parked, task.progress != Progress::Running));
    let parked = queued.iter().filter(|task| task.progress == Progress::Parked).count();
    let mut tasks = Vec::new();
    for task in queued.into_iter().take(SHOWN_TASKS) {
        let description = describe(app, task.task).await?;
        tasks.push((task, description));
    }
    render(OrganiserPage {
        frame,
        stall: app.health.stall(),
        notes: app.store.organiser_notes().await?,
        backlog: app.live.published().backlog,
        parked,
        tasks,
        workers: app.queue.workers().await?,
        accounts: app.store.accounts().await?,
        submissions: app.store.newest_submissions().await?,
        reset_link,
    })
}

async fn describe(app: &App, task: WorkOrder) -> SiteResult<String> {
    let name = async |id| -> SiteResult<String> {
        Ok(app.store.entry(id).await?.map_or_else(|| "a deleted entry".to_owned(), |entry| entry.name))
    };
    Ok(match task {
        WorkOrder::Prepare { submission } => format!("Build and check submission {submission}"),
        WorkOrder::Play(key) if key.is_audit() => format!("Audit {}", name(key.daedalus).await?),
        WorkOrder::Play(key) => format!("{} against {}", name(key.icarus).await?, name(key.daedalus).await?),
        WorkOrder::Practise { entry } => format!("Practice games of {}", name(entry).await?),
        WorkOrder::Conclude { season } => format!("Rank the final of season {season}"),
    })
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum AccountAction {
    Disable,
    Enable,
    ResetPassword,
}

pub(super) async fn change_account(
    app: AppState,
    frame: Frame,
    Path((name, action)): Path<(String, AccountAction)>,
    _: Posted,
) -> SiteResult<Response> {
    let account = app.store.account_named(&name).await?.ok_or(SiteError::NotFound)?;
    match action {
        AccountAction::Disable => app.store.set_account_disabled(account.id, true).await?,
        AccountAction::Enable => app.store.set_account_disabled(account.id, false).await?,
        AccountAction::ResetPassword => {
            let token = app.store.create_link(Link::ResetPassword { account: account.id }).await?;
            return page(&app, frame, Some((account.name, token))).await;
        }
    }
    app.live.catch_up().await;
    Ok(Redirect::to("/organiser").into_response())
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum BotAction {
    Disable,
    Enable,
}

pub(super) async fn change_bot(
    app: AppState,
    Path((role, name, action)): Path<(Role, String, BotAction)>,
    _: Posted,
) -> SiteResult<Redirect> {
    let name = app.store.account_named(&name).await?.ok_or(SiteError::NotFound)?.name;
    let (from, to) = match action {
        BotAction::Disable => (Status::Active, Status::Disabled),
        BotAction::Enable => (Status::Disabled, Status::Active),
    };
    app.store.set_bot_status(role, &name, &[from], to).await?;
    app.live.catch_up().await;
    Ok(Redirect::to(&format!("/bots/{}/{}", role.word(), name.replace('/', "%2F"))))
}

pub(super) async fn rerun(app: AppState, Path(id): Path<SubmissionId>, _: Posted) -> SiteResult<Redirect> {
    app.store.rerun_submission(id).await?;
    app.live.catch_up().await;
    Ok(Redirect::to(&format!("/submissions/{id}")))
}

/// Once they are out of the queue, the scheduler adds them again.
pub(super) async fn retry_parked(app: AppState, _: Posted) -> SiteResult<Redirect> {
    let tasks = app.queue.tasks().await?;
    let parked = tasks.iter().filter(|task| task.progress == Progress::Parked).map(|task| task.task);
    app.queue.remove(&parked.collect::<Vec<_>>()).await?;
    Ok(Redirect::to("/organiser"))
}
