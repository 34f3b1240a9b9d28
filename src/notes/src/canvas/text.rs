//! What a search sees of a canvas: its cards and labels, and nothing of the JSON around them.

use super::spans::Spans;
use crate::lines::slice;
use crate::quoted::{Quoting, Unquoted};

const SHOWN_KEYS: [&str; 4] = ["text", "label", "file", "url"];

#[derive(Default)]
pub struct CardText {
    /// Each card or label is a paragraph. Empty unless the canvas is JSON.
    pub text: String,
    /// Offsets in `text` and in the JSON, wherever their distance changes.
    marks: Vec<(usize, usize)>,
}

impl CardText {
    pub fn of(json: &str) -> Self {
        let mut text = String::new();
        let mut marks = Vec::new();
        for field in Spans::of(json).unwrap_or_default().strings {
            if !SHOWN_KEYS.contains(&field.key) || field.value.is_empty() {
                continue;
            }
            let unquoted = Unquoted::new(slice(json, field.value.clone()), Quoting::Double);
            for (in_text, in_json) in unquoted.marks {
                marks.push((text.len() + in_text, field.value.start + in_json));
            }
            text.push_str(&unquoted.text);
            text.push_str("\n\n");
        }
        Self { text, marks }
    }

    pub fn offset_in_json(&self, offset: usize) -> usize {
        let passed = self.marks.partition_point(|&(mark, _)| mark <= offset);
        match self.marks[..passed].last() {
            Some((mark, in_json)) => in_json + offset - mark,
            None => 0,
        }
    }
}
