//! `status` without the vault's path, with which a client's own file tools would find the notes.

use serde_json::{Map, Value};

const IN_ITS_PLACE: &str = "VAULT";

pub fn without_path(reply: &str) -> client::Result<String> {
    let mut status: Map<String, Value> = client::decode(reply)?;
    if let Some(Value::String(path)) = status.shift_remove("vaultPath")
        && !path.is_empty()
    {
        // An error or a warning may name it too.
        for value in status.values_mut() {
            blank(value, &path);
        }
    }
    Ok(Value::from(status).to_string())
}

fn blank(value: &mut Value, path: &str) {
    match value {
        Value::String(text) => *text = text.replace(path, IN_ITS_PLACE),
        Value::Array(items) => {
            for item in items {
                blank(item, path);
            }
        }
        _ => {}
    }
}
