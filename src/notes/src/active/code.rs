//! Code that a common plugin runs, and telling it from code that is only shown.

use std::ops::Range;

use super::address::{remote_addresses, unescaped};
use super::dataview::{Dataview, find_in_query};
use super::raw_html::is_empty_line;
use super::{Active, ActiveSet};
use crate::frontmatter::body_start;
use crate::lines::{lines, slice};
use crate::structure::Structure;

/// The languages of blocks that a plugin runs: Dataview, Datacore, JS Engine, Meta Bind, Buttons,
/// CodeScript Toolkit, Charts View, Execute Code and React Components. A `*` stands for any ending.
const RUN: [&str; 13] = [
    "dataviewjs",
    "datacore*",
    "js-engine*",
    "meta-bind-js*",
    "meta-bind-button",
    "button",
    "code-button",
    "chartsview",
    "customjs",
    "templater",
    "run-*",
    "jsx:*",
    "jsx-",
];
/// The languages of blocks whose text a plugin shows as Markdown or HTML.
const SHOWN: [&str; 8] = [
    "ad-*",
    "col",
    "col-md",
    "columns",
    "tabs",
    "dataview",
    "mermaid",
    "timeline*",
];
/// The languages of blocks that name pictures after one of [`PICTURE_KEYS`].
const WITH_PICTURES: [&str; 4] = ["cardlink", "embed", "leaflet", "mermaid"];
const PICTURE_KEYS: [&str; 4] = ["image:", "img:", "favicon:", "tileServer:"];

const INDENT: &str = "    ";

/// The line that opens or closes a code block.
struct Fence<'a> {
    marks: &'a str,
    info: &'a str,
}

/// Templater runs its commands wherever they stand, also in code and comments.
pub fn find_templater(text: &str, found: &mut ActiveSet) {
    find_commands(text, found);
    // It looks for dynamic commands in the text as it is shown.
    if text.contains(['&', '\\']) {
        let shown = unescaped(text);
        if shown.matches("<%+").count() > text.matches("<%+").count() {
            find_commands(&shown, found);
        }
    }
}

fn find_commands(text: &str, found: &mut ActiveSet) {
    let mut rest = text;
    while let Some((_, inside)) = rest.split_once("<%")
        && let Some((command, after)) = inside.split_once("%>")
    {
        found.insert(Active::code("Templater code", command));
        rest = after;
    }
}

/// QuickAdd looks for its fence in the bare text, so that runs wherever it stands too.
pub fn find_quickadd(text: &str, found: &mut ActiveSet) {
    for rest in text.split("```js quickadd").skip(1) {
        let script = rest.split("```").next().unwrap_or(rest);
        found.insert(Active::code("QuickAdd code", script));
    }
}

pub fn find_in_property(name: &str, value: &str, found: &mut ActiveSet) {
    match name {
        "excalidraw-onload-script" => {
            found.insert(Active::code("an Excalidraw script", value));
        }
        "tq_extra_instructions" => in_block("tasks", value, found),
        _ => {}
    }
}

/// Gives the text with spaces in place of the code that is only shown.
pub fn find_and_blank(text: &str, dataview: &Dataview, found: &mut ActiveSet) -> String {
    if !text.contains(['`', '~', '\t']) && !text.contains(INDENT) {
        return text.to_owned();
    }
    let mut shown = String::with_capacity(text.len());
    for range in Structure::read(text, body_start(text)).found.code {
        let code = slice(text, range.clone());
        if range.start < shown.len() {
            continue;
        }
        let is_sample = is_indented_sample(text, &range) && !in_span(code, dataview, found);
        if is_sample || is_inert(code, dataview, found) {
            shown.push_str(slice(text, shown.len()..range.start));
            shown.extend(
                code.bytes()
                    .map(|byte| if byte == b'\n' { '\n' } else { ' ' }),
            );
        }
    }
    shown.push_str(slice(text, shown.len()..text.len()));
    find_blocks(&shown, dataview, found);
    // Where our parser saw no code, as in a block that is shown as Markdown, Obsidian's may.
    for span in shown.split('`').skip(1) {
        in_span(span, dataview, found);
    }
    shown
}

/// An indented block after an empty line and plain text. In or after a list, parsers differ on what
/// is code.
fn is_indented_sample(text: &str, range: &Range<usize>) -> bool {
    let code = slice(text, range.clone()).trim_start_matches([' ', '\t']);
    let up_to_code = slice(text, 0..range.end - code.len());
    let before = up_to_code.trim_end_matches([' ', '\t']);
    let indent = slice(up_to_code, before.len()..up_to_code.len());
    let is_indented = indent.starts_with(INDENT) || indent.starts_with('\t');
    let follows_empty_line = before.ends_with("\n\n") || before.ends_with("\n\r\n");
    if !is_indented || !follows_empty_line || code.starts_with("<!--") {
        return false;
    }
    let earlier = before
        .split_inclusive('\n')
        .rev()
        .skip_while(|line| is_empty_line(line));
    let mut paragraph = earlier.take_while(|line| !is_empty_line(line)).peekable();
    let is_plain = |line: &str| {
        line.trim_start_matches('\u{feff}')
            .starts_with(|c: char| c.is_alphabetic() || c == '#')
    };
    paragraph.peek().is_some() && paragraph.all(|line| is_plain(line) || line.trim_end() == "---")
}

