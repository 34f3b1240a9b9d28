//! The `%%` comments that open at the start of a line. Only those can span blocks.

use std::ops::Range;

use memchr::memmem;

use crate::cover::Cover;
use crate::lines::{LINE_ENDS, line_start, slice};

const MARK: &str = "%%";

pub struct Comment {
    /// With both marks. A comment that nothing closes runs to the end, as in Obsidian.
    pub range: Range<usize>,
    pub is_closed: bool,
    /// False where a mark of the note lacks its partner, or after a pair that may be two stray
    /// marks.
    pub is_certain: bool,
}

impl Comment {
    pub fn certain(range: Range<usize>) -> Self {
        Self {
            range,
            is_closed: true,
            is_certain: true,
        }
    }

    /// Whether the comment is all that stands in its lines, outside any list or quote, and those
    /// lines end at `end`.
    pub fn fills_lines_to(&self, text: &str, end: usize) -> bool {
        let after = text.get(self.range.end..end);
        if !after.is_some_and(|rest| rest.trim_ascii().is_empty()) {
            return false;
        }
        let before = slice(text, line_start(text, self.range.start)..self.range.start);
        let is_on_one_line = || !slice(text, self.range.clone()).contains(LINE_ENDS);
        matches!(before, "" | " ") && self.is_closed && (self.is_certain || is_on_one_line())
    }
}

fn has_blank_line(text: &str) -> bool {
    text.lines().any(|line| line.trim().is_empty())
}

pub fn find(text: &str, range: Range<usize>, mut code: Cover) -> Vec<Comment> {
    let starts_line = |mark: usize| {
        let before = slice(text, range.start..mark).trim_end_matches([' ', '\t', '>']);
        before.is_empty() || before.ends_with('\n')
    };
    let marks =
        memmem::find_iter(slice(text, range.clone()).as_bytes(), MARK).map(|at| range.start + at);
    let mut marks: Vec<_> = marks.filter(|&at| !code.holds(at)).collect();
    if marks.len() % 2 == 1 {
        // A lone mark in the middle of a line, as in "100%% sure", is the likeliest to be no mark
        // at all.
        let ends_line = |mark: usize| {
            let after = slice(text, mark + MARK.len()..range.end).trim_start_matches([' ', '\t']);
            after.is_empty() || after.starts_with(LINE_ENDS)
        };
        let is_stray =
            |line: &[usize]| matches!(line, [only] if !starts_line(*only) && !ends_line(*only));
        let lines = marks
            .chunk_by(|&mark, &next| !slice(text, mark..next).contains('\n'))
            .filter(|line| !is_stray(line));
        marks = lines.flatten().copied().collect();
    }
    let mut comments = Vec::new();
    let mut is_certain = marks.len() % 2 == 0;
    for pair in marks.chunks(2) {
        let open = pair[0];
        let close = pair.get(1);
        let comment = open..close.map_or(range.end, |close| close + MARK.len());
        if starts_line(open) {
            comments.push(Comment {
                range: comment,
                is_closed: close.is_some(),
                is_certain,
            });
        } else if has_blank_line(slice(text, comment)) {
            is_certain = false;
        }
    }
    comments
}
