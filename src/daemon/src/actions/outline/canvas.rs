//! A canvas's nodes and edges. They are paged as one list, nodes first.

use notes::canvas::{Canvas, Item};
use protocol::text::shorten;
use protocol::{CanvasOutline, Error, Hint, Page, Result, Revision, Room, VaultPath};
use serde_json::{Map, Value};

const TEXT_CHARS: usize = 400;
/// Plugins may add any number of keys, of any size.
const ITEM_CHARS: usize = 6_000;

pub fn outline(
    path: VaultPath,
    revision: Revision,
    text: &str,
    page: Page,
) -> Result<CanvasOutline> {
    let canvas = Canvas::parse(text).map_err(|why| {
        Error::invalid(format!("\"{path}\" is not a valid canvas: {why}.")).hint(Hint::ReadAsText)
    })?;
    let nodes_from_offset = canvas.nodes.len().saturating_sub(page.offset);
    let items = canvas.nodes.into_iter().chain(canvas.edges);
    let page = page.beside(&(&path, revision));
    let (mut nodes, next_offset) = page.cut_with(items, |item| Some(shown(item)));
    let edges = nodes.split_off(nodes_from_offset.min(nodes.len()));
    Ok(CanvasOutline {
        path,
        revision,
        nodes,
        edges,
        next_offset,
    })
}

fn shown(Item(mut fields): Item) -> Map<String, Value> {
    for value in fields.values_mut() {
        if let Value::String(text) = value {
            *text = shorten(text, TEXT_CHARS).into_owned();
        }
    }
    Room::chars(ITEM_CHARS).keep_fields(&fields)
}
