//! One connection to the bus. It knows the protocol's names, and none of the daemon's code.

use std::sync::{LazyLock, mpsc};

use futures_util::StreamExt;
use serde::Serialize;
use tokio::runtime::{Builder, Handle};
use zbus::zvariant::{DynamicType, Structure};
use zbus::{Connection, Message, MessageStream};

use super::{PATIENCE, Value, json, with};

const NAME: &str = "io.qvac.Jarvis";
const PATH: &str = "/io/qvac/Jarvis";

static RUNTIME: LazyLock<Handle> = LazyLock::new(|| {
    let runtime = Builder::new_current_thread().enable_all().build().unwrap();
    let handle = runtime.handle().clone();
    std::thread::spawn(move || runtime.block_on(std::future::pending::<()>()));
    handle
});

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Refusal {
    /// Like `NotFound`. An error that isn't the protocol's keeps its whole name.
    pub name: String,
    pub message: String,
}

pub type Reply = Result<Value, Refusal>;

pub trait Refused {
    /// Asserts the error's name, and gives its message.
    fn refused(self, name: &str) -> String;
}

impl Refused for Reply {
    #[track_caller]
    fn refused(self, name: &str) -> String {
        match self {
            Err(refusal) if refusal.name == name && refusal.message.starts_with(name) => {
                refusal.message
            }
            other => panic!("expected {name}, got {other:?}"),
        }
    }
}

/// Dropping it closes the connection.
pub struct Peer {
    connection: Connection,
    address: String,
}

/// Each signal as its name and arguments, like `Resolved ID allowed`.
pub struct Signals(mpsc::Receiver<String>);

impl Peer {
    pub(super) fn connect(address: &str) -> Self {
        let builder = zbus::connection::Builder::address(address)
            .unwrap()
            .method_timeout(PATIENCE);
        Self {
            connection: RUNTIME.block_on(builder.build()).unwrap(),
            address: address.to_owned(),
        }
    }

    pub fn name(&self) -> String {
        self.connection.unique_name().unwrap().to_string()
    }

    /// Takes a well-known name, until the connection closes.
    pub fn own(&self, name: &str) {
        RUNTIME
            .block_on(self.connection.request_name(name))
            .unwrap();
    }

    /// `ObsidianAction`.
    pub fn act(&self, request: Value) -> Reply {
        self.call("Session.ObsidianAction", &request.to_string())
    }

    /// `ControlAction`, with nobody waiting for the reply.
    pub fn send_and_forget(&self, request: &Value) {
        let call = Message::method_call(PATH, "ControlAction")
            .unwrap()
            .destination(NAME)
            .unwrap();
        let message = call
            .interface(format!("{NAME}.Control"))
            .unwrap()
            .build(&request.to_string())
            .unwrap();
        RUNTIME.block_on(self.connection.send(&message)).unwrap();
    }

    /// `ControlAction`.
    pub fn control(&self, request: Value) -> Reply {
        self.call("Control.ControlAction", &request.to_string())
    }

    pub fn authorize(&self, request: Value) -> Reply {
        self.call("Session.Authorize", &request.to_string())
    }

    pub fn requests(&self) -> Vec<Value> {
        self.call("Approvals.ListRequests", &()).unwrap()["requests"]
            .as_array()
            .unwrap()
            .clone()
    }

    pub fn answer(&self, request: &Value, decision: &str) -> Reply {
        self.call(
            "Approvals.Answer",
            &(request["id"].as_str().unwrap(), decision),
        )
    }

    pub fn amend(&self, request: &Value, files: Value) -> Reply {
        let answer = json!({"id": request["id"], "decision": "once", "files": files});
        self.call("Approvals.Decide", &answer.to_string())
    }

    /// Sends a call that must ask, and gives its request as `DescribeRequest` has it.
    #[track_caller]
    pub fn ask(&self, request: &Value) -> Value {
        self.act(with(request, json!({"waitMs": 0})))
            .refused("Pending");
        // This connection may be a named assistant's, which can't see requests.
        let user = Self::connect(&self.address);
        user.call(
            "Approvals.DescribeRequest",
            &user.requests().last().unwrap()["id"].as_str().unwrap(),
        )
        .unwrap()
    }

