//! `vaults`, and `vault add` and `remove`.

use std::path::PathBuf;

use clap::Subcommand;
use protocol::ErrorKind;
use protocol::calls::{AddVault, ListVaults, RemoveVault};

use super::output::{BAD, FAINT, Line, NAME, remark, say};
use super::{Context, Problem, Result, settings};

#[derive(Subcommand)]
pub enum Command {
    /// Serve another vault beside main. No assistant reaches it until its profile says so
    Add {
        /// Letters, digits and - _ .
        name: String,
        /// Its folder. A missing one is made
        folder: PathBuf,
        /// Use a vault that has notes already. It gains one hidden marker file, and nothing else
        /// changes
        #[arg(long)]
        adopt: bool,
    },
    /// Forget a vault and its grants, and take it out of the profiles. Its files stay
    Remove {
        /// As `vaults` shows it
        name: String,
    },
}

impl Command {
    pub async fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Add {
                name,
                folder,
                adopt,
            } => add(context, &name, &settings::absolute(&folder)?, adopt).await,
            Self::Remove { name } => {
                let left = context.send(RemoveVault { name: name.clone() }).await?;
                context.show(&left, |_| {
                    say(format!(
                        "Removed the vault {name}. Its files are as they were."
                    ))
                })
            }
        }
    }
}

async fn add(context: &Context, name: &str, path: &str, adopt: bool) -> Result<()> {
    let call = AddVault {
        adopt,
        ..AddVault::new(name, path)
    };
    let added = match context.send(call).await {
        Err(problem) if problem.is(ErrorKind::NotEmpty) => {
            let why = format!("{path} has files in it. To serve them, add --adopt.");
            return Err(Problem::new(ErrorKind::NotEmpty, why));
        }
        added => added?,
    };
    context.show(&added, |added| {
        say(format!("Added the vault {name}: {}", added.path))?;
        let advice = format!(
            "To let an assistant reach it: jarvis-vault assistant set NAME --vaults main,{name}"
        );
        remark(Line::styled(FAINT, advice));
        Ok(())
    })
}

pub async fn list(context: &Context) -> Result<()> {
    let all = context.send(ListVaults {}).await?;
    let width = all
        .vaults
        .iter()
        .map(|vault| vault.name.chars().count())
        .max()
        .unwrap_or_default();
    context.show_each(&all, &all.vaults, "There is no vault.", |vault| {
        let line = Line::styled(NAME, format!("{:width$}  ", vault.name)).and(&vault.path);
        say(if vault.accessible {
            line
        } else {
            line.and_styled(BAD, "  can't be reached")
        })
    })
}
