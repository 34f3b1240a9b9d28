//! The broker's outcomes and the checkpoints' receipts, kept in step.

use consent::CallId;
use jiff::Timestamp;
use serde_json::Value;

use crate::service::Service;

/// Comes before any change. While the checkpoints can't be read, no change is made, and the next
/// call tries again.
pub fn restore_once(service: &Service) {
    let mut is_restored = service.has_restored_receipts.lock();
    if *is_restored {
        return;
    }
    if let Ok(receipts) = service.hosting.checkpoints.receipts(Timestamp::now()) {
        service.broker.restore(receipts);
        *is_restored = true;
    }
}

/// After this, the same call without a request id is a new call, also for the next daemon.
pub fn note_collected(service: &Service, call: &CallId, reply: &Value) {
    let checkpoints = &service.hosting.checkpoints;
    if let Err(error) = checkpoints.note_collected(call.receipt_mark(reply)) {
        tracing::warn!(
            "a reply that was given may be given again after a restart: {}",
            error.message
        );
    }
}
