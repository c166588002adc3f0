//! A visitor of a ladder's site, and a PostgreSQL for it.

use std::cell::RefCell;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;
use ureq::Agent;
use ureq::http::Request;

use crate::support::Server;

/// The password of every account in the fixtures.
pub const PASSWORD: &str = "correct horse";

/// A script with a token, or a browser with a session.
pub struct Visitor {
    port: u16,
    token: Option<String>,
    cookie: RefCell<String>,
}

pub struct Reply {
    pub status: u16,
    pub bytes: Vec<u8>,
}

impl Reply {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into_owned()
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.bytes).unwrap()
    }

    #[track_caller]
    pub fn expect(self, status: u16) -> Self {
        assert_eq!(self.status, status, "{}", self.text());
        self
    }
}

impl Visitor {
    pub fn stranger(site: &Server) -> Self {
        Self { port: site.port, token: None, cookie: RefCell::default() }
    }

    pub fn with_token(site: &Server, token: &Value) -> Self {
        Self { token: Some(token.as_str().unwrap().to_owned()), ..Self::stranger(site) }
    }

    pub fn signed_in(site: &Server, name: &str) -> Self {
        let browser = Self::stranger(site);
        browser.post_form("/sign-in", &format!("name={name}&password={}", PASSWORD.replace(' ', "+")));
        browser
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send("GET", path, "text/plain", b"")
    }

    /// Sends the content type that `curl -d` sends, whatever the body is.
    pub fn post(&self, path: &str, body: impl AsRef<[u8]>) -> Reply {
        self.send("POST", path, "application/x-www-form-urlencoded", body.as_ref())
    }

    /// Sends `fields` as a form of the site does. The site must accept them.
    pub fn post_form(&self, path: &str, fields: &str) {
        let page = self.get("/sign-in").text();
        let (_, rest) = page.split_once("name=\"form_token\" value=\"").unwrap();
        let (form_token, _) = rest.split_once('"').unwrap();
        self.post(path, format!("{fields}&form_token={form_token}")).expect(303);
    }

    fn send(&self, method: &str, path: &str, kind: &str, body: &[u8]) -> Reply {
        let config = Agent::config_builder().http_status_as_error(false).max_redirects(0).proxy(None);
        let mut request = Request::builder()
            .method(method)
            .uri(format!("http://127.0.0.1:{}{path}", self.port))
            .header("content-type", kind)
            .header("cookie", self.cookie.borrow().as_str());
        if let Some(token) = &self.token {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        let mut response = Agent::from(config.build()).run(request.body(body).unwrap()).unwrap();
        if let Some(cookie) = response.headers().get("set-cookie") {
            self.cookie.replace(cookie.to_str().unwrap().split(';').next().unwrap().to_owned());
        }
        Reply { status: response.status().as_u16(), bytes: response.body_mut().read_to_vec().unwrap() }
    }
}

/// An empty PostgreSQL, which is killed when dropped.
pub struct Postgres {
    folder: TempDir,
    pub url: String,
}

impl Postgres {
    pub fn start() -> Self {
        let folder = TempDir::new().unwrap();
        let output = Self::script("start", &folder).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        Self { folder, url: String::from_utf8(output.stdout).unwrap().trim().to_owned() }
    }

    fn script(action: &str, folder: &TempDir) -> Command {
        let mut command = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/postgres"));
        command.arg(action).arg(folder.path());
        command
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        let _ = Self::script("kill", &self.folder).output();
    }
}

/// The ladder has no way to push a change, so a test asks again as a user would.
#[track_caller]
pub fn wait_for(what: &str, mut has_happened: impl FnMut() -> bool) {
    let start = Instant::now();
    while !has_happened() {
        assert!(start.elapsed() < Duration::from_secs(300), "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}
