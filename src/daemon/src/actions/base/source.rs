//! The files that a call of `base` names.

use protocol::{Error, FileKind, Result, VaultPath};

use crate::command::Context;
use crate::note_text::as_text;

/// The file's path on disk, and the YAML of each base in it.
pub fn read(context: &Context, path: &VaultPath) -> Result<(VaultPath, Vec<String>)> {
    let path = base_named(context, path)?.map_or_else(|| context.note_to_read(path), Ok)?;
    let file = context.view.open_file(&path)?;
    let bases = match file.path.kind() {
        FileKind::Base => vec![as_text(&file.path, &file.read_all()?)?.to_owned()],
        _ if file.path.is_markdown() => notes::base_blocks(as_text(&file.path, &file.read_all()?)?)
            .into_iter()
            .map(|block| block.yaml)
            .collect(),
        _ => Vec::new(),
    };
    if bases.is_empty() {
        return Err(Error::invalid(format!(
            "\"{path}\" holds no base. Name a .base file, or a note with a base code block. For a base that a note \
             embeds, send the base as \"path\" and the note as \"this\"."
        )));
    }
    Ok((file.path, bases))
}

/// The path on disk of the file that `this` stands for.
pub fn this(context: &Context, path: &VaultPath) -> Result<VaultPath> {
    let path = context.scope_to_read(path)?;
    let found = context
        .view
        .locate(&path)?
        .ok_or_else(|| Error::not_found(&path))?;
    if found.is_folder() {
        Err(Error::is_a_folder(&path))
    } else {
        Ok(found.path)
    }
}

/// The `.base` file that `path` means if it lacks the extension or the folder, as in
/// `![[Books.base]]`.
fn base_named(context: &Context, path: &VaultPath) -> Result<Option<VaultPath>> {
    let wanted = match path.kind() {
        FileKind::Base if context.view.locate(path)?.is_none() => path.clone(),
        FileKind::Other if let Ok(wanted) = VaultPath::parse(&format!("{path}.base")) => wanted,
        _ => return Ok(None),
    };
    let whole = wanted.folded();
    let mut found = context.searcher().namesakes(&wanted, true)?;
    let is_whole = found.iter().any(|base| base.folded() == whole);
    found.retain(|base| {
        base.folded() == whole || (!is_whole && base.folded().ends_with(&format!("/{whole}")))
    });
    match &found[..] {
        [first, second, ..] => Err(Error::invalid(format!(
            "\"{path}\" could mean {} bases. Send the whole path.",
            found.len()
        ))
        .with_excerpts(format!("Among them are \"{first}\" and \"{second}\"."))),
        _ => Ok(found.pop()),
    }
}
