//! Folders, moves and the trash.

use clap::Args;
use protocol::calls::{self, Envelope};
use protocol::{Changed, Entries, EntryPath, Moved, TrashEntry, VaultPath, text};

use super::many::{self, Many};
use super::{Expected, change};
use crate::lookup::{self, Occupant};
use crate::output::{FAINT, Line, say};
use crate::{Context, Problem, Result, words};

pub async fn make_folder(context: &Context, typed: &str) -> Result<()> {
    let folder = lookup::in_vault(context, typed).await?;
    let is_there = lookup::exactly(context, &folder).await? == Occupant::Folder;
    let call = calls::MakeFolder {
        path: folder.parse()?,
    };
    change(context, call, |made| {
        if is_there {
            format!("{}/ is there already", made.done.path)
        } else {
            format!("Created {}/", made.done.path)
        }
    })
    .await
}

#[derive(Args)]
pub struct Move {
    /// The note, attachment or folder, relative to the vault
    path: String,
    /// Its new path, or a folder to move it into. With --query, a single path is this folder
    #[arg(required_unless_present = "query")]
    destination: Option<String>,
    #[command(flatten)]
    many: Many,
    /// Leave the links to it as they are, even if that breaks them
    #[arg(long)]
    keep_links: bool,
    /// Move only this section to a new note, and leave a link in its place
    #[arg(long, conflicts_with_all = ["merge", "query"])]
    heading: Option<String>,
    /// Add the note's text and properties to the note DESTINATION, and put it in the trash
    #[arg(long, conflicts_with = "query")]
    merge: bool,
    #[command(flatten)]
    expected: Expected,
}

impl Move {
    pub async fn run(self, context: &Context) -> Result<()> {
        if self.many.is_asked() {
            return self.move_many(context).await;
        }
        let located = lookup::existing(context, &self.path).await?;
        let is_folder = located.occupant == Occupant::Folder;
        if is_folder && self.keep_links {
            return Err(Problem::bad_input(
                "a folder moves only with its links. Leave out --keep-links.",
            ));
        }
        let source = VaultPath::parse(&located.path)?;
        let typed = self.destination.as_deref().unwrap_or_default();
        let destination = if self.merge {
            lookup::note(context, typed).await?
        } else if self.heading.is_some() {
            lookup::in_vault(context, typed).await?
        } else {
            self.destination(context, &source, is_folder).await?
        };
        let call = calls::Move {
            path: located.path.parse()?,
            destination: destination.parse()?,
            revision: self.expected.or(located.occupant.revision()),
            heading: self.heading.clone(),
            merge: self.merge,
            update_links: Some(!self.keep_links),
        };
        change(context, call, |moved| {
            let what = match &self.heading {
                Some(heading) => format!("Moved \"{heading}\" from {source} to"),
                None if self.merge => format!("Merged {source} into"),
                None => format!("Moved {source} to"),
            };
            format!("{what} {}{}", moved.done.path, self.about_links(moved))
        })
        .await
    }

    async fn move_many(&self, context: &Context) -> Result<()> {
        let (folder, destination) = match &self.destination {
            Some(destination) => (Some(self.path.as_str()), destination),
            None => (None, &self.path),
        };
        let destination: EntryPath = lookup::in_vault(context, destination).await?.parse()?;
        let call = calls::Move {
            update_links: Some(!self.keep_links),
            ..calls::Move::new(many::any_note(), destination)
        };
        self.many.change(context, folder, &call, "Moved").await
    }

    /// As with mv(1), a folder takes the source in. A note stays a note where `.md` was left out.
    async fn destination(
        &self,
        context: &Context,
        source: &VaultPath,
        is_folder: bool,
    ) -> Result<String> {
        let typed = self.destination.as_deref().unwrap_or_default();
        let target = if typed == "." || typed == "/" {
            VaultPath::root()
        } else {
            VaultPath::parse(&lookup::in_vault(context, typed).await?)?
        };
        let names_a_folder = typed.ends_with('/') && !is_folder;
        if names_a_folder || lookup::exactly(context, target.as_str()).await? == Occupant::Folder {
            return Ok(target.join(source.name())?.into());
        }

        let is_note = !is_folder && source.is_markdown();
        // Whoever left `.md` out of the source has left it out here too, even after a dot.
        let source_lacked_ending = !self.path.ends_with(source.name());
        let lacks_ending = source_lacked_ending || !target.name().contains('.');
        if is_note && !target.is_markdown() && lacks_ending {
            Ok(format!("{target}.md"))
        } else {
            Ok(target.into())
        }
    }

