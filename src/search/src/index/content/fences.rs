//! Parsing a note that is too large for one window. A code fence may span windows.

use notes::Note;

use crate::text::Window;

/// The fence that is open at the end of the last window: its character and its length.
#[derive(Default)]
pub struct Fences(Option<(char, usize)>);

impl Fences {
    /// Takes each window in turn. Returns where in its text the code of an earlier window ends.
    pub fn advance(&mut self, window: &Window<'_>) -> usize {
        if window.is_last && self.0.is_none() {
            return 0;
        }
        let mut end = 0;
        let mut code_end = self.0.is_none().then_some(0);
        for line in window.text().split_inclusive('\n') {
            end += line.len();
            match (self.0, fence(line)) {
                (None, Some((mark, length, info))) if mark == '~' || !info.contains('`') => {
                    self.0 = Some((mark, length));
                }
                (Some((open, least)), Some((mark, length, "")))
                    if mark == open && length >= least =>
                {
                    self.0 = None;
                    code_end.get_or_insert(end);
                }
                _ => {}
            }
        }
        code_end.unwrap_or(end)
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

/// Its character, its length and the text after it.
fn fence(line: &str) -> Option<(char, usize, &str)> {
    let marks = Some(line.trim_start_matches(' ')).filter(|marks| line.len() - marks.len() < 4)?;
    let mark = marks
        .chars()
        .next()
        .filter(|mark| matches!(mark, '`' | '~'))?;
    let info = marks.trim_start_matches(mark);
    Some((mark, marks.len() - info.len(), info.trim())).filter(|(_, length, _)| *length >= 3)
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
