//! What several clients say in the same words.

use protocol::FolderOffer;

/// Like `coder (python3) in work`. An empty assistant or vault is left out.
pub fn caller(assistant: &str, program: &str, vault: Option<&str>) -> String {
    let who = if assistant.is_empty() {
        program.to_owned()
    } else {
        format!("{assistant} ({program})")
    };
    match vault.filter(|vault| !vault.is_empty()) {
        Some(vault) => format!("{who} in {vault}"),
        None => who,
    }
}

/// What the decision `folder` allows.
pub fn folder_grant(offer: &FolderOffer) -> String {
    format!(
        "{} in {}/",
        if offer.only_adds {
            "new notes and appends"
        } else {
            "edits to any note"
        },
        offer.path
    )
}
