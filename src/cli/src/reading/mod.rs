//! The commands that change nothing.

mod base;
mod documents;
mod files;
mod notes;
mod search;
mod tasks;

use clap::Subcommand;
pub use files::{print, whole_text};
pub use notes::{properties_in_use, show_properties, values_in_use};
use protocol::calls::Direction;

use super::examples::examples;
use super::{Context, Result};

#[derive(Subcommand)]
pub enum Command {
    /// List a folder
    Ls {
        /// Relative to the vault [default: its root]
        folder: Option<String>,
        /// Add each file's size and time
        #[arg(short, long)]
        long: bool,
        /// Add each file's revision, the SHA-256 of its bytes
        #[arg(long)]
        revisions: bool,
    },
    /// Print a note, or one section or block of it
    ///
    /// A terminal gets text with control codes spelled out. A pipe or a file gets the exact bytes.
    #[command(after_help = examples("cat notes/idea.md
        cat Recipes --heading 'Bread#Dough'
        cat photos/map.png > map.png"))]
    Cat(files::Cat),
    /// Find the notes that hold all of these words
    ///
    /// Letter case is ignored, and a word may be part of a longer one. Obsidian's operators work:
    /// "phrase", -word, OR, /regex/, tag:, path:, file:, content:, line:, block:, section:, task:,
    /// task-todo:, task-done:, match-case:, [property], [property:value] and [property:<5]. Quote a
    /// query that has any.
    #[command(after_help = examples("search sourdough starter
        search '\"rye flour\" -spelt tag:recipe'
        search --path Projects '[status:active]'
        search --question 'When is the boiler serviced?'
        search --since 7d
        search tag:books --sort -rating --fields rating,author"))]
    Search(search::Search),
    /// Find the passages that best answer a question
    #[command(after_help = examples("memory-search when is the boiler serviced"))]
    MemorySearch(search::Question),
    /// Find the notes most like one note
    #[command(after_help = examples("related notes/idea.md"))]
    Related(search::Related),
    /// Show a note's properties, tags, headings and blocks
    Outline {
        /// The note, relative to the vault
        path: String,
    },
    /// List a note's links, or the links to it
    #[command(after_help = examples("links notes/idea.md\nlinks --in People/Ada"))]
    Links {
        /// The note or attachment, relative to the vault
        path: String,
        /// List the links that point here (backlinks)
        #[arg(long = "in")]
        inward: bool,
        /// List the lines that mention its name or an alias, with no link
        #[arg(long, conflicts_with = "inward")]
        unlinked: bool,
    },
    /// List tags, with how often each is used
    Tags {
        /// Only this note or folder
        path: Option<String>,
    },
    /// List tasks, or what is due
    #[command(after_help = examples("tasks --open
        tasks Projects --done
        tasks --open --due today --sort priority"))]
    Tasks(tasks::Tasks),
    /// Show a base as a table, or make one of filters and formulas
    #[command(after_help = examples("base Books --view 'Top rated'
        base Backlinks.base --this People/Ada
        base --filter 'rating >= 6' --column file.name --column rating --sort -rating
        base --filter 'file.hasTag(\"trip\")' --formula 'nights=(end - start).days' --summary formula.nights=Sum"))]
    Base(base::Base),
    /// Find broken links, bad frontmatter and sync conflicts
    ///
    /// Exits with 1 if it finds any.
    Check {
        /// Only this note or folder
        path: Option<String>,
        /// Also list the attachments that nothing links to
        #[arg(long)]
        attachments: bool,
        /// Only this kind, such as broken_link (by target), orphan, empty or duplicate
        #[arg(long, conflicts_with = "attachments")]
        kind: Option<String>,
    },
}

impl Command {
    pub async fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Ls {
                folder,
                long,
                revisions,
            } => files::list(context, folder, long, revisions).await,
            Self::Cat(cat) => cat.run(context).await,
            Self::Search(search) => search.run(context).await,
            Self::MemorySearch(question) => question.run(context).await,
            Self::Related(related) => related.run(context).await,
            Self::Outline { path } => notes::outline(context, &path).await,
            Self::Links {
                path,
                inward,
                unlinked,
            } => {
                let direction = if unlinked {
                    Direction::Unlinked
                } else if inward {
                    Direction::In
                } else {
                    Direction::Out
                };
                notes::links(context, &path, direction).await
            }
            Self::Tags { path } => notes::tags(context, path).await,
            Self::Base(base) => base.run(context).await,
            Self::Tasks(tasks) => tasks.run(context).await,
            Self::Check {
                path,
                attachments,
                kind,
            } => notes::check(context, path, attachments, kind).await,
        }
    }
}
