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
        let used = process.cpu_time().unwrap();
        assert!((450..1500).contains(&used.as_millis()), "{used:?}");
    }
}

#[tokio::test]
#[ignore = "needs bubblewrap and Python"]
async fn output_is_limited() {
    let sandbox = sandbox_with(|sandbox| sandbox.limits.output = MB);
    assert_stopped(&sandbox, Limit::Output, "print('x' * (2 << 20))").await;
    assert_eq!(sandbox.limits.describe(Limit::Output), "printed more than 1.0 MiB (the limit `output`)");
}
