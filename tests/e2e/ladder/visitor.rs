//! A browser or a script that visits a ladder.

use std::cell::RefCell;

use serde_json::{Value, json};
use ureq::Agent;
use ureq::http::{HeaderMap, Request};

use super::support::{PASSWORD, between, wait_for};

#[derive(Clone)]
pub struct Visitor {
    pub url: String,
    headers: Vec<(&'static str, String)>,
    pub cookie: RefCell<String>,
}

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: String,
    pub bytes: Vec<u8>,
}

impl Visitor {
    pub fn new(url: &str) -> Self {
        Self { url: url.to_owned(), headers: Vec::new(), cookie: RefCell::default() }
    }

    pub fn with_header(&self, name: &'static str, value: &str) -> Self {
        let mut changed = self.clone();
        changed.headers.push((name, value.to_owned()));
        changed
    }

    pub fn with_token(&self, token: &str) -> Self {
        self.with_header("authorization", &format!("Bearer {token}"))
    }

    /// Signs up through the API, and has a token.
    pub fn sign_up(&self, name: &str) -> Self {
        let credentials = json!({ "name": name, "password": PASSWORD });
        self.post_json("/api/v1/accounts", &credentials).expect(201);
        let token = self.post_json("/api/v1/tokens", &credentials).expect(201).json();
        self.with_token(token["token"].as_str().unwrap())
    }

    pub fn token(&self) -> &str {
        self.headers[0].1.strip_prefix("Bearer ").unwrap()
    }

    fn send(&self, method: &str, path: &str, kind: &str, body: &[u8]) -> Answer {
        let config = Agent::config_builder().http_status_as_error(false).max_redirects(0).proxy(None);
        let mut request = Request::builder().method(method).uri(format!("{}{path}", self.url));
        request = request.header("content-type", kind).header("cookie", self.cookie.borrow().as_str());
        for (name, value) in &self.headers {
            request = request.header(*name, value);
        }
        let (parts, mut body) =
            Agent::from(config.build()).run(request.body(body).unwrap()).unwrap().into_parts();
        if let Some(cookie) = parts.headers.get("set-cookie") {
            self.cookie.replace(cookie.to_str().unwrap().split(';').next().unwrap().to_owned());
        }
        let bytes = body.read_to_vec().unwrap();
        let body = String::from_utf8_lossy(&bytes).into_owned();
        Answer { status: parts.status.as_u16(), headers: parts.headers, body, bytes }
    }

    pub fn get(&self, path: &str) -> Answer {
        self.send("GET", path, "text/plain", b"")
    }

    #[track_caller]
    pub fn page(&self, path: &str) -> String {
        self.get(path).expect(200).body
    }

    pub fn post(&self, path: &str, kind: &str, body: &[u8]) -> Answer {
        self.send("POST", path, kind, body)
    }

    pub fn post_json(&self, path: &str, body: &Value) -> Answer {
        self.post(path, "application/json", body.to_string().as_bytes())
    }

    /// Sends the fields with this session's form token, as the page's own form would.
    pub fn post_form(&self, path: &str, fields: &[(&str, &str)]) -> Answer {
        self.post_bare_form(path, &[fields, &[("form_token", &self.form_token())]].concat())
    }

    fn form_token(&self) -> String {
        between(&self.page("/sign-in"), "name=\"form_token\" value=\"", "\"").to_owned()
    }

    /// Sends a form with a field for a file, as a browser does.
    pub fn post_file(&self, path: &str, fields: &[(&str, &str)], file: Option<&[u8]>) -> Answer {
        let (start, mut body) = ("--next-part\r\nContent-Disposition: form-data; name=", String::new());
        for (name, value) in [fields, &[("form_token", &self.form_token())]].concat() {
            body += &format!("{start}\"{name}\"\r\n\r\n{value}\r\n");
        }
        body += &format!("{start}\"file\"; filename=\"{}\"\r\n\r\n", file.map_or("", |_| "chosen"));
        let body = [body.as_bytes(), file.unwrap_or_default(), b"\r\n--next-part--\r\n"].concat();
        self.post(path, "multipart/form-data; boundary=next-part", &body)
    }

    /// Sends a form, and returns the page that it leads to.
    #[track_caller]
    pub fn act(&self, path: &str, fields: &[(&str, &str)]) -> String {
        self.page(self.post_form(path, fields).expect(303).header("location"))
    }

    pub fn post_bare_form(&self, path: &str, fields: &[(&str, &str)]) -> Answer {
        let encode = |text: &str| text.bytes().map(|byte| format!("%{byte:02X}")).collect::<String>();
        let pairs: Vec<_> = fields.iter().map(|(name, value)| format!("{name}={}", encode(value))).collect();
        self.post(path, "application/x-www-form-urlencoded", pairs.join("&").as_bytes())
    }

    pub fn status(&self, submission: i64) -> Value {
        self.get(&format!("/api/v1/submissions/{submission}")).expect(200).json()
    }

    /// Waits until the submission has nothing left to wait for.
    pub fn outcome(&self, submission: i64) -> Value {
        let is_over = |status: &Value| status["is_over"] == true;
        wait_for("the end of a submission", || Some(self.status(submission)).filter(is_over))
    }

    pub fn log(&self, submission: i64) -> String {
        self.page(&format!("/api/v1/submissions/{submission}/log"))
    }
}

impl Answer {
    #[track_caller]
    pub fn expect(self, status: u16) -> Self {
        assert_eq!(self.status, status, "{}", self.body);
        self
    }

    #[track_caller]
    pub fn refused(self, status: u16, cause: &str) -> Self {
        crate::support::assert_has(&self.body, cause);
        self.expect(status)
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap()
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers[name].to_str().unwrap()
    }
}
