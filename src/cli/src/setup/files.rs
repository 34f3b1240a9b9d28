//! The files that an installation consists of, besides the programs. A package and `install` write
//! the same ones.

#![expect(clippy::disallowed_methods, reason = "it handles the installed files")]

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use notifier::APP_NAME;
use protocol::BUS_NAME;

use super::programs::{APP, COMMAND_LINE, DAEMON};
use super::systemd::{HTTP_SERVICE, HTTP_SOCKET, UNIT};
use super::{activation, manual};
use crate::{Problem, Result};

/// The port of the HTTP server, unless `connect http` is given another.
pub const USUAL_PORT: u16 = 27_131;
pub const PACKAGED_PROGRAMS: &str = "/usr/bin";
pub const PACKAGED_UNITS: &str = "/usr/lib/systemd/user";

const UNIT_TEMPLATE: &str = include_str!("../../../../systemd/jarvis-vault.service.in");
const HTTP_SOCKET_TEMPLATE: &str = include_str!("../../../../systemd/jarvis-vault-http.socket.in");
const HTTP_SERVICE_TEMPLATE: &str =
    include_str!("../../../../systemd/jarvis-vault-http.service.in");
const ACTIVATION_TEMPLATE: &str = include_str!("../../../../dbus/io.qvac.Jarvis.service.in");
const APP_ACTIVATION_TEMPLATE: &str =
    include_str!("../../../../packaging/io.qvac.Jarvis.Settings.service.in");
const APP_LAUNCHER: &str = include_str!("../../../../packaging/io.qvac.Jarvis.Settings.desktop");
const APP_METAINFO: &str =
    include_str!("../../../../packaging/io.qvac.Jarvis.Settings.metainfo.xml");
const APP_ICON: &str = include_str!("../../../../packaging/io.qvac.Jarvis.Settings.svg");

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
pub enum Part {
    Daemon,
    App,
}

pub struct File {
    pub path: PathBuf,
    content: String,
}

/// Where the files go, and what they point at.
pub struct Layout {
    pub programs: PathBuf,
    pub share: PathBuf,
    units: PathBuf,
    zsh_functions: PathBuf,
    bus_name: String,
}

impl Layout {
    pub fn for_user(share: PathBuf, programs: &Path, bus_name: &str) -> Self {
        let units = share.join("systemd/user");
        let zsh_functions = share.join("zsh/site-functions");
        Self {
            programs: programs.to_owned(),
            share,
            units,
            zsh_functions,
            bus_name: bus_name.to_owned(),
        }
    }

    fn for_package(usr: &Path) -> Self {
        Self {
            units: usr.join("lib/systemd/user"),
            zsh_functions: usr.join("share/zsh/vendor-completions"),
            ..Self::for_user(usr.join("share"), Path::new(PACKAGED_PROGRAMS), BUS_NAME)
        }
    }

    pub fn files(&self, part: Part, commands: fn() -> clap::Command) -> Result<Vec<File>> {
        match part {
            Part::Daemon => self.daemon_files(commands),
            Part::App => self.app_files(),
        }
    }

    fn daemon_files(&self, commands: fn() -> clap::Command) -> Result<Vec<File>> {
        let command = self.command(DAEMON)?;
        let completions = |shell| manual::completions(commands(), shell);
        let filled = |template: &str| {
            template
                .replace("@BUS_NAME@", &self.bus_name)
                .replace("@COMMAND@", &command)
        };
        let mut files = vec![
            File {
                path: self.units.join(UNIT),
                content: filled(UNIT_TEMPLATE),
            },
            File {
                path: self.units.join(HTTP_SOCKET),
                content: HTTP_SOCKET_TEMPLATE.replace("@PORT@", &USUAL_PORT.to_string()),
            },
            File {
                path: self.units.join(HTTP_SERVICE),
                content: HTTP_SERVICE_TEMPLATE.replace("@COMMAND@", &self.command(COMMAND_LINE)?),
            },
            File {
                path: activation::file(&self.share, &self.bus_name),
                content: filled(ACTIVATION_TEMPLATE),
            },
            self.shared(
                "bash-completion/completions/jarvis-vault",
                completions(clap_complete::Shell::Bash),
            ),
            self.shared(
                "fish/vendor_completions.d/jarvis-vault.fish",
                completions(clap_complete::Shell::Fish),
            ),
            File {
                path: self.zsh_functions.join("_jarvis-vault"),
                content: completions(clap_complete::Shell::Zsh),
            },
            self.page(DAEMON, manual::DAEMON_PAGE),
        ];
        for (name, page) in manual::command_line_pages(commands())? {
            files.push(self.page(&name, page));
        }
        Ok(files)
    }

