//! Man pages and shell completions. The command line's come from its own definition.

use clap_complete::Shell;
use clap_mangen::Man;

use super::programs::COMMAND_LINE;
use crate::{Problem, Result};

pub const DAEMON_PAGE: &str = include_str!("../../../../packaging/jarvis-vaultd.1");
pub const APP_PAGE: &str = include_str!("../../../../packaging/jarvis-vault-settings.1");
const SOURCE: &str = concat!("Jarvis Vault ", env!("CARGO_PKG_VERSION"));

pub fn completions(mut commands: clap::Command, shell: Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut commands, COMMAND_LINE, &mut script);
    // For bash, clap_complete 4.6 spells the hyphen of our name in two ways, and then completes no
    // command's flags.
    String::from_utf8_lossy(&script).replace("jarvis__subcmd__vault", "jarvis__vault")
}

/// Each page with its name, such as `jarvis-vault-init`.
pub fn command_line_pages(commands: clap::Command) -> Result<Vec<(String, String)>> {
    let mut root = commands.disable_help_subcommand(true);
    root.build();
    let mut pages = Vec::new();
    let mut ahead = vec![&root];
    while let Some(command) = ahead.pop() {
        ahead.extend(
            command
                .get_subcommands()
                .filter(|inner| !inner.is_hide_set()),
        );
        let mut page = Vec::new();
        let rendered = Man::new(command.clone()).source(SOURCE).render(&mut page);
        rendered.map_err(|cause| Problem::io("make a man page", cause))?;
        let name = command.get_display_name().unwrap_or(command.get_name());
        pages.push((name.to_owned(), String::from_utf8_lossy(&page).into_owned()));
    }
    Ok(pages)
}
