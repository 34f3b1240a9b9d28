//! What we put into one of a client's files.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde_json::{Map, Value};

use crate::record::Traces;
use crate::{Objection, codex_profile, json_file, toml_file};

pub struct Setting {
    pub file: PathBuf,
    pub part: Part,
}

pub enum Part {
    /// Our entry in the JSON object `under`. Keys that the user added to it stay.
    JsonServer {
        under: &'static str,
        keys: Map<String, Value>,
    },
    /// The same in the TOML table `under`.
    TomlServer {
        under: &'static str,
        keys: Map<String, Value>,
    },
    /// An item of the JSON list `permissions.allow`.
    Allowance(String),
    /// Items of the JSON list `permissions.deny`.
    Denials(Vec<String>),
    /// A default permission profile that denies these folders.
    CodexProfile(BTreeSet<String>),
    /// The whole text of a file that is ours alone.
    OwnFile(String),
}

impl Part {
    pub fn put_into(&self, text: &str, traces: &mut Traces) -> Result<String, Objection> {
        match self {
            Self::JsonServer { under, keys } => json_file::set_server(text, under, keys),
            Self::TomlServer { under, keys } => toml_file::set_server(text, under, keys),
            Self::Allowance(rule) => json_file::allow(text, rule),
            Self::Denials(rules) => json_file::deny_only(text, rules, traces),
            Self::CodexProfile(folders) => {
                codex_profile::set(text, folders, &mut traces.former_default)
            }
            Self::OwnFile(whole) => Ok(whole.clone()),
        }
    }

    pub fn take_out_of(&self, text: &str, traces: &mut Traces) -> Result<String, Objection> {
        match self {
            Self::JsonServer { under, .. } => json_file::remove_server(text, under),
            Self::TomlServer { under, .. } => toml_file::remove_server(text, under),
            Self::Allowance(rule) => json_file::disallow(text, rule),
            Self::Denials(_) => json_file::deny_only(text, &[], traces),
            Self::CodexProfile(_) => codex_profile::remove(text, traces.former_default.take()),
            Self::OwnFile(_) => Ok(String::new()),
        }
    }

    /// Whether it is there in any form, be it outdated.
    pub fn is_in(&self, text: &str, traces: &Traces) -> Result<bool, Objection> {
        match self {
            Self::JsonServer { .. } | Self::TomlServer { .. } => {
                Ok(self.server_in(text)?.is_some())
            }
            Self::Allowance(rule) => json_file::is_allowed(text, rule),
            Self::Denials(_) => Ok(!traces.denials.is_empty()),
            Self::CodexProfile(_) => codex_profile::is_there(text),
            Self::OwnFile(_) => Ok(!text.is_empty()),
        }
    }

    /// Our entry as it is now, if this part is one.
    pub fn server_in(&self, text: &str) -> Result<Option<Value>, Objection> {
        match self {
            Self::JsonServer { under, .. } => json_file::server(text, under),
            Self::TomlServer { under, .. } => toml_file::server(text, under),
            _ => Ok(None),
        }
    }
}
