//! What happens to the text of one file.

use std::time::Instant;

use bytes::Bytes;
use notes::PropertyRename;
use protocol::{
    CanvasChange, ChangeKind, Excerpt, FileKind, LineChangeKind, Quote, SummaryPart, VaultPath,
    text, with_last_lines_ended,
};
use similar::{DiffTag, TextDiff};

use super::quote::{self, ChangedLines};
use crate::plan::Chain;

/// A larger file would take too much memory to parse for this.
const PARSED_BYTES: usize = 8 << 20;

pub struct Versions {
    pub old: Bytes,
    pub new: Bytes,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Meaning {
    /// The whole file comes or goes.
    WholeFile,
    Lines(LineChangeKind),
    Canvas(Vec<CanvasChange>),
    /// It only keeps links working.
    Mend,
    TagRename {
        from: String,
        to: String,
    },
    PropertyRename(Vec<PropertyRename>),
    /// It is one of the two notes of this split or merge.
    Transfer(SummaryPart),
    /// It is no text, or its content is not at hand.
    Unknown,
}

pub struct Edit {
    /// Where the file ends, or else where it was.
    pub path: VaultPath,
    pub meaning: Meaning,
    pub added: usize,
    pub removed: usize,
    pub lines_before: usize,
    /// Whether any of those lines is more than blank.
    pub adds_text: bool,
    pub removes_text: bool,
    pub quote: Option<Quote>,
    excerpt: Option<Excerpt>,
    versions: Option<Versions>,
}

impl Edit {
    pub fn of(chain: &Chain, versions: Option<Versions>, deadline: Instant) -> Self {
        let stays = matches!(chain.kind(), Some(ChangeKind::Modify | ChangeKind::Move));
        let mut edit = Self {
            path: chain.destination().unwrap_or(chain.path()).clone(),
            meaning: if stays {
                Meaning::Unknown
            } else {
                Meaning::WholeFile
            },
            added: 0,
            removed: 0,
            lines_before: 0,
            adds_text: false,
            removes_text: false,
            quote: None,
            excerpt: None,
            versions: None,
        };
        let Some(versions) = versions else {
            return edit;
        };
        if !chain.is_text(&versions.old, &versions.new) {
            return edit;
        }
        let old = text::with_bytes_shown(&versions.old);
        let new = text::with_bytes_shown(&versions.new);
        let kind = edit.compare(&old, &new, deadline);
        if stays {
            let cards = chain.canvas_changes(&old, &new);
            edit.meaning = if cards.is_empty() {
                Meaning::Lines(kind)
            } else {
                Meaning::Canvas(cards)
            };
        }
        edit.versions = Some(versions);
        edit
    }

    /// The text before and after, for a file that stays and is small enough to parse.
    pub fn texts(&self) -> Option<(&str, &str)> {
        if self.meaning == Meaning::WholeFile {
            return None;
        }
        self.all_texts()
    }

    /// The same for any file. Where it isn't there, its text is empty.
    pub fn all_texts(&self) -> Option<(&str, &str)> {
        let Versions { old, new } = self.versions.as_ref()?;
        if old.len().max(new.len()) > PARSED_BYTES {
            return None;
        }
        Some((str::from_utf8(old).ok()?, str::from_utf8(new).ok()?))
    }

    /// What it writes, if that is short and its part of the summary doesn't quote it.
    pub fn excerpt(&self) -> Option<Excerpt> {
        let is_only_counted = match self.meaning {
            Meaning::Lines(_) => !self.quote.as_ref().is_some_and(Quote::tells_what_goes),
            Meaning::WholeFile => self.path.kind() != FileKind::Canvas,
            _ => false,
        };
        if is_only_counted {
            self.excerpt.clone()
        } else {
            None
        }
    }

    fn compare(&mut self, old: &str, new: &str, deadline: Instant) -> LineChangeKind {
        let (old, new) = with_last_lines_ended(text::without_bom(old), text::without_bom(new));
        self.lines_before = old.lines().count();
        let changed = changed_lines(&old, &new, deadline);
        self.added = changed.new.len();
        self.removed = changed.old.len();
        self.quote = quote::of(&changed);
        self.excerpt = quote::excerpt(&changed);

        let size = |lines: &[&str]| lines.iter().map(|line| line.trim().len()).sum::<usize>();
        let old_size = size(&changed.old);
        let new_size = size(&changed.new);
        self.removes_text = old_size > 0;
        self.adds_text = new_size > 0;
        if self.removed == 0 {
            LineChangeKind::Adds
        } else if self.added == 0 || 2 * new_size < old_size {
            LineChangeKind::Removes
        } else {
            LineChangeKind::Rewrites
        }
    }
}

pub fn keeps_all_text(change: &CanvasChange) -> bool {
    matches!(
        change,
        CanvasChange::Add(_) | CanvasChange::Place(_) | CanvasChange::Restyle { .. }
    )
}

fn changed_lines<'a>(old: &'a str, new: &'a str, deadline: Instant) -> ChangedLines<'a> {
    // A diff takes memory for each line, so the equal start and end stay out of it.
    let start = equal_bytes(old.split_inclusive('\n'), new.split_inclusive('\n'));
    let old = &old[start..];
    let new = &new[start..];
    let end = equal_bytes(
        old.split_inclusive('\n').rev(),
        new.split_inclusive('\n').rev(),
    );
    let old: Vec<&str> = old[..old.len() - end].split_inclusive('\n').collect();
    let new: Vec<&str> = new[..new.len() - end].split_inclusive('\n').collect();
    if old.is_empty() || new.is_empty() {
        return ChangedLines { old, new };
    }
    let diff = TextDiff::configure()
        .deadline(deadline)
        .diff_slices(&old, &new);
    let mut changed = ChangedLines::default();
    for operation in diff.ops() {
        if operation.tag() != DiffTag::Equal {
            changed.old.extend(&old[operation.old_range()]);
            changed.new.extend(&new[operation.new_range()]);
        }
    }
    changed
}

pub fn equal_bytes<'a>(
    old: impl Iterator<Item = &'a str>,
    new: impl Iterator<Item = &'a str>,
) -> usize {
    let equal = old.zip(new).take_while(|(old, new)| old == new);
    equal.map(|(line, _)| line.len()).sum()
}
