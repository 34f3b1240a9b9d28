//! `sandbox`: runs an assistant where the Session interface is its only way to the vault.

mod client;
mod guards;
mod identity;
mod network;
mod process;
mod program;
mod protected;
mod proxy;
mod tools;
mod view;

use std::env;
use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use clap::Args;
use protocol::ErrorKind;
pub use tools::Tools;

use self::guards::Access;
use self::proxy::Proxy;
use self::view::View;
use super::{places, programs};
use crate::{Context, Problem, Result, output};

/// These variables name sockets and folders that aren't inside.
const OUTSIDE_VARIABLES: [&str; 5] = [
    "DISPLAY",
    "WAYLAND_DISPLAY",
    "XAUTHORITY",
    "SSH_AUTH_SOCK",
    "TMPDIR",
];
/// Without this variable, zbus greets the bus faster than xdg-dbus-proxy 0.1.4 can follow.
const PACING_VARIABLE: &str = "FLATPAK_ID";
const PACING_VALUE: &str = "io.qvac.Jarvis.Sandbox";
/// This folder exists only inside the sandbox.
const MARK: &str = "/run/jarvis-vault-sandbox";

#[derive(Args)]
pub struct Sandbox {
    /// Every connection from inside is this assistant, whatever it says [default: a connected
    /// client's, or default]
    #[arg(long = "as", value_name = "NAME")]
    assistant: Option<String>,
    /// Also let it read this file or folder. It has the system, its own program and the working
    /// folder already
    #[arg(long, value_name = "PATH")]
    read: Vec<PathBuf>,
    /// Let it read and change this file or folder
    #[arg(long, value_name = "PATH")]
    write: Vec<PathBuf>,
    /// Let it use the network, and so this machine's own servers too
    #[arg(long)]
    network: bool,
    /// The assistant and its arguments
    #[arg(required = true, trailing_var_arg = true)]
    #[arg(value_hint = clap::ValueHint::CommandWithArguments)]
    command: Vec<OsString>,
}

impl Sandbox {
    pub async fn run(self, context: &Context) -> Result<()> {
        let missing = |tool| {
            Problem::new(
                ErrorKind::NotFound,
                format!("{tool} is missing. {}", Tools::REMEDY),
            )
        };
        let tools = Tools::find().map_err(missing)?;
        let bus = zbus::Address::session()?;
        let unknown = || format!("there is no program \"{}\".", self.program().display());
        let assistant = programs::find_program(self.program())
            .ok_or_else(|| Problem::new(ErrorKind::NotFound, unknown()))?;
        let mut view = self.view(protected::guards(context, &bus).await?, &assistant)?;
        let connected_as = client::bring_along(self.program(), &mut view)?;
        // The assistant's whole path, since the working folder may stay outside.
        let mut command = vec![assistant.into_os_string()];
        command.extend_from_slice(self.arguments());
        let home = places()?.home;
        view.make_empty(&home)
            .map_err(|why| Problem::io("find the home folder", why))?;
        let start = env::current_dir()
            .ok()
            .filter(|folder| view.holds(folder))
            .unwrap_or_else(|| home.clone());
        for file in self.arguments().iter().map(Path::new) {
            if file.is_file() && view.lacks(file) {
                let file = file.display();
                output::remark(format!("{file} is outside the sandbox. --read shares it."));
            }
        }

        let proxy = Proxy::start(
            &tools.proxy,
            &bus.to_string(),
            &context.bus_name,
            self.program(),
        )?;
        let name = self.assistant.as_deref().or(connected_as.as_deref());
        identity::confine(context, &proxy, name).await?;
        let mut bwrap = tools.bubblewrap();
        if self.network {
            // After the proxy has started, which must still reach the bus.
            network::fence(&bus)?;
            bwrap.arg("--share-net");
        }
        bwrap.args(["--tmpfs", "/tmp", "--dir", "/var/tmp"]);
        view.mount(&mut bwrap);
        connect(&mut bwrap, &proxy.socket);
        bwrap.arg("--chdir").arg(start);

        let originals: Vec<_> = view.copies().map(|(_, original)| original).collect();
        let code = process::run(bwrap, &command, &originals)
            .await
            .map_err(|cause| Problem::io("run bubblewrap", cause))?;
        drop(proxy);
        std::process::exit(code)
    }

    fn program(&self) -> &Path {
        self.command.first().map_or(Path::new(""), Path::new)
    }

    fn arguments(&self) -> &[OsString] {
        self.command.get(1..).unwrap_or_default()
    }

    fn view(&self, guards: guards::Guards, assistant: &Path) -> Result<View> {
        let forbidden = |message| Problem::new(ErrorKind::Forbidden, message);
        let mut view = View::of_system(guards)
            .map_err(|why| forbidden(format!("there can be no sandbox: {why}.")))?;
        for (paths, access) in [(&self.write, Access::Write), (&self.read, Access::Read)] {
            for path in paths {
                let refusal = |why| format!("{} can't be shared: {why}.", path.display());
                path.metadata().map_err(|cause| {
                    Problem::new(ErrorKind::NotFound, refusal(cause.to_string()))
                })?;
                view.share(path, access)
                    .map_err(|why| forbidden(refusal(why)))?;
            }
        }
        if let Err(why) = view.offer(Path::new(".")) {
            output::remark(format!(
                "The working folder stays outside the sandbox: {why}."
            ));
        }

        let unreachable = |why| forbidden(format!("{} can't run: {why}.", assistant.display()));
        program::share(&mut view, assistant).map_err(unreachable)?;
        // For `jarvis-vault mcp` and `call`.
        let ours = programs::find_program(programs::COMMAND_LINE)
            .into_iter()
            .chain([programs::this_program()?]);
        for file in ours.chain(program::script_among(self.arguments()).map(Path::to_owned)) {
            let _ = view.offer(&file);
        }
        Ok(view)
    }
}

/// MCP clients start their servers with few variables. In a sandbox, this starts the program anew
/// with [`PACING_VARIABLE`].
pub fn restore_pacing() {
    if env::var_os(PACING_VARIABLE).is_none()
        && Path::new(MARK).exists()
        && let Ok(program) = env::current_exe()
    {
        let _ = Command::new(program)
            .args(env::args_os().skip(1))
            .env(PACING_VARIABLE, PACING_VALUE)
            .exec();
    }
}

/// Puts the proxy where programs look for the session bus.
fn connect(bwrap: &mut Command, socket: &Path) {
    let runtime = format!("/run/user/{}", rustix::process::getuid().as_raw());
    bwrap
        .args(["--perms", "0700", "--dir", &runtime, "--ro-bind"])
        .arg(socket)
        .arg(format!("{runtime}/bus"));
    bwrap.args(["--setenv", "XDG_RUNTIME_DIR", &runtime]);
    bwrap.args([
        "--setenv",
        "DBUS_SESSION_BUS_ADDRESS",
        &format!("unix:path={runtime}/bus"),
    ]);
    bwrap.args(["--setenv", PACING_VARIABLE, PACING_VALUE, "--dir", MARK]);
    for name in OUTSIDE_VARIABLES {
        bwrap.args(["--unsetenv", name]);
    }
}
