//! Parsing a note that is too large for one window. A code fence may span windows.

use notes::Note;

use crate::text::Window;

/// Follows code fences from one window to the next.
#[derive(Default)]
pub struct Fences {
    /// The fence that is open at the end of the last window.
    open: Option<Fence>,
}

#[derive(Clone, Copy)]
struct Fence {
    /// A backtick or a tilde.
    mark: char,
    length: usize,
}

impl Fences {
    /// Takes each window in turn. Returns where in its text the code of an earlier window ends.
    pub fn advance(&mut self, window: &Window<'_>) -> usize {
        let mut code_end = None;
        if self.open.is_none() {
            if window.is_last {
                return 0;
            }
            code_end = Some(0);
        }
        let mut line_end = 0;
        for line in window.text().split_inclusive('\n') {
            line_end += line.len();
            let Some((fence, info)) = fence_in(line) else {
                continue;
            };
            if let Some(open) = self.open {
                if fence.mark == open.mark && fence.length >= open.length && info.is_empty() {
                    self.open = None;
                    code_end.get_or_insert(line_end);
                }
            } else if fence.mark == '~' || !info.contains('`') {
                self.open = Some(fence);
            }
        }
        code_end.unwrap_or(line_end)
    }
}

/// `code_end` is what [`Fences::advance`] gave for this window.
pub fn parse_window(window: &Window<'_>, code_end: usize) -> Note {
    if window.start() == 0 {
        Note::parse(window.text())
    } else {
        Note::parse_body(window.text(), code_end)
    }
}

/// The fence that the line starts with, and the text after the fence.
fn fence_in(line: &str) -> Option<(Fence, &str)> {
    let unindented = line.trim_start_matches(' ');
    let indent = line.len() - unindented.len();
    let mark = unindented.chars().next()?;
    if indent >= 4 || !matches!(mark, '`' | '~') {
        return None;
    }
    let info = unindented.trim_start_matches(mark);
    let length = unindented.len() - info.len();
    if length < 3 {
        return None;
    }
    Some((Fence { mark, length }, info.trim()))
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use super::*;
    use crate::text::each_window;

    #[test]
    fn code_that_spans_windows_holds_no_tags() {
        let log = "a line with #code and ```\n```\n\n".repeat(40);
        let text = format!("#first\n````log\n{log}````\n#between\n~~~\n{log}~~~\n#last\n");
        let mut fences = Fences::default();
        let mut tags = Vec::new();
        let read = each_window(text.as_bytes(), 0, 200, |window| {
            tags.extend(
                parse_window(window, fences.advance(window))
                    .tags
                    .into_iter()
                    .map(|tag| tag.name),
            );
            ControlFlow::Continue(())
        });
        read.unwrap();
        assert_eq!(tags, ["first", "between", "last"]);
    }
}
