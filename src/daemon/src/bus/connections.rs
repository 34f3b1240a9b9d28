//! The connections that have called, for as long as they are open.

use std::collections::HashMap;
use std::sync::Arc;

use consent::Connection;
use parking_lot::Mutex;
use protocol::{Error, Result};
use zbus::fdo::Error::NameHasNoOwner;
use zbus::message::Header;

use crate::service::Service;

pub struct Connections {
    pub service: Arc<Service>,
    open: Mutex<HashMap<String, Arc<Connection>>>,
}

impl Connections {
    pub fn new(service: Arc<Service>) -> Self {
        Self {
            service,
            open: Mutex::default(),
        }
    }

    pub async fn sender(
        &self,
        header: &Header<'_>,
        bus: &zbus::Connection,
    ) -> Result<Arc<Connection>> {
        let name = header
            .sender()
            .ok_or_else(|| Error::invalid("the call has no sender."))?;
        let new = |name: &String| Arc::new(Connection::new(name.clone()));
        let connection = self
            .open
            .lock()
            .entry(name.to_string())
            .or_insert_with_key(new)
            .clone();
        if connection.process.get().is_none()
            && let Ok(bus) = super::bus_itself(bus).await
        {
            // The connection is in the table by now, so this also removes a connection that closed
            // before its call was seen.
            let asked = bus.get_connection_unix_process_id(name.clone().into());
            match asked.await {
                Ok(process) => {
                    let _ = connection.process.set(process);
                }
                Err(NameHasNoOwner(_)) => self.remove(name),
                Err(_) => {}
            }
        }
        Ok(connection)
    }

    pub fn remove(&self, name: &str) {
        let connection = self.open.lock().remove(name);
        if let Some(connection) = connection {
            self.service.connection_closed(&connection);
        }
        self.service.assistants.bindings.connection_closed(name);
    }
}
