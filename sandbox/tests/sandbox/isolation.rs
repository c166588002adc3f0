//! What a program can't see or reach.

use std::fs::{self, File, Permissions};
use std::net::TcpListener;
use std::os::fd::AsRawFd;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::net::{SocketAddr, UnixListener};

use super::*;

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn it_cannot_read_other_files_even_through_a_link() {
    let top = folder();
    let (own, secret) = (top.path().join("own"), top.path().join("secret"));
    fs::create_dir(&own).unwrap();
    fs::write(&secret, "seed").unwrap();
    symlink(&secret, own.join("link")).unwrap();
    for path in [secret.to_str().unwrap(), "../secret", "link"] {
        assert_prevented(&Sandbox::default(), &shell(&own, &format!("cat {path}"))).await;
    }
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn hidden_files_are_absent_even_when_they_are_replaced_or_made_later() {
    let dir = folder();
    let path = |name: &str| dir.path().join(name);
    fs::create_dir_all(path("entries/other")).unwrap();
    for name in ["bot.py", "tournament.toml", "entries/notes", "entries/other/bot.py"] {
        fs::write(path(name), "").unwrap();
    }
    symlink("tournament.toml", path("link")).unwrap();
    let hidden = ["tournament.toml", "store-wal", "entries/other", "."];
    let sandbox = sandbox_with(|sandbox| sandbox.hide = hidden.map(path).into());
    let list = shell(dir.path(), "read _; find -L . -type f | LC_ALL=C sort >&2");

    let mut process = start(Some(&sandbox), Channel::Stdio, &list).await;
    fs::write(path("store-wal"), "").unwrap();
    fs::write(path("saved"), "").unwrap();
    fs::rename(path("saved"), path("tournament.toml")).unwrap();
    drop(process.take_pipes());
    in_time(process.wait()).await;
    assert_eq!(process.stop().await.text, "./bot.py\n./entries/notes\n");
    assert_eq!(output(None, &list).await.lines().count(), 6);
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn it_writes_only_to_its_private_scratch_folders() {
    let dir = folder();
    fs::set_permissions(&dir, Permissions::from_mode(0o777)).unwrap();
    let sandbox = Sandbox::default();
    assert_prevented(&sandbox, &shell(dir.path(), "touch new")).await;

    let writable =
        "find / -maxdepth 2 -path /proc -prune -o -path /dev/pts -prune -o -type d -writable -print | sort";
    assert_eq!(output(Some(&sandbox), &shell(dir.path(), writable)).await, "/dev/shm\n/tmp\n");
    let leave_a_file = shell(dir.path(), "ls -A /tmp; touch /tmp/left");
    for _ in 0..2 {
        assert_eq!(output(Some(&sandbox), &leave_a_file).await, "");
    }
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn a_build_can_write_to_its_own_folder() {
    let dir = folder();
    fs::write(dir.path().join("file"), "old ").unwrap();
    output(Some(&sandbox_with(|sandbox| sandbox.writable = true)), &shell(dir.path(), "printf new >> file"))
        .await;
    assert_eq!(fs::read_to_string(dir.path().join("file")).unwrap(), "old new");
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn it_learns_nothing_from_its_environment_folder_or_port() {
    let dir = folder();
    let mut show = command(dir.path(), &["env"]);
    show.env.insert("GIVEN".to_owned(), "yes".to_owned());
    let names = |log: &str| {
        log.lines().filter_map(|line| Some(line.split_once('=')?.0.to_owned())).collect::<Vec<_>>()
    };
    let inside = names(&output(Some(&Sandbox::default()), &show).await);
    assert_eq!(
        inside.join(" "),
        "GIVEN HOME JAVA_TOOL_OPTIONS LANG NO_COLOR PATH PYTHONUNBUFFERED TERM USER"
    );
    assert!(names(&output(None, &show).await).len() > inside.len());

    let mut process =
        start(Some(&Sandbox::default()), Channel::Server, &shell(dir.path(), "echo $PWD {port}")).await;
    in_time(process.wait()).await;
    assert_eq!(process.stop().await.text, "/bot 8013\n");
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn it_cannot_see_or_signal_other_processes() {
    let dir = folder();
    let mut neighbour =
        std::process::Command::new("cat").stdin(std::process::Stdio::piped()).spawn().unwrap();
    for action in ["cat /proc/{id}/cmdline", "kill -0 {id}"] {
        let script = action.replace("{id}", &neighbour.id().to_string());
        assert_prevented(&Sandbox::default(), &shell(dir.path(), &script)).await;
    }
    neighbour.wait().unwrap();
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn it_does_not_inherit_the_callers_open_files() {
    let dir = folder();
    fs::write(dir.path().join("secret"), "seed").unwrap();
    let file = File::open(dir.path().join("secret")).unwrap();
    rustix::io::fcntl_setfd(&file, rustix::io::FdFlags::empty()).unwrap();
    let own = folder();
    let read = shell(own.path(), &format!("test -e /proc/self/fd/{}", file.as_raw_fd()));
    assert_prevented(&Sandbox::default(), &read).await;
    assert_eq!(
        output(Some(&Sandbox::default()), &shell(own.path(), "ls /proc/$$/fd; true")).await,
        "0\n1\n2\n"
    );
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn it_is_never_root_and_sees_few_of_the_systems_settings() {
    let dir = folder();
    let script = "test $(id -u) != 0 && test $(id -g) != 0 && ! test -e /etc/shadow && ! test -r /proc/1/environ \
        && id -un && grep -E '^(CapEff|CapPrm|NoNewPrivs)' /proc/self/status";
    assert_eq!(
        output(Some(&Sandbox::default()), &shell(dir.path(), script)).await,
        "bot\nCapPrm:\t0000000000000000\nCapEff:\t0000000000000000\nNoNewPrivs:\t1\n"
    );
}

#[tokio::test]
#[ignore = "needs bubblewrap and Python"]
async fn it_reaches_no_other_server_unless_it_is_given_the_network() {
    let dir = folder();
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = server.local_addr().unwrap().port();
    let connect =
        python(dir.path(), &format!("import socket; socket.create_connection(('127.0.0.1', {port}))"));
    assert_prevented(&Sandbox::default(), &connect).await;
    let with_network = sandbox_with(|sandbox| sandbox.network = true);
    output(Some(&with_network), &connect).await;

    let name = format!("labyrinth-test-{port}");
    let _service = UnixListener::bind_addr(&SocketAddr::from_abstract_name(&name).unwrap()).unwrap();
    let connect =
        python(dir.path(), &format!("import socket; socket.socket(socket.AF_UNIX).connect('\\0{name}')"));
    assert_prevented(&Sandbox::default(), &connect).await;
    assert_prevented(&with_network, &connect).await;
}

#[tokio::test]
#[ignore = "needs bubblewrap and Python"]
async fn it_cannot_make_namespaces_or_memory_that_is_not_measured() {
    let dir = folder();
    assert_prevented(&Sandbox::default(), &shell(dir.path(), "unshare --user true")).await;
    assert_prevented(&Sandbox::default(), &python(dir.path(), "import os; os.memfd_create('hoard')")).await;
}