    fn app_files(&self) -> Result<Vec<File>> {
        let command = self.command(APP)?;
        let mut launcher =
            APP_LAUNCHER.replace(&format!("\nExec={APP}"), &format!("\nExec={command}"));
        let mut files = vec![
            self.shared(format!("metainfo/{APP_NAME}.metainfo.xml"), APP_METAINFO),
            self.shared(
                format!("icons/hicolor/scalable/apps/{APP_NAME}.svg"),
                APP_ICON,
            ),
            self.page(APP, manual::APP_PAGE),
        ];
        if self.bus_name == BUS_NAME {
            let content = APP_ACTIVATION_TEMPLATE.replace("@COMMAND@", &command);
            files.push(File {
                path: activation::file(&self.share, APP_NAME),
                content,
            });
        } else {
            // The app takes no name on the bus when it shows another daemon.
            launcher = launcher.replace("DBusActivatable=true", "DBusActivatable=false");
        }
        files.push(self.shared(format!("applications/{APP_NAME}.desktop"), launcher));
        Ok(files)
    }

    fn shared(&self, path: impl AsRef<Path>, content: impl Into<String>) -> File {
        File {
            path: self.share.join(path),
            content: content.into(),
        }
    }

    fn page(&self, name: &str, content: impl Into<String>) -> File {
        self.shared(format!("man/man1/{name}.1"), content)
    }

    fn command(&self, program: &str) -> Result<String> {
        let program = quoted(&self.programs.join(program))?;
        Ok(if self.bus_name == BUS_NAME {
            program
        } else {
            format!("{program} --bus-name {}", self.bus_name)
        })
    }
}

/// One spelling that systemd, D-Bus and desktop entries all read alike. They disagree on the
/// characters refused here.
fn quoted(program: &Path) -> Result<String> {
    let is_disputed = |letter: char| letter.is_control() || "\"'`\\$%".contains(letter);
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "/._-".contains(letter);
    match program.to_str() {
        Some(path) if path.chars().all(is_plain) => Ok(path.to_owned()),
        Some(path) if !path.contains(is_disputed) => Ok(format!("\"{path}\"")),
        _ => Err(Problem::bad_input(format!(
            "the session can't start {}: its path has a quote, a backslash, $, % or something that \
             is not text. Move the programs, to ~/.local/bin for one, and run install from there.",
            program.display()
        ))),
    }
}

impl File {
    pub fn new(path: PathBuf, content: String) -> Self {
        Self { path, content }
    }

    /// In one step, since the bus reads its files the moment they change.
    pub fn write(&self) -> Result<()> {
        let write = || -> io::Result<()> {
            let folder = self.path.parent().ok_or(io::ErrorKind::InvalidFilename)?;
            fs::create_dir_all(folder)?;
            let mut staged = tempfile::NamedTempFile::new_in(folder)?;
            staged.write_all(self.content.as_bytes())?;
            staged
                .as_file()
                .set_permissions(Permissions::from_mode(0o644))?;
            staged.as_file().sync_all()?;
            staged.persist(&self.path)?;
            Ok(())
        };
        if fs::read(&self.path).is_ok_and(|there| there == self.content.as_bytes()) {
            return Ok(());
        }
        write().map_err(|cause| Problem::io(format!("write {}", self.path.display()), cause))
    }
}

pub fn stage(part: Part, usr: &Path, commands: fn() -> clap::Command) -> Result<()> {
    Layout::for_package(usr)
        .files(part, commands)?
        .iter()
        .try_for_each(File::write)
}
