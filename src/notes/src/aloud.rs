//! A note's text as it would be read aloud: its words, without Markdown's marks.

use itertools::Itertools;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde_json::Value;

use crate::frontmatter::{Frontmatter, body_start};
use crate::lines::{slice, without_lone_returns};
use crate::tasks::description;

const ADDRESS_BYTES: usize = 80;
const SYNTAX: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_WIKILINKS)
    .union(Options::ENABLE_FOOTNOTES);

/// One line for each property, heading, paragraph, list item and table row.
pub fn read_aloud(text: &str) -> String {
    let mut spoken = String::new();
    if let Some(frontmatter) = Frontmatter::parse(text) {
        for (name, value) in frontmatter.properties().into_iter().flatten() {
            let value = value_aloud(value);
            if !value.is_empty() {
                spoken += &format!("{name}: {value}\n");
            }
        }
    }
    let body = without_comments(slice(text, body_start(text)..text.len()));
    spoken += &markdown_aloud(&without_lone_returns(&body));
    let lines = spoken.lines().map(tidy_line);
    lines.filter(|line| !line.is_empty()).join("\n")
}

/// The text of a task or a list item, without its dates and other fields.
pub fn item_aloud(text: &str) -> String {
    tidy_line(&markdown_aloud(&without_comments(&description(text))))
}

/// A property's value. The items of a list are parted by commas.
pub fn value_aloud(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) if text.contains("[[") => tidy_line(&markdown_aloud(text)),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(value_aloud).join(", "),
        Value::Object(fields) => fields
            .iter()
            .map(|(name, value)| format!("{name} {}", value_aloud(value)))
            .join(", "),
        Value::Bool(_) | Value::Number(_) => value.to_string(),
    }
}

/// A `%%` that nothing closes stays, with what follows it.
fn without_comments(text: &str) -> String {
    let mut kept = String::new();
    let mut rest = text;
    while let Some((before, opened)) = rest.split_once("%%")
        && let Some((_, after)) = opened.split_once("%%")
    {
        kept += before;
        rest = after;
    }
    kept + rest
}

fn markdown_aloud(text: &str) -> String {
    let mut spoken = String::new();
    let mut open_images = 0_usize;
    for event in Parser::new_ext(text, SYNTAX) {
        match event {
            Event::Start(Tag::Image { .. }) => open_images += 1,
            Event::End(TagEnd::Image) => open_images = open_images.saturating_sub(1),
            _ if open_images > 0 => {}
            Event::Text(words) | Event::Code(words) => spoken += &words,
            Event::Html(html) => spoken += &without_elements(&html),
            Event::TaskListMarker(true) => spoken += "Done: ",
            Event::End(TagEnd::Heading(_)) if !spoken.ends_with([':', '?']) => spoken += ":\n",
            Event::End(TagEnd::TableCell) => spoken += ", ",
            Event::End(TagEnd::TableHead | TagEnd::TableRow) => {
                spoken.truncate(spoken.trim_end_matches([',', ' ']).len());
                spoken.push('\n');
            }
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link) => {}
            Event::Start(Tag::List(_)) | Event::End(_) | Event::SoftBreak | Event::HardBreak => {
                spoken.push('\n');
            }
            _ => {}
        }
    }
    spoken
}

fn without_elements(html: &str) -> String {
    let pieces = html.split_inclusive('>');
    pieces
        .map(|piece| piece.split_once('<').map_or(piece, |(text, _)| text))
        .collect()
}

/// Without the marks that Obsidian adds to Markdown: highlights, block ids and a callout's kind.
fn tidy_line(line: &str) -> String {
    let is_mark = |word: &&str| word.starts_with("[!") || word.starts_with('^');
    let words = line.split_whitespace().filter(|word| !is_mark(word));
    words.map(word_aloud).join(" ")
}

/// A long address is said as its host.
fn word_aloud(word: &str) -> &str {
    if word.len() > ADDRESS_BYTES
        && let Some((_, address)) = word.split_once("://")
    {
        return address.split('/').next().unwrap_or(address);
    }
    match word.trim_start_matches("==").trim_end_matches("==") {
        "" => word,
        highlighted => highlighted,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_words_stay_and_the_marks_go() {
        let note = "\u{feff}---\r\ntags: [a, b]\r\nby: \"[[Ann]]\"\r\n---\r\n# Plan\r\n\
            See **[[x/y|the shed]]** ![[a.png]] %%aside%% ==now== ^id\r\n\r\n\
            - [x] one\r\n\t- [ ] two\r\n\r\n| a | b |\r\n| - | - |\r\n| 1 | 2 |\r\n";
        let wanted = "tags: a, b\nby: Ann\nPlan:\nSee the shed now\nDone: one\ntwo\na, b\n1, 2";
        assert_eq!(read_aloud(note), wanted);
    }
}
