//! What the literals of a formula, a Dataview query or a script name. The words around a literal
//! tell its kind.

use std::ops::Range;

use super::found::{Delimiter, NameKind, References};
use crate::cover::Cover;
use crate::inline::{tag_at_start, wikilinks};
use crate::lines::slice;
use crate::link::{Link, LinkStyle};

/// The functions whose first argument is a file, as a wikilink would name it.
const LINKING_IN_BASES: [&str; 5] = ["link", "file", "image", "hasLink", "linksTo"];
const LINKING_IN_DATAVIEW: [&str; 3] = ["link", "dv.page", "dv.fileLink"];
/// Their argument is what follows `FROM` in a query.
const TAKING_A_SOURCE: [&str; 2] = ["dv.pages", "dv.pagePaths"];
/// These look for their argument in a field. They are in lower case.
const LOOKING: [&str; 7] = [
    "contains",
    "containsany",
    "containsall",
    "icontains",
    "econtains",
    "includes",
    "startswith",
];
/// After these, a field still means the same.
const KEEPING: [&str; 5] = ["list", "string", "tostring", "lower", "tolowercase"];
const AFTER_THE_SOURCE: [&str; 5] = ["where", "sort", "group", "flatten", "limit"];

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Base,
    /// There `[[Name]]` is a link and `#name` a tag.
    Dataview,
    /// JavaScript, where `[[name]]` may be two arrays.
    Script,
}

#[derive(Clone, PartialEq)]
enum Token<'a> {
    /// With its dots, like `file.tags.contains`.
    Word(&'a str),
    Literal {
        inside: Range<usize>,
        quote: char,
    },
    /// `=`, `==`, `!=` and the like.
    Equality,
    Mark(char),
    /// A link, a tag or a regex.
    Value,
}

/// What the tokens so far say of the next literal.
#[derive(Default)]
struct Surroundings<'a> {
    /// The function of each open parenthesis, or nothing.
    calls: Vec<&'a str>,
    /// The field that was named last.
    field: &'a str,
    /// In Dataview's `FROM`.
    is_in_source: bool,
}

/// The tokens next to a literal.
struct Neighbours<'t, 'a> {
    before: &'t [Token<'a>],
    after: &'t [Token<'a>],
}

pub fn scan(text: &str, language: Language) -> References {
    let mut found = References::default();
    // A base lists its groups as wikilinks that stand by themselves.
    if language == Language::Base
        && let Some(link) = wikilink_at(text, 0).filter(|link| link.range.end == text.len())
        && !link.target.contains('"')
    {
        found.mentions.push(link);
        return found;
    }
    let tokens = tokens(text, language, &mut found);
    let mut around = Surroundings::default();
    for (position, token) in tokens.iter().enumerate() {
        let neighbours = Neighbours {
            before: &tokens[..position],
            after: &tokens[position + 1..],
        };
        match token {
            Token::Word(word) => around.take_word(word, &neighbours, language),
            Token::Mark('(') => around.calls.push(match neighbours.before.last() {
                Some(Token::Word(function)) => function,
                _ => "",
            }),
            Token::Mark(')') => {
                around.calls.pop();
            }
            // As in `note["tags"]`, where the literal names a field.
            Token::Literal { inside, .. }
                if matches!(neighbours.before, [.., Token::Word(_), Token::Mark('[')]) =>
            {
                around.field = slice(text, inside.clone());
            }
            Token::Literal { inside, quote } => {
                let literal = Literal {
                    text,
                    inside: inside.clone(),
                    quote: *quote,
                    language,
                };
                literal.add_to(&mut found, &around, &neighbours);
            }
            _ => {}
        }
    }
    found
}

