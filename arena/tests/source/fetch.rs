use super::*;

#[tokio::test]
#[ignore = "needs git"]
async fn a_branch_a_tag_or_a_commit_gives_its_committed_files() {
    let workspace = Workspace::committed("echo 1 > file");
    let first = workspace.shell("git tag -am release v1; git rev-parse HEAD");
    workspace.shell("git checkout -qb side; echo 2 > file; git commit -qam second");
    workspace.shell("git checkout -q main; echo 3 > file; git commit -qam third; echo unsaved > file");
    for (reference, text) in [
        (Some(&first[..]), "1"),
        (Some(&first[..8]), "1"),
        (Some("v1"), "1"),
        (Some("side"), "2"),
        (None, "3"),
    ] {
        let tree = workspace.fetch(reference, None).await.unwrap();
        assert_eq!((read(&tree.dir, "file"), listing(&tree.dir)), (text.to_owned(), "file".to_owned()));
        assert_eq!(tree.commit == Some(first.clone()), text == "1");
    }
    assert_eq!(listing(&workspace.top.path().join("cache/temporary")), "");
}

#[tokio::test]
#[ignore = "needs git"]
async fn a_pinned_commit_outlives_its_repository() {
    let workspace = Workspace::committed("echo 1 > file; ln -s /outside link");
    let tree = workspace.fetch(None, None).await.unwrap();
    fs::remove_dir_all(&workspace.entry).unwrap();
    assert_eq!(workspace.fetch(tree.commit.as_deref(), None).await.unwrap(), tree);
    assert_entry_fault(workspace.fetch(None, None).await, "there is no folder");
}

#[tokio::test]
#[ignore = "needs git"]
async fn a_plain_folder_gives_the_same_tree_as_its_commit() {
    let script = "mkdir -p a/b; echo x > a/b/run; chmod 700 a/b/run; ln -s b/run a/link; echo y > other";
    let (plain, committed) = (Workspace::new(script), Workspace::committed(script));
    let from_folder = plain.fetch(None, Some("./a/")).await.unwrap();
    let from_git = committed.fetch(None, Some("a")).await.unwrap();
    assert_eq!((&from_folder.hash, &from_folder.commit), (&from_git.hash, &None));
    assert_eq!(listing(&from_git.dir), "b b/run link");
    assert_eq!(committed.shell(&format!("stat -c %a {}/b/run", from_git.dir.display())), "755");
    plain.shell("chmod 600 a/b/run");
    assert_ne!(plain.fetch(None, Some("a")).await.unwrap().hash, from_git.hash);
}

#[tokio::test]
async fn an_import_leaves_out_the_cache_and_what_is_excluded() {
    let workspace =
        Workspace::new("mkdir .git target; touch bot secret .git/HEAD target/CACHEDIR.TAG; mkfifo pipe");
    let options = options_with(|options| options.exclude.push(workspace.entry.join("secret")));
    let tree = workspace.cache.import(workspace.top.path(), &options).await.unwrap();
    assert_eq!(listing(&tree.dir), "entry entry/bot");
    assert_eq!(tree.warnings, ["entry/pipe was left out: it is not a regular file"]);
}

#[tokio::test]
#[ignore = "needs git"]
async fn links_that_could_lead_out_and_submodules_are_left_out_with_a_warning() {
    let workspace = Workspace::committed(
        "mkdir a; touch file; ln -s ../file a/fine; ln -s .. a/top; ln -s top/.. a/chained; ln -s ../.. a/up; \
         ln -s $PWD/file absolute; git init -q module; git -C module commit -q --allow-empty -m empty",
    );
    let tree = workspace.fetch(None, None).await.unwrap();
    assert_eq!(listing(&tree.dir), "a a/fine a/top file");
    let left_out: Vec<_> = tree.warnings.iter().map(|warning| warning.split(' ').next().unwrap()).collect();
    assert_eq!(left_out, ["a/chained", "a/up", "absolute", "module"]);
    assert_entry_fault(workspace.fetch(None, Some("a/up")).await, "it has no folder a/up");
    workspace.shell("rm -rf .git");
    assert_entry_fault(workspace.fetch(None, Some("a/up")).await, "it has no folder a/up");
}

#[tokio::test]
#[ignore = "needs git"]
async fn a_crafted_commit_cannot_write_outside_its_folder() {
    let workspace = Workspace::committed("touch file; mkdir ../victim");
    workspace.shell(
        r#"inner=$(git rev-parse HEAD^{tree}); link=$(printf %s "$PWD/../victim" | git hash-object -w --stdin)
        branch() { git branch $1 $(git commit-tree -m crafted $(printf "$2" | git mktree)); }
        branch up "040000 tree $inner\t..\n"
        branch twice "120000 blob $link\tname\n040000 tree $inner\tname\n""#,
    );
    assert_entry_fault(workspace.fetch(Some("up"), None).await, "leads out of it");
    assert_entry_fault(workspace.fetch(Some("twice"), None).await, "name can't be written");
    assert_eq!(listing(&workspace.top.path().join("victim")), "");
}

#[tokio::test]
#[ignore = "needs git"]
async fn what_is_missing_or_malformed_is_the_entrys_fault() {
    let workspace = Workspace::committed("touch file");
    for (reference, subdir, message) in [
        (Some("nope"), None, r#"no branch, tag or commit "nope""#),
        (Some("abcdef12"), None, r#"no branch, tag or commit "abcdef12""#),
        (Some("--upload-pack=true"), None, "is not the name of a branch"),
        (Some("main:refs/heads/x"), None, "is not the name of a branch"),
        (None, Some("file"), "it has no folder file"),
        (None, Some("../entry"), "is not a path inside"),
        (None, Some("/"), "is not a path inside"),
    ] {
        assert_entry_fault(workspace.fetch(reference, subdir).await, message);
    }
    assert_entry_fault(Workspace::new("git init -q").fetch(None, None).await, "push a commit");
    assert_entry_fault(Workspace::new("").fetch(Some("main"), None).await, "not a git repository");

    let mark = workspace.top.path().join("ran");
    for (location, message) in [
        (format!("ext::touch {}", mark.display()), "'ext' not allowed"),
        (format!("--upload-pack=touch {}", mark.display()), "is not a URL or a path"),
    ] {
        let options =
            options_with(|options| options.git_config.push(("protocol.allow".into(), "always".into())));
        assert_entry_fault(workspace.cache.fetch(&Repository::new(location), &options).await, message);
    }
    assert!(!mark.exists());
}

#[tokio::test]
#[ignore = "needs git"]
async fn a_source_past_a_limit_is_refused() {
    let options = options_with(|options| (options.max_bytes, options.max_files) = (100 << 10, 10));
    for (script, message) in [
        ("head -c 200K /dev/zero > packs-well", "larger than 100.0 KiB"),
        ("head -c 200K /dev/urandom > packs-badly", "larger than 100.0 KiB"),
        ("touch $(seq 11)", "more than 10 files"),
    ] {
        for workspace in [Workspace::new(script), Workspace::committed(script)] {
            assert_entry_fault(
                workspace.cache.fetch(&workspace.repository(None, None), &options).await,
                message,
            );
            workspace.fetch(None, None).await.unwrap();
        }
    }
    // The download counts, even if the folder that is wanted is small.
    let workspace = Workspace::committed("mkdir a; touch a/file; head -c 200K /dev/urandom > data");
    assert_entry_fault(
        workspace.cache.fetch(&workspace.repository(None, Some("a")), &options).await,
        "larger than",
    );
}
