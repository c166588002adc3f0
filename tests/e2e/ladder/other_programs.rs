//! What we assume of git, PostgreSQL and proxies. Every server here is one that the test starts on loopback.

use std::fs::{self, Permissions};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::json;

use super::database::Database;
use super::support::{Backend, ICARUS, Ladder, PASSWORD, wait_for};
use crate::support::{Ended, assert_has};
use crate::tls::{Tls, serve_tls};

/// Answers one request with `git http-backend`, for the repositories in `root`.
fn answer_git(client: Tls, root: &Path) -> Option<()> {
    let mut client = BufReader::new(client);
    let head: Vec<_> =
        client.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let header = |name: &str| head.iter().find_map(|line| line.strip_prefix(name)).unwrap_or_default();
    let (method, rest) = head.first()?.split_once(' ')?;
    let target = rest.split(' ').next()?;
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let mut body = vec![0; header("Content-Length: ").parse().unwrap_or(0)];
    client.read_exact(&mut body).ok()?;

    let mut backend = Command::new("git");
    backend.arg("http-backend").env("GIT_PROJECT_ROOT", root).env("GIT_HTTP_EXPORT_ALL", "1");
    backend.env("REQUEST_METHOD", method).env("PATH_INFO", path).env("QUERY_STRING", query);
    backend.env("CONTENT_TYPE", header("Content-Type: ")).env("GIT_PROTOCOL", header("Git-Protocol: "));
    let mut backend = backend.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    backend.stdin.take().unwrap().write_all(&body).unwrap();
    let output = backend.wait_with_output().unwrap().stdout;

    let tls = client.get_mut();
    tls.write_all(&[b"HTTP/1.1 200 OK\r\nConnection: close\r\n", &output[..]].concat()).ok()?;
    tls.conn.send_close_notify();
    tls.flush().ok()
}

#[test]
#[ignore = "needs bubblewrap, git and Python"]
fn https_is_fetched_by_a_git_that_can_pin_from_a_server_that_is_trusted() {
    let mut ladder = Ladder::stopped(Backend::Sqlite);
    let script =
        "git init -q --object-format=$0 && git add . && git -c user.name=a -c user.email=a commit -qm a";
    for hash in ["sha1", "sha256"] {
        ladder.write_bot(&format!("repos/{hash}"), ICARUS);
        let mut git = Command::new("sh");
        git.args(["-c", script, hash]).current_dir(ladder.folder.path(&format!("repos/{hash}")));
        Ended::from(git.env("GIT_CONFIG_GLOBAL", "/dev/null").output().unwrap()).ok();
    }
    let [(port, certificate), (untrusted_port, _)] = [(); 2].map(|()| {
        let root = ladder.folder.path("repos");
        serve_tls(move |client| answer_git(client, &root))
    });
    let [trusted, untrusted] = [port, untrusted_port].map(|port| format!("https://localhost:{port}"));
    ladder.folder.write("roots.pem", certificate);
    ladder.configure(&format!("allow_repos = ['{trusted}', '{untrusted}']\nlimits.attempts = 1"));
    ladder.restart(0);
    let worker = |path: &str| {
        let mut command = ladder.folder.command("arena worker --data data");
        command
            .env("PATH", path)
            .envs(["SSL_CERT_FILE", "GIT_SSL_CAINFO"].map(|name| (name, ladder.folder.path("roots.pem"))));
        Ladder::join(command)
    };
    let (organiser, ada) = (ladder.organiser(), ladder.member("ada"));
    let submit =
        |repo| ada.post_json("/api/v1/submissions", &json!({ "repo": repo })).json()["id"].as_i64().unwrap();

    fs::create_dir(ladder.folder.path("old")).unwrap();
    ladder.folder.write("old/git", "#!/bin/sh\necho git version 2.36.6");
    fs::set_permissions(ladder.folder.path("old/git"), Permissions::from_mode(0o755)).unwrap();
    let path = std::env::var("PATH").unwrap();
    let with_old_git = worker(&format!("{}:{path}", ladder.folder.path("old").display()));
    let first = submit(format!("{trusted}/sha1"));
    wait_for("the advice", || organiser.page("/organiser").contains("Install git 2.37").then_some(()));
    // With one attempt each, a job that it still held would be parked.
    let is_idle = || {
        ["waiting", "running"].map(|state| ladder.metric(&format!("ladder_queue_jobs{{state=\"{state}\"}}")))
            == [0, 0]
    };
    wait_for("an empty queue", || is_idle().then_some(()));
    drop(with_old_git);

    let _worker = worker(&path);
    organiser.post_form("/organiser/parked/retry", &[]).expect(303);
    assert_eq!(ada.outcome(first)["commit"].as_str().map(str::len), Some(40));
    let second = ada.outcome(submit(format!("{trusted}/sha256")));
    assert_eq!(
        (second["state"].as_str(), second["commit"].as_str().map(str::len)),
        (Some("ranked"), Some(64))
    );
    assert_has(ada.outcome(submit(format!("{untrusted}/sha1")))["failure"].as_str().unwrap(), "certificate");
}

