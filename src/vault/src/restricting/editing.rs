//! The user's `set_rule`: putting a restriction on one path or taking it off, as a change that can
//! be undone.

use std::sync::Arc;

use notes::originals_of;
use protocol::{Error, ErrorKind, Hint, Restriction, Result, VaultPath};

use super::rule_text::candidates;
use crate::diagnosis::nearest;
use crate::draft::{Draft, Found};
use crate::obsidian::SETTINGS_BYTES;
use crate::restrictions::Restrictions;
use crate::rules::Rules;
use crate::view::Entry;

pub struct RuleChange<'a> {
    pub path: &'a VaultPath,
    pub restriction: Restriction,
    pub on: bool,
}

impl RuleChange<'_> {
    /// Returns whether anything changes. The draft's view must show everything.
    pub fn plan(&self, draft: &mut Draft) -> Result<bool> {
        if self.path.is_root() || self.path.is_rule_file() {
            return Err(
                Error::invalid("\"path\" must name a file or folder.").hint(Hint::TurnToolOff)
            );
        }
        let target = self.find(draft)?;
        let source = draft.view().source();
        let restrictions = if self.on {
            draft.view().restrictions().clone()
        } else {
            source.with_keeper(|keeper| keeper.heed_line(&target.path, self.restriction))?
        };
        let takes_mark_off = !self.on
            && self.restriction == Restriction::Hidden
            && restrictions.is_marked(&target.path);
        let restrictions = if takes_mark_off {
            restrictions.without_mark_on(&target.path)
        } else {
            restrictions
        };
        let sources = restrictions.rules().sources();
        let old = sources.text_of(self.restriction);
        for new in candidates(old, &target.path, target.is_folder, self.on) {
            let rules = Rules::compile(sources.clone().with_text(self.restriction, &new))?;
            if self.holds(draft, &restrictions.under(Arc::new(rules)), &target) != self.on {
                continue;
            }
            if takes_mark_off {
                take_mark_off(draft, &restrictions, &target.path)?;
            }
            let changes_the_file = new != old;
            if changes_the_file {
                self.write_rule_file(draft, old, new)?;
            }
            return Ok(takes_mark_off || changes_the_file);
        }
        Err(Error::invalid(format!(
            "\"{}\" stays as it is, because of a folder above it, another rule file or Obsidian's \
             excluded files.",
            target.path
        ))
        .hint(Hint::ChangeOuterRule))
    }

    /// A symlink or a file with a second hard link is in no view, and can get a rule all the same.
    fn find(&self, draft: &Draft) -> Result<Found> {
        if let Some(found) = draft.find(self.path)? {
            return Ok(found);
        }
        let names = draft
            .view()
            .all_names(&self.path.parent())
            .unwrap_or_default();
        if names.iter().any(|name| name == self.path.name()) {
            return Ok(Found {
                path: self.path.clone(),
                is_folder: false,
            });
        }
        Err(self.not_found(draft))
    }

    /// The names that other errors offer are those of files, and a rule is mostly for a folder.
    fn not_found(&self, draft: &Draft) -> Error {
        let beside = draft.view().list(&self.path.parent());
        let folders = beside.into_iter().flatten().filter(Entry::is_folder);
        let folders = Vec::from_iter(folders.map(|folder| (folder.path, true)));
        let error = Error::not_found(self.path);
        match nearest(self.path.name(), &folders) {
            Some((folder, _)) => error
                .without_excerpts()
                .with_near_names(format!("\"{folder}\"")),
            None => error,
        }
    }

    fn holds(&self, draft: &Draft, restrictions: &Restrictions, target: &Found) -> bool {
        let Found { path, is_folder } = target;
        let holds_for_all = match self.restriction {
            Restriction::Hidden => {
                restrictions.is_private(path, *is_folder)
                    || restrictions.is_excluded(path, *is_folder)
                    || is_copy_of_private(restrictions, path)
            }
            Restriction::Protected => restrictions.protects(path, *is_folder),
        };
        let shares = draft.view().source().shares();
        let holds_for_one = || {
            shares
                .iter()
                .any(|share| restrictions.keeps_from(share, self.restriction, path, *is_folder))
        };
        let is_in_hidden_folder = self.restriction == Restriction::Hidden
            && restrictions.hides_by_name(&path.parent(), true)
            && !path.is_in_memory();
        holds_for_all || is_in_hidden_folder || (!self.on && holds_for_one())
    }

    fn write_rule_file(&self, draft: &mut Draft, old: &str, new: String) -> Result<()> {
        let file = VaultPath::rule_file(self.restriction);
        if new.len() as u64 > SETTINGS_BYTES {
            return Err(ErrorKind::TooLarge
                .because(format!("{file} is full."))
                .hint(Hint::ShortenRuleFile));
        }
        if draft.find(&file)?.is_none() {
            return draft.create(&file, new.into_bytes()).map(drop);
        }
        if draft.read(&file)? != old.as_bytes() {
            return Err(ErrorKind::Conflict
                .because(format!("another program has just changed {file}."))
                .hint(Hint::TryAgain));
        }
        draft.replace(&file, new.into_bytes()).map(drop)
    }
}

/// A conflict copy of a marked note has the mark too. If its mark were taken out, it would still be
/// private as a copy.
fn is_copy_of_private(restrictions: &Restrictions, path: &VaultPath) -> bool {
    let mut originals = originals_of(path.name())
        .into_iter()
        .flat_map(|name| path.parent().join(&name));
    originals.any(|original| restrictions.is_private(&original, false))
        && !restrictions
            .rules()
            .lifts(Restriction::Hidden, path.as_str(), false)
}

fn take_mark_off(draft: &mut Draft, restrictions: &Restrictions, path: &VaultPath) -> Result<()> {
    let Some(mark) = &restrictions.rules().sources().mark else {
        return Ok(());
    };
    let content = draft.read(path)?;
    let not_text =
        |_| Error::invalid(format!("\"{path}\" is not UTF-8 text.")).hint(Hint::UnmarkInEditor);
    let text = mark.taken_off(str::from_utf8(&content).map_err(not_text)?)?;
    draft.warn([format!("The private mark was taken out of \"{path}\".")]);
    draft.replace(path, text.into_bytes()).map(drop)
}
