//! Which paths an assistant can see, and which it can change. No I/O.

mod excluded;
mod patterns;
mod share;

use std::borrow::Cow;

pub use excluded::Excluded;
pub use patterns::{Patterns, lines_of};
use protocol::{Result, Revision, VaultPath, text};
pub use share::Share;

pub const IGNORE_FILE: &str = ".obsidian-agentignore";
pub const PROTECTED_FILE: &str = ".obsidian-agentprotected";

/// What the rules are made from, as read for one call.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct RuleSources {
    pub memory_enabled: bool,
    pub ignore: String,
    pub protected: String,
    pub excluded: Vec<String>,
}

#[derive(Debug)]
pub struct Rules {
    sources: RuleSources,
    ignored: Patterns,
    protected: Patterns,
    excluded: Excluded,
    pattern_fingerprint: Revision,
}

impl Rules {
    pub fn compile(sources: RuleSources) -> Result<Self> {
        Ok(Self {
            ignored: Patterns::compile(IGNORE_FILE, &sources.ignore)?,
            protected: Patterns::compile(PROTECTED_FILE, &sources.protected)?,
            excluded: Excluded::compile(&sources.excluded),
            pattern_fingerprint: Revision::of(format!("{:?}{:?}", sources.ignore, sources.excluded).as_bytes()),
            sources,
        })
    }

    pub fn sources(&self) -> &RuleSources {
        &self.sources
    }

    /// Differs whenever what is visible may differ.
    pub fn fingerprint(&self) -> Revision {
        let RuleSources { memory_enabled, ignore, excluded, .. } = &self.sources;
        Revision::of(format!("{memory_enabled}{ignore:?}{excluded:?}").as_bytes())
    }

    pub fn hides(&self, path: &VaultPath, is_folder: bool) -> bool {
        self.hides_memory(path) || self.hides_by_pattern(path, is_folder)
    }

    /// By the ignore file or the excluded files, and not by the memory switch.
    pub fn hides_by_pattern(&self, path: &VaultPath, is_folder: bool) -> bool {
        lineage(path, is_folder).any(|(part, is_folder)| self.matches(part, is_folder))
    }

    pub fn has_patterns(&self) -> bool {
        !(self.sources.ignore.is_empty() && self.sources.excluded.is_empty())
    }

    /// Differs whenever [`Self::hides_by_pattern`] may differ.
    pub fn pattern_fingerprint(&self) -> Revision {
        self.pattern_fingerprint
    }

    /// By the ignore file alone.
    pub fn ignores(&self, path: &VaultPath, is_folder: bool) -> bool {
        lineage(path, is_folder).any(|(part, is_folder)| self.ignored.matches(part, is_folder))
    }

    pub fn protects(&self, path: &VaultPath, is_folder: bool) -> bool {
        lineage(path, is_folder).any(|(part, is_folder)| self.protected.matches(part, is_folder))
    }

    fn hides_memory(&self, path: &VaultPath) -> bool {
        !self.sources.memory_enabled && path.is_in_memory()
    }

    fn matches(&self, path: &str, is_folder: bool) -> bool {
        self.ignored.matches(path, is_folder) || self.excluded.matches(&plain_name(path), is_folder)
    }
}

/// Equal for two names that differ only in Unicode form or in the kind of their spaces.
pub fn plain_name(name: &str) -> Cow<'_, str> {
    match text::plain_spaces(name) {
        Cow::Borrowed(name) => text::nfc(name),
        Cow::Owned(name) => Cow::Owned(text::nfc(&name).into_owned()),
    }
}

/// Each folder above `path`, then the path itself. As in git, nothing inside a matched folder comes back.
fn lineage(path: &VaultPath, is_folder: bool) -> impl Iterator<Item = (&str, bool)> {
    let path = path.as_str();
    let folders = path.match_indices('/').map(|(end, _)| (&path[..end], true));
    folders.chain((!path.is_empty()).then_some((path, is_folder)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hidden(ignore: &str, excluded: &[&str], path: &str) -> bool {
        let excluded = excluded.iter().map(|entry| entry.to_string()).collect();
        let rules = Rules::compile(RuleSources { ignore: ignore.to_owned(), excluded, ..RuleSources::default() });
        rules.unwrap().hides(&VaultPath::parse(path).unwrap(), false)
    }

    #[test]
    fn patterns_ignore_case_form_and_line_ends() {
        for text in ["Ärzte/\n", "\u{feff}ärzte/\r\n", "\n\nA\u{308}RZTE/", "# who\rärzte/  \r"] {
            assert!(hidden(text, &[], "a\u{308}rzte/x.md"), "{text:?}");
            assert!(!hidden(text, &[], "ärzte.md"), "{text:?}");
        }
    }

    #[test]
    fn nothing_comes_back_from_an_ignored_folder() {
        assert!(hidden("secret/\n!secret/ok.md", &[], "secret/ok.md"));
        assert!(!hidden("secret/*\n!secret/ok.md", &[], "secret/ok.md"));
    }

    #[test]
    fn braces_are_plain_text_as_in_git() {
        assert!(hidden("Notes {old}/", &[], "Notes {old}/x.md"));
        assert!(hidden("open{", &[], "open{"));
    }

    #[test]
    fn excluded_files_are_prefixes_or_javascript_regexes() {
        assert!(hidden("", &["Archive"], "archive 2020/x.md"));
        assert!(!hidden("", &["Archive/"], "notes/Archive/x.md"));
        assert!(hidden("", &[r"/(?<!public-)DIARY\.md$/"], "a/diary.md"));
        assert!(!hidden("", &[r"/(?<!public-)DIARY\.md$/"], "a/public-diary.md"));
        assert!(!hidden("", &["", "  "], "x.md"));
    }

    #[test]
    fn a_no_break_space_is_a_space() {
        for (rule, path) in [("Tax 2030", "Tax\u{a0}2030/x.md"), ("Tax\u{202f}2030", "Tax 2030/x.md")] {
            assert!(hidden(&format!("{rule}/"), &[], path));
            assert!(hidden("", &[&format!("{rule}/")], path));
            assert!(hidden("", &[&format!("/^{rule}/")], path));
        }
    }

    #[test]
    fn memory_is_hidden_in_any_case_while_off() {
        assert!(hidden("", &[], "MEMORY/x.md"));
        assert!(!hidden("", &[], "notes/memory/x.md"));
    }
}
