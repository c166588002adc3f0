//! What processes use, read from a `/proc` folder. See proc(5).

use std::fs;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// One process, as its `stat` file showed it.
#[derive(Debug)]
pub(crate) struct ProcessInfo {
    folder: PathBuf,
    pub(crate) id: u32,
    pub(crate) parent: u32,
    /// Tells it from a later process with the same id.
    pub(crate) start_time: u64,
    /// Of its main thread: `R` while it runs or waits for a core, and `Z` once it has ended.
    pub(crate) state: char,
    pub(crate) threads: u64,
    pub(crate) own_cpu_time: Duration,
    /// Of the children that have ended and that it has waited for.
    pub(crate) children_cpu_time: Duration,
    /// Of the same children. Unlike their time, this grows with every child, however short its life was.
    pub(crate) children_page_faults: u64,
}

/// A path that leads to the open `folder`.
pub(crate) fn path_of(folder: &OwnedFd) -> PathBuf {
    format!("/proc/self/fd/{}", folder.as_raw_fd()).into()
}

/// Every process in `proc`, except those that end while it is read.
pub(crate) fn processes(proc: &Path) -> Vec<ProcessInfo> {
    let mut processes = Vec::new();
    for id in numbered_entries(proc) {
        processes.extend(ProcessInfo::read(proc.join(id.to_string())));
    }
    processes
}

/// The process whose folder is `root`, and all its descendants.
pub(crate) fn process_tree(root: &Path) -> Vec<ProcessInfo> {
    let (mut tree, mut left) = (Vec::new(), vec![root.to_owned()]);
    while let Some(folder) = left.pop() {
        let Some(process) = ProcessInfo::read(folder) else { continue };
        for thread in process.thread_ids() {
            let children = read_text(&process.folder.join(format!("task/{thread}/children")));
            for child in children.unwrap_or_default().split_whitespace() {
                left.push(Path::new("/proc").join(child));
            }
        }
        tree.push(process);
    }
    tree
}

/// How long a thread of this machine has been ready to run, and has had to wait for a core.
pub(crate) fn queue_time(thread: u32) -> Option<Duration> {
    let text = read_text(format!("/proc/{thread}/task/{thread}/schedstat").as_ref())?;
    Some(Duration::from_nanos(text.split(' ').nth(1)?.parse().ok()?))
}

/// Whether a thread of this machine runs or waits for a core.
pub(crate) fn is_runnable(thread: u32) -> bool {
    ProcessInfo::read(format!("/proc/{thread}/task/{thread}").into())
        .is_some_and(|thread| thread.state == 'R')
}

impl ProcessInfo {
    fn read(folder: PathBuf) -> Option<Self> {
        let stat = read_text(&folder.join("stat"))?;
        // The second field is the name in brackets, which may itself hold spaces and brackets.
        let from_third: Vec<_> = stat.rsplit_once(')')?.1.split_whitespace().collect();
        let field = |number: usize| from_third.get(number - 3)?.parse::<u64>().ok();
        let time = |ticks| Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
        Some(Self {
            folder,
            id: stat.split_once(' ')?.0.parse().ok()?,
            parent: field(4)?.try_into().ok()?,
            start_time: field(22)?,
            state: from_third.first()?.chars().next()?,
            threads: field(20)?,
            own_cpu_time: time(field(14)? + field(15)?),
            children_cpu_time: time(field(16)? + field(17)?),
            children_page_faults: field(11)?,
        })
    }

    /// The same process as it is now, unless it is gone.
    pub(crate) fn read_again(&self) -> Option<Self> {
        Self::read(self.folder.clone()).filter(|now| now.start_time == self.start_time)
    }

    pub(crate) fn thread_ids(&self) -> Vec<u32> {
        numbered_entries(&self.folder.join("task"))
    }

    /// One of its files that describe its memory, such as `maps`.
    pub(crate) fn read_file(&self, name: &str) -> Option<String> {
        read_text(&self.live_folder().join(name))
    }

    /// A link to each file that it has open.
    pub(crate) fn open_files(&self) -> io::Result<impl Iterator<Item = PathBuf>> {
        Ok(fs::read_dir(self.live_folder().join("fd"))?.flatten().map(|entry| entry.path()))
    }

    /// The files that it holds open although they have been deleted.
    pub(crate) fn deleted_files(&self) -> impl Iterator<Item = fs::Metadata> {
        let links = self.open_files().into_iter().flatten();
        links.filter_map(|link| fs::metadata(link).ok()).filter(|file| file.nlink() == 0)
    }

    /// Once the main thread has ended, only the other threads show the memory and the files.
    fn live_folder(&self) -> PathBuf {
        if self.state == 'Z'
            && let Some(thread) = self.thread_ids().into_iter().find(|&thread| thread != self.id)
        {
            return self.folder.join(format!("task/{thread}"));
        }
        self.folder.clone()
    }
}

/// The number after `name` on the line that begins with it, as in `RssAnon: 120 kB`. It is 0 without such a line.
pub(crate) fn number_after(text: &str, name: &str) -> u64 {
    let rest = text.lines().find_map(|line| line.strip_prefix(name));
    rest.and_then(|rest| rest.split_whitespace().next()?.parse().ok()).unwrap_or(0)
}

/// A process chooses its own name, which need not be UTF-8.
pub(crate) fn read_text(path: &Path) -> Option<String> {
    Some(String::from_utf8_lossy(&fs::read(path).ok()?).into_owned())
}

fn numbered_entries(folder: &Path) -> Vec<u32> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}
