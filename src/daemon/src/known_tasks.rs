//! The tasks that a call has looked at, so that each action of a batch needn't load them all again.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;
use notes::{Note, PlacedTask, SettingsPlaces, Task, TaskChoice};
use protocol::text::decoded;
use protocol::{Result, Revision, VaultPath};
use search::Searcher;
use vault::Draft;

#[derive(Default)]
pub struct KnownTasks {
    /// The folders whose notes are in `notes`.
    folders: Vec<VaultPath>,
    notes: BTreeMap<VaultPath, NoteTasks>,
    /// The notes that the draft has changed, as they were when their tasks were read. None for one that is gone.
    drafted: HashMap<VaultPath, Option<Revision>>,
}

struct NoteTasks {
    tasks: Vec<Task>,
    /// The text of them all.
    searchable: String,
}

impl KnownTasks {
    /// Brings the tasks below `folder` up to date. The index answers for the disk, and changed notes are read.
    pub fn load(&mut self, draft: &mut Draft, searcher: &Searcher<'_>, folder: &VaultPath) -> Result<()> {
        let is_loaded = self.folders.iter().any(|loaded| folder.below(loaded).is_some());
        if !is_loaded && draft.view().locate(folder)?.is_some() {
            for (path, tasks) in searcher.all_tasks(folder)?.into_iter().into_group_map() {
                if !self.drafted.contains_key(&path) {
                    self.notes.insert(path, NoteTasks::new(tasks));
                }
            }
            self.folders.push(folder.clone());
        }
        let changed = draft.changed_files().map(|(path, is_file)| (path.clone(), is_file)).collect_vec();
        for (path, is_file) in changed {
            let revision = if is_file && path.is_markdown() { Some(draft.revision(&path)?) } else { None };
            if self.drafted.get(&path) == Some(&revision) {
                continue;
            }
            let tasks = if revision.is_some() { Note::parse(&decoded(&draft.read(&path)?)).tasks } else { Vec::new() };
            self.notes.insert(path.clone(), NoteTasks::new(tasks));
            self.drafted.insert(path, revision);
        }
        Ok(())
    }

    pub fn choose(&self, choice: &TaskChoice<'_>, folder: &VaultPath, places: &SettingsPlaces) -> Result<PlacedTask> {
        let among = |wanted: &dyn Fn(&NoteTasks) -> bool| {
            let notes = self.notes.iter().filter(|(_, note)| wanted(note));
            let notes = notes.filter(|(path, _)| path.below(folder).is_some() && !places.leaves_out(path, folder));
            choice.among(notes.flat_map(|(path, note)| note.tasks.iter().map(move |task| (path, task))))
        };
        // A refusal offers the nearest tasks of all the notes.
        among(&|note| choice.may_be_in(&note.searchable)).or_else(|_| among(&|_| true))
    }
}

impl NoteTasks {
    fn new(tasks: Vec<Task>) -> Self {
        let searchable = TaskChoice::searchable(&tasks.iter().map(|task| &task.text).join("\n"));
        Self { tasks, searchable }
    }
}
