//! A note without what costs a model time and tells it nothing: comments, badges, addresses, tags
//! and encoded data.

use std::sync::LazyLock;

use regex::Regex;

/// Each kind ends where another of its kind starts, so an unclosed one can't make the search
/// quadratic.
const NOISE: [&str; 9] = [
    r"%%(?s:.*?)%%",
    r"<!--[^<]*?-->",
    r"!\[[^\[\]\n]*\]\(http[^()\n]*\)",
    r"\]\([^()\n]*\)",
    r"[a-z]{1,20}://[!-(*-~]+",
    r"</?[a-z][ -;=?-~]*>",
    r"[A-Za-z0-9+/=]{40,}",
    r"-{3,}",
    r"[\s\x{feff}]",
];

/// Each gap between words is one space or one line break, however the note was saved.
pub struct Prose {
    pub text: String,
    /// Where a stretch that was copied as it is starts, here and in the note.
    stretches: Vec<(usize, usize)>,
}

impl Prose {
    pub fn of(note: &str) -> Self {
        static GAP: LazyLock<Option<Regex>> =
            LazyLock::new(|| Regex::new(&format!("(?:{})+", NOISE.join("|"))).ok());
        let mut prose = Self {
            text: String::new(),
            stretches: vec![(0, 0)],
        };
        let mut copied = 0;
        for gap in GAP
            .iter()
            .flat_map(|gap| gap.find_iter(note))
            .filter(|gap| gap.as_str() != " ")
        {
            prose.text.push_str(&note[copied..gap.start()]);
            if gap.start() > 0 && gap.end() < note.len() {
                prose.text.push(if gap.as_str().contains(['\n', '\r']) {
                    '\n'
                } else {
                    ' '
                });
            }
            copied = gap.end();
            prose.stretches.push((prose.text.len(), copied));
        }
        prose.text.push_str(&note[copied..]);
        prose
    }

    pub fn offset_in_note(&self, at: usize) -> usize {
        let (here, in_note) =
            self.stretches[self.stretches.partition_point(|(start, _)| *start <= at) - 1];
        in_note + (at - here)
    }
}

/// On one line, and without Markdown's signs.
pub fn plain(prose: &str) -> String {
    let text = prose.replace(['*', '`'], "");
    let words = text.split(|sign: char| sign.is_whitespace() || "[]|#>".contains(sign));
    words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_left_keeps_its_place_in_the_note() {
        let note = "\u{feff}%% a\nb %% Café <b>au</b> [lait](x.md)\r\n\r\n\
                    <!-- c -->![CI](https://x.org/y) 100%% noir\n";
        let prose = Prose::of(note);
        assert_eq!(prose.text, "Café au [lait\n100%% noir");
        for word in ["Café", "au", "lait", "100", "noir"] {
            assert_eq!(
                prose.offset_in_note(prose.text.find(word).unwrap()),
                note.find(word).unwrap()
            );
        }
    }
}
