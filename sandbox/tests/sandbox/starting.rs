//! What starts, and whose fault it is when something does not.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;

use labyrinth_sandbox::StartError;

use super::*;

async fn start_error(sandbox: Option<&Sandbox>, command: &Command) -> StartError {
    Launcher::new(sandbox, Channel::None).unwrap().start(command).await.unwrap_err()
}

fn write_script(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    // Written by another process: a file that this one has open while a second test forks can't be run.
    let write =
        ["-c", r#"printf '#!/bin/sh\n%s\n' "$1" > "$0"; chmod 755 "$0""#, path.to_str().unwrap(), text];
    assert!(std::process::Command::new("sh").args(write).status().unwrap().success());
}

#[test]
#[ignore = "needs bubblewrap"]
fn this_machine_passes_the_check_unless_an_exposed_folder_is_missing() {
    labyrinth_sandbox::check().unwrap();
    for path in ["/no/such/folder", "/"] {
        let error = sandbox_with(|sandbox| sandbox.expose.push(path.into())).check().unwrap_err();
        assert!(error.cause.starts_with(&format!("{path} can't be exposed")), "{error}");
    }
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn a_command_that_cannot_run_is_its_own_fault() {
    let dir = folder();
    fs::write(dir.path().join("text"), "").unwrap();
    for sandbox in both_ways() {
        for (command, cause) in [
            (command(dir.path(), &["no-such-program"]), "no-such-program: No such file"),
            (command(dir.path(), &["./missing"]), "./missing: No such file"),
            (command(dir.path(), &["./text"]), "./text: Permission denied"),
            (command(dir.path(), &["true", "a\0b"]), "true: "),
            (command(dir.path(), &["true", &"a".repeat(200_000)]), "true: Argument list too long"),
            (command(&dir.path().join("gone"), &["true"]), "there is no folder"),
        ] {
            let error = start_error(sandbox.as_ref(), &command).await;
            assert!(matches!(&error, StartError::Program(text) if text.starts_with(cause)), "{error:?}");
        }
    }
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn exit_codes_and_signals_arrive_unchanged() {
    let dir = folder();
    for sandbox in both_ways() {
        let (exit, _) = run(sandbox.as_ref(), &shell(dir.path(), "exit 139")).await;
        assert_eq!((exit.status.code(), exit.exceeded), (Some(139), None));
        let (exit, _) = run(sandbox.as_ref(), &shell(dir.path(), "kill -TERM $$")).await;
        assert_eq!((exit.status.signal(), exit.exceeded), (Some(15), None));
    }
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn paths_into_its_own_folder_work_even_if_the_folder_is_private() {
    let dir = folder();
    let script = dir.path().join("bin/show");
    write_script(&script, r#"cat "$1""#);
    let data = dir.path().join("data");
    fs::write(&data, "mine").unwrap();
    fs::set_permissions(&dir, Permissions::from_mode(0o700)).unwrap();
    for sandbox in both_ways() {
        for words in [["bin/show", "data"], [script.to_str().unwrap(), data.to_str().unwrap()]] {
            assert_eq!(output(sandbox.as_ref(), &command(dir.path(), &words)).await, "mine");
        }
    }
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn an_exposed_toolchain_is_on_the_path_and_read_only() {
    let (dir, home) = (folder(), folder());
    let toolchain = home.path().join("toolchain");
    write_script(&toolchain.join("bin/compile"), "echo compiled");
    fs::set_permissions(&toolchain, Permissions::from_mode(0o777)).unwrap();
    fs::set_permissions(&home, Permissions::from_mode(0o700)).unwrap();
    let sandbox = sandbox_with(|sandbox| sandbox.expose.push(toolchain.clone()));
    assert_eq!(output(Some(&sandbox), &command(dir.path(), &["compile"])).await, "compiled\n");
    assert_prevented(&sandbox, &shell(dir.path(), &format!("touch {}/new", toolchain.display()))).await;

    let by_path = command(dir.path(), &[toolchain.join("bin/compile").to_str().unwrap()]);
    assert!(start_error(Some(&Sandbox::default()), &by_path).await.to_string().contains("`expose`"));
}

#[tokio::test]
#[ignore = "needs bubblewrap, Go, Node and Java"]
async fn go_node_and_java_run_under_the_default_limits() {
    let dir = folder();
    let go = r#"package main
import ("fmt"; "net")
func main() { found, _ := net.LookupHost("localhost"); fmt.Println(found[0]) }"#;
    // It makes far more garbage than the limit on memory.
    let java = r#"public class Bot { static byte[] last;
public static void main(String[] args) throws Exception {
  for (int i = 0; i < 40000; i++) last = new byte[100000];
  System.out.println(java.net.InetAddress.getByName("localhost").getHostAddress()); } }"#;
    let node = "require('dns').lookup('localhost', (_, address) => console.log(address))";
    fs::write(dir.path().join("bot.go"), go).unwrap();
    fs::write(dir.path().join("Bot.java"), java).unwrap();
    for words in [&["go", "run", "bot.go"][..], &["java", "Bot.java"], &["node", "-e", node]] {
        let log = output(Some(&Sandbox::default()), &command(dir.path(), words)).await;
        assert!(log.ends_with("127.0.0.1\n"), "{log}");
    }
}

#[test]
fn settings_that_were_stored_without_a_field_get_its_default() {
    let read: Sandbox = serde_json::from_str(r#"{"limits": {"processes": 3}}"#).unwrap();
    assert_eq!(read, sandbox_with(|sandbox| sandbox.limits.processes = 3));
}
