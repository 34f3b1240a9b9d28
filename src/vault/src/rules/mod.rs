//! What the rules say of a path, by its name alone. No I/O.

mod excluded;
mod meant;
mod patterns;
mod share;
mod stray;

use std::borrow::Cow;

pub use excluded::Excluded;
pub use meant::{meant_rule_file, plainly, readings_of};
use notes::PrivateMark;
pub use patterns::{Patterns, is_valid, lines_of};
use protocol::{Restriction, RestrictionCause, Result, Revision, VaultPath, text};
pub use share::Share;
use stray::StrayRules;
pub use stray::{Origin, StrayFile, StrayKind, StraySource};

const PATTERN_CHARS_SHOWN: usize = 300;

/// What the rules are made from, as read for one call.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct RuleSources {
    pub memory_enabled: bool,
    pub mark: Option<PrivateMark>,
    pub ignore: String,
    pub protected: String,
    pub excluded: Vec<String>,
    pub strays: Vec<StraySource>,
    /// The vault's folder, which a line may start with.
    pub location: String,
}

#[derive(Debug)]
pub struct Rules {
    sources: RuleSources,
    ignored: Patterns,
    protected: Patterns,
    excluded: Excluded,
    strays: Vec<StrayRules>,
    pattern_fingerprint: Revision,
    /// The text of all restricting lines and entries, folded, and with `/` for each `\`.
    spelled: String,
}

/// The three kinds of rule that bind every assistant.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RuleKind {
    Ignore,
    Excluded,
    Protect,
}

impl RuleKind {
    pub const ALL: [Self; 3] = [Self::Ignore, Self::Excluded, Self::Protect];

    pub fn restriction(self) -> Restriction {
        if self == Self::Protect {
            Restriction::Protected
        } else {
            Restriction::Hidden
        }
    }

    fn of_stray(stray: &StrayRules) -> Self {
        match stray.source.file.kind {
            StrayKind::RuleFile(Restriction::Hidden) => Self::Ignore,
            StrayKind::RuleFile(Restriction::Protected) => Self::Protect,
            StrayKind::ExcludedFiles => Self::Excluded,
        }
    }
}

impl RuleSources {
    pub fn text_of(&self, restriction: Restriction) -> &str {
        match restriction {
            Restriction::Hidden => &self.ignore,
            Restriction::Protected => &self.protected,
        }
    }

    pub fn with_text(mut self, restriction: Restriction, text: &str) -> Self {
        match restriction {
            Restriction::Hidden => self.ignore = text.to_owned(),
            Restriction::Protected => self.protected = text.to_owned(),
        }
        self
    }
}

impl Rules {
    pub fn compile(sources: RuleSources) -> Result<Self> {
        let RuleSources {
            ignore,
            protected,
            excluded,
            strays,
            location,
            ..
        } = &sources;
        Ok(Self {
            ignored: Patterns::compile(Restriction::Hidden.file(), ignore, location)?,
            protected: Patterns::compile(Restriction::Protected.file(), protected, location)?,
            excluded: Excluded::compile(excluded),
            strays: strays
                .iter()
                .map(|stray| StrayRules::compile(stray.clone(), location))
                .collect::<Result<_>>()?,
            pattern_fingerprint: Revision::of(
                format!("{ignore:?}{excluded:?}{strays:?}").as_bytes(),
            ),
            spelled: spelled(&sources),
            sources,
        })
    }

    pub fn sources(&self) -> &RuleSources {
        &self.sources
    }

    /// Whether a rule of this kind matches the path, or a folder above it.
    pub fn covers(&self, kind: RuleKind, path: &VaultPath, is_folder: bool) -> bool {
        self.has_any(kind)
            && lineage(path, is_folder).any(|(part, is_folder)| self.matches(kind, part, is_folder))
    }

    /// Most vaults lack most kinds of rule, and a sweep asks about every file.
    pub fn has_any(&self, kind: RuleKind) -> bool {
        let has_none_of_its_own = match kind {
            RuleKind::Ignore => self.ignored.is_empty(),
            RuleKind::Excluded => self.excluded.is_empty(),
            RuleKind::Protect => self.protected.is_empty(),
        };
        !has_none_of_its_own || self.strays_of(kind).next().is_some()
    }

