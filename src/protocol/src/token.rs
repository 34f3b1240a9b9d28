//! Ids and tokens that nobody can guess.

use serde::{Deserialize, Serialize};

use super::{Error, Result};

/// `bytes` random bytes in lower-case hex.
pub fn random_token(bytes: usize) -> Result<String> {
    let mut random = vec![0; bytes];
    getrandom::fill(&mut random).map_err(|cause| Error::io("get random bytes", cause))?;
    Ok(hex::encode(random))
}

/// Whether `text` is `bytes` bytes in lower-case hex, and so safe as a file name.
pub fn is_token(text: &str, bytes: usize) -> bool {
    text.len() == bytes * 2 && text.bytes().all(|b| matches!(b, b'0'..=b'9' | b'a'..=b'f'))
}

/// The length of a token for HTTP, before it is spelled in hex.
pub const ACCESS_TOKEN_BYTES: usize = 32;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct IssuedToken {
    pub assistant: String,
    pub token: String,
}

/// Both lists hold the names of assistants.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct EndedTokens {
    pub ended: Vec<String>,
    pub left: Vec<String>,
}

/// The reply of `CheckToken`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TokenHolder {
    /// `None` for a token that is not valid.
    pub assistant: Option<String>,
}
