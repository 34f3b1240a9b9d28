//! `install` and `uninstall`, for one user.

#![expect(clippy::disallowed_methods, reason = "it handles the installed files")]

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use protocol::{BUS_NAME, ErrorKind};
use serde::Serialize;
use zbus::Connection;
use zbus::fdo::DBusProxy;

use super::files::{File, Layout, PACKAGED_PROGRAMS, PACKAGED_UNITS, Part};
use super::http_units::{self, HttpUnits};
use super::programs::{self, APP, DAEMON};
use super::systemd::{UNIT, Unit};
use super::{activation, places, user_share};
use crate::output::{self, say};
use crate::{Context, Problem, Result};

#[derive(Serialize)]
struct Outcome {
    written: Vec<PathBuf>,
    removed: Vec<PathBuf>,
    warnings: Vec<String>,
}

pub async fn install(context: &Context) -> Result<()> {
    let layout = Layout::for_user(user_share()?, &programs::folder()?, &context.bus_name);
    let files = wanted_files(&layout, context)?;
    files.iter().try_for_each(File::write)?;
    let written: Vec<PathBuf> = files.into_iter().map(|file| file.path).collect();
    let removed = remove_files(context, &layout.share, &written)?;

    let warning = match Connection::session().await {
        Ok(bus) => announce(&bus, &context.bus_name)
            .await
            .map_err(|cause| session_failed("load the unit", cause))?,
        Err(_) => Some(
            "there is no session bus here, so this takes effect when you log in to a desktop."
                .into(),
        ),
    };
    context.show(
        &Outcome {
            written,
            removed,
            warnings: Vec::from_iter(warning),
        },
        |outcome| {
            outcome.warnings.iter().for_each(output::warn);
            say(match outcome.written.len() {
                0 => "The package has installed all that is needed.".to_owned(),
                count => format!("Installed {count} files under {}.", layout.share.display()),
            })?;
            say(format!(
                "Any call to {} now starts {}.",
                context.bus_name,
                layout.programs.join(DAEMON).display()
            ))?;
            say("If you have no vault set up yet: jarvis-vault init --adopt FOLDER")
        },
    )
}

fn wanted_files(layout: &Layout, context: &Context) -> Result<Vec<File>> {
    let bus_name = context.bus_name.as_str();
    if !programs::is_program(&layout.programs.join(DAEMON)) {
        let folder = layout.programs.display();
        return Err(Problem::new(
            ErrorKind::NotFound,
            format!("{DAEMON} is not in {folder}. Put it there first."),
        ));
    }
    if let Some(other) = activation::find(&layout.share, bus_name).filter(|found| !found.ours) {
        let advice =
            format!("Choose another name: jarvis-vault install --bus-name {bus_name}.Vault");
        let file = other.file.display();
        return Err(Problem::new(
            ErrorKind::Exists,
            format!("{file} gives {bus_name} to another program. {advice}"),
        ));
    }
    // Copies of a package's files would outlive the package, and hide its updates.
    if layout.programs == Path::new(PACKAGED_PROGRAMS) && is_packaged() && bus_name == BUS_NAME {
        return Ok(Vec::new());
    }
    let mut files = layout.files(Part::Daemon, context.commands)?;
    if programs::is_program(&layout.programs.join(APP)) {
        files.extend(layout.files(Part::App, context.commands)?);
    }
    Ok(files)
}

/// Tells the running session of the new files. Gives a warning if it takes no notice.
async fn announce(bus: &Connection, bus_name: &str) -> zbus::Result<Option<String>> {
    DBusProxy::new(bus).await?.reload_config().await?;
    let mut known = activation::can_start(bus, bus_name).await?;
    if let Some(unit) = Unit::on(bus).await? {
        unit.reload().await?;
        known &= unit.property("LoadState").await? == "loaded";
        if known {
            unit.restart_if_running().await?;
        }
    }
    if !known {
        let warning =
            "this session can't start the daemon yet. `jarvis-vault doctor` finds out why.";
        return Ok(Some(warning.into()));
    }
    if let Some(http) = HttpUnits::on(bus).await? {
        http.restart_if_running().await?;
    }
    Ok(None)
}

