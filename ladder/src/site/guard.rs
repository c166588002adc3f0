//! What protects every route: against other sites, injected scripts and slow requests.

use std::time::Duration;

use axum::extract::Request;
use axum::http::{HeaderMap, HeaderValue, header};
use axum::middleware::Next;
use axum::response::Response;
use labyrinth_viewer::pages::embed;
use url::Url;

use super::AppState;
use super::error::{SiteError, SiteResult};

/// Enough to upload an archive on a slow line.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(180);

/// A browser says where a request comes from. This also covers the forms that have no session yet.
pub(super) async fn refuse_other_sites(app: AppState, request: Request, next: Next) -> SiteResult<Response> {
    if !request.method().is_safe() && is_from_other_site(request.headers(), app.settings.public_url.as_ref())
    {
        return Err(SiteError::Forbidden("Another site sent this request. Use the ladder's own form."));
    }
    Ok(next.run(request).await)
}

fn is_from_other_site(headers: &HeaderMap, public_url: Option<&Url>) -> bool {
    let text = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    if let Some(site) = text("sec-fetch-site") {
        return !matches!(site, "same-origin" | "none");
    }
    // Browsers send that header only over https and to loopback.
    let Some(origin) = text("origin") else { return false };
    let is_own_host = origin.split_once("://").is_some_and(|(_, host)| Some(host) == text("host"));
    !is_own_host && public_url.is_none_or(|url| url.origin().ascii_serialization() != origin)
}

pub(super) async fn limit_time(request: Request, next: Next) -> SiteResult<Response> {
    tokio::time::timeout(REQUEST_TIMEOUT, next.run(request)).await.map_err(|_| SiteError::Timeout)
}

pub(super) async fn add_headers(request: Request, next: Next) -> Response {
    let mut response = next.run(request).await;
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, embed::content_security_policy()),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
