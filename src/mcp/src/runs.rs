//! The runs that hold a connection's changes: one for each vault, or those that the model begins.

use client::{Assistant, Request, Result};
use protocol::{RunBegun, text};
use serde_json::Value;
use tokio::sync::Mutex;

const CLIENT_NAME_CHARS: usize = 80;

struct Run {
    id: String,
    /// The id that the model was told, which `id` leaves behind when the run is renewed.
    first_id: String,
    vault: Option<String>,
    /// The model's `begin_run` calls that set its limits, outermost first. The bridge's own run has
    /// none.
    limits: Vec<Request>,
}

impl Run {
    fn has_id(&self, id: &str) -> bool {
        self.id == id || self.first_id == id
    }
}

/// The run of a change that names none.
pub struct Current {
    /// `None` where the daemon won't begin one. The call itself then says why, or goes ahead as a run of its own.
    pub id: Option<String>,
    pub is_new: bool,
}

/// Oldest first. A change that names no run goes to the last of its vault.
#[derive(Default)]
pub struct Runs(Mutex<Vec<Run>>);

impl Runs {
    pub async fn current(
        &self,
        daemon: &Assistant,
        vault: Option<&str>,
        client: Option<&str>,
    ) -> Current {
        let mut runs = self.0.lock().await;
        if let Some(run) = runs.iter().rfind(|run| run.vault.as_deref() == vault) {
            return Current {
                id: Some(run.id.clone()),
                is_new: false,
            };
        }
        let title = format!(
            "MCP client {}",
            text::shorten(client.unwrap_or("with no name"), CLIENT_NAME_CHARS)
        );
        let id = begin(
            daemon,
            &Request::new("begin_run")
                .with("title", title)
                .with("vault", vault),
        )
        .await
        .ok();
        if let Some(id) = &id {
            let vault = vault.map(str::to_owned);
            runs.push(Run {
                id: id.clone(),
                first_id: id.clone(),
                vault,
                limits: Vec::new(),
            });
        }
        Current { id, is_new: true }
    }

    /// `begun` is the reply to the model's own `request`. A run begun within another has that one's vault and limits.
    pub async fn add(
        &self,
        mut request: Request,
        mut vault: Option<String>,
        begun: &str,
    ) -> Result<()> {
        let id = client::decode::<RunBegun>(begun)?.run;
        let mut runs = self.0.lock().await;
        let mut limits = Vec::new();
        if let Some(outer) = runs
            .iter()
            .find(|run| Some(&*run.id) == request.text("run"))
        {
            vault.clone_from(&outer.vault);
            limits.clone_from(&outer.limits);
            request.set("run", Value::Null);
        }
        limits.push(request.with("requestId", Value::Null).with("vault", &vault));
        runs.push(Run {
            first_id: id.clone(),
            id,
            vault,
            limits,
        });
        Ok(())
    }

    /// For a run that the daemon has lost, by a restart or after an idle hour. One that the model
    /// began is begun again with its limits, since only `end_run` may lift them.
    pub async fn renew(&self, daemon: &Assistant, id: &str) -> Result<()> {
        let mut runs = self.0.lock().await;
        let Some(position) = runs.iter().position(|run| run.id == id) else {
            return Ok(());
        };
        let mut innermost: Option<String> = None;
        for request in &runs[position].limits {
            let outer = innermost.as_deref().or(request.text("run"));
            let inner = begin(daemon, &request.clone().with("run", outer)).await?;
            if let Some(outer) = innermost.replace(inner) {
                daemon
                    .act(&Request::new("end_run").with("run", outer).to_string())
                    .await?;
            }
        }
        match innermost {
            Some(renewed) => runs[position].id = renewed,
            None => drop(runs.remove(position)),
        }
        Ok(())
    }

    /// The id that the daemon now knows the run by.
    pub async fn present_id(&self, id: &str) -> String {
        let runs = self.0.lock().await;
        runs.iter()
            .find(|run| run.has_id(id))
            .map_or(id, |run| &run.id)
            .to_owned()
    }

    pub async fn forget(&self, id: &str) {
        self.0.lock().await.retain(|run| !run.has_id(id));
    }

    pub async fn ids(&self) -> Vec<String> {
        self.0
            .lock()
            .await
            .iter()
            .map(|run| run.id.clone())
            .collect()
    }
}

async fn begin(daemon: &Assistant, request: &Request) -> Result<String> {
    Ok(client::decode::<RunBegun>(&daemon.act(&request.to_string()).await?)?.run)
}

/// The user may change at any time which vault is used when a call names none.
pub async fn vault_of(daemon: &Assistant, request: &Request) -> Result<Option<String>> {
    match request.text("vault") {
        Some(named) => Ok(Some(named.to_owned())),
        None => Ok(daemon
            .runtime_status()
            .await?
            .obsidian
            .vaults
            .into_iter()
            .next()),
    }
}
