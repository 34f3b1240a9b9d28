//! The first page of help, with the commands in groups.

pub fn arrange(command: clap::Command) -> clap::Command {
    command
}
