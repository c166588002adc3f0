//! `arena new`.

use crate::support::{Folder, assert_has};

#[test]
fn a_starter_never_overwrites_a_file() {
    let folder = Folder::new();
    assert_has(&folder.run("arena new bots/mine --language Rust").ok(), "bots/mine/src/main.rs");
    assert_has(&folder.read("bots/mine/README.md"), "`src/main.rs`");

    folder.write("README.md", "mine");
    folder.run("arena new . --language go").fails_with("README.md already exists, so nothing was written");
    assert_eq!(folder.read("README.md"), "mine");
    assert!(!folder.path("main.go").exists());

    folder.run("arena new README.md").fails_with("can't write README.md/bot.py");
    folder.run("arena new other --language cobol").fails_with("python, javascript, go, rust");
}
