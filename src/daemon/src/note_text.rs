//! What the actions on a note's text share. The `notes` crate works out the text; these find and
//! plan the files.

use std::ops::Range;

use notes::{Note, Placed};
use protocol::text::shorten;
use protocol::{Appended, Error, FileKind, Hint, Result, VaultPath, Written};
use vault::Draft;

use crate::command::Context;

const HEADING_CHARS: usize = 1_000;

pub fn as_text<'a>(path: &VaultPath, content: &'a [u8]) -> Result<&'a str> {
    str::from_utf8(content).map_err(|_| Error::not_text(path))
}

pub fn require_markdown(path: &VaultPath) -> Result<()> {
    if path.is_markdown() {
        return Ok(());
    }
    Err(Error::invalid(format!("\"{path}\" is not a Markdown note.")).hint(Hint::NameANote))
}

/// A model that has read a document's text may take that text for the file, and try to edit it.
pub fn refuse_pdf(path: &VaultPath) -> Result<()> {
    let kind = match path.kind() {
        FileKind::Pdf => "a PDF",
        FileKind::Document => "a document",
        _ => return Ok(()),
    };
    let fact = format!("\"{path}\" is {kind}, whose text can't be changed.");
    Err(Error::invalid(fact).hint(Hint::WriteBesidePdf))
}

/// The file whose text an action is to change, as the draft spells it.
pub fn text_file(draft: &Draft, path: &VaultPath) -> Result<VaultPath> {
    let found = draft.existing(path)?;
    if found.is_folder {
        let expected = r#""query": "file:.md" too, to change every note in it"#.to_owned();
        return Err(Error::is_a_folder(&found.path).hint(Hint::SendValueLike { expected }));
    }
    refuse_pdf(&found.path)?;
    Ok(found.path)
}

/// Gives a file that exists the text that `new_text` makes of its own. A `revision` is checked, but
/// none is needed.
pub fn rewrite(
    draft: &mut Draft,
    context: &Context,
    path: &VaultPath,
    revision: Option<&str>,
    new_text: impl FnOnce(&VaultPath, &str) -> Result<String>,
) -> Result<Written> {
    let named = context.note_to_change(draft, path)?;
    let path = text_file(draft, &named)?;
    let old = draft.read(&path)?;
    if revision.is_some() {
        draft.require_revision(&path, revision)?;
    }
    let new = new_text(&path, as_text(&path, &old)?)?;
    let bytes = new.len();
    let revision = draft.replace(&path, new.into_bytes())?;
    Ok(Written {
        path,
        revision,
        bytes,
    })
}

pub fn add_to(
    draft: &mut Draft,
    context: &Context,
    path: VaultPath,
    heading: Option<&str>,
    content: &str,
) -> Result<Appended> {
    let is_plain = !path.is_markdown() && heading.is_none();
    let place = |text: &str| {
        if is_plain {
            Ok(Placed::at_end(text, content))
        } else {
            notes::append(text, heading, content)
        }
    };
    add_placed(draft, context, path, heading, place)
}

/// `place` only adds to the file's text. `heading` is the one that the caller has named.
pub fn add_placed(
    draft: &mut Draft,
    context: &Context,
    path: VaultPath,
    heading: Option<&str>,
    place: impl FnOnce(&str) -> Result<Placed>,
) -> Result<Appended> {
    let old = draft.read(&path)?;
    let placed = place(as_text(&path, &old)?)?;
    let heading = heading_to_tell(context, &placed, heading);
    draft.warn(placed.warnings);
    let bytes = placed.text.len();
    let revision = draft.append(&path, placed.text.into_bytes())?;
    Ok(Appended {
        written: Written {
            path,
            revision,
            bytes,
        },
        created: false,
        heading,
    })
}

/// A caller that may not read learns no more than the heading that it has `named`.
pub fn heading_to_tell(context: &Context, placed: &Placed, named: Option<&str>) -> Option<String> {
    let heading = if context.reads_freely() {
        placed.heading.as_deref()
    } else {
        named
    };
    heading.map(|heading| shorten(heading, HEADING_CHARS).into_owned())
}

/// Makes a note that something is added to, and that is not there yet.
pub fn start(draft: &mut Draft, path: &VaultPath, text: String) -> Result<Appended> {
    let bytes = text.len();
    let path = draft.create(path, text.into_bytes())?;
    let revision = draft.revision(&path)?;
    Ok(Appended {
        written: Written {
            path,
            revision,
            bytes,
        },
        created: true,
        heading: None,
    })
}

/// A section with its heading's line, or a block with its id.
pub fn part_range(text: &str, heading: Option<&str>, block: Option<&str>) -> Result<Range<usize>> {
    match (heading, block) {
        (Some(heading), None) => Ok(Note::parse(text).heading(text, heading)?.section.clone()),
        (None, Some(id)) => Ok(Note::parse(text).block(text, id)?.range.clone()),
        (None, None) => Ok(0..text.len()),
        (Some(_), Some(_)) => Err(Error::invalid("send \"heading\" or \"block\", not both.")),
    }
}
