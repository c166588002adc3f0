//! The commands of `docker-compose.yml`, run without Docker.

use std::process::Command;

use yaml_rust2::{Yaml, YamlLoader};

use crate::support::{Ended, Folder, Server, assert_has, project_file};

fn words(list: &Yaml) -> Vec<&str> {
    list.as_vec().unwrap().iter().map(|word| word.as_str().unwrap()).collect()
}

#[test]
#[ignore = "needs curl"]
fn the_services_play_together_and_the_health_check_tells_the_truth() {
    let file =
        YamlLoader::load_from_str(&std::fs::read_to_string(project_file("docker-compose.yml")).unwrap())
            .unwrap();
    let (daedalus, icarus) = (&file[0]["services"]["daedalus"], &file[0]["services"]["icarus"]);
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
