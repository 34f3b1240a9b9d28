//! Our units in the user's service manager. It is reached through the session bus, and not through
//! `systemctl`, which would find the desktop's manager even from a private bus.

use futures_util::StreamExt;
use zbus::fdo::{DBusProxy, PropertiesProxy};
use zbus::names::{InterfaceName, WellKnownName};
use zbus::zvariant::{ObjectPath, OwnedObjectPath};
use zbus::{Connection, Result, proxy};

pub const UNIT: &str = "jarvis-vault.service";
pub const HTTP_SOCKET: &str = "jarvis-vault-http.socket";
pub const HTTP_SERVICE: &str = "jarvis-vault-http.service";
const MANAGER: &str = "org.freedesktop.systemd1";

/// What was done, the link, and its target.
type LinkChange = (String, String, String);

#[proxy(
    interface = "org.freedesktop.systemd1.Manager",
    default_service = "org.freedesktop.systemd1",
    default_path = "/org/freedesktop/systemd1",
    gen_blocking = false
)]
trait Manager {
    fn reload(&self) -> Result<()>;
    fn load_unit(&self, name: &str) -> Result<OwnedObjectPath>;
    fn start_unit(&self, name: &str, mode: &str) -> Result<OwnedObjectPath>;
    fn stop_unit(&self, name: &str, mode: &str) -> Result<OwnedObjectPath>;
    fn try_restart_unit(&self, name: &str, mode: &str) -> Result<OwnedObjectPath>;
    fn reset_failed_unit(&self, name: &str) -> Result<()>;
    fn disable_unit_files(&self, names: &[&str], runtime: bool) -> Result<Vec<LinkChange>>;
    fn enable_unit_files(
        &self,
        names: &[&str],
        runtime: bool,
        force: bool,
    ) -> Result<(bool, Vec<LinkChange>)>;
    #[zbus(signal)]
    fn job_removed(&self, id: u32, job: ObjectPath<'_>, unit: &str, result: &str) -> Result<()>;
}

pub struct Unit {
    manager: ManagerProxy<'static>,
    name: &'static str,
}

impl Unit {
    /// The daemon's unit. `None` without systemd, where the bus starts the daemon by itself.
    pub async fn on(bus: &Connection) -> Result<Option<Self>> {
        let name = WellKnownName::from_static_str(MANAGER)?;
        if !DBusProxy::new(bus)
            .await?
            .name_has_owner(name.into())
            .await?
        {
            return Ok(None);
        }
        Ok(Some(Self {
            manager: ManagerProxy::new(bus).await?,
            name: UNIT,
        }))
    }

    /// Another of our units, in the same manager.
    pub fn beside(&self, name: &'static str) -> Self {
        Self {
            manager: self.manager.clone(),
            name,
        }
    }

    pub async fn enable(&self) -> Result<()> {
        self.manager
            .enable_unit_files(&[self.name], false, true)
            .await?;
        Ok(())
    }

    /// Reads the unit's file again, and forgets failures that would keep it from starting.
    pub async fn reload(&self) -> Result<()> {
        self.manager.reload().await?;
        // It fails for a unit that isn't loaded, which has nothing to forget.
        let _ = self.manager.reset_failed_unit(self.name).await;
        Ok(())
    }

    pub async fn start(&self) -> Result<()> {
        self.finish(self.manager.start_unit(self.name, "replace"))
            .await
    }

    pub async fn restart_if_running(&self) -> Result<()> {
        self.finish(self.manager.try_restart_unit(self.name, "replace"))
            .await
    }

    /// Also undoes a `systemctl --user enable`.
    pub async fn retire(&self) -> Result<()> {
        if self.property("ActiveState").await? != "inactive" {
            self.finish(self.manager.stop_unit(self.name, "replace"))
                .await?;
        }
        if self.property("UnitFileState").await? == "enabled" {
            self.manager.disable_unit_files(&[self.name], false).await?;
            // Until then the manager goes on calling the unit enabled.
            self.manager.reload().await?;
        }
        Ok(())
    }

    pub async fn property(&self, name: &str) -> Result<String> {
        let path = self.manager.load_unit(self.name).await?;
        let properties =
            PropertiesProxy::new(self.manager.inner().connection(), MANAGER, path).await?;
        let interface = InterfaceName::from_static_str("org.freedesktop.systemd1.Unit")?;
        Ok(properties.get(interface, name).await?.try_into()?)
    }

    async fn finish(&self, start_job: impl Future<Output = Result<OwnedObjectPath>>) -> Result<()> {
        let mut removals = self.manager.receive_job_removed().await?;
        let job = start_job.await?;
        while let Some(removal) = removals.next().await {
            let removal = removal.args()?;
            if removal.job != *job {
                continue;
            }
            if ["done", "skipped"].contains(&removal.result) {
                return Ok(());
            }
            let failure = format!("its job ended as \"{}\"", removal.result);
            return Err(zbus::Error::Failure(failure));
        }
        Err(zbus::Error::Failure("the bus went away".into()))
    }
}
