//! `doctor`: goes from the bus to the vault, and names each fault with its remedy.

mod clients;
mod daemon;
mod desktop;
mod hidden;
mod start;
mod voice;

use std::fmt::Display;
use std::time::Duration;

use serde::Serialize;

use crate::output::{BAD, CAUTION, GOOD, Line, STRONG, say};
use crate::{Context, Exit, Problem, Result};

/// The checks wait as long as other D-Bus clients wait for a reply.
const PATIENCE: Duration = Duration::from_secs(25);
const INSTALL: &str = "jarvis-vault install";
const SEE_JOURNAL: &str = "The reason is in: journalctl --user -e -u jarvis-vault";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
enum Level {
    Ok,
    /// The main job works, but something around it doesn't.
    Warning,
    Fault,
}

#[derive(Serialize)]
struct Finding {
    check: &'static str,
    level: Level,
    found: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    remedy: Option<String>,
}

#[derive(Clone, Copy)]
struct Check(&'static str);

impl Check {
    fn ok(self, found: impl Display) -> Finding {
        Finding {
            check: self.0,
            level: Level::Ok,
            found: found.to_string(),
            remedy: None,
        }
    }

    fn warning(self, found: impl Display, remedy: impl Display) -> Finding {
        Finding {
            level: Level::Warning,
            remedy: Some(remedy.to_string()),
            ..self.ok(found)
        }
    }

    fn fault(self, found: impl Display, remedy: impl Display) -> Finding {
        Finding {
            level: Level::Fault,
            ..self.warning(found, remedy)
        }
    }
}

#[derive(Serialize)]
struct Report {
    ok: bool,
    findings: Vec<Finding>,
}

pub async fn run(context: &Context) -> Result<()> {
    let mut findings = Vec::new();
    match tokio::time::timeout(PATIENCE, examine(context, &mut findings)).await {
        Ok(examined) => examined?,
        Err(_) => findings.push(daemon::silent()),
    }
    findings.push(desktop::sandbox());

    let report = Report {
        ok: findings.iter().all(|finding| finding.level != Level::Fault),
        findings,
    };
    context.show(&report, |report| report.findings.iter().try_for_each(show))?;
    if report.ok {
        Ok(())
    } else {
        Err(Problem::Reported(Exit::Failed))
    }
}

async fn examine(context: &Context, findings: &mut Vec<Finding>) -> Result<()> {
    let Ok(client) = context.client().await else {
        findings.push(start::no_bus());
        return Ok(());
    };
    let bus = client.session.inner().connection();
    findings.push(start::activation(bus, &context.bus_name).await?);
    if let Some(settings) = daemon::examine(client, &context.bus_name, findings).await? {
        findings.extend(hidden::examine(context).await);
        findings.extend(desktop::answering(bus, &settings).await?);
        findings.extend(clients::examine(client).await);
        findings.extend(voice::examine(client).await);
    }
    Ok(())
}

fn show(finding: &Finding) -> Result<()> {
    let style = match finding.level {
        Level::Ok => GOOD,
        Level::Warning => CAUTION,
        Level::Fault => BAD,
    };
    let level = Line::styled(style, format!("{:9}", finding.level));
    let found = format!("{:15}{}", finding.check, finding.found);
    say(level.and(found))?;
    if let Some(remedy) = &finding.remedy {
        say(Line::from(format!("{:24}", "")).and_styled(STRONG, remedy))?;
    }
    Ok(())
}
