//! The simple tools. Every field is text, and names are taken as people say them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Call;
use crate::{Changed, VaultPath};

/// The reply of every simple tool.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Spoken {
    /// A sentence or a passage that is fit to be read aloud.
    pub text: String,
    /// The user hasn't answered yet. A yes applies the change without another call.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub pending: bool,
    /// The note that `text` is from. The daemon logs it, and takes it out before it replies.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note_read: Option<VaultPath>,
}

impl From<String> for Spoken {
    fn from(text: String) -> Self {
        Self {
            text,
            pending: false,
            note_read: None,
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct SearchNotes {
    pub question: String,
}

impl Call for SearchNotes {
    const NAME: &str = "search_notes";
    type Reply = Spoken;
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct ReadNote {
    pub note: String,
}

impl Call for ReadNote {
    const NAME: &str = "read_note";
    type Reply = Spoken;
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct ListOpenTasks {
    pub when: Option<String>,
}

impl Call for ListOpenTasks {
    const NAME: &str = "list_tasks";
    type Reply = Spoken;
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct AddToNote {
    pub note: String,
    pub text: String,
    pub section: Option<String>,
}

impl Call for AddToNote {
    const NAME: &str = "add_to_note";
    type Reply = Changed<Spoken>;
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct AddToJournal {
    pub text: String,
    pub day: Option<String>,
}

impl Call for AddToJournal {
    const NAME: &str = "add_to_journal";
    type Reply = Changed<Spoken>;
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct CreateNote {
    pub title: String,
    pub text: String,
    pub folder: Option<String>,
}

impl Call for CreateNote {
    const NAME: &str = "create_note";
    type Reply = Changed<Spoken>;
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Remember {
    pub fact: String,
}

impl Call for Remember {
    const NAME: &str = "remember";
    type Reply = Changed<Spoken>;
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct CompleteTask {
    pub task: String,
}

impl Call for CompleteTask {
    const NAME: &str = "complete_task";
    type Reply = Changed<Spoken>;
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct RemoveItem {
    pub item: String,
    pub note: Option<String>,
}

impl Call for RemoveItem {
    const NAME: &str = "remove_item";
    type Reply = Changed<Spoken>;
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct ChangeNote {
    pub note: String,
    pub old: String,
    pub new: String,
}

impl Call for ChangeNote {
    const NAME: &str = "change_note";
    type Reply = Changed<Spoken>;
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct SetProperty {
    pub note: String,
    pub property: String,
    pub value: String,
}

impl Call for SetProperty {
    const NAME: &str = "set_property";
    type Reply = Changed<Spoken>;
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct MoveNote {
    pub note: String,
    pub to: String,
}

impl Call for MoveNote {
    const NAME: &str = "move_note";
    type Reply = Changed<Spoken>;
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct DeleteNote {
    pub note: String,
}

impl Call for DeleteNote {
    const NAME: &str = "delete_note";
    type Reply = Changed<Spoken>;
}
