//! Active content: what Obsidian, a common plugin or a coding agent would fetch, run or obey.
//!
//! Obsidian has two Markdown parsers, and neither is ours. So only what is plainly code counts as
//! inert, and all other text is searched as it stands.

mod address;
mod base;
mod code;
mod dataview;
mod html;
mod images;
mod raw_html;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use protocol::{FileKind, VaultPath};
use serde_json::Value;

pub use self::address::remote_addresses;
pub use self::dataview::Dataview;
use crate::canvas::Canvas;
use crate::frontmatter::Frontmatter;
use crate::inline_fields::{dataview_name, inline_fields};
use crate::note::Note;

const INSTRUCTION_FILES: [&str; 5] = [
    "AGENTS.md",
    "AGENTS.override.md",
    "CLAUDE.md",
    "CLAUDE.local.md",
    "GEMINI.md",
];
const SCRIPT_EXTENSIONS: [&str; 6] = ["js", "mjs", "cjs", "jsx", "ts", "tsx"];
const MARKUP_EXTENSIONS: [&str; 4] = ["html", "htm", "xhtml", "svg"];

/// Two are equal if they fetch or run the same.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Active {
    /// An address that is fetched when the file is shown.
    Embed(String),
    /// `kind` completes "It adds …".
    Code { kind: String, source: String },
    /// An address in a property, which is fetched if a base shows that property as an image. `name`
    /// is in lower case.
    PropertyAddress { name: String, address: String },
    /// A base or a Dataview query shows the property with this name, in lower case, as an image.
    ImageProperty(String),
}

impl Active {
    fn code(kind: impl Into<String>, source: &str) -> Self {
        Self::Code {
            kind: kind.into(),
            source: source.replace("\r\n", "\n").trim().to_owned(),
        }
    }
}

type ActiveSet = BTreeSet<Active>;

/// How a file's text is read, by its name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ActiveFormat {
    Note,
    Canvas,
    Base,
    Markup,
}

impl ActiveFormat {
    /// `None` for a file in which nothing looks for embeds or code.
    pub fn of(path: &VaultPath) -> Option<Self> {
        match path.kind() {
            FileKind::Note => Some(Self::Note),
            FileKind::Canvas => Some(Self::Canvas),
            FileKind::Base => Some(Self::Base),
            _ if has_any_extension(path, &MARKUP_EXTENSIONS) => Some(Self::Markup),
            _ => None,
        }
    }

    pub fn active_content(self, text: &str, dataview: &Dataview) -> BTreeSet<Active> {
        let mut found = ActiveSet::new();
        match self {
            Self::Note => in_note(text, dataview, &mut found),
            Self::Canvas => in_canvas(text, dataview, &mut found),
            Self::Base => base::find(text, &mut found),
            Self::Markup => html::find(text, std::slice::from_ref(&(0..text.len())), &mut found),
        }
        found
    }
}

/// For a file that is active as a whole: what it is, as in "It changes …".
pub fn active_file_kind(path: &VaultPath) -> Option<&'static str> {
    if INSTRUCTION_FILES
        .iter()
        .any(|name| name.eq_ignore_ascii_case(path.name()))
    {
        return Some("an instruction file that coding agents obey");
    }
    if has_any_extension(path, &SCRIPT_EXTENSIONS) {
        return Some("a JavaScript file, which plugins can run as a script");
    }
    None
}

fn has_any_extension(path: &VaultPath, extensions: &[&str]) -> bool {
    extensions
        .iter()
        .any(|extension| path.has_extension(extension))
}

fn in_note(text: &str, dataview: &Dataview, found: &mut ActiveSet) {
    in_markdown(text, dataview, found);
    for block in crate::base_blocks(text) {
        base::find(&block.yaml, found);
    }
    in_inline_fields(text, dataview, found);
    let Some(frontmatter) = Frontmatter::parse(text) else {
        return;
    };
    for (name, value) in frontmatter.properties().into_iter().flatten() {
        in_property(&name.to_lowercase(), value, dataview, found);
    }
}

/// They count while Dataview is off too, since another device may have it. A query can also show
/// the fields of tasks.
fn in_inline_fields(text: &str, dataview: &Dataview, found: &mut ActiveSet) {
    if !text.contains("::") {
        return;
    }
    for field in inline_fields(&Note::parse(text), text) {
        let key = field.key(text);
        let value = field.value(text);
        for name in BTreeSet::from([key.to_lowercase(), dataview_name(key)]) {
            in_property(&name, &value, dataview, found);
        }
    }
}

fn in_markdown(text: &str, dataview: &Dataview, found: &mut ActiveSet) {
    // Most notes hold none of these, and then need no parsing.
    if !text.contains(['<', '`', '~', '&']) && !text.contains("![") {
        return;
    }
    code::find_templater(text, found);
    code::find_quickadd(text, found);
    let shown = code::find_and_blank(text, dataview, found);
    images::find(&shown, found);
    html::find(&shown, &raw_html::ranges(&shown), found);
}

fn in_property(name: &str, value: &Value, dataview: &Dataview, found: &mut ActiveSet) {
    match value {
        Value::Array(items) => {
            for item in items {
                in_property(name, item, dataview, found);
            }
        }
        Value::Object(fields) => {
            for field in fields.values() {
                in_property(name, field, dataview, found);
            }
        }
        Value::String(text) => {
            // Dataview shows a value as Markdown, once YAML's escapes are resolved.
            in_markdown(text, dataview, found);
            code::find_in_property(name, text, found);
            for address in remote_addresses(text) {
                // The banner plugins show this property above the note.
                found.insert(match name {
                    "banner" => Active::Embed(address),
                    _ => Active::PropertyAddress {
                        name: name.to_owned(),
                        address,
                    },
                });
            }
        }
        _ => {}
    }
}

fn in_canvas(text: &str, dataview: &Dataview, found: &mut ActiveSet) {
    let Ok(canvas) = Canvas::parse(text) else {
        return in_markdown(text, dataview, found);
    };
    for node in &canvas.nodes {
        if let Some(card) = node.0.get("text").and_then(Value::as_str) {
            in_note(card, dataview, found);
        }
        for key in ["url", "background"] {
            let address = node
                .0
                .get(key)
                .and_then(Value::as_str)
                .and_then(address::remote);
            found.extend(address.map(Active::Embed));
        }
    }
}
