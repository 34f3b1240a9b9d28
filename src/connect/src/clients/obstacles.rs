//! A client's own settings that leave it without our tool, although it is connected.

use std::path::Path;

use protocol::{Result, TOOL_NAME};
use serde_json::Value;

use super::McpClient;
use crate::home::Home;
use crate::{SERVER, edit, json_file};

#[derive(Debug, Clone)]
pub struct Obstacle {
    /// Completes "… has no tool, since".
    pub cause: String,
    pub remedy: String,
}

/// `entry` is our server's, as it stands in `file`.
pub fn find(
    client: McpClient,
    home: &Home,
    entry: &Value,
    file: &Path,
) -> Result<Option<Obstacle>> {
    if entry["enabled"] == false || entry["disabled"] == true {
        return Ok(Some(in_file(
            file,
            "the server is turned off",
            "Turn it on",
        )));
    }
    for (included, excluded) in [
        ("enabled_tools", "disabled_tools"),
        ("includeTools", "excludeTools"),
    ] {
        if leaves_out(&entry[included], &entry[excluded], TOOL_NAME) {
            let cause = format!("{included} or {excluded} leaves the tool out");
            return Ok(Some(in_file(file, &cause, "Mend that list")));
        }
    }
    let folder = client.folder(home);
    match client {
        McpClient::Claude => claude(home, &folder),
        McpClient::Gemini => gemini(home, &folder),
        McpClient::Vscode if home.has_only_flatpak_of_vscode() => Ok(Some(Obstacle {
            cause: "it is a Flatpak, which can't start the server".to_owned(),
            remedy: "Install VS Code from a .deb or .rpm package or an archive.".to_owned(),
        })),
        McpClient::Opencode => opencode(home, file),
        McpClient::Zed => zed(home, file),
        McpClient::Goose => Ok(goose(entry, file)),
        McpClient::Codex | McpClient::Cursor | McpClient::Vscode | McpClient::LmStudio => Ok(None),
    }
}

fn opencode(home: &Home, file: &Path) -> Result<Option<Obstacle>> {
    let settings = read_json(home, file)?;
    for tool in ["*", "_*", &format!("_{TOOL_NAME}")] {
        let key = format!("{SERVER}{tool}");
        if settings["permission"][&key] == "deny" || settings["tools"][&key] == false {
            let cause = format!("\"{key}\" is turned off");
            return Ok(Some(in_file(file, &cause, "Take that out")));
        }
    }
    Ok(None)
}

fn zed(home: &Home, file: &Path) -> Result<Option<Obstacle>> {
    let settings = read_json(home, file)?;
    let tool = format!("mcp:{SERVER}:{TOOL_NAME}");
    if settings["disable_ai"] == true {
        return Ok(Some(in_file(file, "disable_ai is set", "Take that out")));
    }
    if settings["agent"]["tool_permissions"]["tools"][&tool]["default"] == "deny" {
        let cause = format!("\"{tool}\" is denied");
        return Ok(Some(in_file(file, &cause, "Take that out")));
    }
    Ok(None)
}

fn goose(entry: &Value, file: &Path) -> Option<Obstacle> {
    let available = &entry["available_tools"];
    // To Goose, an empty list allows all.
    if available[0].is_null() || lists(available, TOOL_NAME) {
        return None;
    }
    Some(in_file(
        file,
        "available_tools leaves the tool out",
        "Mend that list",
    ))
}

fn claude(home: &Home, folder: &Path) -> Result<Option<Obstacle>> {
    let file = folder.join("settings.json");
    let denied = &read_json(home, &file)?["permissions"]["deny"];
    let rules = ["", "__*", &format!("__{TOOL_NAME}")].map(|tool| format!("mcp__{SERVER}{tool}"));
    let rule = rules.iter().find(|rule| lists(denied, rule));
    Ok(rule.map(|rule| {
        in_file(
            &file,
            &format!("permissions.deny has {rule}"),
            "Take that out",
        )
    }))
}

fn gemini(home: &Home, folder: &Path) -> Result<Option<Obstacle>> {
    let file = folder.join("settings.json");
    let servers = &read_json(home, &file)?["mcp"];
    // To Gemini CLI, an empty list allows all.
    let allowed = if servers["allowed"][0].is_null() {
        &Value::Null
    } else {
        &servers["allowed"]
    };
    if leaves_out(allowed, &servers["excluded"], SERVER) {
        let cause = format!("mcp.allowed or mcp.excluded leaves {SERVER} out");
        return Ok(Some(in_file(&file, &cause, "Mend that list")));
    }
    let file = folder.join("mcp-server-enablement.json");
    let is_off = read_json(home, &file)?[SERVER]["enabled"] == false;
    Ok(is_off.then(|| in_file(&file, "the server is turned off", "Turn it on")))
}

fn in_file(file: &Path, cause: &str, step: &str) -> Obstacle {
    Obstacle {
        cause: cause.to_owned(),
        remedy: format!("{step} in {}", file.display()),
    }
}

fn read_json(home: &Home, file: &Path) -> Result<Value> {
    edit::inspect(home, file, |text, _| json_file::whole(text))
}

fn leaves_out(included: &Value, excluded: &Value, name: &str) -> bool {
    (included.is_array() && !lists(included, name)) || lists(excluded, name)
}

fn lists(list: &Value, name: &str) -> bool {
    list.as_array()
        .is_some_and(|items| items.iter().any(|item| item == name))
}
