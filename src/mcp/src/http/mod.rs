//! MCP over Streamable HTTP, on loopback. A request acts as the assistant whose token it has.
//!
//! Nothing here logs a request, since its path or its headers hold a token.

mod gate;
mod guest;
mod guests;
mod rate;
mod refusal;

use std::io;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::header::{CONNECTION, HeaderValue};
use axum::response::{IntoResponse, Response};
use client::Client;
use guests::Guests;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use refusal::Refusal;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::timeout;

use crate::{Fault, Options};

/// A reply comes within 25 seconds. Home Assistant gives up after 30.
const LONGEST_WAIT_MS: u64 = 24_000;
/// More connections than these wait in the kernel's queue.
const MOST_CONNECTIONS: usize = 256;
const HEADER_BYTES: usize = 64 << 10;
/// A connection is closed if the next request's headers take longer, so an idle one frees its slot.
const HEADER_TIME: Duration = Duration::from_secs(10);
/// This bounds a body that never ends.
const REQUEST_TIME: Duration = Duration::from_secs(60);
const DRAINING_TIME: Duration = Duration::from_secs(2);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(100);

struct Site {
    port: u16,
    guests: Guests,
}

pub struct HttpBridge {
    listener: TcpListener,
    site: Arc<Site>,
}

impl HttpBridge {
    pub async fn new(
        listener: std::net::TcpListener,
        bus_name: &str,
        mut options: Options,
    ) -> Result<Self, Fault> {
        let address = listener.local_addr()?;
        if !address.ip().is_loopback() {
            return Err(format!("{address} is not a loopback address").into());
        }
        listener.set_nonblocking(true)?;
        let asked = options.wait_ms.unwrap_or(LONGEST_WAIT_MS);
        options.wait_ms = Some(asked.min(LONGEST_WAIT_MS));
        let session = Client::connect(bus_name).await?.session;
        let site = Site {
            port: address.port(),
            guests: Guests::new(session, bus_name, options),
        };
        Ok(Self {
            listener: TcpListener::from_std(listener)?,
            site: Arc::new(site),
        })
    }

    pub fn port(&self) -> u16 {
        self.site.port
    }

    /// Serves until it is dropped.
    pub async fn serve(&self) -> Result<(), Fault> {
        let router = Router::new().fallback(answer).with_state(self.site.clone());
        let slots = Arc::new(Semaphore::new(MOST_CONNECTIONS));
        loop {
            let slot = slots.clone().acquire_owned().await?;
            match self.listener.accept().await {
                Ok((stream, _)) => {
                    let router = router.clone();
                    tokio::spawn(async move {
                        serve_connection(stream, router).await;
                        drop(slot);
                    });
                }
                Err(cause) if cause.kind() == io::ErrorKind::InvalidInput => {
                    return Err("the socket is not listening".into());
                }
                // The client has hung up already, or no file can be opened just now.
                Err(_) => tokio::time::sleep(PAUSE_AFTER_FAILURE).await,
            }
        }
    }

    /// Ends the runs that the models began. Open requests stay.
    pub async fn close(self) {
        self.site.guests.dismiss(|_| true).await;
    }
}

async fn serve_connection(mut stream: TcpStream, router: Router) {
    let _ = stream.set_nodelay(true);
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new())
        .header_read_timeout(HEADER_TIME)
        .max_buf_size(HEADER_BYTES);
    let service = TowerToHyperService::new(router);
    let _ = http
        .serve_connection(TokioIo::new(&mut stream), service)
        .await;

    // Closing with a refused body still unread would reset the connection, and the client would
    // never see why it was refused.
    let _ = stream.shutdown().await;
    let mut nowhere = tokio::io::sink();
    let _ = timeout(DRAINING_TIME, tokio::io::copy(&mut stream, &mut nowhere)).await;
}

async fn answer(State(site): State<Arc<Site>>, request: Request) -> Response {
    let mut response = pass_on(&site, request).await.into_response();
    // A refused body may stay unread, and the connection then ends. Unless the client is told so,
    // it may send its next request there.
    if !response.status().is_success() {
        let close = HeaderValue::from_static("close");
        response.headers_mut().insert(CONNECTION, close);
    }
    response
}

async fn pass_on(site: &Site, request: Request) -> Result<Response, Refusal> {
    let (head, body) = request.into_parts();
    gate::check_is_local(&head, site.port)?;
    let token = gate::token(&head)?;
    let (guest, _turn) = site.guests.admit(token).await?;
    let handled = guest.service.handle(Request::from_parts(head, body));
    match timeout(REQUEST_TIME, handled).await {
        Ok(response) => Ok(response.map(Body::new)),
        Err(_) => Err(Refusal::TooSlow),
    }
}
