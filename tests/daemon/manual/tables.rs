//! The manual's tables of actions and settings, against what the daemon has.

use std::collections::BTreeMap;

use super::page;
use crate::cli::Shell;

/// The page says once that every list takes these fields.
const PAGING_FIELDS: [&str; 2] = ["offset", "limit"];

/// The rows of a page's tables whose first column has this title, by the name in that column.
fn rows_of(path: &str, first_column: &str) -> BTreeMap<String, String> {
    let header = format!("| {first_column} |");
    let mut rows = BTreeMap::new();
    let mut is_in_table = false;
    for line in page(path).lines() {
        if line.starts_with(&header) {
            is_in_table = true;
        } else if !line.starts_with('|') {
            is_in_table = false;
        } else if is_in_table && let Some(name) = line.split('`').nth(1) {
            rows.insert(name.to_owned(), line.to_owned());
        }
    }
    rows
}

#[track_caller]
fn assert_nothing_to_mend(path: &str, to_do: &[String]) {
    assert!(to_do.is_empty(), "In {path}:\n{}", to_do.join("\n"));
}

#[test]
fn every_action_has_a_row_with_its_fields() {
    let path = "docs/actions.md";
    let mut rows = rows_of("docs/simple-tools.md", "Tool");
    rows.extend(rows_of(path, "Action"));
    let shell = Shell::fresh();
    let listed = shell.world.connect().call("Session.ListActions", &());

    let mut to_do = Vec::new();
    for action in listed.unwrap()["actions"].as_array().unwrap() {
        let name = action["name"].as_str().unwrap();
        let Some(row) = rows.remove(name) else {
            let fields = &action["fields"];
            to_do.push(format!("Add a row for `{name}`, which takes {fields}."));
            continue;
        };
        for field in action["fields"].as_array().unwrap() {
            let field = field.as_str().unwrap();
            let as_required = format!("`{field}`");
            let as_optional = format!("`{field}?`");
            let is_named = row.contains(&as_required) || row.contains(&as_optional);
            if !is_named && !PAGING_FIELDS.contains(&field) {
                to_do.push(format!("Add the field `{field}` to the row of `{name}`."));
            }
        }
    }
    for name in rows.keys() {
        to_do.push(format!("Remove the row of `{name}`, which is no action."));
    }
    assert_nothing_to_mend(path, &to_do);
}

#[test]
fn every_setting_has_a_row_with_its_default() {
    let path = "docs/settings.md";
    let mut rows = rows_of(path, "Key");
    let defaults = Shell::fresh().json("config");

    let mut to_do = Vec::new();
    for (key, default) in defaults["settings"].as_object().unwrap() {
        let start = format!("| `{key}` | `{default}` |");
        let row = rows.remove(key).unwrap_or_default();
        if !row.starts_with(&start) {
            to_do.push(format!("There must be a row that starts: {start}"));
        }
    }
    for key in rows.keys() {
        to_do.push(format!("Remove the row of `{key}`, which is no setting."));
    }
    assert_nothing_to_mend(path, &to_do);
}