    fn about_links(&self, moved: &Changed<Moved>) -> String {
        let updated = moved.updated.unwrap_or_default();
        let referrers = moved.done.referrers;
        if updated > 0 {
            format!(
                ", and updated the links in {}",
                words::count(updated, "note")
            )
        } else if self.keep_links && referrers > 0 {
            format!("; links in {} were left", words::count(referrers, "note"))
        } else {
            String::new()
        }
    }
}

#[derive(Args)]
pub struct Remove {
    /// Files or empty folders, relative to the vault. Several go together, or not at all
    #[arg(required_unless_present = "query", value_name = "PATH")]
    paths: Vec<String>,
    #[command(flatten)]
    many: Many,
    #[command(flatten)]
    expected: Expected,
}

impl Remove {
    pub async fn run(self, context: &Context) -> Result<()> {
        if self.many.is_asked() {
            if self.paths.len() > 1 {
                return Err(Problem::bad_input("--query looks in one folder."));
            }
            let folder = self.paths.first().map(String::as_str);
            let call = calls::Delete::new(many::any_note());
            return self.many.change(context, folder, &call, "Removed").await;
        }
        if let [only] = self.paths.as_slice() {
            let call = self.deletion(context, only).await?;
            return change(context, call, |deleted| {
                let path = &deleted.done.path;
                if deleted.done.trash_id.is_some() {
                    format!("Moved {path} to the trash. `jarvis-vault undo` brings it back.")
                } else {
                    format!("Removed the empty folder {path}/")
                }
            })
            .await;
        }
        if self.expected.revision.is_some() {
            return Err(Problem::bad_input(
                "--revision fits one file. Remove them one at a time, or use batch.",
            ));
        }
        let mut actions = Vec::new();
        for typed in &self.paths {
            let call = self.deletion(context, typed).await?;
            actions.push(Envelope::from(call).to_object());
        }
        let items = words::count(actions.len(), "item");
        change(context, calls::Batch { actions }, |_| {
            format!("Removed {items}. `jarvis-vault undo` brings them back.")
        })
        .await
    }

    async fn deletion(&self, context: &Context, typed: &str) -> Result<calls::Delete> {
        let located = lookup::existing(context, typed).await?;
        Ok(calls::Delete {
            path: located.path.parse()?,
            revision: self.expected.or(located.occupant.revision()),
        })
    }
}

pub async fn show_trash(context: &Context) -> Result<()> {
    let trash = trash(context).await?;
    context.show_each(&trash, &trash.entries, "The trash is empty.", |entry| {
        let time = words::minute(entry.deleted_at);
        let size = words::size(entry.bytes);
        let line = Line::from(&entry.trash_id).and_styled(FAINT, format!("  {time}  {size:>9}  "));
        say(line.and(&entry.path))
    })
}

pub async fn restore(context: &Context, typed: &str, destination: Option<String>) -> Result<()> {
    let entries = trash(context).await?.entries;
    let newest_at = |path: &str| {
        let path = text::nfc(path);
        entries
            .iter()
            .find(|entry| text::nfc(entry.path.as_str()) == path)
    };
    let trash_id = match newest_at(typed).or_else(|| newest_at(&format!("{typed}.md"))) {
        Some(entry) => entry.trash_id.clone(),
        None => {
            let ids = entries.iter().map(|entry| &*entry.trash_id);
            words::complete_id(typed, ids, "deleted file", "trash")?
        }
    };
    let mut call = calls::Restore::new(trash_id);
    if let Some(destination) = destination
        && !destination.is_empty()
    {
        call.destination = Some(destination.parse()?);
    }
    change(context, call, |restored| {
        format!("Restored {}", restored.done.path)
    })
    .await
}

async fn trash(context: &Context) -> Result<Entries<TrashEntry>> {
    context.list(calls::ListTrash::default(), None).await
}
