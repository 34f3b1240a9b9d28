//! `status`: how things stand.

use super::output::{self, say};
use super::{Context, Result};

pub async fn show(context: &Context) -> Result<()> {
    let status = context.client().await?.runtime_status().await?;
    context.show(&status, |status| {
        status.obsidian.warnings.iter().for_each(output::warn);
        say(&status.obsidian.vault_path)
    })
}
