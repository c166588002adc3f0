//! The memory of a sandbox that has no cgroup, worked out from its `/proc`.
//!
//! Three kinds are added up: the pages of its processes, shared mappings, and the kernel's buffers for its pipes and
//! sockets. Linux does not show how full the last two are, so they count with the most that they can hold.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::time::Duration;
use std::{fs, io, thread};

use bytesize::{KIB, MIB};

use crate::procfs::{ProcessInfo, number_after, read_text};

/// Between `vfork` and `exec`, a child shows all of its parent's memory as its own too.
const RECHECK_DELAY: Duration = Duration::from_millis(10);
/// The default sizes of Linux, rounded up. The seccomp filter keeps a program from raising them.
const PIPE_BYTES: u64 = 64 * KIB;
const SOCKET_BYTES: u64 = 256 * KIB;
/// The buffers of a TCP connection grow by themselves, to about this.
const LARGEST_TCP_BYTES: u64 = 16 * MIB;

#[derive(Debug)]
pub(super) struct MemoryGauge {
    /// The `net` folder of the sandbox's `/proc`, if the sandbox has a network of its own.
    network: Option<PathBuf>,
    /// The largest size that each shared mapping has had, by its inode.
    mapping_sizes: HashMap<u64, u64>,
}

/// The pages of one process, in bytes.
struct Pages {
    private: u64,
    shared: u64,
}

impl MemoryGauge {
    pub(super) fn new(network: Option<PathBuf>) -> Self {
        Self { network, mapping_sizes: HashMap::new() }
    }

    /// Whether `processes` together hold more than `limit` bytes.
    pub(super) fn exceeds(&mut self, processes: &[ProcessInfo], limit: u64) -> bool {
        let (mappings, buffers) = (self.shared_mappings(processes), self.buffers(processes));
        let total = |pages_of: fn(&ProcessInfo) -> Pages| {
            let (mut private, mut shared) = (0, 0);
            for pages in processes.iter().map(pages_of) {
                private += pages.private;
                shared += pages.shared;
            }
            (private + buffers).saturating_add(mappings.max(shared))
        };
        // The exact figures are slow to read, so a quick upper bound comes first.
        let tcp_sockets =
            self.network_figure("sockstat", "TCP: inuse") + self.network_figure("sockstat6", "TCP6: inuse");
        if total(all_pages).saturating_add(tcp_sockets * LARGEST_TCP_BYTES) <= limit {
            return false;
        }
        let limit = limit.saturating_sub(self.tcp_queues());
        if total(own_share_of_pages) <= limit {
            return false;
        }
        // One process that is too large alone is certain, and might end during the delay.
        if processes.iter().map(all_pages).any(|pages| pages.private + pages.shared > limit) {
            return true;
        }
        thread::sleep(RECHECK_DELAY);
        total(own_share_of_pages) > limit
    }

    /// A shared mapping without a file keeps all its pages while any part of it is mapped, also those that no
    /// process shows.
    fn shared_mappings(&mut self, processes: &[ProcessInfo]) -> u64 {
        let mut sizes = HashMap::new();
        for process in processes {
            for (inode, end) in
                process.read_file("maps").unwrap_or_default().lines().filter_map(shared_mapping)
            {
                let size = sizes.entry(inode).or_insert(self.mapping_sizes.get(&inode).copied().unwrap_or(0));
                *size = end.max(*size);
            }
        }
        self.mapping_sizes = sizes;
        self.mapping_sizes.values().copied().fold(0, u64::saturating_add)
    }

    fn buffers(&self, processes: &[ProcessInfo]) -> u64 {
        let (mut pipes, mut sockets, mut hidden_files) = (HashSet::new(), HashSet::new(), 0);
        for process in processes {
            match process.open_files() {
                Ok(links) => {
                    for target in links.filter_map(|link| fs::read_link(link).ok()) {
                        let name = target.to_string_lossy().into_owned();
                        if name.starts_with("socket:") {
                            sockets.insert(name);
                        } else if name.starts_with("pipe:") {
                            pipes.insert(name);
                        }
                    }
                }
                Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
                    hidden_files += number_after(&process.read_file("status").unwrap_or_default(), "FDSize:");
                }
                Err(_) => {}
            }
        }
        // The network also knows the sockets that are closed, or not yet accepted, and still hold data.
        let sockets = self.network_figure("sockstat", "sockets: used").max(sockets.len() as u64);
        (pipes.len() as u64 + hidden_files) * PIPE_BYTES + sockets * SOCKET_BYTES
    }

    fn tcp_queues(&self) -> u64 {
        let tables = self.network_file("tcp") + &self.network_file("tcp6");
        let mut bytes = 0;
        for line in tables.lines() {
            // The fifth column is `SENDING:RECEIVED`, in hexadecimal.
            for queue in line.split_whitespace().nth(4).unwrap_or_default().split(':') {
                bytes += u64::from_str_radix(queue, 16).unwrap_or(0);
            }
        }
        bytes
    }

    fn network_figure(&self, file: &str, name: &str) -> u64 {
        number_after(&self.network_file(file), name)
    }

    fn network_file(&self, name: &str) -> String {
        self.network.as_ref().and_then(|folder| read_text(&folder.join(name))).unwrap_or_default()
    }
}

/// Pages that it shares with other processes count in full. Quick to read.
fn all_pages(process: &ProcessInfo) -> Pages {
    let status = process.read_file("status").unwrap_or_default();
    Pages {
        private: bytes(&status, &["RssAnon:", "VmSwap:", "VmPTE:"]),
        shared: bytes(&status, &["RssShmem:"]),
    }
}

/// Pages that it shares are divided among their users. Slow to read.
fn own_share_of_pages(process: &ProcessInfo) -> Pages {
    let Some(rollup) = process.read_file("smaps_rollup") else { return all_pages(process) };
    let page_tables = bytes(&process.read_file("status").unwrap_or_default(), &["VmPTE:"]);
    Pages {
        private: bytes(&rollup, &["Pss_Anon:", "SwapPss:"]) + page_tables,
        shared: bytes(&rollup, &["Pss_Shmem:"]),
    }
}

fn bytes(text: &str, names: &[&str]) -> u64 {
    names.iter().map(|name| number_after(text, name) * KIB).sum()
}

/// If this line of `maps` is a shared mapping without a file: its inode, and the offset at which the line ends.
fn shared_mapping(line: &str) -> Option<(u64, u64)> {
    let [range, _, offset, _, inode, name] = *line.split_whitespace().take(6).collect::<Vec<_>>() else {
        return None;
    };
    let is_without_file =
        (name == "/dev/zero" && line.ends_with("(deleted)")) || name.starts_with("[anon_shmem:");
    if !is_without_file {
        return None;
    }
    let number = |digits| u64::from_str_radix(digits, 16).ok();
    let (start, end) = range.split_once('-')?;
    Some((inode.parse().ok()?, number(offset)?.saturating_add(number(end)? - number(start)?)))
}
