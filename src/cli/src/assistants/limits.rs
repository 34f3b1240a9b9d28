//! The options that limit an assistant, as keys of `set_assistant`.

use clap::Args;
use clap::builder::{BoolishValueParser, PossibleValuesParser, TypedValueParser};
use connect::{Preset, folder_pattern};
use protocol::VaultPath;
use serde_json::{Map, Value, json};

use crate::{Context, Problem, Result};

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub struct Limits {
    /// read-only changes nothing. voice has the simple tools, for a small model
    #[arg(long, value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(["read-only", "voice"]).map(preset))]
    preset: Vec<Preset>,
    /// It sees only this folder of the vault; may be repeated
    #[arg(long = "folder", value_name = "FOLDER")]
    folders: Vec<String>,
    /// What it sees, in .gitignore syntax; may be repeated, and the last match decides. '' is
    /// nothing
    #[arg(long, value_name = "PATTERN")]
    see: Vec<String>,
    /// What it may ask to change, in the same way [default: all that it sees]
    #[arg(long, value_name = "PATTERN")]
    change: Vec<String>,
    /// The vaults that it can reach. The first is used when a call names none [default: main]
    #[arg(
        long,
        value_name = "NAMES",
        value_delimiter = ',',
        conflicts_with = "vault"
    )]
    vaults: Vec<String>,
    /// A narrower mode than that of the settings
    #[arg(long, value_parser = ["ask", "plan", "agent"])]
    mode: Option<String>,
    /// off keeps it from memory/, whatever the settings say
    #[arg(long, value_parser = BoolishValueParser::new(), value_name = "on|off")]
    #[arg(hide_possible_values = true)]
    memory: Option<bool>,
    /// The only actions that it has, besides status
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    actions: Vec<String>,
    /// simple offers flat tools that a small model can use, in place of the one full tool
    #[arg(long, value_parser = ["full", "simple"])]
    tools: Option<String>,
    /// on lets it add to memory/ without asking
    #[arg(long, value_parser = BoolishValueParser::new(), value_name = "on|off")]
    #[arg(hide_possible_values = true)]
    memory_additions: Option<bool>,
    /// Put these limits back to their defaults
    #[arg(long, value_name = "LIMITS", value_delimiter = ',')]
    #[arg(value_parser = ["see", "change", "vaults", "mode", "memory", "actions", "tools", "memory-additions"])]
    reset: Vec<String>,
}

fn preset(name: String) -> Preset {
    if name == "voice" {
        Preset::Voice
    } else {
        Preset::ReadOnly
    }
}

impl Limits {
    /// Whether they say what the assistant sees or may change.
    pub fn name_paths(&self) -> bool {
        let resets_paths = self.reset.iter().any(|key| key == "see" || key == "change");
        resets_paths || !self.folders.is_empty() || !self.see.is_empty() || !self.change.is_empty()
    }

    /// Only the keys that were given. `--vault` stands for `--vaults`.
    pub fn keys(self, context: &Context) -> Result<Map<String, Value>> {
        let mut see = Vec::new();
        for typed in &self.folders {
            let folder = VaultPath::parse(typed)?;
            if folder.is_root() {
                return Err(Problem::bad_input(
                    "--folder takes a folder in the vault. `--reset see` shows it all.",
                ));
            }
            see.push(folder_pattern(folder.as_str()));
        }
        see.extend(self.see);
        let list = |given: Vec<String>| {
            let items = given.iter().filter(|item| !item.is_empty());
            (!given.is_empty()).then(|| json!(items.collect::<Vec<_>>()))
        };
        let given = [
            ("see", list(see)),
            ("change", list(self.change)),
            (
                "vaults",
                list(self.vaults).or(context.vault.as_ref().map(|vault| json!([vault]))),
            ),
            ("mode", self.mode.map(Value::from)),
            ("memory", self.memory.map(Value::from)),
            ("actions", list(self.actions)),
            ("tools", self.tools.map(Value::from)),
            ("memoryAdditions", self.memory_additions.map(Value::from)),
        ];
        let given = given
            .into_iter()
            .filter_map(|(key, value)| Some((key.to_owned(), value?)));
        let reset = self
            .reset
            .iter()
            .map(|key| (key.replace("-additions", "Additions"), Value::Null));
        let mut keys = Map::new();
        for (key, value) in self
            .preset
            .into_iter()
            .flat_map(Preset::keys)
            .chain(given)
            .chain(reset)
        {
            if keys
                .insert(key.clone(), value.clone())
                .is_some_and(|other| other != value)
            {
                return Err(Problem::bad_input(format!(
                    "two options give \"{key}\" different values. Leave one out."
                )));
            }
        }
        Ok(keys)
    }
}
