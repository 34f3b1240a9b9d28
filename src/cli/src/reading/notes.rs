//! What Obsidian sees in notes: outlines, links, tags and faults.

use itertools::Itertools;
use protocol::calls::{Check, Direction, GetOutline, ListLinks, ListProperties, ListTags};
use protocol::{AnyOutline, Outline, VaultPath, limits};
use serde_json::{Map, Value};

use super::documents::{say_canvas_outline, say_pdf_outline};
use crate::output::{BAD, CAUTION, FAINT, Line, NAME, STRONG, remark, say};
use crate::{Context, Exit, Problem, Result, lookup, words};

pub async fn outline(context: &Context, typed: &str) -> Result<()> {
    let mut call = GetOutline::new(lookup::note_path(context, typed).await?);
    call.limit = Some(limits::PAGE_ENTRIES as u64);
    let mut whole = context.send(call.clone()).await?;
    while let Some(offset) = take_next_offset(&mut whole) {
        call.offset = Some(offset as u64);
        add_page(&mut whole, context.send(call.clone()).await?);
    }
    context.show(&whole, |outline| match outline {
        AnyOutline::Note(outline) => say_note_outline(outline),
        AnyOutline::Canvas(outline) => say_canvas_outline(outline),
        AnyOutline::Pdf(outline) => say_pdf_outline(outline),
    })
}

fn take_next_offset(outline: &mut AnyOutline) -> Option<usize> {
    match outline {
        AnyOutline::Note(outline) => outline.next_offset.take(),
        AnyOutline::Canvas(outline) => outline.next_offset.take(),
        AnyOutline::Pdf(outline) => outline.next_offset.take(),
    }
}

fn add_page(whole: &mut AnyOutline, page: AnyOutline) {
    match (whole, page) {
        (AnyOutline::Note(whole), AnyOutline::Note(page)) => {
            whole.headings.extend(page.headings);
            whole.next_offset = page.next_offset;
        }
        (AnyOutline::Canvas(whole), AnyOutline::Canvas(page)) => {
            whole.nodes.extend(page.nodes);
            whole.edges.extend(page.edges);
            whole.next_offset = page.next_offset;
        }
        (AnyOutline::Pdf(whole), AnyOutline::Pdf(page)) => {
            if let Some(annotations) = &mut whole.annotations {
                annotations.extend(page.annotations.unwrap_or_default());
            }
            whole.headings.extend(page.headings);
            whole.next_offset = page.next_offset;
        }
        // The name has come to mean another file. What was read of the first file is shown.
        _ => {}
    }
}

fn say_note_outline(outline: &Outline) -> Result<()> {
    say(Line::styled(NAME, &outline.path))?;
    say_properties(&outline.properties)?;
    for heading in &outline.headings {
        let level = usize::from(heading.level);
        let indent = "  ".repeat(level.saturating_sub(1));
        let marks = "#".repeat(level);
        say(Line::styled(FAINT, format!("{indent}{marks} ")).and_styled(STRONG, &heading.text))?;
    }
    say_names("Tags:", '#', &outline.tags)?;
    say_names("Blocks:", '^', &outline.blocks)
}

fn say_names(label: &str, mark: char, names: &[String]) -> Result<()> {
    if names.is_empty() {
        return Ok(());
    }
    let mut line = Line::styled(FAINT, label);
    for name in names {
        line = line.and(format!(" {mark}{name}"));
    }
    say(line)
}

pub async fn show_properties(context: &Context, path: VaultPath) -> Result<()> {
    let AnyOutline::Note(outline) = context.send(GetOutline::new(path.clone())).await? else {
        return Err(Problem::bad_input(format!(
            "\"{path}\" is not a Markdown note, so it has no properties."
        )));
    };
    context.show(&outline.properties, |properties| {
        if properties.is_empty() {
            remark("This note has no properties.");
        }
        say_properties(properties)
    })
}