/// Ends TLS in front of PostgreSQL's socket, as a hosted database's proxy does.
fn relay_to_postgres(mut client: Tls, socket: &str) -> Option<()> {
    // The client asks for TLS in 8 plain bytes.
    client.sock.read_exact(&mut [0; 8]).and_then(|()| client.sock.write_all(b"S")).ok()?;
    client.conn.complete_io(&mut client.sock).ok()?;
    let (mut server, turn) = (UnixStream::connect(socket).ok()?, Some(Duration::from_millis(1)));
    client.sock.set_read_timeout(turn).and(server.set_read_timeout(turn)).ok()?;
    let is_open =
        |copied: io::Result<u64>| copied.is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock);
    while is_open(io::copy(&mut client, &mut server)) && is_open(io::copy(&mut server, &mut client)) {}
    None
}

#[test]
#[ignore = "needs PostgreSQL"]
fn verify_full_trusts_the_roots_of_the_system() {
    let ladder = Ladder::start(Backend::Postgres, 0, "");
    let (_, folder) = ladder.postgres.as_ref().unwrap().url.split_once("host=").unwrap();
    let socket = format!("{folder}/.s.PGSQL.5432");
    let (port, certificate) = serve_tls(move |client| relay_to_postgres(client, &socket));
    let other = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
    let backup = |roots: String| {
        ladder.folder.write("roots.pem", roots);
        let url = format!("postgres://postgres@localhost:{port}/postgres?sslmode=verify-full");
        let mut command = ladder.folder.command(&format!("arena backup copy --database {url}"));
        Ended::from(command.env("SSL_CERT_FILE", "roots.pem").env_remove("SSL_CERT_DIR").output().unwrap())
    };
    backup(other.cert.pem()).fails_with("invalid peer certificate");
    backup(certificate).ok();
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_postgres_user_needs_only_the_right_to_create_tables() {
    let mut ladder = Ladder::stopped(Backend::Postgres);
    let mut database = Database::of(&ladder);
    let url = ladder.postgres.as_ref().unwrap().url.replace("postgres@", "guest@");
    database.run("CREATE USER guest; REVOKE CREATE ON SCHEMA public FROM PUBLIC");
    let serve = format!("arena serve --port 0 --workers 0 --data data --database {url}");
    ladder.folder.run(&serve).fails_with("can't set up the tables").fails_with("permission denied");

    database.run("GRANT CREATE ON SCHEMA public TO guest");
    ladder.postgres.as_mut().unwrap().url = url;
    ladder.restart(0);
    ladder.member("ada");
}

#[test]
fn a_forwarded_address_may_have_a_port() {
    let ladder = Ladder::start(
        Backend::Sqlite,
        0,
        "public_url = 'https://ladder.example'\nlimits.sign_ups_per_hour = 1",
    );
    let attempt = |address| {
        let visitor = ladder.visitor().with_header("x-forwarded-for", address);
        visitor.post_json("/api/v1/accounts", &json!({ "name": "", "password": PASSWORD })).status
    };
    let first_visits = ["192.0.2.1:4711", "192.0.2.2:4711", "[2001:db8:1::1]:4711", "[2001:db8:2::1]"];
    assert_eq!(first_visits.map(attempt), [400; 4]);
    assert_eq!(["192.0.2.1", "192.0.2.2:80", "2001:db8:1::1", "2001:db8:2::1"].map(attempt), [429; 4]);
}

#[test]
fn a_wrong_method_or_address_in_the_api_gets_json() {
    let ladder = Ladder::start(Backend::Sqlite, 0, "");
    let ada = ladder.member("ada");
    for (answer, status, advice) in [
        (ada.get("/api/v1/runs"), 405, "another method"),
        (ada.post_json("/api/v1/standings", &json!({})), 405, "another method"),
        (ada.get("/api/v1/submissions/first"), 400, "address"),
        (ada.post_json("/api/v1/submissions?season=last", &json!({})), 400, "`season` is the number"),
    ] {
        assert_has(answer.expect(status).json()["error"].as_str().unwrap(), advice);
    }
}
