//! A diff for each file of a change.

use std::time::{Duration, Instant};

use bytes::Bytes;
use protocol::{
    ChangeKind, FileChange, FileDiff, FileKind, Revision, VaultPath, limits, text,
    with_last_lines_ended,
};
use similar::{DiffTag, TextDiff};

use super::cards::card_lines;
use super::{Chain, Place};

/// After this, diffs are still right but no longer the shortest.
const DIFF_TIME: Duration = Duration::from_secs(2);
/// Keeps a reply far below the largest message of the bus.
const TEXT_BYTES: usize = 48 << 20;
const SHORT_DIFF_CHARS: usize = 2_000;
const CONTEXT_LINES: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// Line counts and the start of the diff.
    Short,
    /// The whole diff, and both texts.
    Full,
}

/// Shares one budget of time and text between the files of a reply.
pub struct Previewer<F> {
    content: F,
    detail: Detail,
    deadline: Instant,
    room: usize,
}

impl<F: Fn(Revision) -> Option<Bytes>> Previewer<F> {
    pub fn new(detail: Detail, content: F) -> Self {
        Self {
            content,
            detail,
            deadline: Instant::now() + DIFF_TIME,
            room: TEXT_BYTES,
        }
    }

    pub fn file(&mut self, chain: &Chain) -> FileDiff {
        let kind = chain.kind().unwrap_or(ChangeKind::Delete);
        let path = chain.path().clone();
        let destination = chain.destination().cloned();
        let change = FileChange {
            path,
            kind,
            destination,
            added: 0,
            removed: 0,
        };
        let mut file = FileDiff {
            change,
            before: None,
            after: None,
            diff: String::new(),
            editable: false,
        };
        if chain.after.is_none() {
            return file;
        }
        let side = |place: &Place, revision: Option<Revision>| match place {
            Place::Vault(_) => revision.and_then(&self.content).map(Some),
            Place::Nowhere | Place::Trash(_) => Some(None),
        };
        let Some((before, after)) =
            side(&chain.first, chain.before).zip(side(&chain.last, chain.after))
        else {
            file.diff = "(too large to show)\n".to_owned();
            return file;
        };
        let old = before.as_deref().unwrap_or_default();
        let new = after.as_deref().unwrap_or_default();
        let is_utf8 = str::from_utf8(old).is_ok() && str::from_utf8(new).is_ok();
        if !chain.is_text(old, new) {
            file.diff = format!(
                "(not text: {} bytes before, {} after)\n",
                old.len(),
                new.len()
            );
            return file;
        }
        let old = &*text::with_bytes_shown(old);
        let new = &*text::with_bytes_shown(new);
        self.compare(old, new, card_lines(chain, old, new), &mut file);
        if self.detail == Detail::Full
            && old.len() + new.len() <= self.room.min(4 * limits::CONTENT_BYTES)
        {
            self.room -= old.len() + new.len();
            file.before = before.is_some().then(|| old.into());
            file.after = after.is_some().then(|| new.into());
            file.editable = is_utf8
                && after.is_some()
                && (chain.first == Place::Nowhere || chain.before != chain.after);
        }
        file
    }

    fn compare(&mut self, old: &str, new: &str, preface: String, file: &mut FileDiff) {
        let (skipped_lines, old, new) = without_distant_lines(old, new);
        let (old, new) = with_last_lines_ended(old, new);
        let diff = TextDiff::configure()
            .deadline(self.deadline)
            .diff_lines(&*old, &*new);
        for op in diff.ops().iter().filter(|op| op.tag() != DiffTag::Equal) {
            file.change.added += op.new_range().len();
            file.change.removed += op.old_range().len();
        }
        let FileChange {
            path, destination, ..
        } = &file.change;
        let from = format!("a/{path}");
        let to = format!("b/{}", destination.as_ref().unwrap_or(path));
        let mut unified = diff
            .unified_diff()
            .context_radius(CONTEXT_LINES)
            .header(&from, &to)
            .to_string();
        if skipped_lines > 0 {
            unified.insert_str(
                0,
                &format!("(line numbers count from line {})\n", skipped_lines + 1),
            );
        }
        let chars = if self.detail == Detail::Short {
            SHORT_DIFF_CHARS
        } else {
            self.room.max(SHORT_DIFF_CHARS)
        };
        file.diff =
            text::shorten(&text::with_invisibles_shown(&(preface + &unified)), chars).into_owned();
        self.room = self.room.saturating_sub(file.diff.len());
    }
}

impl Chain {
    /// Whether its contents can be shown as lines. One stray byte must not keep a note's text from
    /// the user.
    pub(crate) fn is_text(&self, old: &[u8], new: &[u8]) -> bool {
        let is_meant_as_text = |path: &VaultPath| match path.kind() {
            FileKind::Note | FileKind::Canvas | FileKind::Base => true,
            FileKind::Pdf | FileKind::Document | FileKind::Image => false,
            FileKind::Other => !old.contains(&0) && !new.contains(&0),
        };
        self.paths().iter().any(is_meant_as_text)
            || (str::from_utf8(old).is_ok() && str::from_utf8(new).is_ok())
    }
}

/// A diff takes memory for each line, so the equal start and end of a huge note stay out of it.
fn without_distant_lines<'a>(old: &'a str, new: &'a str) -> (usize, &'a str, &'a str) {
    if old.len().max(new.len()) <= 2 * limits::CONTENT_BYTES {
        return (0, old, new);
    }
    fn equal<'a>(
        old: impl Iterator<Item = &'a str> + Clone,
        new: impl Iterator<Item = &'a str>,
    ) -> (usize, usize) {
        let lines = old
            .clone()
            .zip(new)
            .take_while(|(old, new)| old == new)
            .count()
            .saturating_sub(CONTEXT_LINES);
        (lines, old.take(lines).map(str::len).sum())
    }
    let (lines, start) = equal(old.split_inclusive('\n'), new.split_inclusive('\n'));
    let old = &old[start..];
    let new = &new[start..];
    let (_, end) = equal(
        old.split_inclusive('\n').rev(),
        new.split_inclusive('\n').rev(),
    );
    (lines, &old[..old.len() - end], &new[..new.len() - end])
}
