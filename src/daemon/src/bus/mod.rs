//! The service on D-Bus. Nothing here decides anything.

mod connections;
mod error;
mod interfaces;

use std::sync::Arc;

use futures_util::StreamExt;
use protocol::{OBJECT_PATH, Signal, TYPED_ERRORS_PATH};
use zbus::fdo::{DBusProxy, NameOwnerChangedStream, RequestNameFlags};
use zbus::object_server::SignalEmitter;
use zbus::proxy::CacheProperties;
use zbus::{Connection, Result};

use self::connections::Connections;
use self::interfaces::{Approvals, Control, Session};
use crate::service::Service;

pub struct Bus {
    connection: Connection,
    connections: Arc<Connections>,
    departures: NameOwnerChangedStream,
}

impl Bus {
    /// Fails with `NameTaken` if another program has the name.
    pub async fn serve(service: Arc<Service>, name: &str) -> Result<Self> {
        let connections = Arc::new(Connections::new(service));
        let mut builder = zbus::connection::Builder::session()?;
        for path in [OBJECT_PATH, TYPED_ERRORS_PATH] {
            builder = builder
                .serve_at(path, Session(connections.clone()))?
                .serve_at(path, Approvals(connections.clone()))?
                .serve_at(path, Control(connections.clone()))?;
        }
        let connection = builder.build().await?;
        // The third argument of `NameOwnerChanged` is the new owner.
        let no_new_owner = [(2, "")];
        let bus = bus_itself(&connection).await?;
        let departures = bus
            .receive_name_owner_changed_with_args(&no_new_owner)
            .await?;
        connection
            .request_name_with_flags(name, RequestNameFlags::DoNotQueue.into())
            .await?;
        // Only now that the name is ours can no earlier daemon add a binding.
        let bus_id = bus.get_id().await?.to_string();
        let names = bus.list_names().await?;
        let open = names.iter().map(ToString::to_string).collect();
        let loading = connections
            .service
            .blocking(move |service| service.assistants.bindings.load(bus_id, open));
        loading
            .await
            .map_err(|error| zbus::Error::Failure(error.message))?;
        Ok(Self {
            connection,
            connections,
            departures,
        })
    }

    /// Waits for the next connection to close. False once the bus itself is gone.
    pub async fn next_closed_connection(&mut self) -> bool {
        let Some(departure) = self.departures.next().await else {
            return false;
        };
        if let Ok(departed) = departure.args() {
            self.connections.remove(&departed.name);
        }
        true
    }

    pub async fn emit(&self, signal: Signal) -> Result<()> {
        let emitter = SignalEmitter::new(&self.connection, OBJECT_PATH)?;
        match signal {
            Signal::SettingsChanged => Session::settings_changed(&emitter).await,
            Signal::ToolDefinitionChanged => Session::tool_definition_changed(&emitter).await,
            Signal::Requested(id) => Approvals::requested(&emitter, &id).await,
            Signal::Resolved(id, resolution) => {
                Approvals::resolved(&emitter, &id, &resolution.to_string()).await
            }
            Signal::Changed(part) => Control::changed(&emitter, part.into()).await,
        }
    }

    /// Returns when every call under way has been replied to.
    pub async fn close(self) {
        drop(self.departures);
        self.connection.graceful_shutdown().await;
    }
}

async fn bus_itself(connection: &Connection) -> Result<DBusProxy<'static>> {
    DBusProxy::builder(connection)
        .cache_properties(CacheProperties::No)
        .build()
        .await
}
