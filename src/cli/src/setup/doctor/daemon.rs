//! Does the daemon answer, and can it do its job?

use std::path::Path;

use client::{Client, Failure};
use protocol::calls::{GetSettings, GetStatus, ListAssistants, ListVaults, Verify};
use protocol::{Addressee, CurrentSettings, Error, Hint, MAIN_VAULT, Settings, Status};
use rustix::fs::{Access, access, statvfs};
use storage::ConfigFile;

use super::{Check, Finding, Level, PATIENCE, SEE_JOURNAL, start};
use crate::Result;

use crate::setup::places;
use crate::setup::programs::Owner;
use crate::setup::systemd::UNIT;

const RUNNING: Check = Check("daemon");
const SETTINGS: Check = Check("settings");
const VAULT: Check = Check("vault");
const CHECKPOINTS: Check = Check("undo");
const RELOAD: &str = "jarvis-vault config --reload";
const VERSION: &str = env!("CARGO_PKG_VERSION");
/// Room for the checkpoint of one large write.
const LEAST_FREE_BYTES: u64 = 8 << 20;

pub fn silent() -> Finding {
    RUNNING.fault(
        format!("no answer came within {} seconds", PATIENCE.as_secs()),
        restart(),
    )
}

/// Gives the settings, if the daemon got as far as telling them.
pub async fn examine(
    client: &Client,
    bus_name: &str,
    findings: &mut Vec<Finding>,
) -> Result<Option<Settings>> {
    let bus = client.session.inner().connection();
    let cannot_start = findings.iter().any(|finding| finding.level == Level::Fault);
    if cannot_start && Owner::of(bus, bus_name).await.is_none() {
        return Ok(None);
    }
    let answer = client.runtime_status().await;
    let (status, owner) = match (answer, Owner::of(bus, bus_name).await) {
        (Ok(status), Some(owner)) => (status, owner),
        (Err(_), Some(owner)) if !owner.is_daemon() => {
            let found = format!("another program, process {}, owns {bus_name}", owner.pid);
            findings.push(RUNNING.fault(found, start::another_name(bus_name)));
            return Ok(None);
        }
        (answer, _) => {
            let found = match answer {
                Ok(_) => "it stopped at once".to_owned(),
                Err(failure) => failure.to_string(),
            };
            findings.push(RUNNING.fault(found, SEE_JOURNAL));
            return Ok(None);
        }
    };
    let running = format!(
        "version {} answers, as process {}",
        status.version, owner.pid
    );
    if status.version != VERSION || owner.is_out_of_date() {
        let found = format!("{running}, but it is not the program that is installed now");
        findings.push(RUNNING.warning(found, restart()));
    } else {
        findings.push(RUNNING.ok(running));
    }

    let (current, status) = match settings_and_status(client).await {
        Ok(both) => both,
        Err(Failure::Refused(error)) => {
            findings.push(broken_settings(&error.without_advice()));
            return Ok(None);
        }
        Err(failure) => {
            findings.push(broken_settings(&failure.to_string()));
            return Ok(None);
        }
    };
    if !status.enabled
        && let Some(problem) = &status.problem
    {
        findings.push(broken_settings(&problem.without_advice()));
        return Ok(None);
    }
    findings.push(settings(&current)?);
    findings.push(vault(client, &status).await);
    findings.extend(other_vaults(client).await);
    // With the settings and the vault in order, only the checkpoints are left to fail.
    if status.accessible
        && let Some(problem) = &status.problem
    {
        findings.push(broken_checkpoints(problem));
    }
    findings.extend(stopped(client).await);
    for notice in &status.notices {
        // The mistakes in the rules have a check of their own, which gives the details.
        if notice.hint != Some(Hint::Diagnose) {
            findings.push(Finding {
                remedy: None,
                ..VAULT.warning(notice.worded_for(Addressee::Person), "")
            });
        }
    }
    findings.push(own_folder(Check("state"), Path::new(&current.state_folder)));
    findings.push(own_folder(Check("index"), Path::new(&current.cache_folder)));
    Ok(Some(current.settings))
}

async fn settings_and_status(client: &Client) -> client::Result<(CurrentSettings, Status)> {
    let current = client.send(GetSettings {}).await?;
    let status = client.send(GetStatus {}).await?;
    Ok((current, status))
}

async fn stopped(client: &Client) -> Option<Finding> {
    let mut assistants = client.send(ListAssistants {}).await.ok()?.assistants;
    assistants.retain(|assistant| assistant.stopped);
    if assistants.is_empty() {
        return None;
    }
    let names: Vec<String> = assistants
        .into_iter()
        .map(|assistant| assistant.name)
        .collect();
    let found = format!("you have stopped {}", names.join(", "));
    Some(Check("assistants").warning(found, "Run: jarvis-vault resume"))
}

