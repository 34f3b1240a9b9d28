//! The operation log: one line of JSON a call, in a file for each day.

#![expect(
    clippy::disallowed_methods,
    reason = "it handles the daemon's own files"
)]

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use parking_lot::Mutex;
use protocol::{DEFAULT_ASSISTANT, LogEntry, MAIN_VAULT, USER, limits};
use storage::make_private_folder;

const VERSION: u32 = 3;
/// Lines of earlier versions have no `kind`.
pub const FIRST_VERSION_WITH_KINDS: u32 = 3;
const BACKWARD_BUFFER_BYTES: usize = 64 * 1024;

#[derive(Debug)]
pub struct OperationLog {
    folder: PathBuf,
    today: Mutex<Option<OpenDay>>,
}

#[derive(Debug)]
struct OpenDay {
    day: Date,
    file: File,
}

struct DayFile {
    day: Date,
    path: PathBuf,
}

impl OperationLog {
    pub fn in_folder(state_folder: &Path) -> Self {
        Self {
            folder: state_folder.join("log"),
            today: Mutex::default(),
        }
    }

    pub fn append(&self, entry: LogEntry) -> io::Result<()> {
        let day = local_day(entry.time);
        let mut line = serde_json::to_vec(&LogEntry {
            version: VERSION,
            ..entry
        })?;
        line.push(b'\n');
        let mut today = self.today.lock();
        // After a failure the file is opened anew, which ends the line that was cut short.
        let mut open = match today.take() {
            Some(open) if open.day == day && is_linked(&open.file) => open,
            _ => self.open(day)?,
        };
        open.file.write_all(&line)?;
        *today = Some(open);
        Ok(())
    }

    /// The lines are parsed only where a page needs them. A line that a crash cut short is passed
    /// over.
    pub fn lines(
        &self,
        since: Option<Timestamp>,
        newest_first: bool,
    ) -> impl Iterator<Item = String> {
        let mut days = self.days();
        if let Some(since) = since {
            // The time zone may have been another when a file was named.
            let first_day = local_day(since).saturating_sub(1.day());
            days.retain(|file| file.day >= first_day);
        }
        if newest_first {
            days.reverse();
        }
        days.into_iter()
            .filter_map(|file| File::open(file.path).ok())
            .flat_map(move |file| raw_lines(file, newest_first))
            .filter_map(|line| String::from_utf8(line).ok())
            .filter(|line| line.ends_with('}'))
            .filter(move |line| since.is_none_or(|since| is_since(line, since)))
    }

    pub fn prune(&self, now: Timestamp) {
        let oldest = local_day(now).saturating_sub(limits::DAYS_KEPT.days());
        for file in self.days() {
            if file.day < oldest {
                let _ = fs::remove_file(file.path);
            }
        }
    }

    fn open(&self, day: Date) -> io::Result<OpenDay> {
        if let Some(state_folder) = self.folder.parent() {
            make_private_folder(state_folder)?;
        }
        make_private_folder(&self.folder)?;
        let mut file = File::options()
            .read(true)
            .append(true)
            .create(true)
            .mode(0o600)
            .open(self.folder.join(format!("{day}.jsonl")))?;
        let mut last_byte = [b'\n'];
        file.read_at(&mut last_byte, file.metadata()?.len().saturating_sub(1))?;
        if last_byte != [b'\n'] {
            file.write_all(b"\n")?;
        }
        Ok(OpenDay { day, file })
    }

    /// Oldest first.
    fn days(&self) -> Vec<DayFile> {
        let Ok(entries) = fs::read_dir(&self.folder) else {
            return Vec::new();
        };
        let mut days = Vec::new();
        for entry in entries.flatten() {
            let path = entry.path();
            if let Some(day) = day_of(&path) {
                days.push(DayFile { day, path });
            }
        }
        days.sort_by_key(|file| file.day);
        days
    }
}

/// `None` for a broken line. Version 1 knew one assistant and one vault.
pub fn parse_line(line: &str) -> Option<LogEntry> {
    let mut entry: LogEntry = serde_json::from_str(line).ok()?;
    if entry.version == 1 {
        let is_by_user =
            entry.decision == USER || matches!(&*entry.action, "answer" | "describe_request");
        entry.assistant = if is_by_user { USER } else { DEFAULT_ASSISTANT }.to_owned();
        if entry.action != "authorize" {
            entry.vault = MAIN_VAULT.to_owned();
        }
    }
    Some(entry)
}

fn local_day(time: Timestamp) -> Date {
    TimeZone::system().to_datetime(time).date()
}

fn day_of(path: &Path) -> Option<Date> {
    let name = path.file_name()?.to_str()?;
    name.strip_suffix(".jsonl")?.parse().ok()
}

/// False once the user has deleted the file.
fn is_linked(file: &File) -> bool {
    file.metadata().is_ok_and(|about| about.nlink() > 0)
}

fn is_since(line: &str, since: Timestamp) -> bool {
    serde_json::from_str::<LogEntry>(line).is_ok_and(|entry| entry.time >= since)
}

fn raw_lines(file: File, newest_first: bool) -> Box<dyn Iterator<Item = Vec<u8>>> {
    if newest_first {
        let lines = rev_lines::RawRevLines::with_capacity(BACKWARD_BUFFER_BYTES, file);
        Box::new(lines.map_while(Result::ok))
    } else {
        Box::new(BufReader::new(file).split(b'\n').map_while(Result::ok))
    }
}
