//! The daemon as its clients reach it. They share this and the wire types, and never open the
//! vault.

mod assistant;
mod changed;
mod index_work;
mod outcome;
mod proxies;
mod request;
pub mod words;

use std::fmt;

pub use assistant::Assistant;
pub use changed::Changed;
pub use index_work::IndexWork;
pub use outcome::Outcome;
use protocol::{
    Amendment, Answer, Decided, Decision, DescribedRequest, ERROR_PREFIX, Error, ErrorKind,
    OpenRequest, OpenRequests, RuntimeStatus, to_json,
};
pub use proxies::{ApprovalsProxy, ControlProxy, SessionProxy};
pub use request::Request;
use serde::de::DeserializeOwned;
use zbus::Connection;
use zbus::proxy::{Builder, CacheProperties, Defaults};

pub type Result<T> = std::result::Result<T, Failure>;

#[derive(Debug, Clone)]
pub enum Failure {
    /// The daemon answered with one of the protocol's errors.
    Refused(Error),
    /// There is no bus or no daemon, or its reply made no sense.
    Unreachable(String),
}

/// One connection, with the three interfaces. The proxies also give the signals.
#[derive(Debug, Clone)]
pub struct Client {
    pub session: SessionProxy<'static>,
    pub approvals: ApprovalsProxy<'static>,
    pub control: ControlProxy<'static>,
}

impl Client {
    pub async fn connect(bus_name: &str) -> Result<Self> {
        let connection = Connection::session().await?;
        Ok(Self {
            session: proxy(&connection, bus_name).await?,
            approvals: proxy(&connection, bus_name).await?,
            control: proxy(&connection, bus_name).await?,
        })
    }

    /// Runs an action as the user.
    pub async fn command<T: DeserializeOwned>(&self, request: &Request) -> Result<T> {
        decode(&self.control.control_action(&request.to_string()).await?)
    }

    pub async fn runtime_status(&self) -> Result<RuntimeStatus> {
        decode(&self.session.get_runtime_status().await?)
    }

    pub async fn actions(&self) -> Result<Vec<protocol::ActionEntry>> {
        Ok(decode::<protocol::ActionList>(&self.session.list_actions().await?)?.actions)
    }

    pub async fn open_requests(&self) -> Result<Vec<OpenRequest>> {
        Ok(decode::<OpenRequests>(&self.approvals.list_requests().await?)?.requests)
    }

    pub async fn describe(&self, id: &str) -> Result<DescribedRequest> {
        decode(&self.approvals.describe_request(id).await?)
    }

    /// Answers a request, and tells what came of it. An `Err` means that the answer itself was not
    /// taken.
    pub async fn decide(
        &self,
        id: &str,
        decision: Decision,
        files: Vec<Amendment>,
    ) -> Result<Outcome> {
        let answer = Answer {
            id: id.to_owned(),
            decision,
            files: (!files.is_empty()).then_some(files),
        };
        Ok(decode::<Decided>(&self.approvals.decide(&to_json(&answer).to_string()).await?)?.into())
    }
}

async fn proxy<P>(connection: &Connection, bus_name: &str) -> zbus::Result<P>
where
    P: From<zbus::Proxy<'static>> + Defaults,
{
    Builder::<P>::new(connection)
        .destination(bus_name.to_owned())?
        .cache_properties(CacheProperties::No)
        .build()
        .await
}

pub fn decode<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json)
        .map_err(|cause| Failure::Unreachable(format!("its reply can't be read: {cause}")))
}

impl From<zbus::Error> for Failure {
    fn from(error: zbus::Error) -> Self {
        if let zbus::Error::MethodError(name, Some(message), _) = &error
            && let Some(Ok(kind)) = name.strip_prefix(ERROR_PREFIX).map(str::parse::<ErrorKind>)
        {
            return Self::Refused(
                kind.because(
                    message
                        .strip_prefix(&format!("{kind}: "))
                        .unwrap_or(message),
                ),
            );
        }
        Self::Unreachable(error.to_string())
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(error) => error.fmt(f),
            Self::Unreachable(cause) => write!(f, "the daemon can't be reached: {cause}"),
        }
    }
}

impl std::error::Error for Failure {}