pub async fn properties_in_use(context: &Context, folder: VaultPath) -> Result<()> {
    let call = ListProperties {
        path: folder,
        ..ListProperties::default()
    };
    let found = context.list(call, None).await?;
    context.show_each(
        &found,
        found.properties.as_deref().unwrap_or_default(),
        "No note has properties.",
        |property| {
            let facts = format!("{:>6}  {:<10} ", property.count, property.kind);
            say(Line::styled(FAINT, facts).and(&property.name))
        },
    )
}

pub async fn values_in_use(context: &Context, scope: VaultPath, name: String) -> Result<()> {
    let mut call = ListProperties {
        path: scope,
        name: Some(name),
        limit: Some(limits::PAGE_ENTRIES as u64),
        ..ListProperties::default()
    };
    let mut whole = context.send(call.clone()).await?;
    while let Some(offset) = whole.next_offset {
        call.offset = Some(offset as u64);
        let page = context.send(call.clone()).await?;
        let values = whole.values.get_or_insert_default();
        values.extend(page.values.unwrap_or_default());
        whole.next_offset = page.next_offset;
    }
    let values = whole.values.as_deref().unwrap_or_default();
    context.show_each(&whole, values, "No note has a value for it.", |entry| {
        say(Line::styled(FAINT, format!("{:>6}  ", entry.count)).and(plain(&entry.value)))
    })
}

fn say_properties(properties: &Map<String, Value>) -> Result<()> {
    for (name, value) in properties {
        say(Line::styled(FAINT, format!("{name}: ")).and(plain(value)))?;
    }
    Ok(())
}

/// A property's value without JSON's quotes and brackets.
fn plain(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(plain).join(", "),
        other => other.to_string(),
    }
}

pub async fn links(context: &Context, typed: &str, direction: Direction) -> Result<()> {
    let mut call = ListLinks::new(lookup::note_path(context, typed).await?);
    call.direction = direction;
    let if_none = match direction {
        Direction::Out => "This note has no links.",
        Direction::In => "No note links here.",
        Direction::Unlinked => "No note mentions it without a link.",
    };
    let found = context.list(call, None).await?;
    context.show_each(&found, &found.links, if_none, |link| {
        let other_end = match &link.target {
            _ if direction != Direction::Out => Line::styled(NAME, &link.source),
            Some(target) => Line::styled(NAME, target),
            None => Line::styled(BAD, "(no such note)"),
        };
        let text = match &link.line {
            Some(line) if direction == Direction::Unlinked => line.trim(),
            _ => &link.text,
        };
        say(other_end.and("  ").and(text))
    })
}

pub async fn tags(context: &Context, typed: Option<String>) -> Result<()> {
    let call = ListTags {
        path: lookup::scope(context, typed).await?,
        ..ListTags::default()
    };
    let found = context.list(call, None).await?;
    context.show_each(&found, &found.tags, "There are no tags.", |tag| {
        say(Line::styled(FAINT, format!("{:>6}  ", tag.count)).and(format!("#{}", tag.tag)))
    })
}

pub async fn check(
    context: &Context,
    typed: Option<String>,
    attachments: bool,
    kind: Option<String>,
) -> Result<()> {
    let call = Check {
        path: lookup::scope(context, typed).await?,
        attachments,
        kind,
        ..Check::default()
    };
    let found = context.list(call, None).await?;
    let mut heads = NoteHeads::default();
    context.show_each(&found, &found.findings, "Nothing is wrong.", |finding| {
        heads.say_if_new(&finding.path)?;
        let kind = finding.kind.to_string().replace('_', " ");
        say(Line::styled(CAUTION, format!("  {kind}: ")).and(&finding.detail))?;
        match finding.near.as_deref() {
            Some([nearest, ..]) => say(Line::styled(FAINT, format!("    Is it {nearest}?"))),
            _ => Ok(()),
        }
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

/// Heads each stretch of lines about one note with the note's path.
#[derive(Default)]
pub struct NoteHeads {
    last: Option<VaultPath>,
}

impl NoteHeads {
    pub fn say_if_new(&mut self, path: &VaultPath) -> Result<()> {
        if self.last.as_ref() == Some(path) {
            return Ok(());
        }
        self.last = Some(path.clone());
        say(Line::styled(NAME, path))
    }
}
