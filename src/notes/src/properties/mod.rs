//! Setting and removing properties. Every other byte of the note stays.

mod comments;
mod entry;
mod joining;
mod lists;
mod renaming;
mod spell;
mod types;
mod written;

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use protocol::text::{fold_name, without_bom};
use protocol::{Error, ErrorKind, Hint, Result};
use serde_json::{Map, Value};

use self::entry::Entry;
pub(crate) use self::joining::with_joined_properties;
pub use self::joining::{list_with, lists_that_lose_items, lists_with};
pub use self::renaming::rename_properties;
pub use self::types::PropertyTypes;
use super::candidates::quote;
use super::frontmatter::is_fence;
use super::lines::{bom_len, line_end_at, line_number, line_start, lines, slice, splice};
use super::yaml::Document;
use super::{Frontmatter, YamlError};

/// YAML allows no longer key on one line.
const KEY_BYTES: usize = 1_000;
/// A colon later in a line is taken for prose.
const KEY_WORDS: usize = 3;
const INDENT_BYTES: usize = 64;

pub struct PropertiesSet {
    pub text: String,
    /// The keys to remove that the note didn't have.
    pub absent: Vec<String>,
}

/// As in Obsidian, a key finds its property in any letter case. The `---` lines stay when the last
/// property goes.
pub fn set_properties(
    text: &str,
    set: &Map<String, Value>,
    remove: &[String],
) -> Result<PropertiesSet> {
    for key in set.keys() {
        check_key(key)?;
    }
    let Some(frontmatter) = Frontmatter::parse_as_template(text) else {
        if set.is_empty() {
            return Ok(PropertiesSet {
                text: text.to_owned(),
                absent: remove.to_vec(),
            });
        }
        return set_properties(&with_empty_frontmatter(text)?, set, remove);
    };
    let document = frontmatter.document.as_ref().map_err(broken)?;
    let Wanted {
        properties: wanted,
        absent,
    } = Wanted::of(&document.properties, set, remove)?;
    let line_end = line_end_at(text, frontmatter.yaml.end - 1).unwrap_or("\n");
    let yaml = slice(text, frontmatter.yaml.clone());
    let changes = changes(yaml, document, &wanted, line_end)?;
    let first_change = changes.first().map_or(0, |(range, _)| range.start);
    let changed = splice(text, [(frontmatter.yaml.clone(), splice(yaml, changes))]);

    // Anchors and rare layouts can tie a property to others, so the result must prove itself.
    match Frontmatter::parse_as_template(&changed).map(|result| result.document) {
        Some(Ok(result)) if result.properties == wanted => Ok(PropertiesSet {
            text: changed,
            absent,
        }),
        Some(Err(error)) if error.is_past_a_limit() => Err(ErrorKind::TooLarge
            .because(format!("with these properties, {}.", error.cause))
            .hint(Hint::SetLess)),
        _ => Err(entangled(yaml, first_change)),
    }
}

fn check_key(key: &str) -> Result<()> {
    if key.trim().is_empty() || key.len() > KEY_BYTES {
        let why = format!("{} can't name a property.", quote(key));
        return Err(Error::invalid(why).hint(Hint::UseShorterPropertyName));
    }
    Ok(())
}

fn with_empty_frontmatter(text: &str) -> Result<String> {
    let mut lines = lines(without_bom(text));
    let has_key = |line: &str| {
        line.split_whitespace()
            .take(KEY_WORDS)
            .any(|word| word.ends_with(':'))
    };
    let opens_frontmatter = lines.next().is_some_and(is_fence);
    if opens_frontmatter
        && lines
            .find(|line| !line.starts_with('#'))
            .is_some_and(has_key)
    {
        return Err(broken(&YamlError {
            line: 1,
            cause: "no second --- line closes it".to_owned(),
        }));
    }
    let start = bom_len(text);
    let line_end = line_end_at(text, 0).unwrap_or("\n");
    let fences = format!("---{line_end}---{line_end}");
    Ok(splice(text, [(start..start, fences)]))
}

/// The properties that a note is to have.
struct Wanted {
    properties: Map<String, Value>,
    /// The keys to remove that the note didn't have.
    absent: Vec<String>,
}

impl Wanted {
    fn of(old: &Map<String, Value>, set: &Map<String, Value>, remove: &[String]) -> Result<Self> {
        // Of two keys that differ only in letter case, the first counts.
        let spellings: HashMap<String, &String> =
            old.keys().rev().map(|key| (fold_name(key), key)).collect();
        let as_in_note = |key: &String| match spellings.get(&fold_name(key)) {
            Some(&spelled) if !old.contains_key(key) => spelled.clone(),
            _ => key.clone(),
        };
        let mut named: HashSet<String> = remove.iter().map(as_in_note).collect();
        let mut properties = old.clone();
        properties.retain(|key, _| !named.contains(key));
        for (key, value) in set {
            if !named.insert(as_in_note(key)) {
                let why = format!("the property {} is named twice.", quote(key));
                return Err(Error::invalid(why).hint(Hint::SetOrRemove));
            }
            properties.insert(as_in_note(key), value.clone());
        }
        let mut absent = remove.to_vec();
        absent.retain(|key| !old.contains_key(&as_in_note(key)));
        Ok(Self { properties, absent })
    }
}

type Change = (Range<usize>, String);

fn changes(
    yaml: &str,
    document: &Document,
    wanted: &Map<String, Value>,
    line_end: &str,
) -> Result<Vec<Change>> {
    let entry = |index: usize| entry_at(yaml, document, index);
    let mut changes = Vec::new();
    for (index, (key, old)) in document.properties.iter().enumerate() {
        match wanted.get(key) {
            Some(new) if new == old => {}
            Some(new) => {
                let entry = entry(index)?;
                changes.push((entry.lines.clone(), entry.with_value(old, new)));
            }
            None => changes.push((entry(index)?.lines, String::new())),
        }
    }
    let mut added = wanted
        .iter()
        .filter(|(key, _)| !document.properties.contains_key(*key))
        .peekable();
    if added.peek().is_some() {
        let indent = if document.keys.is_empty() {
            ""
        } else {
            entry(0)?.indent()
        };
        let lines = added.map(|(key, value)| entry::fresh(key, value, indent, line_end));
        changes.push((yaml.len()..yaml.len(), lines.collect()));
    }
    Ok(changes)
}

/// The lines of the property at this position.
fn entry_at<'a>(yaml: &'a str, document: &'a Document, index: usize) -> Result<Entry<'a>> {
    let key = document.keys.get(index).copied().unwrap_or_default();
    let limit = document
        .keys
        .get(index + 1)
        .map_or(yaml.len(), |&next| line_start(yaml, next));
    let entry = Entry::at(yaml, key, limit, &document.quotes);
    entry
        .filter(|entry| entry.indent().len() <= INDENT_BYTES)
        .ok_or_else(|| entangled(yaml, key))
}

fn broken(error: &YamlError) -> Error {
    Error::invalid(format!("the frontmatter is broken at {error}.")).hint(Hint::MendFrontmatter)
}

fn entangled(yaml: &str, offset: usize) -> Error {
    Error::invalid(format!(
        "the frontmatter at line {} can't be changed without changing other properties: it has an \
         anchor, braces or another rare layout.",
        line_number(yaml, offset) + 1
    ))
    .hint(Hint::RewriteFrontmatter)
}
