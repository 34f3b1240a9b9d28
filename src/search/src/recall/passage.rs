//! Cutting passages out of a note, at the ends of lines or sentences where it can be done.

use notes::body_start;

/// Twenty of these and their paths fit one reply.
const PASSAGE_CHARS: usize = 520;
/// The most that is shown before the best spot.
const LEAD_CHARS: usize = 260;

/// The note's own text, from `offset` on.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Passage {
    pub offset: u64,
    pub text: String,
    /// The place that it was cut around, in the note.
    pub spot: u64,
}

impl Passage {
    /// The body's start, or the properties of a note that has nothing else.
    pub fn opening(text: &str) -> Self {
        let body = body_start(text);
        let has_body = !text[body..].trim().is_empty();
        let start = if has_body { body } else { 0 };
        Self::starting(text, 0, start)
    }

    /// The passage around `spot` in `piece`, which stands at `offset` in its note. The passage
    /// takes in as many of the `earlier` places as it can.
    pub fn around(
        piece: &str,
        offset: u64,
        spot: usize,
        earlier: impl Iterator<Item = usize>,
    ) -> Self {
        // A passage in the body never reaches back into the properties.
        let body = body_start(piece);
        let floor = if offset == 0 && body <= spot { body } else { 0 };
        let earliest = match piece[..spot].char_indices().nth_back(LEAD_CHARS) {
            Some((at, _)) => at.max(floor),
            None => floor,
        };
        let first = earlier
            .take_while(|&at| at >= earliest)
            .last()
            .unwrap_or(spot);

        // The passage starts with a line if it can, and otherwise with a sentence or a word.
        let lead = &piece[earliest..first];
        let start = if let Some(line_end) = lead.rfind('\n') {
            earliest + line_end + 1
        } else if earliest == floor {
            earliest
        } else if let Some(line_end) = piece[first..spot].find('\n') {
            first + line_end + 1
        } else {
            let first_break = sentence_ends(lead).next().or_else(|| lead.find(' '));
            earliest + first_break.unwrap_or(0)
        };
        Self {
            spot: offset + spot as u64,
            ..Self::starting(piece, offset, start)
        }
    }

    pub fn starting(piece: &str, offset: u64, start: usize) -> Self {
        let rest = piece[piece.ceil_char_boundary(start)..]
            .trim_start_matches('\u{feff}')
            .trim_start();
        let text =
            rest[..cut(rest, PASSAGE_CHARS * 2 / 3, PASSAGE_CHARS, Iterator::last)].trim_end();
        let offset = offset + (piece.len() - rest.len()) as u64;
        Self {
            offset,
            text: text.to_owned(),
            spot: offset,
        }
    }
}

/// Where to end a text of `least` to `most` characters. `pick` chooses among the breaks of the best
/// kind there is.
pub fn cut(
    text: &str,
    least: usize,
    most: usize,
    pick: fn(std::vec::IntoIter<usize>) -> Option<usize>,
) -> usize {
    let mut starts = text.char_indices().map(|(at, _)| at);
    let Some((from, to)) = starts.nth(least).zip(starts.nth(most - least - 1)) else {
        return text.len();
    };
    let open = &text[from..to];
    let after = |sign| {
        open.match_indices(sign)
            .map(|(at, _)| at + 1)
            .collect::<Vec<_>>()
    };
    let breaks = [after('\n'), sentence_ends(open).collect(), after(' ')];
    breaks
        .into_iter()
        .find_map(|breaks| pick(breaks.into_iter()))
        .map_or(to, |at| from + at)
}

fn sentence_ends(text: &str) -> impl Iterator<Item = usize> {
    let ends = text
        .match_indices(['.', '!', '?', '。', '！', '？', '।'])
        .map(|(at, sign)| (at + sign.len(), sign));
    ends.filter(|&(end, sign)| !sign.is_ascii() || text[end..].starts_with(' '))
        .map(|(end, _)| end)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn around(text: &str, word: &str) -> Passage {
        let passage = Passage::around(text, 0, text.find(word).unwrap(), std::iter::empty());
        assert!(
            text[passage.offset as usize..].starts_with(&passage.text)
                && passage.text.contains(word)
        );
        passage
    }

    #[test]
    fn it_starts_with_its_line_and_leaves_out_the_properties() {
        assert_eq!(
            around("\u{feff}---\r\na: b\r\n---\r\nThe red fox.\r\n", "fox").text,
            "The red fox."
        );
        assert_eq!(around("one\ntwo fox\nthree", "fox").text, "two fox\nthree");
    }

    #[test]
    fn a_long_line_is_cut_between_sentences_or_characters() {
        let prose = around(
            &format!("{0}The fox ran. {0}", "Some words here. ".repeat(90)),
            "fox",
        )
        .text;
        assert!(
            prose.starts_with("Some") && prose.ends_with('.') && prose.len() <= PASSAGE_CHARS,
            "{prose}"
        );
        assert_eq!(
            around(&format!("{0}fox{0}", "🎉".repeat(900)), "fox")
                .text
                .chars()
                .count(),
            PASSAGE_CHARS
        );
    }
}
