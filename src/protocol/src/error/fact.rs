//! What went wrong.

use serde::{Deserialize, Serialize};

/// The facts that arise in many places, or that a client acts on or translates. `Display` gives
/// the words for a model.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[cfg_attr(test, derive(strum::EnumIter))]
pub enum Fact {
    /// Any other fact, in English and the same for every reader.
    #[strum(to_string = "{text}")]
    Other { text: String },

    // Files.
    #[strum(to_string = "\"{path}\" does not exist.")]
    Missing { path: String },
    #[strum(to_string = "\"{path}\" is a folder.")]
    IsFolder { path: String },
    #[strum(to_string = "\"{path}\" is not UTF-8 text.")]
    NotText { path: String },
    #[strum(to_string = "\"{path}\" exists already.")]
    Taken { path: String },
    #[strum(to_string = "\"{path}\" is not empty.")]
    NotEmpty { path: String },
    #[strum(to_string = "\"{path}\" has changed.")]
    Stale { path: String },
    #[strum(to_string = "\"{path}\" exists, so its revision is needed.")]
    NeedsRevision { path: String },
    #[strum(to_string = "\"{path}\" can't be changed.")]
    OffLimits { path: String },
    #[strum(to_string = "another program has \"{path}\" open for writing.")]
    OpenElsewhere { path: String },
    #[strum(to_string = "the trash has no such record.")]
    NotInTrash,
    #[strum(to_string = "could not {doing}: {cause}.")]
    Io { doing: String, cause: String },

    // The fields of a call.
    #[strum(to_string = "the field \"{field}\" is missing.")]
    MissingField { field: String },
    #[strum(to_string = "there is no field \"{field}\".")]
    UnknownField { field: String },
    #[strum(to_string = "\"find\" is empty.")]
    EmptyFind,
    #[strum(to_string = "\"query\" is empty.")]
    EmptyQuery,
    #[strum(to_string = "\"since\" must be like 2031-02-03, 2031-02-03T09:30:00Z, 7d or 2h.")]
    BadSince,

    // The vault and the settings.
    #[strum(to_string = "the obsidian tool is off.")]
    ToolOff,
    #[strum(to_string = "{file} can't be used: {cause}.")]
    BrokenSettings { file: String, cause: String },
    #[strum(to_string = "the vault's folder is missing.")]
    VaultFolderMissing,
    #[strum(to_string = "the folder is not marked as the vault.")]
    Unmarked,
    #[strum(to_string = "the vault's marker is damaged.")]
    MarkerDamaged,
    #[strum(to_string = "the vault's disk does not answer.")]
    DiskSilent,
    #[strum(to_string = "the call takes too long, and was stopped. Nothing has changed.")]
    TookTooLong,

    // Runs and requests.
    #[strum(to_string = "there is no such run, or it has ended.")]
    NoSuchRun,
    #[strum(
        to_string = "no such request is open. It may have been answered, withdrawn or have expired."
    )]
    NoSuchRequest,
}

impl Fact {
    /// The words for a person at a terminal. A fact that is not listed here suits both readers.
    pub fn for_person(&self) -> String {
        match self {
            // The command line looks a revision up itself, so the file was not there a moment ago.
            Self::NeedsRevision { path } => format!("\"{path}\" has just appeared."),
            Self::EmptyFind => "the text to find is empty.".to_owned(),
            Self::EmptyQuery => "the query is empty.".to_owned(),
            Self::BadSince => {
                "--since must be like 2031-02-03, 2031-02-03T09:30:00Z, 7d or 2h.".to_owned()
            }
            Self::ToolOff => "the tool is off.".to_owned(),
            same_for_both => same_for_both.to_string(),
        }
    }
}
