//! `work`: a sandbox whose working folder is a copy of the assistant's share. The daemon makes the
//! copy and reads it back, and this program only mounts it.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::{env, iter};

use clap::Args;
use client::{Assistant, Client};
use connect::{Home, McpClient};
use protocol::calls::{Call, CloseCopy, OpenCopy};
use protocol::{CopyClosed, CopyOpened, Error, ErrorKind, words};

use super::process::Ended;
use super::view::View;
use super::{COPY, Launch, MARK, Options, WorkingFolder, program};
use crate::assistants::profiles;
use crate::assistants::submitting::{Submission, report};
use crate::interrupt::until_interrupted;
use crate::output::{self, remark};
use crate::setup::programs;
use crate::{Context, Problem, Result};

/// A link inside [`MARK`], whose target is the name of the copy's vault.
const VAULT_LINK: &str = "vault";

#[derive(Args)]
pub struct Work {
    #[command(flatten)]
    options: Options,
    /// Drop the copy, with all that was not applied. A COMMAND other than a client's bare name then
    /// starts on a new copy
    #[arg(long)]
    discard: bool,
    /// The agent and its arguments [default: the client that is connected as NAME]
    #[arg(trailing_var_arg = true)]
    #[arg(value_hint = clap::ValueHint::CommandWithArguments)]
    command: Vec<OsString>,
}

/// One assistant's copy of one vault.
struct WorkingCopy<'a> {
    context: &'a Context,
    assistant: String,
    vault: Option<String>,
}

/// The vault of the working copy that this program runs in.
pub fn vault_of_copy() -> Option<String> {
    let name = fs::read_link(Path::new(MARK).join(VAULT_LINK)).ok()?;
    name.into_os_string().into_string().ok()
}

impl Work {
    pub async fn run(self, context: &Context) -> Result<()> {
        if let [name, option] = &self.command[..]
            && is_client(name)
            && option == "--discard"
        {
            let name = name.display();
            let advice = format!("options come first, as in `jarvis-vault work --discard {name}`.");
            return Err(Problem::bad_input(advice));
        }
        let options = &self.options;
        if self.discard {
            let program = self.command.first().map_or(Path::new(""), Path::new);
            let assistant = options.assistant_for(context, program, WorkingFolder::Copy);
            let copy = WorkingCopy::of(context, assistant.await?);
            copy.discard().await?;
            // A client's bare name only says whose copy is meant.
            let names_a_client = matches!(&self.command[..], [name] if is_client(name));
            if self.command.is_empty() || names_a_client {
                return Ok(());
            }
        }
        let command = self.command()?;
        let mut launch = options
            .launch(context, &command, WorkingFolder::Copy)
            .await?;
        let mut copy = WorkingCopy::of(context, launch.assistant.clone());
        let opened = copy.open().await?;
        let lock = lock(&opened.lock_file)?;
        mount(&mut launch, &opened)?;
        for path in options.read.iter().chain(&options.write) {
            let inside = launch.view.inside(path);
            if inside != *path {
                remark(format!(
                    "{} is at {} inside.",
                    path.display(),
                    inside.display()
                ));
            }
        }
        context.show_warnings();

        let ended = launch.run(Some(&lock)).await?;
        drop(lock);
        let handed_in = until_interrupted(copy.hand_in(&ended)).await;
        if let Err(problem) = &handed_in {
            problem.report(context.json);
            // The copy goes if its assistant or its vault is removed.
            if Path::new(&opened.folder).exists() {
                copy.say_that_it_stays();
            }
        }
        match handed_in {
            _ if ended.code != 0 => std::process::exit(ended.code),
            Err(problem) => Err(Problem::Reported(problem.exit())),
            Ok(()) => Ok(()),
        }
    }

