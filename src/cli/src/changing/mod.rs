//! The user's own changes. They never ask, and each is checkpointed like an assistant's.

mod batch;
mod files;
mod many;
mod preview;
mod properties;
mod renames;
mod set_task;
mod templates;
mod text;

use std::path::PathBuf;

use clap::{Args, Subcommand};
use protocol::calls::{Change, Preview};
use protocol::{Changed, Revision};

pub use self::preview::{asks_for_preview, with_preview};
use super::examples::examples;
use super::output::say;
use super::{Context, Result};

#[derive(Subcommand)]
pub enum Command {
    /// Create or replace a whole file
    #[command(after_help = examples("write notes/idea.md 'Grow tomatoes'
        write photos/map.png < map.png"))]
    Write(text::Write),
    /// Add text to the end of a note or of a section
    #[command(after_help = examples("append Shopping '- [ ] oat milk'
        append Shopping --item eggs --item bread
        append Projects/Shed --heading Log 'Ordered timber'"))]
    Append(text::Append),
    /// Replace some words, a section or a block, or open $EDITOR
    ///
    /// Every other byte of the note stays as it is. With no option, the whole note opens in
    /// $EDITOR.
    #[command(after_help = examples("edit Shopping --find 'oat milk' --replace 'soy milk'
        edit Projects/Shed --heading Plan < plan.md
        edit --query tag:work --find Acme --replace Zenith --all --preview
        edit notes/idea.md"))]
    Edit(text::Edit),
    /// Show, set or remove a note's properties, or list those in use
    #[command(after_help = examples("properties Books/Dune
        properties Books/Dune --set rating=7 --set 'tags=[\"books\", \"sci-fi\"]' --remove draft"))]
    Properties(properties::Properties),
    /// Finish, reopen or postpone a task
    ///
    /// Finishing a recurring task writes the next one, as the Tasks plugin does.
    #[command(after_help = examples("set-task 'water the plants' --done
        set-task rent --due tomorrow"))]
    SetTask(set_task::SetTask),
    /// Create a note from a template
    #[command(after_help = examples("new Meetings/Budget --template Meeting --set topic=money \
        'Agreed on 3%.'"))]
    New(templates::New),
    /// Find the note of a day, week, month, quarter or year, or add text to it
    ///
    /// It follows the vault's own folder, date format and template.
    #[command(after_help = examples("daily
        daily 'Called the plumber'
        daily --date yesterday '- [x] Ran 5 km'
        daily --period week --heading Goals 'Paint the shed'"))]
    Daily(templates::Daily),
    /// Rename a tag, and the tags nested in it, in all notes
    #[command(after_help = examples("rename-tag todo work/next"))]
    RenameTag(renames::RenameTag),
    /// Rename a heading, and update the links to it
    #[command(after_help = examples("rename-heading Projects/Shed Plan 'First plan'"))]
    RenameHeading(renames::RenameHeading),
    /// Create a folder
    Mkdir {
        /// Relative to the vault. Missing parents are made too
        folder: String,
    },
    /// Move, rename, split or merge, and update the links
    #[command(after_help = examples("mv notes/idea.md notes/garden.md
        mv notes/garden.md Archive/
        mv --query '[status:done]' Projects Archive"))]
    Mv(files::Move),
    /// Put files in the trash, or remove empty folders
    #[command(after_help = examples("rm notes/idea.md
        rm --query 'tag:scratch' --preview"))]
    Rm(files::Remove),
    /// List deleted files
    Trash,
    /// Bring a file back from the trash
    #[command(after_help = examples("restore notes/idea.md
        restore notes/idea.md notes/older-idea.md"))]
    Restore {
        /// Its old path, for the one deleted last, or its id as `trash` shows it
        file: String,
        /// Another place for it, where the old one is taken
        destination: Option<String>,
    },
    /// Make several changes at once, all or none
    ///
    /// Takes a JSON list of the tool's changing actions. One that states no revision gets the
    /// file's current one.
    #[command(after_help = examples("batch changes.json"))]
    Batch {
        /// The JSON file [default: standard input]
        file: Option<PathBuf>,
    },
}

impl Command {
    pub async fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Write(write) => write.run(context).await,
            Self::Append(append) => append.run(context).await,
            Self::Edit(edit) => edit.run(context).await,
            Self::Properties(properties) => properties.run(context).await,
            Self::SetTask(task) => task.run(context).await,
            Self::New(new) => new.run(context).await,
            Self::Daily(daily) => daily.run(context).await,
            Self::RenameTag(rename) => rename.run(context).await,
            Self::RenameHeading(rename) => rename.run(context).await,
            Self::Mkdir { folder } => files::make_folder(context, &folder).await,
            Self::Mv(moving) => moving.run(context).await,
            Self::Rm(removal) => removal.run(context).await,
            Self::Trash => files::show_trash(context).await,
            Self::Restore { file, destination } => {
                files::restore(context, &file, destination).await
            }
            Self::Batch { file } => batch::run(context, file).await,
        }
    }
}

#[derive(Args)]
struct Expected {
    /// Fail unless the file still has this revision [default: whichever it has now]
    #[arg(long, value_name = "SHA256", value_parser = revision)]
    revision: Option<String>,
}

impl Expected {
    /// The revision that the user gave, or else the file's `current` revision.
    fn or(&self, current: Option<Revision>) -> Option<String> {
        self.revision.clone().or(current.map(String::from))
    }
}

fn revision(typed: &str) -> std::result::Result<String, String> {
    typed
        .parse::<Revision>()
        .map(String::from)
        .map_err(|error| error.message)
}

/// Makes the change, and says what was done.
async fn change<C: Change>(
    context: &Context,
    call: C,
    in_words: impl FnOnce(&Changed<C::Done>) -> String,
) -> Result<()> {
    if context.is_preview {
        let previewed = context.send::<Preview<C>>(Preview::of(call)).await?;
        return preview::show(context, &previewed);
    }
    let changed = context.send::<C>(call).await?;
    context.show(&changed, |changed| say(in_words(changed)))
}
