//! What processes use, read from a `/proc` folder. See proc(5).

use std::fs;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub(crate) struct ProcessInfo {
    folder: PathBuf,
    pub(crate) id: u32,
    pub(crate) group: u32,
    pub(crate) threads: u64,
    pub(crate) own_cpu_time: Duration,
    /// Of the children that have ended and that it has waited for.
    pub(crate) children_cpu_time: Duration,
}

/// Every process in `proc`, except those that end while it is read.
pub(crate) fn processes(proc: &Path) -> io::Result<Vec<ProcessInfo>> {
    let read =
        |entry: fs::DirEntry| ProcessInfo::read(entry.file_name().to_str()?.parse().ok()?, entry.path());
    Ok(fs::read_dir(proc)?.flatten().filter_map(read).collect())
}

impl ProcessInfo {
    fn read(id: u32, folder: PathBuf) -> Option<Self> {
        let stat = read_text(&folder.join("stat"))?;
        // The second field is the name in brackets, which may itself hold spaces and brackets.
        let from_third: Vec<_> = stat.rsplit_once(')')?.1.split_whitespace().collect();
        let field = |number: usize| from_third.get(number - 3)?.parse::<u64>().ok();
        let time = |ticks| Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
        Some(Self {
            folder,
            id,
            group: field(5)?.try_into().ok()?,
            threads: field(20)?,
            own_cpu_time: time(field(14)? + field(15)?),
            children_cpu_time: time(field(16)? + field(17)?),
        })
    }

    /// Its memory, with pages that it shares counted in full. Quick to read.
    pub(crate) fn memory_upper_bound(&self) -> u64 {
        self.sum_of_sizes("status", &["RssAnon", "RssShmem", "VmSwap", "VmPTE"]).unwrap_or(0)
    }

    /// Its memory, with pages that it shares divided among their users. Slow to read.
    pub(crate) fn memory(&self) -> u64 {
        match self.sum_of_sizes("smaps_rollup", &["Pss_Anon", "Pss_Shmem", "SwapPss"]) {
            Some(pages) => pages + self.sum_of_sizes("status", &["VmPTE"]).unwrap_or(0),
            None => self.memory_upper_bound(),
        }
    }

    /// The files that it holds open although they have been deleted.
    pub(crate) fn deleted_files(&self) -> impl Iterator<Item = fs::Metadata> {
        let handles = fs::read_dir(self.folder.join("fd")).into_iter().flatten().flatten();
        handles.filter_map(|handle| fs::metadata(handle.path()).ok()).filter(|file| file.nlink() == 0)
    }

    /// In bytes, from lines such as `RssAnon: 120 kB`.
    fn sum_of_sizes(&self, file: &str, names: &[&str]) -> Option<u64> {
        let sum_in = |folder: &Path| {
            let text = read_text(&folder.join(file))?;
            let lines = text.lines().filter_map(|line| line.split_once(':'));
            let sizes = lines.filter(|(name, _)| names.contains(name));
            let kilobytes = sizes.filter_map(|(_, size)| size.trim_end_matches("kB").trim().parse().ok());
            kilobytes.map(|size: u64| size * 1024).reduce(|sum, size| sum + size)
        };
        // Once the main thread has ended, only the other threads show the memory.
        sum_in(&self.folder).or_else(|| {
            fs::read_dir(self.folder.join("task")).ok()?.flatten().find_map(|thread| sum_in(&thread.path()))
        })
    }
}

/// A process chooses its own name, which need not be UTF-8.
fn read_text(path: &Path) -> Option<String> {
    Some(String::from_utf8_lossy(&fs::read(path).ok()?).into_owned())
}
