//! `init` and `config`.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use clap::Args;
use protocol::calls::{Adopt, Configure, GetSettings, GetStatus, Initialize};
use protocol::words::{closest, did_you_mean};
use protocol::{
    CurrentSettings, ErrorKind, Fact, Restricted, RestrictionCause, Settings, Status, to_json,
};
use serde::Serialize;
use serde_json::{Map, Value};
use storage::Places;

use super::output::{self, FAINT, Line, STRONG, remark, say};
use super::{Context, Problem, Result, input, rules, words};

const KEY_PREFIX: &str = "obsidian";
const VAULT_PATH: &str = "obsidianVaultPath";
const MARKED_NOTES_SHOWN: usize = 10;
const STATUS_PATIENCE: Duration = Duration::from_secs(5);
const FOLDER_KEYS: [&str; 2] = [VAULT_PATH, "obsidianEmbeddingModel"];

#[derive(Args)]
pub struct Init {
    /// The vault's folder [default: the one in the settings, at first
    /// ~/.local/share/jarvis/obsidian-agent]
    folder: Option<PathBuf>,
    /// Use a vault that has notes already. It gains one hidden marker file, and nothing else
    /// changes
    #[arg(long)]
    adopt: bool,
    /// Also let assistants keep their memory in memory/
    #[arg(long)]
    memory: bool,
}

impl Init {
    pub async fn run(self, context: &Context) -> Result<()> {
        let mut wanted = Map::from_iter([("obsidianEnabled".to_owned(), true.into())]);
        if let Some(folder) = &self.folder {
            wanted.insert(VAULT_PATH.to_owned(), absolute(folder)?.into());
        }
        if self.memory {
            wanted.insert("obsidianMemoryEnabled".to_owned(), true.into());
        }
        let former = users_values(&current(context).await?.settings, &wanted);

        let earlier = context.probe(GetStatus {}).await;

        configure(context, wanted).await?;
        let marked = if self.adopt {
            context.send(Adopt {}).await
        } else {
            context.send(Initialize {}).await
        };
        if let Err(problem) = marked {
            let problem = self.explain(context, problem).await;
            if configure(context, former).await.is_err() {
                output::warn(
                    "the settings could not be put back. Check them with `jarvis-vault config`.",
                );
            }
            return Err(problem);
        }
        let status = context.runtime_status().await?.obsidian;
        // A vault whose rules can't be read has no such list, and its status says why.
        let restricted = rules::restricted(context)
            .await
            .map(|all| all.entries)
            .unwrap_or_default();
        context.show(&status, |status| welcome(status, &restricted))?;
        if let Ok(earlier) = earlier
            && earlier.initialized
            && earlier.vault_path != status.vault_path
        {
            output::warn(format!(
                "{} is no longer shared. `jarvis-vault vault add` shares a second vault.",
                earlier.vault_path
            ));
        }
        Ok(())
    }

    async fn explain(&self, context: &Context, problem: Problem) -> Problem {
        let Ok(Status { vault_path, .. }) = context.probe(GetStatus {}).await else {
            return problem;
        };
        if !problem.is(ErrorKind::NotEmpty) {
            return problem;
        }
        let folder = shlex::try_quote(&vault_path).unwrap_or_default();
        let advice =
            format!("To let assistants read them, run: jarvis-vault init --adopt {folder}");
        Problem::new(
            ErrorKind::NotEmpty,
            format!("{vault_path} has files in it. {advice}"),
        )
    }
}

/// What puts the keys of `wanted` back as they are now. Null takes a key out again, so that a
/// default stays a default.
fn users_values(now: &Settings, wanted: &Map<String, Value>) -> Map<String, Value> {
    let now = to_json(now);
    let defaults = to_json(&Settings::default());
    let mut values = Map::new();
    for key in wanted.keys() {
        let value = if now[key] == defaults[key] {
            Value::Null
        } else {
            now[key].clone()
        };
        values.insert(key.clone(), value);
    }
    values
}

fn holds_home(vault: &Path) -> bool {
    let Some(places) = Places::find() else {
        return false;
    };
    match (places.home.canonicalize(), vault.canonicalize()) {
        (Ok(home), Ok(vault)) => home.starts_with(vault),
        _ => false,
    }
}

