//! Ending in good order on a signal.

use tokio::signal::unix::{SignalKind, signal};

use super::output::remark;
use super::{Exit, Problem, Result};

/// Drops `work` on Ctrl-C, a hang-up or SIGTERM, so that what it holds, such as a copy of a note,
/// is cleaned up.
pub async fn until_interrupted(work: impl Future<Output = Result<()>>) -> Result<()> {
    let listen = |kind| signal(kind).map_err(|cause| Problem::io("listen for signals", cause));
    let mut interrupt = listen(SignalKind::interrupt())?;
    let mut hangup = listen(SignalKind::hangup())?;
    let mut terminate = listen(SignalKind::terminate())?;
    tokio::select! {
        outcome = work => return outcome,
        _ = interrupt.recv() => remark(""),
        _ = hangup.recv() => {}
        _ = terminate.recv() => {}
    }
    Err(Problem::Reported(Exit::Interrupted))
}
