//! Reading and changing the profile in view.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use client::{Failure, Request, Result};
use protocol::{AssistantEntry, Assistants, ErrorKind, Profile, VaultShare, to_json};
use serde::Serialize;
use serde_json::{Map, Value};

use crate::link::Topic;
use crate::shell::Shell;

pub struct Editor {
    pub shell: Rc<Shell>,
    pub name: RefCell<String>,
    /// A key holds a whole list, so two quick flips must not both start from the same one.
    turn: tokio::sync::Mutex<()>,
    attempts: Cell<u64>,
}

impl Editor {
    pub fn new(shell: &Rc<Shell>) -> Self {
        Self {
            shell: shell.clone(),
            name: RefCell::default(),
            turn: Default::default(),
            attempts: Cell::new(0),
        }
    }

    pub async fn entry(&self) -> Result<AssistantEntry> {
        let all = self
            .shell
            .command::<Assistants>(Request::new("assistants"))
            .await?
            .assistants;
        let entry = all
            .into_iter()
            .find(|entry| entry.name == *self.name.borrow());
        entry.ok_or_else(|| {
            Failure::Refused(ErrorKind::NotFound.because(tr!("This assistant was removed.")))
        })
    }

    /// Part of a row's item, so that a switch whose flip changed nothing is built anew.
    pub fn attempt(&self) -> u64 {
        self.attempts.get()
    }

    /// `value` gets the profile as it is now. `None` puts the default back.
    pub async fn set<T: Serialize>(&self, key: &str, value: impl FnOnce(Profile) -> Option<T>) {
        self.send(|profile| Map::from_iter([(key.to_owned(), to_json(&value(profile)))]))
            .await;
    }

    /// Like [`Self::set`], for `see` or `change` in one vault.
    pub async fn set_in(
        &self,
        vault: &str,
        key: &str,
        value: impl FnOnce(VaultShare) -> Option<Vec<String>>,
    ) {
        self.send(|profile| {
            let mut keys =
                Map::from_iter([(key.to_owned(), to_json(&value(profile.share_in(vault))))]);
            // With one vault the limits are the profile's own, so that a vault which it reaches
            // later starts limited.
            if profile.shares.keys().any(|other| other != vault) {
                keys.insert("vault".to_owned(), vault.into());
            }
            keys
        })
        .await;
    }

    async fn send(&self, keys: impl FnOnce(Profile) -> Map<String, Value>) {
        let _turn = self.turn.lock().await;
        if let Some(entry) = self
            .shell
            .checked(tr!("Could Not Change the Assistant"), self.entry().await)
        {
            let mut fields = Request::new("set_assistant")
                .with("name", entry.name)
                .fields()
                .clone();
            fields.extend(keys(entry.profile));
            self.shell
                .perform(tr!("Could Not Change the Assistant"), fields.into())
                .await;
        }
        self.attempts.set(self.attempts.get() + 1);
        // After a failure too, so that a switch goes back to what is true.
        self.shell.changed(Topic::Assistants);
    }
}
