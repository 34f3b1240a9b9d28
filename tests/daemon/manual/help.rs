//! Every command's help, and the page of the manual that is generated from it.

use std::fmt::Write;
use std::process::Command;
use std::{env, fs};

use super::{assert_snapshot, page};
use crate::cli::{in_project, succeeded};

const COMMANDS_PAGE: &str = "docs/commands.md";
const COMMANDS_INTRODUCTION: &str = "\
# Commands

<!-- scripts/renew-snapshots writes this page from the help of jarvis-vault. -->

`jarvis-vault help COMMAND` has each command's options and examples. \
[The command line](cli.md) has the rules that they share.
";

/// A heading of the help, with the commands below it.
struct Group {
    title: String,
    commands: Vec<Listed>,
}

struct Listed {
    name: String,
    about: String,
}

/// `command` is the words after `jarvis-vault`.
fn help_of(command: &str) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_jarvis-vault"))
        .env_clear()
        .args(command.split_whitespace())
        .arg("--help")
        .output();
    succeeded(output.unwrap())
}

/// Reads the lists of commands, which stand between the usage and the arguments or options.
fn groups_in(help: &str) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    for line in help.lines().skip_while(|line| !line.starts_with("Usage:")) {
        if line == "Arguments:" || line == "Options:" {
            break;
        }
        if !line.starts_with(' ') {
            if let Some(title) = line.strip_suffix(':') {
                groups.push(Group {
                    title: title.to_owned(),
                    commands: Vec::new(),
                });
            }
            continue;
        }
        let Some(group) = groups.last_mut() else {
            continue;
        };
        let is_wrapped = line.starts_with("   ");
        if is_wrapped {
            let above = group.commands.last_mut().unwrap();
            above.about.push(' ');
            above.about.push_str(line.trim());
        } else {
            let (name, about) = line.trim().split_once(' ').expect(line);
            group.commands.push(Listed {
                name: name.to_owned(),
                about: about.trim().to_owned(),
            });
        }
    }
    groups
}

/// Adds the help of the command, and of all commands below it.
fn add_help(command: &str, all: &mut String) {
    let help = help_of(command);
    writeln!(all, "$ jarvis-vault {command}--help").unwrap();
    for line in help.lines() {
        writeln!(all, "{}", line.trim_end()).unwrap();
    }
    all.push('\n');
    for group in groups_in(&help) {
        for listed in group.commands {
            if listed.name != "help" {
                add_help(&format!("{command}{} ", listed.name), all);
            }
        }
    }
}

#[test]
fn the_help_of_every_command() {
    let mut all = String::new();
    add_help("", &mut all);
    assert_snapshot("help", &all);
}

#[test]
fn the_page_of_commands_follows_the_help() {
    let mut wanted = COMMANDS_INTRODUCTION.to_owned();
    for group in groups_in(&help_of("")) {
        writeln!(wanted, "\n## {}\n", group.title).unwrap();
        wanted.push_str("| Command | Does |\n| --- | --- |\n");
        for listed in group.commands {
            let about = listed.about.replace('|', "\\|");
            writeln!(wanted, "| `{}` | {about} |", listed.name).unwrap();
        }
    }
    if env::var("INSTA_UPDATE").is_ok_and(|update| update == "always") {
        fs::write(in_project(COMMANDS_PAGE), &wanted).unwrap();
    }
    assert!(
        page(COMMANDS_PAGE) == wanted,
        "{COMMANDS_PAGE} is out of date. Run scripts/renew-snapshots."
    );
}
