//! Text with letter case, Unicode form and typography taken out, and the way back to its source.

use std::iter::once;
use std::sync::OnceLock;

use caseless::Caseless;
use notes::plain_twin;
use unicode_normalization::char::canonical_combining_class;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use super::variants::{is_optional_mark, usual_letter};

/// Unicode's own bound for the marks on one letter.
const CLUSTER_CHARS: usize = 32;

/// What is taken out of two texts before they are compared. Every form is NFC, without byte-order
/// marks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// Letter case and typography. Words are found in this.
    Folded,
    /// Typography alone, for `match-case:`.
    Cased,
    /// Letter case alone, to tell an exact match from that of a typographic twin.
    Caseless,
    /// Nothing. Regexes run on this, and ignore case themselves.
    Composed,
}

pub fn fold(text: &str) -> String {
    Form::Folded.of(text)
}

/// Whether `fold(text) == folded`, mostly without allocating.
pub fn folds_to(text: &str, folded: &str) -> bool {
    if text.is_ascii() {
        text.eq_ignore_ascii_case(folded)
    } else {
        fold(text) == folded
    }
}

/// True only if [`Form::Composed`] leaves the text as it is.
pub fn is_composed(mut text: &str) -> bool {
    loop {
        let mut rest = text[ascii_prefix(text.as_bytes())..].chars();
        match rest.next() {
            None => return true,
            Some(c) if c == '\u{feff}' || Traits::of(c).joins => return false,
            Some(_) => text = rest.as_str(),
        }
    }
}

pub fn has_quotes(text: &str) -> bool {
    text.contains(|c| matches!(plain_twin(c), '\'' | '"'))
}

impl Form {
    pub const ALL: [Self; 4] = [Self::Folded, Self::Cased, Self::Caseless, Self::Composed];

    pub fn of(self, text: &str) -> String {
        let mut converted = String::with_capacity(text.len());
        for run in runs(text) {
            self.push(run, &mut converted);
        }
        converted
    }

    /// Where in `text` the character at `offset` of `self.of(text)` comes from.
    pub fn source_offset(self, text: &str, offset: usize) -> usize {
        let mut source = 0;
        let mut left = offset;
        let mut scratch = String::new();
        for run in runs(text) {
            match run {
                Run::Ascii(ascii) if left < ascii.len() => return source + left,
                Run::Ascii(ascii) => {
                    source += ascii.len();
                    left -= ascii.len();
                }
                Run::Cluster(cluster, _) => {
                    scratch.clear();
                    self.push(run, &mut scratch);
                    if left < scratch.len() {
                        return source;
                    }
                    source += cluster.len();
                    left -= scratch.len();
                }
            }
        }
        source
    }

    fn push(self, run: Run<'_>, out: &mut String) {
        let keeps_case = matches!(self, Self::Cased | Self::Composed);
        let plain = |c| {
            if matches!(self, Self::Folded | Self::Cased) {
                as_typed(c)
            } else {
                Some(c)
            }
        };
        match run {
            Run::Ascii(text) => {
                let start = out.len();
                out.push_str(text);
                if !keeps_case {
                    out[start..].make_ascii_lowercase();
                }
            }
            Run::Cluster("\u{feff}", _) => {}
            Run::Cluster(text, Some(_)) if keeps_case => out.extend(text.chars().filter_map(plain)),
            Run::Cluster(text, None) if keeps_case => out.extend(text.nfc().filter_map(plain)),
            Run::Cluster(_, Some(folded)) => out.extend(plain(folded)),
            Run::Cluster(text, None) => out.extend(fold_slowly(text.chars()).filter_map(plain)),
        }
    }
}

/// What someone types to find this character. `None` for a character that people leave out.
fn as_typed(c: char) -> Option<char> {
    if is_optional_mark(c) {
        return None;
    }
    Some(usual_letter(plain_twin(c)))
}

/// Turkish pairs I with ı and İ with i, and nothing tells a note's language, so all four are one.
fn fold_slowly(cluster: impl Iterator<Item = char>) -> impl Iterator<Item = char> {
    let mut previous = ' ';
    let caseless = cluster
        .nfd()
        .default_case_fold()
        .map(|c| if c == 'ı' { 'i' } else { c });
    // İ has become an i with a dot above, and that dot must go.
    let is_kept = move |&c: &char| {
        let is_dot_on_i = previous == 'i' && c == '\u{307}';
        previous = c;
        !is_dot_on_i
    };
    caseless.filter(is_kept).nfc()
}

