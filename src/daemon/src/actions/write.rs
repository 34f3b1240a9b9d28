//! `write`: a whole file, new or in place of the file that is there.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use protocol::calls::{Call, Read, Write};
use protocol::{
    Audience, Encoding, Error, ErrorKind, Hint, Result, Revision, VaultPath, Written, limits, text,
};
use vault::Draft;

use crate::arguments::too_large;
use crate::catalog::Advice;
use crate::command::{Action, Context, Planner, file_to_write};
use crate::obsidian_settings::{check_property_types, in_vaults_types};
use crate::templates::new_note;

pub const ACTION: Action = Action::editor::<Write>(Audience::Models)
    .described("a whole file; to add, use append")
    .sending_whole_file()
    .with_advice(Advice::Habits)
    .not_listing(&["encoding"])
    .limiting(&[("content", limits::CONTENT_BYTES)]);

impl Planner for Write {
    fn plan(&self, draft: &mut Draft, context: &Context) -> Result<Written> {
        let wanted = file_to_write(draft, &self.path)?;
        let content = match &self.template {
            Some(template) => from_template(self, draft, context, &wanted, template)?.into_bytes(),
            None if self.set.is_empty() => decoded_content(self)?,
            None => with_properties(self, draft, context, &wanted)?.into_bytes(),
        };
        if self.encoding == Encoding::Base64 {
            draft.take_as_bytes();
        }
        let revision = Revision::of(&content);
        let bytes = content.len();

        let path = match draft.find_to_change(&wanted)? {
            Some(found) if found.is_folder => return Err(Error::taken(&found.path)),
            Some(found) => {
                check_is_the_file_meant(self, &wanted, &found.path)?;
                replace(self, draft, context, &found.path, content)?;
                found.path
            }
            None => create(self, draft, context, &wanted, content)?,
        };
        Ok(Written {
            path,
            revision,
            bytes,
        })
    }
}

/// Without a revision, the caller meant a new file, and may not know of the file that was found.
fn check_is_the_file_meant(call: &Write, wanted: &VaultPath, found: &VaultPath) -> Result<()> {
    if call.revision.is_none() && text::nfc(found.as_str()) != text::nfc(wanted.as_str()) {
        return Err(ErrorKind::Exists
            .because(format!(
                "\"{found}\" exists, and differs only in a no-break space."
            ))
            .hint(Hint::SendRevisionToReplace));
    }
    Ok(())
}

fn replace(
    call: &Write,
    draft: &mut Draft,
    context: &Context,
    path: &VaultPath,
    content: Vec<u8>,
) -> Result<()> {
    draft.require_revision(path, call.revision.as_deref())?;
    context.given().check_write(draft, path, &content)?;
    if let Some(text) = own_note_text(call, path) {
        check_property_types(context, path, &draft.read(path)?, text)?;
    }
    draft.replace(path, content)?;
    Ok(())
}

fn create(
    call: &Write,
    draft: &mut Draft,
    context: &Context,
    path: &VaultPath,
    content: Vec<u8>,
) -> Result<VaultPath> {
    if let Some(revision) = &call.revision {
        if revision.parse::<Revision>().is_err() {
            return Err(Revision::malformed().at("a new file needs no revision"));
        }
        return Err(ErrorKind::Conflict
            .because(format!("\"{path}\" is not there any more."))
            .hint(Hint::LeaveRevisionOut));
    }
    if let Some(text) = own_note_text(call, path) {
        check_property_types(context, path, b"", text)?;
    }
    draft.create(path, content)
}

/// The caller's own text for a note. A template's values are the user's, and bytes are taken as
/// they are.
fn own_note_text<'a>(call: &'a Write, path: &VaultPath) -> Option<&'a str> {
    let is_own_text = call.template.is_none() && call.encoding == Encoding::Utf8;
    if is_own_text && path.is_markdown() {
        call.content.as_deref()
    } else {
        None
    }
}

fn from_template(
    call: &Write,
    draft: &mut Draft,
    context: &Context,
    path: &VaultPath,
    template: &str,
) -> Result<String> {
    context.require_action(Read::NAME)?;
    if !path.is_markdown() || call.encoding == Encoding::Base64 {
        return Err(Error::invalid("a template makes a note.").hint(Hint::SendNotePath));
    }
    if let Some(found) = draft.find_to_change(path)? {
        let kind = if call.revision.is_some() || found.is_folder {
            ErrorKind::Exists
        } else {
            ErrorKind::Conflict
        };
        return Err(kind
            .because(format!(
                "\"{}\" exists, and a template makes only new notes.",
                found.path
            ))
            .hint(Hint::ChooseAnotherName));
    }
    let content = call.content.as_deref().unwrap_or_default();
    new_note(draft, context, template, path, &call.set, content)
}

/// The call's content, with the properties of `set` in its frontmatter.
fn with_properties(
    call: &Write,
    draft: &Draft,
    context: &Context,
    path: &VaultPath,
) -> Result<String> {
    if !path.is_markdown() || call.encoding == Encoding::Base64 {
        return Err(Error::invalid("only a note has properties.").hint(Hint::SendNotePath));
    }
    let content = call.content.as_deref().unwrap_or_default();
    if content.trim().is_empty() && draft.find_to_change(path)?.is_some() {
        let fact = format!("\"{path}\" exists, and \"set\" without \"content\" would empty it.");
        let kind = if call.revision.is_some() {
            ErrorKind::InvalidRequest
        } else {
            ErrorKind::Conflict
        };
        return Err(kind.because(fact).hint(Hint::SetPropertiesInstead));
    }
    let set = in_vaults_types(context, &call.set, content)?;
    Ok(notes::set_properties(content, &set, &[])?.text)
}

fn decoded_content(call: &Write) -> Result<Vec<u8>> {
    let Some(content) = &call.content else {
        return Err(Error::invalid("\"content\" is missing.").hint(Hint::SendContentOrTemplate));
    };
    let bytes = match call.encoding {
        Encoding::Utf8 => content.clone().into_bytes(),
        Encoding::Base64 => STANDARD
            .decode(content)
            .map_err(|_| Error::invalid("\"content\" is not base64.").hint(Hint::PadBase64))?,
    };
    if bytes.len() > limits::CONTENT_BYTES {
        return Err(too_large("content", limits::CONTENT_BYTES));
    }
    Ok(bytes)
}
