//! The daemon as its clients reach it. The clients share this crate and the wire types, and never
//! open the vault.

mod assistant;
mod failure;
mod index_work;
mod method;
mod outcome;
mod proxies;
mod sending;
pub mod words;

pub use assistant::Assistant;
pub use failure::{Failure, Obstacle, Unreachable};
pub use index_work::IndexWork;
use method::Method;
pub use outcome::Outcome;
use protocol::{
    Amendment, Answer, Decided, Decision, DescribedRequest, OpenRequest, OpenRequests,
    RuntimeStatus, to_json,
};
pub use proxies::{ApprovalsProxy, ControlProxy, SessionProxy};
use serde::de::DeserializeOwned;
use zbus::Connection;
use zbus::proxy::{Builder, CacheProperties, Defaults};

pub type Result<T> = std::result::Result<T, Failure>;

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

    pub async fn reload_settings(&self) -> Result<()> {
        let method = Method::of(self.session.inner(), "ReloadSettings");
        method.call(&()).await?;
        Ok(())
    }

    pub async fn runtime_status(&self) -> Result<RuntimeStatus> {
        decode(&self.session.get_runtime_status().await?)
    }

    pub async fn actions(&self) -> Result<Vec<protocol::ActionEntry>> {
        let reply = self.session.list_actions().await?;
        let list: protocol::ActionList = decode(&reply)?;
        Ok(list.actions)
    }

    pub async fn open_requests(&self) -> Result<Vec<OpenRequest>> {
        let method = Method::of(self.approvals.inner(), "ListRequests");
        let open: OpenRequests = decode(&method.call_for_text(&()).await?)?;
        Ok(open.requests)
    }

    pub async fn describe(&self, id: &str) -> Result<DescribedRequest> {
        let method = Method::of(self.approvals.inner(), "DescribeRequest");
        decode(&method.call_for_text(&id).await?)
    }

    /// Answers a request, and tells what came of it. An `Err` means that the answer itself was not
    /// taken.
    pub async fn decide(
        &self,
        id: &str,
        decision: Decision,
        files: Vec<Amendment>,
    ) -> Result<Outcome> {
        let files = if files.is_empty() { None } else { Some(files) };
        let answer = Answer {
            id: id.to_owned(),
            decision,
            files,
        };
        let method = Method::of(self.approvals.inner(), "Decide");
        let reply = method.call_for_text(&to_json(&answer).to_string()).await?;
        let decided: Decided = decode(&reply)?;
        Ok(decided.into())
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
        .map_err(|cause| Failure::unreachable(format!("its reply can't be read: {cause}")))
}
