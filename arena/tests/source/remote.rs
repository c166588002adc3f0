//! Fetching over HTTP, from a server that the test starts.

use std::time::Duration;

use axum::Router;
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Redirect};
use tokio::net::TcpListener;

use super::*;

/// Serves the repository as plain files under `/repo`, and returns the port.
async fn serve(workspace: &Workspace) -> u16 {
    workspace.shell("git update-server-info");
    let files = workspace.entry.join(".git");
    let answer = async move |uri: Uri| match uri.path()[1..].split_once('/').unwrap() {
        ("repo", path) => fs::read(files.join(path)).map_err(|_| StatusCode::NOT_FOUND).into_response(),
        ("moved", _) => Redirect::temporary(&uri.to_string().replace("moved", "repo")).into_response(),
        ("private", _) => (StatusCode::UNAUTHORIZED, [("www-authenticate", "Basic")]).into_response(),
        _ => std::future::pending().await,
    };
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let port = listener.local_addr().unwrap().port();
    tokio::spawn(axum::serve(listener, Router::new().fallback(answer)).into_future());
    port
}

#[tokio::test]
#[ignore = "needs git"]
async fn the_options_decide_which_servers_are_reached() {
    let workspace = Workspace::committed("echo 1 > file");
    let port = serve(&workspace).await;
    let fetch = async |location: &str, change: &dyn Fn(&mut FetchOptions)| {
        let mut options = options_with(change);
        options.use_own_settings = false;
        workspace.cache.fetch(&Repository::new(location), &options).await
    };
    let url = |path: &str| format!("http://127.0.0.1:{port}/{path}");

    assert_eq!(read(&fetch(&url("moved"), &|_| {}).await.unwrap().dir, "file"), "1");
    assert_entry_fault(fetch(&url("moved"), &|options| options.follow_redirects = false).await, "307");
    assert_entry_fault(fetch(&url("private"), &|_| {}).await, "it is private or does not exist");
    let hurry = |options: &mut FetchOptions| options.timeout = Duration::from_millis(300);
    assert_entry_fault(fetch(&url("silent"), &hurry).await, "took more than 300ms");

    let https_only = |options: &mut FetchOptions| options.protocols = vec!["https".to_owned()];
    let path = workspace.entry.to_str().unwrap();
    assert_entry_fault(fetch(&url("repo"), &https_only).await, "'http' not allowed");
    assert_entry_fault(fetch(&format!("file://{path}"), &https_only).await, "'file' not allowed");
    assert_entry_fault(fetch(path, &https_only).await, "only URLs are allowed");

    let pin = |options: &mut FetchOptions| {
        options.git_config.push(("http.curloptResolve".into(), format!("git.invalid:{port}:127.0.0.1")));
    };
    fetch(&format!("http://git.invalid:{port}/repo"), &pin).await.unwrap();
}

#[tokio::test]
#[ignore = "needs git"]
async fn a_pasted_address_gives_the_repository_the_ref_and_the_folder() {
    let workspace = Workspace::committed("mkdir 'my bot'; echo top > file; echo main > 'my bot/file'");
    workspace.shell(
        "git checkout -qb fix/walls; echo fixed > 'my bot/file'; git commit -qam fix; git checkout -q main",
    );
    let port = serve(&workspace).await;
    let options = options_with(|options| options.use_own_settings = false);
    for (page, text) in [
        ("?tab=readme-ov-file#top", "top"),
        ("/tree/main/", "top"),
        ("/tree/main/my%20bot?tab=readme-ov-file", "main"),
        ("/blob/main/my%20bot/file", "main"),
        ("/-/tree/fix/walls/my%20bot?ref_type=heads", "fixed"),
        ("/src/branch/fix/walls/my%20bot", "fixed"),
    ] {
        let mut repository = Repository::new(format!("http://127.0.0.1:{port}/ada/repo{page}"));
        assert_eq!(repository.location, format!("http://127.0.0.1:{port}/ada/repo"));
        repository.location = format!("http://127.0.0.1:{port}/repo");
        let tree = workspace.cache.fetch(&repository, &options).await.unwrap();
        assert_eq!(read(&tree.dir, "file"), text, "{page}");
        repository.reference.clone_from(&tree.commit);
        assert_eq!(workspace.cache.fetch(&repository, &options).await.unwrap(), tree, "{page}");
    }
    let own_address = "https://example.org/school/class/tree/bot.git";
    assert_eq!(Repository::new(own_address).location, own_address);
}
