//! Can the session start the daemon?

use std::env;
use std::path::Path;

use zbus::Connection;

use super::{Check, Finding, INSTALL, SEE_JOURNAL};
use crate::Result;
use crate::setup::programs::{self, DAEMON, Owner};
use crate::setup::systemd::{UNIT, Unit};
use crate::setup::{activation, user_share};

const START: Check = Check("start");

pub fn no_bus() -> Finding {
    let found = match env::var("DBUS_SESSION_BUS_ADDRESS") {
        Ok(address) => format!("no session bus answers at {address}"),
        Err(_) => "there is no session bus".to_owned(),
    };
    Check("bus").fault(
        found,
        "Run this as yourself, without sudo, in a desktop. Over ssh, install dbus-user-session.",
    )
}

pub async fn activation(bus: &Connection, bus_name: &str) -> Result<Finding> {
    let share = user_share()?;
    let Some(found) = activation::find(&share, bus_name) else {
        return Ok(not_installed(bus, bus_name, &share).await);
    };
    let file = found.file.display();
    if !found.ours {
        return Ok(START.fault(
            format!("{file} gives {bus_name} to another program"),
            another_name(bus_name),
        ));
    }
    let Some(program) = found
        .program
        .filter(|program| programs::is_program(program))
    else {
        return Ok(START.fault(
            format!("{file} names a program that is gone"),
            format!("Run: {INSTALL}"),
        ));
    };
    if !activation::can_start(bus, bus_name).await? {
        return Ok(START.fault(format!("the bus has not read {file}"), unseen_remedy()));
    }
    let manager = match Unit::on(bus).await? {
        Some(unit) => match unit.property("LoadState").await?.as_str() {
            // The unit is started directly, because the bus lets a call wait for a failed unit.
            "loaded" if Owner::of(bus, bus_name).await.is_none() && unit.start().await.is_err() => {
                return Ok(START.fault(format!("{UNIT} fails to start"), SEE_JOURNAL));
            }
            "loaded" => "systemd",
            "masked" => {
                return Ok(START.fault(
                    "the unit is masked",
                    format!("Run: systemctl --user unmask {UNIT}"),
                ));
            }
            "not-found" => {
                return Ok(START.fault(format!("systemd does not know {UNIT}"), unseen_remedy()));
            }
            _ => {
                return Ok(START.fault(
                    "the unit can't be loaded",
                    format!("See: systemctl --user status {UNIT}"),
                ));
            }
        },
        None => "the bus, without systemd and its hardening,",
    };
    let starts = format!("{manager} starts {} on demand", program.display());
    let ours = programs::folder()?.join(DAEMON);
    if program.canonicalize().is_ok_and(|program| program == ours) {
        return Ok(START.ok(starts));
    }
    let ours = ours.display();
    let remedy = format!("That is another copy than this one. To start {ours}, run: {INSTALL}");
    Ok(START.warning(starts, remedy))
}

/// No file tells the bus what to start for `bus_name`.
async fn not_installed(bus: &Connection, bus_name: &str, share: &Path) -> Finding {
    let install = format!("Run: {INSTALL}");
    if Owner::of(bus, bus_name).await.is_some() {
        let found = "the daemon is running, but nothing will start it again";
        return START.warning(found, install);
    }
    match activation::all_in(share).find(|other| other.ours) {
        Some(other) => START.fault(
            format!("it is installed as {}", other.name),
            format!("Add: --bus-name {}", other.name),
        ),
        None => START.fault("the daemon is not installed in this session", install),
    }
}

pub fn another_name(bus_name: &str) -> String {
    format!(
        "Run: {INSTALL} --bus-name {bus_name}.Vault, \
         and give every command and assistant that name."
    )
}

fn unseen_remedy() -> String {
    format!("Run: {INSTALL}, from a shell whose XDG_DATA_HOME is the desktop's.")
}
