//! A path inside the vault that can't leave it or name a hidden file.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Error, ErrorKind, FileKind, Hint, Restriction, Result, limits, text};

const MEMORY_FOLDER: &str = "memory";
const EXTENSION_CHARS: usize = 6;

/// Relative, `/`-separated, with no empty or dot-named part. The empty path is the vault's root.
#[derive(
    Debug, Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(try_from = "String", into = "String")]
#[schemars(description = "")]
pub struct VaultPath(String);

impl VaultPath {
    pub fn root() -> Self {
        Self::default()
    }

    /// Takes a folder with or without its trailing slash.
    pub fn parse(path: &str) -> Result<Self> {
        if path.starts_with('/') {
            return Err(refusal(path, "is absolute").hint(Hint::GiveRelativePath));
        }
        let path = path.strip_suffix('/').unwrap_or(path);
        if path.len() > limits::PATH_BYTES {
            return Err(refusal(path, "is longer than 4,096 bytes").hint(Hint::UseShorterOne));
        }
        if !path.is_empty() {
            for name in path.split('/') {
                check_name(name, path)?;
            }
        }
        Ok(Self(path.to_owned()))
    }

    /// The rule files are the only paths that start with a dot. A checkpoint and the user's list of
    /// runs can hold them, but no assistant's view does.
    pub fn rule_file(restriction: Restriction) -> Self {
        Self(restriction.file().to_owned())
    }

    pub fn is_rule_file(&self) -> bool {
        self.0.starts_with('.')
    }

    /// `tail` is one name or a relative path.
    pub fn join(&self, tail: &str) -> Result<Self> {
        if self.is_root() {
            Self::parse(tail)
        } else {
            Self::parse(&format!("{self}/{tail}"))
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    pub fn parts(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.split_terminator('/')
    }

    pub fn name(&self) -> &str {
        self.parts().next_back().unwrap_or_default()
    }

    /// The root is its own parent.
    pub fn parent(&self) -> Self {
        match self.0.rsplit_once('/') {
            Some((parent, _name)) => Self(parent.to_owned()),
            None => Self::root(),
        }
    }

    /// This path and each folder above it, without the root.
    pub fn lineage(&self) -> impl Iterator<Item = Self> + use<> {
        std::iter::successors(Some(self.clone()), |path| Some(path.parent()))
            .take_while(|path| !path.is_root())
    }

    /// What follows `folder` in this path, empty for the folder itself. Compares bytes.
    pub fn below(&self, folder: &Self) -> Option<&str> {
        let rest = self.0.strip_prefix(&folder.0)?;
        if folder.is_root() || rest.is_empty() {
            Some(rest)
        } else {
            rest.strip_prefix('/')
        }
    }

    pub fn has_extension(&self, extension: &str) -> bool {
        self.name()
            .rsplit_once('.')
            .is_some_and(|(_, own)| own.eq_ignore_ascii_case(extension))
    }

    pub fn kind(&self) -> FileKind {
        FileKind::of_name(self.name())
    }

    pub fn is_markdown(&self) -> bool {
        self.kind() == FileKind::Note
    }

    /// `memory` itself or anything in it, in any letter case.
    pub fn is_in_memory(&self) -> bool {
        self.parts()
            .next()
            .is_some_and(|top| text::fold_name(top) == MEMORY_FOLDER)
    }

    pub fn memory() -> Self {
        Self(MEMORY_FOLDER.to_owned())
    }

    /// Equal for two paths that differ only in letter case or Unicode form.
    pub fn folded(&self) -> String {
        text::fold_name(&self.0)
    }

    /// Refuses a name that no Obsidian link could reach. Names that exist are exempt.
    pub fn check_new_name(&self) -> Result<()> {
        let name = self.name();
        if name.contains([':', '#', '|', '^', '[', ']']) || name.contains("%%") {
            let why = "has one of : # | ^ [ ] or %% in a new name, which no link can reach";
            return Err(refusal(&self.0, why).hint(Hint::LeaveItOut));
        }
        Ok(())
    }

    /// Up to six letters or digits, with a letter, after the name's last dot. `v1.2` and `Dr. Who`
    /// have none.
    pub fn extension(&self) -> Option<&str> {
        let (_, end) = self.name().rsplit_once('.')?;
        let is_short_word =
            end.chars().count() <= EXTENSION_CHARS && end.chars().all(char::is_alphanumeric);
        let has_letter = end.chars().any(char::is_alphabetic);
        (is_short_word && has_letter).then_some(end)
    }

    /// With this `extension` added, unless it has one.
    pub fn or_with_extension(&self, extension: &str) -> Result<Self> {
        if self.extension().is_some() {
            Ok(self.clone())
        } else {
            Self::parse(&format!("{self}.{extension}"))
        }
    }

    /// The name without its extension.
    pub fn stem(&self) -> &str {
        let name = self.name();
        self.extension()
            .map_or(name, |extension| &name[..name.len() - extension.len() - 1])
    }

    /// Set for a name that other systems refuse, so that a sync tool would skip it.
    pub fn sync_warning(&self) -> Option<String> {
        let name = self.name();
        let flaw = if name.contains(['*', '?', '"', '<', '>']) {
            "has one of * ? \" < >"
        } else if name.ends_with(['.', ' ']) {
            "ends in a dot or a space"
        } else {
            return None;
        };
        Some(format!(
            "The name \"{name}\" {flaw}, and may not sync to other systems."
        ))
    }
}

/// `name` is one part of `path`.
fn check_name(name: &str, path: &str) -> Result<()> {
    let error = if name.is_empty() {
        refusal(path, "has an empty part").hint(Hint::UseOneSlash)
    } else if name.starts_with('.') {
        let why = "has a part that starts with a dot. Hidden files and .. are out of reach";
        refusal(path, why)
    } else if name.len() > limits::NAME_BYTES {
        refusal(path, "has a name longer than 255 bytes").hint(Hint::UseShorterOne)
    } else if name.contains('\\') {
        refusal(path, "has a backslash").hint(Hint::SeparateWithSlash)
    } else if name.contains(char::is_control) {
        refusal(path, "has a control character").hint(Hint::LeaveItOut)
    } else {
        return Ok(());
    };
    Err(error)
}

fn refusal(path: &str, why: &str) -> Error {
    ErrorKind::InvalidPath.because(format!("the path \"{}\" {why}.", text::shorten(path, 300)))
}

impl TryFrom<String> for VaultPath {
    type Error = Error;

    fn try_from(path: String) -> Result<Self> {
        match Restriction::ALL
            .into_iter()
            .find(|restriction| restriction.file() == path)
        {
            Some(restriction) => Ok(Self::rule_file(restriction)),
            None => Self::parse(&path),
        }
    }
}

impl From<VaultPath> for String {
    fn from(path: VaultPath) -> Self {
        path.0
    }
}

impl fmt::Display for VaultPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
