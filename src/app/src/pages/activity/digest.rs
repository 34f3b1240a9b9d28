//! Sorting the log into what each assistant did on each day.

use std::collections::HashSet;

use client::Result;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use protocol::calls::{self, Call, Paged};
use protocol::{CallKind, FileKind, LogEntry, USER, VaultPath, limits};

use super::sentence::succeeded;
use crate::sending::Listing;
use crate::shell::Shell;

/// An assistant may read far more than it changes. At most this many entries are gone through for
/// each change that is wanted.
const ENTRIES_A_CHANGE: usize = 100;

/// What one assistant did on one day. Each list has the newest entry first.
pub struct Digest {
    pub day: Date,
    pub assistant: String,
    pub changes: Vec<LogEntry>,
    /// The latest of each distinct read, listing or search.
    pub look_ups: Vec<LogEntry>,
    pub outside: Vec<LogEntry>,
}

impl Digest {
    /// The paths of the notes and other files that the assistant was given.
    pub fn notes_read(&self) -> Vec<&str> {
        let mut seen = HashSet::new();
        let reads = self.look_ups.iter().filter(|entry| reads_a_file(entry));
        reads
            .filter(|entry| seen.insert((&entry.vault, &entry.path)))
            .map(|entry| entry.path.as_str())
            .collect()
    }
}

fn reads_a_file(entry: &LogEntry) -> bool {
    let is_document =
        VaultPath::parse(&entry.path).is_ok_and(|path| path.kind() != FileKind::Other);
    succeeded(entry) && (is_document || entry.action == calls::Read::NAME)
}

/// The latest days, up to the `wanted` change.
pub async fn latest(shell: &Shell, wanted: usize) -> Result<Listing<Digest>> {
    let mut call = calls::ReadLog {
        activity: true,
        newest_first: true,
        ..Default::default()
    };
    let mut sorter = Sorter::new(TimeZone::system(), wanted);
    let mut next = Some(0);
    while !sorter.is_past_the_end
        && let Some(offset) = next
        && offset < wanted * ENTRIES_A_CHANGE
    {
        call.set_page(offset, limits::PAGE_ENTRIES);
        let page = shell.send(call.clone()).await?;
        for entry in page.entries {
            sorter.add(entry);
        }
        next = page.next_offset;
    }
    Ok(Listing {
        more: sorter.has_left_out || next.is_some(),
        items: sorter.digests,
    })
}

/// Takes the entries newest first.
struct Sorter {
    zone: TimeZone,
    digests: Vec<Digest>,
    changes_wanted: usize,
    /// The log grows at its start between two pages, so they overlap.
    seen_entries: HashSet<(jiff::Timestamp, String, Option<String>)>,
    seen_look_ups: HashSet<(usize, [String; 4])>,
    has_left_out: bool,
    /// An entry has come that is older than the last day which is shown.
    is_past_the_end: bool,
}

impl Sorter {
    fn new(zone: TimeZone, changes_wanted: usize) -> Self {
        Self {
            zone,
            digests: Vec::new(),
            changes_wanted,
            seen_entries: HashSet::new(),
            seen_look_ups: HashSet::new(),
            has_left_out: false,
            is_past_the_end: false,
        }
    }

    fn add(&mut self, entry: LogEntry) {
        let identity = (entry.time, entry.caller.clone(), entry.request.clone());
        let is_change = entry.kind == CallKind::Change;
        let is_own_look_up = entry.assistant == USER && !is_change;
        if entry.kind == CallKind::Other || is_own_look_up || !self.seen_entries.insert(identity) {
            return;
        }
        let day = self.zone.to_datetime(entry.time).date();
        // The look-ups of the last day are still counted when no more changes are wanted.
        if self.changes_wanted == 0 {
            self.is_past_the_end |= self.digests.last().is_some_and(|last| last.day != day);
            if is_change || self.is_past_the_end {
                self.has_left_out = true;
                return;
            }
        }
        let position = self.position_of(day, &entry.assistant);
        let Some(digest) = self.digests.get_mut(position) else {
            return;
        };
        if is_change {
            self.changes_wanted -= 1;
            digest.changes.push(entry);
        } else if entry.kind == CallKind::Outside {
            digest.outside.push(entry);
        } else {
            let what =
                [&entry.action, &entry.vault, &entry.path, &entry.outcome].map(String::clone);
            if self.seen_look_ups.insert((position, what)) {
                digest.look_ups.push(entry);
            }
        }
    }

    fn position_of(&mut self, day: Date, assistant: &str) -> usize {
        let is_it = |digest: &Digest| digest.day == day && digest.assistant == assistant;
        if let Some(position) = self.digests.iter().rposition(is_it) {
            return position;
        }
        self.digests.push(Digest {
            day,
            assistant: assistant.to_owned(),
            changes: Vec::new(),
            look_ups: Vec::new(),
            outside: Vec::new(),
        });
        self.digests.len() - 1
    }
}

#[cfg(test)]
mod tests {
    use jiff::tz::offset;

    use super::*;

    fn entry(time: &str, assistant: &str, kind: CallKind, path: &str) -> LogEntry {
        LogEntry {
            time: time.parse().unwrap(),
            assistant: assistant.to_owned(),
            kind,
            path: path.to_owned(),
            outcome: "ok".to_owned(),
            ..LogEntry::default()
        }
    }

    #[test]
    fn entries_go_by_the_local_day_and_the_last_day_has_all_its_reads() {
        let mut sorter = Sorter::new(TimeZone::fixed(offset(2)), 2);
        for entry in [
            entry("2030-05-01T22:30Z", "coder", CallKind::Change, "a.md"),
            entry("2030-05-01T22:30Z", "coder", CallKind::Change, "a.md"),
            entry("2030-05-01T22:10Z", USER, CallKind::Read, "a.md"),
            entry("2030-05-01T21:00Z", "coder", CallKind::Change, "b.md"),
            entry("2030-05-01T20:00Z", "coder", CallKind::Change, "c.md"),
            entry("2030-05-01T19:00Z", "coder", CallKind::Read, "c.md"),
            entry("2030-05-01T18:00Z", "coder", CallKind::Read, "c.md"),
            entry("2030-05-01T17:00Z", "coder", CallKind::Read, "Work"),
            entry("2030-04-30T12:00Z", "coder", CallKind::Read, "d.md"),
        ] {
            sorter.add(entry);
        }
        let in_words = |digest: &Digest| {
            format!(
                "{} {} {:?}",
                digest.day,
                digest.changes.len(),
                digest.notes_read()
            )
        };
        let days: Vec<String> = sorter.digests.iter().map(in_words).collect();
        assert_eq!(days, ["2030-05-02 1 []", r#"2030-05-01 1 ["c.md"]"#]);
        assert!(sorter.has_left_out);
    }
}
