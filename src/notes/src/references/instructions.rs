//! What a query of the Tasks plugin or an embedded search names. In both, a name follows an
//! operator without quotes.

use super::expression::{self, Language};
use super::found::{Delimiter, NameKind, References};
use crate::cover::Cover;
use crate::inline::wikilinks;
use crate::lines::{lines, slice};
use crate::quoted;

const SCRIPTED: &str = " by function ";
const SEARCH_OPERATORS: [(&str, NameKind); 3] = [
    ("tag:", NameKind::Tag),
    ("path:", NameKind::PathPart),
    ("file:", NameKind::Words),
];

pub fn in_tasks_query(text: &str) -> References {
    let mut found = References::default();
    let mut start = 0;
    for line in lines(text) {
        let in_line = if line.contains(SCRIPTED) {
            expression::scan(line, Language::Script)
        } else {
            in_instruction(line.trim_end())
        };
        found.extend(in_line.placed(|offset| start + offset));
        start += line.len();
    }
    found
}

/// One filter, like `path does not include Books`, or several in parentheses.
fn in_instruction(line: &str) -> References {
    let mut found = References {
        mentions: wikilinks(line, 0, Cover::new([])),
        ..References::default()
    };
    let first_word = line.trim_start_matches(['>', ' ', '\t']);
    let is_combined = first_word.starts_with('(') || first_word.starts_with("NOT");
    let ends: &[char] = if is_combined { &['(', ')'] } else { &[] };
    let mut start = 0;
    for filter in line.split(ends) {
        let end = start + filter.trim_end().len();
        if let Some((subject, value)) = filter
            .split_once(" includes ")
            .or_else(|| filter.split_once(" include "))
        {
            let range = start + filter.len() - value.trim_start().len()..end;
            let field = subject
                .trim_start_matches(['>', ' ', '\t'])
                .split(' ')
                .next()
                .unwrap_or_default();
            match field.to_ascii_lowercase().as_str() {
                "tag" | "tags" => found.add_name(line, range, NameKind::Tag, Delimiter::Line),
                "path" | "folder" | "root" => {
                    found.add_name(line, range, NameKind::PathPart, Delimiter::Line)
                }
                "filename" => found.add_name(line, range, NameKind::Words, Delimiter::Line),
                "description" | "heading" => found.add_tags(line, range),
                _ => {}
            }
        }
        start += filter.len() + 1;
    }
    found
}

pub fn in_search(text: &str) -> References {
    let is_gap = |c: char| c.is_ascii_whitespace() || matches!(c, '(' | ')');
    let mut found = References {
        mentions: wikilinks(text, 0, Cover::new([])),
        ..References::default()
    };
    let mut at = 0;
    while at < text.len() {
        let term = slice(text, at..text.len()).trim_start_matches(|c| is_gap(c) || c == '-');
        let operator = SEARCH_OPERATORS
            .iter()
            .find(|(operator, _)| term.starts_with(operator));
        let mut value = term;
        if let Some((operator, _)) = operator {
            value = slice(term, operator.len()..term.len()).trim_start_matches(' ');
        }
        let start = text.len() - value.len();
        if value.starts_with('"') {
            let inside = quoted::inside(text, start);
            at = inside.end + 1;
            let kind = operator.map_or(NameKind::Words, |(_, kind)| *kind);
            found.add_name(text, inside, kind, Delimiter::Quote('"'));
            continue;
        }
        at = start + value.find(is_gap).unwrap_or(value.len());
        match operator {
            Some((_, kind)) => found.add_name(text, start..at, *kind, Delimiter::Space),
            None => found.add_tags(text, start..at),
        }
    }
    found
}
