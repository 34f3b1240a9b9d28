//! What every change's reply has in common, whichever action gave it. A client reads the result as
//! a [`protocol::Changed`].

use std::collections::HashSet;

use itertools::Itertools;
use protocol::{BatchResults, ManyChanged, Revision, VaultPath, to_json};
use serde::Serialize;
use serde_json::{Value, json};
use vault::{Amended, Chain, Draft};

use super::{Context, names};
use crate::reply_size::cut_lists;

/// The other files that follow a change. The outcome check fills this in.
#[derive(Debug, Default)]
pub struct Updates {
    /// The files that were rewritten.
    pub updated: HashSet<VaultPath>,
    /// The files that had to stay as they are.
    pub skipped: Vec<VaultPath>,
}

/// A planner's reply on its way to the caller.
#[derive(Debug, Serialize)]
#[serde(transparent)]
pub struct ChangeReply {
    json: Value,
    /// The lists that may be cut. The first list gets room first.
    #[serde(skip)]
    cut_lists: &'static [&'static str],
    #[serde(skip)]
    counts: Vec<Count>,
}

/// The notes behind a reply's `changed` or `updated`, which goes down for each that the user skips.
#[derive(Debug)]
struct Count {
    /// A JSON pointer to the number.
    place: String,
    notes: HashSet<VaultPath>,
}

/// Puts warnings before those that the reply has. A reply has the key only while there are any.
pub fn add_warnings(reply: &mut Value, warnings: Vec<String>) {
    if warnings.is_empty() {
        return;
    }
    let Some(reply) = reply.as_object_mut() else {
        return;
    };
    if let Value::Array(own) = reply.entry("warnings").or_insert(json!([])) {
        own.splice(..0, warnings.into_iter().map(Value::from));
    }
}

