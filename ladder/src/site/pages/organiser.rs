//! The organiser's page. The router lets nobody else reach these handlers.

use askama::Template;
use axum::extract::Path;
use axum::response::Response;
use labyrinth_rules::Role;
use serde::Deserialize;

use super::notice::Notices;
use super::{Frame, render};
use crate::ids::SubmissionId;
use crate::life::{State, Submission};
use crate::queue::{Progress, QueuedOrder, WorkOrder};
use crate::site::error::{SiteError, SiteResult};
use crate::site::once::Stamped;
use crate::site::status::with_states;
use crate::site::visitor::Posted;
use crate::site::{App, AppState};
use crate::store::accounts::{Account, Link};
use crate::store::notes::OrganiserNote;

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
    submissions: Vec<(Submission, State)>,
    stamp: String,
    /// An account's name, and the secret of its new link.
    reset_link: Option<(String, String)>,
}

pub(super) async fn show(app: AppState, frame: Frame) -> SiteResult<Response> {
    page(&app, frame, None).await
}

async fn page(app: &App, frame: Frame, reset_link: Option<(String, String)>) -> SiteResult<Response> {
    let (mut queued, workers) = (app.queue.tasks().await?, app.queue.workers().await?);
    for task in &mut queued {
        task.release_unless_held_by(&workers);
    }
    queued.retain(|task| task.progress != Progress::Done);
    queued.sort_by_key(|task| (task.progress != Progress::Parked, task.progress != Progress::Running));
    let parked = queued.iter().filter(|task| task.progress == Progress::Parked).count();
    let mut tasks = Vec::new();
    for task in queued.into_iter().take(SHOWN_TASKS) {
        let description = describe(app, task.task).await?;
        tasks.push((task, description));
    }
    let stamp = app.once.stamp().clone();
    render(OrganiserPage {
        frame,
        stall: app.health.stall(),
        notes: app.store.organiser_notes().await?,
        backlog: app.live.published().backlog,
        parked,
        tasks,
        workers,
        accounts: app.store.accounts().await?,
        submissions: with_states(app, app.store.newest_submissions().await?).await?,
        stamp,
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
        WorkOrder::Run { run } => format!("Practice run {run}"),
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
    notices: Notices,
    Path((name, action)): Path<(String, AccountAction)>,
    Posted(form): Posted<Stamped>,
) -> SiteResult<Response> {
    let account = app.store.account_named(&name).await?.ok_or(SiteError::NotFound)?;
    let (is_disabled, word) = match action {
        AccountAction::Disable if account.is_organiser => {
            return Err(SiteError::Forbidden(
                "The ladder needs its organiser, so this account can't be disabled.",
            ));
        }
        AccountAction::Disable => (true, "disabled"),
        AccountAction::Enable => (false, "enabled"),
        AccountAction::ResetPassword => {
            let make = app.store.create_link(Link::ResetPassword { account: account.id });
            let token = app.once.answer(&frame.visitor, &frame.path, form, make).await?;
            return page(&app, frame, Some((account.name, token))).await;
        }
    };
    app.store.set_account_disabled(account.id, is_disabled).await?;
    app.live.catch_up().await;
    notices.done("/organiser", format!("The account {} is {word}.", account.name)).await
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum BotAction {
    Disable,
    Enable,
}

pub(super) async fn change_bot(
    app: AppState,
    notices: Notices,
    Path((role, name, action)): Path<(Role, String, BotAction)>,
    _: Posted,
) -> SiteResult<Response> {
    let account = app.store.account_named(&name).await?.ok_or(SiteError::NotFound)?;
    let (is_disabled, text) = match action {
        BotAction::Disable => (true, "The entry is disabled, also in finals that are not over."),
        BotAction::Enable => (false, "The entry is enabled."),
    };
    app.store.set_bot_disabled(account.id, role, is_disabled).await?;
    app.live.catch_up().await;
    notices.done(&format!("/bots/{}/{}", role.word(), account.name), text).await
}

pub(super) async fn rerun(
    app: AppState,
    notices: Notices,
    Path(id): Path<SubmissionId>,
    _: Posted,
) -> SiteResult<Response> {
    let submission = app.store.submission(id).await?.ok_or(SiteError::NotFound)?;
    let outcome = app.store.run_again(&submission).await?;
    app.live.catch_up().await;
    let page = format!("/submissions/{id}");
    match outcome {
        Ok(()) => notices.done(&page, "It is built, checked and played again.").await,
        Err(refusal) => notices.refused(&page, refusal).await,
    }
}

/// Once they are out of the queue, the scheduler adds them again.
pub(super) async fn retry_parked(app: AppState, notices: Notices, _: Posted) -> SiteResult<Response> {
    let tasks = app.queue.tasks().await?;
    let parked = tasks.iter().filter(|task| task.progress == Progress::Parked).map(|task| task.task);
    app.queue.remove(&parked.collect::<Vec<_>>()).await?;
    notices.done("/organiser", "The parked jobs are queued again.").await
}
