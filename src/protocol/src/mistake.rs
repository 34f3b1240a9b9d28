//! The reply of `diagnose`: rules that hide nothing, and notes that are hidden by accident.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Mistakes {
    pub mistakes: Vec<Mistake>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Mistake {
    pub kind: MistakeKind,
    pub found: String,
    pub remedy: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MistakeKind {
    IdleLine,
    MisnamedRuleFile,
    HardLinks,
    Symlinks,
    /// These two are no mistakes. They tell what is hidden though no rule names it.
    MarkedNotes,
    FollowedFiles,
}
