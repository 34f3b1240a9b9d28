//! The list of places that a sandbox must not be given.

use std::env;
use std::path::Path;

use protocol::calls::{GetSettings, ListVaults};
use protocol::{CurrentSettings, ErrorKind, Vaults};
use storage::Places;
use zbus::Address;
use zbus::address::transport::{Transport, UnixSocket};

use super::guards::{Guards, Keep};
use super::view::SYSTEM_FOLDERS;
use crate::setup::{places, programs};
use crate::{Context, Problem, Result};

const RUN_FROM_HOME: [&str; 10] = [
    ".bashrc",
    ".bash_profile",
    ".bash_aliases",
    ".profile",
    ".zshrc",
    ".zshenv",
    ".zprofile",
    ".xsessionrc",
    ".gitconfig",
    ".ssh",
];
const RUN_FROM_CONFIG: [&str; 5] = ["systemd", "autostart", "environment.d", "fish", "git"];
const RUN_FROM_DATA: [&str; 7] = [
    "systemd",
    "dbus-1",
    "applications",
    "gnome-shell",
    "bash-completion",
    "fish",
    "zsh",
];

pub async fn guards(context: &Context, bus: &Address) -> Result<Guards> {
    let mut guards = Guards::default();
    let here = places()?;
    hide_the_daemons_files(&mut guards, context, &here).await?;
    hide_the_session(&mut guards, bus)?;
    for folder in [
        &here.home,
        Path::new("/tmp"),
        Path::new("/var/tmp"),
        Path::new("/run"),
    ] {
        guards.add(Keep::InParts, "a folder that many programs use", folder)?;
    }

    let from_home = RUN_FROM_HOME.iter().map(|name| here.home.join(name));
    let from_config = RUN_FROM_CONFIG.map(|name| here.config.with_file_name(name));
    let from_data = RUN_FROM_DATA.map(|name| here.data.with_file_name(name));
    for path in from_home.chain(from_config).chain(from_data) {
        guards.add(Keep::ReadOnly, "something that your session runs", path)?;
    }
    let client = context.client().await?;
    let connection = client.session.inner().connection();
    let daemon = programs::Owner::of(connection, &context.bus_name).await;
    let daemon_program = daemon.and_then(|daemon| daemon.program());
    let ours = daemon_program.into_iter().chain([programs::folder()?]);
    for path in programs::search_path()
        .into_iter()
        .chain(SYSTEM_FOLDERS.map(Into::into))
        .chain(ours)
    {
        guards.add(Keep::ReadOnly, "a place of programs that run outside", path)?;
    }
    Ok(guards)
}

/// The daemon is asked where its files are, because its environment may differ from ours.
async fn hide_the_daemons_files(
    guards: &mut Guards,
    context: &Context,
    here: &Places,
) -> Result<()> {
    let status = context.runtime_status().await?.obsidian;
    if !status.enabled
        && let Some(error) = status.error_for_person()
    {
        return Err(Problem::new(
            ErrorKind::Disabled,
            format!("it is not known which vault to hide. {error}"),
        ));
    }
    let current: CurrentSettings = context.send(GetSettings {}).await?;
    let file = Path::new(&current.file);
    let all: Vaults = context.send(ListVaults {}).await?;
    let default_vault = here.vault("");
    let vaults = all.vaults.iter().map(|vault| Path::new(&vault.path));
    let vaults: Vec<&Path> = vaults
        .chain([Path::new(&status.vault_path), default_vault.as_path()])
        .collect();
    let flatpak = here.home.join(".var/app/md.obsidian.Obsidian");
    let snap = here.home.join("snap/obsidian");
    let hidden: [(&str, &[&Path]); 5] = [
        ("the vault", &vaults),
        // The file itself is hidden too, because it may be a link into a folder of dotfiles.
        (
            "the settings",
            &[file, file.parent().unwrap_or(file), &here.config],
        ),
        (
            "the daemon's state",
            &[Path::new(&current.state_folder), &here.state],
        ),
        (
            "the search index",
            &[Path::new(&current.cache_folder), &here.cache],
        ),
        (
            "Obsidian's own copy of your notes",
            &[&here.config.with_file_name("obsidian"), &flatpak, &snap],
        ),
    ];
    for (what, paths) in hidden {
        for path in paths {
            guards.add(Keep::Hidden, what, path)?;
        }
    }
    Ok(())
}

fn hide_the_session(guards: &mut Guards, bus: &Address) -> Result<()> {
    if let Transport::Unix(unix) = bus.transport()
        && let UnixSocket::File(socket) = unix.path()
    {
        guards.add(Keep::Hidden, "the session bus", socket)?;
    }
    let runtime = env::var_os("XDG_RUNTIME_DIR").filter(|folder| !folder.is_empty());
    for folder in runtime.into_iter().chain(["/run/user".into()]) {
        guards.add(Keep::Hidden, "the session's sockets", folder)?;
    }
    for folder in ["/var/log/journal", "/run/log/journal"] {
        guards.add(Keep::Hidden, "the journal", folder)?;
    }
    for folder in ["/proc", "/dev"] {
        guards.add(Keep::Hidden, "the kernel's own files", folder)?;
    }
    Ok(())
}
