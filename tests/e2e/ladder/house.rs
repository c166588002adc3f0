//! The built-in entries of a new ladder.

use serde_json::json;

use super::support::{Backend, Ladder, between};

#[test]
#[ignore = "needs bubblewrap, git and Python"]
fn the_house_mazes_are_the_standard_suite_and_each_has_a_rank_and_a_page() {
    let mut ladder = Ladder::stopped(Backend::Sqlite);
    std::fs::create_dir(ladder.folder.path("data")).unwrap();
    ladder.folder.write("data/ladder.toml", "flavours = ['samedirection']\nrules.games = 4");
    ladder.restart(1);
    let standings = ladder.complete_standings();
    let mazes = standings["daedalus"].as_array().unwrap();
    assert_eq!(mazes.len(), 10);
    for maze in mazes {
        assert!(maze["name"].as_str().unwrap().starts_with("standard-1/") && maze["rank"].is_u64(), "{maze}");
        assert_eq!(maze["audit"], json!(null));
    }
    let visitor = ladder.visitor();
    let path = format!("/bots/daedalus/{}", between(&visitor.page("/"), "href=\"/bots/daedalus/", "\""));
    assert!(visitor.page(&path).contains(&format!("src=\"{path}/badge.svg\"")));
    visitor.get(&format!("{path}/badge.svg")).expect(200);
}
