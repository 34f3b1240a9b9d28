//! What all methods share: the trips to a thread that may block, the wait between them, and the
//! audit entry.

use std::sync::Arc;

use consent::Connection;
use protocol::Result;
use serde_json::Value;

use super::once::{Begun, Waiting};
use crate::audit::Record;
use crate::service::Service;
use crate::simple;

enum FirstTrip {
    Replied(Result<String>),
    Waits(Box<Record>, Box<Waiting>),
}

/// A call that doesn't wait for the user takes one trip, its audit entry included.
pub async fn serve(
    service: &Arc<Service>,
    connection: Arc<Connection>,
    begin: impl FnOnce(&Service, &mut Record) -> Result<Begun> + Send + 'static,
) -> Result<String> {
    let mut record = Record::begin(connection);
    let first_trip = service.blocking(move |service| match begin(service, &mut record) {
        Ok(Begun::Waits(waiting)) => FirstTrip::Waits(Box::new(record), waiting),
        Ok(Begun::Done(reply)) => FirstTrip::Replied(finish(service, record, Ok(reply))),
        Err(error) => FirstTrip::Replied(finish(service, record, Err(error))),
    });
    let (mut record, mut waiting) = match first_trip.await? {
        FirstTrip::Replied(reply) => return reply,
        FirstTrip::Waits(record, waiting) => (*record, waiting),
    };

    let outcome = waiting.outcome().await;
    let second_trip = service.blocking(move |service| {
        let result = waiting.collect(service, outcome, &mut record);
        finish(service, record, result)
    });
    second_trip.await?
}

/// Logs the call, and the requests that it has ended. Gives the reply as it goes on the bus.
fn finish(service: &Service, record: Record, mut result: Result<Value>) -> Result<String> {
    let is_spoken = record.is_spoken;
    service.auditor.close(record, &result);
    service.log_ended_requests();
    if is_spoken {
        result = simple::as_spoken(result);
    }
    result.map(|reply| reply.to_string())
}
