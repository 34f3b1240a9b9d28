//! Folded text as tokens, and a query's words as pieces that lie within one token each.
//!
//! A note can hold a word only if its tokens hold the word's pieces. So substrings are looked for
//! in the vocabulary, which is far smaller than the notes.

use memchr::memmem::Finder;
use unicode_normalization::char::is_combining_mark;

use super::script::is_unspaced;

/// What an occurrence counts for: as a whole token, as its start, and elsewhere in it.
pub const WHOLE: u8 = 4;
const START: u8 = 2;
const INSIDE: u8 = 1;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// White space and ASCII punctuation.
    Gap,
    /// A run of these is a token.
    Letter,
    /// Of a script without spaces. Each makes a token with the next.
    Unspaced,
    /// An emoji or the like: a token by itself.
    Sign,
}

fn kind(c: char) -> Kind {
    match c {
        '0'..='9' | 'a'..='z' | 'A'..='Z' => Kind::Letter,
        '\0'..='\u{7f}' => Kind::Gap,
        _ if is_unspaced(c) => Kind::Unspaced,
        _ if c.is_alphanumeric() || is_combining_mark(c) => Kind::Letter,
        _ if c.is_whitespace() => Kind::Gap,
        _ => Kind::Sign,
    }
}

/// The length of the run of letters that `text` starts with.
fn letters(text: &str) -> usize {
    let ascii = text.bytes().take_while(u8::is_ascii_alphanumeric).count();
    if text.as_bytes().get(ascii).is_none_or(u8::is_ascii) {
        return ascii;
    }
    text[ascii..]
        .find(|c| kind(c) != Kind::Letter)
        .map_or(text.len(), |more| ascii + more)
}

pub fn tokens(mut folded: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let start = folded
            .bytes()
            .position(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii())?;
        let rest = &folded[start..];
        if rest.as_bytes()[0].is_ascii() {
            let (token, after) = rest.split_at(letters(rest));
            folded = after;
            return Some(token);
        }
        let rest = rest.trim_start_matches(|c| kind(c) == Kind::Gap);
        let mut chars = rest.chars();
        let first = chars.next()?;
        let mut length = first.len_utf8();
        match (kind(first), chars.next()) {
            (Kind::Letter, _) => length = letters(rest),
            (Kind::Unspaced, Some(next)) if kind(next) == Kind::Unspaced => {
                // Pairs overlap, so the next token starts at this pair's second character.
                folded = &rest[length..];
                return Some(&rest[..length + next.len_utf8()]);
            }
            _ => {}
        }
        folded = &rest[length..];
        Some(&rest[..length])
    })
}

/// The bytes that aren't white space: a length for ranking that is the same whatever the line ends
/// and indentation.
pub fn printed_length(folded: &str) -> u32 {
    let mut length = 0u32;
    // The count of a short block fits in a byte, which lets the compiler count many bytes at once.
    for block in folded.as_bytes().chunks(192) {
        let printed: u8 = block.iter().map(|&byte| u8::from(byte > b' ')).sum();
        length = length.saturating_add(printed.into());
    }
    length
}

#[derive(Debug, Clone)]
pub struct Piece {
    text: String,
    finder: Finder<'static>,
    of_letters: bool,
}

impl Piece {
    /// The pieces of a folded word or phrase.
    pub fn split(folded: &str) -> Vec<Self> {
        let mut pieces = Vec::new();
        let mut after_pair = false;
        for token in tokens(folded) {
            let unspaced = token.starts_with(|c| kind(c) == Kind::Unspaced);
            let is_pair = unspaced && token.chars().count() == 2;
            // A run's last character is in the pair before it already.
            if is_pair || !after_pair {
                let of_letters = token.starts_with(|c| kind(c) == Kind::Letter);
                pieces.push(Self {
                    text: token.to_owned(),
                    finder: Finder::new(token).into_owned(),
                    of_letters,
                });
            }
            after_pair = is_pair;
        }
        pieces
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Half of all tokens hold any one ASCII letter. Such a piece counts only as a whole token, and
    /// rules no note out.
    pub fn narrows(&self) -> bool {
        self.text.len() > 1
    }

    /// What all its occurrences in a folded text count for.
    pub fn weight_in(&self, folded: &str) -> u8 {
        let mut sum = 0u8;
        for (_, weight) in self.occurrences(folded) {
            let Some(more) = sum.checked_add(weight) else {
                return u8::MAX;
            };
            sum = more;
        }
        sum
    }

    /// The tokens that hold the piece, each with its weight. `lines` has a token on each line.
    pub fn among<'a>(&'a self, lines: &'a str) -> impl Iterator<Item = (&'a str, u8)> {
        self.occurrences(lines).filter_map(move |(at, weight)| {
            let start = lines[..at].rfind('\n').map_or(0, |end| end + 1);
            // The second character of a pair is counted by the token that it starts.
            if !self.of_letters && start != at {
                return None;
            }
            let token = lines[start..].split('\n').next()?;
            Some((token, weight))
        })
    }

    /// The first occurrence in each token.
    fn occurrences<'a>(&'a self, folded: &'a str) -> impl Iterator<Item = (usize, u8)> {
        let mut from = 0;
        let all = std::iter::from_fn(move || {
            let at = from + self.finder.find(&folded.as_bytes()[from..])?;
            if !self.of_letters {
                from = folded.ceil_char_boundary(at + 1);
                return Some((at, WHOLE));
            }
            let end = at + self.text.len();
            from = end + letters(&folded[end..]);
            let starts_token = !folded[..at].ends_with(|c| kind(c) == Kind::Letter);
            let weight = if !starts_token {
                INSIDE
            } else if from == end {
                WHOLE
            } else {
                START
            };
            Some((at, weight))
        });
        all.filter(|&(_, weight)| self.narrows() || weight == WHOLE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pieces(word: &str) -> Vec<String> {
        Piece::split(word)
            .iter()
            .map(|piece| piece.text().to_owned())
            .collect()
    }

    #[test]
    fn text_splits_by_its_script() {
        let found: Vec<_> = tokens("what's 去图书x, été🎉").collect();
        assert_eq!(found, ["what", "s", "去图", "图书", "书", "x", "été", "🎉"]);
        assert_eq!(pieces("图书馆 书"), ["图书", "书馆", "书"]);
        assert!(pieces("++").is_empty());
    }

    #[test]
    fn a_piece_counts_the_same_in_a_text_and_in_its_tokens() {
        let text = "cat cats concat catcat a 哈哈哈 哈 🎉🎉 banana";
        let lines: String = tokens(text).flat_map(|token| [token, "\n"]).collect();
        for (word, weight) in [
            ("cat", 9),
            ("a", 4),
            ("哈", 16),
            ("哈哈", 8),
            ("🎉", 8),
            ("ana", 1),
            ("dog", 0),
        ] {
            let piece = &Piece::split(word)[0];
            assert_eq!(piece.weight_in(text), weight, "{word}");
            assert_eq!(
                piece.among(&lines).map(|(_, weight)| weight).sum::<u8>(),
                weight,
                "{word}"
            );
        }
    }
}
