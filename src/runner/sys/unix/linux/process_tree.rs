//! Finds a keeper's descendants by scanning all of `/proc`, since not every kernel lists a process's children.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::os::unix::fs::{DirEntryExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::process::Pid;

use super::blocked;
use crate::runner::sys::unix::TreeUsage;

pub struct ProcessTree {
    keeper: i32,
    /// The ids and `/proc` inodes of processes that are not under the keeper. None can come under it later, so each is
    /// read only once.
    unrelated: HashSet<(i32, u64)>,
    members: Vec<(i32, Stat)>,
}

#[derive(Clone, Copy)]
struct Stat {
    can_run: bool,
    has_exited: bool,
    parent: i32,
    /// The CPU time in clock ticks, including that of the children that the process has reaped.
    ticks: u64,
    threads: u64,
    resident_pages: u64,
}

impl Stat {
    fn read(folder: &Path) -> Option<Self> {
        let bytes = fs::read(folder.join("stat")).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        // The process name may hold any character, so parsing starts after its last bracket, at field 3 of
        // proc_pid_stat(5).
        let fields: Vec<&str> = text.rsplit_once(") ")?.1.split(' ').collect();
        let number = |field: usize| fields.get(field - 3)?.parse::<u64>().ok();
        Some(Self {
            can_run: matches!(fields[0], "R" | "D"),
            has_exited: matches!(fields[0], "Z" | "X"),
            parent: number(4)? as i32,
            ticks: (14..=17).map(number).sum::<Option<u64>>()?,
            threads: number(20)?,
            resident_pages: number(24)?,
        })
    }
}

fn folder_of(process: i32) -> PathBuf {
    PathBuf::from(format!("/proc/{process}"))
}

fn entries(folder: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

impl ProcessTree {
    pub fn under(keeper: u32) -> Self {
        Self { keeper: keeper as i32, unrelated: HashSet::new(), members: Vec::new() }
    }

    fn refresh(&mut self) {
        let numbered = |entry: fs::DirEntry| Some((entry.file_name().to_str()?.parse().ok()?, entry.ino()));
        let listed: HashSet<(i32, u64)> = entries(Path::new("/proc")).filter_map(numbered).collect();
        self.unrelated.retain(|process| listed.contains(process));
        let unknown: Vec<(i32, u64)> = listed.difference(&self.unrelated).copied().collect();
        let stats: HashMap<i32, Stat> =
            unknown.iter().filter_map(|&(id, _)| Some((id, Stat::read(&folder_of(id))?))).collect();
        self.members.clear();
        for (id, inode) in unknown {
            let Some(&stat) = stats.get(&id) else { continue };
            let ancestors = std::iter::successors(Some(stat.parent), |id| stats.get(id).map(|stat| stat.parent));
            let line: Vec<i32> = ancestors.take(stats.len() + 1).collect();
            if line.contains(&self.keeper) {
                self.members.push((id, stat));
            // The process is unrelated only if its whole ancestry is known. If an ancestor ended during the scan, the
            // next scan decides.
            } else if line.last().is_some_and(|&top| top == 0 || self.unrelated.iter().any(|&(id, _)| id == top)) {
                self.unrelated.insert((id, inode));
            }
        }
    }

    /// Sums up the resources that the processes use now. Below `harmless_bytes`, shared pages may count twice, since
    /// exact shares are slow to read.
    pub(in crate::runner::sys::unix) fn count(&mut self, harmless_bytes: u64) -> TreeUsage {
        self.refresh();
        let total = |part: fn(&Stat) -> u64| self.members.iter().map(|(_, stat)| part(stat)).sum::<u64>();
        TreeUsage {
            processes: self.members.len(),
            threads: total(|stat| stat.threads),
            cpu_time: Duration::from_millis(total(|stat| stat.ticks) * 1000 / rustix::param::clock_ticks_per_second()),
            memory_bytes: self.resident_bytes(harmless_bytes),
        }
    }

    fn resident_bytes(&self, harmless_bytes: u64) -> u64 {
        let resident = |stat: &Stat| stat.resident_pages * rustix::param::page_size() as u64;
        let share = |id: i32| -> Option<u64> {
            let rollup = fs::read_to_string(folder_of(id).join("smaps_rollup")).ok()?;
            let kibibytes = rollup.lines().find_map(|line| line.strip_prefix("Pss:"))?.trim().strip_suffix(" kB")?;
            Some(kibibytes.parse::<u64>().ok()? * 1024)
        };
        let plain_sum: u64 = self.members.iter().map(|(_, stat)| resident(stat)).sum();
        if self.members.len() == 1 || plain_sum < harmless_bytes {
            return plain_sum;
        }
        self.members.iter().map(|(id, stat)| share(*id).unwrap_or_else(|| resident(stat))).sum()
    }

    pub fn processes(&mut self) -> Vec<Pid> {
        self.refresh();
        self.members.iter().filter_map(|&(id, _)| Pid::from_raw(id)).collect()
    }

    /// Whether any thread of the processes last counted is running, or waiting for a core or the disk.
    pub fn any_can_run(&self) -> bool {
        self.threads().any(|thread| Stat::read(&thread).is_some_and(|stat| stat.can_run))
    }

    /// Whether some thread is alive and none can run. With no living thread, the program has yet to start or has just
    /// ended, so it is not asleep.
    pub fn is_asleep(&mut self) -> bool {
        self.refresh();
        let living =
            Vec::from_iter(self.threads().filter_map(|thread| Stat::read(&thread)).filter(|it| !it.has_exited));
        !living.is_empty() && !living.iter().any(|stat| stat.can_run)
    }

    /// Whether the kernel says that every thread waits to read a pipe, so that no timer will wake one.
    pub fn all_read_pipes(&self) -> bool {
        self.threads()
            .all(|thread| fs::read(thread.join("wchan")).is_ok_and(|function| function.ends_with(b"pipe_read")))
    }

    /// Whether some thread is waiting to read the pipe with the inode number `pipe`. Where the system does not tell,
    /// any thread that is asleep counts.
    pub fn awaits_pipe(&self, pipe: u64) -> bool {
        let is_asleep = |thread: &Path| Stat::read(thread).is_some_and(|stat| !stat.can_run && !stat.has_exited);
        self.threads().any(|thread| blocked::awaits_pipe(&thread, pipe).unwrap_or_else(|| is_asleep(&thread)))
    }

    fn threads(&self) -> impl Iterator<Item = PathBuf> {
        self.members.iter().flat_map(|&(id, _)| entries(&folder_of(id).join("task"))).map(|thread| thread.path())
    }

    /// Returns the size of the deleted files that are still open on the file system of `scratch`, since they still take
    /// disk space.
    pub fn deleted_file_bytes(&self, scratch: &Path) -> u64 {
        let Ok(device) = scratch.metadata().map(|metadata| metadata.dev()) else { return 0 };
        let open = self.members.iter().flat_map(|&(id, _)| entries(&folder_of(id).join("fd")));
        let files = open.filter_map(|link| link.path().metadata().ok());
        let deleted = files.filter(|file| file.nlink() == 0 && file.dev() == device);
        deleted.map(|file| (file.ino(), file.len())).collect::<HashMap<u64, u64>>().values().sum()
    }
}