fn welcome(status: &Status, restricted: &[Restricted]) -> Result<()> {
    say(Line::from("The vault is ready: ").and_styled(STRONG, &status.vault_path))?;
    say(format!(
        "Assistants can read it now. Their memory is {}.",
        words::on_or_off(status.memory_enabled)
    ))?;
    tell_of_hidden(restricted)?;
    if let Some(error) = status.error_for_person() {
        output::warn(error);
    }
    for warning in status.warnings_for_person() {
        output::warn(warning);
    }
    // A folder too high shares more than was meant.
    if holds_home(Path::new(&status.vault_path)) {
        output::warn(
            "this shares all of your home folder. Run init again with the folder of your notes.",
        );
    }
    remark(Line::styled(
        FAINT,
        "To hide notes, tag them #private, or list them in .obsidian-agentignore in that folder.",
    ));
    remark(Line::styled(
        FAINT,
        "`jarvis-vault connect` sets up an assistant, and `jarvis-vault watch` answers it.",
    ));
    Ok(())
}

/// What is hidden though the user has written no rule for it.
fn tell_of_hidden(restricted: &[Restricted]) -> Result<()> {
    let marked: Vec<&Restricted> = restricted
        .iter()
        .filter(|entry| matches!(entry.cause, RestrictionCause::Mark))
        .collect();
    if !marked.is_empty() {
        say("These notes have the private mark, so no assistant sees them:")?;
        for note in marked.iter().take(MARKED_NOTES_SHOWN) {
            say(format!("    {}", note.path))?;
        }
    }
    if marked.len() > MARKED_NOTES_SHOWN {
        say(format!(
            "    and {} more, which `jarvis-vault rules` lists",
            marked.len() - MARKED_NOTES_SHOWN
        ))?;
    }
    if let Some(memory) = restricted
        .iter()
        .find(|entry| matches!(entry.cause, RestrictionCause::Memory))
    {
        say(format!(
            "The folder \"{}\" is where assistants keep their memory. While that is off, \
             you see its notes and they don't. Rename the folder to share it like any other.",
            memory.path
        ))?;
    }
    Ok(())
}

/// The daemon has another working folder. Symbolic links stay, since the user may repoint them.
pub fn absolute(folder: &Path) -> Result<String> {
    let leads_up = folder.components().any(|part| part == Component::ParentDir);
    let whole = if folder.starts_with("~") {
        Ok(folder.to_owned())
    } else if leads_up && folder.exists() {
        folder.canonicalize()
    } else {
        std::path::absolute(folder)
    };
    let whole: PathBuf = whole
        .map_err(|cause| Problem::io("find that folder", cause))?
        .components()
        .collect();
    whole
        .into_os_string()
        .into_string()
        .map_err(|_| Problem::bad_input("the folder's path is not UTF-8. Rename it."))
}

#[derive(Args)]
pub struct Config {
    /// A key of config.json. For obsidianAskForReads, ask-for-reads will do [default: list them
    /// all]
    key: Option<String>,
    /// Its new value: on or off, a number, text, or names joined by commas [default: print it]
    #[arg(allow_hyphen_values = true, value_parser = input::not_an_option)]
    value: Option<String>,
    /// Put the key back to its default
    #[arg(long, requires = "key", conflicts_with = "value")]
    reset: bool,
    /// Apply config.json first, after you have edited it by hand
    #[arg(long, conflicts_with = "key")]
    reload: bool,
}

impl Config {
    pub async fn run(self, context: &Context) -> Result<()> {
        if self.reload {
            context.client().await?.reload_settings().await?;
        }
        let Some(typed) = &self.key else {
            return show_all(context).await;
        };
        let (key, default) = known_key(typed)?;
        let new = match &self.value {
            Some(typed) => Some(value_like(&default, &key, typed)?),
            None if self.reset => Some(Value::Null),
            None => None,
        };
        let is_change = new.is_some();
        let settings = change_or_get(context, &key, new).await?;
        let value = to_json(&settings)[&key].take();
        context.show(&value, |value| match value.as_str() {
            _ if is_change => say(format!("{key} is now {value}")),
            Some("") => say(""),
            Some(text) => text.lines().try_for_each(say),
            None => say(value),
        })?;
        if is_change
            && !context.json
            && let Some(status) = prompt_status(context).await?
        {
            for warning in status.warnings_for_person() {
                output::warn(warning);
            }
        }
        Ok(())
    }
}

