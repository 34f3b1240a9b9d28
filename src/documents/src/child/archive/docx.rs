//! Word's `.docx`: the body as it reads with all tracked changes accepted, and then the notes.

use std::collections::HashMap;

use super::flow::{Block, Flow};
use super::package::{Package, resolve};
use super::xml::{Attributes, Node, walk};
use crate::NoText;

const USUAL_BODY: &str = "word/document.xml";
/// Deleted text, the former look of a paragraph, tab stops, reading aids above a word, and a second
/// copy of a text box for older programs.
const SKIPPED: [&str; 6] = ["del", "moveFrom", "pPrChange", "tabs", "rt", "Fallback"];
/// Word's outline levels count from 0, and this one means body text.
const BODY_LEVEL: u8 = 9;
/// Styles may be based on each other in a circle.
const STYLE_DEPTH: usize = 16;

#[derive(Default)]
struct Style {
    outline_level: Option<u8>,
    is_numbered: bool,
    based_on: Option<String>,
}

/// By their ids, which differ with Word's language.
struct Styles(HashMap<String, Style>);

pub fn read(package: &mut Package, flow: &mut Flow) -> Result<(), NoText> {
    let body = body_name(package)?;
    let styles = Styles::read(&package.optional_text(&resolve("styles.xml", &body))?)?;
    read_text(&package.text(&body)?, &styles, flow)?;
    for notes in ["footnotes.xml", "endnotes.xml"] {
        let xml = package.optional_text(&resolve(notes, &body))?;
        read_text(&xml, &styles, flow)?;
    }
    Ok(())
}

fn body_name(package: &mut Package) -> Result<String, NoText> {
    let mut name = USUAL_BODY.to_owned();
    walk(&package.optional_text("_rels/.rels")?, &[], |node| {
        if let Node::Open("Relationship", attributes) = node
            && let Some(kind) = attributes.get("Type")
            && kind.ends_with("/officeDocument")
            && let Some(target) = attributes.get("Target")
        {
            name = resolve(&target, "");
        }
    })?;
    Ok(name)
}

fn read_text(xml: &str, styles: &Styles, flow: &mut Flow) -> Result<(), NoText> {
    let mut is_in_text = false;
    walk(xml, &SKIPPED, |node| match node {
        Node::Open("t", _) => is_in_text = true,
        Node::Close("t") => is_in_text = false,
        Node::Text(text) if is_in_text => flow.push(text),
        Node::Open("tab" | "ptab", _) => flow.push("\t"),
        Node::Open("br" | "cr", _) => flow.push("\n"),
        Node::Open("noBreakHyphen", _) => flow.push("-"),
        Node::Open("p", _) | Node::Close("p") => flow.close_block(),
        Node::Open("pStyle", style) => {
            flow.block = styles.block_of(&style.get("val").unwrap_or_default());
        }
        Node::Open("numId", list) if flow.block == Block::Paragraph && is_a_list(&list) => {
            flow.block = Block::Item;
        }
        Node::Open("outlineLvl", level) => {
            flow.block = level.number("val").and_then(heading).unwrap_or(flow.block);
        }
        Node::Open("tc", _) => flow.open_cell(),
        Node::Close("tc") => flow.close_cell(),
        Node::Close("tr") => flow.close_row(),
        _ => {}
    })
}

/// The list with the number 0 is none.
fn is_a_list(list: &Attributes) -> bool {
    list.number("val") != Some(0)
}

fn heading(outline_level: u8) -> Option<Block> {
    (outline_level < BODY_LEVEL).then(|| Block::Heading(outline_level + 1))
}

/// Of a name like `heading 2`, or an id like `Heading2`.
fn level_by_name(name: &str) -> Option<u8> {
    let name = name.to_lowercase();
    let number: u8 = name.strip_prefix("heading")?.trim().parse().ok()?;
    number.checked_sub(1)
}

impl Styles {
    fn read(xml: &str) -> Result<Self, NoText> {
        let mut styles = HashMap::new();
        let mut id = String::new();
        let mut style = Style::default();
        walk(xml, &SKIPPED, |node| match node {
            Node::Open("style", attributes) => {
                id = attributes.get("styleId").unwrap_or_default();
                style = Style::default();
            }
            Node::Open("name", name) => {
                style.outline_level = name.get("val").as_deref().and_then(level_by_name);
            }
            Node::Open("outlineLvl", level) => style.outline_level = level.number("val"),
            Node::Open("numId", list) => style.is_numbered = is_a_list(&list),
            Node::Open("basedOn", base) => style.based_on = base.get("val"),
            Node::Close("style") => {
                styles.insert(id.clone(), std::mem::take(&mut style));
            }
            _ => {}
        })?;
        Ok(Self(styles))
    }

    fn block_of(&self, id: &str) -> Block {
        let base_of = |style: &&Style| self.0.get(style.based_on.as_ref()?);
        let lineage = || std::iter::successors(self.0.get(id), base_of).take(STYLE_DEPTH);
        let level = lineage().find_map(|style| style.outline_level);
        match level.or_else(|| level_by_name(id)).and_then(heading) {
            Some(heading) => heading,
            None if lineage().any(|style| style.is_numbered) => Block::Item,
            None => Block::Paragraph,
        }
    }
}
