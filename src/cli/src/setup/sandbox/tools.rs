//! The two programs that make the sandbox.

use std::path::PathBuf;
use std::process::Command;

use crate::setup::programs::find_program;

pub struct Tools {
    bwrap: PathBuf,
    pub proxy: PathBuf,
}

impl Tools {
    pub const REMEDY: &str = "Run: sudo apt install bubblewrap xdg-dbus-proxy";

    pub const NAMESPACE_REMEDY: &str = "Allow bubblewrap to make user namespaces. \
        On Ubuntu 24.04 and later, run: \
        sudo apt install apparmor-profiles && \
        sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/ && \
        sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict";

    /// Fails with the name of a program that is missing.
    pub fn find() -> Result<Self, &'static str> {
        let find = |name| find_program(name).ok_or(name);
        Ok(Self {
            bwrap: find("bwrap")?,
            proxy: find("xdg-dbus-proxy")?,
        })
    }

    /// A sandbox with no files, no network, no other process and no capability, even for root.
    pub fn bubblewrap(&self) -> Command {
        let mut bwrap = Command::new(&self.bwrap);
        bwrap.args([
            "--unshare-all",
            "--unshare-user",
            "--cap-drop",
            "ALL",
            "--new-session",
            "--die-with-parent",
        ]);
        bwrap.args(["--proc", "/proc", "--dev", "/dev"]);
        bwrap
    }

    /// Fails with bubblewrap's own words.
    pub fn try_out(&self) -> Result<(), String> {
        let mut bwrap = self.bubblewrap();
        let ran = bwrap
            .args(["--ro-bind", "/", "/", "/bin/sh", "-c", ":"])
            .output()
            .map_err(|cause| cause.to_string())?;
        if ran.status.success() {
            Ok(())
        } else {
            Err(String::from_utf8_lossy(&ran.stderr).trim().to_owned())
        }
    }
}
