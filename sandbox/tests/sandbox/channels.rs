//! Each way to talk to a program works without a sandbox, in one, and in one with network.

use std::io::ErrorKind;

use tokio::io::{AsyncReadExt, AsyncWriteExt};

use super::*;

fn every_way() -> [Option<Sandbox>; 3] {
    [None, Some(Sandbox::default()), Some(sandbox_with(|sandbox| sandbox.network = true))]
}

async fn read_all(mut reader: impl AsyncReadExt + Unpin) -> String {
    let mut text = String::new();
    in_time(reader.read_to_string(&mut text)).await.unwrap();
    text
}

#[tokio::test]
#[ignore = "needs bubblewrap and Python"]
async fn a_client_reaches_its_port_by_name_and_by_address() {
    let script = "import socket
for host in 'localhost', '127.0.0.1':
    socket.create_connection((host, {port})).sendall(host.encode())";
    let dir = folder();
    for sandbox in every_way() {
        let mut process = start(sandbox.as_ref(), Channel::Client, &python(dir.path(), script)).await;
        let listener = process.take_listener().unwrap();
        for host in ["localhost", "127.0.0.1"] {
            assert_eq!(read_all(in_time(listener.accept()).await.unwrap().0).await, host);
        }
    }
}

#[tokio::test]
#[ignore = "needs bubblewrap and Python"]
async fn a_server_takes_any_number_of_connections_until_it_ends() {
    let dir = folder();
    for sandbox in every_way() {
        for host in ["localhost", "127.0.0.1"] {
            let script = format!(
                "import socket
server = socket.create_server(('{host}', {{port}}))
print('up')
for number in range(1000):
    server.accept()[0].sendall(b'%d' % number)"
            );
            let process = start(sandbox.as_ref(), Channel::Server, &python(dir.path(), &script)).await;
            let connector = process.connector();
            until(|| process.output_bytes() > 0).await;
            for number in 0..100 {
                assert_eq!(read_all(connector.connect().await.unwrap()).await, number.to_string());
            }
            process.stop().await;
            if sandbox.is_some() {
                for _ in 0..40 {
                    let refusal = in_time(connector.connect()).await.unwrap_err();
                    assert_eq!(refusal.kind(), ErrorKind::ConnectionRefused);
                }
            }
        }
    }
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn pipes_carry_the_talk_and_standard_error_is_the_log() {
    let dir = folder();
    for sandbox in every_way() {
        let script = shell(dir.path(), "echo thinking > /dev/stderr; tr a-z A-Z > /dev/stdout");
        let mut process = start(sandbox.as_ref(), Channel::Stdio, &script).await;
        let (mut input, output) = process.take_pipes().unwrap();
        input.write_all(b"up\n").await.unwrap();
        drop(input);
        assert_eq!(read_all(output).await, "UP\n");
        // A process can move to another task.
        assert_eq!(tokio::spawn(process.stop()).await.unwrap().text, "thinking\n");
    }
}

#[test]
fn nothing_listens_on_a_servers_port_while_other_threads_start_programs() {
    let starters: Vec<_> = (0..4)
        .map(|_| {
            std::thread::spawn(|| {
                (0..300).all(|_| std::process::Command::new("true").status().unwrap().success())
            })
        })
        .collect();
    while !starters.iter().all(std::thread::JoinHandle::is_finished) {
        let launcher = labyrinth_sandbox::Launcher::new(None, Channel::Server).unwrap();
        let server = tokio::net::TcpSocket::new_v4().unwrap();
        server.set_reuseaddr(true).unwrap();
        server.bind(([127, 0, 0, 1], launcher.port()).into()).expect("the port is free");
    }
}
