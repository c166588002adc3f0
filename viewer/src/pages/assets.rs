//! The files of `viewer/web`, which are embedded in the program.

use std::borrow::Cow;

use axum::Router;
use axum::http::header;
use axum::routing::get;
use base64::prelude::{BASE64_STANDARD, Engine};
use rust_embed::Embed;

#[derive(Embed)]
#[folder = "web"]
struct WebFolder;

pub(super) fn names() -> impl Iterator<Item = Cow<'static, str>> {
    WebFolder::iter()
}

/// The content of a file that the code names, and that therefore exists.
pub(super) fn content(name: &str) -> Cow<'static, [u8]> {
    WebFolder::get(name).unwrap_or_else(|| panic!("viewer/web has no file {name}")).data
}

/// `None` for a file that browsers do not load by itself, such as the markup of a page.
fn media_type(name: &str) -> Option<&'static str> {
    match name.rsplit('.').next()? {
        "css" => Some("text/css;charset=utf-8"),
        "js" => Some("text/javascript;charset=utf-8"),
        "svg" => Some("image/svg+xml"),
        _ => None,
    }
}

/// A URL that holds the whole file.
pub(super) fn data_url(name: &str) -> String {
    let media_type = media_type(name).unwrap_or_default();
    format!("data:{media_type};base64,{}", BASE64_STANDARD.encode(content(name)))
}

/// `GET /assets/{name}` for each script, style sheet and picture.
pub(super) fn routes() -> Router {
    let mut router = Router::new();
    for name in names() {
        if let Some(media_type) = media_type(&name) {
            let response = ([(header::CONTENT_TYPE, media_type)], content(&name));
            router = router.route(&format!("/assets/{name}"), get(response));
        }
    }
    router
}
