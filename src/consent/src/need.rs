//! What a call must be allowed to do.

use protocol::{Effect, Error, Grantable, Hint, Result, Revision, VaultPath, limits, text};

use crate::hosts::{host_of, is_local};

/// One thing that a call must be allowed to do.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Need {
    pub effect: Effect,
    pub action: Option<&'static str>,
    /// A note, host, fingerprint or name.
    pub subject: Option<String>,
    /// A new note or an append, which takes nothing away.
    pub only_adds: bool,
}

impl Need {
    pub fn of(effect: Effect, action: &'static str) -> Self {
        Self {
            effect,
            action: Some(action),
            subject: None,
            only_adds: false,
        }
    }

    /// Effects follow the files touched: anything in `memory/` is `memory`.
    pub fn at(effect: Effect, action: &'static str, path: &VaultPath, only_adds: bool) -> Self {
        let effect = if path.is_in_memory() {
            Effect::Memory
        } else {
            effect
        };
        Self {
            effect,
            action: Some(action),
            subject: Some(text::nfc(path.as_str()).into_owned()),
            only_adds,
        }
    }

    /// How far the need can be granted. An address on this machine or its network asks each time.
    pub fn grantable(&self) -> Grantable {
        if self.effect == Effect::Web && self.subject.as_deref().is_some_and(is_local) {
            return Grantable::Never;
        }
        self.effect.grantable()
    }

    pub fn outside(effect: Effect, subject: String) -> Self {
        Self {
            effect,
            action: None,
            subject: Some(subject),
            only_adds: false,
        }
    }
}

/// The part of `Authorize`'s subject that a grant remembers and the log may hold.
pub fn subject_of(effect: Effect, subject: &str) -> Result<String> {
    if effect.is_in_vault() {
        let fact = format!("the effect {effect} belongs to the vault.");
        return Err(Error::invalid(fact).hint(Hint::CallAction));
    }
    match effect {
        Effect::Web => host_of(subject).ok_or_else(|| {
            Error::invalid(
                "the subject of web must be a whole http or https URL, with no spaces or \
                 backslashes.",
            )
        }),
        Effect::Script => match subject.parse::<Revision>() {
            Ok(fingerprint) => Ok(fingerprint.to_string()),
            Err(error) => Err(error.at("subject")),
        },
        _ if is_name_on_one_line(subject) => Ok(subject.to_owned()),
        _ => {
            let fact = format!("the subject of {effect} must be a name on one line.");
            Err(Error::invalid(fact))
        }
    }
}

fn is_name_on_one_line(subject: &str) -> bool {
    !subject.trim().is_empty()
        && subject.len() <= limits::LABEL_BYTES
        && !subject.contains(char::is_control)
}
