//! `/healthz` and `/metrics`.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use axum::Router;
use axum::extract::Request;
use axum::http::{StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use labyrinth_rules::Role;

use super::error::SiteResult;
use super::{AppState, Routes};
use crate::queue::Progress;

#[derive(Default)]
pub(crate) struct Metrics(Mutex<Requests>);

#[derive(Default)]
struct Requests {
    by_status: BTreeMap<u16, u64>,
    microseconds: u64,
}

impl Metrics {
    fn requests(&self) -> MutexGuard<'_, Requests> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) fn routes() -> Routes {
    Router::new().route("/healthz", get(health)).route("/metrics", get(metrics))
}

pub(super) async fn count_request(app: AppState, request: Request, next: Next) -> Response {
    let start = Instant::now();
    let response = next.run(request).await;
    let mut requests = app.metrics.requests();
    *requests.by_status.entry(response.status().as_u16()).or_default() += 1;
    requests.microseconds += start.elapsed().as_micros() as u64;
    response
}

async fn health(app: AppState) -> SiteResult<(StatusCode, String)> {
    app.store.revision().await?;
    Ok(match app.health.stall() {
        Some(cause) => (StatusCode::SERVICE_UNAVAILABLE, format!("{cause}\n")),
        None => (StatusCode::OK, "ok\n".to_owned()),
    })
}

async fn metrics(app: AppState) -> SiteResult<impl IntoResponse> {
    let (mut tasks, workers) = (app.queue.tasks().await?, app.queue.workers().await?);
    for task in &mut tasks {
        task.release_unless_held_by(&workers);
    }
    let published = app.live.published();
    let entries =
        Role::BOTH.map(|role| (label("role", role.word()), published.standings.rows[role].len() as u64));
    let jobs = [Progress::Waiting, Progress::Running, Progress::Parked].map(|progress| {
        (
            label("state", progress.word()),
            tasks.iter().filter(|task| task.progress == progress).count() as u64,
        )
    });
    let requests = app.metrics.requests();
    let answered: Vec<_> =
        requests.by_status.iter().map(|(status, &count)| (label("status", status), count)).collect();
    let one = |value: u64| [(String::new(), value)];
    let text = [
        metric("http_requests_total", "Requests answered, by status", &answered),
        metric("http_request_microseconds_total", "The time that they took", &one(requests.microseconds)),
        metric("entries", "Entries in the standings, by role", &entries),
        metric(
            "unfinished_submissions",
            "Submissions that are queued, building, checking or playing",
            &one(published.unfinished_submissions as u64),
        ),
        metric(
            "backlog_jobs",
            "Jobs that are known to be left, queued or not",
            &one(published.backlog as u64),
        ),
        metric("queue_jobs", "Jobs in the queue, by state", &jobs),
        metric("workers", "Workers that are alive", &one(workers.len() as u64)),
    ];
    Ok(([(header::CONTENT_TYPE, "text/plain; version=0.0.4")], text.concat()))
}

/// One metric in Prometheus's text format, with a value for each label.
fn metric(name: &str, help: &str, values: &[(String, u64)]) -> String {
    let kind = if name.ends_with("_total") { "counter" } else { "gauge" };
    let lines: String =
        values.iter().map(|(label, value)| format!("ladder_{name}{label} {value}\n")).collect();
    format!("# HELP ladder_{name} {help}\n# TYPE ladder_{name} {kind}\n{lines}\n")
}

/// `value` is a word or a number of ours, so it needs no escapes.
fn label(name: &str, value: impl std::fmt::Display) -> String {
    format!("{{{name}=\"{value}\"}}")
}
