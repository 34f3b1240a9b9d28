//! Where a formula, a Dataview query or a script names a property.

use std::ops::Range;

use super::expression::{Language, closing};
use super::property_rename::{Mention, PropertyRename};
use crate::inline_fields::dataview_name;
use crate::lines::slice;

/// By themselves, these words are no properties. They are in lower case.
const RESERVED_IN_BASES: [&str; 11] = [
    "file", "note", "formula", "this", "value", "values", "index", "acc", "true", "false", "null",
];
const RESERVED_IN_DATAVIEW: [&str; 26] = [
    "file", "this", "row", "rows", "true", "false", "null", "table", "list", "task", "calendar",
    "without", "id", "from", "where", "sort", "group", "by", "flatten", "limit", "as", "and", "or",
    "asc", "desc", "key",
];
/// The fields of these are a note's properties.
const OWNERS_IN_BASES: [&str; 3] = ["note", "this", "properties"];
const OWNERS_IN_DATAVIEW: [&str; 4] = ["this", "row", "rows", "frontmatter"];
/// Their argument is a property's name.
const TAKING_A_NAME: [&str; 2] = ["hasProperty", "property"];

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Word(&'a str),
    /// With its quotes.
    Literal(&'a str),
    Mark(char),
    /// A link, a tag or a regex.
    Value,
}

/// One token, with what stands around it.
struct Spot<'t, 'a> {
    before: &'t [Token<'a>],
    next: Option<Token<'a>>,
    range: Range<usize>,
}

pub fn in_expression(rename: &PropertyRename, text: &str, language: Language) -> Vec<Mention> {
    let (tokens, ranges): (Vec<_>, Vec<_>) = tokens(text, language).into_iter().unzip();
    let mut mentions = Vec::new();
    for (position, range) in ranges.into_iter().enumerate() {
        let spot = Spot {
            before: &tokens[..position],
            next: tokens.get(position + 1).copied(),
            range,
        };
        mentions.extend(match (tokens[position], language) {
            (Token::Literal(literal), _) => spot.of_literal(rename, literal, language),
            (Token::Word(word), Language::Base) => spot.in_base(rename, word),
            (Token::Word(word), Language::Dataview) => spot.in_dataview(rename, word),
            (Token::Word(word), Language::Script) => spot.in_script(rename, word),
            _ => None,
        });
    }
    if language == Language::Dataview && has_own_meaning(rename, &tokens) {
        for mention in &mut mentions {
            mention.new = None;
        }
    }
    mentions
}

/// In a query of tasks the name may be a task's field, and after `FLATTEN … AS` it is a variable.
fn has_own_meaning(rename: &PropertyRename, tokens: &[Token]) -> bool {
    let mut makes_variables = false;
    for pair in tokens.windows(2) {
        makes_variables |= is_word(pair[0], "flatten") || is_word(pair[0], "group");
        let is_alias = matches!(pair[1], Token::Word(name) if rename.is_old(name));
        if makes_variables && is_word(pair[0], "as") && is_alias {
            return true;
        }
    }
    tokens.first().is_some_and(|first| is_word(*first, "task"))
}

fn is_word(token: Token, wanted: &str) -> bool {
    matches!(token, Token::Word(word) if word.eq_ignore_ascii_case(wanted))
}

fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|known| known.eq_ignore_ascii_case(word))
}

fn is_in_word(c: char, language: Language) -> bool {
    c.is_alphanumeric() || c == '_' || (c == '-' && language == Language::Dataview)
}

fn is_identifier(name: &str, language: Language) -> bool {
    name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| is_in_word(c, language))
}

fn quoted(name: &str, quote: char) -> String {
    let escaped = name
        .replace('\\', "\\\\")
        .replace(quote, &format!("\\{quote}"));
    format!("{quote}{escaped}{quote}")
}

impl Spot<'_, '_> {
    fn becomes(&self, new: String) -> Option<Mention> {
        Some(Mention {
            range: self.range.clone(),
            new: Some(new),
        })
    }

    fn in_doubt(&self) -> Option<Mention> {
        Some(Mention {
            range: self.range.clone(),
            new: None,
        })
    }

    /// `.name` becomes `["new name"]`.
    fn becomes_index(&self, name: &str) -> Option<Mention> {
        Some(Mention {
            range: self.range.start - ".".len()..self.range.end,
            new: Some(format!("[{}]", quoted(name, '"'))),
        })
    }

    fn is_call(&self) -> bool {
        self.next == Some(Token::Mark('('))
    }

    /// As in `note["due date"]` and `file.hasProperty("due")`.
    fn of_literal(
        &self,
        rename: &PropertyRename,
        literal: &str,
        language: Language,
    ) -> Option<Mention> {
        let quote = literal.chars().next()?;
        if !rename.is_old(&slice(literal, 1..literal.len() - 1).replace('\\', "")) {
            return None;
        }
        let is_owner = |word: &str| match language {
            Language::Base => OWNERS_IN_BASES.contains(&word),
            Language::Dataview | Language::Script => OWNERS_IN_DATAVIEW.contains(&word),
        };
        match self.before {
            [.., Token::Word(function), Token::Mark('(')] if TAKING_A_NAME.contains(function) => {}
            [.., Token::Word(owner), Token::Mark('[')] if is_owner(owner) => {}
            [.., Token::Word(_) | Token::Mark(')'), Token::Mark('[')]
                if language != Language::Base =>
            {
                return self.in_doubt();
            }
            _ => return None,
        }
        self.becomes(quoted(&rename.to, quote))
    }