/// The status only adds warnings here, so a silent disk in the vault must not hold the command up.
async fn prompt_status(context: &Context) -> Result<Option<Status>> {
    match tokio::time::timeout(STATUS_PATIENCE, context.runtime_status()).await {
        Ok(status) => Ok(Some(status?.obsidian)),
        Err(_) => Ok(None),
    }
}

async fn show_all(context: &Context) -> Result<()> {
    let current = current(context).await?;
    context.show(&current, list)?;
    if let Some(status) = prompt_status(context).await?
        && let Some(problem) = status.problem
        && matches!(problem.fact(), Fact::BrokenSettings { .. })
    {
        output::warn(format!(
            "these are the defaults, since {}",
            problem.for_person()
        ));
    }
    Ok(())
}

fn list(current: &CurrentSettings) -> Result<()> {
    let settings = to_json(&current.settings);
    let defaults = to_json(&Settings::default());
    for (key, value) in settings.as_object().into_iter().flatten() {
        let value = if defaults.get(key) == Some(value) {
            Line::from(value)
        } else {
            Line::styled(STRONG, value)
        };
        say(Line::from(format!("{key:32}")).and(value))?;
    }
    remark(Line::styled(FAINT, format!("Saved in {}", current.file)));
    Ok(())
}

/// The key as config.json spells it, and its default.
fn known_key(typed: &str) -> Result<(String, Value)> {
    let bare = |key: &str| {
        key.to_ascii_lowercase()
            .replace(['-', '_'], "")
            .trim_start_matches(KEY_PREFIX)
            .to_owned()
    };
    let wanted = bare(typed);
    let defaults = to_json(&Settings::default());
    let mut keys_by_bare_name = BTreeMap::new();
    for (key, default) in defaults.as_object().into_iter().flatten() {
        if bare(key) == wanted {
            return Ok((key.clone(), default.clone()));
        }
        keys_by_bare_name.insert(bare(key), key);
    }
    let advice = match closest(&wanted, keys_by_bare_name.keys().map(String::as_str)) {
        Some(name) => did_you_mean(keys_by_bare_name[name]),
        None => "`jarvis-vault config` lists them, and `jarvis-vault config KEY VALUE` sets one."
            .to_owned(),
    };
    Err(Problem::bad_input(format!(
        "there is no setting \"{typed}\". {advice}"
    )))
}

fn value_like(default: &Value, key: &str, typed: &str) -> Result<Value> {
    let wrong = |kind| Problem::bad_input(format!("{key} takes {kind}, not \"{typed}\"."));
    Ok(match default {
        Value::Bool(_) => match typed.to_ascii_lowercase().as_str() {
            "on" | "true" | "yes" => true.into(),
            "off" | "false" | "no" => false.into(),
            _ => return Err(wrong("on or off")),
        },
        Value::Number(_) => typed
            .parse::<u32>()
            .map_err(|_| wrong("a whole number"))?
            .into(),
        Value::Array(_) if typed.starts_with('[') => {
            serde_json::from_str(typed).map_err(|_| wrong("a list like a,b"))?
        }
        Value::Array(_) => typed
            .split(',')
            .map(str::trim)
            .filter(|name| !name.is_empty())
            .collect(),
        _ if FOLDER_KEYS.contains(&key) && !typed.is_empty() => absolute(Path::new(typed))?.into(),
        _ => typed.into(),
    })
}

pub async fn current(context: &Context) -> Result<CurrentSettings> {
    context.send(GetSettings {}).await
}

async fn configure(context: &Context, keys: Map<String, Value>) -> Result<CurrentSettings> {
    context.send(Configure { settings: keys }).await
}

/// The settings, after setting `key` if there is a `new` value.
pub async fn change_or_get(
    context: &Context,
    key: &str,
    new: Option<impl Serialize>,
) -> Result<Settings> {
    let now = match new {
        Some(value) => {
            configure(context, Map::from_iter([(key.to_owned(), to_json(&value))])).await?
        }
        None => current(context).await?,
    };
    Ok(now.settings)
}
