//! An `.epub`: its chapters, in the order of reading.

use std::collections::{HashMap, HashSet};

use super::flow::{Block, Flow};
use super::package::{Package, resolve};
use super::xml::{Node, walk};
use crate::NoText;

pub const CONTAINER: &str = "META-INF/container.xml";
const ENCRYPTION: &str = "META-INF/encryption.xml";
/// What a reader doesn't see, and the reading aids above a word.
const SKIPPED: [&str; 7] = [
    "head",
    "script",
    "style",
    "template",
    "annotation",
    "rt",
    "rp",
];
/// Beside headings, list items and the parts of a table.
const BLOCKS: [&str; 21] = [
    "address",
    "article",
    "aside",
    "blockquote",
    "body",
    "caption",
    "dd",
    "details",
    "div",
    "dt",
    "figcaption",
    "figure",
    "footer",
    "header",
    "hr",
    "nav",
    "ol",
    "p",
    "section",
    "table",
    "ul",
];

pub fn read(package: &mut Package, flow: &mut Flow) -> Result<(), NoText> {
    let chapters = chapters(package)?;
    // Many books encrypt only their fonts.
    let encrypted = encrypted_members(package)?;
    if chapters.iter().any(|chapter| encrypted.contains(chapter)) {
        return Err(NoText::Locked);
    }
    for chapter in &chapters {
        read_chapter(&package.optional_text(chapter)?, flow)?;
        flow.close_all();
    }
    Ok(())
}

/// Each is named once.
fn chapters(package: &mut Package) -> Result<Vec<String>, NoText> {
    let mut listing = None;
    walk(&package.text(CONTAINER)?, &[], |node| {
        if let Node::Open("rootfile", attributes) = node
            && listing.is_none()
        {
            listing = attributes.get("full-path");
        }
    })?;
    let listing = resolve(&listing.ok_or(NoText::Broken)?, "");

    let mut members = HashMap::new();
    let mut order = Vec::new();
    walk(&package.text(&listing)?, &[], |node| match node {
        Node::Open("item", item) => {
            let kind = item.get("media-type").unwrap_or_default();
            if !kind.starts_with("image/")
                && let Some((id, address)) = item.get("id").zip(item.get("href"))
            {
                members.insert(id, resolve(&address, &listing));
            }
        }
        Node::Open("itemref", reference) => order.extend(reference.get("idref")),
        _ => {}
    })?;
    Ok(order.iter().filter_map(|id| members.remove(id)).collect())
}

fn encrypted_members(package: &mut Package) -> Result<HashSet<String>, NoText> {
    let mut members = HashSet::new();
    walk(&package.optional_text(ENCRYPTION)?, &[], |node| {
        if let Node::Open("CipherReference", attributes) = node {
            members.extend(attributes.get("URI").map(|address| resolve(&address, "")));
        }
    })?;
    Ok(members)
}

fn read_chapter(xhtml: &str, flow: &mut Flow) -> Result<(), NoText> {
    let mut is_preformatted = false;
    walk(xhtml, &SKIPPED, |node| match node {
        Node::Text(text) if is_preformatted => flow.push(text),
        Node::Text(text) => flow.push_collapsed(text),
        Node::Open("br", _) => flow.push("\n"),
        Node::Open("pre", _) | Node::Close("pre") => {
            flow.end_block();
            is_preformatted = matches!(node, Node::Open(..));
        }
        Node::Open("td" | "th", _) => flow.open_cell(),
        Node::Close("td" | "th") => flow.close_cell(),
        Node::Close("tr") => flow.close_row(),
        Node::Open(name, _) if let Some(block) = block_named(name) => {
            flow.end_block();
            flow.block = block;
        }
        Node::Close(name) if block_named(name).is_some() => flow.close_block(),
        Node::Open(name, _) | Node::Close(name) if BLOCKS.contains(&name) => flow.end_block(),
        _ => {}
    })
}

fn block_named(name: &str) -> Option<Block> {
    match name.as_bytes() {
        b"li" => Some(Block::Item),
        [b'h', level @ b'1'..=b'6'] => Some(Block::Heading(level - b'0')),
        _ => None,
    }
}
