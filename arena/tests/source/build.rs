use std::net::TcpListener;
use std::time::Duration;

use labyrinth_arena::source::{BuildOptions, Built, keep_packages};

use super::*;

fn building(command: &str) -> BuildOptions {
    let mut options = BuildOptions::default();
    options.command = Some(command.to_owned());
    options
}

async fn build(workspace: &Workspace, options: &BuildOptions) -> Result<Built, SourceError> {
    workspace.cache.build(&workspace.fetch(None, None).await.unwrap(), options).await
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn a_tree_is_built_once_even_by_two_at_a_time() {
    let workspace = Workspace::new("echo source > file; ln -s / link");
    let options = building("cat file >> built && echo compiled");
    let (first, second) = tokio::join!(build(&workspace, &options), build(&workspace, &options));
    let (first, second) = (first.unwrap(), second.unwrap());
    assert_eq!((&first.dir, &first.log, first.reused), (&second.dir, &second.log, !second.reused));
    assert_eq!(read(&first.dir, "built"), "source");
    assert!(first.log.starts_with("warning: link was left out") && first.log.ends_with("compiled\n"));
    assert_eq!(fs::read_to_string(&first.log_file).unwrap(), first.log);
    assert_eq!(listing(&workspace.fetch(None, None).await.unwrap().dir), "file");

    assert!(!build(&workspace, &building("true")).await.unwrap().reused);
    workspace.shell("echo changed > file");
    assert_eq!(read(&build(&workspace, &options).await.unwrap().dir, "built"), "changed");
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn a_build_that_was_cut_short_starts_afresh() {
    let workspace = Workspace::new("mkdir ../signals");
    let signals = workspace.top.path().join("signals");
    let mut options = building(&format!(
        "mkdir out && touch out/half && chmod 500 out && test -e {}/go || sleep 200",
        signals.display()
    ));
    options.sandbox.as_mut().unwrap().expose.push(signals.clone());
    let half_built = async {
        while !walkdir::WalkDir::new(workspace.top.path())
            .into_iter()
            .flatten()
            .any(|entry| entry.file_name() == "half")
        {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    };
    tokio::select! {
        result = build(&workspace, &options) => panic!("{result:?}"),
        () = half_built => {}
    }
    fs::write(signals.join("go"), "").unwrap();
    let built = build(&workspace, &options).await.unwrap();
    assert_eq!((built.reused, built.log.as_str()), (false, ""));
    workspace.shell("chmod -R u+w ..");
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn each_failure_is_named_and_keeps_its_log() {
    let workspace = Workspace::new("");
    let failed = build(&workspace, &building("echo no good >&2; exit 3")).await.unwrap_err();
    assert!(
        matches!(&failed, SourceError::Build { reason, log, .. } if reason == "the build failed (exit status: 3)" && log == "no good\n"),
        "{failed:?}"
    );
    assert_entry_fault(
        build(&workspace, &building("no-such-tool")).await,
        "needs the program `no-such-tool`",
    );

    let mut slow = building("sleep 200");
    slow.timeout = Duration::from_millis(100);
    assert_entry_fault(build(&workspace, &slow).await, "`build_timeout`");
    let mut large = building("head -c 5M /dev/zero > file");
    large.sandbox.as_mut().unwrap().limits.disk = 1 << 20;
    assert_entry_fault(build(&workspace, &large).await, "wrote more than 1.0 MiB");

    let mut impossible = building("true");
    impossible.sandbox.as_mut().unwrap().expose.push("/no/such/folder".into());
    assert!(!build(&workspace, &impossible).await.unwrap_err().is_entry_fault());
}

#[tokio::test]
#[ignore = "needs bubblewrap and Python"]
async fn a_build_has_no_network_or_other_files_unless_it_is_allowed() {
    let workspace = Workspace::new("touch ../secret");
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = server.local_addr().unwrap().port();
    let mut download =
        building(&format!("python3 -c \"import socket; socket.create_connection(('127.0.0.1', {port}))\""));
    assert_entry_fault(build(&workspace, &download).await, "`build_network = true`");
    download.sandbox.as_mut().unwrap().network = true;
    build(&workspace, &download).await.unwrap();

    let mut peek = building(&format!("cat {}/secret", workspace.top.path().display()));
    assert_entry_fault(build(&workspace, &peek).await, "the build failed");
    peek.sandbox = None;
    build(&workspace, &peek).await.unwrap();
}

#[tokio::test]
async fn without_a_command_the_files_are_copied_on_any_thread() {
    let workspace = Workspace::new("touch bot.py");
    let (cache, repository) = (workspace.cache.clone(), workspace.repository(None, None));
    let built = tokio::spawn(async move {
        let tree = cache.fetch(&repository, &FetchOptions::default()).await?;
        cache.build(&tree, &BuildOptions::default()).await
    });
    assert_eq!(listing(&built.await.unwrap().unwrap().dir), "bot.py");
}

#[tokio::test]
async fn packages_past_the_limit_are_removed_oldest_first_but_not_while_they_are_in_use() {
    let workspace = Workspace::new(
        "mkdir -p ../cache/packages/npm; cd ../cache/packages/npm; for age in 2 3 4 5; do
            mkdir $age; head -c 100K /dev/zero > $age/file; touch -d \"$age hours ago\" $age; done",
    );
    let shelf = workspace.top.path().join("cache/packages/npm");
    assert!(keep_packages(&[shelf.join("5")]));
    for (max_bytes, left) in [(350 << 10, "2 2/file 3 3/file 5 5/file lock"), (0, "5 5/file lock")] {
        workspace.cache.shrink_packages(max_bytes).await.unwrap();
        assert_eq!(listing(&shelf), left);
    }
    assert!(!keep_packages(&[shelf.join("4")]));
}