/// `code` is a block, a span, math or an HTML comment. Parsers differ on all but fences and spans.
fn is_inert(code: &str, dataview: &Dataview, found: &mut ActiveSet) -> bool {
    let first_line = lines(code).next().unwrap_or_default();
    if code.starts_with(['`', '~'])
        && let Some(fence) = Fence::of(first_line)
    {
        // Dataview also takes a whole block for an inline query.
        let body = slice(code, first_line.len()..code.len()).trim_start_matches(is_margin);
        let is_query = in_span(
            body.trim_end().trim_end_matches(['`', '~']),
            dataview,
            found,
        );
        return !is_query && !is_read_by_a_plugin(&fence.language(dataview));
    }
    code.starts_with('`') && !in_span(code.trim_matches('`'), dataview, found)
}

/// Adds what a plugin would run in this span, and says whether a plugin takes it for its own.
fn in_span(code: &str, dataview: &Dataview, found: &mut ActiveSet) -> bool {
    let code = code.trim();
    // A package's name, like `jsx-runtime`, does nothing.
    let is_name = code
        .chars()
        .all(|c| c.is_alphanumeric() || "-/:".contains(c));
    if !is_name && (code.starts_with("jsx:") || code.starts_with("jsx-")) {
        found.insert(Active::code("inline React Components code", code));
        return true;
    }
    dataview.find_in_span(code, found)
}

/// By lines, so that a block counts wherever it stands: in a quote, a comment, HTML or another
/// plugin's block.
fn find_blocks(text: &str, dataview: &Dataview, found: &mut ActiveSet) {
    let mut rest = lines(text);
    while let Some(line) = rest.next() {
        let Some(fence) = Fence::of(line) else {
            continue;
        };
        let language = fence.language(dataview);
        // The blocks inside these are found by going on.
        let holds_blocks =
            is_among(&language, &SHOWN) && language != "dataview" && language != "mermaid";
        if holds_blocks || !is_read_by_a_plugin(&language) {
            continue;
        }
        let margin = slice(line, 0..line.find(fence.marks).unwrap_or_default());
        let body: Vec<&str> = rest
            .by_ref()
            .take_while(|line| !fence.is_closed_by(line, margin))
            .collect();
        in_block(&language, &body.concat(), found);
        // The block may have ended with the quote or list that holds it, and another may start in
        // what is left.
        let mut inner = body
            .iter()
            .filter_map(|line| Fence::of(line))
            .map(|fence| fence.language(dataview));
        if let Some(language) = inner.find(|language| is_among(language, &RUN)) {
            found.insert(Active::code(format!("{language} code"), &body.concat()));
        }
    }
}

fn in_block(language: &str, body: &str, found: &mut ActiveSet) {
    if is_among(language, &RUN) {
        found.insert(Active::code(format!("{language} code"), body));
    }
    if is_among(language, &WITH_PICTURES) {
        for line in lines(body) {
            if let Some((_, value)) = PICTURE_KEYS.iter().find_map(|key| line.split_once(key)) {
                found.extend(remote_addresses(value).into_iter().map(Active::Embed));
            }
        }
    }
    if language == "tasks" {
        // A backslash continues a line.
        let letters: String = body.chars().filter(char::is_ascii_alphabetic).collect();
        if letters.to_ascii_lowercase().contains("byfunction") {
            found.insert(Active::code("JavaScript in a tasks query", body));
        }
    }
    if language == "dataview" {
        find_in_query(body, found);
    }
}

fn is_read_by_a_plugin(language: &str) -> bool {
    language == "tasks"
        || [&RUN[..], &SHOWN, &WITH_PICTURES]
            .iter()
            .any(|known| is_among(language, known))
}

fn is_among(language: &str, known: &[&str]) -> bool {
    known.iter().any(|name| match name.strip_suffix('*') {
        Some(start) => language.starts_with(start),
        None => *name == language,
    })
}

fn is_margin(character: char) -> bool {
    character.is_whitespace() || character == '>'
}

impl<'a> Fence<'a> {
    /// Also after the marks of quotes, list items and footnotes.
    fn of(line: &'a str) -> Option<Self> {
        let start = [line.find("```"), line.find("~~~")]
            .into_iter()
            .flatten()
            .min()?;
        let (before, rest) = line.split_at(start);
        let before = before.rsplit("]:").next().unwrap_or(before);
        let is_a_mark =
            |c: char| is_margin(c) || c.is_ascii_digit() || "-+*.)[]x%\u{feff}".contains(c);
        if !before.chars().all(is_a_mark) {
            return None;
        }
        let mark = rest.chars().next()?;
        let info = rest.trim_start_matches(mark);
        let is_span = mark == '`' && info.contains('`');
        if is_span {
            return None;
        }
        Some(Self {
            marks: slice(rest, 0..rest.len() - info.len()),
            info: info.trim(),
        })
    }

    fn language(&self, dataview: &Dataview) -> String {
        let info = unescaped(self.info).to_ascii_lowercase();
        let name = info
            .split(|c: char| c.is_whitespace() || c == '{')
            .find(|word| !word.is_empty());
        if name.is_some_and(|name| dataview.runs_blocks_of(name)) {
            return "dataviewjs".to_owned();
        }
        protocol::text::shorten(name.unwrap_or_default(), 40).into_owned()
    }

    /// `margin` is what stood before this fence. A line that is set in further is the block's own
    /// text.
    fn is_closed_by(&self, line: &str, margin: &str) -> bool {
        let rest = line.trim_start_matches(is_margin);
        let own_margin = slice(line, 0..line.len() - rest.len());
        let count = |text: &str, mark: char| text.matches(mark).count();
        let is_as_deep = own_margin.len() <= margin.len() + 1
            && count(own_margin, '>') == count(margin, '>')
            && count(own_margin, '\t') <= count(margin, '\t');
        is_as_deep
            && rest.starts_with(self.marks)
            && rest.trim_end().chars().all(|c| self.marks.starts_with(c))
    }
}
