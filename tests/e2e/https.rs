//! Our clients against a server behind TLS.
// Other systems keep their roots in a store that a test can't replace.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader, Write};

use crate::support::{Connection, Ended, Folder, Server};
use crate::tls::{Tls, serve_tls};

/// Starts a TLS proxy for `localhost` in front of `server`. Returns its port and its certificate as PEM.
fn proxy(server: &Server) -> (u16, String) {
    let url = server.url.clone();
    serve_tls(move |client| forward(BufReader::new(client), Connection::to(&url)))
}

fn forward(mut client: BufReader<Tls>, mut upstream: Connection) -> Option<()> {
    let mut line = String::new();
    while client.read_line(&mut line).is_ok_and(|length| length > 0) && line != "connection: close\r\n" {
        if let Some(path) = line.split(' ').nth(1).filter(|_| line.ends_with(" HTTP/1.1\r\n")) {
            let answer = upstream.get(path);
            let head =
                format!("HTTP/1.1 {} X\r\nContent-Length: {}\r\n\r\n", answer.status, answer.body.len());
            let _ = client.get_mut().write_all((head + &answer.body).as_bytes());
        }
        line.clear();
    }
    client.get_mut().conn.send_close_notify();
    client.get_mut().flush().ok()
}

/// Runs `line` on a system whose only root certificates are `roots`.
fn run_trusting(roots: &str, line: &str) -> Ended {
    let folder = Folder::new();
    folder.write("roots.pem", roots);
    folder.command(line).env("SSL_CERT_FILE", "roots.pem").env_remove("SSL_CERT_DIR").output().unwrap().into()
}

#[test]
fn https_gives_the_same_games_as_http_which_needs_no_roots() {
    let server = Folder::new().serve("daedalus --seed 1");
    let (port, certificate) = proxy(&server);
    let flags = "--seed 1 -t 3 --json";
    let secure = run_trusting(&certificate, &format!("icarus --url https://localhost:{port} {flags}")).json();
    assert_eq!(secure["solved"], 3);
    assert_eq!(secure, run_trusting("", &format!("labyrinth -p 0 {flags}")).json());
}

#[test]
fn a_server_that_cannot_be_trusted_is_refused_with_the_cause() {
    let server = Folder::new().serve("daedalus");
    let ((port, certificate), (_, other_certificate)) = (proxy(&server), proxy(&server));
    for (roots, address, cause) in [
        (other_certificate.as_str(), format!("localhost:{port}"), "invalid peer certificate"),
        (&certificate, format!("127.0.0.1:{port}"), "not valid for name"),
        ("", format!("localhost:{port}"), "No CA certificates"),
        (&certificate, format!("localhost:{}", server.port()), "speaks https"),
    ] {
        let ended = run_trusting(roots, &format!("icarus --url https://{address}"));
        ended.fails_with("no secure connection").fails_with(cause);
    }
}

#[test]
fn a_submission_trusts_the_roots_of_the_system() {
    let folder = Folder::new();
    folder.run("arena new bot").ok();
    let server = folder.serve("daedalus");
    let ((port, certificate), (_, other_certificate)) = (proxy(&server), proxy(&server));
    for (roots, cause) in
        [(certificate, "Is that the ladder's"), (other_certificate, "invalid peer certificate")]
    {
        folder.write("roots.pem", roots);
        let mut submit = folder.command(&format!("arena submit bot --to https://localhost:{port}"));
        submit.env("LABYRINTH_TOKEN", "a").env("SSL_CERT_FILE", "roots.pem").env_remove("SSL_CERT_DIR");
        Ended::from(submit.output().unwrap()).fails_with(cause);
    }
}
