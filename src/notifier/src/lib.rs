//! Desktop notifications: for open requests, and for changes that were made without asking.
//!
//! It runs inside the daemon, yet acts as a client like any other, on a connection of its own.

#[macro_use]
extern crate translation;

mod board;
mod button;
mod desktop;
mod errands;
mod events;
mod notice;
mod requests;
mod screen;
mod unasked;
mod worker;

use std::time::Duration;

use tokio::sync::oneshot;
use tokio::task::JoinHandle;
pub use translation::start as choose_language;

pub use self::desktop::{APP_NAME, SERVER_NAME};
pub use self::unasked::UnaskedChange;
pub use self::worker::Wiring;
use self::worker::Worker;

/// A frozen notification server must not hold up the daemon's exit.
const STOP_WITHIN: Duration = Duration::from_secs(1);

pub struct Notifier {
    stop: oneshot::Sender<()>,
    task: JoinHandle<()>,
}

impl Notifier {
    /// `daemon` is the daemon's name on the bus.
    pub fn start(daemon: String, wiring: Wiring) -> Self {
        let (stop, stopped) = oneshot::channel();
        let task = tokio::spawn(async move {
            match Worker::connect(&daemon, wiring).await {
                Ok(worker) => worker.run(stopped).await,
                Err(failure) => tracing::warn!("there will be no desktop notifications: {failure}"),
            }
        });
        Self { stop, task }
    }

    /// Takes the notifications down, since their buttons would do nothing.
    pub async fn stop(self) {
        drop(self.stop);
        let _ = tokio::time::timeout(STOP_WITHIN, self.task).await;
    }
}
