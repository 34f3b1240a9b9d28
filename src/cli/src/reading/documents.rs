//! `cat` of a document, and `outline` of a document or a canvas.

use protocol::calls::Read;
use protocol::{CanvasOutline, PdfOutline, limits, text};
use serde_json::{Map, Value};

use crate::output::{self, FAINT, Line, NAME, STRONG, say};
use crate::{Context, Result};

/// A node or an edge of a canvas.
type Item = Map<String, Value>;

pub async fn show_pdf_text(context: &Context, mut call: Read) -> Result<()> {
    call.limit = Some(limits::READ_BYTES as u64);
    let mut whole = context.send(call.clone()).await?;
    call.revision = Some(whole.page.revision.to_string());
    while let Some(offset) = whole.page.next_offset {
        call.offset = Some(offset);
        let more = context.send(call.clone()).await?.page;
        whole.page.content.push_str(&more.content);
        whole.page.next_offset = more.next_offset;
    }
    whole.page.complete = true;
    if context.json {
        return output::json(&whole);
    }
    output::bytes(text::printable(&whole.page.content).as_bytes())
}

pub fn say_pdf_outline(outline: &PdfOutline) -> Result<()> {
    let mut title = Line::styled(NAME, &outline.path);
    if let Some(pages) = outline.pages {
        title = title.and_styled(FAINT, format!("  pages: {pages}"));
    }
    say(title)?;
    for bookmark in &outline.headings {
        let indent = "  ".repeat(bookmark.heading.level.into());
        let number = bookmark.page.map(|page| format!("{page:>5}"));
        let page = Line::styled(FAINT, number.unwrap_or_default() + &indent);
        say(page.and_styled(STRONG, &bookmark.heading.text))?;
    }
    for annotation in outline.annotations.iter().flatten() {
        let mut line = Line::styled(FAINT, format!("{:>5}", annotation.page));
        if !annotation.text.is_empty() {
            line = line.and(format!("  “{}”", annotation.text));
        }
        if let Some(comment) = &annotation.comment {
            line = line.and_styled(FAINT, format!("  {}", comment.replace('\n', " ")));
        }
        say(line)?;
    }
    Ok(())
}

pub fn say_canvas_outline(outline: &CanvasOutline) -> Result<()> {
    say(Line::styled(NAME, &outline.path))?;
    for node in &outline.nodes {
        let kind = node.get("type").and_then(Value::as_str).unwrap_or_default();
        say(Line::styled(FAINT, format!("{kind:6}")).and(first_line(node)))?;
    }
    for edge in &outline.edges {
        let end = |key: &str| {
            let node = outline
                .nodes
                .iter()
                .find(|node| node.get("id") == edge.get(key));
            node.map_or("?", first_line)
        };
        let ends = format!("{} → {}", end("fromNode"), end("toNode"));
        let label = format!("  {}", first_line(edge));
        say(Line::styled(FAINT, "arrow ")
            .and(ends)
            .and_styled(FAINT, label.trim_end()))?;
    }
    Ok(())
}

fn first_line(item: &Item) -> &str {
    let wording = ["text", "file", "url", "label"]
        .into_iter()
        .find_map(|key| item.get(key)?.as_str());
    wording
        .and_then(|wording| wording.lines().next())
        .unwrap_or_default()
}
