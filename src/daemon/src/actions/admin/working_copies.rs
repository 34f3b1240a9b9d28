//! Opening and closing an assistant's working copy. Both are the user's, so starting an agent in a
//! copy is the consent to all that it reads there.

use std::sync::Arc;

use consent::Principal;
use protocol::calls::{Call, CloseCopy, OpenCopy, Read, Submit};
use protocol::{Audience, CopyClosed, CopyOpened, ErrorKind, Result};
use vault::{Vault, steadily};

use crate::assistants::Shares;
use crate::command::{Action, Admin, Admitted};
use crate::host::VaultHost;
use crate::working_copy::{Listing, OwnCopy, refresh};

pub const OPEN_COPY: Action = Action::admin::<OpenCopy>(Audience::User).logging(&["assistant"]);

impl Admin for OpenCopy {
    fn run(&self, admitted: &Admitted) -> Result<CopyOpened> {
        let service = admitted.service;
        let settings = admitted.loaded.settings();
        admitted.loaded.check_enabled()?;
        let assistant = service.assistants.named(&self.assistant)?;
        service.assistants.stops.check(&assistant.id)?;
        if !assistant.has_action(Read::NAME, settings) {
            let fact = format!(
                "read is off for \"{}\", so it gets no copy.",
                self.assistant
            );
            return Err(ErrorKind::Forbidden.because(fact));
        }
        let host = host_of(admitted, &assistant)?;
        let share = Shares::of(&assistant)?.in_vault(&host.name);

        let open = |vault: &Vault| {
            let view = vault.view(share.clone());
            let listing = Listing::of(&view, assistant.mode(settings))?;
            let own = OwnCopy::new(service, &assistant.id, vault.id());
            let location = own.location();
            let (mut copy, idle) = location.open_idle(&service.hosting.checkpoints)?;
            own.withdraw_submissions();
            let refreshed = refresh(&mut copy, &idle, &listing)?;
            let mut warnings = refreshed.warnings;
            if !assistant.has_action(Submit::NAME, settings) {
                warnings.push("submit is off, so no work can be handed in.".to_owned());
            }
            Ok(CopyOpened {
                vault: host.name.clone(),
                folder: location.files().display().to_string(),
                lock_file: location.in_use_file().display().to_string(),
                complete: refreshed.is_whole,
                unapplied: refreshed.unapplied,
                aside: location.aside_folder(),
                warnings,
            })
        };
        let (_, opened) = steadily(|| host.open_for_reading(), open)?;
        Ok(opened)
    }
}

pub const CLOSE_COPY: Action = Action::admin::<CloseCopy>(Audience::User).logging(&["assistant"]);

impl Admin for CloseCopy {
    fn run(&self, admitted: &Admitted) -> Result<CopyClosed> {
        let service = admitted.service;
        let assistant = service.assistants.named(&self.assistant)?;
        let vault = host_of(admitted, &assistant)?.open_for_reading()?;
        let own = OwnCopy::new(service, &assistant.id, vault.id());
        let location = own.location();
        if !self.discard {
            return Ok(CopyClosed {
                differs: location.close(&service.hosting.checkpoints)?,
                discarded: false,
            });
        }
        let discarded = location.discard()?;
        own.withdraw_submissions();
        Ok(CopyClosed {
            differs: false,
            discarded,
        })
    }
}

/// A call that names no vault means the assistant's first, and not the user's.
fn host_of<'a>(admitted: &'a Admitted, assistant: &Principal) -> Result<&'a Arc<VaultHost>> {
    admitted.loaded.host(assistant, admitted.named_vault())
}
