//! What Dataview takes for its own, and the queries that put an embed together.

use std::cell::OnceCell;

use serde_json::Value;

use super::{Active, ActiveSet};
use crate::obsidian_settings::{ReadSettings, given};

/// With these, a query can put other text after a string.
const JOINING: [&str; 7] = [
    "+", "join", "replace", "reduce", "sum", "padleft", "padright",
];

/// The user's own keyword and prefixes count beside the default ones, since another device may have
/// those.
pub struct Dataview<'a> {
    read: ReadSettings<'a>,
    /// Read when first needed, since most changes hold no code.
    settings: OnceCell<Value>,
}

/// One expression of a query, such as a table's column.
#[derive(Default)]
struct Column {
    /// All but the strings.
    code: String,
    strings: Vec<String>,
}

impl<'a> Dataview<'a> {
    pub fn new(read: ReadSettings<'a>) -> Self {
        Self {
            read,
            settings: OnceCell::new(),
        }
    }

    pub(super) fn runs_blocks_of(&self, language: &str) -> bool {
        self.setting("dataviewJsKeyword")
            .is_some_and(|keyword| keyword.eq_ignore_ascii_case(language))
    }

    /// Says whether Dataview takes the span for a script or a query.
    pub(super) fn find_in_span(&self, code: &str, found: &mut ActiveSet) -> bool {
        let after = |setting: &str, default: &str| {
            let after_own = self
                .setting(setting)
                .and_then(|prefix| code.strip_prefix(prefix.as_str()));
            after_own
                .or_else(|| code.strip_prefix(default))
                .filter(|rest| !rest.is_empty())
        };
        if let Some(script) = after("inlineJsQueryPrefix", "$=") {
            found.insert(Active::code("inline dataviewjs code", script));
            return true;
        }
        let Some(query) = after("inlineQueryPrefix", "=") else {
            return false;
        };
        find_in_query(query, found);
        true
    }

    fn setting(&self, key: &str) -> Option<String> {
        let read = || (self.read)("plugins/dataview/data.json").unwrap_or_default();
        let settings = self.settings.get_or_init(read);
        given(&settings[key])
    }
}

/// A query's result is shown as Markdown, so it can put an image together from any note's text.
pub fn find_in_query(query: &str, found: &mut ActiveSet) {
    let columns = columns(query);
    let joins = |column: &Column| JOINING.iter().any(|mark| column.code.contains(mark));
    let can_join = columns.iter().any(joins) && !is_spreadsheet_formula(query);
    let starts_an_embed = |string: &String| {
        string.contains("![")
            || string.contains("<img")
            || (can_join && string.ends_with(['!', '<']))
    };
    let mut embedding = columns
        .iter()
        .filter(|column| column.strings.iter().any(starts_an_embed))
        .peekable();
    if embedding.peek().is_some() {
        found.insert(Active::code("a dataview query that makes an embed", query));
    }
    for column in embedding {
        let words = column
            .code
            .split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-');
        // A string may be a name too, as in `row["cover art"]`.
        let names = words.chain(column.strings.iter().map(String::as_str));
        for name in names.filter(|name| name.starts_with(char::is_alphanumeric)) {
            let name = name.to_lowercase();
            // Dataview also knows `Cover Art` as `cover-art`.
            found.insert(Active::ImageProperty(name.replace('-', " ")));
            found.insert(Active::ImageProperty(name));
        }
    }
}

/// Such as `IF(A1>0, …)`. Dataview has no function in capitals.
fn is_spreadsheet_formula(query: &str) -> bool {
    query
        .split_once('(')
        .is_some_and(|(name, _)| !name.is_empty() && name.chars().all(|c| c.is_ascii_uppercase()))
}

fn columns(query: &str) -> Vec<Column> {
    let mut columns = Vec::new();
    let mut column = Column::default();
    let mut depth = 0_usize;
    let mut characters = query.chars();
    while let Some(character) = characters.next() {
        match character {
            '"' => column.strings.push(rest_of_string(&mut characters)),
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            ',' if depth == 0 => columns.push(std::mem::take(&mut column)),
            _ => {}
        }
        column.code.push(character);
    }
    columns.push(column);
    // A stray quote, as in a comment, would make code of the strings that follow.
    let is_comment_with_quote =
        |line: &str| line.trim_start().starts_with("//") && line.contains('"');
    if query.contains("//") && query.lines().any(is_comment_with_quote) {
        columns.push(Column {
            code: query.to_owned(),
            strings: query.split('"').map(str::to_owned).collect(),
        });
    }
    columns
}

fn rest_of_string(characters: &mut std::str::Chars) -> String {
    let mut string = String::new();
    while let Some(character) = characters.next().filter(|character| *character != '"') {
        string.push(character);
        if character == '\\' {
            string.extend(characters.next());
        }
    }
    string
}