    /// Sends a call that must ask, has `user` answer it, and collects the outcome.
    #[track_caller]
    pub fn act_answered(&self, request: Value, user: &Peer, decision: &str) -> Reply {
        user.answer(&self.ask(&request), decision).unwrap();
        self.act(request)
    }

    /// The entries of every page of a list.
    #[track_caller]
    pub fn all_pages(&self, request: Value, list: &str) -> Value {
        let mut entries = Vec::new();
        let mut offset = json!(0);
        while !offset.is_null() {
            let page = self.act(with(&request, json!({"offset": offset}))).unwrap();
            entries.extend(page[list].as_array().unwrap().iter().cloned());
            offset = page["nextOffset"].clone();
        }
        entries.into()
    }

    /// `member` is like `Session.ReloadSettings`. A method without a reply gives null.
    pub fn call(&self, member: &str, arguments: &(impl Serialize + DynamicType)) -> Reply {
        let text = self.call_for_text(&format!("{NAME}.{member}"), arguments)?;
        Ok(if text.is_empty() {
            Value::Null
        } else {
            serde_json::from_str(&text).unwrap()
        })
    }

    /// `member` has its interface's whole name.
    pub fn call_for_text(
        &self,
        member: &str,
        arguments: &(impl Serialize + DynamicType),
    ) -> Result<String, Refusal> {
        let (interface, method) = member.rsplit_once('.').unwrap();
        match RUNTIME.block_on(self.connection.call_method(
            Some(NAME),
            PATH,
            Some(interface),
            method,
            arguments,
        )) {
            Ok(reply) => Ok(reply.body().deserialize().unwrap_or_default()),
            Err(zbus::Error::MethodError(name, message, _)) => Err(Refusal {
                name: name.trim_start_matches("io.qvac.Jarvis.Error.").to_owned(),
                message: message.unwrap_or_default(),
            }),
            Err(other) => Err(Refusal {
                name: "Disconnected".to_owned(),
                message: other.to_string(),
            }),
        }
    }

    /// The protocol's signals from now on.
    pub fn signals(&self) -> Signals {
        let rule = format!("type='signal',path='{PATH}'");
        let mut stream = RUNTIME
            .block_on(MessageStream::for_match_rule(
                rule.as_str(),
                &self.connection,
                None,
            ))
            .unwrap();
        let (sender, receiver) = mpsc::channel();
        RUNTIME.spawn(async move {
            while let Some(Ok(signal)) = stream.next().await
                && sender.send(spelled(&signal)).is_ok()
            {}
        });
        Signals(receiver)
    }

    pub(super) fn daemon_process(&self) -> Option<u32> {
        let bus = Some("org.freedesktop.DBus");
        let method = "GetConnectionUnixProcessID";
        let reply = RUNTIME.block_on(self.connection.call_method(
            bus,
            "/org/freedesktop/DBus",
            bus,
            method,
            &NAME,
        ));
        reply.ok().map(|reply| reply.body().deserialize().unwrap())
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        let _ = RUNTIME.block_on(self.connection.clone().close());
    }
}

impl Signals {
    /// The next signal but for Control's `Changed`.
    #[track_caller]
    pub fn next(&self) -> String {
        loop {
            let signal = self.0.recv_timeout(PATIENCE).expect("no signal came");
            if !signal.starts_with("Changed") {
                return signal;
            }
        }
    }
}

fn spelled(signal: &Message) -> String {
    let body = signal.body();
    let arguments = body
        .deserialize::<Structure>()
        .map(Structure::into_fields)
        .unwrap_or_default();
    let arguments = arguments
        .into_iter()
        .map(|argument| format!(" {}", String::try_from(argument).unwrap()));
    std::iter::once(signal.header().member().unwrap().to_string())
        .chain(arguments)
        .collect()
}
