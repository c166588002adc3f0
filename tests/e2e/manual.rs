//! The manual: its walk-throughs run, and its links lead somewhere. `course.rs` runs the teacher's walk-through.

use std::fs;
use std::path::{Path, PathBuf};

use crate::ladder::support::Visitor;
use crate::support::{Folder, assert_has, project_file};

/// The commands of each `sh` block of a page, without their comments.
pub fn blocks(page: &str) -> Vec<Vec<String>> {
    let text = fs::read_to_string(project_file(page)).unwrap();
    let blocks = text
        .split(
            "```sh
",
        )
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap());
    let command = |line: &str| line.split(" #").next().unwrap().trim().to_owned();
    blocks.map(|block| block.lines().map(command).collect()).collect()
}

fn follow(page: &str, folder: &Folder) -> String {
    blocks(page).iter().map(|block| folder.shell(&block.join("\n")).ok()).collect()
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn an_author_gets_a_first_score() {
    assert_has(&follow("docs/bots/start.md", &Folder::new()), " ± ");
}

#[test]
fn a_maze_is_made_solved_and_printed() {
    let folder = Folder::new();
    follow("docs/mazes/start.md", &folder);
    assert!(fs::read(folder.path("puzzles.pdf")).unwrap().starts_with(b"%PDF"));
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn an_organiser_opens_a_ladder_and_ranks_a_bot() {
    let mut folder = Folder::new();
    let commands = blocks("docs/ladder/start.md").concat();
    // Few games, so that the test is quick.
    fs::create_dir(folder.path("ladder-data")).unwrap();
    folder.write("ladder-data/ladder.toml", "rules = { games = 4, audit_games = 4 }");
    let site = folder.serve(&commands[0]);
    let member = Visitor::new(&site.url).sign_up("ada");
    folder.set_variable("LABYRINTH_TOKEN", member.token());
    for line in &commands[1..] {
        folder.shell(&line.replace("http://127.0.0.1:8080", &site.url)).ok();
    }
    assert_has(&member.page("/standings"), "/bots/icarus/ada");
}

fn pages(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let found = paths.flat_map(|path| if path.is_dir() { pages(&path) } else { vec![path] });
    found.filter(|path| path.extension().is_some_and(|extension| extension == "md")).collect()
}

/// The anchor that GitHub gives to a heading.
fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.chars().filter(|&letter| letter.is_alphanumeric() || "-_".contains(letter)).collect()
}

#[test]
fn every_link_leads_to_a_file_and_its_heading() {
    let mut broken = Vec::new();
    for page in
        pages(&project_file("docs")).into_iter().chain(["README.md", "CHANGELOG.md"].map(project_file))
    {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.parent().unwrap().join(file) };
            let has_heading = || {
                let text = fs::read_to_string(&target).unwrap();
                text.lines().any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            if !target.exists() || !heading.is_empty() && !has_heading() {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
