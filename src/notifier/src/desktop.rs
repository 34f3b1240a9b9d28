//! The two other programs that the notifier talks to: the notification server, and our app.

use std::collections::HashMap;

use zbus::fdo::DBusProxy;
use zbus::zvariant::Value;
use zbus::{Connection, Result, proxy};

/// The server's name on the bus, and its interface.
pub const SERVER_NAME: &str = "org.freedesktop.Notifications";
/// The app's name on the bus, its desktop entry and its icon.
pub const APP_NAME: &str = "io.qvac.Jarvis.Settings";
const APP_PATH: &str = "/io/qvac/Jarvis/Settings";

#[proxy(
    interface = "org.freedesktop.Notifications",
    default_path = "/org/freedesktop/Notifications",
    gen_blocking = false
)]
pub trait Notifications {
    fn get_capabilities(&self) -> Result<Vec<String>>;
    /// Its name, vendor and version, and the version of the specification.
    fn get_server_information(&self) -> Result<(String, String, String, String)>;
    #[allow(clippy::too_many_arguments, reason = "the specification's signature")]
    fn notify(
        &self,
        app_name: &str,
        replaces_id: u32,
        app_icon: &str,
        summary: &str,
        body: &str,
        actions: &[&str],
        hints: HashMap<&str, Value<'_>>,
        expire_timeout: i32,
    ) -> Result<u32>;
    fn close_notification(&self, id: u32) -> Result<()>;
}

pub async fn start_server(bus: &Connection) -> Result<()> {
    DBusProxy::new(bus)
        .await?
        .start_service_by_name(SERVER_NAME.try_into()?, 0)
        .await?;
    Ok(())
}

/// Starts the app if it isn't running, and has it run one of its actions.
pub async fn activate_app(
    bus: &Connection,
    action: &str,
    argument: &str,
    token: Option<String>,
) -> Result<()> {
    let mut platform_data = HashMap::new();
    if let Some(token) = &token {
        for key in ["activation-token", "desktop-startup-id"] {
            platform_data.insert(key, Value::from(token.as_str()));
        }
    }
    let arguments = (action, vec![Value::from(argument)], platform_data);
    bus.call_method(
        Some(APP_NAME),
        APP_PATH,
        Some("org.freedesktop.Application"),
        "ActivateAction",
        &arguments,
    )
    .await?;
    Ok(())
}

pub async fn can_start_server(bus: &Connection) -> Result<bool> {
    Ok(DBusProxy::new(bus)
        .await?
        .list_activatable_names()
        .await?
        .iter()
        .any(|name| name.as_str() == SERVER_NAME))
}
