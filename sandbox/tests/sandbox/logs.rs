//! What is kept of a program's output.

use super::*;

#[tokio::test]
#[ignore = "needs bubblewrap, Python and Perl"]
async fn the_log_of_a_killed_program_holds_what_it_never_flushed() {
    let dir = folder();
    let in_python = "import socket, time
print('thinking')
socket.create_connection(('127.0.0.1', {port})); time.sleep(200)";
    let in_perl =
        r#"use IO::Socket::INET; print "thinking\n"; IO::Socket::INET->new("127.0.0.1:{port}"); sleep 200"#;
    for sandbox in both_ways() {
        for program in [python(dir.path(), in_python), command(dir.path(), &["perl", "-e", in_perl])] {
            let mut process = start(sandbox.as_ref(), Channel::Client, &program).await;
            in_time(process.take_listener().unwrap().accept()).await.unwrap();
            assert_eq!(process.stop().await.text, "thinking\n");
        }
    }
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn a_long_log_is_counted_whole_and_its_end_is_kept() {
    let dir = folder();
    for sandbox in both_ways() {
        for channel in [Channel::None, Channel::Client] {
            let flood = shell(dir.path(), "head -c 3000000 /dev/zero; echo end >&2");
            let mut process = start(sandbox.as_ref(), channel, &flood).await;
            in_time(process.wait()).await;
            let log = process.stop().await;
            assert_eq!((log.bytes, log.text.len()), (3_000_004, 16 * 1024));
            assert!(log.text.ends_with("\0end\n"));
        }
    }
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn closing_the_output_is_noticed_while_the_program_runs() {
    let dir = folder();
    for sandbox in both_ways() {
        let silent = start(sandbox.as_ref(), Channel::Client, &shell(dir.path(), "sleep 200")).await;
        let closing =
            start(sandbox.as_ref(), Channel::Client, &shell(dir.path(), "exec sleep 200 >&- 2>&-")).await;
        until(|| closing.is_output_closed()).await;
        assert!(!silent.is_output_closed());
    }
}
