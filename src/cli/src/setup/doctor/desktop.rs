//! Will a request be seen, and can an assistant be confined?

use notifier::{APP_NAME, SERVER_NAME};
use protocol::Settings;
use zbus::Connection;

use super::{Check, Finding};
use crate::Result;
use crate::setup::activation::can_start;
use crate::setup::programs::Owner;
use crate::setup::sandbox::Tools;

const NOTIFICATIONS: Check = Check("notifications");
const APP: Check = Check("app");
const SANDBOX: Check = Check("sandbox");

pub async fn answering(bus: &Connection, settings: &Settings) -> Result<[Finding; 2]> {
    let is_available = async |name| {
        let is_running = Owner::of(bus, name).await.is_some();
        zbus::Result::Ok(is_running || can_start(bus, name).await?)
    };
    let notifications = if !settings.notifications {
        NOTIFICATIONS.ok("off, as obsidianNotifications says")
    } else if is_available(SERVER_NAME).await? {
        NOTIFICATIONS.ok("the desktop has a server for them")
    } else {
        let remedy = "Start one, such as dunst, or keep `jarvis-vault watch` running.";
        NOTIFICATIONS.warning(
            "the desktop has no server for them, so a request can go unseen",
            remedy,
        )
    };
    let app = if is_available(APP_NAME).await? {
        APP.ok("Review opens it")
    } else {
        APP.warning(
            "a notification's Review can't open it",
            "Install jarvis-vault-settings, or use `jarvis-vault watch`.",
        )
    };
    Ok([notifications, app])
}

pub fn sandbox() -> Finding {
    match Tools::find().map(|tools| tools.try_out()) {
        Ok(Ok(())) => SANDBOX.ok("bubblewrap works, and xdg-dbus-proxy is installed"),
        Ok(Err(why)) => SANDBOX.warning(why, Tools::NAMESPACE_REMEDY),
        Err(missing) => SANDBOX.warning(format!("{missing} is missing"), Tools::REMEDY),
    }
}
