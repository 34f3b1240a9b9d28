//! Folders, moves and the trash.

use clap::Args;
use client::Request;
use protocol::{Entries, TrashEntry, VaultPath, text};

use super::{Expected, change};
use crate::lookup::{self, Found};
use crate::output::{FAINT, Line, say};
use crate::{Context, Problem, Result, words};

pub async fn make_folder(context: &Context, folder: &str) -> Result<()> {
    let folder = &lookup::in_vault(context, folder).await?;
    let is_there = lookup::exactly(context, folder).await? == Found::Folder;
    change(context, &lookup::at("mkdir", folder), |_, path| {
        if is_there {
            format!("{path}/ is there already")
        } else {
            format!("Created {path}/")
        }
    })
    .await
}

#[derive(Args)]
pub struct Move {
    /// The note, attachment or folder, relative to the vault
    path: String,
    /// Its new path, or a folder to move it into
    destination: String,
    /// Leave the links to it as they are, even if that breaks them
    #[arg(long)]
    keep_links: bool,
    #[command(flatten)]
    expected: Expected,
}

impl Move {
    pub async fn run(self, context: &Context) -> Result<()> {
        let (path, found) = lookup::existing(context, &self.path).await?;
        if found == Found::Folder && self.keep_links {
            return Err(Problem::bad_input(
                "a folder moves only with its links. Leave out --keep-links.",
            ));
        }
        let source = VaultPath::parse(&path)?;
        let is_bare = !self.path.ends_with(source.name());
        let request = lookup::at("move", &path)
            .with(
                "destination",
                destination(context, &source, found, &self.destination, is_bare).await?,
            )
            .with("revision", self.expected.revision.or(found.revision()))
            .with("updateLinks", !self.keep_links);
        change(context, &request, |moved, destination| {
            let links = match (
                moved.updated.unwrap_or_default(),
                moved.referrers.unwrap_or_default(),
            ) {
                (0, left @ 1..) if self.keep_links => {
                    format!("; links in {} were left", words::count(left, "note"))
                }
                (0, _) => String::new(),
                (updated, _) => format!(
                    ", and updated the links in {}",
                    words::count(updated, "note")
                ),
            };
            format!("Moved {source} to {destination}{links}")
        })
        .await
    }
}

/// As with mv(1), a folder takes the source in. A note stays a note where `.md` was left out.
async fn destination(
    context: &Context,
    source: &VaultPath,
    found: Found,
    typed: &str,
    bare: bool,
) -> Result<String> {
    let target = VaultPath::parse(
        &lookup::in_vault(
            context,
            if typed == "." || typed == "/" {
                ""
            } else {
                typed
            },
        )
        .await?,
    )?;
    let names_a_folder = typed.ends_with('/') && found != Found::Folder;
    if names_a_folder || lookup::exactly(context, target.as_str()).await? == Found::Folder {
        return Ok(target.join(source.name())?.into());
    }
    let is_note = found != Found::Folder && source.is_markdown();
    let lacks_ending = is_note && !target.is_markdown() && (bare || !target.name().contains('.'));
    Ok(if lacks_ending {
        format!("{target}.md")
    } else {
        target.into()
    })
}

#[derive(Args)]
pub struct Remove {
    /// Files or empty folders, relative to the vault. Several go together, or not at all
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<String>,
    #[command(flatten)]
    expected: Expected,
}

impl Remove {
    pub async fn run(self, context: &Context) -> Result<()> {
        if self.paths.len() > 1 && self.expected.revision.is_some() {
            return Err(Problem::bad_input(
                "--revision fits one file. Remove them one at a time, or use batch.",
            ));
        }
        let mut actions = Vec::new();
        for typed in &self.paths {
            let (path, found) = lookup::existing(context, typed).await?;
            let revision = self.expected.revision.clone().or(found.revision());
            actions.push(lookup::at("delete", &path).with("revision", revision));
        }
        if let [only] = actions.as_slice() {
            return change(context, only, |_, path| match only.text("revision") {
                Some(_) => {
                    format!("Moved {path} to the trash. `jarvis-vault undo` brings it back.")
                }
                None => format!("Removed the empty folder {path}/"),
            })
            .await;
        }
        let done = format!(
            "Removed {}. `jarvis-vault undo` brings them back.",
            words::count(actions.len(), "item")
        );
        change(
            context,
            &Request::new("batch").with("actions", actions),
            |_, _| done,
        )
        .await
    }
}

pub async fn show_trash(context: &Context) -> Result<()> {
    let trash = trash(context).await?;
    context.show_each(&trash, &trash.entries, "The trash is empty.", |entry| {
        let facts = format!(
            "  {}  {:>9}  ",
            words::minute(entry.deleted_at),
            words::size(entry.bytes)
        );
        say(Line::from(&entry.trash_id)
            .and_styled(FAINT, facts)
            .and(&entry.path))
    })
}

pub async fn restore(context: &Context, typed: &str, destination: Option<String>) -> Result<()> {
    let entries = trash(context).await?.entries;
    let newest_at = |path: &str| {
        entries
            .iter()
            .find(|entry| text::nfc(entry.path.as_str()) == text::nfc(path))
    };
    let trash_id = match newest_at(typed).or_else(|| newest_at(&format!("{typed}.md"))) {
        Some(entry) => entry.trash_id.clone(),
        None => words::complete_id(
            typed,
            entries.iter().map(|entry| &*entry.trash_id),
            "deleted file",
            "trash",
        )?,
    };
    let request = Request::new("restore")
        .with("trashId", trash_id)
        .with("destination", destination);
    change(context, &request, |_, path| format!("Restored {path}")).await
}

async fn trash(context: &Context) -> Result<Entries<TrashEntry>> {
    context.list(Request::new("trash"), "entries", None).await
}
