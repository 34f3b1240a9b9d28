//! `cat` of a PDF, and `outline` of a PDF or a canvas.

use client::Request;
use protocol::{limits, text};
use serde_json::{Value, json};

use crate::output::{self, FAINT, Line, NAME, STRONG, say};
use crate::{Context, Result};

pub async fn show_pdf_text(context: &Context, request: Request) -> Result<()> {
    let request = request.with("limit", limits::READ_BYTES);
    let mut whole: Value = context.command(&request).await?;
    let mut content = string(&whole, "content").to_owned();
    let mut next = whole["nextOffset"].take();
    while !next.is_null() {
        let rest = request
            .clone()
            .with("offset", &next)
            .with("revision", &whole["revision"]);
        let mut part: Value = context.command(&rest).await?;
        content.push_str(string(&part, "content"));
        next = part["nextOffset"].take();
    }
    if context.json {
        (whole["content"], whole["complete"]) = (json!(content), json!(true));
        return output::json(&whole);
    }
    output::bytes(text::printable(&content).as_bytes())
}

pub async fn outline_pdf(context: &Context, request: Request) -> Result<()> {
    let outline: Value = context.list(request, "headings", None).await?;
    context.show(&outline, |outline| {
        say(Line::styled(NAME, string(outline, "path"))
            .and_styled(FAINT, format!("  pages: {}", outline["pages"])))?;
        list(outline, "headings").try_for_each(|heading| {
            let indent = "  ".repeat(heading["level"].as_u64().unwrap_or(1) as usize);
            let page = Line::styled(FAINT, format!("{:>5}{indent}", heading["page"].to_string()));
            say(page.and_styled(STRONG, string(heading, "text")))
        })
    })
}

pub async fn outline_canvas(context: &Context, request: Request) -> Result<()> {
    let mut outline: Value = context.list(request.clone(), "nodes", None).await?;
    outline["edges"] = context.list::<Value>(request, "edges", None).await?["edges"].take();
    context.show(&outline, |outline| {
        say(Line::styled(NAME, string(outline, "path")))?;
        for node in list(outline, "nodes") {
            say(Line::styled(FAINT, format!("{:6}", string(node, "type"))).and(first_line(node)))?;
        }
        list(outline, "edges").try_for_each(|edge| {
            let end = |key| {
                list(outline, "nodes")
                    .find(|node| node["id"] == edge[key])
                    .map_or("?", first_line)
            };
            let ends = Line::styled(FAINT, "arrow ").and(format!(
                "{} → {}",
                end("fromNode"),
                end("toNode")
            ));
            say(ends.and_styled(FAINT, format!("  {}", first_line(edge)).trim_end()))
        })
    })
}

fn first_line(item: &Value) -> &str {
    let wording = ["text", "file", "url", "label"]
        .into_iter()
        .find_map(|key| item[key].as_str());
    wording
        .and_then(|wording| wording.lines().next())
        .unwrap_or_default()
}

fn string<'a>(object: &'a Value, key: &str) -> &'a str {
    object[key].as_str().unwrap_or_default()
}

fn list<'a>(object: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> {
    object[key].as_array().into_iter().flatten()
}
