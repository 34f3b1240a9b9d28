//! The properties of a note that is sent whole. Its text is kept as sent, so a wrong value is
//! refused, not converted.

use std::collections::HashSet;

use jiff::civil::Date;
use protocol::text::without_bom;
use protocol::{Error, Hint, Result};
use serde_json::Value;

use super::entry;
use super::types::{Kind, OldValues, PropertyTypes, check_tags, has_blank};
use crate::candidates::quote;
use crate::frontmatter::{Frontmatter, body_start};
use crate::inline::tag_at_start;
use crate::lines::slice;

impl PropertyTypes {
    /// Looks only at what `new` changes. `old` is empty for a new note.
    pub fn check_written(&self, old: &str, new: &str, today: Date) -> Result<()> {
        if has_late_frontmatter(new) && !has_late_frontmatter(old) {
            return Err(
                Error::invalid("Obsidian reads properties only at the very top.")
                    .hint(Hint::StartWithFrontmatter),
            );
        }
        let Some(frontmatter) = Frontmatter::parse(new) else {
            return Ok(());
        };
        let Ok(properties) = frontmatter.properties() else {
            return Ok(());
        };
        let yaml = slice(new, frontmatter.yaml.clone());
        check_commented_tags(yaml, slice(old, 0..body_start(old)))?;

        let old_values = OldValues::of(old);
        let is_template = yaml.contains("{{");
        let is_rewrite = replaces_all_text(old, new);
        for (key, value) in properties {
            let old_value = old_values.get(key);
            // YAML reads an unquoted `{{date}}` as a map.
            let is_blank = |value: &Value| {
                is_empty(value) || has_blank(value) || (is_template && value.is_object())
            };
            if value == old_value || is_blank(value) {
                continue;
            }
            let declared = self.kind(key);
            match declared.or_else(|| Kind::of_value(old_value)) {
                Some(Kind::Tags) => {
                    let items = value
                        .as_array()
                        .into_iter()
                        .flatten()
                        .filter(|item| !is_blank(item));
                    check_tags(&items.cloned().collect(), old_value)?;
                }
                Some(kind @ (Kind::Number | Kind::Checkbox | Kind::Date | Kind::Time)) => {
                    match kind.convert(value, today) {
                        Some(typed) if typed != *value => return Err(wrong_form(key, &typed)),
                        None if declared.is_some() || !is_rewrite => {
                            return Err(kind.refusal(key, value, declared.is_some()));
                        }
                        _ => {}
                    }
                }
                // Any value can be read as text, and a single value as a list.
                _ => {}
            }
        }
        Ok(())
    }
}

fn is_empty(value: &Value) -> bool {
    value.is_null() || value == "" || value.as_array().is_some_and(Vec::is_empty)
}

fn wrong_form(key: &str, typed: &Value) -> Error {
    let line = quote(&entry::fresh(key, typed, "", ""));
    Error::invalid(format!("the property {} would lose its type.", quote(key)))
        .hint(Hint::SendLineInstead { line })
}

/// A note that keeps no line of its text is another note, and its old values set no types.
fn replaces_all_text(old: &str, new: &str) -> bool {
    fn body_lines(text: &str) -> HashSet<&str> {
        slice(text, body_start(text)..text.len())
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty())
            .collect()
    }
    let old_lines = body_lines(old);
    !old_lines.is_empty() && old_lines.is_disjoint(&body_lines(new))
}

fn has_late_frontmatter(text: &str) -> bool {
    let text = without_bom(text);
    let trimmed = text.trim_start();
    let has_properties = |found: Frontmatter| {
        found
            .properties()
            .is_ok_and(|properties| !properties.is_empty())
    };
    trimmed.len() < text.len() && Frontmatter::parse(trimmed).is_some_and(has_properties)
}

/// To YAML, all of `#a #b` is a comment.
fn check_commented_tags(yaml: &str, old_frontmatter: &str) -> Result<()> {
    let old_lines: HashSet<&str> = old_frontmatter.lines().collect();
    let mut is_in_tags = false;
    for line in yaml.lines() {
        let value = match line.split_once(':') {
            Some((key, value)) if !line.starts_with([' ', '-', '#']) => {
                is_in_tags = key.eq_ignore_ascii_case("tags");
                value
            }
            _ => line.trim_start().strip_prefix("- ").unwrap_or_default(),
        };
        let tag = value.trim_start().strip_prefix('#').and_then(tag_at_start);
        if is_in_tags && tag.is_some() && !old_lines.contains(line) {
            return Err(Error::invalid(format!(
                "in {}, the # starts a comment, so Obsidian finds no tag.",
                quote(line.trim())
            ))
            .hint(Hint::SendTagsWithoutHash));
        }
    }
    Ok(())
}
