//! `--preview`, which every changing command takes.

use clap::{Arg, ArgAction, ArgMatches, Subcommand};
use protocol::Previewed;

use super::Command;
use crate::output::{self, Line, STRONG, say};
use crate::{Context, Result, diff};

const OPTION: &str = "preview";
/// It is listed with the changing commands, but only reads.
const READING_COMMAND: &str = "trash";

pub fn with_preview(program: clap::Command) -> clap::Command {
    program.mut_subcommands(|command| {
        let name = command.get_name();
        if !Command::has_subcommand(name) || name == READING_COMMAND {
            return command;
        }
        let option = Arg::new(OPTION).long(OPTION).action(ArgAction::SetTrue);
        command.arg(option.help("Show what would change, and change nothing"))
    })
}

pub fn asks_for_preview(program: &ArgMatches) -> bool {
    let Some((_, command)) = program.subcommand() else {
        return false;
    };
    matches!(command.try_get_one(OPTION), Ok(Some(&true)))
}

pub fn show(context: &Context, previewed: &Previewed) -> Result<()> {
    context.show(previewed, |previewed| {
        say(Line::styled(STRONG, &previewed.summary))?;
        for line in previewed.diff.lines() {
            say(Line::styled(diff::style_of(line), line))?;
        }
        for path in &previewed.skipped {
            output::remark(format!("Would skip {path}"));
        }
        output::remark("Nothing was changed.");
        Ok(())
    })
}