    fn command(&self) -> Result<Vec<OsString>> {
        if !self.command.is_empty() {
            return Ok(self.command.clone());
        }
        let home = Home::find()?;
        for client in McpClient::ALL {
            // Only a terminal agent has a sign-in to bring along.
            if client.sign_in(&home).is_some()
                && let Ok(Some(connection)) = client.connection(&home)
                && self.options.assistant == Some(connection.assistant)
            {
                return Ok(vec![client.name().into()]);
            }
        }
        Err(Problem::bad_input(
            "name the agent to run, as in `jarvis-vault work claude`.",
        ))
    }
}

fn is_client(word: &OsStr) -> bool {
    McpClient::ALL.iter().any(|client| word == client.name())
}

impl<'a> WorkingCopy<'a> {
    fn of(context: &'a Context, assistant: String) -> Self {
        Self {
            context,
            assistant,
            vault: context.vault.clone(),
        }
    }

    async fn open(&mut self) -> Result<CopyOpened> {
        let call = OpenCopy {
            assistant: self.assistant.clone(),
        };
        let opened = loop {
            match self.context.send(call.clone()).await {
                Ok(opened) if opened.complete => break opened,
                Ok(_) => remark("Still copying."),
                Err(Problem::Refused(error)) if error.kind == ErrorKind::TooLarge => {
                    return Err(self.with_way_to_narrow(error).await?);
                }
                Err(problem) => return Err(problem),
            }
        };
        self.vault = Some(opened.vault.clone());
        if opened.unapplied > 0 {
            let files = words::count(opened.unapplied, "file");
            remark(format!("The copy still has earlier work on {files}."));
        }
        if let Some(folder) = &opened.aside {
            remark(format!(
                "Earlier work that can't be in the copy, such as that on notes which are hidden \
                 now, is kept in {folder}"
            ));
        }
        Ok(opened)
    }

    /// `--see` replaces the profile's patterns, so the advice repeats them.
    async fn with_way_to_narrow(&self, error: Error) -> Result<Problem> {
        let Some(entry) = profiles::find(self.context, &self.assistant).await? else {
            return Ok(Problem::Refused(error));
        };
        let vaults = &entry.profile.vaults;
        let vault = self.vault.as_ref().or(vaults.first());
        let see = vault.and_then(|vault| entry.profile.share_in(vault).see);
        let mut words = vec![format!("jarvis-vault assistant set {}", self.assistant)];
        if let Some(vault) = vault
            && vaults.len() > 1
        {
            words.push(format!("--vault {vault}"));
        }
        for pattern in see.unwrap_or_else(|| vec!["*".to_owned()]) {
            let quoted = shlex::try_quote(&pattern).unwrap_or_default();
            words.push(format!("--see {quoted}"));
        }
        let command = words.join(" ");
        let advice = format!("To leave a part out, run `{command} --see '!/PART'`.");
        let message = format!("{} {advice}", error.without_advice());
        Ok(Problem::new(error.kind, message))
    }

    async fn close(&self, discard: bool) -> Result<CopyClosed> {
        let call = CloseCopy {
            assistant: self.assistant.clone(),
            discard,
        };
        self.context.send(call.in_vault(self.vault.clone())).await
    }

    async fn discard(&self) -> Result<()> {
        let name = &self.assistant;
        self.context.show(&self.close(true).await?, |closed| {
            remark(if closed.discarded {
                format!("Dropped the working copy of {name}.")
            } else {
                format!("{name} has no working copy.")
            });
            Ok(())
        })
    }

