//! One assistant that calls over HTTP. All of its sessions share one connection to the daemon.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use client::{Assistant, Client, Failure};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use tokio::sync::{Mutex, OwnedSemaphorePermit, Semaphore};

use super::rate::Rate;
use super::refusal::Refusal;
use crate::relay::Relay;
use crate::server::Server;
use crate::{Options, Transport, definition};

/// It holds the largest note that one call may write, also where JSON escapes each letter.
const BODY_BYTES: usize = 8 << 20;
const REQUESTS_AT_ONCE: usize = 32;
/// HTTP has no connection that could end. A pause this long ends `session` grants in its place.
const SESSION_PAUSE: Duration = Duration::from_secs(3600);

pub struct Guest {
    pub name: String,
    pub service: StreamableHttpService<Server, NeverSessionManager>,
    relay: Arc<Relay>,
    rate: Mutex<Rate>,
    turns: Arc<Semaphore>,
    /// By the wall clock, which goes on while the computer sleeps.
    last_request: std::sync::Mutex<SystemTime>,
}

impl Guest {
    pub async fn connect(name: String, bus_name: &str, options: Options) -> client::Result<Self> {
        let session = Client::connect(bus_name).await?.session;
        let assistant = Assistant::new(session, Some(name.clone()));
        assistant.identify().await?;
        let following = definition::follow(assistant.clone()).await;
        let definition = following.map_err(Failure::from)?;
        let relay = Arc::new(Relay::new(assistant, Transport::Http));

        // Without sessions, a client that never ends one leaves nothing behind.
        let config = StreamableHttpServerConfig::default()
            .with_legacy_session_mode(false)
            .with_json_response(true)
            .with_max_request_body_bytes(BODY_BYTES);
        let shared = relay.clone();
        let server = move || {
            Ok(Server::new(
                shared.clone(),
                options.clone(),
                definition.clone(),
            ))
        };
        Ok(Self {
            name,
            service: StreamableHttpService::new(server, Arc::default(), config),
            relay,
            rate: Mutex::new(Rate::new()),
            turns: Arc::new(Semaphore::new(REQUESTS_AT_ONCE)),
            last_request: SystemTime::now().into(),
        })
    }

    /// The request counts as under way while the permit is held.
    pub async fn take_turn(&self) -> Result<OwnedSemaphorePermit, Refusal> {
        if !self.rate.lock().await.allows_one_more() {
            return Err(Refusal::TooOften);
        }
        if let Ok(mut last_request) = self.last_request.lock() {
            *last_request = SystemTime::now();
        }
        let turn = self.turns.clone().try_acquire_owned();
        turn.map_err(|_| Refusal::TooOften)
    }

    pub fn has_paused(&self) -> bool {
        let Ok(last_request) = self.last_request.lock() else {
            return true;
        };
        last_request
            .elapsed()
            .is_ok_and(|pause| pause > SESSION_PAUSE)
    }

    pub async fn close(&self) {
        self.relay.close().await;
    }
}
