//! `rules`: what is hidden or protected from every assistant, and changing that.

use clap::{Args, Subcommand};
use client::Request;
use protocol::{Entries, Restricted, RestrictionCause};
use serde_json::Value;

use super::output::{FAINT, Line, NAME, say};
use super::{Context, Result, examples};

#[derive(Args)]
#[command(after_help = examples::examples("rules\nrules hide Diary\nrules unprotect Plans/2031.md"))]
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
        let (Target { path }, restriction, on) = match self.change {
            None => return list(context).await,
            Some(Change::Hide(target)) => (target, "hidden", true),
            Some(Change::Unhide(target)) => (target, "hidden", false),
            Some(Change::Protect(target)) => (target, "protected", true),
            Some(Change::Unprotect(target)) => (target, "protected", false),
        };
        let reply: Value = context
            .command(
                &Request::new("set_rule")
                    .with("path", &path)
                    .with(restriction, on),
            )
            .await?;
        let state = format!(" is {}{restriction}.", if on { "" } else { "not " });
        context.show(&reply, |_| say(Line::styled(NAME, &path).and(state)))
    }
}

async fn list(context: &Context) -> Result<()> {
    let found = restricted(context).await?;
    context.show_each(
        &found,
        &found.entries,
        "Nothing is hidden or protected.",
        |entry| {
            let restriction: &str = entry.restriction.into();
            let line = Line::from(format!("{restriction:10} ")).and_styled(NAME, &entry.path);
            let binds = entry
                .assistant
                .as_ref()
                .map(|name| format!("for {name}: "))
                .unwrap_or_default();
            say(line.and_styled(FAINT, format!("  {binds}{}", explained(&entry.cause))))
        },
    )
}

pub async fn restricted(context: &Context) -> Result<Entries<Restricted>> {
    context.list(Request::new("rules"), "entries", None).await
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
