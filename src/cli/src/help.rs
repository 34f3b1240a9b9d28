//! The first page of help, with the commands in groups.

use std::fmt::Write;

use clap::Subcommand;

use super::output::STRONG;
use super::{assistants, changing, consent, history, reading};

type Membership = fn(&str) -> bool;

const SET_UP: &str = "Set up";
const GROUPS: [(&str, Membership); 5] = [
    ("Read", reading::Command::has_subcommand),
    (
        "Change (undo takes any of these back)",
        changing::Command::has_subcommand,
    ),
    (
        "Decide what assistants may do",
        consent::Command::has_subcommand,
    ),
    ("Look back", history::Command::has_subcommand),
    ("Connect an assistant", assistants::Command::has_subcommand),
];

const FIRST_STEPS: &str = "New here? `jarvis-vault init --adopt ~/Notes` shares the vault you \
    have, `jarvis-vault connect` sets up an assistant, and `jarvis-vault watch` shows what it \
    asks for. `jarvis-vault help COMMAND` has examples.\n\nExit codes: 0 done, 1 failed, 2 bad \
    input, 3 not found, 4 conflict, 5 refused, 6 not set up, 7 no daemon, 8 try again.";

pub fn arrange(command: clap::Command) -> clap::Command {
    let heading = STRONG.underline();
    let listed: Vec<&clap::Command> = command
        .get_subcommands()
        .filter(|command| !command.is_hide_set())
        .collect();
    let name_lengths = listed.iter().map(|command| command.get_name().len());
    let width = name_lengths.max().unwrap_or_default();
    let mut template = "{about}\n\n{usage-heading} {usage}\n".to_owned();
    for title in std::iter::once(SET_UP).chain(GROUPS.map(|(title, _)| title)) {
        let _ = writeln!(template, "\n{heading}{title}:{heading:#}");
        for member in &listed {
            let name = member.get_name();
            if group_of(name) == title {
                let about = member
                    .get_about()
                    .map(ToString::to_string)
                    .unwrap_or_default();
                let _ = writeln!(template, "  {STRONG}{name:width$}{STRONG:#}  {about}");
            }
        }
    }
    let _ = write!(
        template,
        "\n{heading}Options:{heading:#}\n{{options}}{{after-help}}"
    );
    command.help_template(template).after_help(FIRST_STEPS)
}

fn group_of(name: &str) -> &'static str {
    GROUPS
        .iter()
        .find(|(_, holds)| holds(name))
        .map_or(SET_UP, |(title, _)| title)
}

#[cfg(test)]
mod tests {
    use crate::command;

    #[test]
    fn the_first_page_lists_every_command() {
        command().debug_assert();
        let page = command().render_help().to_string();
        for listed in command()
            .get_subcommands()
            .filter(|command| !command.is_hide_set())
        {
            assert!(
                page.contains(&format!("\n  {} ", listed.get_name())),
                "{} is missing",
                listed.get_name()
            );
        }
    }

    #[test]
    fn every_example_parses() {
        let mut seen = 0;
        for help in command()
            .get_subcommands()
            .filter_map(clap::Command::get_after_help)
        {
            for example in help
                .to_string()
                .lines()
                .filter(|line| line.starts_with("  jarvis-vault "))
            {
                let words = shlex::split(example).unwrap();
                let own = words
                    .iter()
                    .take_while(|word| !["<", ">", "|"].contains(&word.as_str()));
                assert!(command().try_get_matches_from(own).is_ok(), "{example}");
                seen += 1;
            }
        }
        assert!(seen > 30);
    }
}
