//! Makes every connection through the proxy one assistant, before anything runs inside.

use std::path::Path;
use std::process::Stdio;

use protocol::ErrorKind;
use protocol::calls::Confine;
use serde_json::Value;
use tokio::process::Command;
use zbus::fdo::DBusProxy;

use super::proxy::Proxy;
use super::{PACING_VALUE, PACING_VARIABLE};
use crate::setup::programs;
use crate::{Context, Problem, Result};

pub async fn confine(context: &Context, proxy: &Proxy, assistant: &str) -> Result<()> {
    let refusal = |why: &str| {
        Problem::new(
            ErrorKind::Forbidden,
            format!("there can be no sandbox: {why}."),
        )
    };
    if own_process_on_the_bus(context).await? != std::process::id() {
        return Err(refusal(
            "this runs in another process namespace than the bus, \
             so the daemon can't tell its calls",
        ));
    }
    let call = Confine {
        process: proxy.process_id(),
        assistant: Some(assistant.to_owned()),
    };
    context.send(call).await?;
    if assistant_behind(context, proxy).await?.as_deref() != Some(assistant) {
        return Err(refusal(&format!(
            "the daemon doesn't take its calls for those of \"{assistant}\""
        )));
    }
    Ok(())
}

async fn own_process_on_the_bus(context: &Context) -> Result<u32> {
    let bus = context.client().await?.session.inner().connection();
    let me = bus
        .unique_name()
        .ok_or_else(|| Problem::Unreachable("the bus gave this program no name".into()))?;
    let process = DBusProxy::new(bus)
        .await?
        .get_connection_unix_process_id(me.into())
        .await;
    Ok(process.map_err(zbus::Error::from)?)
}

/// Asks in a child, since only a program that starts with [`PACING_VARIABLE`] gets through
/// the proxy.
async fn assistant_behind(context: &Context, proxy: &Proxy) -> Result<Option<String>> {
    let mut call = Command::new(programs::this_program()?);
    call.args([
        "--bus-name",
        &context.bus_name,
        "call",
        r#"{"action": "status"}"#,
    ])
    .env(PACING_VARIABLE, PACING_VALUE);
    // By a relative path, since an address can't hold every character that a folder's name can.
    let folder = proxy.socket.parent();
    let socket = proxy.socket.file_name().unwrap_or_default();
    call.current_dir(folder.unwrap_or(Path::new("/")));
    call.env(
        "DBUS_SESSION_BUS_ADDRESS",
        format!("unix:path={}", socket.display()),
    );
    let child = call.stdin(Stdio::null()).stdout(Stdio::piped()).spawn();
    let failed = |cause| Problem::io("call through the proxy", cause);
    let output = child
        .map_err(failed)?
        .wait_with_output()
        .await
        .map_err(failed)?;
    let status: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
    Ok(status["assistant"].as_str().map(str::to_owned))
}
