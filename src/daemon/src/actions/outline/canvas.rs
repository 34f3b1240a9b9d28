//! A canvas's nodes and edges. They are paged as one list, nodes first.

use notes::canvas::{Canvas, Item};
use protocol::text::shorten;
use protocol::{Error, Page, Result, Revision, VaultPath, json_chars};
use serde::Serialize;
use serde_json::{Map, Value};

const TEXT_CHARS: usize = 400;
/// Plugins may add any number of keys, of any size.
const ITEM_CHARS: usize = 6_000;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CanvasOutline {
    path: VaultPath,
    revision: Revision,
    nodes: Vec<Map<String, Value>>,
    edges: Vec<Map<String, Value>>,
    next_offset: Option<usize>,
}

pub fn outline(
    path: VaultPath,
    revision: Revision,
    text: &str,
    page: Page,
) -> Result<CanvasOutline> {
    let invalid = |why| {
        Error::invalid(format!(
            "\"{path}\" is not a valid canvas: {why}. Use read to see its text."
        ))
    };
    let Canvas { nodes, edges } = Canvas::parse(text).map_err(invalid)?;
    let nodes_left = nodes.len().saturating_sub(page.offset);
    let page = page.beside(&(&path, revision));
    let (mut nodes, next_offset) =
        page.cut_with(nodes.into_iter().chain(edges), |item| Some(shown(item)));
    let edges = nodes.split_off(nodes_left.min(nodes.len()));
    Ok(CanvasOutline {
        path,
        revision,
        nodes,
        edges,
        next_offset,
    })
}

fn shown(Item(mut fields): Item) -> Map<String, Value> {
    let mut room = ITEM_CHARS;
    fields.retain(|key, value| {
        if let Value::String(text) = value {
            *text = shorten(text, TEXT_CHARS).into_owned();
        }
        room.checked_sub(json_chars(&(key, value)))
            .map(|left| room = left)
            .is_some()
    });
    fields
}
