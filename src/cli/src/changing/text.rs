//! Changing the text of one note.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use clap::{ArgGroup, Args};
use client::{Changed, Request};
use protocol::{self, Encoding, VaultPath, limits};

use super::{Expected, change};
use crate::interrupt::until_interrupted;
use crate::lookup::{self, Found};
use crate::output::say;
use crate::{Context, Result, editor, input, reading, words};

#[derive(Args)]
pub struct Write {
    /// Relative to the vault. Missing folders are made
    path: String,
    /// The whole content [default: standard input, text or binary]
    #[arg(allow_hyphen_values = true, value_parser = input::not_an_option)]
    text: Option<String>,
    #[command(flatten)]
    expected: Expected,
}

impl Write {
    pub async fn run(self, context: &Context) -> Result<()> {
        let mut path = lookup::in_vault(context, &self.path).await?;
        // Looked up first, so that an edit made while the input arrives is a conflict.
        let mut found = lookup::exactly(context, &path).await?;
        if found == Found::Nothing
            && !path.ends_with('/')
            && VaultPath::parse(&path)?.extension().is_none()
        {
            path.push_str(".md");
            found = lookup::exactly(context, &path).await?;
        }
        let (content, encoding) =
            match String::from_utf8(input::bytes(self.text, limits::CONTENT_BYTES).await?) {
                Ok(text) => (text, None),
                Err(binary) => (STANDARD.encode(binary.as_bytes()), Some(Encoding::Base64)),
            };
        let revision = self.expected.revision.or(found.revision());
        let request = lookup::at("write", &path)
            .with("content", content)
            .with("encoding", encoding)
            .with("revision", revision);
        change(context, &request, |changed, path| {
            let verb = if found == Found::Nothing {
                "Created"
            } else {
                "Replaced"
            };
            format!(
                "{verb} {path} ({})",
                words::size(changed.bytes.unwrap_or_default())
            )
        })
        .await
    }
}

#[derive(Args)]
pub struct Append {
    /// The note, relative to the vault. A missing one is created, unless another has a near name
    path: String,
    /// It starts on a new line [default: standard input]
    #[arg(allow_hyphen_values = true, value_parser = input::not_an_option)]
    text: Option<String>,
    /// Add to this section: a heading's text, or Parent#Child
    #[arg(long, value_name = "TEXT")]
    heading: Option<String>,
    /// Make the note even if another has a near name
    #[arg(long, conflicts_with = "no_create")]
    create: bool,
    /// Fail if the note is missing
    #[arg(long)]
    no_create: bool,
}

impl Append {
    pub async fn run(self, context: &Context) -> Result<()> {
        let path = lookup::note(context, &self.path).await?;
        let create = (self.create || self.no_create).then_some(self.create);
        let request = lookup::at("append", &path)
            .with("content", input::note_text(self.text).await?)
            .with("heading", self.heading)
            .with("create", create);
        change(context, &request, added).await
    }
}

pub fn added(changed: &Changed, path: &str) -> String {
    if changed.created == Some(true) {
        format!("Created {path}")
    } else {
        format!("Added to {path}")
    }
}

#[derive(Args)]
#[command(group = ArgGroup::new("target").args(["find", "heading", "block"]))]
pub struct Edit {
    /// The note, relative to the vault
    path: String,
    /// Replace this exact text, which must occur once below the properties
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    find: Option<String>,
    /// Replace what is under this heading: its text, or Parent#Child
    #[arg(long, value_name = "TEXT")]
    heading: Option<String>,
    /// Replace the block that ends in ^ID
    #[arg(long, value_name = "ID")]
    block: Option<String>,
    /// The new text [default: standard input]
    #[arg(
        long,
        value_name = "TEXT",
        requires = "target",
        allow_hyphen_values = true
    )]
    replace: Option<String>,
    /// Replace every occurrence of --find
    #[arg(long, requires = "find", conflicts_with_all = ["heading", "block"])]
    all: bool,
    #[command(flatten)]
    expected: Expected,
}

impl Edit {
    pub async fn run(self, context: &Context) -> Result<()> {
        let Self {
            path,
            find,
            heading,
            block,
            replace,
            all,
            expected,
        } = self;
        let (path, current) = lookup::file(context, &path).await?;
        let request =
            lookup::at("edit", &path).with("revision", expected.revision.or(Some(current)));
        if find.is_none() && heading.is_none() && block.is_none() {
            return until_interrupted(in_editor(context, &path, request)).await;
        }
        let replace = match replace {
            Some(given) => given,
            None => input::note_text(None).await?,
        };
        let edits = serde_json::json!([{"find": find, "heading": heading, "block": block, "replace": replace, "all": all}]);
        change(context, &request.with("edits", edits), edited).await
    }
}

async fn in_editor(context: &Context, path: &str, request: Request) -> Result<()> {
    let note = reading::whole_text(context, path).await?;
    note.revision.check(&note.path, request.text("revision"))?;
    let revised = editor::revise(&note.content).await?;
    if revised == note.content {
        let unchanged = Changed {
            revision: Some(note.revision),
            path: Some(note.path),
            ..Changed::default()
        };
        return context.show(&unchanged, |_| say("Nothing changed."));
    }
    let write = request
        .with("action", "write")
        .with("content", revised.clone());
    change(context, &write, edited)
        .await
        .inspect_err(|_| editor::rescue(&revised))
}

fn edited(_: &Changed, path: &str) -> String {
    format!("Edited {path}")
}
