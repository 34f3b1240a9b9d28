//! The units that serve MCP over HTTP. They are installed with the daemon's unit, and run only
//! after `connect http`.

#![expect(clippy::disallowed_methods, reason = "it handles the installed files")]

use std::fs;
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;

use protocol::ErrorKind;
use zbus::Connection;

use super::files::{File, USUAL_PORT};
use super::places;
use super::systemd::{HTTP_SERVICE, HTTP_SOCKET, Unit};
use crate::{Problem, Result};

const LISTEN: &str = "ListenStream=127.0.0.1:";

pub struct HttpUnits {
    socket: Unit,
    service: Unit,
}

impl HttpUnits {
    /// `None` in a session without systemd.
    pub async fn on(bus: &Connection) -> zbus::Result<Option<Self>> {
        let Some(daemon) = Unit::on(bus).await? else {
            return Ok(None);
        };
        Ok(Some(Self {
            socket: daemon.beside(HTTP_SOCKET),
            service: daemon.beside(HTTP_SERVICE),
        }))
    }

    /// `None` also where `install` hasn't written them.
    pub async fn installed_on(bus: &Connection) -> Result<Option<Self>> {
        let Some(units) = Self::on(bus).await.map_err(failed)? else {
            return Ok(None);
        };
        let state = units.socket.property("LoadState").await.map_err(failed)?;
        Ok((state != "not-found").then_some(units))
    }

    /// Listens on `port` now and after each login.
    pub async fn serve(&self, port: u16) -> Result<()> {
        let is_in_place = port == chosen_port() && self.is_listening().await.map_err(failed)?;
        if !is_in_place {
            check_is_free(port)?;
            self.retire().await.map_err(failed)?;
            let content = format!("[Socket]\nListenStream=\n{LISTEN}{port}\n");
            File::new(port_file()?, content).write()?;
        }
        self.socket.enable().await.map_err(failed)?;
        self.socket.reload().await.map_err(failed)?;
        self.socket.start().await.map_err(failed)?;
        self.service.start().await.map_err(failed)
    }

    pub async fn is_enabled(&self) -> zbus::Result<bool> {
        Ok(self.socket.property("UnitFileState").await? == "enabled")
    }

    pub async fn is_listening(&self) -> zbus::Result<bool> {
        Ok(self.socket.property("ActiveState").await? == "active")
    }

    /// For after an update of the programs.
    pub async fn restart_if_running(&self) -> zbus::Result<()> {
        if self.is_listening().await? {
            self.service.restart_if_running().await?;
        }
        Ok(())
    }

    /// The socket goes first, so that no request starts the server again.
    pub async fn retire(&self) -> zbus::Result<()> {
        self.socket.retire().await?;
        self.service.retire().await
    }
}

/// The port of the last `connect http`, or else the usual one.
pub fn chosen_port() -> u16 {
    let saved = port_file()
        .ok()
        .and_then(|file| fs::read_to_string(file).ok());
    let saved = saved.unwrap_or_default();
    let port = saved
        .lines()
        .find_map(|line| line.strip_prefix(LISTEN)?.parse().ok());
    port.unwrap_or(USUAL_PORT)
}

pub fn port_file() -> Result<PathBuf> {
    let units = places()?.config.with_file_name("systemd/user");
    Ok(units.join(format!("{HTTP_SOCKET}.d/port.conf")))
}

/// A client must never send its token to another program.
fn check_is_free(port: u16) -> Result<()> {
    match TcpListener::bind((Ipv4Addr::LOCALHOST, port)) {
        Ok(_) => Ok(()),
        Err(cause) => Err(Problem::new(
            ErrorKind::Exists,
            format!("port {port} can't be used: {cause}. Choose another with --port."),
        )),
    }
}

pub fn failed(cause: zbus::Error) -> Problem {
    let details = format!("{cause}. See: systemctl --user status {HTTP_SOCKET} {HTTP_SERVICE}");
    Problem::io("set up the HTTP server", details)
}
