//! `/healthz` and `/metrics`.

use std::time::Instant;

use axum::Router;
use axum::extract::Request;
use axum::http::{StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use labyrinth_rules::Role;
use metrics::{counter, describe_counter, describe_gauge, gauge, with_local_recorder};
use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusRecorder};

use super::error::SiteResult;
use super::{AppState, Routes};
use crate::queue::Progress;

pub(crate) struct Metrics(PrometheusRecorder);

impl Metrics {
    pub fn new() -> Self {
        let recorder = PrometheusBuilder::new().build_recorder();
        with_local_recorder(&recorder, || {
            describe_counter!("ladder_http_requests_total", "Requests answered, by status");
            describe_counter!("ladder_http_request_microseconds_total", "The time that they took");
            describe_gauge!("ladder_entries", "Entries in the standings, by role");
            describe_gauge!(
                "ladder_unfinished_submissions",
                "Submissions that are queued, building, checking or playing"
            );
            describe_gauge!("ladder_backlog_jobs", "Jobs that are known to be left, queued or not");
            describe_gauge!("ladder_queue_jobs", "Jobs in the queue, by state");
            describe_gauge!("ladder_workers", "Workers that are alive");
        });
        Self(recorder)
    }
}

pub(super) fn routes() -> Routes {
    Router::new().route("/healthz", get(health)).route("/metrics", get(metrics))
}

pub(super) async fn count_request(app: AppState, request: Request, next: Next) -> Response {
    let start = Instant::now();
    let response = next.run(request).await;
    with_local_recorder(&app.metrics.0, || {
        counter!("ladder_http_requests_total", "status" => response.status().as_str().to_owned())
            .increment(1);
        counter!("ladder_http_request_microseconds_total").increment(start.elapsed().as_micros() as u64);
    });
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
    with_local_recorder(&app.metrics.0, || {
        for role in Role::BOTH {
            gauge!("ladder_entries", "role" => role.word()).set(published.standings.rows[role].len() as f64);
        }
        for progress in [Progress::Waiting, Progress::Running, Progress::Parked] {
            let count = tasks.iter().filter(|task| task.progress == progress).count();
            gauge!("ladder_queue_jobs", "state" => progress.word()).set(count as f64);
        }
        gauge!("ladder_unfinished_submissions").set(published.unfinished_submissions as f64);
        gauge!("ladder_backlog_jobs").set(published.backlog as f64);
        gauge!("ladder_workers").set(workers.len() as f64);
    });
    Ok(([(header::CONTENT_TYPE, "text/plain; version=0.0.4")], app.metrics.0.handle().render()))
}
