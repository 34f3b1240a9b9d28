//! Renaming a tag, and the tags nested in it, in one note, canvas or base.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use protocol::text::fold_name;
use protocol::{Error, Hint, Result, VaultPath};
use serde_json::{Map, Value};

use crate::candidates::quote;
use crate::frontmatter::{Frontmatter, body_start};
use crate::inline::{is_tag_char, tag_at_start};
use crate::lines::{line_start, lines, next_line, slice, splice};
use crate::note::Note;
use crate::parts::Tag;
use crate::properties::set_properties;
use crate::references::{Name, NameKind, tag_key};

const NAME_BYTES: usize = 1_000;

#[derive(Debug, Clone)]
pub struct TagRename {
    /// Folded, like [`fold_name`], and without `#`.
    from: String,
    to: String,
}

impl TagRename {
    /// Both may have their `#`.
    pub fn new(from: &str, to: &str) -> Result<Self> {
        let from = tag_name(from)?;
        let to = tag_name(to)?;
        if to.split('/').any(str::is_empty) {
            return Err(Error::invalid(format!("{} has an empty part.", quote(to)))
                .hint(Hint::WriteTagLike));
        }
        Ok(Self {
            from: fold_name(from),
            to: to.to_owned(),
        })
    }

    /// Whether this tag, without `#`, gets a new name.
    pub fn covers(&self, tag: &str) -> bool {
        self.old_length(tag).is_some()
    }

    /// Whether this tag, without `#`, has the new name already.
    pub fn merges_with(&self, tag: &str) -> bool {
        !self.covers(tag) && fold_name(tag) == fold_name(&self.to)
    }

    /// The key of the files whose queries or cards may name the tag.
    pub fn key(&self) -> String {
        tag_key(&self.from)
    }

    /// The old name and the new one, for a message.
    pub fn quoted_names(&self) -> (String, String) {
        (quote(&self.from), quote(&self.to))
    }

    /// The new text of a file that has these `names`. None if it stays as it is.
    pub fn apply(&self, path: &VaultPath, text: &str, names: &[Name]) -> Result<Option<String>> {
        let mut renamed = self.in_names(text, names);
        if path.is_markdown() {
            renamed = self.in_frontmatter(self.in_body(&renamed)?)?;
        }
        Ok((renamed != text).then_some(renamed))
    }

    /// Whether this literal of a query may mean the tag, and is left as it is.
    pub fn is_in_doubt(&self, text: &str, name: &Name) -> bool {
        let line = || {
            slice(
                text,
                line_start(text, name.range.start)..next_line(text, name.range.start),
            )
        };
        name.kind == NameKind::Words
            && name.as_tag().is_some_and(|tag| self.covers(tag))
            && (name.text.starts_with('#') || line().to_lowercase().contains("tag"))
    }

    fn in_names(&self, text: &str, names: &[Name]) -> String {
        let mut changes = Vec::new();
        for name in names {
            let is_renamed =
                name.kind == NameKind::Tag && name.as_tag().is_some_and(|tag| self.covers(tag));
            if is_renamed && let Some(spelled) = name.spell(&self.in_words(&name.text)) {
                changes.push((name.range.clone(), spelled));
            }
        }
        changes.sort_by_key(|(range, _)| range.start);
        splice(text, changes)
    }

    fn in_body(&self, text: &str) -> Result<String> {
        let start = body_start(text);
        let tags = Note::parse_body(text, start).tags;
        let mut changes = Vec::new();
        let mut expected = Vec::new();
        let share_a_line =
            |tag: &Tag, next: &Tag| !slice(text, tag.offset..next.offset).contains('\n');
        for line in tags.chunk_by(share_a_line) {
            // For each new name on the line: whether the tag that has it was renamed.
            let mut taken = HashMap::new();
            for (position, tag) in line.iter().enumerate() {
                let new = self.in_words(&tag.name);
                let is_renamed = self.covers(&tag.name);
                let is_twice = taken
                    .get(&fold_name(&new))
                    .is_some_and(|was_renamed| *was_renamed != is_renamed);
                if is_twice && let Some(range) = droppable(text, line, position) {
                    changes.push((range, ""));
                    continue;
                }
                changes.extend(self.change(&tag.name, tag.offset + 1));
                taken.insert(fold_name(&new), is_renamed);
                expected.push(new);
            }
        }
        let renamed = splice(text, changes);
        // A `_` in the new name can pair with another and become emphasis, so the result must prove
        // itself.
        let found = Note::parse_body(&renamed, start).tags;
        if !found.into_iter().map(|tag| tag.name).eq(expected) {
            return Err(Error::invalid(
                "the new name would be read as emphasis there",
            ));
        }
        Ok(renamed)
    }

    /// How many bytes of `tag` spell the old name.
    fn old_length(&self, tag: &str) -> Option<usize> {
        let length = tag
            .match_indices('/')
            .nth(self.from.matches('/').count())
            .map_or(tag.len(), |(at, _)| at);
        (fold_name(slice(tag, 0..length)) == self.from).then_some(length)
    }

    fn change(&self, tag: &str, offset: usize) -> Option<(Range<usize>, &str)> {
        Some((offset..offset + self.old_length(tag)?, &self.to))
    }

