//! The web site: pages, forms and the API.

mod absence;
mod access;
mod accounts;
pub(crate) mod api;
mod badge;
mod chart;
pub(crate) mod error;
mod export;
mod file_form;
mod files;
mod guard;
mod hand_in;
mod monitoring;
mod once;
mod pages;
mod rate_limit;
mod runs;
mod server;
mod starters;
pub(crate) mod status;
mod submit;
mod upload;
mod visitor;

use std::sync::Arc;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::middleware::{from_fn, from_fn_with_state};
use axum_login::AuthManagerLayerBuilder;
use labyrinth_viewer::pages::embed;
use tower_sessions::cookie::SameSite;
use tower_sessions::{Expiry, SessionManagerLayer};

pub(crate) use monitoring::Metrics;
pub(crate) use once::OnceForms;
pub(crate) use server::serve;
pub(crate) use upload::Uploads;

use crate::health::Health;
use crate::queue::Queue;
use crate::runs::BuiltinScores;
use crate::scheduler::LiveBoard;
use crate::settings::Settings;
use crate::store::Store;
use error::SiteError;
use rate_limit::RateLimits;

/// Of any request but an upload.
const MAX_BODY_BYTES: usize = 16 * 1024;
/// A session ends after so many days without a visit.
const SESSION_DAYS: i64 = 30;

/// What every handler can reach.
pub(crate) struct App {
    pub store: Store,
    pub queue: Queue,
    pub settings: Arc<Settings>,
    pub live: LiveBoard,
    pub health: Health,
    pub uploads: Uploads,
    pub metrics: Metrics,
    pub once: OnceForms,
    pub builtin_scores: BuiltinScores,
}

type AppState = axum::extract::State<Arc<App>>;
type Routes = Router<Arc<App>>;

pub(crate) fn router(app: App) -> Router {
    let app = Arc::new(app);
    let rate_limits = RateLimits::new(&app.settings);
    let is_https = app.settings.public_url.as_ref().is_some_and(|url| url.scheme() == "https");
    let sessions = SessionManagerLayer::new(app.store.clone())
        .with_name("labyrinth_session")
        .with_secure(is_https)
        .with_same_site(SameSite::Lax)
        .with_expiry(Expiry::OnInactivity(time::Duration::days(SESSION_DAYS)));
    // A request passes these layers from the last to the first.
    Router::new()
        .merge(pages::routes(&app, &rate_limits))
        .merge(api::routes(&app, &rate_limits))
        .fallback(async || SiteError::NotFound)
        .layer(from_fn_with_state(app.clone(), guard::refuse_other_sites))
        .layer(from_fn(error::explain_to_organiser))
        .layer(from_fn_with_state(app.clone(), pages::show_errors))
        .layer(from_fn_with_state(app.clone(), visitor::identify))
        .layer(AuthManagerLayerBuilder::new(app.store.clone(), sessions).build())
        .merge(monitoring::routes())
        .merge(pages::assets())
        .with_state(app.clone())
        .merge(embed::assets())
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(from_fn(guard::limit_time))
        .layer(from_fn(guard::add_headers))
        .layer(from_fn_with_state(app, monitoring::count_request))
}
