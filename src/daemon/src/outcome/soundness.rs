//! A file that was sound stays so, and a new one is.

use notes::{base_blocks, binary_fault, body_start, can_hold_links, frontmatter_fault, is_text};
use protocol::{Error, FileKind, Hint, Result, VaultPath};
use vault::{Amended, Changes, Draft, Handling, Plan};

pub fn check(draft: &mut Draft, changes: &Changes) -> Result<()> {
    for (path, before) in &changes.written {
        // Raw bytes can do harm only where they replace a binary file.
        if changes.are_bytes && !can_hold_links(path) && before.as_deref().is_none_or(is_text) {
            continue;
        }
        let after = draft.read(path)?;
        let harm = harm_of_writing(path, before.as_deref(), &after);
        judge(draft, path, harm, changes.handling)?;
    }
    for (path, origin) in changes
        .origins
        .iter()
        .filter(|(path, origin)| path.kind() != origin.kind())
    {
        // A picture or PDF with a wrong name may be given its right name. Its content is then not
        // checked.
        if matches!(path.kind(), FileKind::Canvas | FileKind::Base) || can_hold_links(origin) {
            let content = draft.read(path)?;
            let harm = binary_fault(path, None, &content)
                .or_else(|| fault(path, &content))
                .map(Harm::Breaks);
            judge(draft, path, harm, changes.handling)?;
        }
    }
    Ok(())
}

/// The refusal that [`check`] would give. A caller that leaves such a file out asks beforehand.
pub fn check_writing(path: &VaultPath, before: Option<&[u8]>, after: &[u8]) -> Result<()> {
    match harm_of_writing(path, before, after) {
        Some(Harm::Breaks(fault)) => Err(refusal(path, &fault)),
        Some(Harm::StaysBroken(_)) | None => Ok(()),
    }
}

/// The text that the user typed in a review is applied as it is.
pub fn warnings_for_amended(plan: &Plan, amended: &Amended) -> Vec<String> {
    let content = |revision| plan.contents().get(&revision).map(|content| &content[..]);
    let revised = amended
        .revised
        .iter()
        .filter(|(chain, ..)| !chain.is_unseen);
    let warning = |(chain, revision, _): &(vault::Chain, _, _)| {
        let path = chain.destination().unwrap_or(chain.path());
        Some(
            harm_of_writing(path, chain.before.and_then(content), content(*revision)?)?
                .warning(path),
        )
    };
    revised.filter_map(warning).collect()
}

/// Each has a clause that completes "it is …".
enum Harm {
    Breaks(String),
    /// A file that was invalid may be mended in steps.
    StaysBroken(String),
}

impl Harm {
    fn warning(&self, path: &VaultPath) -> String {
        match self {
            Self::Breaks(fault) => format!("With this content \"{path}\" is {fault}."),
            Self::StaysBroken(fault) => format!("\"{path}\" is still {fault}."),
        }
    }
}

fn judge(
    draft: &mut Draft,
    path: &VaultPath,
    harm: Option<Harm>,
    handling: Handling,
) -> Result<()> {
    match harm {
        Some(Harm::Breaks(fault)) if handling != Handling::AsGiven => Err(refusal(path, &fault)),
        harm => {
            draft.warn(harm.map(|harm| harm.warning(path)));
            Ok(())
        }
    }
}

fn refusal(path: &VaultPath, fault: &str) -> Error {
    let why = format!("this would break \"{path}\", so nothing was changed.");
    let error = Error::invalid(why).hint(hint(path));
    error.with_excerpts(format!("The result is {fault}."))
}

fn hint(path: &VaultPath) -> Hint {
    match path.kind() {
        FileKind::Note => Hint::QuoteYamlValues,
        FileKind::Canvas => Hint::SendWholeCanvas,
        FileKind::Base => Hint::KeepTextOutOfBase,
        FileKind::Pdf | FileKind::Document | FileKind::Image | FileKind::Other => {
            Hint::KeepTextOutOfFile
        }
    }
}

fn harm_of_writing(path: &VaultPath, before: Option<&[u8]>, after: &[u8]) -> Option<Harm> {
    if before == Some(after) {
        return None;
    }
    if let Some(fault) = binary_fault(path, before, after) {
        return Some(Harm::Breaks(fault));
    }
    let is_emptied =
        after.trim_ascii().is_empty() && before.is_some_and(|old| !old.trim_ascii().is_empty());
    if is_emptied && matches!(path.kind(), FileKind::Canvas | FileKind::Base) {
        return Some(Harm::Breaks("an empty file".to_owned()));
    }
    if path.is_markdown()
        && let Some(Ok(old)) = before.map(str::from_utf8)
        && let Ok(new) = str::from_utf8(after)
    {
        if let Some(fault) = broken_base_block(old, new) {
            return Some(Harm::Breaks(fault));
        }
        let frontmatter = old.get(..body_start(old)).unwrap_or_default();
        if frontmatter.contains("---") && new.get(..body_start(new)) == Some(frontmatter) {
            return None;
        }
    }
    let found = fault(path, after)?;
    let was_broken = before.is_some_and(|before| fault(path, before).is_some());
    Some(if was_broken {
        Harm::StaysBroken(found)
    } else {
        Harm::Breaks(found)
    })
}

/// Only a block that was valid before counts. A new block may come from a template, and use a
/// plugin's functions.
fn broken_base_block(old: &str, new: &str) -> Option<String> {
    let old_blocks = if new.starts_with(old) {
        Vec::new()
    } else {
        base_blocks(old)
    };
    if old_blocks.is_empty() {
        return None;
    }
    let new_blocks = base_blocks(new);
    if old_blocks.len() != new_blocks.len() {
        return None;
    }
    let mut changed = old_blocks
        .iter()
        .zip(&new_blocks)
        .filter(|(old, new)| old.yaml != new.yaml);
    let why = changed.find_map(|(old, new)| {
        bases::check(&old.yaml)
            .ok()
            .and_then(|()| bases::check(&new.yaml).err())
    })?;
    Some(format!("a note whose base block is not valid: {why}"))
}

/// What is wrong with a note's frontmatter, a canvas or a base. The words complete "it is …".
pub fn fault(path: &VaultPath, content: &[u8]) -> Option<String> {
    let text = || str::from_utf8(content).map_err(|_| "it is not UTF-8".to_owned());
    match path.kind() {
        FileKind::Note => {
            let why = frontmatter_fault(text().ok()?)?;
            Some(format!("a note with broken frontmatter: {why}"))
        }
        FileKind::Canvas => {
            let why = text().and_then(notes::canvas::check).err()?;
            Some(format!("not a valid canvas: {why}"))
        }
        FileKind::Base => {
            let why = text().and_then(bases::check).err()?;
            Some(format!("not a valid base: {why}"))
        }
        FileKind::Pdf | FileKind::Document | FileKind::Image | FileKind::Other => None,
    }
}
