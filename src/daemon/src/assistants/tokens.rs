//! The tokens with which assistants call over HTTP. Only their hashes are saved.

use std::collections::BTreeMap;
use std::path::Path;

use consent::AssistantId;
use protocol::{ACCESS_TOKEN_BYTES, EndedTokens, Result, Revision, random_token};
use serde::{Deserialize, Serialize};
use storage::{Format, StateFile};

pub struct Tokens {
    file: StateFile<Saved>,
}

#[derive(Default, Serialize, Deserialize)]
struct Saved {
    /// By the assistant's name.
    tokens: BTreeMap<String, SavedToken>,
}

impl Format for Saved {}

#[derive(Serialize, Deserialize)]
struct SavedToken {
    /// A token is long and random, so a slow hash would add nothing.
    sha256: Revision,
    /// It keeps the token from a later profile of the same name.
    profile: String,
}

impl Tokens {
    pub fn in_folder(state_folder: &Path) -> Self {
        Self {
            file: StateFile::at(state_folder.join("tokens.json")),
        }
    }

    /// Makes a token, which takes the place of the assistant's earlier token.
    pub fn renew(&self, assistant: &AssistantId) -> Result<String> {
        let token = random_token(ACCESS_TOKEN_BYTES)?;
        let new = SavedToken {
            sha256: Revision::of(token.as_bytes()),
            profile: assistant.token.clone(),
        };
        self.file.set_aside_if_damaged()?;
        self.file.update(|saved| {
            saved.tokens.insert(assistant.name.clone(), new);
        })?;
        Ok(token)
    }

    /// Ends the token of one assistant, or all tokens.
    pub fn end(&self, name: Option<&str>) -> Result<EndedTokens> {
        let mut outcome = EndedTokens::default();
        self.file.set_aside_if_damaged()?;
        if self.file.load()?.tokens.is_empty() {
            return Ok(outcome);
        }
        self.file.update(|saved| {
            let is_ending = |holder: &String| name.is_none_or(|name| name == holder);
            (outcome.ended, outcome.left) = saved.tokens.keys().cloned().partition(is_ending);
            saved.tokens.retain(|holder, _| !is_ending(holder));
        })?;
        Ok(outcome)
    }

    /// The assistant that the token was made for. A file that can't be read holds no token.
    pub fn made_for(&self, token: &str) -> Option<AssistantId> {
        let sha256 = Revision::of(token.as_bytes());
        let mut tokens = self.file.load().ok()?.tokens.into_iter();
        let (name, saved) = tokens.find(|(_, saved)| saved.sha256 == sha256)?;
        Some(AssistantId {
            name,
            token: saved.profile,
        })
    }

    pub fn clear_unsaved(&self) {
        self.file.clear_unsaved();
    }
}