    /// Whether a rule of this kind matches the path itself.
    pub fn matches(&self, kind: RuleKind, path: &str, is_folder: bool) -> bool {
        if !self.has_any(kind) {
            return false;
        }
        let by_own_file = match kind {
            RuleKind::Ignore => self.ignored.matches(path, is_folder),
            RuleKind::Excluded => self.excluded.matches(&plain_name(path), is_folder),
            RuleKind::Protect => self.protected.matches(path, is_folder),
        };
        by_own_file
            || self
                .strays_of(kind)
                .any(|stray| stray.matches(path, is_folder))
    }

    /// The rule that matches the path itself.
    pub fn cause(
        &self,
        kind: RuleKind,
        path: &VaultPath,
        is_folder: bool,
    ) -> Option<RestrictionCause> {
        let path = path.as_str();
        if kind == RuleKind::Excluded {
            return self
                .matches(kind, path, is_folder)
                .then_some(RestrictionCause::Excluded);
        }
        let rule = |file: &str, line: usize, pattern: &str| RestrictionCause::Rule {
            file: file.to_owned(),
            line,
            pattern: text::shorten(pattern, PATTERN_CHARS_SHOWN).into(),
        };
        let restriction = kind.restriction();
        let patterns = self.patterns(restriction);
        if patterns.matches(path, is_folder) {
            let number = patterns.deciding_line(path, is_folder)?;
            let (_, pattern) = lines_of(self.sources.text_of(restriction)).nth(number - 1)?;
            return Some(rule(restriction.file(), number, pattern));
        }
        self.strays_of(kind).find_map(|stray| {
            let number = stray.deciding_line(path, is_folder)?;
            Some(rule(
                &stray.source.file.path,
                number,
                stray.source.lines.get(number - 1)?,
            ))
        })
    }

    /// Whether the ignore file or Obsidian's excluded files hide the path.
    pub fn hides_by_pattern(&self, path: &VaultPath, is_folder: bool) -> bool {
        self.covers(RuleKind::Ignore, path, is_folder)
            || self.covers(RuleKind::Excluded, path, is_folder)
    }

    pub fn has_patterns(&self) -> bool {
        !(self.sources.ignore.is_empty()
            && self.sources.excluded.is_empty()
            && self.strays.is_empty())
    }

    /// Differs whenever [`Self::hides_by_pattern`] may differ.
    pub fn pattern_fingerprint(&self) -> Revision {
        self.pattern_fingerprint
    }

    /// Whether any rule may lead through a folder of this folded name.
    pub fn spells_folder(&self, name: &str) -> bool {
        let is_whole = |(start, _): (usize, &str)| {
            !self.spelled[..start].ends_with(char::is_alphanumeric)
                && self.spelled[start + name.len()..].starts_with('/')
        };
        !name.is_empty() && self.spelled.match_indices(name).any(is_whole)
    }

    /// Whether a `!` line names this very path, which lifts what a rename or an original has put on
    /// it.
    pub fn lifts(&self, restriction: Restriction, path: &str, is_folder: bool) -> bool {
        self.patterns(restriction).excepts_by_name(path, is_folder)
    }

    /// A wider line like `!*.png` frees attachments too, unless it is part of a list of all that is
    /// shared.
    pub fn lifts_attachment(&self, path: &VaultPath) -> bool {
        self.lifts(Restriction::Hidden, path.as_str(), false)
            || lineage(path, false)
                .any(|(part, is_folder)| self.ignored.excepts_for_no_other_reason(part, is_folder))
    }

    fn patterns(&self, restriction: Restriction) -> &Patterns {
        match restriction {
            Restriction::Hidden => &self.ignored,
            Restriction::Protected => &self.protected,
        }
    }

