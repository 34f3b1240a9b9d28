//! The files that a call of `base` names.

use protocol::{Error, FileKind, Hint, Result, VaultPath};

use crate::command::Context;
use crate::note_text::as_text;

/// The file's path on disk, and the YAML of each base in it.
pub fn read(context: &Context, path: &VaultPath) -> Result<(VaultPath, Vec<String>)> {
    let path = match base_named(context, path)? {
        Some(base) => base,
        None => context.note_to_read(path)?,
    };
    let file = context.view.open_file(&path)?;
    let bases = match file.path.kind() {
        FileKind::Base => {
            let content = file.read_all()?;
            vec![as_text(&file.path, &content)?.to_owned()]
        }
        _ if file.path.is_markdown() => {
            let content = file.read_all()?;
            let blocks = notes::base_blocks(as_text(&file.path, &content)?);
            blocks.into_iter().map(|block| block.yaml).collect()
        }
        _ => Vec::new(),
    };
    if bases.is_empty() {
        return Err(Error::invalid(format!("\"{path}\" holds no base.")).hint(Hint::NameABase));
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
    context.linked_file(path, &wanted, "base")
}
