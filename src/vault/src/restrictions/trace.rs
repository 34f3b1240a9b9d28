//! What a file or folder is known by when it turns up under another name.

use std::collections::{BTreeSet, HashMap};
use std::io::Read;
use std::time::SystemTime;

use disk::{Folder, Stamp};
use protocol::{FileKind, Revision, VaultPath, text};
use serde::{Deserialize, Serialize};

use crate::known_vaults::FolderId;

/// The kernel stamps files from a clock that lags by a few milliseconds. In nanoseconds.
pub const CLOCK_LAG: i64 = 10_000_000;
/// A large folder of excluded attachments must not be read whole.
const READ_BYTES_OF_A_NOTE: u64 = 64 * 1024;
const READ_BYTES_OF_OTHERS: u64 = 4 * 1024;
/// Shorter lines, such as `## Log`, stand in many notes.
const LEAST_LINE_BYTES: usize = 12;
const LINES_KEPT: usize = 8;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Trace {
    pub identity: FolderId,
    /// The [`version_of`] the file.
    pub version: u64,
    pub bytes: u64,
    /// The hash of its start.
    pub start: u64,
    /// The least hashes of a note's lines, which mostly outlast an edit.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<u32>,
    /// When this content was first seen, in nanoseconds since 1970.
    pub seen_at: i64,
}

/// A file's start, as read just now.
pub struct Sample {
    bytes: u64,
    start: u64,
    lines: BTreeSet<u32>,
}

/// Many traces, among which a file is looked up without being compared with each.
pub struct TracesByContent<'a>(HashMap<Sign, Vec<&'a Trace>>);

/// A file has at least one of these in common with a trace that it fits.
#[derive(PartialEq, Eq, Hash)]
enum Sign {
    Identity(FolderId),
    Content { bytes: u64, start: u64 },
    Line(u32),
}

impl Trace {
    pub fn of_folder(stamp: &Stamp, now: i64) -> Self {
        Self {
            identity: stamp.into(),
            version: 0,
            bytes: 0,
            start: 0,
            lines: Vec::new(),
            seen_at: now,
        }
    }

    /// A file that can't be read is known by its identity alone.
    pub fn of_file(root: &Folder, path: &VaultPath, stamp: &Stamp, now: i64) -> Self {
        let blank = Self {
            version: version_of(stamp),
            ..Self::of_folder(stamp, now)
        };
        let Some(Sample {
            bytes,
            start,
            lines,
        }) = Sample::of(root, path)
        else {
            return blank;
        };
        Self {
            bytes,
            start,
            lines: lines.into_iter().take(LINES_KEPT).collect(),
            ..blank
        }
    }

    /// Whether the stamp is of this very file.
    pub fn is_of(&self, stamp: &Stamp) -> bool {
        self.identity.is_unique() && self.identity == stamp.into()
    }

    /// Whether the stamp's file was made after this content was first seen.
    pub fn is_older_than(&self, stamp: &Stamp) -> bool {
        made_at(stamp) + CLOCK_LAG > self.seen_at
    }

    pub fn has_content_of(&self, sample: &Sample) -> bool {
        self.bytes > 0 && self.bytes == sample.bytes && self.start == sample.start
    }

    pub fn lines_in(&self, sample: &Sample) -> usize {
        self.lines
            .iter()
            .filter(|line| sample.lines.contains(line))
            .count()
    }

    /// Whether the sample may be this file after an edit.
    pub fn resembles(&self, sample: &Sample) -> bool {
        let shared = self.lines_in(sample);
        self.has_content_of(sample) || (shared > 0 && 2 * shared >= self.lines.len())
    }
}

impl<'a> TracesByContent<'a> {
    pub fn of(traces: impl Iterator<Item = &'a Trace>) -> Self {
        let mut by_sign = HashMap::<Sign, Vec<&Trace>>::new();
        for trace in traces {
            let content = Sign::Content {
                bytes: trace.bytes,
                start: trace.start,
            };
            let lines = trace.lines.iter().copied().map(Sign::Line);
            for sign in lines.chain([Sign::Identity(trace.identity), content]) {
                by_sign.entry(sign).or_default().push(trace);
            }
        }
        Self(by_sign)
    }

    /// Whether the file is one of these, or a newer file that resembles one.
    pub fn may_have_become(&self, stamp: &Stamp, sample: &Sample) -> bool {
        let content = Sign::Content {
            bytes: sample.bytes,
            start: sample.start,
        };
        let lines = sample.lines.iter().copied().map(Sign::Line);
        let signs = [Sign::Identity(stamp.into()), content]
            .into_iter()
            .chain(lines);
        let mut traces = signs.filter_map(|sign| self.0.get(&sign)).flatten();
        traces.any(|it| it.is_of(stamp) || (it.is_older_than(stamp) && it.resembles(sample)))
    }
}

impl Sample {
    pub fn of(root: &Folder, path: &VaultPath) -> Option<Self> {
        if path.kind() == FileKind::Pdf {
            return Self::unopened(root, path);
        }
        let (file, stamp) = root.file(path.as_str()).ok()?;
        let most_bytes = if path.is_markdown() {
            READ_BYTES_OF_A_NOTE
        } else {
            READ_BYTES_OF_OTHERS
        };
        let mut content = Vec::new();
        file.take(most_bytes).read_to_end(&mut content).ok()?;
        let mut lines = BTreeSet::new();
        if path.is_markdown() {
            let text = text::decoded(&content);
            let telling = text::without_bom(&text)
                .lines()
                .map(str::trim)
                .filter(|line| line.len() >= LEAST_LINE_BYTES);
            lines.extend(telling.map(|line| hash(line.as_bytes()) as u32));
        }
        Some(Self {
            bytes: stamp.bytes,
            start: hash(&content),
            lines,
        })
    }

    /// A hidden PDF is never opened. Two PDFs hardly ever have the same size, so that stands for
    /// its content.
    fn unopened(root: &Folder, path: &VaultPath) -> Option<Self> {
        let folder = root.folder(path.parent().as_str()).ok()?;
        let stamp = folder.stamp(path.name()).ok()??;
        Some(Self {
            bytes: stamp.bytes,
            start: 0,
            lines: BTreeSet::new(),
        })
    }
}

/// Differs whenever the content may differ. It is 0 for a file that could still change and keep its
/// stamp.
pub fn version_of(stamp: &Stamp) -> u64 {
    if !stamp.is_settled(SystemTime::now()) {
        return 0;
    }
    let numbers = [
        stamp.inode,
        stamp.bytes,
        stamp.modified as u64,
        stamp.changed as u64,
    ];
    hash(numbers.map(u64::to_le_bytes).as_flattened())
}

/// When the file came to be, or else when it last changed, in nanoseconds since 1970.
pub fn made_at(stamp: &Stamp) -> i64 {
    stamp.born.unwrap_or(stamp.changed) as i64
}

/// It is stored, so it must be the same in every release.
pub fn hash(bytes: &[u8]) -> u64 {
    Revision::of(bytes)
        .0
        .first_chunk()
        .map_or(0, |start| u64::from_le_bytes(*start))
}
