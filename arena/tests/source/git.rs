//! What we assume of the `git` program.

use super::*;

const SHA256_REPOSITORY: &str = "git init -q -b main --object-format=sha256
    echo 1 > file; git add -A; git commit -qm first; echo 2 > file; git commit -qam second";

#[tokio::test]
#[ignore = "needs git"]
async fn a_repository_with_sha256_hashes_is_fetched() {
    let workspace = Workspace::new(SHA256_REPOSITORY);
    let first = workspace.shell("git rev-parse HEAD~");
    for (reference, text) in [(None, "2"), (Some(&first[..]), "1"), (Some(&first[..8]), "1")] {
        let tree = workspace.fetch(reference, None).await.unwrap();
        assert_eq!((read(&tree.dir, "file").as_str(), tree.commit.unwrap().len()), (text, 64));
    }
    assert_entry_fault(workspace.fetch(Some("nope"), None).await, "no branch, tag or commit");

    workspace.shell("git bundle create -q ../entry.bundle HEAD main");
    let bundle = Repository::new("entry.bundle").relative_to(workspace.top.path());
    assert_eq!(
        read(&workspace.cache.fetch(&bundle, &FetchOptions::default()).await.unwrap().dir, "file"),
        "2"
    );
}

#[tokio::test]
#[ignore = "needs git, and root to give a folder away"]
async fn as_root_a_repository_of_another_user_is_fetched_and_runs_nothing() {
    let workspace = Workspace::committed("echo 1 > file");
    workspace.shell(
        r#"git clone -q --bare . "../Ada's bot.git"; mkdir ../borrowed; ln -s ../entry/.git ../borrowed/.git
        for key in uploadpack.packObjectsHook core.fsmonitor; do git config $key "touch $PWD/../ran;"; done
        mkdir ../pointing; echo "gitdir: $PWD/.git" > ../pointing/.git
        chown -hR nobody . "../Ada's bot.git" ../borrowed ../pointing"#,
    );
    let top = workspace.top.path().display();
    for use_own_settings in [true, false] {
        let options = options_with(|options| options.use_own_settings = use_own_settings);
        let fetch = async |location| workspace.cache.fetch(&Repository::new(location), &options).await;
        for location in
            [format!("{top}/entry"), format!("file://{top}/entry/"), format!("{top}/Ada's bot.git")]
        {
            assert_eq!(read(&fetch(location).await.unwrap().dir, "file"), "1");
        }
        for leads_elsewhere in ["borrowed", "pointing"] {
            assert_entry_fault(fetch(format!("{top}/{leads_elsewhere}")).await, "dubious ownership");
        }
    }
    assert!(!workspace.top.path().join("ran").exists());
}
