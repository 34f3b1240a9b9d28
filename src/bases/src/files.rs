//! All that a base can know of a vault.

use jiff::Timestamp;
use protocol::VaultPath;
use serde_json::{Map, Value};

pub type FileId = usize;

/// The files that the caller may see, of every kind. No method may give the id of any other.
pub trait Files {
    /// In the order of their paths.
    fn all(&self) -> Vec<FileId>;

    fn path(&self, file: FileId) -> Option<&VaultPath>;

    fn stats(&self, file: FileId) -> Option<FileStats>;

    /// The property spelled so, or else one that differs in letter case.
    fn property(&self, file: FileId, name: &str) -> Option<Value>;

    fn properties(&self, file: FileId) -> Map<String, Value>;

    /// Whether any note has it, in any letter case.
    fn is_property_used(&self, name: &str) -> bool;

    /// Whether Dataview's inline fields are among the properties.
    fn has_inline_fields(&self) -> bool {
        false
    }

    fn property_type(&self, name: &str) -> Option<PropertyType>;

    /// Each once, without `#`.
    fn tags(&self, file: FileId) -> Vec<String>;

    /// Embeds included, in the order of the text.
    fn links(&self, file: FileId) -> Vec<FileLink>;

    /// The notes that link to `file`, each once.
    fn backlinks(&self, file: FileId) -> Vec<FileId>;

    fn backlink_count(&self, file: FileId) -> usize {
        self.backlinks(file).len()
    }

    /// The file that a link in `source`, or else in the vault's root, means.
    fn resolve(&self, target: &str, source: Option<FileId>) -> Option<FileId>;

    /// A costlier look, taken at each file that a reply may name.
    fn is_still_visible(&self, file: FileId) -> bool;
}

#[derive(Debug, Clone, Copy)]
pub struct FileStats {
    pub bytes: u64,
    pub created: Timestamp,
    pub modified: Timestamp,
}

#[derive(Debug, Clone)]
pub struct FileLink {
    /// The whole link, with the `!` of an embed.
    pub written: String,
    pub target: String,
}

/// Those types of `types.json` that change how a value is read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum PropertyType {
    #[strum(serialize = "text", serialize = "aliases")]
    Text,
    Number,
    Checkbox,
    #[strum(serialize = "date", serialize = "datetime")]
    Date,
    Tags,
}
