//! The tasks that a call has looked at, so that each action of a batch needn't load them all again.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use itertools::Itertools;
use notes::{ListedTask, Note, PlacedTask, SettingsPlaces, TaskChoice, TaskPlugins};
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
    tasks: Vec<ListedTask>,
    /// The text of all the tasks.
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
        plugins: &TaskPlugins,
    ) -> Result<()> {
        self.load_from_index(draft, searcher, folder, plugins)?;
        self.follow_draft(draft, plugins)?;
        self.actions += 1;
        if self.actions == MANY_ACTIONS {
            self.start_listing_words();
        }
        Ok(())
    }

    fn load_from_index(
        &mut self,
        draft: &Draft,
        searcher: &Searcher<'_>,
        folder: &VaultPath,
        plugins: &TaskPlugins,
    ) -> Result<()> {
        let is_loaded = self
            .folders
            .iter()
            .any(|loaded| folder.below(loaded).is_some());
        if is_loaded || draft.view().locate(folder)?.is_none() {
            return Ok(());
        }
        let all = searcher.all_tasks(folder, plugins)?;
        for (path, tasks) in all.into_iter().into_group_map() {
            if !self.drafted.contains(&path) {
                self.insert(path, NoteTasks::new(tasks));
            }
        }
        self.folders.push(folder.clone());
        Ok(())
    }

    /// Reads the notes that the draft has changed since the last look.
    fn follow_draft(&mut self, draft: &mut Draft, plugins: &TaskPlugins) -> Result<()> {
        let unseen = &draft.touched()[self.changes_seen..];
        let changed = unseen.iter().unique().cloned().collect_vec();
        self.changes_seen = draft.touched().len();
        for path in changed.into_iter().filter(VaultPath::is_markdown) {
            let mut tasks = Vec::new();
            if let Some(found) = draft.find(&path)?
                && found.path == path
                && !found.is_folder
            {
                let content = draft.read(&path)?;
                let text = decoded(&content);
                tasks = plugins.tasks_of(&path, &Note::parse(&text), &text);
            }
            self.insert(path.clone(), NoteTasks::new(tasks));
            self.drafted.insert(path);
        }
        Ok(())
    }

    fn start_listing_words(&mut self) {
        self.by_word = Some(HashMap::new());
        for (path, note) in std::mem::take(&mut self.notes) {
            self.insert(path, note);
        }
    }

    pub fn choose(
        &self,
        choice: &TaskChoice<'_>,
        folder: &VaultPath,
        places: &SettingsPlaces,
    ) -> Result<PlacedTask> {
        let among = |notes: Vec<(&VaultPath, &NoteTasks)>| {
            let mut tasks = Vec::new();
            for (path, note) in notes {
                if path.below(folder).is_some() && !places.leaves_out(path, folder) {
                    tasks.extend(note.tasks.iter().map(|task| (path, task)));
                }
            }
            choice.among(tasks.into_iter())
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
    fn new(tasks: Vec<ListedTask>) -> Self {
        let text = tasks.iter().map(|task| &task.text).join("\n");
        let searchable = TaskChoice::searchable(&text);
        Self { tasks, searchable }
    }
}