    fn strays_of(&self, kind: RuleKind) -> impl Iterator<Item = &StrayRules> {
        self.strays
            .iter()
            .filter(move |stray| RuleKind::of_stray(stray) == kind)
    }
}

fn spelled(sources: &RuleSources) -> String {
    let own = lines_of(&sources.ignore)
        .chain(lines_of(&sources.protected))
        .map(|(_, line)| line);
    let others = sources
        .excluded
        .iter()
        .chain(sources.strays.iter().flat_map(|stray| &stray.lines));
    let lines: Vec<&str> = own
        .chain(others.map(String::as_str))
        .filter(|line| !line.starts_with(['!', '#']))
        .collect();
    text::fold_name(&lines.join("\n")).replace('\\', "/")
}

/// Equal for two names that differ only in Unicode form or in the kind of their spaces.
pub fn plain_name(name: &str) -> Cow<'_, str> {
    match text::plain_spaces(name) {
        Cow::Borrowed(name) => text::nfc(name),
        Cow::Owned(name) => Cow::Owned(text::nfc(&name).into_owned()),
    }
}

/// Each folder above `path`, then the path itself. As in git, nothing inside a matched folder comes
/// back.
pub fn lineage(path: &VaultPath, is_folder: bool) -> impl Iterator<Item = (&str, bool)> {
    let path = path.as_str();
    let folders = path.match_indices('/').map(|(end, _)| (&path[..end], true));
    folders.chain((!path.is_empty()).then_some((path, is_folder)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hidden(ignore: &str, excluded: &[&str], path: &str) -> bool {
        let excluded = excluded.iter().map(|entry| entry.to_string()).collect();
        let rules = Rules::compile(RuleSources {
            ignore: ignore.to_owned(),
            excluded,
            ..RuleSources::default()
        });
        rules
            .unwrap()
            .hides_by_pattern(&VaultPath::parse(path).unwrap(), false)
    }

    #[test]
    fn patterns_ignore_case_form_and_line_ends() {
        for text in [
            "Ärzte/\n",
            "\u{feff}ärzte/\r\n",
            "\n\nA\u{308}RZTE/",
            "# who\rärzte/  \r",
        ] {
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
        assert!(!hidden(
            "",
            &[r"/(?<!public-)DIARY\.md$/"],
            "a/public-diary.md"
        ));
        assert!(!hidden("", &["", "  "], "x.md"));
    }

    #[test]
    fn a_no_break_space_is_a_space() {
        for (rule, path) in [
            ("Tax 2030", "Tax\u{a0}2030/x.md"),
            ("Tax\u{202f}2030", "Tax 2030/x.md"),
        ] {
            assert!(hidden(&format!("{rule}/"), &[], path));
            assert!(hidden("", &[&format!("{rule}/")], path));
            assert!(hidden("", &[&format!("/^{rule}/")], path));
        }
    }

    #[test]
    fn a_line_holds_as_it_is_plainly_meant() {
        let lines = [
            r"Home\Tax",
            r"Home\Tax\",
            r".\Home\Tax",
            r"Home\*",
            "./Home/Tax",
            "Home/Tax # old",
            "\"Home/Tax\"",
            "- Home/Tax",
            "  Home/Tax",
            "[[Tax]]",
            "[[Home/Tax|mine]]",
            "[Tax]",
            "- 'Home/Tax', // old",
        ];
        for line in lines {
            assert!(hidden(line, &[], "Home/Tax/2030.md"), "{line}");
            assert!(!hidden(line, &[], "Work/Taxi.md"), "{line}");
        }
        assert!(hidden("Home/Tax", &[], "Home/Tax.md"));
        assert!(hidden("Tax [old]/", &[], "Tax [old]/a.md"));
    }

    #[test]
    fn a_typo_an_escape_and_a_negation_hide_nothing_more() {
        assert!(!hidden("Hoem/Tax", &[], "Home/Tax/a.md"));
        assert!(!hidden(r"/a\*", &[], "a/b.md"));
        assert!(!hidden("# Home", &[], "Home/a.md"));
        assert!(hidden("*.md\n!\"a\"", &[], "a.md"));
    }
}
