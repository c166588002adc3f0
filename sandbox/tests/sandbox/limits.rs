//! Each limit stops a program that passes it. No program here takes more than a bounded amount.

use std::fs;

use labyrinth_sandbox::Limit;

use super::*;

const MB: u64 = 1 << 20;

/// `script` passes `limit` and would then wait for ever. Without the sandbox it gets all that it asks for.
async fn assert_stopped(sandbox: &Sandbox, limit: Limit, script: &str) {
    let dir = folder();
    let (exit, log) =
        run(Some(sandbox), &python(dir.path(), &format!("{script}\nimport time; time.sleep(200)"))).await;
    assert_eq!(exit.exceeded, Some(limit), "{script}: {log}");
    let dir = folder();
    let mut unconfined = python(dir.path(), script);
    unconfined.env.insert("HOME".to_owned(), dir.path().to_str().unwrap().to_owned());
    output(None, &unconfined).await;
}

#[tokio::test]
#[ignore = "needs bubblewrap and Python"]
async fn memory_is_counted_over_all_processes() {
    let sandbox = sandbox_with(|sandbox| sandbox.limits.memory = 64 * MB);
    assert_stopped(&sandbox, Limit::Memory, "held = b'x' * (100 << 20)").await;
    let four_small = "import os, time
done, tell = os.pipe()
for _ in range(4):
    if os.fork() == 0:
        held = b'x' * (30 << 20); os.write(tell, b'.'); time.sleep(200)
for _ in range(4): os.read(done, 1)";
    assert_stopped(&sandbox, Limit::Memory, four_small).await;
}

#[tokio::test]
#[ignore = "needs bubblewrap and Python"]
async fn memory_is_counted_after_a_rename_and_the_end_of_the_main_thread() {
    let script = r"import ctypes, threading, time
def hold():
    while open('/proc/self/stat', 'rb').read().rsplit(b')', 1)[1][1:2] != b'Z': pass
    held = b'x' * (100 << 20); time.sleep(200)
libc = ctypes.CDLL(None)
libc.prctl(15, b'\xff) 1 2\n')
threading.Thread(target=hold).start()
libc.pthread_exit(0)";
    let sandbox = sandbox_with(|sandbox| sandbox.limits.memory = 64 * MB);
    let (exit, log) = run(Some(&sandbox), &python(folder().path(), script)).await;
    assert_eq!(exit.exceeded, Some(Limit::Memory), "{log}");
}

#[tokio::test]
#[ignore = "needs bubblewrap and Python"]
async fn memory_that_is_shared_or_only_reserved_is_not_overcounted() {
    let script = "import mmap, os, time
reserved = mmap.mmap(-1, 1 << 30, mmap.MAP_PRIVATE)
held = b'x' * (30 << 20)
done, tell = os.pipe()
for _ in range(4):
    if os.fork() == 0:
        os.write(tell, b'.'); time.sleep(200)
for _ in range(4): os.read(done, 1)";
    let sandbox = sandbox_with(|sandbox| sandbox.limits.memory = 64 * MB);
    output(Some(&sandbox), &python(folder().path(), script)).await;
}

#[tokio::test]
#[ignore = "needs bubblewrap and Python"]
async fn a_shared_mapping_counts_although_no_process_shows_its_pages() {
    let sandbox = sandbox_with(|sandbox| sandbox.limits.memory = 64 * MB);
    let fill = |megabytes: u32| {
        format!(
            "import mmap, os, time
held = mmap.mmap(-1, {megabytes} << 20)
for _ in range({megabytes}):
    held.write(b'x' * (1 << 20)); held.madvise(mmap.MADV_DONTNEED)
time.sleep(0.2)"
        )
    };
    assert_stopped(&sandbox, Limit::Memory, &fill(100)).await;
    let dir = folder();
    let shared_by_four = fill(30) + "\nos.fork(); os.fork(); held.find(b'y', 0); time.sleep(0.2)";
    output(Some(&sandbox), &python(dir.path(), &shared_by_four)).await;
}

/// Defines `fill`, which writes to a socket or a pipe until it is full, and returns how much that was.
const FILL: &str = "import fcntl, os, socket
def fill(file):
    os.set_blocking(file, False)
    written = 0
    try:
        while True: written += os.write(file, bytes(1 << 14))
    except BlockingIOError: return written
held, total = [], 0
";

#[tokio::test]
#[ignore = "needs bubblewrap and Python"]
async fn data_in_sockets_and_pipes_counts_as_memory() {
    let sandbox = sandbox_with(|sandbox| sandbox.limits.memory = 24 * MB);
    let pairs = "for _ in range(200):
    held += socket.socketpair(); fill(held[-1].fileno())";
    let never_accepted = "server = socket.socket(socket.AF_UNIX); server.bind(''); server.listen(128)
for _ in range(128):
    with socket.socket(socket.AF_UNIX) as client: client.connect(server.getsockname()); fill(client.fileno())";
    let connections = "server = socket.create_server(('127.0.0.1', 0))
while total < 40 << 20:
    held += [socket.create_connection(server.getsockname()), server.accept()[0]]; total += fill(held[-2].fileno())";
    let pipes = "for _ in range(500):
    reader, writer = os.pipe(); fill(writer); os.close(writer)";
    for script in [pairs, never_accepted, connections, pipes] {
        assert_stopped(&sandbox, Limit::Memory, &format!("{FILL}{script}")).await;
    }
}