impl ChangeReply {
    pub fn new(done: &impl Serialize, cut_lists: &'static [&'static str]) -> Self {
        Self {
            json: to_json(done),
            cut_lists,
            counts: Vec::new(),
        }
    }

    pub(super) fn of_many(changed: HashSet<VaultPath>, skipped: &[VaultPath]) -> Self {
        let done = ManyChanged {
            changed: changed.len(),
        };
        let mut reply = Self::new(&done, &["skipped", "warnings"]);
        reply.json["skipped"] = json!(skipped);
        reply.count_as_changed(changed);
        reply
    }

    /// Names the files behind the reply's `changed`.
    pub fn count_as_changed(&mut self, notes: HashSet<VaultPath>) {
        self.counts.push(Count {
            place: "/changed".to_owned(),
            notes,
        });
    }

    pub fn of_batch(mut results: Vec<Self>) -> Self {
        let mut counts = Vec::new();
        for (position, result) in results.iter_mut().enumerate() {
            for mut count in result.counts.drain(..) {
                count.place.insert_str(0, &format!("/results/{position}"));
                counts.push(count);
            }
        }
        let cut_lists = &["skipped", "warnings", "results"];
        Self {
            counts,
            ..Self::new(&BatchResults { results }, cut_lists)
        }
    }

    /// For a change by query.
    pub(super) fn notes_changed(&self) -> Option<usize> {
        self.json["changed"].as_u64().map(|count| count as usize)
    }

    /// The paths in a list of the reply, and in that list of a batch's results.
    pub(super) fn paths_in(&self, list: &str) -> Vec<VaultPath> {
        let results = self.json["results"].as_array().into_iter().flatten();
        std::iter::once(&self.json)
            .chain(results)
            .filter_map(|reply| reply[list].as_array())
            .flatten()
            .filter_map(|path| VaultPath::parse(path.as_str()?).ok())
            .collect()
    }

    /// Adds the warnings that came up while the action was planned.
    pub fn gather_warnings(&mut self, draft: &mut Draft, context: &Context) {
        names::warn_of_new_files(draft, context);
        let mut warnings = context.take_warnings();
        warnings.extend(draft.take_warnings());
        self.warn(warnings);
    }

    /// The file that the reply is about, if the reply tells that file's revision.
    pub fn revised_file(&self) -> Option<VaultPath> {
        if self.json["revision"].is_null() {
            return None;
        }
        VaultPath::parse(self.json["path"].as_str()?).ok()
    }

    /// For the [`Self::revised_file`], after its own links were mended.
    pub fn set_revision(&mut self, revision: Revision, bytes: usize) {
        revise(&mut self.json, revision, bytes as u64);
    }

    /// A reply that doesn't always tell its [`Updates`] gets them only if there are any.
    pub fn set_updates(&mut self, referrers: usize, updates: Updates) {
        if let Some(count) = self.json.get_mut("referrers") {
            *count = json!(referrers);
        }
        let always_tells = self.json.get("updated").is_some();
        if always_tells || !updates.updated.is_empty() || !updates.skipped.is_empty() {
            self.tell_updates(updates);
        }
    }

    pub(super) fn tell_updates(&mut self, updates: Updates) {
        self.json["updated"] = json!(updates.updated.len());
        self.counts.retain(|count| count.place != "/updated");
        self.counts.push(Count {
            place: "/updated".to_owned(),
            notes: updates.updated,
        });
        let mut skipped = self.paths_in("skipped");
        skipped.extend(updates.skipped);
        self.json["skipped"] = json!(skipped.iter().unique().collect_vec());
    }

    pub fn warn(&mut self, warnings: Vec<String>) {
        add_warnings(&mut self.json, warnings);
    }

    /// Puts `new` in the place of a warning, or else takes the warning out.
    pub fn replace_warning(&mut self, old: &str, new: Option<String>) {
        let Some(Value::Array(warnings)) = self.json.get_mut("warnings") else {
            return;
        };
        if let Some(position) = warnings.iter().position(|warning| warning == old) {
            warnings.splice(position..=position, new.map(Value::from));
        }
        if warnings.is_empty()
            && let Some(reply) = self.json.as_object_mut()
        {
            reply.shift_remove("warnings");
        }
    }

    /// The reply's own warnings, and those of a batch's actions.
    pub fn warnings(&self) -> Vec<String> {
        protocol::warnings_in(&self.json)
    }

    /// Tells what is true after the user's amendments.
    pub fn amend(&mut self, amended: &Amended) {
        for file in &amended.left_out {
            self.leave_out(file);
        }
        for (file, revision, bytes) in &amended.revised {
            if is_about(&self.json, file) {
                revise(&mut self.json, *revision, *bytes);
            }
            for result in batch_results(&mut self.json) {
                if is_about(result, file) {
                    revise(result, *revision, *bytes);
                }
            }
        }
        self.json["amended"] = json!(true);
    }

    fn leave_out(&mut self, file: &Chain) {
        for count in &mut self.counts {
            for path in file.paths() {
                count.notes.remove(path);
            }
            if let Some(number) = self.json.pointer_mut(&count.place) {
                *number = json!(count.notes.len());
            }
        }
        let path = json!(file.path());
        if is_about(&self.json, file)
            && let Some(reply) = self.json.as_object_mut()
        {
            reply.insert("path".to_owned(), path.clone());
            reply.shift_remove("revision");
        }
        for result in batch_results(&mut self.json) {
            if is_about(result, file) {
                *result = json!({"path": path, "skipped": [path]});
            }
        }
        match &mut self.json["skipped"] {
            Value::Array(skipped) => skipped.push(path),
            absent => *absent = json!([path]),
        }
    }

    pub fn set_restored(&mut self, restored: Vec<VaultPath>) {
        self.json["restored"] = json!(restored);
    }

    /// The reply with its run, and with its lists cut so that it fits the allowance.
    pub fn finish(mut self, run: &str) -> Value {
        self.json["run"] = json!(run);
        cut_lists(&mut self.json, self.cut_lists);
        self.json
    }
}

/// Changes the revision and the size, as far as the reply tells them.
fn revise(reply: &mut Value, revision: Revision, bytes: u64) {
    if let Some(told) = reply.get_mut("revision") {
        *told = json!(revision);
    }
    if let Some(told) = reply.get_mut("bytes") {
        *told = json!(bytes);
    }
}

fn is_about(reply: &Value, file: &Chain) -> bool {
    file.paths()
        .iter()
        .any(|path| reply["path"] == path.as_str())
}

fn batch_results(reply: &mut Value) -> &mut [Value] {
    match reply.get_mut("results") {
        Some(Value::Array(results)) => results,
        _ => &mut [],
    }
}
