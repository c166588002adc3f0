//! The embedded files, and the frame that every page shares.

use axum::Router;
use axum::http::{HeaderName, HeaderValue, header};
use axum::middleware::map_response;
use axum::response::{Html, Response};
use axum::routing::get;

use super::bundle::bundle;

macro_rules! web {
    ($name:expr) => {
        include_str!(concat!("../../web/", $name))
    };
}

macro_rules! files {
    ($($name:literal),* $(,)?) => {
        &[$(($name, web!($name))),*]
    };
}

macro_rules! page {
    ($title:literal, $name:literal) => {
        Page { title: $title, name: $name, body: web!(concat!($name, ".html")) }
    };
}

const FILES: &[(&str, &str)] = files![
    "icon.svg",
    "style.css",
    "analysis.js",
    "board.js",
    "carving.js",
    "dom.js",
    "heatmap.js",
    "journey.js",
    "leaderboard.js",
    "library.js",
    "marks.js",
    "play.js",
    "ranking.js",
    "replay.js",
    "review.js",
    "scene.js",
    "shelf.js",
    "studio.js",
    "timeline.js",
    "trace.js",
    "transport.js",
    "watch.js",
];

/// It stands in each page too, for hosts that send no such header.
macro_rules! policy {
    () => {
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
         base-uri 'none'; form-action 'none'"
    };
}

const MODULE: &str = r#"type="module""#;

const HEADERS: [(HeaderName, &str); 4] = [
    (header::CONTENT_SECURITY_POLICY, concat!(policy!(), "; frame-ancestors 'none'")),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    // The same port serves other games, and other releases, on another day.
    (header::CACHE_CONTROL, "no-store"),
];

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Page {
    title: &'static str,
    name: &'static str,
    body: &'static str,
}

impl Page {
    pub(super) const WATCH: Self = page!("Watch", "watch");
    pub(super) const PLAY: Self = page!("Play", "play");
    pub(super) const REPLAY: Self = page!("Replay", "replay");
    pub(super) const STUDIO: Self = page!("Studio", "studio");
    pub(super) const TOURNAMENT: [Self; 2] = [page!("Leaderboard", "leaderboard"), Self::REPLAY];

    /// The whole document, with links to the other pages of its `site`.
    fn html(self, site: &[Self], script_kind: &str) -> String {
        let link = |page: &Self| {
            let current = if *page == self { r#" aria-current="page""# } else { "" };
            format!(r#"<a href="{}"{current}>{}</a>"#, page.file(site), page.title)
        };
        web!("frame.html")
            .replace("{policy}", policy!())
            .replace("{title}", self.title)
            .replace("{script}", &format!(r#"<script {script_kind} src="assets/{}.js"></script>"#, self.name))
            .replace("{links}", &site.iter().map(link).collect::<String>())
            .replace("{body}", self.body)
    }

    fn file(self, site: &[Self]) -> String {
        format!("{}.html", if site[0] == self { "index" } else { self.name })
    }
}

/// These pages, of which the first is the home page, with their files and the routes of their `data`.
pub(super) fn site(pages: &[Page], data: Router) -> Router {
    let mut router = data.route("/", get(Html(pages[0].html(pages, MODULE))));
    for page in pages {
        router = router.route(&format!("/{}", page.file(pages)), get(Html(page.html(pages, MODULE))));
    }
    for &(name, content) in FILES {
        let kind = match name.rsplit('.').next() {
            Some("svg") => "image/svg+xml",
            Some("css") => "text/css; charset=utf-8",
            _ => "text/javascript; charset=utf-8",
        };
        router = router.route(&format!("/assets/{name}"), get(([(header::CONTENT_TYPE, kind)], content)));
    }
    router.route_layer(map_response(async |mut response: Response| {
        response.headers_mut().extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
        response
    }))
}

/// The files of these pages for a site without a server, by their paths in it.
pub(super) fn standalone(pages: &[Page]) -> Vec<(String, String)> {
    let source = |name: &str| match name {
        "library.js" => web!("published.js"),
        _ => FILES.iter().find(|&&(file, _)| file == name).expect("every import is embedded").1,
    };
    let shared = FILES.iter().filter(|(name, _)| !name.ends_with(".js"));
    let mut files: Vec<_> = shared.map(|&(name, text)| (format!("assets/{name}"), text.to_owned())).collect();
    for page in pages {
        let script = format!("{}.js", page.name);
        files.push((format!("assets/{script}"), bundle(&script, source)));
        files.push((page.file(pages), page.html(pages, "defer")));
    }
    files
}
