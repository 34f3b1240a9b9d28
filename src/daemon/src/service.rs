//! All that the daemon holds while it runs, and what follows when the settings change. Most methods
//! may block.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use consent::{
    Answering, Broker, Connection, Grant, GrantStore, Principal, Reach, Shows, VaultKey,
};
use disk::Visit;
use jiff::Timestamp;
use notifier::{UnaskedChange, Wiring};
use parking_lot::Mutex;
use protocol::{
    Amendments, ChangedPart, CurrentSettings, Error, ErrorKind, Hint, MAIN_VAULT, Notice, Result,
    Settings, Signal, Summary,
};
use serde_json::{Map, Value};
use storage::{Config, ConfigFile, Places, clear_unsaved};
use tokio::sync::{mpsc, watch};
use vault::Plan;

use crate::assistants::Assistants;
use crate::audit::{Auditor, Record};
use crate::catalog::Catalog;
use crate::given::Given;
use crate::host::Hosting;
use crate::name_watch::NameWatch;
use crate::named_vaults::{NamedVault, NamedVaults};
use crate::settings::LoadedSettings;
use crate::tool::tool_definition;
use crate::working_copy::Copies;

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
    /// Held from taking ended requests from the broker until they are in the log.
    logging_requests: Mutex<()>,
    pub config_file: ConfigFile,
    named_vaults: NamedVaults,
    loaded: Mutex<Arc<LoadedSettings>>,
    /// Held from reading a settings file until what it says is in force.
    configuring: Mutex<()>,
    signals: mpsc::UnboundedSender<Signal>,
    notifications: watch::Sender<bool>,
    /// The notifier sets this while the desktop has no notification server.
    lacks_notifications: Arc<AtomicBool>,
    /// Set once the notifier has started.
    unasked_changes: OnceLock<mpsc::UnboundedSender<UnaskedChange>>,
}

/// What the daemon needs to carry out an open request.
pub struct Work {
    /// For a change: what the user is shown.
    pub plan: Option<Plan>,
    pub meaning: Option<Summary>,
    pub on_yes: Box<OnYes>,
    /// A copy of the record of the call that asked, for logging the request's outcome.
    pub record: Mutex<Record>,
}

/// A request that is being allowed.
pub type Yes<'a> = Answering<'a, Work>;

type OnYes = dyn Fn(&Service, &Yes, &mut Record) -> Result<Value> + Send + Sync;

impl Work {
    pub fn new(
        plan: Option<Plan>,
        record: &Record,
        on_yes: impl Fn(&Service, &Yes, &mut Record) -> Result<Value> + Send + Sync + 'static,
    ) -> Self {
        Self {
            plan,
            meaning: None,
            on_yes: Box::new(on_yes),
            record: Mutex::new(record.clone()),
        }
    }
}

impl Shows for Work {
    type Plan = Plan;

    fn shown(&self) -> Option<&Plan> {
        self.plan.as_ref()
    }

