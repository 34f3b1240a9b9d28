//! The part of a vault that one assistant's profile lets it see and change.

use consent::Principal;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use protocol::{Error, Restriction, Result, Revision, VaultPath, VaultShare, limits, text};

use super::patterns::with_plain_braces;

#[derive(Debug)]
pub struct Share {
    see: Option<Selection>,
    change: Option<Selection>,
    has_memory: bool,
    fingerprint: Revision,
    /// Of its assistant.
    token: String,
    assistant: String,
    patterns: VaultShare,
}

/// Patterns in `.gitignore` syntax. The last one that matches a path, or a folder above it,
/// decides.
#[derive(Debug)]
struct Selection(Vec<Pattern>);

#[derive(Debug)]
struct Pattern {
    matcher: Gitignore,
    includes: bool,
    /// The folded names that every path it matches starts with.
    leading_names: Vec<String>,
}

impl Share {
    /// The share in `vault`, or else in the vaults without limits of their own. `None` where no
    /// path is limited.
    pub fn of(Principal { id, profile }: &Principal, vault: Option<&str>) -> Result<Option<Self>> {
        let patterns = vault.map_or_else(|| profile.usual_share(), |vault| profile.share_in(vault));
        let compile = |key, patterns: &Option<Vec<String>>| {
            patterns.as_ref().map(|it| Selection::compile(key, it))
        };
        let see = compile("see", &patterns.see).transpose()?;
        let change = compile("change", &patterns.change).transpose()?;
        let has_memory = profile.memory != Some(false);
        let fingerprint = Revision::of(format!("{has_memory}{:?}", patterns.see).as_bytes());
        let is_limited = see.is_some() || change.is_some() || !has_memory;
        Ok(is_limited.then_some(Self {
            see,
            change,
            has_memory,
            fingerprint,
            token: id.token.clone(),
            assistant: id.name.clone(),
            patterns,
        }))
    }

    /// The token of its assistant, unless that may see every path.
    pub(crate) fn limited_assistant(&self) -> Option<&str> {
        self.see.as_ref().map(|_| self.token.as_str())
    }

    /// Equal for two shares that show the same.
    pub fn fingerprint(&self) -> Revision {
        self.fingerprint
    }

    pub fn shows(&self, path: &VaultPath, is_folder: bool) -> bool {
        !self.hides_memory(path)
            && self
                .see
                .as_ref()
                .is_none_or(|see| path.is_root() || see.includes(path, is_folder))
    }

    /// Whether a pattern could show something inside this folder, which it doesn't show itself.
    pub fn may_show_below(&self, folder: &VaultPath) -> bool {
        !self.hides_memory(folder)
            && self
                .see
                .as_ref()
                .is_some_and(|see| see.may_include_below(folder))
    }

    pub fn lets_change(&self, path: &VaultPath, is_folder: bool) -> bool {
        self.shows(path, is_folder)
            && self
                .change
                .as_ref()
                .is_none_or(|change| change.includes(path, is_folder))
    }

    /// Whether a pattern could let something inside this folder be changed or made.
    pub fn may_change_below(&self, folder: &VaultPath) -> bool {
        self.change.as_ref().is_none_or(|change| {
            if folder.is_root() {
                return change.0.iter().any(|pattern| pattern.includes);
            }
            change.includes(folder, true) || change.may_include_below(folder)
        })
    }

    pub(crate) fn assistant(&self) -> &str {
        &self.assistant
    }

    /// Whose it is, and what it was compiled from.
    pub(crate) fn source(&self) -> (&str, &VaultShare) {
        (&self.assistant, &self.patterns)
    }

    /// Whether it has any `!` pattern.
    pub(crate) fn has_denials(&self) -> bool {
        [&self.see, &self.change]
            .into_iter()
            .flatten()
            .flat_map(|selection| &selection.0)
            .any(|pattern| !pattern.includes)
    }

