//! The tasks that a call has looked at, so that each action of a batch needn't load them all again.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use itertools::Itertools;
use notes::{Note, PlacedTask, SettingsPlaces, Task, TaskChoice};
use protocol::text::decoded;
use protocol::{Result, VaultPath};
use search::Searcher;
use vault::Draft;

/// From this many actions on, listing the notes of each word costs less than going through all
/// notes for each action.
const MANY_ACTIONS: usize = 8;

#[derive(Default)]
pub struct KnownTasks {
    /// The folders whose notes are in `notes`.
    folders: Vec<VaultPath>,
    notes: BTreeMap<VaultPath, NoteTasks>,
    /// The paths at which the draft differs from the disk.
    drafted: HashSet<VaultPath>,
    /// How many of the draft's changes are in `notes`.
    changes_seen: usize,
    actions: usize,
    /// The notes that have, or had, each word in a task.
    by_word: Option<HashMap<String, BTreeSet<VaultPath>>>,
}

struct NoteTasks {
    tasks: Vec<Task>,
    /// The text of them all.
    searchable: String,
}

impl KnownTasks {
    /// Brings the tasks below `folder` up to date. The index answers for the disk, and changed
    /// notes are read.
    pub fn load(
        &mut self,
        draft: &mut Draft,
        searcher: &Searcher<'_>,
        folder: &VaultPath,
    ) -> Result<()> {
        let is_loaded = self
            .folders
            .iter()
            .any(|loaded| folder.below(loaded).is_some());
        if !is_loaded && draft.view().locate(folder)?.is_some() {
            for (path, tasks) in searcher.all_tasks(folder)?.into_iter().into_group_map() {
                if !self.drafted.contains(&path) {
                    self.insert(path, NoteTasks::new(tasks));
                }
            }
            self.folders.push(folder.clone());
        }
        let changed = draft.touched()[self.changes_seen..]
            .iter()
            .unique()
            .cloned()
            .collect_vec();
        self.changes_seen = draft.touched().len();
        for path in changed.into_iter().filter(VaultPath::is_markdown) {
            let is_there = draft
                .find(&path)?
                .is_some_and(|found| found.path == path && !found.is_folder);
            let tasks = if is_there {
                Note::parse(&decoded(&draft.read(&path)?)).tasks
            } else {
                Vec::new()
            };
            self.insert(path.clone(), NoteTasks::new(tasks));
            self.drafted.insert(path);
        }
        self.actions += 1;
        if self.actions == MANY_ACTIONS {
            self.by_word = Some(HashMap::new());
            for (path, note) in std::mem::take(&mut self.notes) {
                self.insert(path, note);
            }
        }
        Ok(())
    }

    pub fn choose(
        &self,
        choice: &TaskChoice<'_>,
        folder: &VaultPath,
        places: &SettingsPlaces,
    ) -> Result<PlacedTask> {
        let among = |notes: Vec<(&VaultPath, &NoteTasks)>| {
            let in_reach =
                |path: &VaultPath| path.below(folder).is_some() && !places.leaves_out(path, folder);
            let notes = notes.into_iter().filter(|(path, _)| in_reach(path));
            choice.among(
                notes.flat_map(|(path, note)| note.tasks.iter().map(move |task| (path, task))),
            )
        };
        let mut likely = match self.with_rarest_word(choice) {
            Some(paths) => paths
                .iter()
                .filter_map(|path| self.notes.get_key_value(path))
                .collect_vec(),
            None => self.notes.iter().collect_vec(),
        };
        likely.retain(|(_, note)| choice.may_be_in(&note.searchable));
        // A refusal offers the nearest tasks of all the notes.
        among(likely).or_else(|_| among(self.notes.iter().collect()))
    }

    fn with_rarest_word(&self, choice: &TaskChoice<'_>) -> Option<&BTreeSet<VaultPath>> {
        let by_word = self.by_word.as_ref()?;
        choice
            .words()
            .filter_map(|word| by_word.get(word))
            .min_by_key(|paths| paths.len())
    }

    fn insert(&mut self, path: VaultPath, note: NoteTasks) {
        if let Some(by_word) = &mut self.by_word {
            for word in TaskChoice::words_in(&note.searchable).unique() {
                by_word
                    .entry(word.to_owned())
                    .or_default()
                    .insert(path.clone());
            }
        }
        self.notes.insert(path, note);
    }
}

impl NoteTasks {
    fn new(tasks: Vec<Task>) -> Self {
        let searchable = TaskChoice::searchable(&tasks.iter().map(|task| &task.text).join("\n"));
        Self { tasks, searchable }
    }
}
