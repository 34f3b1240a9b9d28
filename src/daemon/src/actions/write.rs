//! `write`: a whole file, new or in place of the one that is there.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use protocol::{Audience, Encoding, Error, ErrorKind, Result, Revision, VaultPath, limits, text};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use vault::Draft;

use crate::arguments::too_large;
use crate::command::{Action, Context, FilePath, Planner, Written, file_to_write};
use crate::obsidian_settings::check_property_types;
use crate::templates::new_note;

pub const ACTION: Action = Action::editor::<Write>(
    "write",
    Audience::Models,
    "a whole file, like a/b.md; to add, use append",
);

#[derive(Deserialize, JsonSchema)]
struct Write {
    path: FilePath,
    content: Option<String>,
    revision: Option<String>,
    #[serde(default)]
    encoding: Encoding,
    template: Option<String>,
    #[serde(default)]
    set: Map<String, Value>,
}

impl Planner for Write {
    type Reply = Written;

    fn plan(&self, draft: &mut Draft, context: &Context) -> Result<Self::Reply> {
        let path = &file_to_write(draft, &self.path)?;
        let content = match &self.template {
            Some(template) => self.filled(draft, context, path, template)?.into_bytes(),
            None => self.decoded()?,
        };
        if self.encoding == Encoding::Base64 {
            draft.take_as_bytes();
        }
        let revision = Revision::of(&content);
        let bytes = content.len();
        let path = match (draft.find_to_change(path)?, &self.revision) {
            (Some(found), _) if found.is_folder => return Err(Error::taken(&found.path)),
            (Some(found), None) if text::nfc(found.path.as_str()) != text::nfc(path.as_str()) => {
                return Err(ErrorKind::Exists.because(format!(
                    "\"{}\" exists, and differs only in a no-break space. To replace it, send its revision.",
                    found.path
                )));
            }
            (Some(found), given) => {
                draft.require_revision(&found.path, given.as_deref())?;
                context.given().check_write(draft, &found.path, &content)?;
                if let Some(text) = self.note_text(&found.path) {
                    check_property_types(context, &found.path, &draft.read(&found.path)?, text)?;
                }
                draft.replace(&found.path, content)?;
                found.path
            }
            (None, Some(given)) if given.parse::<Revision>().is_err() => {
                return Err(Revision::malformed().at("a new file needs no revision"));
            }
            (None, Some(_)) => {
                let why = format!(
                    "\"{path}\" is not there any more. To make it anew, leave the revision out."
                );
                return Err(ErrorKind::Conflict.because(why));
            }
            (None, None) => {
                if let Some(text) = self.note_text(path) {
                    check_property_types(context, path, b"", text)?;
                }
                draft.create(path, content)?
            }
        };
        Ok(Written {
            path,
            revision,
            bytes,
        })
    }
}

impl Write {
    /// The caller's own text for a note. A template's values are the user's, and bytes are taken as they are.
    fn note_text(&self, path: &VaultPath) -> Option<&str> {
        let is_own_text = self.template.is_none() && self.encoding == Encoding::Utf8;
        if is_own_text && path.is_markdown() {
            self.content.as_deref()
        } else {
            None
        }
    }

    fn filled(
        &self,
        draft: &mut Draft,
        context: &Context,
        path: &VaultPath,
        template: &str,
    ) -> Result<String> {
        context.require_action("read")?;
        if !path.is_markdown() || self.encoding == Encoding::Base64 {
            return Err(Error::invalid(
                "a template makes a note. Send a path that ends in .md, and no base64.",
            ));
        }
        if let Some(found) = draft.find_to_change(path)? {
            let kind = if self.revision.is_some() || found.is_folder {
                ErrorKind::Exists
            } else {
                ErrorKind::Conflict
            };
            return Err(kind.because(format!(
                "\"{}\" exists, and a template makes only new notes. Choose another name.",
                found.path
            )));
        }
        new_note(
            draft,
            context,
            template,
            path,
            &self.set,
            self.content.as_deref().unwrap_or_default(),
        )
    }

    fn decoded(&self) -> Result<Vec<u8>> {
        if !self.set.is_empty() {
            return Err(Error::invalid(
                "write takes \"set\" only with a \"template\". Use set_properties.",
            ));
        }
        let content = self
            .content
            .as_ref()
            .ok_or_else(|| Error::invalid("\"content\" is missing. Send it, or a \"template\"."))?;
        let not_base64 =
            |_| Error::invalid("\"content\" is not base64. Send it padded, with no line breaks.");
        let bytes = match self.encoding {
            Encoding::Utf8 => content.clone().into_bytes(),
            Encoding::Base64 => STANDARD.decode(content).map_err(not_base64)?,
        };
        if bytes.len() > limits::CONTENT_BYTES {
            Err(too_large("content", limits::CONTENT_BYTES))
        } else {
            Ok(bytes)
        }
    }
}
