//! Telling that many notes get the same edit, although their lines differ.

use std::collections::BTreeMap;

use itertools::Itertools;
use notes::{Frontmatter, body_start};
use protocol::{LineChangeKind, Quote, text};
use serde_json::{Map, Value};

use super::edit::{Edit, Meaning, equal_bytes};
use super::quote::quoted;

/// The notes from which a replacement is guessed. Each note must then bear that out.
const SAMPLED_NOTES: usize = 8;
const NAMES_SHOWN: usize = 3;
const NAME_CHARS: usize = 40;

/// If one clause tells all the edits of lines, gives each of them that clause.
pub fn find_common_edit(edits: &mut [Edit]) {
    let is_of_lines = |edit: &Edit| matches!(edit.meaning, Meaning::Lines(_));
    let of_lines: Vec<&Edit> = edits.iter().filter(|edit| is_of_lines(edit)).collect();
    if of_lines.len() < 2 {
        return;
    }
    let mut kinds = of_lines.iter().map(|edit| (&edit.meaning, &edit.quote));
    if of_lines[0].quote.is_some() && kinds.all_equal() {
        return;
    }
    let only_add = of_lines.iter().all(|edit| edit.removed == 0);
    let Some(texts) = of_lines
        .into_iter()
        .map(Edit::texts)
        .collect::<Option<Vec<_>>>()
    else {
        return;
    };
    let Some(quote) = of_properties(&texts).or_else(|| of_replacement(&texts)) else {
        return;
    };
    let kind = if only_add {
        LineChangeKind::Adds
    } else {
        LineChangeKind::Rewrites
    };
    for edit in edits.iter_mut().filter(|edit| is_of_lines(edit)) {
        edit.meaning = Meaning::Lines(kind);
        edit.quote = Some(quote.clone());
    }
}

/// Whether several notes get nothing but the same value for one property.
pub fn set_one_property(edits: &[Edit]) -> bool {
    let texts: Option<Vec<_>> = edits.iter().map(Edit::texts).collect();
    let quote = texts.and_then(|texts| of_properties(&texts));
    edits.len() > 1 && matches!(quote, Some(Quote::SetProperty { .. }))
}

/// What happens to one property, over all notes.
#[derive(PartialEq)]
enum PropertyChange {
    Set(Value),
    Removed,
    Various,
}

fn of_properties(texts: &[(&str, &str)]) -> Option<Quote> {
    let mut changes = BTreeMap::new();
    for (old, new) in texts {
        if body(old) != body(new) {
            return None;
        }
        let old = properties(old)?;
        let new = properties(new)?;
        if old == new {
            return None;
        }
        for name in old.keys().chain(new.keys()) {
            let change = match new.get(name) {
                value if value == old.get(name) => continue,
                Some(value) => PropertyChange::Set(value.clone()),
                None => PropertyChange::Removed,
            };
            let is_same = changes.get(name).is_none_or(|known| *known == change);
            let change = if is_same {
                change
            } else {
                PropertyChange::Various
            };
            changes.insert(name.clone(), change);
        }
    }

    let shown = |name: &String| text::shorten(name, NAME_CHARS).into_owned();
    if let Ok((name, change)) = changes.iter().exactly_one() {
        if let PropertyChange::Set(value) = change
            && let Some(value) = quoted(&plain(value))
        {
            let name = shown(name);
            return Some(Quote::SetProperty { name, value });
        }
        if *change == PropertyChange::Removed {
            return Some(Quote::RemoveProperty(shown(name)));
        }
    }
    let names = changes.keys().map(shown).collect_vec();
    (names.len() <= NAMES_SHOWN).then_some(Quote::ChangeProperties(names))
}

fn body(text: &str) -> &str {
    text::without_bom(&text[body_start(text)..]).trim_start_matches(['\r', '\n'])
}

/// `None` if the frontmatter is broken.
fn properties(text: &str) -> Option<Map<String, Value>> {
    match Frontmatter::parse_as_template(text) {
        Some(frontmatter) => frontmatter.properties().ok().cloned(),
        None => Some(Map::new()),
    }
}

fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) if !items.is_empty() => items.iter().map(plain).join(", "),
        other => other.to_string(),
    }
}

struct Replacement<'a> {
    old: &'a str,
    new: &'a str,
}

fn of_replacement(texts: &[(&str, &str)]) -> Option<Quote> {
    let sample = texts.iter().take(SAMPLED_NOTES);
    let mut guesses = sample.filter_map(|(old, new)| Replacement::guess(old, new));
    let found = guesses.find(|guess| texts.iter().all(|(old, new)| guess.explains(old, new)))?;
    if found.new.is_empty() {
        return quoted(found.old.trim()).map(Quote::Remove);
    }
    Some(Quote::Change {
        old: quoted(found.old)?,
        new: quoted(found.new)?,
    })
}

impl<'a> Replacement<'a> {
    /// The whole words from the first to the last difference, in the first line that differs.
    fn guess(old: &'a str, new: &'a str) -> Option<Self> {
        let (old, new) = old.lines().zip(new.lines()).find(|(old, new)| old != new)?;
        let mut start = equal_bytes(words(old), words(new));
        let end = equal_bytes(words(&old[start..]).rev(), words(&new[start..]).rev());
        let old = &old[..old.len() - end];
        let new = &new[..new.len() - end];
        if start == old.len() {
            // Words were only put in, so the word before them is what was replaced.
            start -= words(old).next_back()?.len();
        }
        Some(Self {
            old: &old[start..],
            new: &new[start..],
        })
    }

    /// Some occurrences may have stayed, as those in a link's target do.
    fn explains(&self, old: &str, new: &str) -> bool {
        let mut between = old.split(self.old);
        let mut rest = between.next().and_then(|first| new.strip_prefix(first));
        for piece in between {
            let Some(text) = rest else {
                return false;
            };
            let after = |found: &str| text.strip_prefix(found)?.strip_prefix(piece);
            let candidates = [after(self.new), after(self.old)].into_iter().flatten();
            rest = candidates.min_by_key(|rest| rest.len());
        }
        rest == Some("")
    }
}

/// Each run of letters and digits, and each other character by itself.
fn words(line: &str) -> impl DoubleEndedIterator<Item = &str> {
    let is_separator = |character: char| !character.is_alphanumeric();
    let pieces = line.split_inclusive(is_separator).flat_map(move |piece| {
        let word = piece.trim_end_matches(is_separator);
        [word, &piece[word.len()..]]
    });
    pieces.filter(|piece| !piece.is_empty())
}