    /// Whether a `!` pattern may lead through a folder of this folded name.
    pub(crate) fn denies_through(&self, name: &str) -> bool {
        let patterns = [&self.patterns.see, &self.patterns.change]
            .into_iter()
            .flatten()
            .flatten();
        let mut denials = patterns.filter_map(|pattern| pattern.strip_prefix('!'));
        denials.any(|denial| {
            text::fold_name(denial)
                .split('/')
                .rev()
                .skip(1)
                .any(|folder| folder == name)
        })
    }

    /// Whether a `!` pattern decides: one of `see` for what is hidden, and one of `change` for what
    /// is protected.
    pub(crate) fn denies(
        &self,
        restriction: Restriction,
        path: &VaultPath,
        is_folder: bool,
    ) -> bool {
        let selection = match restriction {
            Restriction::Hidden => &self.see,
            Restriction::Protected => &self.change,
        };
        let deciding = selection.as_ref().and_then(|selection| {
            selection
                .0
                .get(selection.deciding(&path.folded(), is_folder)?)
        });
        deciding.is_some_and(|pattern| !pattern.includes)
    }

    fn hides_memory(&self, path: &VaultPath) -> bool {
        !self.has_memory && path.is_in_memory()
    }
}

impl Selection {
    fn compile(key: &str, patterns: &[String]) -> Result<Self> {
        let compile = |pattern: &String| {
            let wrong = |why| {
                Error::invalid(format!(
                    "\"{}\" in \"{key}\" is wrong: {why}.",
                    text::shorten(pattern, 200)
                ))
            };
            Pattern::compile(pattern).map_err(wrong)
        };
        patterns
            .iter()
            .map(compile)
            .collect::<Result<_>>()
            .map(Self)
    }

    fn includes(&self, path: &VaultPath, is_folder: bool) -> bool {
        self.deciding(&path.folded(), is_folder)
            .is_some_and(|position| self.0[position].includes)
    }

    fn may_include_below(&self, folder: &VaultPath) -> bool {
        let folder = folder.folded();
        let later = &self.0[self
            .deciding(&folder, true)
            .map_or(0, |position| position + 1)..];
        let leads_there = |pattern: &Pattern| {
            pattern
                .leading_names
                .iter()
                .zip(folder.split('/'))
                .all(|(a, b)| a == b)
        };
        later
            .iter()
            .any(|pattern| pattern.includes && leads_there(pattern))
    }

    fn deciding(&self, folded: &str, is_folder: bool) -> Option<usize> {
        let lineage = || {
            folded
                .match_indices('/')
                .map(|(end, _)| (&folded[..end], true))
                .chain([(folded, is_folder)])
        };
        let matches = |pattern: &Pattern| {
            lineage().any(|(path, is_folder)| !pattern.matcher.matched(path, is_folder).is_none())
        };
        self.0.iter().rposition(matches)
    }
}

impl Pattern {
    fn compile(source: &str) -> Result<Self, String> {
        let folded = text::fold_name(source);
        let body = folded
            .strip_prefix('!')
            .unwrap_or(&folded)
            .trim_end()
            .trim_end_matches('/');
        if source.len() > limits::PATH_BYTES || source.contains(char::is_control) {
            return Err("a pattern is one line of at most 4,096 bytes".to_owned());
        }
        if body.is_empty()
            || source.starts_with('#')
            || body.split('/').any(|name| name == "." || name == "..")
        {
            return Err("it can match nothing. Write one like /Work/, or * for all".to_owned());
        }
        let mut builder = GitignoreBuilder::new(".");
        builder.allow_unclosed_class(false);
        let built = builder
            .add_line(None, &with_plain_braces(&folded))
            .and_then(|builder| builder.build());
        let anchored = if body.contains('/') {
            body.trim_start_matches('/')
        } else {
            "*"
        };
        let literal = anchored
            .split('/')
            .take_while(|name| !name.contains(['*', '?', '[', '\\']));
        Ok(Self {
            matcher: built.map_err(|cause| cause.to_string())?,
            includes: !source.starts_with('!'),
            leading_names: literal.map(str::to_owned).collect(),
        })
    }
}
