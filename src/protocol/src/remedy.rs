//! What only the user can mend. A model that reads a command's name tries to run it, so the
//! daemon's messages name none, and the command line puts the command in.

use std::fmt;

use strum::{EnumIter, IntoEnumIterator};

#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumIter)]
pub enum Remedy {
    SetUp,
    MountOrSetUp,
    Adopt,
    AddAssistant,
    Enroll,
    CapCheckpoints,
    FindRequests,
    InstallModel,
    Diagnose,
}

impl Remedy {
    fn for_models(self) -> &'static str {
        match self {
            Self::SetUp => "Ask the user to set Jarvis Vault up.",
            Self::MountOrSetUp => "Ask the user to mount it, or to set Jarvis Vault up.",
            Self::Adopt => "Ask the user to adopt the folder as the vault.",
            Self::AddAssistant => "The user can add an assistant of that name.",
            Self::Enroll => "Ask the user to enroll it.",
            Self::CapCheckpoints => {
                "The user can cap them with the setting obsidianCheckpointCapMiB."
            }
            Self::FindRequests => "It waits in the Jarvis Vault app.",
            Self::InstallModel => {
                "The user can install the model again, or blank obsidianEmbeddingModel."
            }
            Self::Diagnose => "The Jarvis Vault app has the details.",
        }
    }

    fn for_people(self) -> &'static str {
        match self {
            Self::SetUp => "Run: jarvis-vault init",
            Self::MountOrSetUp => "Mount it, or run: jarvis-vault init",
            Self::Adopt => "To adopt the folder, run: jarvis-vault init --adopt",
            Self::AddAssistant => "To make one, run: jarvis-vault assistant add",
            Self::Enroll => "To enroll it, run: jarvis-vault enroll",
            Self::CapCheckpoints => {
                "To set a cap, run: jarvis-vault config obsidianCheckpointCapMiB 500"
            }
            Self::FindRequests => "It waits in the Jarvis Vault app and in: jarvis-vault watch",
            Self::InstallModel => {
                "Run `jarvis-vault model install`, or blank obsidianEmbeddingModel."
            }
            Self::Diagnose => "For more, run: jarvis-vault doctor",
        }
    }

    /// A message of the daemon's, with the command for each remedy in it.
    pub fn with_commands(message: &str) -> String {
        Self::iter().fold(message.to_owned(), |message, remedy| {
            message.replace(remedy.for_models(), remedy.for_people())
        })
    }
}

/// The sentence that the daemon sends.
impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.for_models())
    }
}
