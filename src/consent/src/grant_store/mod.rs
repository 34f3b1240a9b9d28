//! All that is allowed unasked, as one list of grants.
//!
//! The grants of runs and connections are in memory, and other answers are in grants.json. The
//! auto-approve keys of config.json and the profiles' `memoryAdditions` are read into the same
//! list.

pub(crate) mod configured;
mod saved;

use std::collections::HashMap;
use std::path::Path;

use parking_lot::Mutex;
use protocol::{Result, Settings};
use saved::SavedGrants;
use serde_json::{Map, Value};
use storage::{Config, StateFile};

use crate::grant::{Grant, NoteIdentity};
use crate::principal::Principal;

#[derive(Debug)]
pub struct GrantStore {
    file: StateFile<SavedGrants>,
    temporary: Mutex<Vec<Grant>>,
    /// The name of every action.
    actions: Vec<&'static str>,
}

impl GrantStore {
    pub fn new(state_folder: &Path, actions: Vec<&'static str>) -> Self {
        Self {
            file: StateFile::at(state_folder.join("grants.json")),
            temporary: Mutex::default(),
            actions,
        }
    }

    /// Every grant that holds now. Of the profiles, only those of `principals` are looked at.
    pub fn in_force(&self, config: &Config, principals: &[Principal]) -> Vec<Grant> {
        let configured = configured::grants_of(config, principals, &self.actions);
        combine(configured, self.stored())
    }

    /// The grants of [`crate::Source::Store`]. The file is read each time, and a damaged file
    /// grants nothing.
    pub fn stored(&self) -> Vec<Grant> {
        let mut grants = self.file.read_or_default().unwrap_or_default().grants;
        grants.extend_from_slice(&self.temporary.lock());
        grants
    }

    pub fn warning(&self) -> Option<String> {
        let cause = self.file.read().err()?;
        let file = self.file.path().display();
        Some(format!(
            "{file} can't be read, so it grants nothing: {cause}"
        ))
    }

    pub fn add(&self, grants: Vec<Grant>) -> Result<()> {
        let (saved, temporary): (Vec<_>, Vec<_>) =
            grants.into_iter().partition(|grant| grant.reach.is_saved());
        if !saved.is_empty() {
            self.update(|list| add_to(list, saved))?;
        }
        add_to(&mut self.temporary.lock(), temporary);
        Ok(())
    }

    /// Removes stored grants.
    pub fn remove(&self, is_unwanted: impl Fn(&Grant) -> bool) -> Result<()> {
        self.temporary.lock().retain(|grant| !is_unwanted(grant));
        if let Ok(saved) = self.file.read_or_default()
            && !saved.grants.iter().any(&is_unwanted)
        {
            return Ok(());
        }
        self.update(|list| list.retain(|grant| !is_unwanted(grant)))
    }

    /// The keys of config.json that take back a grant of [`crate::Source::Settings`].
    pub fn keys_that_revoke(&self, grant: &Grant, settings: &Settings) -> Map<String, Value> {
        configured::keys_that_revoke(grant.allows, settings, &self.actions)
    }

    /// Saves the notes of `here` grants, by the grants' ids. A grant whose note is `None` ends.
    pub fn set_notes(&self, notes: &HashMap<String, Option<NoteIdentity>>) -> Result<()> {
        self.update(|list| {
            list.retain(|grant| notes.get(&grant.id) != Some(&None));
            for grant in list {
                if let Some(note) = notes.get(&grant.id) {
                    grant.note.clone_from(note);
                }
            }
        })
    }

    /// Drops grants of runs or connections, and says whether there were any. Doesn't block.
    pub fn end(&self, has_ended: impl Fn(&Grant) -> bool) -> bool {
        let mut temporary = self.temporary.lock();
        let before = temporary.len();
        temporary.retain(|grant| !has_ended(grant));
        temporary.len() < before
    }

    pub fn clear_unsaved(&self) {
        self.file.clear_unsaved();
    }

    fn update(&self, change: impl FnOnce(&mut Vec<Grant>)) -> Result<()> {
        self.file.set_aside_if_damaged()?;
        self.file.update(|saved| change(&mut saved.grants))
    }
}

/// A stored grant that switched a key of config.json on only tells where that switch came from.
pub(crate) fn combine(mut configured: Vec<Grant>, stored: Vec<Grant>) -> Vec<Grant> {
    let mut others = Vec::new();
    for grant in stored {
        if grant.switch_in_settings().is_none() {
            others.push(grant);
        } else if let Some(switch) = configured.iter_mut().find(|it| it.allows == grant.allows) {
            switch.origin = grant.origin;
            switch.granted_at = grant.granted_at;
        }
    }
    configured.extend(others);
    configured
}

/// A new grant takes the place of an old one that allows the same.
fn add_to(list: &mut Vec<Grant>, new_grants: Vec<Grant>) {
    list.retain(|old| !new_grants.iter().any(|new| old.allows_the_same_as(new)));
    list.extend(new_grants);
}