fn restart() -> String {
    format!("Run: systemctl --user restart {UNIT}")
}

fn broken_settings(error: &str) -> Finding {
    SETTINGS.fault(
        error,
        format!("Correct the file, or delete it and run init again. Then run: {RELOAD}"),
    )
}

/// The daemon sets a damaged file aside by itself, so the file that fails here may well be sound.
fn broken_checkpoints(problem: &Error) -> Finding {
    let remedy = if problem.given_hint() == Some(&Hint::FreeSpaceOrCap) {
        "Free some space, or drop the oldest runs with: jarvis-vault config \
         obsidianCheckpointCapMiB MIB"
    } else {
        "Mend that. Without the file, no earlier change can be undone."
    };
    CHECKPOINTS.fault(problem.without_advice(), remedy)
}

fn settings(current: &CurrentSettings) -> Result<Finding> {
    let here = places()?.config;
    if !Path::new(&current.file).starts_with(&here) {
        let found = format!(
            "the daemon reads {}, but this shell would look in {}",
            current.file,
            here.display()
        );
        let remedy = "Set XDG_CONFIG_HOME in ~/.config/environment.d, so that both agree.";
        return Ok(SETTINGS.warning(found, remedy));
    }
    let saved = ConfigFile::in_folder(&here).load();
    let finding = match saved.error {
        Some(error) => broken_settings(&error.without_advice()),
        None if saved.settings == current.settings => SETTINGS.ok(&current.file),
        None => SETTINGS.warning(
            format!("{} has changed since the daemon read it", current.file),
            format!("Run: {RELOAD}"),
        ),
    };
    Ok(finding)
}

async fn vault(client: &Client, status: &Status) -> Finding {
    let path = &status.vault_path;
    let init = "Run: jarvis-vault init --adopt FOLDER for notes that you have, or jarvis-vault \
                init for a new vault.";
    let reach = "Check that it is mounted and that you may write there, or run: jarvis-vault init \
                 --adopt FOLDER";
    if !status.enabled {
        return VAULT.fault("the tool is off", init);
    }
    if !status.initialized && Path::new(path).read_dir().is_ok() {
        return VAULT.fault(format!("{path} is not marked as the vault"), init);
    }
    if !(status.initialized && status.accessible) {
        let cause = match &status.problem {
            Some(problem) => problem.without_advice(),
            None => "it can't be opened".to_owned(),
        };
        return VAULT.fault(format!("{path}: {cause}"), reach);
    }
    match client.send(Verify {}).await {
        Ok(verified) => match verified.checks.iter().find(|check| !check.ok) {
            Some(failed) => VAULT.fault(
                format!("{path}: the check \"{}\" failed", failed.name),
                reach,
            ),
            None => VAULT.ok(format!("{path} can be read and written")),
        },
        Err(failure) => VAULT.fault(format!("{path}: {failure}"), reach),
    }
}

async fn other_vaults(client: &Client) -> Vec<Finding> {
    let vaults = match client.send(ListVaults {}).await {
        Ok(listed) => listed.vaults,
        Err(failure) => {
            return vec![VAULT.fault(
                format!("the vaults can't be listed: {failure}"),
                SEE_JOURNAL,
            )];
        }
    };
    let mut findings = Vec::new();
    for vault in &vaults {
        if vault.accessible || vault.name == MAIN_VAULT {
            continue;
        }
        let found = format!(
            "{}, the vault \"{}\", can't be reached",
            vault.path, vault.name
        );
        let remedy = format!(
            "Check that it is mounted and answers, or run: jarvis-vault vault remove {}",
            vault.name
        );
        findings.push(VAULT.fault(found, remedy));
    }
    findings
}

/// The daemon makes its folders when it first needs them, so the nearest existing one is checked.
fn own_folder(check: Check, folder: &Path) -> Finding {
    let nearest = folder
        .ancestors()
        .find(|path| path.exists())
        .unwrap_or(folder);
    let shown = nearest.display();
    if !nearest.is_dir() {
        return check.fault(format!("{shown} is not a folder"), "Move it away.");
    }
    let needed = Access::READ_OK | Access::WRITE_OK | Access::EXEC_OK;
    if let Err(cause) = access(nearest, needed) {
        return check.fault(
            format!("{shown} can't be written: {cause}"),
            "Make it yours again with chown and chmod.",
        );
    }
    if let Ok(disk) = statvfs(nearest) {
        let free_bytes = disk.f_bavail.saturating_mul(disk.f_frsize);
        if disk.f_blocks > 0 && free_bytes < LEAST_FREE_BYTES {
            return check.fault(format!("the disk of {shown} is full"), "Free some space.");
        }
    }
    check.ok(folder.display())
}
