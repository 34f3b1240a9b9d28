//! Which rows and words differ between two texts. It may take a second, so it runs off the main
//! thread.

use std::ops::Range;
use std::time::Duration;

use similar::{ChangeTag, DiffTag, TextDiff};

use super::sheet;

/// Words are marked in this much changed text; past it, the tint of the rows has to do.
const MARKED_BYTES: usize = 40_000;
/// When less of a passage is left than this, marking what differs would mark nearly all.
const LIKENESS: f32 = 0.5;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Comparison {
    pub before: Marks,
    pub after: Marks,
}

/// One side. The nth hunk of one side stands against the nth of the other, and may be empty.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Marks {
    pub hunks: Vec<Range<usize>>,
    /// A row, and characters counted from its start.
    pub words: Vec<(usize, Range<usize>)>,
}

impl Marks {
    pub fn rows(&self) -> usize {
        self.hunks.iter().map(Range::len).sum()
    }
}

impl Comparison {
    pub fn of(before: &str, after: &str) -> Self {
        let (before, after) = protocol::with_last_lines_ended(before, after);
        let before = sheet::rows(&before);
        let after = sheet::rows(&after);
        let mut comparison = Self::default();
        let mut budget = MARKED_BYTES;
        for change in sheet::differences(&before, &after) {
            if change.tag() == DiffTag::Equal {
                continue;
            }
            let old = change.old_range();
            let new = change.new_range();
            if change.tag() == DiffTag::Replace && budget > 0 {
                let passages = [passage(&before, old.clone()), passage(&after, new.clone())];
                budget = budget.saturating_sub(passages.iter().map(String::len).sum());
                if budget > 0 {
                    comparison.mark_words(&passages, old.start, new.start);
                }
            }
            comparison.before.hunks.push(old);
            comparison.after.hunks.push(new);
        }
        comparison
    }

    fn mark_words(&mut self, [old, new]: &[String; 2], old_row: usize, new_row: usize) {
        let words = TextDiff::configure()
            .timeout(Duration::from_millis(100))
            .diff_words(old.as_str(), new.as_str());
        if words.ratio() < LIKENESS {
            return;
        }
        let mut old_at = 0;
        let mut new_at = 0;
        for word in words.iter_all_changes() {
            let length = word.value().chars().count();
            match word.tag() {
                ChangeTag::Delete => self.before.words.push((old_row, old_at..old_at + length)),
                ChangeTag::Insert => self.after.words.push((new_row, new_at..new_at + length)),
                ChangeTag::Equal => {}
            }
            if word.old_index().is_some() {
                old_at += length;
            }
            if word.new_index().is_some() {
                new_at += length;
            }
        }
    }
}

fn passage(rows: &[&str], hunk: Range<usize>) -> String {
    let rows = rows.get(hunk).unwrap_or_default();
    rows.iter().map(|row| sheet::shown(row)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_and_words_are_found_by_character() {
        let comparison = Comparison::of(
            "a\r\ncafé au lait\r\nb\r\n",
            "a\r\ncafé con lait\r\nb\r\nc\r\n",
        );
        assert_eq!(
            comparison.before,
            Marks {
                hunks: vec![1..2, 3..3],
                words: vec![(1, 5..7)]
            }
        );
        assert_eq!(
            comparison.after,
            Marks {
                hunks: vec![1..2, 3..4],
                words: vec![(1, 5..8)]
            }
        );
    }

    #[test]
    fn an_append_to_a_note_with_no_final_newline_only_adds() {
        for after in ["a\nb\nc", "a\nb\nc\n"] {
            let comparison = Comparison::of("a\nb", after);
            assert_eq!(comparison.before.rows(), 0);
            assert_eq!(comparison.after.rows(), 1);
        }
    }

    #[test]
    fn a_changed_line_ending_counts() {
        assert_eq!(Comparison::of("a\r\nb\r\n", "a\nb\n").after.rows(), 2);
    }
}
