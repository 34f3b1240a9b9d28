//! All that the daemon holds while it runs, and what follows when the settings change. Most methods
//! may block.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use consent::{Answering, Broker, Connection, Grant, GrantStore, Principal, Reach, Shows};
use disk::Visit;
use jiff::Timestamp;
use parking_lot::Mutex;
use protocol::{ChangedPart, CurrentSettings, Error, ErrorKind, Remedy, Result, Settings, Signal};
use serde_json::{Map, Value};
use storage::{Config, ConfigFile, Places, clear_unsaved};
use tokio::sync::{mpsc, watch};
use vault::Plan;

use crate::assistants::Assistants;
use crate::audit::Auditor;
use crate::catalog::Catalog;
use crate::given::Given;
use crate::host::Hosting;
use crate::name_watch::NameWatch;
use crate::named_vaults::{NamedVault, NamedVaults};
use crate::settings::LoadedSettings;
use crate::tool::tool_definition;

/// A call that takes longer has its vault's disk probed, and again as often.
const SLOW_CALL: Duration = Duration::from_secs(1);

pub struct Service {
    pub catalog: &'static Catalog,
    pub hosting: Hosting,
    pub assistants: Assistants,
    pub grants: GrantStore,
    /// What has become of the notes that have a `here` grant.
    pub name_watch: Mutex<NameWatch>,
    pub given: Given,
    pub broker: Broker<Work>,
    pub has_restored_receipts: Mutex<bool>,
    pub auditor: Auditor,
    pub config_file: ConfigFile,
    named_vaults: NamedVaults,
    loaded: Mutex<Arc<LoadedSettings>>,
    /// Held from reading a settings file until what it says is in force.
    configuring: Mutex<()>,
    signals: mpsc::UnboundedSender<Signal>,
    notifications: watch::Sender<bool>,
    /// The notifier sets it while the desktop has no server for them.
    pub lacks_notifications: Arc<AtomicBool>,
}

/// What an open request is about.
pub struct Work {
    /// For a change: what the user is shown.
    pub plan: Option<Plan>,
    pub on_yes: Box<OnYes>,
}