/// Dataview's bare links and tags need no context, and go straight into `found`.
fn tokens<'a>(text: &'a str, language: Language, found: &mut References) -> Vec<Token<'a>> {
    let is_in_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '.' | '$');
    let mut tokens = Vec::new();
    let mut at = 0;
    while let Some(first) = slice(text, at..text.len()).chars().next() {
        let rest = slice(text, at..text.len());
        let follows_a_value = !matches!(
            tokens.last(),
            None | Some(Token::Equality | Token::Mark('(' | ',' | '&' | '|' | '!'))
        );
        let mut length = first.len_utf8();
        match first {
            '"' | '\'' | '`' if let Some(end) = closing(rest) => {
                tokens.push(Token::Literal {
                    inside: at + 1..at + end,
                    quote: first,
                });
                length = end + 1;
            }
            '/' if !follows_a_value && let Some(end) = closing(rest) => {
                tokens.push(Token::Value);
                length = end + 1;
            }
            '[' if language != Language::Base
                && let Some(link) = wikilink_at(text, at) =>
            {
                if language == Language::Dataview {
                    tokens.push(Token::Value);
                    length = link.range.end - at;
                    found.mentions.push(link);
                } else {
                    tokens.push(Token::Mark('['));
                    found.add_name(text, link.target_range, NameKind::Words, Delimiter::Line);
                }
            }
            '#' if language == Language::Dataview
                && let Some(tag) = tag_at_start(slice(rest, 1..rest.len())) =>
            {
                tokens.push(Token::Value);
                length += tag.len();
                found.add_name(text, at..at + length, NameKind::Tag, Delimiter::Space);
            }
            '=' | '!' if rest.starts_with("!=") || (first == '=' && !rest.starts_with("=>")) => {
                tokens.push(Token::Equality);
                length = rest.len() - slice(rest, 1..rest.len()).trim_start_matches('=').len();
            }
            '\\' => length += rest.chars().nth(1).map_or(0, char::len_utf8),
            _ if is_in_word(first) => {
                length = rest.find(|c| !is_in_word(c)).unwrap_or(rest.len());
                tokens.push(Token::Word(slice(rest, 0..length)));
            }
            // A block in a callout has a `>` on each line.
            _ if first.is_whitespace() || (first == '>' && slice(text, 0..at).ends_with('\n')) => {}
            _ => tokens.push(Token::Mark(first)),
        }
        at += length;
    }
    tokens
}

/// The partner, on the same line, of the quote or slash that starts `text`.
pub fn closing(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut at = 1;
    loop {
        match bytes.get(at)? {
            b'\n' => return None,
            b'\\' => at += 2,
            byte if Some(byte) == bytes.first() => return Some(at),
            _ => at += 1,
        }
    }
}

fn wikilink_at(text: &str, start: usize) -> Option<Link> {
    let inner = slice(text, start..text.len()).strip_prefix("[[")?;
    let length = inner.find(['[', ']', '\n'])?;
    if !slice(inner, length..inner.len()).starts_with("]]") {
        return None;
    }
    let inner_start = start + "[[".len();
    Link::wiki(text, inner_start..inner_start + length)
}

impl<'a> Surroundings<'a> {
    fn take_word(&mut self, word: &'a str, neighbours: &Neighbours, language: Language) {
        if language == Language::Dataview && word.eq_ignore_ascii_case("from") {
            self.is_in_source = true;
        } else if is_among(word, &AFTER_THE_SOURCE) {
            self.is_in_source = false;
        }
        if neighbours.after.first() != Some(&Token::Mark('(')) {
            self.field = word;
            return;
        }
        let (receiver, method) = word.rsplit_once('.').unwrap_or(("", word));
        if !is_among(method, &LOOKING) && !is_among(method, &KEEPING) {
            self.field = "";
        } else if !receiver.is_empty() {
            self.field = receiver;
        }
    }

    fn function(&self) -> &str {
        self.calls.last().copied().unwrap_or_default()
    }

    fn method(&self) -> &str {
        self.function().rsplit('.').next().unwrap_or_default()
    }
}

fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|known| known.eq_ignore_ascii_case(word))
}

impl Neighbours<'_, '_> {
    /// In `link("Week " + number)` the literal is only a part of the name.
    fn leave_it_whole(&self) -> bool {
        let goes_on = match self.after.first() {
            Some(Token::Word(word)) => word.starts_with('.'),
            next => next == Some(&Token::Mark('+')),
        };
        !goes_on && self.before.last() != Some(&Token::Mark('+'))
    }

