//! The runs that the model has begun. Without one, a change goes to the daemon's task.

use client::{Assistant, Result};
use protocol::RunBegun;
use protocol::calls::EndRun;
use serde_json::Value;
use tokio::sync::Mutex;

use crate::request::Request;

struct Run {
    id: String,
    /// The id that the model was told, which `id` leaves behind when the run is renewed.
    first_id: String,
    vault: Option<String>,
    /// The model's `begin_run` calls that set its limits, outermost first.
    limits: Vec<Request>,
}

impl Run {
    fn has_id(&self, id: &str) -> bool {
        self.id == id || self.first_id == id
    }
}

/// Oldest first.
#[derive(Default)]
pub struct Runs(Mutex<Vec<Run>>);

impl Runs {
    /// The newest run in the request's vault, which takes a change that names no run.
    pub async fn current(&self, daemon: &Assistant, request: &Request) -> Result<Option<String>> {
        if self.0.lock().await.is_empty() {
            return Ok(None);
        }
        let vault = vault_of(daemon, request).await?;
        let runs = self.0.lock().await;
        let newest = runs.iter().rfind(|run| run.vault == vault);
        Ok(newest.map(|run| run.id.clone()))
    }

    /// `begun` is the reply to `request`. A run that is begun within another run has the vault and
    /// the limits of the outer run.
    pub async fn add(
        &self,
        mut request: Request,
        mut vault: Option<String>,
        begun: &str,
    ) -> Result<()> {
        let id = client::decode::<RunBegun>(begun)?.run;
        let mut runs = self.0.lock().await;
        let mut limits = Vec::new();
        let outer = runs.iter().find(|run| request.text("run") == Some(&run.id));
        if let Some(outer) = outer {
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

    /// Begins a run again that the daemon has lost, by a restart or after an idle hour. It keeps
    /// its limits, since only `end_run` may lift them.
    pub async fn renew(&self, daemon: &Assistant, id: &str) -> Result<()> {
        let mut runs = self.0.lock().await;
        let Some(run) = runs.iter_mut().find(|run| run.id == id) else {
            return Ok(());
        };
        let mut innermost: Option<String> = None;
        for request in &run.limits {
            let outer = innermost.as_deref().or(request.text("run"));
            let beginning = request.clone().with("run", outer);
            let inner: RunBegun = client::decode(&daemon.act(&beginning.to_string()).await?)?;
            if let Some(outer) = innermost.replace(inner.run) {
                daemon.send(EndRun { run: outer }).await?;
            }
        }
        if let Some(renewed) = innermost {
            run.id = renewed;
        }
        Ok(())
    }

    /// The id that the daemon now knows the run by.
    pub async fn present_id(&self, id: &str) -> String {
        let runs = self.0.lock().await;
        match runs.iter().find(|run| run.has_id(id)) {
            Some(run) => run.id.clone(),
            None => id.to_owned(),
        }
    }

    pub async fn forget(&self, id: &str) {
        self.0.lock().await.retain(|run| !run.has_id(id));
    }

    pub async fn ids(&self) -> Vec<String> {
        let runs = self.0.lock().await;
        runs.iter().map(|run| run.id.clone()).collect()
    }
}

/// The user may change at any time which vault is used when a call names none.
pub async fn vault_of(daemon: &Assistant, request: &Request) -> Result<Option<String>> {
    if let Some(named) = request.text("vault") {
        return Ok(Some(named.to_owned()));
    }
    let status = daemon.runtime_status().await?;
    Ok(status.obsidian.vaults.into_iter().next())
}
