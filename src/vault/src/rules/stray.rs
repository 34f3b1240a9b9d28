//! Rules from elsewhere than the root's own files: a misnamed or nested rule file, or a vault
//! inside or around this one.

use protocol::{Restriction, Result, VaultPath, text};

use super::{Excluded, Patterns, plain_name};

/// Where such rules were written, and so what their paths start from.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// This folder of the vault.
    Inside(VaultPath),
    /// A folder above the vault, with the way from there to the vault's root.
    Around(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum StrayKind {
    RuleFile(Restriction),
    /// The `app.json` of another vault.
    ExcludedFiles,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct StrayFile {
    /// From the vault's root. It may start with `..`.
    pub path: String,
    pub origin: Origin,
    pub kind: StrayKind,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct StraySource {
    pub file: StrayFile,
    /// A rule file's lines, or the excluded entries.
    pub lines: Vec<String>,
}

#[derive(Debug)]
pub struct StrayRules {
    pub source: StraySource,
    matcher: Matcher,
}

#[derive(Debug)]
enum Matcher {
    Patterns(Patterns),
    Excluded(Excluded),
}

impl StrayRules {
    pub fn compile(source: StraySource, location: &str) -> Result<Self> {
        let matcher = match source.file.kind {
            StrayKind::RuleFile(_) => Matcher::Patterns(Patterns::compile(
                &source.file.path,
                &source.lines.join("\n"),
                location,
            )?),
            StrayKind::ExcludedFiles => Matcher::Excluded(Excluded::compile(&source.lines)),
        };
        Ok(Self { source, matcher })
    }

    pub fn matches(&self, path: &str, is_folder: bool) -> bool {
        self.spellings(path, is_folder)
            .iter()
            .any(|(path, is_folder)| match &self.matcher {
                Matcher::Patterns(patterns) => patterns.matches(path, *is_folder),
                Matcher::Excluded(excluded) => excluded.matches(&plain_name(path), *is_folder),
            })
    }

    pub fn deciding_line(&self, path: &str, is_folder: bool) -> Option<usize> {
        let Matcher::Patterns(patterns) = &self.matcher else {
            return None;
        };
        let spellings = self.spellings(path, is_folder);
        let (path, is_folder) = spellings
            .iter()
            .find(|(path, is_folder)| patterns.matches(path, *is_folder))?;
        patterns.deciding_line(path, *is_folder)
    }

    /// What the file's lines may call the path, each with whether it is a folder.
    fn spellings(&self, path: &str, is_folder: bool) -> Vec<(String, bool)> {
        match &self.source.file.origin {
            Origin::Inside(folder) if folder.is_root() => vec![(path.to_owned(), is_folder)],
            Origin::Inside(folder) => {
                let folded = text::fold_name(path);
                let Some(below) = folded.strip_prefix(&format!("{}/", folder.folded())) else {
                    return Vec::new();
                };
                // People write the lines of a nested file from its own folder, or from the vault's
                // root.
                vec![(below.to_owned(), is_folder), (folded.clone(), is_folder)]
            }
            Origin::Around(way) => {
                let above = way
                    .match_indices('/')
                    .map(|(end, _)| &way[..end])
                    .chain([way.as_str()]);
                above
                    .map(|folder| (folder.to_owned(), true))
                    .chain([(format!("{way}/{path}"), is_folder)])
                    .collect()
            }
        }
    }
}
