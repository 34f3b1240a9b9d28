//! Reading and changing the profile in view.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use client::{Failure, Result};
use protocol::calls::{Call, Envelope, SetAssistant};
use protocol::{AssistantEntry, ErrorKind, Profile, VaultShare};
use tokio::sync::Mutex;

use crate::link::Topic;
use crate::shell::Shell;

pub struct Editor {
    pub shell: Rc<Shell>,
    name: RefCell<String>,
    /// A key holds a whole list, so two quick flips must not both start from the same profile.
    turn: Mutex<()>,
    attempts: Cell<u64>,
}

impl Editor {
    pub fn new(shell: &Rc<Shell>) -> Self {
        Self {
            shell: shell.clone(),
            name: RefCell::default(),
            turn: Mutex::default(),
            attempts: Cell::new(0),
        }
    }

    pub fn name(&self) -> String {
        self.name.borrow().clone()
    }

    pub fn turn_to(&self, name: &str) {
        self.name.replace(name.to_owned());
    }

    pub async fn entry(&self) -> Result<AssistantEntry> {
        let name = self.name();
        let assistants = self.shell.assistants().await?;
        let removed =
            || Failure::Refused(ErrorKind::NotFound.because(tr!("This assistant was removed.")));
        assistants
            .into_iter()
            .find(|entry| entry.name == name)
            .ok_or_else(removed)
    }

    /// The vault that the page is about: the vault in view if the assistant reaches it, and
    /// otherwise the assistant's first.
    pub fn vault(&self, profile: &Profile) -> Option<String> {
        let in_view = self.shell.vault_in_view();
        if profile.vaults.contains(&in_view) {
            return Some(in_view);
        }
        profile.vaults.first().cloned()
    }

    /// Part of a row's item, so that a switch whose flip changed nothing is built anew.
    pub fn attempt(&self) -> u64 {
        self.attempts.get()
    }

    /// `fill` sets keys of the call, given the profile as it is now.
    pub async fn set(&self, fill: impl FnOnce(&mut SetAssistant, &Profile)) {
        self.send(|mut call, profile| {
            fill(&mut call, profile);
            call.into()
        })
        .await;
    }

    /// Like [`Self::set`], for `see` or `change` in one vault.
    pub async fn set_in(&self, vault: &str, fill: impl FnOnce(&mut SetAssistant, VaultShare)) {
        self.send(|mut call, profile| {
            fill(&mut call, profile.share_in(vault));
            // With one vault the limits are the profile's own, so that a vault which it reaches
            // later starts limited.
            if profile.shares.keys().any(|other| other != vault) {
                call.in_vault(vault.to_owned())
            } else {
                call.into()
            }
        })
        .await;
    }

    async fn send(&self, complete: impl FnOnce(SetAssistant, &Profile) -> Envelope<SetAssistant>) {
        let _turn = self.turn.lock().await;
        let heading = tr!("Could Not Change the Assistant");
        if let Some(entry) = self.shell.checked(heading, self.entry().await) {
            let call = complete(SetAssistant::new(entry.name), &entry.profile);
            self.shell.perform(heading, call).await;
        }
        self.attempts.set(self.attempts.get() + 1);
        // After a failure too, so that a switch goes back to what is true.
        self.shell.changed(Topic::Assistants);
    }
}
