//! What the daemon does by itself: recovering at the start, ending what is overdue, and stopping
//! cleanly.

use std::sync::Arc;
use std::time::Duration;

use crate::pipeline::withdraw_hidden;
use crate::service::Service;

const PRUNE_EVERY: Duration = Duration::from_secs(6 * 60 * 60);

/// Each job has a loop of its own, so that a job which waits for a disk holds up no other.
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
            let until_due = service.broker.end_overdue();
            service.end_grants_of_ended_runs();
            service.broker.sleep(until_due).await;
        }
    };
    let withdrawing = async {
        loop {
            service.broker.while_requests_are_open().await;
            let _ = service.blocking(withdraw_hidden).await;
        }
    };
    let logging = async {
        loop {
            service.broker.when_a_request_closes().await;
            let _ = service.blocking(Service::log_ended_requests).await;
        }
    };
    tokio::join!(pruning, timekeeping, withdrawing, logging);
}

/// Finishes the commits under way, refuses any other, and withdraws what is open.
pub async fn stop(service: &Arc<Service>) {
    let saving = service.blocking(|service| {
        service.hosting.stop();
        for host in service.loaded().hosts() {
            host.source.flush();
        }
        service.assistants.last_seen.save();
        service.given.save();
    });
    let _ = saving.await;
    service.broker.end_everything();
    let _ = service.blocking(Service::log_ended_requests).await;
}