    /// `text` with each word renamed that is the tag, or a tag nested in it.
    fn in_words(&self, text: &str) -> String {
        let mut renamed = String::with_capacity(text.len());
        for piece in text.split_inclusive(|c| !is_tag_char(c)) {
            let word = piece.trim_end_matches(|c| !is_tag_char(c));
            renamed += &splice(piece, self.change(word, 0));
        }
        renamed
    }

    fn in_frontmatter(&self, text: String) -> Result<String> {
        let Some(Frontmatter {
            yaml,
            document: Ok(document),
            ..
        }) = Frontmatter::parse(&text)
        else {
            return Ok(text);
        };
        let mut wanted = Map::new();
        let mut changes = Vec::new();
        for (index, (key, value)) in document.properties.iter().enumerate() {
            if !key.eq_ignore_ascii_case("tags") {
                continue;
            }
            let new = self.in_value(value);
            if new == *value {
                continue;
            }
            let Some(start) = document.keys.get(index) else {
                break;
            };
            let end = document.keys.get(index + 1).copied().unwrap_or(yaml.len());
            let after_key = yaml.start + start + key.len()..yaml.start + end;
            let old_lines = lines(slice(&text, after_key.clone()));
            let new_lines: String = old_lines.map(|line| self.before_comment(line)).collect();
            changes.push((after_key, new_lines));
            wanted.insert(key.clone(), new);
        }
        // Changing the names in place keeps every other byte. Where that isn't all it takes, the
        // value is set anew.
        let in_place = splice(&text, changes);
        let mut expected = document.properties;
        expected.extend(wanted.clone());
        if Frontmatter::parse(&in_place).is_some_and(|now| now.properties() == Ok(&expected)) {
            return Ok(in_place);
        }
        Ok(set_properties(&text, &wanted, &[])?.text)
    }

    fn before_comment(&self, line: &str) -> String {
        let (value, comment) = line.split_at(line.find(" #").unwrap_or(line.len()));
        self.in_words(value) + comment
    }

    /// For `tags: a, b`, which doesn't get the new name twice either.
    fn in_list_of_words(&self, words: &str) -> String {
        let is_gap = |c: char| c == ',' || c.is_whitespace();
        let renamed = self.in_words(words);
        if renamed == words {
            return renamed;
        }
        let mut taken = HashSet::new();
        let mut kept = String::new();
        for piece in renamed.split_inclusive(is_gap) {
            let name = piece.trim_end_matches(is_gap).trim_start_matches('#');
            if name.is_empty() || taken.insert(fold_name(name)) {
                kept.push_str(piece);
            } else {
                kept.truncate(kept.trim_end_matches(is_gap).len());
                let gap_start = piece.trim_end_matches(is_gap).len();
                kept.push_str(slice(piece, gap_start..piece.len()));
            }
        }
        kept
    }

    /// A list that has the new name already doesn't get it twice.
    fn in_value(&self, value: &Value) -> Value {
        let items = match value {
            Value::String(words) => return self.in_list_of_words(words).into(),
            Value::Array(items) => items,
            other => return other.clone(),
        };
        let name = |item: &str| fold_name(item.trim().trim_start_matches('#'));
        let is_covered = |item: &str| tag_name(item).is_ok_and(|tag| self.covers(tag));
        let staying = items
            .iter()
            .filter_map(Value::as_str)
            .filter(|item| !is_covered(item));
        let mut taken: HashSet<_> = staying.map(name).collect();
        let mut renamed = Vec::new();
        for item in items {
            match item.as_str() {
                Some(old) if is_covered(old) => {
                    let new = self.in_words(old);
                    if taken.insert(name(&new)) {
                        renamed.push(Value::from(new));
                    }
                }
                _ => renamed.push(item.clone()),
            }
        }
        renamed.into()
    }
}

/// What to cut so that the tag at `position` of its `line` goes, with the gap before it. None for
/// a tag that is a word of a sentence, which stays even if the line has it twice.
fn droppable(text: &str, line: &[Tag], position: usize) -> Option<Range<usize>> {
    let end_of = |tag: &Tag| tag.offset + "#".len() + tag.name.len();
    let is_gap = |range: Range<usize>| {
        let between = slice(text, range);
        between
            .trim_matches([' ', '\t', ',', '\r', '\n'])
            .is_empty()
    };
    let tag = &line[position];
    if let Some(previous) = line[..position].last()
        && is_gap(end_of(previous)..tag.offset)
    {
        return Some(end_of(previous)..end_of(tag));
    }
    let next_start = match line.get(position + 1) {
        Some(next) => next.offset,
        None => next_line(text, tag.offset),
    };
    let space_start = slice(text, 0..tag.offset)
        .trim_end_matches([' ', '\t'])
        .len();
    let stands_apart = space_start < tag.offset && is_gap(end_of(tag)..next_start);
    stands_apart.then_some(space_start..end_of(tag))
}

fn tag_name(written: &str) -> Result<&str> {
    let name = written.trim().trim_start_matches('#');
    if name.len() > NAME_BYTES || tag_at_start(name) != Some(name) {
        return Err(Error::invalid(format!(
            "{} is not a tag. A tag has letters, digits, emoji, _, - and /, is more than digits, \
             and has at most 1,000 bytes.",
            quote(written)
        )));
    }
    Ok(name)
}