pub async fn uninstall(context: &Context) -> Result<()> {
    let bus = Connection::session().await.ok();
    let stop = async {
        let Some(bus) = &bus else { return Ok(None) };
        if let Some(http) = HttpUnits::on(bus).await? {
            http.retire().await?;
        }
        let unit = Unit::on(bus).await?;
        if let Some(unit) = &unit {
            unit.retire().await?;
        }
        Ok(unit)
    };
    // First, so that a call which comes meanwhile doesn't start it again.
    let share = user_share()?;
    let mut removed = remove_each(
        activation::all_in(&share)
            .filter(|found| found.ours)
            .map(|found| found.file),
    )?;
    let unit = stop
        .await
        .map_err(|cause| session_failed("stop the daemon", cause))?;
    removed.extend(remove_files(context, &share, &[])?);
    removed.extend(remove_each([http_units::port_file()?].into_iter())?);

    let mut warnings = Vec::new();
    if let Some(bus) = &bus {
        forget(bus, unit)
            .await
            .map_err(|cause| session_failed("unload the unit", cause))?;
        if let Some(owner) = programs::Owner::of(bus, &context.bus_name)
            .await
            .filter(|owner| owner.is_daemon())
        {
            warnings.push(format!(
                "systemd did not start the daemon that is running. To stop it: kill {}",
                owner.pid
            ));
        }
    }
    if is_packaged() {
        warnings.push(
            "the package can still start the daemon. To remove it: sudo apt remove jarvis-vault"
                .into(),
        );
    }
    let places = places()?;
    context.show(
        &Outcome {
            written: Vec::new(),
            removed,
            warnings,
        },
        |outcome| {
            outcome.warnings.iter().for_each(output::warn);
            say(match outcome.removed.len() {
                0 => "Nothing was installed for you.".to_owned(),
                count => format!("Removed {count} files from {}.", share.display()),
            })?;
            say("Your vault is untouched. These stay too:")?;
            say(format!(
                "  settings              {}",
                places.config.display()
            ))?;
            say(format!(
                "  undo, grants and log  {}",
                places.state.display()
            ))?;
            say(format!(
                "  search index          {}",
                places.cache.display()
            ))
        },
    )
}

async fn forget(bus: &Connection, unit: Option<Unit>) -> zbus::Result<()> {
    DBusProxy::new(bus).await?.reload_config().await?;
    match unit {
        Some(unit) => unit.reload().await,
        None => Ok(()),
    }
}

/// Removes what any earlier `install` wrote, under any bus name, but for `kept`.
fn remove_files(context: &Context, share: &Path, kept: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let usual = Layout::for_user(share.to_owned(), Path::new(PACKAGED_PROGRAMS), BUS_NAME);
    let files = usual
        .files(Part::Daemon, context.commands)?
        .into_iter()
        .chain(usual.files(Part::App, context.commands)?);
    let mut paths: BTreeSet<PathBuf> = files.map(|file| file.path).collect();
    // Only its content tells whether this one is ours.
    paths.remove(&activation::file(share, BUS_NAME));
    paths.extend(
        activation::all_in(share)
            .filter(|found| found.ours)
            .map(|found| found.file),
    );
    remove_each(paths.into_iter().filter(|path| !kept.contains(path)))
}

fn remove_each(paths: impl Iterator<Item = PathBuf>) -> Result<Vec<PathBuf>> {
    let mut removed = Vec::new();
    for path in paths {
        match fs::remove_file(&path) {
            Ok(()) => removed.push(path),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {}
            Err(cause) => return Err(Problem::io(format!("remove {}", path.display()), cause)),
        }
    }
    Ok(removed)
}

fn is_packaged() -> bool {
    Path::new(PACKAGED_UNITS).join(UNIT).exists()
}

fn session_failed(doing: &str, cause: zbus::Error) -> Problem {
    Problem::io(
        doing,
        format!("{cause}. See: systemctl --user status {UNIT}"),
    )
}
