//! Profiles that have the former preset `voice`, whose one tool a small model can't use.

use client::Client;
use connect::Preset;
use protocol::calls::ListAssistants;

use super::{Check, Finding};

pub async fn examine(daemon: &Client) -> Vec<Finding> {
    let Ok(all) = daemon.send(ListAssistants {}).await else {
        return Vec::new();
    };
    let mut findings = Vec::new();
    for assistant in all.assistants {
        if Preset::is_former_voice(&assistant.profile) {
            let name = assistant.name;
            findings.push(Check("assistants").warning(
                format!("{name} has the former preset voice, whose tool a small model can't use"),
                format!("jarvis-vault assistant set {name} --preset voice --reset actions"),
            ));
        }
    }
    findings
}
