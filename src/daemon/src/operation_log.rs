//! The operation log: one line of JSON a call, in a file for each day.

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

const VERSION: u32 = 2;

#[derive(Debug)]
pub struct OperationLog {
    folder: PathBuf,
    today: Mutex<Option<(Date, File)>>,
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
        let open = today
            .take()
            .filter(|(open, file)| *open == day && file.metadata().is_ok_and(|it| it.nlink() > 0));
        let mut file = match open {
            Some((_, file)) => file,
            None => self.open(day)?,
        };
        file.write_all(&line)?;
        *today = Some((day, file));
        Ok(())
    }

    /// Lines, to be parsed only where a page needs them. A line that a crash cut short is passed
    /// over.
    pub fn lines(
        &self,
        since: Option<Timestamp>,
        newest_first: bool,
    ) -> impl Iterator<Item = String> {
        let mut days = self.days();
        days.retain(|(day, _)| {
            since.is_none_or(|since| *day >= local_day(since).saturating_sub(1.day()))
        });
        if newest_first {
            days.reverse();
        }
        let lines = days
            .into_iter()
            .filter_map(|(_, path)| File::open(path).ok())
            .flat_map(move |file| {
                let lines: Box<dyn Iterator<Item = Vec<u8>>> = match newest_first {
                    true => Box::new(backwards(file)),
                    false => Box::new(BufReader::new(file).split(b'\n').map_while(Result::ok)),
                };
                lines.filter_map(|line| String::from_utf8(line).ok())
            });
        let is_recent = move |line: &String| {
            since.is_none_or(|since| {
                serde_json::from_str::<LogEntry>(line).is_ok_and(|entry| entry.time >= since)
            })
        };
        lines.filter(|line| line.ends_with('}')).filter(is_recent)
    }

    pub fn prune(&self, now: Timestamp) {
        let oldest = local_day(now).saturating_sub(limits::DAYS_KEPT.days());
        self.days()
            .iter()
            .filter(|(day, _)| *day < oldest)
            .for_each(|(_, path)| drop(fs::remove_file(path)));
    }

    fn open(&self, day: Date) -> io::Result<File> {
        self.folder.parent().map_or(Ok(()), make_private_folder)?;
        make_private_folder(&self.folder)?;
        let path = self.folder.join(format!("{day}.jsonl"));
        let mut file = File::options()
            .read(true)
            .append(true)
            .create(true)
            .mode(0o600)
            .open(path)?;
        let mut last = [b'\n'];
        file.read_at(&mut last, file.metadata()?.len().saturating_sub(1))?;
        if last != [b'\n'] {
            file.write_all(b"\n")?;
        }
        Ok(file)
    }

    /// Oldest first.
    fn days(&self) -> Vec<(Date, PathBuf)> {
        let paths = fs::read_dir(&self.folder)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        let day_of = |path: &Path| {
            path.file_name()?
                .to_str()?
                .strip_suffix(".jsonl")?
                .parse()
                .ok()
        };
        let mut days: Vec<_> = paths
            .filter_map(|path| Some((day_of(&path)?, path)))
            .collect();
        days.sort();
        days
    }
}

/// `None` for a broken line. Version 1 knew one assistant and one vault.
pub fn parse_line(line: &str) -> Option<LogEntry> {
    let mut entry: LogEntry = serde_json::from_str(line).ok()?;
    if entry.version == 1 {
        let by_user =
            entry.decision == USER || matches!(&*entry.action, "answer" | "describe_request");
        entry.assistant = if by_user { USER } else { DEFAULT_ASSISTANT }.to_owned();
        entry.vault = if entry.action == "authorize" {
            ""
        } else {
            MAIN_VAULT
        }
        .to_owned();
    }
    Some(entry)
}

fn local_day(time: Timestamp) -> Date {
    TimeZone::system().to_datetime(time).date()
}

fn backwards(file: File) -> impl Iterator<Item = Vec<u8>> {
    rev_lines::RawRevLines::with_capacity(64 * 1024, file).map_while(Result::ok)
}