    fn make_it_first_argument(&self) -> bool {
        self.before.last() == Some(&Token::Mark('('))
            && matches!(self.after.first(), Some(Token::Mark(',' | ')')))
    }
}

struct Literal<'a> {
    text: &'a str,
    inside: Range<usize>,
    quote: char,
    language: Language,
}

impl Literal<'_> {
    fn add_to(&self, found: &mut References, around: &Surroundings, neighbours: &Neighbours) {
        let written = slice(self.text, self.inside.clone());
        let is_linking = match self.language {
            Language::Base => LINKING_IN_BASES.contains(&around.method()),
            Language::Dataview | Language::Script => {
                LINKING_IN_DATAVIEW.contains(&around.function())
            }
        };
        let links = wikilinks(
            slice(self.text, 0..self.inside.end),
            self.inside.start,
            Cover::new([]),
        );
        let has_links = !links.is_empty();
        found
            .mentions
            .extend(links.into_iter().map(|link| self.as_mention(link)));
        if TAKING_A_SOURCE.contains(&around.function()) {
            return self.add_source(found);
        }
        if has_links {
            return;
        }
        if is_linking && neighbours.make_it_first_argument() && !written.contains(':') {
            if let Some(link) = Link::bare(self.text, self.inside.clone()) {
                found.mentions.push(self.as_mention(link));
            }
        } else {
            let kind = kind_of(written, around, neighbours);
            found.add_name(
                self.text,
                self.inside.clone(),
                kind,
                Delimiter::Quote(self.quote),
            );
        }
    }

    fn as_mention(&self, link: Link) -> Link {
        Link {
            target: link.target.replace('\\', ""),
            style: LinkStyle::Formula { quote: self.quote },
            ..link
        }
    }

    /// As in `dv.pages('#book and "Shelf"')`.
    fn add_source(&self, found: &mut References) {
        let mut start = self.inside.start;
        for (position, piece) in slice(self.text, self.inside.clone()).split('"').enumerate() {
            let range = start..start + piece.trim_end_matches('\\').len();
            let is_in_quotes = position % 2 == 1;
            if is_in_quotes {
                found.add_name(self.text, range, NameKind::Path, Delimiter::InnerQuote);
            } else if piece.contains(['#', '[']) {
                found.add_tags(self.text, range);
            } else {
                found.add_name(self.text, range, NameKind::Words, Delimiter::InnerQuote);
            }
            start += piece.len() + 1;
        }
    }
}

fn kind_of(written: &str, around: &Surroundings, neighbours: &Neighbours) -> NameKind {
    if !neighbours.leave_it_whole() {
        return NameKind::Words;
    }
    if around.is_in_source {
        return NameKind::Path;
    }
    let compared_field = match (neighbours.before, neighbours.after) {
        ([.., Token::Equality] | [.., Token::Equality, Token::Mark('[')], _) => Some(around.field),
        (_, [Token::Equality, Token::Word(field), ..]) => Some(*field),
        _ => None,
    };
    let method = around.method();
    let field = match compared_field {
        Some(field) => field,
        None if method == "hasTag" => return NameKind::Tag,
        None if method == "inFolder" => return NameKind::Folder,
        None if is_among(method, &LOOKING) => around.field,
        None => return NameKind::Words,
    };
    let is_field = |name: &str| {
        field
            .strip_suffix(name)
            .is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
    };
    let is_from_the_start = compared_field.is_some() || method.eq_ignore_ascii_case("startswith");
    let looks_for_hash = written.starts_with('#') && compared_field.is_none();
    let is_file_name = ["file.name", "file.basename", "file.fullname"]
        .into_iter()
        .any(is_field);
    if is_field("tags") || is_field("etags") || looks_for_hash {
        NameKind::Tag
    } else if is_field("file.folder") && is_from_the_start {
        NameKind::Folder
    } else if is_field("file.path") && is_from_the_start {
        NameKind::Path
    } else if is_field("file.folder") || is_field("file.path") {
        NameKind::PathPart
    } else if compared_field.is_some() && is_file_name {
        NameKind::FileName
    } else {
        NameKind::Words
    }
}
