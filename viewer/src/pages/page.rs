//! The pages, and the HTML document around each.

use askama::Template;
use axum::Router;
use axum::http::{HeaderValue, header};
use axum::middleware::map_response;
use axum::response::Html;
use axum::response::Response;
use axum::routing::get;

use super::assets;
use super::resources::Resources;
use super::static_data::EmbeddedData;

/// Relative, so that the pages also work under a path prefix.
const ASSETS_URL: &str = "./assets/";

/// A page whose markup and script are `{name}.html` and `{name}.js` in `viewer/web`.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Page {
    title: &'static str,
    name: &'static str,
}

#[derive(Template)]
#[template(path = "page.html")]
pub(super) struct Document<'a> {
    pub(super) title: &'a str,
    /// Shows a later run that it may replace this file.
    pub(super) generator: &'a str,
    pub(super) resources: &'a Resources,
    /// Whether the body has a part that the script of `resources` works on.
    pub(super) has_script: bool,
    /// The first leads to the home page.
    pub(super) links: Vec<Link>,
    /// HTML.
    pub(super) body: String,
}

pub(super) struct Link {
    title: &'static str,
    file: String,
    is_current: bool,
}

#[derive(Template)]
#[template(path = "app.html")]
struct App<'a> {
    markup: &'a str,
    data: Option<&'a EmbeddedData>,
}

impl Page {
    pub(super) const WATCH: Self = Self { title: "Watch", name: "watch" };
    pub(super) const PLAY: Self = Self { title: "Play", name: "play" };
    pub(super) const REPLAY: Self = Self { title: "Replay", name: "replay" };
    pub(super) const STUDIO: Self = Self { title: "Studio", name: "studio" };
    pub(super) const LEADERBOARD: Self = Self { title: "Leaderboard", name: "leaderboard" };
    pub(super) const TOURNAMENT: [Self; 2] = [Self::LEADERBOARD, Self::REPLAY];

    /// The name of its file in `site`, whose first page is the home page.
    pub(super) fn file(self, site: &[Self]) -> String {
        format!("{}.html", if site[0] == self { "index" } else { self.name })
    }

    pub(super) fn script(self) -> String {
        format!("{}.js", self.name)
    }

    /// The markup that its script works on. With `data`, the script asks no server.
    pub(super) fn body(self, data: Option<&EmbeddedData>) -> String {
        let markup = assets::content(&format!("{}.html", self.name));
        App { markup: &String::from_utf8_lossy(&markup), data }.to_string()
    }

    /// The whole document, for a site without a server.
    pub(super) fn static_html(self, site: &[Self], data: &EmbeddedData) -> String {
        self.html(site, &Resources::inline(&self.script()), Some(data))
    }

    fn html(self, site: &[Self], resources: &Resources, data: Option<&EmbeddedData>) -> String {
        let link = |&page: &Self| Link { title: page.title, file: page.file(site), is_current: page == self };
        let links = site.iter().map(link).collect();
        Document {
            title: self.title,
            generator: "Labyrinth",
            resources,
            has_script: true,
            links,
            body: self.body(data),
        }
        .to_string()
    }
}

/// Serves `pages`, their files and their `api`. The first page is the home page.
pub(super) fn site(pages: &[Page], api: Router) -> Router {
    let resources = |page: Page| Resources::linked(ASSETS_URL, &page.script());
    let html = |page: Page| get(Html(page.html(pages, &resources(page), None)));
    let mut router = api.merge(assets::routes()).route("/", html(pages[0]));
    for &page in pages {
        router = router.route(&format!("/{}", page.file(pages)), html(page));
    }

    let policy = HeaderValue::try_from(resources(pages[0]).policy_header()).expect("the policy is ASCII");
    let headers = [
        (header::CONTENT_SECURITY_POLICY, policy),
        (header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff")),
        (header::REFERRER_POLICY, HeaderValue::from_static("same-origin")),
        // Later, the same port may serve other games or another release.
        (header::CACHE_CONTROL, HeaderValue::from_static("no-store")),
    ];
    router
        .route_layer(map_response(move |response: Response| std::future::ready((headers.clone(), response))))
}
