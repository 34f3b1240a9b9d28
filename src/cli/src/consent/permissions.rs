//! The commands that list, give and take back permissions.

use protocol::calls::{Enroll, ListGrants, ResetPermissions, Revoke};
use protocol::{Decision, GrantEntry, Mode};
use serde_json::json;

use crate::output::{FAINT, Line, NAME, STRONG, say};
use crate::{Context, Result, settings, words};

pub async fn list(context: &Context) -> Result<()> {
    let mut all = context.send(ListGrants {}).await?;
    if context.vault.is_some() {
        all.grants
            .retain(|grant| grant.vault.is_none() || grant.vault == context.vault);
    }
    let width = all
        .grants
        .iter()
        .map(|grant| grant.id.len())
        .max()
        .unwrap_or_default();
    context.show_each(
        &all,
        &all.grants,
        "Nothing is granted: every change asks.",
        |grant| {
            let id = Line::styled(NAME, format!("{:width$}  ", grant.id));
            say(id.and(in_words(grant)))?;
            let origin = format!(
                "{:width$}  {}, from {}",
                "",
                words::minute(grant.granted_at),
                grant.origin
            );
            say(Line::styled(FAINT, origin))
        },
    )
}

fn in_words(grant: &GrantEntry) -> Line {
    let reach = match grant.scope {
        Decision::Run => "until the run ends",
        Decision::Session => "until the assistant disconnects",
        _ => "until you revoke it",
    };
    let mut holder = grant.assistant.clone();
    if let Some(vault) = &grant.vault {
        holder += &format!(" in {vault}");
    }
    let mut allowed = grant.effect.clone();
    if let Some(subject) = &grant.subject {
        allowed += &format!(" {subject}");
    }
    if grant.scope == Decision::Folder && !allowed.ends_with('/') {
        allowed.push('/');
    }
    let mut line = Line::from(format!("{holder}: ")).and_styled(STRONG, allowed);
    if grant.only_adds {
        line = line.and(", only new notes and appends");
    }
    line.and(format!(", {reach}"))
}

pub async fn revoke(context: &Context, typed: &str) -> Result<()> {
    let all = context.send(ListGrants {}).await?;
    let known_ids = all.grants.iter().map(|grant| grant.id.as_str());
    let id = words::complete_id(typed, known_ids, "grant", "grants")?;
    let grant = all.grants.iter().find(|grant| grant.id == id);
    let revoked = grant.map(in_words).unwrap_or_default();
    let reply = context.send(Revoke { id }).await?;
    context.show(&reply, |_| say(Line::from("Revoked: ").and(revoked)))
}

pub async fn enroll(context: &Context, command: &str, assistant: Option<String>) -> Result<()> {
    let call = Enroll {
        assistant,
        ..Enroll::new(command)
    };
    let grant = context.send(call).await?;
    context.show(&grant, |grant| {
        say(format!(
            "The assistant {} may now run \"{command}\". `jarvis-vault grants` lists it.",
            grant.assistant
        ))
    })
}

pub async fn reset(context: &Context) -> Result<()> {
    let reply = context.send(ResetPermissions {}).await?;
    context.show(&reply, |_| {
        say("Every grant is taken back: each change asks again.")
    })
}

pub async fn mode(context: &Context, new: Option<Mode>) -> Result<()> {
    let current = settings::change_or_get(context, "obsidianMode", new).await?;
    let mode = current.mode;
    let meaning = match mode {
        Mode::Ask => "assistants only read",
        Mode::Plan => "assistants read, and may write a plan",
        Mode::Agent => "assistants read, and may ask for any change",
    };
    context.show(&json!({"mode": mode}), |_| {
        say(Line::styled(STRONG, mode).and(format!(": {meaning}")))
    })
}

pub async fn paranoid(context: &Context, new: Option<bool>) -> Result<()> {
    let current = settings::change_or_get(context, "obsidianAlwaysAsk", new).await?;
    let on = current.always_ask;
    let meaning = if on {
        "every change asks, whatever was granted"
    } else {
        "what you granted doesn't ask"
    };
    let line = Line::styled(STRONG, words::on_or_off(on)).and(format!(": {meaning}"));
    context.show(&json!({"paranoid": on}), |_| say(line))
}
