//! What every change's reply has in common, whichever action gave it.

use protocol::{Revision, VaultPath, json_chars, keep_within, limits};
use serde::Serialize;
use serde_json::{Value, json};
use vault::{Amended, Chain};

/// Lists that may be cut. Those that need attention get room first.
const LISTS: [&str; 5] = ["conflicts", "skipped", "restored", "warnings", "results"];
/// Kept free for `truncated`, `total`, `replayed` and the keys of the lists.
const SPARE_CHARS: usize = 400;

/// The reply of `write`, and part of each that gives a note new text.
#[derive(Debug, Serialize)]
pub struct Written {
    pub path: VaultPath,
    pub revision: Revision,
    pub bytes: usize,
}

/// The other files that follow a change. The outcome check fills this in.
#[derive(Debug, Default, Serialize)]
pub struct Updates {
    /// How many were rewritten.
    pub updated: usize,
    /// Those that had to stay as they are.
    pub skipped: Vec<VaultPath>,
}

/// A planner's reply on its way to the caller.
#[derive(Debug, Serialize)]
#[serde(transparent)]
pub struct ChangeReply(Value);

/// A reply has the key `warnings` only while there are any.
pub fn add_warnings(reply: &mut Value, warnings: Vec<String>) {
    let Some(reply) = reply.as_object_mut().filter(|_| !warnings.is_empty()) else {
        return;
    };
    if let Value::Array(own) = reply.entry("warnings").or_insert(json!([])) {
        own.splice(..0, warnings.into_iter().map(Value::from));
    }
}

impl ChangeReply {
    pub(super) fn new(reply: Value) -> Self {
        Self(reply)
    }

    /// The file that it is about, if it tells that file's revision.
    pub fn revised_file(&self) -> Option<VaultPath> {
        VaultPath::parse(self.0["path"].as_str()?)
            .ok()
            .filter(|_| !self.0["revision"].is_null())
    }

    /// For that file, after its own links were mended.
    pub fn set_revision(&mut self, revision: Revision, bytes: usize) {
        self.0["revision"] = json!(revision);
        if let Some(size) = self.0.get_mut("bytes") {
            *size = json!(bytes);
        }
    }

    /// A reply that has no [`Updates`] of its own gets them only if there are any.
    pub fn set_updates(&mut self, referrers: usize, updates: Updates) {
        if let Some(count) = self.0.get_mut("referrers") {
            *count = json!(referrers);
        }
        if self.0.get("updated").is_some() || updates.updated > 0 || !updates.skipped.is_empty() {
            self.0["updated"] = json!(updates.updated);
            self.0["skipped"] = json!(updates.skipped);
        }
    }

    pub fn warn(&mut self, warnings: Vec<String>) {
        add_warnings(&mut self.0, warnings);
    }

    /// Those of a batch's actions too.
    pub fn warnings(&self) -> Vec<String> {
        let replies =
            std::iter::once(&self.0).chain(self.0["results"].as_array().into_iter().flatten());
        let warnings = replies
            .filter_map(|reply| reply["warnings"].as_array())
            .flatten();
        warnings
            .filter_map(Value::as_str)
            .map(str::to_owned)
            .collect()
    }

    /// Tells what is true after the user's amendments.
    pub fn amend(&mut self, amended: &Amended) {
        for file in &amended.left_out {
            if is_about(&self.0, file) {
                self.0["path"] = json!(file.path());
                self.0
                    .as_object_mut()
                    .map(|reply| reply.shift_remove("revision"));
            }
            results(&mut self.0)
                .filter(|result| is_about(result, file))
                .for_each(|result| {
                    *result = json!({"path": file.path(), "skipped": [file.path()]});
                });
            match &mut self.0["skipped"] {
                Value::Array(skipped) => skipped.push(json!(file.path())),
                absent => *absent = json!([file.path()]),
            }
        }
        for (file, revision, bytes) in &amended.revised {
            let revise = |reply: &mut Value| {
                for (key, value) in [("revision", json!(revision)), ("bytes", json!(bytes))] {
                    if is_about(reply, file) && !reply[key].is_null() {
                        reply[key] = value;
                    }
                }
            };
            revise(&mut self.0);
            results(&mut self.0).for_each(revise);
        }
        self.0["amended"] = json!(true);
    }

    pub fn set_restored(&mut self, restored: Vec<VaultPath>) {
        self.0["restored"] = json!(restored);
    }

    /// With its run, and its lists cut so that it fits the allowance.
    pub fn finish(self, run: &str) -> Value {
        let Self(mut reply) = self;
        reply["run"] = json!(run);
        if json_chars(&reply) + 100 <= limits::REPLY_CHARS {
            return reply;
        }
        let lists = LISTS.map(|key| {
            (
                key,
                reply
                    .get_mut(key)
                    .and_then(Value::as_array_mut)
                    .map(std::mem::take),
            )
        });
        let mut room = limits::REPLY_CHARS.saturating_sub(SPARE_CHARS + json_chars(&reply));
        let mut total = 0;
        for (key, list) in lists {
            let Some(mut list) = list else { continue };
            total += list.len();
            keep_within(&mut list, room);
            room = room.saturating_sub(json_chars(&list));
            reply[key] = list.into();
        }
        (reply["truncated"], reply["total"]) = (json!(true), json!(total));
        reply
    }
}

fn is_about(reply: &Value, file: &Chain) -> bool {
    file.paths()
        .iter()
        .any(|path| reply["path"] == path.as_str())
}

fn results(reply: &mut Value) -> impl Iterator<Item = &mut Value> {
    reply
        .get_mut("results")
        .and_then(Value::as_array_mut)
        .into_iter()
        .flatten()
}
