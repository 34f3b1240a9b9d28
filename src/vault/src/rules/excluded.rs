//! Obsidian's "Excluded files".

use protocol::text;
use regress::Regex;

#[derive(Debug, Default)]
pub struct Excluded {
    prefixes: Vec<String>,
    regexes: Vec<Regex>,
    /// The number of the first entry that is no valid regex, which Obsidian can't apply either.
    pub first_broken: Option<usize>,
}

impl Excluded {
    pub fn compile(entries: &[String]) -> Self {
        let mut excluded = Self::default();
        for (number, entry) in (1..).zip(entries) {
            let entry = super::plain_name(entry.trim());
            let pattern = entry
                .strip_prefix('/')
                .and_then(|rest| rest.strip_suffix('/'));
            match pattern
                .filter(|pattern| !pattern.is_empty())
                .map(|pattern| Regex::with_flags(pattern, "i"))
            {
                Some(Ok(regex)) => excluded.regexes.push(regex),
                Some(Err(_)) => excluded.first_broken = excluded.first_broken.or(Some(number)),
                None if entry.is_empty() => {}
                None => excluded.prefixes.push(text::fold_name(&entry)),
            }
        }
        excluded
    }

    pub fn matches(&self, path: &str, is_folder: bool) -> bool {
        let path = if is_folder {
            format!("{path}/")
        } else {
            path.to_owned()
        };
        let folded = text::fold_name(&path);
        self.prefixes
            .iter()
            .any(|prefix| folded.starts_with(prefix))
            || self.regexes.iter().any(|regex| regex.find(&path).is_some())
    }

    pub fn is_empty(&self) -> bool {
        self.prefixes.is_empty() && self.regexes.is_empty()
    }
}
