//! The daemon's errors, in the user's language and in the terms of the app.

use protocol::{Error, Fact, Hint, text};

use super::words::sentence;

/// What went wrong, and what the user can do about it here.
pub fn describe(error: &Error) -> String {
    let fact = match fact(error.fact()) {
        Some(translated) => text::printable_line(&translated),
        None => sentence(&error.without_advice()),
    };
    match error.given_hint().and_then(hint) {
        Some(hint) => format!("{fact} {}", text::printable_line(&hint)),
        None => fact,
    }
}

/// `None` for a fact that is shown in the daemon's English.
fn fact(fact: &Fact) -> Option<String> {
    Some(match fact {
        Fact::Missing { path } => tr!("“{path}” does not exist.", path = path),
        Fact::IsFolder { path } => tr!("“{path}” is a folder.", path = path),
        Fact::NotText { path } => tr!("“{path}” is not UTF-8 text.", path = path),
        Fact::Taken { path } | Fact::NeedsRevision { path } => {
            tr!("“{path}” exists already.", path = path)
        }
        Fact::NotEmpty { path } => tr!("“{path}” is not empty.", path = path),
        Fact::Stale { path } => tr!("“{path}” has changed.", path = path),
        Fact::OffLimits { path } => tr!("“{path}” can’t be changed.", path = path),
        Fact::OpenElsewhere { path } => tr!("Another program is writing “{path}”.", path = path),
        Fact::BrokenSettings { file, cause } => {
            tr!("{file} can’t be used: {cause}.", file = file, cause = cause)
        }
        Fact::NotInTrash => tr!("That is no longer in the trash.").into(),
        Fact::ToolOff => tr!("Your notes are not shared with assistants.").into(),
        Fact::VaultFolderMissing => tr!("The vault’s folder is missing.").into(),
        Fact::Unmarked => tr!("The folder is not set up as a vault.").into(),
        Fact::MarkerDamaged => tr!("The vault’s marker is damaged.").into(),
        Fact::DiskSilent => tr!("The vault’s disk does not answer.").into(),
        Fact::TookTooLong => tr!("That took too long, and nothing was changed.").into(),
        Fact::NoSuchRun => tr!("That task has ended.").into(),
        Fact::NoSuchRequest => tr!("The request was answered, withdrawn or has expired.").into(),
        _ => return None,
    })
}

/// `None` for advice that can't be followed in the app, such as how to mend a call.
fn hint(hint: &Hint) -> Option<String> {
    let words = match hint {
        Hint::MendOrDelete { file } => return Some(tr!("Mend or delete {file}.", file = file)),
        Hint::SetUp | Hint::Adopt => tr!("Choose the vault’s folder again."),
        Hint::MountOrSetUp => tr!("Mount its disk, or choose the vault’s folder again."),
        Hint::AdoptOuterVault { .. } => {
            tr!("Choose that vault, and limit the assistant to this folder.")
        }
        Hint::MendSettings => tr!("Assistants can’t reach your notes until that is mended."),
        Hint::MendAndRetry => tr!("Try again once that is mended."),
        Hint::FreeSpaceOrCap => tr!("Free some space, and try again."),
        Hint::WaitForDisk => tr!("Try again once it does."),
        Hint::SendAgain | Hint::TryAgain => tr!("Try again."),
        Hint::SendAgainSoon | Hint::TryAgainSoon | Hint::TryAgainLater | Hint::AskAgain => {
            tr!("Try again in a moment.")
        }
        Hint::ReadAgain => tr!("Look at it, then try again."),
        Hint::ChooseAllowedPath | Hint::UseAllowedNote => {
            tr!("It is hidden or protected by a rule.")
        }
        Hint::ChooseAnotherName | Hint::ChooseAnother => tr!("Choose another name."),
        Hint::ChooseAnotherFolder => tr!("Choose another folder."),
        Hint::UseThatSpelling => tr!("Use that spelling."),
        Hint::UsePlainName => tr!("Use up to 64 letters, digits and - _ . like my-work."),
        Hint::RemoveOne => tr!("Remove one."),
        Hint::EmptyFolderFirst => tr!("Move or delete its files first."),
        Hint::UseBase64 => tr!("Save it as UTF-8 in an editor first."),
        Hint::ChangeOuterRule => tr!("Change that instead."),
        Hint::ShortenRuleFile => tr!("Take some of its lines out."),
        Hint::UnmarkInEditor => tr!("Take the mark out in an editor."),
        Hint::UnmarkInObsidian => tr!("Mend it in Obsidian, and take the mark out there."),
        Hint::SkipOtherMove => tr!("Leave that move out as well, or deny the request."),
        Hint::MendItFirst => tr!("Mend it first."),
        _ => return None,
    };
    Some(words.to_owned())
}

#[cfg(test)]
mod tests {
    use protocol::VaultPath;

    use super::*;

    #[test]
    fn the_advice_is_for_the_user() {
        let error = Error::io("save a.md", "the disk is full");
        assert_eq!(
            describe(&error),
            "Could not save a.md: the disk is full. Try again once that is mended."
        );
    }

    #[test]
    fn advice_about_a_call_is_left_out_and_a_name_stays_whole() {
        let path = VaultPath::parse("Notes. Ask the user.md").unwrap();
        assert_eq!(
            describe(&Error::not_found(&path)),
            "“Notes. Ask the user.md” does not exist."
        );
    }
}
