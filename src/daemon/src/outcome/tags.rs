//! A tag that gets a new name, in notes, cards and queries.

use notes::{Name, NameKind, Note, TagRename};
use protocol::Result;

use super::mending::{Mending, Report};
use super::referrers::{Referrers, Sight};
use super::source::{Source, readings};

/// A tag is not a link, so a file that the caller can't change keeps the old tag.
pub fn follow(mending: &mut Mending, referrers: &mut Referrers, rename: &TagRename) -> Result<()> {
    let (found, is_merge) = referrers.with_tag(mending.draft, rename)?;
    let mut for_caller = Report::default();
    for source in mending.read(&found, Sight::Caller, true)? {
        let is_rewritten = rewrite(mending, &source, rename)?;
        for_caller.add(&source, &[], stale_name(&source, rename, is_rewritten));
    }
    let mut for_user = Report::default();
    for source in mending.read(&found, Sight::WithExcluded, false)? {
        for_user.add(&source, &[], stale_name(&source, rename, false));
    }

    let (old, new) = rename.quoted_names();
    if mending.tally.rewritten.is_empty() && mending.tally.skipped.is_empty() {
        mending.draft.warn([format!(
            "No note has the tag {old}, or each spells it {new} already. Nothing changed."
        )]);
    } else if is_merge {
        mending.draft.warn([format!(
            "{new} is in use already, so this merges the two tags."
        )]);
    }
    mending.warn_caller(&for_caller);
    mending.tell_user(&for_user);
    Ok(())
}

/// Returns whether the file now has all that a rewrite can give it.
fn rewrite(mending: &mut Mending, source: &Source, rename: &TagRename) -> Result<bool> {
    let path = &source.path;
    let has_tag = |text: String| {
        Note::parse(&text)
            .tags
            .iter()
            .any(|tag| rename.covers(&tag.name))
    };
    let renamed =
        str::from_utf8(&source.content).map(|text| rename.apply(path, text, &source.names));
    match renamed {
        Ok(Ok(Some(_))) if mending.draft.view().forbids_change(path, false) => {
            mending.skip(path, "is protected")
        }
        Ok(Ok(Some(text))) => {
            mending.draft.replace(path, text.into_bytes())?;
            mending.tally.rewritten.insert(path.clone());
            return Ok(true);
        }
        Ok(Err(_)) => mending.skip(
            path,
            "has the tag where the new name would change its markup",
        ),
        Ok(Ok(None)) if source.text().is_some() => return Ok(true),
        _ if readings(&source.content).any(has_tag) => mending.skip(path, "is not UTF-8"),
        _ => {}
    }
    Ok(false)
}

fn stale_name<'s>(source: &'s Source, rename: &TagRename, is_rewritten: bool) -> Option<&'s Name> {
    let text = source.text()?;
    let is_left = |name: &Name| {
        name.kind == NameKind::Tag && name.as_tag().is_some_and(|tag| rename.covers(tag))
    };
    source
        .names
        .iter()
        .find(|name| rename.is_in_doubt(text, name) || (!is_rewritten && is_left(name)))
}
