//! Changing the text of one note.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use clap::{ArgGroup, Args};
use protocol::{Appended, Changed, Encoding, FilePath, VaultPath, Written, calls, limits};
use serde_json::{Value, json};

use super::many::{self, Many};
use super::properties::assignment;
use super::{Expected, change};
use crate::interrupt::until_interrupted;
use crate::lookup::{self, Occupant};
use crate::output::say;
use crate::{Context, Problem, Result, editor, input, reading, words};

#[derive(Args)]
pub struct Write {
    /// Relative to the vault. Missing folders are made
    path: String,
    /// The whole content [default: standard input, text or binary]
    #[arg(allow_hyphen_values = true, value_parser = input::not_an_option)]
    text: Option<String>,
    /// Give the note a property. A JSON number, boolean or list keeps its type
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(String, Value)>,
    #[command(flatten)]
    expected: Expected,
}

impl Write {
    pub async fn run(self, context: &Context) -> Result<()> {
        let mut path = lookup::in_vault(context, &self.path).await?;
        // The file is looked up first, so that an edit made while the input arrives is a conflict.
        let mut occupant = lookup::exactly(context, &path).await?;
        let lacks_extension =
            !path.ends_with('/') && VaultPath::parse(&path)?.extension().is_none();
        if occupant == Occupant::Nothing && lacks_extension {
            path.push_str(".md");
            occupant = lookup::exactly(context, &path).await?;
        }

        let mut call = calls::Write::new(path.parse::<FilePath>()?);
        call.revision = self.expected.or(occupant.revision());
        call.set = self.set.into_iter().collect();
        let bytes = input::bytes(self.text, limits::CONTENT_BYTES).await?;
        match String::from_utf8(bytes) {
            Ok(text) => call.content = Some(text),
            Err(binary) => {
                call.content = Some(STANDARD.encode(binary.as_bytes()));
                call.encoding = Encoding::Base64;
            }
        }
        let verb = if occupant == Occupant::Nothing {
            "Created"
        } else {
            "Replaced"
        };
        change(context, call, |written| {
            let size = words::size(written.done.bytes as u64);
            format!("{verb} {} ({size})", written.done.path)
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
    /// Add this as an item of the list, with that list's marker
    #[arg(long = "item", value_name = "TEXT", conflicts_with = "text")]
    items: Vec<String>,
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
        let path = lookup::note(context, &self.path).await?.parse()?;
        let create = input::switch(self.create, self.no_create);
        if !self.items.is_empty() {
            let call = calls::AppendItems {
                path,
                items: self.items,
                heading: self.heading,
                create,
            };
            return change(context, call, |changed| added(&changed.done)).await;
        }
        let call = calls::Append {
            path,
            content: input::note_text(self.text).await?,
            heading: self.heading,
            create,
        };
        change(context, call, |changed| added(&changed.done)).await
    }
}

pub fn added(appended: &Appended) -> String {
    let path = &appended.written.path;
    if appended.created {
        format!("Created {path}")
    } else {
        format!("Added to {path}")
    }
}

#[derive(Args)]
#[command(group = ArgGroup::new("target").args(["find", "heading", "block"]))]
pub struct Edit {
    /// The note, relative to the vault
    #[arg(required_unless_present = "query")]
    path: Option<String>,
    #[command(flatten)]
    many: Many,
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
        let has_target = self.find.is_some() || self.heading.is_some() || self.block.is_some();
        if !has_target && (self.many.is_asked() || context.is_preview) {
            return Err(Problem::bad_input(
                "--query and --preview need --find, --heading or --block.",
            ));
        }
        let typed = self.path.as_deref();
        if self.many.is_asked() {
            let call = calls::EditNote::new(many::any_note(), vec![self.edit().await?]);
            return self.many.change(context, typed, &call, "Edited").await;
        }
        let note = lookup::file(context, typed.unwrap_or_default()).await?;
        let revision = self.expected.or(Some(note.revision));
        if !has_target {
            return until_interrupted(in_editor(context, note.path, revision)).await;
        }
        let call = calls::EditNote {
            path: note.path.into(),
            revision,
            edits: vec![self.edit().await?],
        };
        change(context, call, edited).await
    }

    async fn edit(&self) -> Result<calls::Edit> {
        let replace = match &self.replace {
            Some(given) => given.clone(),
            None => input::note_text(None).await?,
        };
        Ok(calls::Edit {
            find: self.find.clone(),
            heading: self.heading.clone(),
            block: self.block.clone(),
            replace,
            all: Some(self.all),
        })
    }
}

async fn in_editor(context: &Context, path: VaultPath, revision: Option<String>) -> Result<()> {
    let note = reading::whole_text(context, &path).await?;
    note.revision.check(&note.path, revision.as_deref())?;
    let revised = editor::revise(&note.content).await?;
    if revised == note.content {
        let unchanged = json!({"path": note.path, "revision": note.revision});
        return context.show(&unchanged, |_| say("Nothing changed."));
    }
    let call = calls::Write {
        content: Some(revised.clone()),
        revision,
        ..calls::Write::new(path)
    };
    let outcome = change(context, call, edited).await;
    if outcome.is_err() {
        editor::rescue(&revised);
    }
    outcome
}

fn edited(changed: &Changed<Written>) -> String {
    format!("Edited {}", changed.done.path)
}
