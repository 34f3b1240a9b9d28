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
mod work;

use std::env;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use clap::Args;
use connect::Home;
use protocol::{DEFAULT_ASSISTANT, ErrorKind};
pub use tools::Tools;
pub use work::{Work, vault_of_copy};

use self::guards::Access;
use self::process::Ended;
use self::proxy::Proxy;
use self::view::View;
use super::{places, programs};
use crate::assistants::profiles;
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
/// Where a working copy is inside.
const COPY: &str = "/work";

#[derive(Args)]
pub struct Sandbox {
    #[command(flatten)]
    options: Options,
    /// The assistant and its arguments
    #[arg(required = true, trailing_var_arg = true)]
    #[arg(value_hint = clap::ValueHint::CommandWithArguments)]
    command: Vec<OsString>,
}

#[derive(Args)]
struct Options {
    /// Every connection from inside is this assistant, whatever it says [default: a connected
    /// client's, the one that has the program's name, or default]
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
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum WorkingFolder {
    /// That of this program, for reading.
    Callers,
    Copy,
}

/// A sandbox that has passed its checks, and whose proxy runs.
struct Launch {
    bwrap: Command,
    view: View,
    command: Vec<OsString>,
    assistant: String,
    _proxy: Proxy,
}

impl Sandbox {
    pub async fn run(self, context: &Context) -> Result<()> {
        let folder = WorkingFolder::Callers;
        let mut launch = self.options.launch(context, &self.command, folder).await?;
        let start = match env::current_dir() {
            Ok(folder) if launch.view.holds(&folder) => folder,
            _ => places()?.home,
        };
        launch.bwrap.arg("--chdir").arg(start);
        let ended = launch.run(None).await?;
        std::process::exit(ended.code)
    }
}

impl Options {
    async fn launch(
        &self,
        context: &Context,
        words: &[OsString],
        folder: WorkingFolder,
    ) -> Result<Launch> {
        let name = words.first().map_or(Path::new(""), Path::new);
        let arguments = words.get(1..).unwrap_or_default();
        let missing = |tool| {
            Problem::new(
                ErrorKind::NotFound,
                format!("{tool} is missing. {}", Tools::REMEDY),
            )
        };
        let tools = Tools::find().map_err(missing)?;
        let bus = zbus::Address::session()?;
        let unknown = || {
            let name = name.display();
            format!("there is no program \"{name}\". Install it, or give its whole path.")
        };
        let program = programs::find_program(name)
            .ok_or_else(|| Problem::new(ErrorKind::NotFound, unknown()))?;
        let mut view = self.view(protected::guards(context, &bus).await?, folder)?;
        share_programs(&mut view, &program, arguments)?;
        let assistant = self.assistant_for(context, name, folder).await?;
        let is_connected = client::bring_along(name, &mut view)?;
        // The program's whole path, since the working folder may stay outside.
        let mut command = vec![view.inside(&program).into_os_string()];
        command.extend_from_slice(arguments);
        view.make_empty(&places()?.home)
            .map_err(|why| Problem::io("find the home folder", why))?;
        for file in arguments.iter().map(Path::new) {
            if file.is_file() && view.lacks(file) {
                let file = file.display();
                output::remark(format!("{file} is outside the sandbox. --read shares it."));
            }
        }

        let proxy = Proxy::start(&tools.proxy, &bus.to_string(), &context.bus_name, name)?;
        identity::confine(context, &proxy, &assistant).await?;
        let mut bwrap = tools.bubblewrap();
        // A connected agent can do nothing without its model.
        if self.network || (folder == WorkingFolder::Copy && is_connected) {
            // After the proxy has started, which must still reach the bus.
            network::fence(&bus)?;
            bwrap.arg("--share-net");
        }
        bwrap.args(["--tmpfs", "/tmp", "--dir", "/var/tmp"]);
        view.mount(&mut bwrap);
        connect(&mut bwrap, &proxy.socket);
        Ok(Launch {
            bwrap,
            view,
            command,
            assistant,
            _proxy: proxy,
        })
    }

    /// `default` mostly sees more than an assistant with a profile, so it comes last.
    async fn assistant_for(
        &self,
        context: &Context,
        program: &Path,
        folder: WorkingFolder,
    ) -> Result<String> {
        if let Some(name) = &self.assistant {
            return Ok(name.clone());
        }
        let client = client::client_of(program);
        if let Some(client) = client
            && let Some(connection) = client.connection(&Home::find()?)?
        {
            return Ok(connection.assistant);
        }
        if let Some(name) = program.file_name().and_then(OsStr::to_str)
            && let Some(namesake) = profiles::find(context, name).await?
        {
            return Ok(namesake.name);
        }
        match client {
            Some(client) if folder == WorkingFolder::Copy => Err(Problem::bad_input(format!(
                "{} is not connected. Run `jarvis-vault connect {}` first, or give --as NAME.",
                client.title(),
                client.name()
            ))),
            _ => Ok(DEFAULT_ASSISTANT.to_owned()),
        }
    }

    fn view(&self, guards: guards::Guards, folder: WorkingFolder) -> Result<View> {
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
        if folder == WorkingFolder::Copy {
            view.has_working_copy = true;
        } else if let Err(why) = view.offer(Path::new(".")) {
            output::remark(format!(
                "The working folder stays outside the sandbox: {why}."
            ));
        }
        Ok(view)
    }
}

impl Launch {
    /// Bubblewrap holds `lock` open until the last process inside has ended.
    async fn run(mut self, lock: Option<&File>) -> Result<Ended> {
        let mut inherited: Vec<&File> = self.view.copies().map(|(_, original)| original).collect();
        if let Some(lock) = lock {
            self.bwrap
                .arg("--sync-fd")
                .arg(lock.as_raw_fd().to_string());
            inherited.push(lock);
        }
        process::run(self.bwrap, &self.command, &inherited)
            .await
            .map_err(|cause| Problem::io("run bubblewrap", cause))
    }
}

fn share_programs(view: &mut View, program: &Path, arguments: &[OsString]) -> Result<()> {
    let unreachable = |why| forbidden(format!("{} can't run: {why}.", program.display()));
    program::share(view, program).map_err(unreachable)?;
    // For `jarvis-vault mcp`, `call` and `submit`.
    let ours = programs::find_program(programs::COMMAND_LINE)
        .into_iter()
        .chain([programs::this_program()?]);
    for file in ours.chain(program::script_among(arguments).map(Path::to_owned)) {
        let _ = view.offer(&file);
    }
    Ok(())
}

fn forbidden(message: String) -> Problem {
    Problem::new(ErrorKind::Forbidden, message)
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
