//! What the daemon does by itself: recovering at the start, ending what is overdue, and stopping
//! cleanly.

use std::sync::Arc;
use std::time::Duration;

use crate::pipeline::withdraw_hidden;
use crate::service::Service;

const PRUNE_EVERY: Duration = Duration::from_secs(6 * 60 * 60);

pub async fn run(service: Arc<Service>) {
    let _ = service.blocking(Service::recover).await;
    let pruning = async {
        loop {
            let _ = service.blocking(Service::prune).await;
            tokio::time::sleep(PRUNE_EVERY).await;
        }
    };
    let timekeeping = async {
        loop {
            service.broker.keep_time().await;
            service.end_grants_of_ended_runs();
        }
    };
    // Apart from the timekeeping, since a vault on a stalled disk would hold that up.
    let withdrawing = async {
        loop {
            service.broker.while_requests_are_open().await;
            let _ = service.blocking(withdraw_hidden).await;
        }
    };
    tokio::join!(pruning, timekeeping, withdrawing);
}

/// Finishes the commits under way, refuses any other, and withdraws what is open.
pub async fn stop(service: &Arc<Service>) {
    let stopping = service.blocking(|service| {
        service.hosting.stop();
        service
            .loaded()
            .hosts()
            .for_each(|host| host.source.flush());
        service.assistants.last_seen.save();
        service.given.save();
    });
    let _ = stopping.await;
    service.broker.end_everything();
}
