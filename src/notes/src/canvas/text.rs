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
        let mut own = Self::default();
        let shown = Spans::of(json).unwrap_or_default().strings.into_iter();
        for field in
            shown.filter(|field| SHOWN_KEYS.contains(&field.key) && !field.value.is_empty())
        {
            let unquoted = Unquoted::new(slice(json, field.value.clone()), Quoting::Double);
            let placed =
                |&(in_text, in_json)| (own.text.len() + in_text, field.value.start + in_json);
            own.marks.extend(unquoted.marks.iter().map(placed));
            own.text.push_str(&unquoted.text);
            own.text.push_str("\n\n");
        }
        own
    }

    pub fn offset_in_json(&self, offset: usize) -> usize {
        let passed = self.marks.partition_point(|&(mark, _)| mark <= offset);
        self.marks
            .get(passed.wrapping_sub(1))
            .map_or(0, |(mark, in_json)| in_json + offset - mark)
    }
}
