//! What Obsidian sees in notes: outlines, links, tags and faults.

use client::Request;
use protocol::{Findings, Links, Outline, Properties, Tags, VaultPath};
use serde_json::{Map, Value};

use crate::output::{BAD, CAUTION, FAINT, Line, NAME, STRONG, remark, say};
use crate::{Context, Exit, Problem, Result, lookup, words};

pub async fn outline(context: &Context, path: &str) -> Result<()> {
    let path = lookup::note(context, path).await?;
    let request = lookup::at("outline", &path);
    match protocol::FileKind::of_name(&path) {
        protocol::FileKind::Pdf => return super::documents::outline_pdf(context, request).await,
        protocol::FileKind::Canvas => {
            return super::documents::outline_canvas(context, request).await;
        }
        _ => {}
    }
    let outline: Outline = context.list(request, "headings", None).await?;
    context.show(&outline, |outline| {
        say(Line::styled(NAME, &outline.path))?;
        say_properties(&outline.properties)?;
        for heading in &outline.headings {
            let level = usize::from(heading.level);
            let marks = format!(
                "{}{} ",
                "  ".repeat(level.saturating_sub(1)),
                "#".repeat(level)
            );
            say(Line::styled(FAINT, marks).and_styled(STRONG, &heading.text))?;
        }
        for (label, mark, names) in [
            ("Tags:", '#', &outline.tags),
            ("Blocks:", '^', &outline.blocks),
        ] {
            if !names.is_empty() {
                say(names.iter().fold(Line::styled(FAINT, label), |line, name| {
                    line.and(format!(" {mark}{name}"))
                }))?;
            }
        }
        Ok(())
    })
}

pub async fn show_properties(context: &Context, path: &str) -> Result<()> {
    let outline: Outline = context.command(&lookup::at("outline", path)).await?;
    context.show(&outline.properties, |properties| {
        if properties.is_empty() {
            remark("This note has no properties.");
        }
        say_properties(properties)
    })
}

pub async fn properties_in_use(context: &Context, folder: Option<String>) -> Result<()> {
    let found: Properties = context
        .list(
            Request::new("properties").with("path", folder),
            "properties",
            None,
        )
        .await?;
    context.show_each(
        &found,
        &found.properties,
        "No note has properties.",
        |property| {
            say(Line::styled(
                FAINT,
                format!("{:>6}  {:<10} ", property.count, property.kind),
            )
            .and(&property.name))
        },
    )
}

fn say_properties(properties: &Map<String, Value>) -> Result<()> {
    fn plain(value: &Value) -> String {
        match value {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(", "),
            other => other.to_string(),
        }
    }
    properties.iter().try_for_each(|(name, value)| {
        say(Line::styled(FAINT, format!("{name}: ")).and(plain(value)))
    })
}

pub async fn links(context: &Context, path: &str, inward: bool) -> Result<()> {
    let path = lookup::note(context, path).await?;
    let request = lookup::at("links", &path).with("direction", inward.then_some("in"));
    let found: Links = context.list(request, "links", None).await?;
    let none = if inward {
        "No note links here."
    } else {
        "This note has no links."
    };
    context.show_each(&found, &found.links, none, |link| {
        let other_end = match &link.target {
            _ if inward => Line::styled(NAME, &link.source),
            Some(target) => Line::styled(NAME, target),
            None => Line::styled(BAD, "(no such note)"),
        };
        say(other_end.and("  ").and(&link.text))
    })
}

pub async fn tags(context: &Context, path: Option<String>) -> Result<()> {
    let found: Tags = context
        .list(within(context, "tags", path).await?, "tags", None)
        .await?;
    context.show_each(&found, &found.tags, "There are no tags.", |tag| {
        say(Line::styled(FAINT, format!("{:>6}  ", tag.count)).and(format!("#{}", tag.tag)))
    })
}

pub async fn check(context: &Context, path: Option<String>, attachments: bool) -> Result<()> {
    let request = within(context, "check", path)
        .await?
        .with("attachments", attachments.then_some(true));
    let found: Findings = context.list(request, "findings", None).await?;
    let mut last = None;
    context.show_each(&found, &found.findings, "Nothing is wrong.", |finding| {
        name_once(&mut last, &finding.path)?;
        say(
            Line::styled(CAUTION, format!("  {}: ", finding.kind.replace('_', " ")))
                .and(&finding.detail),
        )
    })?;
    if found.findings.is_empty() {
        return Ok(());
    }
    if !context.json {
        remark(format!(
            "{}.",
            words::count(found.findings.len(), "finding")
        ));
    }
    Err(Problem::Reported(Exit::Failed))
}

async fn within(context: &Context, action: &str, path: Option<String>) -> Result<Request> {
    Ok(Request::new(action).with("path", lookup::scope(context, path).await?))
}

/// Heads a stretch of lines about one note.
fn name_once(last: &mut Option<VaultPath>, path: &VaultPath) -> Result<()> {
    if last.replace(path.clone()).as_ref() == Some(path) {
        Ok(())
    } else {
        say(Line::styled(NAME, path))
    }
}
