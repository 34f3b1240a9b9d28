//! `rules`: what is hidden or protected from every assistant, and changing that.

use clap::{Args, Subcommand};
use protocol::calls::{ListRules, SetRule};
use protocol::{Entries, Restricted, Restriction, RestrictionCause, VaultPath};

use super::output::{FAINT, Line, NAME, say};
use super::{Context, Result, examples};

#[derive(Args)]
#[command(after_help = examples::examples("rules
    rules hide Diary
    rules unprotect Plans/2031.md"))]
pub struct Rules {
    #[command(subcommand)]
    change: Option<Change>,
}

#[derive(Subcommand)]
enum Change {
    /// Let no assistant see this file or folder
    Hide(Target),
    /// Let assistants see it again
    Unhide(Target),
    /// Let assistants read this file or folder, but not change it
    Protect(Target),
    /// Let assistants ask to change it again
    Unprotect(Target),
}

#[derive(Args)]
struct Target {
    /// From the vault's root
    path: String,
}

impl Rules {
    pub async fn run(self, context: &Context) -> Result<()> {
        match self.change {
            None => list(context).await,
            Some(Change::Hide(target)) => target.set(context, Restriction::Hidden, true).await,
            Some(Change::Unhide(target)) => target.set(context, Restriction::Hidden, false).await,
            Some(Change::Protect(target)) => {
                target.set(context, Restriction::Protected, true).await
            }
            Some(Change::Unprotect(target)) => {
                target.set(context, Restriction::Protected, false).await
            }
        }
    }
}

impl Target {
    async fn set(self, context: &Context, restriction: Restriction, on: bool) -> Result<()> {
        let mut call = SetRule::new(VaultPath::try_from(self.path.clone())?);
        match restriction {
            Restriction::Hidden => call.hidden = Some(on),
            Restriction::Protected => call.protected = Some(on),
        }
        let reply = context.send(call).await?;
        let name: &str = restriction.into();
        let state = if on {
            format!(" is {name}.")
        } else if reply.done.changed {
            format!(" is no longer {name}.")
        } else {
            format!(" is not {name}.")
        };
        context.show(&reply, |_| say(Line::styled(NAME, &self.path).and(state)))
    }
}

async fn list(context: &Context) -> Result<()> {
    let found = restricted(context).await?;
    let if_none = "Nothing is hidden or protected.";
    context.show_each(&found, &found.entries, if_none, |entry| {
        let restriction: &str = entry.restriction.into();
        let mut cause = explained(&entry.cause);
        if let Some(assistant) = &entry.assistant {
            cause = format!("for {assistant}: {cause}");
        }
        let line = Line::from(format!("{restriction:10} ")).and_styled(NAME, &entry.path);
        say(line.and_styled(FAINT, format!("  {cause}")))
    })
}

pub async fn restricted(context: &Context) -> Result<Entries<Restricted>> {
    context.list(ListRules::default(), None).await
}

fn explained(cause: &RestrictionCause) -> String {
    match cause {
        RestrictionCause::Rule {
            file,
            line,
            pattern,
        } => format!("line {line} of {file}: {pattern}"),
        RestrictionCause::Excluded => "in Obsidian's excluded files".to_owned(),
        RestrictionCause::Memory => "memory is off".to_owned(),
        RestrictionCause::Mark => "it has the private mark".to_owned(),
        RestrictionCause::Renamed { from } => format!("renamed from {from}"),
        RestrictionCause::Copy { of } => format!("a copy of {of}"),
        RestrictionCause::Attachment { of } => format!("an attachment of the private note {of}"),
    }
}
