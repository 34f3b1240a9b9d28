//! `stop` and `resume`. Neither touches a vault, so both work while a vault's disk is silent.

use protocol::{ChangedPart, Result, Stopped};

use crate::service::Service;

/// Without a name, it stops all assistants.
pub fn stop(service: &Service, name: Option<&str>) -> Result<Stopped> {
    check_known(service, name)?;
    let stops = &service.assistants.stops;
    let saved = stops.stop(name, || {
        service
            .broker
            .stop(|assistant| stops.check(assistant).is_err());
        service.end_grants_of_ended_runs();
        service.changed(ChangedPart::Assistants);
    });
    saved.map_err(|error| error.at("the stop holds only until the daemon restarts"))?;
    Ok(stopped(service))
}

/// Without a name, it resumes all assistants.
pub fn resume(service: &Service, name: Option<&str>) -> Result<Stopped> {
    check_known(service, name)?;
    service.assistants.stops.resume(name)?;
    service.changed(ChangedPart::Assistants);
    Ok(stopped(service))
}

fn check_known(service: &Service, name: Option<&str>) -> Result<()> {
    match name {
        Some(name) => service.assistants.check_exists(name),
        None => Ok(()),
    }
}

fn stopped(service: &Service) -> Stopped {
    Stopped {
        stopped: service.assistants.stopped(),
    }
}
