//! Where messages go: the journal or, without one, standard error.

use tracing::Level;
use tracing_journald::{Priority, PriorityMappings};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

const OWN_CRATES: [&str; 5] = ["daemon", "documents", "notifier", "search", "vault"];

pub fn start() {
    let journal = tracing_journald::layer().ok().map(|layer| {
        layer
            .with_field_prefix(None)
            .with_syslog_identifier("jarvis-vaultd".to_owned())
            .with_priority_mappings(PriorityMappings {
                info: Priority::Informational,
                ..PriorityMappings::new()
            })
    });
    let mut standard_error = None;
    if journal.is_none() {
        let layer = tracing_subscriber::fmt::layer()
            .with_target(false)
            .log_internal_errors(false)
            .with_writer(std::io::stderr);
        standard_error = Some(layer);
    }
    // A library's messages could quote a call, and so a note.
    let own = Targets::new().with_targets(OWN_CRATES.map(|name| (name, Level::INFO)));
    let _ = tracing_subscriber::registry()
        .with(journal)
        .with(standard_error)
        .with(own)
        .try_init();
}
