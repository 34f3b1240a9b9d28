//! Finding the names of files in text, in any form. A style sheet, a script or a plugin's block can
//! use a file that no link names.

use std::collections::{BTreeMap, BTreeSet};

use aho_corasick::AhoCorasick;
use percent_encoding::percent_decode_str;
use protocol::text::fold_name;
use protocol::{ErrorKind, Hint, Result, VaultPath};

/// Looks for the names of many files in one pass over a text.
pub struct FileNames<'a> {
    finder: AhoCorasick,
    /// The files of each name, in the order of the finder's patterns.
    files: Vec<Vec<&'a VaultPath>>,
}

impl<'a> FileNames<'a> {
    pub fn new(files: impl IntoIterator<Item = &'a VaultPath>) -> Result<Self> {
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        for file in files {
            by_name.entry(plain(file.name())).or_default().push(file);
        }
        by_name.remove("");
        let finder = AhoCorasick::new(by_name.keys()).map_err(|_| {
            let why = "there are too many files to look for.";
            ErrorKind::TooLarge.because(why).hint(Hint::NarrowCall)
        })?;
        Ok(Self {
            finder,
            files: by_name.into_values().collect(),
        })
    }

    /// Every form of a name holds one of these, so an index can tell which texts to read.
    pub fn endings(&self) -> BTreeSet<String> {
        let ending = |file: &&VaultPath| {
            let last_word = file
                .name()
                .rsplit(|c: char| !c.is_ascii_alphanumeric())
                .next();
            last_word.unwrap_or_default().to_ascii_lowercase()
        };
        self.files.iter().flatten().map(ending).collect()
    }

    /// For each name that `text` holds, the files of that name. `a.png` is not in `banana.png`.
    pub fn held_in(&self, text: &str) -> Vec<&[&'a VaultPath]> {
        let text = plain(text);
        let is_in_word = |c: char| c.is_ascii_alphanumeric();
        let mut names = BTreeSet::new();
        for found in self.finder.find_overlapping_iter(&text) {
            let before = text.get(..found.start()).unwrap_or_default();
            let after = text.get(found.end()..).unwrap_or_default();
            if !before.ends_with(is_in_word) && !after.starts_with(is_in_word) {
                names.insert(found.pattern().as_usize());
            }
        }
        names.into_iter().map(|name| &*self.files[name]).collect()
    }
}

/// Without letter case, Unicode form, and the escapes of addresses, HTML, Markdown and JSON.
fn plain(text: &str) -> String {
    let decoded = percent_decode_str(text).decode_utf8_lossy();
    let decoded = fold_name(&decoded).replace("&amp;", "&").replace('+', " ");
    let mut plain = String::with_capacity(decoded.len());
    let mut chars = decoded.chars().peekable();
    while let Some(c) = chars.next() {
        // Before a letter, a backslash ends a folder's name.
        let is_escape = c == '\\' && chars.peek().is_some_and(|next| !next.is_alphanumeric());
        if !is_escape {
            plain.push(c);
        }
    }
    plain
}
