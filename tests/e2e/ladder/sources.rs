//! Repositories and uploads. Every server here is one that the test starts on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::path::PathBuf;
use std::process::Command;

use serde_json::json;

use super::support::{Backend, ICARUS, Ladder};
use crate::support::{Ended, assert_has};

on_both_databases!(repositories_come_only_from_where_they_may, uploads_are_limited);

/// Serves `repository` as `/class/bot`, and redirects `/class/moved` there and `/class/away` to `elsewhere`.
fn serve_git(listener: TcpListener, repository: PathBuf, elsewhere: String) {
    for stream in listener.incoming() {
        let mut stream = BufReader::new(stream.unwrap());
        let head: Vec<_> =
            stream.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let Some(target) = head.first().and_then(|line| line.split(' ').nth(1)) else { continue };
        let redirect = |to: &str, rest: &str| (format!("302 Found\r\nLocation: {to}{rest}"), Vec::new());
        let (status, body) = if let Some(rest) = target.strip_prefix("/class/moved") {
            redirect("/class/bot", rest)
        } else if let Some(rest) = target.strip_prefix("/class/away") {
            redirect(&elsewhere, rest)
        } else if let Some(rest) =
            target.strip_prefix("/class/late").filter(|_| head.concat().contains("git/"))
        {
            // This one redirects only git, and not the look that the ladder takes first.
            redirect(&elsewhere, rest)
        } else {
            let file = target
                .strip_prefix("/class/bot/")
                .map(|rest| repository.join(rest.split('?').next().unwrap()));
            match file.and_then(|file| std::fs::read(file).ok()) {
                Some(content) => ("200 OK".to_owned(), content),
                None => ("404 Not Found".to_owned(), Vec::new()),
            }
        };
        let head =
            format!("HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len());
        let _ = stream.get_mut().write_all(&[head.as_bytes(), &body].concat());
    }
}

fn repositories_come_only_from_where_they_may(backend: Backend) {
    let mut ladder = Ladder::stopped(backend);
    ladder.write_bot("repos/bot", ICARUS);
    let script = "git init -qb main && git add . && git commit -qm good && git tag good && git rev-parse HEAD \
        && git rm -q labyrinth.toml && git commit -qm bad && git update-server-info";
    let mut git = Command::new("sh");
    git.args(["-c", script])
        .current_dir(ladder.folder.path("repos/bot"))
        .env("GIT_CONFIG_GLOBAL", "/dev/null");
    for name in ["GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL"] {
        git.env(name, "ada");
    }
    let commit = Ended::from(git.output().unwrap()).ok();

    let [school, private] = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let class = format!("http://localhost:{}/class", school.local_addr().unwrap().port());
    let private_url = format!("https://{}/bot", private.local_addr().unwrap());
    let (files, elsewhere) = (ladder.folder.path("repos/bot/.git"), private_url.replace("https", "http"));
    std::thread::spawn(move || serve_git(school, files, elsewhere));
    let repos = ladder.folder.path("repos").display().to_string();
    ladder.configure(&format!("allow_repos = ['{class}', '{repos}']"));
    ladder.restart(1);

    let ada = ladder.member("ada");
    let send =
        |repo: &str, git_ref| ada.post_json("/api/v1/submissions", &json!({ "repo": repo, "ref": git_ref }));
    send(&private_url, "good").refused(400, "not a public address");
    send(&format!("{class}/../staff"), "good").refused(400, "allow_repos");
    send(&ladder.folder.path("data").display().to_string(), "").refused(400, "allow_repos");
    send(&format!("{class}/bot"), "--help").refused(400, "The ref must be");

    let outcome =
        |repo: String, git_ref| ada.outcome(send(&repo, git_ref).expect(201).json()["id"].as_i64().unwrap());
    for repo in [format!("{repos}/bot"), format!("file://{repos}/bot"), format!("{class}/moved")] {
        let status = outcome(repo, "good");
        assert_eq!(
            (status["state"].as_str(), status["commit"].as_str()),
            (Some("ranked"), Some(commit.trim())),
            "{status}"
        );
    }
    for (repo, git_ref, cause) in [
        (format!("{class}/bot"), "", "needs a labyrinth.toml"),
        (format!("{repos}/bot"), "nowhere", "no branch, tag or commit"),
        (format!("{class}/away"), "good", "redirects to an address that is refused"),
        (format!("{class}/late"), "good", "302"),
    ] {
        assert_has(outcome(repo, git_ref)["failure"].as_str().unwrap(), cause);
    }
    private.set_nonblocking(true).unwrap();
    assert!(private.accept().is_err(), "the private server was contacted");
}

fn uploads_are_limited(backend: Backend) {
    let ladder = Ladder::start(backend, 1, "limits = { archive_mb = 1, unpacked_mb = 2 }");
    let ada = ladder.member("ada");
    let send = |kind, body: &[u8]| ada.post("/api/v1/submissions", kind, body);
    send("application/zip", b"print(1)").refused(400, "zip or tar.gz");
    send("application/json", b"{}").refused(400, "repo");
    send("application/zip", &b"PK\x03\x04".repeat(262_500)).refused(413, "at most 1 MB");

    ladder.write_bot("bot", ICARUS);
    let zip = Command::new("python3")
        .args(["-m", "zipfile", "-c", "bot.zip", "bot"])
        .current_dir(ladder.folder.path(""))
        .output();
    Ended::from(zip.unwrap()).ok();
    let head = b"--x\r\nContent-Disposition: form-data; name=\"archive\"; filename=\"bot.zip\"\r\n\r\n";
    let form = [head, &std::fs::read(ladder.folder.path("bot.zip")).unwrap()[..], b"\r\n--x--\r\n"].concat();
    let id = send("multipart/form-data; boundary=x", &form).expect(201).json()["id"].as_i64().unwrap();
    assert_eq!(ada.outcome(id)["state"], "ranked");

    ladder.write_bot("packed", "");
    ladder.folder.write("packed/zeros", vec![0; 3 << 20]);
    assert_has(ada.outcome(ladder.submit(&ada, ICARUS))["failure"].as_str().unwrap(), "larger than 2.0 MiB");
}
