//! What we put into one of a client's files.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde_json::{Map, Value};

use crate::record::{Rule, Traces};
use crate::{Objection, codex_profile, json_file, json_rules, toml_file, yaml_file};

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
    /// The same in the YAML mapping `under`.
    YamlServer {
        under: &'static str,
        keys: Map<String, Value>,
    },
    /// A key deep in JSON settings that allows our tool.
    NestedAllowance(Rule),
    /// Deny rules deep in JSON settings.
    NestedDenials(Vec<Rule>),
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
    pub fn in_file(self, file: impl Into<PathBuf>) -> Setting {
        Setting {
            file: file.into(),
            part: self,
        }
    }

    pub fn put_into(&self, text: &str, traces: &mut Traces) -> Result<String, Objection> {
        match self {
            Self::JsonServer { under, keys } => json_file::set_server(text, under, keys),
            Self::TomlServer { under, keys } => toml_file::set_server(text, under, keys),
            Self::YamlServer { under, keys } => yaml_file::set_server(text, under, keys),
            Self::NestedAllowance(rule) => json_rules::allow(text, rule, traces),
            Self::NestedDenials(rules) => json_rules::deny_only(text, rules, traces),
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
            Self::YamlServer { under, .. } => yaml_file::remove_server(text, under),
            Self::NestedAllowance(rule) => json_rules::disallow(text, rule, traces),
            Self::NestedDenials(_) => json_rules::deny_only(text, &[], traces),
            Self::Allowance(rule) => json_file::disallow(text, rule),
            Self::Denials(_) => json_file::deny_only(text, &[], traces),
            Self::CodexProfile(_) => codex_profile::remove(text, traces.former_default.take()),
            Self::OwnFile(_) => Ok(String::new()),
        }
    }

    /// Whether it is there in any form, be it outdated.
    pub fn is_in(&self, text: &str, traces: &Traces) -> Result<bool, Objection> {
        match self {
            Self::JsonServer { .. } | Self::TomlServer { .. } | Self::YamlServer { .. } => {
                Ok(self.server_in(text)?.is_some())
            }
            Self::NestedAllowance(rule) => json_rules::has(text, rule),
            Self::NestedDenials(_) => Ok(!traces.rules.is_empty()),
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
            Self::YamlServer { under, .. } => yaml_file::server(text, under),
            _ => Ok(None),
        }
    }
}