    fn check_amendments(&self, amendments: &Amendments) -> Result<bool> {
        match &self.plan {
            Some(plan) => plan.check_amendments(amendments),
            None => {
                let fact = "this request has no files to amend.";
                Err(Error::invalid(fact).hint(Hint::UseAnswer))
            }
        }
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
        let actions = catalog.all().map(|action| action.spec.name).collect();
        Self {
            lacks_notifications: Arc::default(),
            unasked_changes: OnceLock::new(),
            notifications: watch::Sender::new(loaded.settings().notifications),
            loaded: Mutex::new(Arc::new(loaded)),
            configuring: Mutex::default(),
            assistants: Assistants::in_folder(&state),
            grants: GrantStore::new(&state, actions),
            name_watch: Mutex::default(),
            given: Given::load(&hosting.places.cache),
            broker: Broker::new(signals.clone()),
            has_restored_receipts: Mutex::default(),
            auditor: Auditor::in_folder(&state),
            logging_requests: Mutex::default(),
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
    pub fn unannounced(&self) -> Option<Notice> {
        let cause = if !*self.notifications.borrow() {
            "notifications are turned off"
        } else if self.lacks_notifications.load(Ordering::Relaxed) {
            "this desktop has no notification server"
        } else {
            return None;
        };
        let text = format!("No notification can show a request, since {cause}.");
        Some(Notice::with_hint(text, Hint::FindRequests))
    }

    pub fn wire_notifier(&self) -> Wiring {
        let (sender, unasked) = mpsc::unbounded_channel();
        let _ = self.unasked_changes.set(sender);
        Wiring {
            wanted: self.notifications.subscribe(),
            lacks_server: self.lacks_notifications.clone(),
            unasked,
        }
    }

    /// Hands a change to the notifier, if the user wants its undo notice.
    pub fn tell_of_unasked(&self, change: impl FnOnce() -> UnaskedChange) {
        if self.loaded().settings().notify_changes
            && let Some(notifier) = self.unasked_changes.get()
        {
            let _ = notifier.send(change());
        }
    }

    /// Doesn't block.
    pub fn connection_closed(&self, connection: &Connection) {
        self.broker.connection_closed(connection);
        let session = Reach::Session(connection.name.clone());
        self.end_grants(|grant| grant.reach == session);
        self.end_grants_of_ended_runs();
    }

    /// The grants in force that could concern this principal.
    pub fn grants_of(&self, principal: &Principal, loaded: &LoadedSettings) -> Vec<Grant> {
        self.grants
            .in_force(&loaded.config, std::slice::from_ref(principal))
    }

    /// Ends only grants of runs and connections. Doesn't block.
    pub fn end_grants(&self, has_ended: impl Fn(&Grant) -> bool) {
        if self.grants.end(has_ended) {
            self.changed(ChangedPart::Grants);
        }
    }

    pub fn end_grants_of_ended_runs(&self) {
        self.end_grants(|grant| match &grant.reach {
            Reach::Run(run) => self.broker.open_run(run).is_none(),
            _ => false,
        });
    }

    /// Logs the outcome of each ended request that no call waits for. The assistant may never call
    /// again.
    pub fn log_ended_requests(&self) {
        let _logging = self.logging_requests.lock();
        for ended in self.broker.take_unreported() {
            let request = &ended.request;
            let record = request.details.work.record.lock().clone();
            self.auditor
                .close_request(record, &request.id, &ended.outcome);
        }
    }

    /// Takes back what a crash left, and starts the index.
    pub fn recover(&self) {
        self.loaded().start();
        self.given.remove_saved();
        self.grants.clear_unsaved();
        self.hosting.known_vaults.clear_unsaved();
        self.assistants.clear_unsaved();
        self.named_vaults.clear_unsaved();
        Copies::in_folder(&self.hosting.places.state).clear_removed();
        let _configuring = self.configuring.lock();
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
        let is_open = |run: &str| self.broker.open_run(run).is_some();
        match self.hosting.checkpoints.keep_within(cap, is_open) {
            Ok(true) => self.changed(ChangedPart::Vault),
            Ok(false) => {}
            Err(error) => tracing::warn!(
                "the checkpoints stay over their cap for now: {}",
                error.message
            ),
        }
    }

    pub fn current_settings(&self) -> CurrentSettings {
        let places = &self.hosting.places;
        CurrentSettings {
            settings: self.loaded().settings().clone(),
            file: self.config_file.path().display().to_string(),
            state_folder: places.state.display().to_string(),
            cache_folder: places.cache.display().to_string(),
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
        if let Err(error) = &saved
            && error.kind == ErrorKind::Io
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

    /// Puts the settings in force. Fails, after that, if they are those of a broken file.
    fn apply(&self, config: Config) -> Result<()> {
        let old = self.loaded();
        let named_vaults = self.named_vaults.load();
        let new = LoadedSettings::new(config, named_vaults, Some(&old), &self.hosting);
        let new = Arc::new(new);
        *self.loaded.lock() = new.clone();
        self.end_what_has_no_vault(&old, &new);
        self.announce(&old, &new);
        // The index of a vault that is gone stops before any other starts.
        drop(old);
        new.start();
        self.cap_checkpoints();
        if let Some(error) = &new.config.error {
            return Err(error.clone());
        }
        // The origin of a switch that is off would be wrong once the switch is turned on anew.
        let _ = self.grants.remove(|grant| {
            let switch = grant.switch_in_settings();
            switch.is_some_and(|effect| !new.settings().auto_approves(effect))
        });
        Ok(())
    }

    fn announce(&self, old: &LoadedSettings, new: &LoadedSettings) {
        let before = old.settings();
        let after = new.settings();
        if has_moved(MAIN_VAULT, old, new)
            || before.enabled != after.enabled
            || before.memory_enabled != after.memory_enabled
        {
            self.signal(Signal::SettingsChanged);
        }
        let widest_tool = |loaded| tool_definition(self.catalog, loaded, &Principal::default());
        if widest_tool(old) != widest_tool(new) {
            self.signal(Signal::ToolDefinitionChanged);
        }
        if before != after || old.config.error != new.config.error {
            self.changed(ChangedPart::Settings);
        }
        if before.notifications != after.notifications {
            self.notifications.send_replace(after.notifications);
        }
    }

    /// Ends the runs, requests and unsaved grants of each vault that is gone or replaced. If the
    /// tool went off, it ends all of them. What is outside the vaults goes with `main`.
    fn end_what_has_no_vault(&self, old: &LoadedSettings, new: &LoadedSettings) {
        let went_off = old.settings().enabled && !new.settings().enabled;
        let is_gone = |vault: &str| went_off || has_moved(vault, old, new);
        let is_of_a_gone_vault = |vault: &Option<VaultKey>| match vault {
            Some(vault) => is_gone(&vault.name),
            None => is_gone(MAIN_VAULT),
        };
        self.broker.end_where(
            |run| is_gone(&run.vault),
            |request| is_of_a_gone_vault(&request.details.vault),
        );
        self.end_grants(|grant| is_of_a_gone_vault(&grant.vault));
        self.end_grants_of_ended_runs();
    }
}

/// Whether the name means another folder now, or none.
fn has_moved(vault: &str, old: &LoadedSettings, new: &LoadedSettings) -> bool {
    let location = |loaded: &LoadedSettings| {
        let host = loaded.hosts().find(|host| host.name == vault)?;
        Some(host.source.location().to_owned())
    };
    location(old) != location(new)
}
