//! Marking a search's words in a row. It sets attributes, so the text is never read as markup.

use std::ops::Range;

use gtk::pango;

pub fn highlight(row: &adw::ActionRow, query: &str) {
    for label in super::parts_of::<gtk::Label>(row) {
        let attributes = pango::AttrList::new();
        for range in matches(&label.text(), query) {
            let marks: [pango::Attribute; 3] = [
                pango::AttrInt::new_weight(pango::Weight::Bold).into(),
                pango::AttrColor::new_background(0xf6f6, 0xd3d3, 0x2d2d).into(),
                pango::AttrInt::new_background_alpha(0x7000).into(),
            ];
            for mut mark in marks {
                mark.set_start_index(range.start as u32);
                mark.set_end_index(range.end as u32);
                attributes.insert(mark);
            }
        }
        label.set_attributes(Some(&attributes));
    }
}

/// The query's words, without operators and what it excludes.
fn words(query: &str) -> impl Iterator<Item = &str> {
    let wanted = query
        .split_whitespace()
        .filter(|term| !term.starts_with('-') && *term != "OR");
    let values = wanted.filter_map(|term| term.rsplit(':').next());
    values
        .flat_map(|value| value.split(|c: char| !c.is_alphanumeric()))
        .filter(|word| !word.is_empty())
}

/// In bytes. A match must be at the start of a word, except in scripts that have no spaces.
fn matches(text: &str, query: &str) -> Vec<Range<usize>> {
    let is_cased = |c: char| c.is_lowercase() || c.is_uppercase() || c.is_numeric();
    let mut found = Vec::new();
    for (start, first) in text.char_indices() {
        let (before, rest) = text.split_at(start);
        if is_cased(first) && before.ends_with(is_cased) {
            continue;
        }
        for word in words(query) {
            if let Some(length) = length_at_start(rest, word) {
                found.push(start..start + length);
            }
        }
    }
    found
}

/// How many bytes at the start of `text` spell `word`, in any letter case.
fn length_at_start(text: &str, word: &str) -> Option<usize> {
    let mut letters = text.chars();
    for wanted in word.chars() {
        if !letters.next()?.to_lowercase().eq(wanted.to_lowercase()) {
            return None;
        }
    }
    Some(text.len() - letters.as_str().len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_marked_in_any_case_but_not_operators_or_exclusions() {
        let text = "ÉTÉ: the ferry’s path, a soft spot, 東京都";
        let marked = matches(text, "été path:\"ferry\" oft -spot 京")
            .into_iter()
            .map(|range| &text[range]);
        assert_eq!(marked.collect::<Vec<_>>(), ["ÉTÉ", "ferry", "京"]);
    }
}
