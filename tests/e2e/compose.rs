//! The commands of `docker-compose.yml`, run without Docker.

use std::process::Command;

use yaml_rust2::{Yaml, YamlLoader};

use crate::ladder::support::{Postgres, Process, Visitor, wait_for};
use crate::support::{Ended, Folder, Server, assert_has, project_file};

fn words(list: &Yaml) -> Vec<&str> {
    list.as_vec().unwrap().iter().map(|word| word.as_str().unwrap()).collect()
}

fn service(name: &str) -> Yaml {
    let text = std::fs::read_to_string(project_file("docker-compose.yml")).unwrap();
    YamlLoader::load_from_str(&text).unwrap()[0]["services"][name].clone()
}

#[test]
#[ignore = "needs curl"]
fn the_services_play_together_and_the_health_check_tells_the_truth() {
    let (daedalus, icarus) = (service("daedalus"), service("icarus"));
    let port = daedalus["environment"]["PORT"].as_str().unwrap();
    assert_eq!(icarus["environment"]["LABYRINTH_URL"].as_str().unwrap(), format!("http://daedalus:{port}"));

    // Only the variables differ, since the network of containers is missing.
    let folder = Folder::new();
    let server = Server::start(folder.command(&words(&daedalus["command"]).join(" ")).env("PORT", "0"));
    let mut health_check = Command::new("sh");
    health_check
        .args(["-c", &words(&daedalus["healthcheck"]["test"])[1].replace("$$", "$")])
        .env("PORT", server.port());
    Ended::from(health_check.output().unwrap()).ok();
    let played =
        folder.command(&words(&icarus["command"]).join(" ")).env("LABYRINTH_URL", &server.url).output();
    assert_has(&Ended::from(played.unwrap()).ok(), "500 games, 500 solved");
    assert_has(&server.wait().ok(), "500 games, 500 solved");
    assert!(!health_check.output().unwrap().status.success());
}

#[test]
#[ignore = "needs curl, PostgreSQL and bubblewrap"]
fn the_ladders_services_find_each_other() {
    let (ladder, worker, postgres) = (service("ladder"), service("worker"), Postgres::new());
    assert_eq!(ladder["environment"], worker["environment"]);
    let variable = worker["environment"].as_hash().unwrap().keys().next().unwrap().as_str().unwrap();
    let folder = Folder::new();
    let command = |service: &Yaml, own_folder: &str| {
        let mut command = folder.command(&words(&service["command"]).join(" ").replace("/data", own_folder));
        command.env(variable, &postgres.url);
        command
    };
    let site = Server::start(command(&ladder, "site").args(["--port", "0"]));
    let health_check = words(&ladder["healthcheck"]["test"])[1].replace("8080", site.port());
    assert_eq!(Ended::from(Command::new("sh").args(["-c", &health_check]).output().unwrap()).ok(), "ok\n");

    let replicas = 0..worker["deploy"]["replicas"].as_i64().unwrap();
    let start = |number| Process(command(&worker, &format!("worker-{number}")).spawn().unwrap());
    let _workers: Vec<_> = replicas.map(start).collect();
    wait_for("two workers", || {
        Visitor::new(&site.url).page("/metrics").contains("ladder_workers 2").then_some(())
    });
    assert!(!folder.path("site/ladder.sqlite").exists());
}
