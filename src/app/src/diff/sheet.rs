//! A note's bytes as a text view can show them, and the way back from what the user typed there.

use std::time::{Duration, Instant};

use gtk::glib;
use gtk::prelude::*;
use protocol::text;
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices_deadline};

/// A text view lays out a whole line at once, and stalls on a very long one.
const LINE_BYTES: usize = 8_000;
const FILL_BYTES: usize = 32 * 1024;
const DIFF_TIME: Duration = Duration::from_secs(1);

/// Plain line feeds, no byte-order mark, control codes spelled out, and very long lines broken.
#[derive(Debug, Default)]
pub struct Sheet {
    pub text: String,
    /// The rows, from 0, that carry on a broken line.
    pub continued: Vec<usize>,
}

impl Sheet {
    pub fn of(note: &str) -> Self {
        let mut sheet = Self::default();
        let mut broken = false;
        for (number, row) in rows(note).into_iter().enumerate() {
            if broken {
                sheet.text.push('\n');
                sheet.continued.push(number);
            }
            sheet.text.push_str(&shown(row));
            broken = !row.ends_with('\n');
        }
        sheet
    }

    /// Appends a part at a time, so that the window goes on drawing. Stops once `wanted` says no.
    pub async fn fill(&self, buffer: &gtk::TextBuffer, wanted: impl Fn() -> bool) {
        let mut rest = self.text.as_str();
        while !rest.is_empty() && wanted() {
            let (part, tail) = rest.split_at(rest.floor_char_boundary(FILL_BYTES));
            buffer.begin_irreversible_action();
            buffer.insert(&mut buffer.end_iter(), part);
            buffer.end_irreversible_action();
            if rest.len() == self.text.len() {
                buffer.place_cursor(&buffer.start_iter());
            }
            rest = tail;
            glib::timeout_future(Duration::from_millis(1)).await;
        }
    }
}

/// The bytes behind each row of the sheet.
pub fn rows(note: &str) -> Vec<&str> {
    let mut rows = Vec::new();
    for mut line in text::without_bom(note).split_inclusive('\n') {
        while line.len() > LINE_BYTES + "\r\n".len() {
            let (row, rest) = line.split_at(line.floor_char_boundary(LINE_BYTES));
            rows.push(row);
            line = rest;
        }
        rows.push(line);
    }
    rows
}

pub fn shown(row: &str) -> String {
    match row.strip_suffix("\r\n") {
        Some(line) => text::printable(line) + "\n",
        None => text::printable(row),
    }
}

pub fn differences<T: Eq + std::hash::Hash>(old: &[T], new: &[T]) -> Vec<DiffOp> {
    capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(Instant::now() + DIFF_TIME))
}

/// The note, once its sheet reads `typed`. Lines left alone keep their bytes; the others end as
/// most do. Only for a note with no broken line.
pub fn amended(note: &str, typed: &str) -> String {
    let original = rows(note);
    let sheet: Vec<String> = original.iter().map(|row| shown(row)).collect();
    let typed: Vec<String> = typed
        .split_inclusive('\n')
        .map(|line| line.replace("\r\n", "\n"))
        .collect();
    let ending = if note.matches("\r\n").count() * 2 > note.matches('\n').count() {
        "\r\n"
    } else {
        "\n"
    };
    let mut amended = String::new();
    if note.starts_with('\u{feff}') {
        amended.push('\u{feff}');
    }
    for (tag, old, new) in differences(&sheet, &typed).iter().map(DiffOp::as_tag_tuple) {
        if tag == DiffTag::Equal {
            for line in original.get(old).unwrap_or_default() {
                amended.push_str(line);
            }
        } else {
            for line in typed.get(new).unwrap_or_default() {
                amended.push_str(&line.replace('\n', ending));
            }
        }
    }
    amended
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn an_amendment_keeps_the_mark_and_each_line_ending() {
        let note = "\u{feff}one\r\ntwo\nthree\r\nfour\0\r\nfive";
        assert_eq!(Sheet::of(note).text, "one\ntwo\nthree\nfour\\u{0}\nfive");
        assert_eq!(
            amended(note, "one\ntwo\npasted\r\n3\nfour\\u{0}\nfive\nsix"),
            "\u{feff}one\r\ntwo\npasted\r\n3\r\nfour\0\r\nfive\r\nsix"
        );
    }

    #[test]
    fn a_very_long_line_is_broken_between_characters() {
        let sheet = Sheet::of(&format!("a\n{}\r\nb", "€".repeat(6_000)));
        assert_eq!(sheet.continued, [2, 3]);
        assert_eq!(
            sheet.text.replace('\n', ""),
            format!("a{}b", "€".repeat(6_000))
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(6),
            ..ProptestConfig::default()
        })]

        #[test]
        fn an_untouched_sheet_gives_back_the_note(note in "[\u{feff}ab\r\n\0\u{2029}é]{0,40}") {
            prop_assert_eq!(amended(&note, &Sheet::of(&note).text), note);
        }
    }
}