/// Text that converts without regard to its neighbours.
#[derive(Clone, Copy)]
enum Run<'a> {
    Ascii(&'a str),
    /// A character with its marks. If it has no marks and folds to one character, that follows.
    Cluster(&'a str, Option<char>),
}

fn runs(mut text: &str) -> impl Iterator<Item = Run<'_>> {
    std::iter::from_fn(move || {
        let mut ascii = ascii_prefix(text.as_bytes());
        if ascii > 0 && text[ascii..].starts_with(|c| Traits::of(c).joins) {
            ascii -= 1;
        }
        if ascii > 0 {
            let (run, rest) = text.split_at(ascii);
            text = rest;
            return Some(Run::Ascii(run));
        }
        let mut chars = text.chars();
        let first = chars.next()?;
        let joining = chars
            .take(CLUSTER_CHARS)
            .take_while(|&c| !c.is_ascii() && Traits::of(c).joins);
        let marks: usize = joining.map(char::len_utf8).sum();
        let (cluster, rest) = text.split_at(first.len_utf8() + marks);
        text = rest;
        let folded = if marks == 0 {
            Traits::of(first).folded
        } else {
            None
        };
        Some(Run::Cluster(cluster, folded))
    })
}

/// How many bytes at the start are ASCII. It looks at 32 bytes at once while it can.
fn ascii_prefix(bytes: &[u8]) -> usize {
    let (blocks, _) = bytes.as_chunks::<32>();
    let is_ascii = |block: &&[u8; 32]| block.iter().fold(0, |all, byte| all | byte) < 0x80;
    let in_blocks = blocks.iter().take_while(is_ascii).count() * 32;
    let rest = &bytes[in_blocks..];
    in_blocks + rest.iter().take_while(|byte| byte.is_ascii()).count()
}

#[derive(Clone, Copy, Default)]
struct Traits {
    /// Set for a character that is in NFC and folds to one character.
    folded: Option<char>,
    /// It may combine with what stands before it.
    joins: bool,
}

impl Traits {
    /// Unicode's tables are slow to ask, so each block of 256 that a vault uses is asked once.
    fn of(c: char) -> Self {
        static BLOCKS: [OnceLock<Box<[Traits; 256]>>; 0x200] = [const { OnceLock::new() }; 0x200];
        let Some(block) = BLOCKS.get(c as usize >> 8) else {
            return Self::look_up(c);
        };
        let first_code = c as u32 & !0xff;
        let look_up_member = |place: usize| {
            let member = char::from_u32(first_code | place as u32);
            member.map(Self::look_up).unwrap_or_default()
        };
        let traits = block.get_or_init(|| Box::new(std::array::from_fn(look_up_member)));
        traits[c as usize & 0xff]
    }

    fn look_up(c: char) -> Self {
        let normal = is_nfc_quick(once(c)) == IsNormalized::Yes;
        let mut folded = fold_slowly(once(c));
        let first = folded.next();
        let is_simple = normal && folded.next().is_none();
        Self {
            folded: if is_simple { first } else { None },
            joins: !normal || canonical_combining_class(c) != 0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_case_and_form_of_a_word_is_one() {
        let alike: [&[&str]; 7] = [
            &["don't \"go\"", "Don’t\u{a0}“go”", "don‘t\u{202f}„go“"],
            &["Straße", "STRASSE", "STRAẞE"],
            &["İstanbul", "istanbul", "ISTANBUL", "I\u{307}stanbul"],
            &["ışık", "IŞIK", "Is\u{327}ık"],
            &["ΟΔΟΣ", "οδος", "οδοσ"],
            &["CAFE\u{301}", "café", "\u{feff}Café"],
            &["한글", "\u{1112}\u{1161}\u{11ab}\u{1100}\u{1173}\u{11af}"],
        ];
        for words in alike {
            assert!(
                words.iter().all(|word| fold(word) == fold(words[0])),
                "{words:?}"
            );
        }
        assert!(!fold("cafe\u{301}").contains("cafe"));
    }

    #[test]
    fn the_fast_way_agrees_with_the_slow_one() {
        let text: String = ('\u{80}'..'\u{3100}')
            .flat_map(|c| ['A', c, c, ' '])
            .collect();
        assert!(
            fold(&text)
                == fold_slowly(text.chars())
                    .filter_map(as_typed)
                    .collect::<String>()
        );
        assert!(Form::Composed.of(&text) == text.nfc().collect::<String>());
    }

    #[test]
    fn what_is_called_composed_is_so() {
        assert!(is_composed("café 한글 🎉"));
        for text in ('\u{80}'..'\u{11000}')
            .map(|c| format!("e{c}\u{1112}{c}"))
            .filter(|text| is_composed(text))
        {
            assert_eq!(Form::Composed.of(&text), text);
        }
    }

    #[test]
    fn offsets_lead_back_to_the_source() {
        let text = "\u{feff}İİ e\u{301}ẞ 🎉 Needle";
        for (form, needle) in [(Form::Folded, "needle"), (Form::Composed, "Needle")] {
            let found = form.of(text).find(needle).unwrap();
            assert_eq!(&text[form.source_offset(text, found)..], "Needle");
        }
    }
}