type OnYes = dyn Fn(&Service, &Answering<'_, Work>) -> Result<Value> + Send + Sync;

impl Shows for Work {
    type Plan = Plan;

    fn shown(&self) -> Option<&Plan> {
        self.plan.as_ref()
    }
}

impl Service {
    /// Only reads, since another daemon may turn out to be running.
    pub fn new(
        catalog: &'static Catalog,
        places: Places,
        signals: mpsc::UnboundedSender<Signal>,
    ) -> Self {
        let config_file = ConfigFile::in_folder(&places.config);
        let state = places.state.clone();
        let hosting = Hosting::new(places);
        let named_vaults = NamedVaults::in_folder(&state);
        let loaded = LoadedSettings::new(config_file.load(), named_vaults.load(), None, &hosting);
        Self {
            lacks_notifications: Arc::default(),
            notifications: watch::Sender::new(loaded.settings().notifications),
            loaded: Mutex::new(Arc::new(loaded)),
            configuring: Mutex::default(),
            assistants: Assistants::in_folder(&state),
            grants: GrantStore::in_folder(&state),
            name_watch: Mutex::default(),
            given: Given::load(&hosting.places.cache),
            broker: Broker::new(signals.clone()),
            has_restored_receipts: Mutex::default(),
            auditor: Auditor::in_folder(&state),
            catalog,
            hosting,
            config_file,
            named_vaults,
            signals,
        }
    }

    /// Stops waiting for `work` once the disk of its vault has been silent for too long.
    pub async fn blocking<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self) -> T + Send + 'static,
    ) -> Result<T> {
        let service = self.clone();
        let visit = Arc::new(Visit::default());
        let own_visit = visit.clone();
        let mut working = tokio::task::spawn_blocking(move || own_visit.during(|| work(&service)));
        loop {
            if let Ok(done) = tokio::time::timeout(SLOW_CALL, &mut working).await {
                return done.map_err(|_| {
                    Error::io("finish the call", "the daemon has a fault, or is stopping")
                });
            }
            if let Some(error) = visit.give_up_if_stalled() {
                return Err(error);
            }
        }
    }

    pub fn loaded(&self) -> Arc<LoadedSettings> {
        self.loaded.lock().clone()
    }

    pub fn signal(&self, signal: Signal) {
        let _ = self.signals.send(signal);
    }

    pub fn changed(&self, part: ChangedPart) {
        self.signal(Signal::Changed(part));
    }

    /// Why the user may not know that a request waits, and where to find it.
    pub fn unannounced(&self) -> Option<String> {
        let cause = match (
            *self.notifications.borrow(),
            self.lacks_notifications.load(Ordering::Relaxed),
        ) {
            (false, _) => "notifications are turned off",
            (true, true) => "this desktop has no notification server",
            (true, false) => return None,
        };
        Some(format!(
            "No notification can show a request, since {cause}. {}",
            Remedy::FindRequests
        ))
    }

    /// Follows `obsidianNotifications`.
    pub fn notifications_wanted(&self) -> watch::Receiver<bool> {
        self.notifications.subscribe()
    }

    /// Doesn't block.
    pub fn connection_closed(&self, connection: &Connection) {
        self.broker.connection_closed(connection);
        self.end_grants(
            |grant| matches!(&grant.reach, Reach::Session(name) if *name == connection.name),
        );
    }

    /// Only those of runs and connections. Doesn't block.
    pub fn end_grants(&self, ended: impl Fn(&Grant) -> bool) {
        if self.grants.end(ended) {
            self.changed(ChangedPart::Grants);
        }
    }

    pub fn end_grants_of_ended_runs(&self) {
        self.end_grants(
            |grant| matches!(&grant.reach, Reach::Run(run) if self.broker.open_run(run).is_none()),
        );
    }

    /// Takes back what a crash left, and starts the index.
    pub fn recover(&self) {
        self.loaded().start();
        self.given.remove_saved();
        self.grants.clear_unsaved();
        self.hosting.known_vaults.clear_unsaved();
        self.assistants.clear_unsaved();
        let _configuring = self.configuring.lock();
        self.named_vaults.clear_unsaved();
        clear_unsaved(&self.config_file.path());
    }

    pub fn prune(&self) {
        let now = self.hosting.checkpoints.believable_time(Timestamp::now());
        self.auditor.log.prune(now);
        self.assistants.last_seen.save();
        if let Err(error) = self.hosting.checkpoints.prune(now) {
            tracing::warn!("old checkpoints stay for now: {}", error.message);
        }
        self.cap_checkpoints();
    }

    /// Follows `obsidianCheckpointCapMiB`.
    pub fn cap_checkpoints(&self) {
        if let Some(cap) = self.loaded().settings().checkpoint_cap() {
            self.keep_checkpoints_within(cap);
        }
    }

    fn keep_checkpoints_within(&self, cap: u64) {
        match self
            .hosting
            .checkpoints
            .keep_within(cap, |run| self.broker.open_run(run).is_some())
        {
            Ok(true) => self.changed(ChangedPart::Vault),
            Ok(false) => {}
            Err(error) => tracing::warn!(
                "the checkpoints stay over their cap for now: {}",
                error.message
            ),
        }
    }

    pub fn current_settings(&self) -> CurrentSettings {
        let Places { state, cache, .. } = &self.hosting.places;
        let [file, state_folder, cache_folder] =
            [&self.config_file.path(), state, cache].map(|it| it.display().to_string());
        CurrentSettings {
            settings: self.loaded().settings().clone(),
            file,
            state_folder,
            cache_folder,
        }
    }

    pub fn reload_settings(&self) -> Result<()> {
        let _configuring = self.configuring.lock();
        self.apply(self.config_file.load())
    }

    /// Saves and applies the keys that `changes` derives from the file's settings.
    pub fn update_config(
        &self,
        changes: impl FnOnce(&Settings) -> Map<String, Value>,
    ) -> Result<()> {
        let _configuring = self.configuring.lock();
        match self.save_config(changes) {
            Ok(saved) => self.apply(saved),
            // A save can fail after the file has changed, and what is in force must be what it
            // says.
            Err(error) if error.kind == ErrorKind::Io => {
                self.apply(self.config_file.load()).and(Err(error))
            }
            Err(error) => Err(error),
        }
    }

    /// On a disk that the checkpoints have filled, a new cap must first make the room to be saved
    /// in.
    fn save_config(&self, changes: impl FnOnce(&Settings) -> Map<String, Value>) -> Result<Config> {
        let mut keys = Map::new();
        let saved = self.config_file.update(|settings| {
            keys = changes(settings);
            keys.clone()
        });
        if saved
            .as_ref()
            .is_err_and(|error| error.kind == ErrorKind::Io)
            && self.hosting.checkpoints.is_disk_full()
            && let Some(cap) = Settings::from_keys(&keys)?.checkpoint_cap()
        {
            self.keep_checkpoints_within(cap);
            return self.config_file.update(|_| keys);
        }
        saved
    }

    pub fn check_vaults_can_be_read(&self) -> Result<()> {
        self.named_vaults.load().map(drop)
    }

    pub fn update_vaults(
        &self,
        change: impl FnOnce(&LoadedSettings, &mut Vec<NamedVault>) -> Result<()>,
    ) -> Result<()> {
        let _configuring = self.configuring.lock();
        let loaded = self.loaded();
        let mut vaults = self.named_vaults.load()?;
        change(&loaded, &mut vaults)?;
        let saved = self.named_vaults.save(vaults);
        // A broken config.json is no failure of this change.
        let _ = self.apply(loaded.config.clone());
        self.changed(ChangedPart::Settings);
        saved
    }

    fn apply(&self, config: Config) -> Result<()> {
        let old = self.loaded();
        let new = Arc::new(LoadedSettings::new(
            config,
            self.named_vaults.load(),
            Some(&old),
            &self.hosting,
        ));
        *self.loaded.lock() = new.clone();
        let was = old.settings();
        let is = new.settings();
        let moved = old.main.source.location() != new.main.source.location();
        self.end_what_has_no_vault(&old, &new, moved);
        if moved || (was.enabled, was.memory_enabled) != (is.enabled, is.memory_enabled) {
            self.signal(Signal::SettingsChanged);
        }
        let widest_tool = |loaded| tool_definition(self.catalog, loaded, &Principal::default());
        if widest_tool(&old) != widest_tool(&new) {
            self.signal(Signal::ToolDefinitionChanged);
        }
        if (was, &old.config.error) != (is, &new.config.error) {
            self.changed(ChangedPart::Settings);
        }
        self.notifications.send_if_modified(|wanted| {
            std::mem::replace(wanted, is.notifications) != is.notifications
        });
        drop(old);
        new.start();
        self.cap_checkpoints();
        new.config.error.clone().map_or(Ok(()), Err)?;
        // Only a note of where a switch came from, which would be wrong once that is turned on
        // anew.
        let _ = self
            .grants
            .remove(|grant| grant.is_provenance() && !new.settings().auto_approves(grant.effect));
        Ok(())
    }

    /// Ends the runs, requests and unsaved grants of each vault that is gone or replaced, and all
    /// if the tool went off.
    fn end_what_has_no_vault(&self, old: &LoadedSettings, new: &LoadedSettings, main_moved: bool) {
        let went_off = old.settings().enabled && !new.settings().enabled;
        let is_gone = |vault: Option<&str>| {
            let location = |loaded: &LoadedSettings| {
                Some(
                    loaded
                        .hosts()
                        .find(|it| Some(&*it.name) == vault)?
                        .source
                        .location()
                        .to_owned(),
                )
            };
            went_off || vault.map_or(main_moved, |_| location(old) != location(new))
        };
        self.broker.end_where(
            |run| is_gone(Some(&run.vault)),
            |request| is_gone(request.details.vault.as_ref().map(|it| &*it.name)),
        );
        self.end_grants(|grant| is_gone(grant.vault.as_ref().map(|vault| &*vault.name)));
        self.end_grants_of_ended_runs();
    }
}
