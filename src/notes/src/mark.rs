//! The mark that makes a note private: a property, an inline field or a tag.

use protocol::text::{fold_name, without_bom};
use serde_json::Value;

use crate::cover::Cover;
use crate::frontmatter::{Frontmatter, body_start, is_fence};
use crate::lines::{lines, slice};
use crate::note::Note;
use crate::structure::Structure;

/// The name of the mark, such as `private`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PrivateMark {
    folded: String,
}

impl PrivateMark {
    /// `None` for a blank name, which turns marks off.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.trim().trim_start_matches('#');
        if name.is_empty() {
            return None;
        }
        let folded = fold_name(name);
        Some(Self { folded })
    }

    pub fn name(&self) -> &str {
        &self.folded
    }

    /// Whether the note has the mark. A doubtful note has it, since a mistake the other way exposes
    /// the note.
    pub fn is_on(&self, text: &str) -> bool {
        // Few notes hold the word at all, and those are spared the parsing.
        if !self.is_spelled_in(text) {
            return false;
        }
        let note = Note::parse(text);
        note.tags.iter().any(|tag| self.is_tag(&tag.name))
            || self.is_in_frontmatter(text, note.frontmatter.as_ref())
            || !self.inline_fields(text).is_empty()
    }

    pub(crate) fn is_key(&self, key: &str) -> bool {
        fold_name(key.trim()) == self.folded
    }

    /// The tag itself, or one nested in it.
    pub(crate) fn is_tag(&self, tag: &str) -> bool {
        let tag = fold_name(tag.trim().trim_start_matches('#'));
        tag.strip_prefix(&self.folded)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }

    fn is_spelled_in(&self, text: &str) -> bool {
        let word = self.folded.as_bytes();
        let first = match word.first() {
            Some(&first) if word.is_ascii() => first,
            _ => return fold_name(text).contains(&self.folded),
        };
        let bytes = text.as_bytes();
        let mut starts = memchr::memchr2_iter(first, first.to_ascii_uppercase(), bytes);
        starts.any(|start| {
            bytes
                .get(start..start + word.len())
                .is_some_and(|found| found.eq_ignore_ascii_case(word))
        })
    }

    fn is_in_frontmatter(&self, text: &str, frontmatter: Option<&Frontmatter>) -> bool {
        let Some(frontmatter) = frontmatter else {
            return self.is_in_misplaced_frontmatter(text);
        };
        match frontmatter.properties() {
            Ok(properties) => properties
                .iter()
                .any(|(key, value)| self.is_property(key, value)),
            Err(_) => self.is_word_in(slice(text, frontmatter.yaml.clone())),
        }
    }

    pub(crate) fn is_property(&self, key: &str, value: &Value) -> bool {
        let values = value
            .as_array()
            .map_or(std::slice::from_ref(value), Vec::as_slice);
        if self.is_key(key) {
            return values
                .iter()
                .any(|value| *value == true || value.as_str().is_some_and(is_true));
        }
        // Obsidian once read `tag` as it reads `tags`, and old notes still have it.
        let mut words = values
            .iter()
            .filter_map(Value::as_str)
            .flat_map(|tags| tags.split([',', ' ']));
        key.eq_ignore_ascii_case("tag") && words.any(|tag| self.is_tag(tag))
    }

    /// Obsidian ignores frontmatter that follows empty lines, or that nothing closes. Its author
    /// still meant the mark.
    fn is_in_misplaced_frontmatter(&self, text: &str) -> bool {
        let mut rest = lines(without_bom(text).trim_start());
        if !rest.next().is_some_and(is_fence) {
            return false;
        }
        let mut properties = rest.take_while(|line| !is_fence(line) && !line.trim().is_empty());
        properties.any(|line| self.is_word_in(line))
    }

    fn is_word_in(&self, text: &str) -> bool {
        let text = fold_name(text);
        let is_in_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-');
        text.match_indices(&self.folded).any(|(start, word)| {
            !text[..start].ends_with(is_in_word)
                && !text[start + word.len()..].starts_with(is_in_word)
        })
    }

    /// Where the value `true` stands in each of Dataview's fields like `private:: true`, outside
    /// code.
    pub(crate) fn inline_fields(&self, text: &str) -> Vec<std::ops::Range<usize>> {
        let mut fields = Vec::new();
        for colons in memchr::memmem::find_iter(text.as_bytes(), "::") {
            let after =
                slice(text, colons + 2..text.len()).trim_start_matches([' ', '\t', '*', '_', '"']);
            let length = after
                .find(|c: char| !c.is_alphanumeric())
                .unwrap_or(after.len());
            if is_true(&after[..length]) && self.ends_with_key(slice(text, 0..colons)) {
                let start = text.len() - after.len();
                fields.push(start..start + length);
            }
        }
        if !fields.is_empty() {
            let mut code = Cover::new(Structure::read(text, body_start(text)).found.code);
            fields.retain(|field| !code.holds(field.start));
        }
        fields
    }

    fn ends_with_key(&self, before_colons: &str) -> bool {
        let before = before_colons.trim_end_matches([' ', '*', '_']);
        let is_in_key =
            |c: char| !c.is_whitespace() && !matches!(c, '[' | '(' | '*' | '>' | '%' | '\u{feff}');
        let last_word = before.rsplit(|c| !is_in_key(c)).next().unwrap_or_default();
        self.is_key(last_word.trim_start_matches('_'))
    }
}

fn is_true(value: &str) -> bool {
    value.trim().eq_ignore_ascii_case("true")
}