#[tokio::test]
#[ignore = "needs bubblewrap and Python"]
async fn a_buffer_keeps_the_size_with_which_it_is_counted() {
    let script = "sender, receiver = socket.socketpair()
sender.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4 << 20)
reader, writer = os.pipe()
fcntl.fcntl(writer, fcntl.F_SETPIPE_SZ, 1 << 20)
assert fill(sender.fileno()) > 256 << 10 or fill(writer) > 16 * os.sysconf('SC_PAGE_SIZE')";
    let dir = folder();
    let command = python(dir.path(), &format!("{FILL}{script}"));
    output(None, &command).await;
    let (_, log) = run(Some(&Sandbox::default()), &command).await;
    assert!(log.contains("AssertionError"), "{log}");
}

#[tokio::test]
#[ignore = "needs bubblewrap and Python"]
async fn processes_and_threads_are_limited() {
    let sandbox = sandbox_with(|sandbox| sandbox.limits.processes = 8);
    let forks = |count: u32| {
        format!("import os, time\nfor _ in range({count}):\n    if os.fork() == 0: time.sleep(200)")
    };
    assert_stopped(&sandbox, Limit::Processes, &forks(8)).await;
    assert_stopped(&sandbox, Limit::Processes, &forks(60)).await;
    let threads = "import threading, time
for _ in range(20): threading.Thread(target=time.sleep, args=[200], daemon=True).start()";
    assert_stopped(&sandbox, Limit::Processes, threads).await;
    output(Some(&sandbox), &python(folder().path(), &forks(7))).await;
}

#[tokio::test]
#[ignore = "needs bubblewrap and Python"]
async fn scratch_files_are_limited_by_size_and_number() {
    let sandbox = sandbox_with(|sandbox| sandbox.limits.disk = MB);
    let write = "import os; open(os.path.expanduser('~/big'), 'wb').write(bytes(3 << 20))";
    assert_stopped(&sandbox, Limit::Disk, write).await;
    let touch = "import os\nfor name in range(2000): open(os.path.expanduser(f'~/{name}'), 'w')";
    assert_stopped(&sandbox, Limit::Disk, touch).await;
    let (exit, _) = run(Some(&sandbox), &shell(folder().path(), "head -c 3M /dev/zero > /dev/shm/big")).await;
    assert_eq!(exit.exceeded, Some(Limit::Disk));
    output(Some(&sandbox), &shell(folder().path(), "head -c 900K /dev/zero > /tmp/fits")).await;
}

#[tokio::test]
#[ignore = "needs bubblewrap and Python"]
async fn a_writable_folder_counts_toward_the_disk_limit() {
    let sandbox = sandbox_with(|sandbox| (sandbox.limits.disk, sandbox.writable) = (MB, true));
    let several = "for name in 'abcd': open(name, 'wb').write(bytes(500_000))";
    assert_stopped(&sandbox, Limit::Disk, several).await;
    let deleted = "import tempfile
held = [tempfile.TemporaryFile(dir='.') for _ in range(4)]
for file in held: file.write(bytes(500_000))";
    assert_stopped(&sandbox, Limit::Disk, deleted).await;

    let dir = folder();
    let (exit, _) = run(Some(&sandbox), &shell(dir.path(), "head -c 50M /dev/zero > big")).await;
    assert_eq!(exit.exceeded, Some(Limit::Disk));
    assert_eq!(fs::metadata(dir.path().join("big")).unwrap().len(), MB + 1);
}

const BUSY_CHILDREN: &str = "import os, time
for _ in range(5):
    if os.fork() == 0:
        while time.process_time() < 0.1: pass
        os._exit(0)
    os.wait()";

#[tokio::test]
#[ignore = "needs bubblewrap and Python"]
async fn cpu_time_is_counted_over_all_processes() {
    let sandbox = sandbox_with(|sandbox| sandbox.limits.cpu_time = Duration::from_millis(300));
    assert_stopped(&sandbox, Limit::CpuTime, BUSY_CHILDREN).await;
    let dir = folder();
    for sandbox in both_ways() {
        let script = format!("{BUSY_CHILDREN}\nprint('done'); time.sleep(200)");
        let process = start(sandbox.as_ref(), Channel::None, &python(dir.path(), &script)).await;
        until(|| process.output_bytes() > 0).await;
        let used = process.meter().usage().unwrap().processor_time;
        assert!((450..1500).contains(&used.as_millis()), "{used:?}");
    }
}

#[tokio::test]
#[ignore = "needs bubblewrap and Python"]
async fn cpu_time_counts_children_that_nobody_waits_for() {
    let sandbox = sandbox_with(|sandbox| sandbox.limits.cpu_time = Duration::from_millis(400));
    // The short ones mostly begin and end between two measures. Each script takes two seconds, unless it is stopped.
    for (children, seconds) in [(10, 0.2), (400, 0.005)] {
        let script = format!(
            "import os, signal, time
signal.signal(signal.SIGCHLD, signal.SIG_IGN)
for _ in range({children}):
    ended, running = os.pipe()
    if os.fork() == 0:
        while time.process_time() < {seconds}: pass
        os._exit(0)
    os.close(running); os.read(ended, 1); os.close(ended)"
        );
        let (exit, log) = run(Some(&sandbox), &python(folder().path(), &script)).await;
        assert_eq!(exit.exceeded, Some(Limit::CpuTime), "{children} children: {log}");
    }
}

#[tokio::test]
#[ignore = "needs bubblewrap and Python"]
async fn output_is_limited() {
    let sandbox = sandbox_with(|sandbox| sandbox.limits.output = MB);
    assert_stopped(&sandbox, Limit::Output, "print('x' * (2 << 20))").await;
    assert_eq!(sandbox.limits.describe(Limit::Output), "printed more than 1.0 MiB (the limit `output`)");
}
