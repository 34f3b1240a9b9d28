//! What the file system says about a file without opening its content.

use std::io;
use std::os::fd::AsFd;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use rustix::fs::{self, AtFlags, FileType, Statx, StatxFlags, StatxTimestamp};

const NANOS: i128 = 1_000_000_000;
/// The kernel stamps files from a clock that ticks every few milliseconds.
const FINE_TICK: Duration = Duration::from_millis(30);
/// FAT, exFAT and old ext4 keep whole seconds, or even only every second one.
const COARSE_TICK: Duration = Duration::from_millis(2_100);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    File,
    Folder,
    /// A symlink, a special file, or a file with a second hard link.
    Other,
}

/// Equal stamps mean equal content, if the first was taken when the file [had
/// settled](Self::is_settled).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stamp {
    pub kind: Kind,
    pub device: u64,
    pub inode: u64,
    pub bytes: u64,
    /// Both in nanoseconds since 1970.
    pub modified: i128,
    pub changed: i128,
    /// `None` where the file system keeps no time of creation.
    pub born: Option<i128>,
    pub mode: u32,
    pub group: u32,
}

impl Stamp {
    pub fn of(file: impl AsFd) -> io::Result<Self> {
        Ok(Self::at(file, "", AtFlags::EMPTY_PATH)?)
    }

    pub(super) fn at(
        folder: impl AsFd,
        name: impl rustix::path::Arg,
        flags: AtFlags,
    ) -> rustix::io::Result<Self> {
        fs::statx(
            folder,
            name,
            flags | AtFlags::NO_AUTOMOUNT,
            StatxFlags::BASIC_STATS | StatxFlags::BTIME,
        )
        .map(Self::from)
    }

    pub fn is_same_file(&self, other: &Self) -> bool {
        (self.device, self.inode) == (other.device, other.inode)
    }

    /// Whether any change after `moment` must give another stamp.
    pub fn is_settled(&self, moment: SystemTime) -> bool {
        let tick = if self.changed % (NANOS / 100) == 0 {
            COARSE_TICK
        } else {
            FINE_TICK
        };
        let since_1970 = moment.duration_since(UNIX_EPOCH).unwrap_or_default();
        self.changed < since_1970.saturating_sub(tick).as_nanos() as i128
    }
}

impl From<Statx> for Stamp {
    fn from(stat: Statx) -> Self {
        let mode = u32::from(stat.stx_mode);
        let nanos =
            |time: StatxTimestamp| i128::from(time.tv_sec) * NANOS + i128::from(time.tv_nsec);
        let kind = match FileType::from_raw_mode(mode) {
            FileType::Directory => Kind::Folder,
            // No link at all is a file that is being replaced.
            FileType::RegularFile if stat.stx_nlink <= 1 => Kind::File,
            _ => Kind::Other,
        };
        Self {
            kind,
            device: fs::makedev(stat.stx_dev_major, stat.stx_dev_minor),
            inode: stat.stx_ino,
            bytes: stat.stx_size,
            modified: nanos(stat.stx_mtime),
            changed: nanos(stat.stx_ctime),
            born: (stat.stx_mask & StatxFlags::BTIME.bits() != 0).then(|| nanos(stat.stx_btime)),
            mode: mode & 0o7777,
            group: stat.stx_gid,
        }
    }
}
