//! Resolving a link among many files of one name, such as an `index.md` in every folder.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use protocol::VaultPath;
use protocol::text::fold_name;

/// How many answers are remembered for each file.
const ANSWERS_PER_FILE: usize = 8;

/// Orders the files that a link with only the end of a path could mean. The shortest path comes
/// first. Of two paths that are as long, the one that is spelled as in the link comes first.
pub fn rank<'a>(file: &'a VaultPath, target: &str) -> (usize, bool, &'a VaultPath) {
    (
        file.as_str().chars().count(),
        !file.as_str().ends_with(target),
        file,
    )
}

#[derive(Debug)]
pub struct Namesakes {
    /// Ordered by their text, so that the files of a folder are together.
    files: Vec<VaultPath>,
    /// Each file's folded path backwards, with its position in `files`. Ordered, so that like
    /// endings are together.
    endings: Vec<(Vec<u8>, usize)>,
    /// The position of the best file, by target and folder.
    answers: Mutex<HashMap<(String, VaultPath), Option<usize>>>,
}

impl Namesakes {
    pub fn new(mut files: Vec<VaultPath>) -> Self {
        files.sort_by(|a, b| a.as_str().cmp(b.as_str()));
        let mut endings: Vec<_> = files
            .iter()
            .map(|file| file.folded().bytes().rev().collect())
            .zip(0..)
            .collect();
        endings.sort();
        Self {
            files,
            endings,
            answers: Mutex::default(),
        }
    }

    /// The best file below `folder` whose path ends in `/` and `target`.
    pub fn best_below(&self, folder: &VaultPath, target: &str) -> Option<&VaultPath> {
        let mut answers = self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        if answers.len() > ANSWERS_PER_FILE * self.files.len() {
            answers.clear();
        }
        let answer = *answers
            .entry((target.to_owned(), folder.clone()))
            .or_insert_with(|| self.search(folder, target));
        self.files.get(answer?)
    }

    /// Walks either the files of the folder or the files with the ending, whichever are fewer.
    fn search(&self, folder: &VaultPath, target: &str) -> Option<usize> {
        let ending = format!("/{}", fold_name(target));
        let in_folder = self.positions_below(folder);
        let with_ending = self.with_ending(&ending);
        let positions: Vec<usize> = if in_folder.len() < with_ending.len() {
            in_folder
                .filter(|&at| self.files[at].folded().ends_with(&ending))
                .collect()
        } else {
            with_ending
                .iter()
                .map(|(_, at)| *at)
                .filter(|at| in_folder.contains(at))
                .collect()
        };
        positions
            .into_iter()
            .min_by_key(|&at| rank(&self.files[at], target))
    }

    fn positions_below(&self, folder: &VaultPath) -> Range<usize> {
        if folder.is_root() {
            return 0..self.files.len();
        }
        let prefix = format!("{folder}/");
        let start = self
            .files
            .partition_point(|file| file.as_str() < prefix.as_str());
        let count = self.files[start..].partition_point(|file| file.as_str().starts_with(&prefix));
        start..start + count
    }

    fn with_ending(&self, ending: &str) -> &[(Vec<u8>, usize)] {
        let backwards: Vec<u8> = ending.bytes().rev().collect();
        let start = self.endings.partition_point(|(own, _)| *own < backwards);
        let from_start = &self.endings[start..];
        let count = from_start.partition_point(|(own, _)| own.starts_with(&backwards));
        &from_start[..count]
    }
}