    fn in_base(&self, rename: &PropertyRename, word: &str) -> Option<Mention> {
        if !rename.is_old(word) || self.is_call() {
            return None;
        }
        let new = &rename.to;
        let is_plain = is_identifier(new, Language::Base);
        match self.before {
            [.., Token::Word(owner), Token::Mark('.')] if OWNERS_IN_BASES.contains(owner) => {
                if *owner == "this" && RESERVED_IN_BASES.contains(&word) {
                    None
                } else if is_plain {
                    self.becomes(new.clone())
                } else {
                    self.becomes_index(new)
                }
            }
            [.., Token::Word("file" | "formula"), Token::Mark('.')] => None,
            [.., Token::Mark('.')] => self.in_doubt(),
            _ if RESERVED_IN_BASES.contains(&word) || !is_identifier(word, Language::Base) => None,
            _ if is_plain && !RESERVED_IN_BASES.contains(&new.as_str()) => {
                self.becomes(new.clone())
            }
            _ => self.becomes(format!("note[{}]", quoted(new, '"'))),
        }
    }

    fn in_dataview(&self, rename: &PropertyRename, word: &str) -> Option<Mention> {
        let is_meant = rename.is_old(word) || word == dataview_name(&rename.from);
        if !is_meant || self.is_call() || !is_identifier(word, Language::Dataview) {
            return None;
        }
        let new = &rename.to;
        let is_plain = is_identifier(new, Language::Dataview);
        match self.before {
            [.., Token::Word(owner), Token::Mark('.')] if OWNERS_IN_DATAVIEW.contains(owner) => {
                if is_plain {
                    self.becomes(new.clone())
                } else {
                    self.becomes_index(new)
                }
            }
            [.., Token::Word("file"), Token::Mark('.')] => None,
            [.., Token::Mark('.')] => self.in_doubt(),
            // It is a column's title, or the literal of `date(today)` or `dur(1 day)`.
            [.., last] if is_word(*last, "as") => None,
            [.., Token::Word(number)] if number.starts_with(|c: char| c.is_ascii_digit()) => None,
            _ if is_among(word, &RESERVED_IN_DATAVIEW) => self.in_doubt(),
            _ if is_plain && !is_among(new, &RESERVED_IN_DATAVIEW) => self.becomes(new.clone()),
            _ => self.becomes(format!("row[{}]", quoted(new, '"'))),
        }
    }

    /// Nothing tells what a script's variable holds.
    fn in_script(&self, rename: &PropertyRename, word: &str) -> Option<Mention> {
        if !rename.is_old(word) || self.is_call() {
            return None;
        }
        match self.before {
            [.., Token::Word("file" | "task"), Token::Mark('.')] => None,
            [.., Token::Mark('.')] => self.in_doubt(),
            _ => None,
        }
    }
}

fn tokens(text: &str, language: Language) -> Vec<(Token<'_>, Range<usize>)> {
    let mut tokens: Vec<(Token, Range<usize>)> = Vec::new();
    let mut at = 0;
    while let Some(first) = slice(text, at..text.len()).chars().next() {
        let rest = slice(text, at..text.len());
        let expects_a_value = matches!(
            tokens.last(),
            None | Some((Token::Mark('(' | ',' | '&' | '|' | '!' | '='), _))
        );
        let end_of =
            |is_inside: &dyn Fn(char) -> bool| rest.find(|c| !is_inside(c)).unwrap_or(rest.len());
        let (token, length) = match first {
            '"' | '\'' if let Some(end) = closing(rest) => {
                (Token::Literal(slice(rest, 0..end + 1)), end + 1)
            }
            '/' if expects_a_value && let Some(end) = closing(rest) => (Token::Value, end + 1),
            '[' if language == Language::Dataview && rest.starts_with("[[") => {
                (Token::Value, end_of(&|c| c != ']' && c != '\n'))
            }
            '#' if language == Language::Dataview => (
                Token::Value,
                end_of(&|c| is_in_word(c, language) || matches!(c, '#' | '/')),
            ),
            _ if first != '-' && is_in_word(first, language) => {
                let length = end_of(&|c| is_in_word(c, language));
                (Token::Word(slice(rest, 0..length)), length)
            }
            _ => (Token::Mark(first), first.len_utf8()),
        };
        // A block in a callout has a `>` on each line.
        let is_gap = first.is_whitespace() || (first == '>' && tokens.is_empty());
        if !is_gap {
            tokens.push((token, at..at + length));
        }
        at += length;
    }
    tokens
}