    async fn hand_in(&self, ended: &Ended) -> Result<()> {
        if !self.close(false).await?.differs {
            remark("Nothing is left to hand in.");
            return Ok(());
        }
        // A connection that has taken the assistant's name can't act as the user any more.
        let connection = Client::connect(&self.context.bus_name).await?;
        let assistant = Assistant::new(connection.session, Some(self.assistant.clone()));
        let submission = Submission::new(&assistant, self.vault.clone())?;
        let reply = match submission.at_once().await? {
            Some(reply) => reply,
            None if ended.must_stop => {
                remark("The request stays open.");
                return Ok(());
            }
            None => {
                remark("Waiting for your answer. `jarvis-vault watch` shows the request.");
                submission.answered().await.map_err(without_advice)?
            }
        };
        if self.context.json {
            output::json(&reply)?;
        } else {
            for line in report(&reply) {
                remark(line);
            }
        }
        // The change is made, so a copy that can't be closed just now is no failure.
        if self.close(false).await.is_ok_and(|closed| closed.differs) {
            self.say_that_it_stays();
        }
        Ok(())
    }

    fn say_that_it_stays(&self) {
        if self.context.json {
            return;
        }
        let work = self.command("work --as");
        let submit = self.command("submit --as");
        remark(format!(
            "What was not applied stays in the copy. `{work}` goes on from there, `{submit}` hands \
             it in again, and `{work} --discard` drops it."
        ));
    }

    /// `words` end where the assistant's name goes.
    fn command(&self, words: &str) -> String {
        let command = format!("jarvis-vault {words} {}", self.assistant);
        match &self.context.vault {
            Some(vault) => format!("{command} --vault {vault}"),
            None => command,
        }
    }
}

/// The daemon's advice is for an agent that goes on, and this one has ended.
fn without_advice(problem: Problem) -> Problem {
    match problem {
        Problem::Refused(error) => Problem::new(error.kind, error.without_advice()),
        other => other,
    }
}

/// The daemon changes no file of the copy while this is held.
#[expect(clippy::disallowed_methods, reason = "the file is only locked")]
fn lock(path: &str) -> Result<File> {
    let file = File::open(path).map_err(|cause| Problem::io("lock the working copy", cause))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(_) => Err(Problem::new(
            ErrorKind::Busy,
            "another command has just taken this working copy.",
        )),
    }
}

fn mount(launch: &mut Launch, opened: &CopyOpened) -> Result<()> {
    let Launch {
        bwrap,
        view,
        command,
        ..
    } = launch;
    bwrap.args(["--bind", &opened.folder, COPY, "--chdir", COPY]);
    let vault_link = Path::new(MARK).join(VAULT_LINK);
    bwrap.arg("--symlink").arg(&opened.vault).arg(vault_link);

    // The agent finds `submit` even if this program is not on the PATH.
    let own_folder = Path::new(MARK).join("bin");
    bwrap
        .arg("--symlink")
        .arg(view.inside(&programs::this_program()?));
    bwrap.arg(own_folder.join(programs::COMMAND_LINE));
    for (name, mut value) in env::vars_os() {
        let inside = with_paths_inside(view, &value);
        if name == "PATH" {
            let folders = env::split_paths(&inside).chain(iter::once(own_folder.clone()));
            value = env::join_paths(folders).unwrap_or(inside);
        } else if inside != value {
            value = inside;
        } else {
            continue;
        }
        bwrap.env(name, value);
    }

    // A script is named from the caller's folder, which is not the working folder inside.
    let script = program::script_among(&command[1..]).map(Path::to_owned);
    for argument in &mut command[1..] {
        let path = PathBuf::from(&*argument);
        if (path.is_absolute() || script.as_ref() == Some(&path))
            && let Ok(real) = path.canonicalize()
            && view.holds(&real)
            && let Ok(whole) = std::path::absolute(&path)
        {
            *argument = view.inside(&whole).into_os_string();
        }
    }
    Ok(())
}

/// A variable's value, with each path that the copy displaces as it is found inside.
fn with_paths_inside(view: &View, value: &OsStr) -> OsString {
    let inside = |path: PathBuf| {
        if path.starts_with(COPY) && path != Path::new(COPY) && path.exists() {
            view.inside(&path)
        } else {
            path
        }
    };
    env::join_paths(env::split_paths(value).map(inside)).unwrap_or_else(|_| value.to_owned())
}
