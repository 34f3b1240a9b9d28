//! `sandbox`: runs an assistant where the Session interface is its only way to the vault.

mod guards;
mod network;
mod process;
mod program;
mod protected;
mod proxy;
mod tools;
mod trail;
mod view;

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use clap::Args;
pub use tools::Tools;

use self::guards::Access;
use self::proxy::Proxy;
use self::view::View;
use super::{places, programs};
use crate::cli::{Context, Problem, Result, output};
use crate::values::ErrorKind;

/// They name sockets and folders that aren't inside.
const OUTSIDE_VARIABLES: [&str; 5] = ["DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "SSH_AUTH_SOCK", "TMPDIR"];

#[derive(Args)]
pub struct Sandbox {
    /// Also let it read this file or folder. It has the system, its own program and the working folder already
    #[arg(long, value_name = "PATH")]
    read: Vec<PathBuf>,
    /// Let it read and change this file or folder
    #[arg(long, value_name = "PATH")]
    write: Vec<PathBuf>,
    /// Let it use the network, and so this machine's own servers too
    #[arg(long)]
    network: bool,
    /// The assistant and its arguments
    #[arg(required = true, trailing_var_arg = true, value_hint = clap::ValueHint::CommandWithArguments)]
    command: Vec<OsString>,
}

impl Sandbox {
    pub async fn run(self, context: &Context) -> Result<()> {
        let missing = |tool| Problem::new(ErrorKind::NotFound, format!("{tool} is missing. {}", Tools::REMEDY));
        let tools = Tools::find().map_err(missing)?;
        let bus = zbus::Address::session()?;
        let view = self.view(protected::guards(context, &bus).await?)?;
        let home = places()?.home;
        let start = self.working_folder(&view).unwrap_or_else(|| home.clone());

        let proxy = Proxy::start(&tools.proxy, &bus.to_string(), &context.bus_name)?;
        let mut bwrap = tools.bubblewrap();
        if self.network {
            // After the proxy has started, which must still reach the bus.
            network::fence(&bus)?;
            bwrap.arg("--share-net");
        }
        bwrap.args(["--tmpfs", "/tmp", "--dir", "/var/tmp", "--dir"]).arg(home);
        view.mount(&mut bwrap);
        connect(&mut bwrap, &proxy.socket);
        bwrap.arg("--chdir").arg(start);

        let code = process::run(bwrap, &self.command).await.map_err(|cause| Problem::io("run bubblewrap", cause))?;
        drop(proxy);
        std::process::exit(code)
    }

    fn view(&self, guards: guards::Guards) -> Result<View> {
        let forbidden = |message| Problem::new(ErrorKind::Forbidden, message);
        let mut view = View::of_system(guards).map_err(|why| forbidden(format!("there can be no sandbox: {why}.")))?;
        for (paths, access) in [(&self.write, Access::Write), (&self.read, Access::Read)] {
            for path in paths {
                let refusal = |why| format!("{} can't be shared: {why}.", path.display());
                path.metadata().map_err(|cause| Problem::new(ErrorKind::NotFound, refusal(cause.to_string())))?;
                view.share(path, access).map_err(|why| forbidden(refusal(why)))?;
            }
        }
        if let Err(why) = view.offer(Path::new(".")) {
            output::remark(format!("The working folder stays outside the sandbox: {why}."));
        }

        let name = self.command.first().map(Path::new).unwrap_or(Path::new(""));
        let unknown = || Problem::new(ErrorKind::NotFound, format!("there is no program \"{}\".", name.display()));
        let assistant = programs::find_program(name).ok_or_else(unknown)?;
        program::share(&mut view, &assistant)
            .map_err(|why| forbidden(format!("{} can't run: {why}.", name.display())))?;
        // For `jarvis-vault mcp` and `call`.
        for ours in programs::find_program(programs::COMMAND_LINE).into_iter().chain([programs::this_program()?]) {
            let _ = view.offer(&ours);
        }
        Ok(view)
    }

    /// Also tells of arguments that the command won't find.
    fn working_folder(&self, view: &View) -> Option<PathBuf> {
        for file in self.command.iter().skip(1).map(Path::new).filter(|path| path.is_file() && view.lacks(path)) {
            output::remark(format!("{} is outside the sandbox. --read shares it.", file.display()));
        }
        env::current_dir().ok().filter(|folder| view.holds(folder))
    }
}

/// Puts the proxy where programs look for the session bus.
fn connect(bwrap: &mut Command, socket: &Path) {
    let runtime = format!("/run/user/{}", rustix::process::getuid().as_raw());
    bwrap.args(["--perms", "0700", "--dir", &runtime, "--ro-bind"]).arg(socket).arg(format!("{runtime}/bus"));
    bwrap.args(["--setenv", "XDG_RUNTIME_DIR", &runtime]);
    bwrap.args(["--setenv", "DBUS_SESSION_BUS_ADDRESS", &format!("unix:path={runtime}/bus")]);
    // Without it, zbus greets the bus faster than xdg-dbus-proxy 0.1.4 can follow.
    bwrap.args(["--setenv", "FLATPAK_ID", "io.qvac.Jarvis.Sandbox"]);
    for name in OUTSIDE_VARIABLES {
        bwrap.args(["--unsetenv", name]);
    }
}
