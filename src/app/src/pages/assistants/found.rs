//! The assistants that are installed on this computer, each with Connect.

use std::rc::Rc;

use client::{Failure, Result};
use connect::{Guarded, Home, McpClient, Renewal, Wanted};
use gtk::gio;

use crate::link::Topic;
use crate::shell::Shell;
use crate::ui::{self, Rows, words};

pub struct Found {
    pub rows: Rows,
    shell: Rc<Shell>,
}

impl Found {
    pub fn new(shell: &Rc<Shell>) -> Rc<Self> {
        Rc::new(Self {
            rows: Rows::compact(tr!("Installed Assistants")),
            shell: shell.clone(),
        })
    }

    pub async fn load(&self) {
        let found = match gio::spawn_blocking(installed).await {
            Ok(Ok(found)) => found,
            Ok(Err(failure)) => return self.rows.fail(&failure),
            Err(_) => return,
        };
        let states: Vec<_> = found.iter().map(|(_, state)| state).enumerate().collect();
        self.rows.show(&states, false, |(position, state)| {
            self.row(found[*position].0, state)
        });
        self.rows.when_blank(tr!(
            "None was found. Claude Code, Codex, Gemini CLI, Cursor and VS Code show here \
            once they are installed."
        ));
    }

    fn row(&self, client: McpClient, state: &State) -> adw::ActionRow {
        match state {
            Ok(Some(assistant)) => {
                let connected = tr!(
                    "Connected as {name}. Restart it if it is running.",
                    name = words::profile(assistant)
                );
                let sentences: Vec<&str> =
                    [Some(&*connected), client.advice(), client.gap_in_rules()]
                        .into_iter()
                        .flatten()
                        .collect();
                let row = ui::row(client.title(), &sentences.join(" "));
                ui::button_row(row, tr!("Disconnect"), &self.shell, async move |shell| {
                    disconnect(shell, client).await
                })
            }
            Ok(None) => {
                let row = ui::row(client.title(), tr!("Not connected"));
                ui::button_row(row, tr!("Connect"), &self.shell, async move |shell| {
                    connect(shell, client).await
                })
            }
            Err(cause) => ui::row(client.title(), cause),
        }
    }
}

/// The assistant that a client is connected as, or why its settings can't be read.
type State = std::result::Result<Option<String>, String>;

fn installed() -> Result<Vec<(McpClient, State)>> {
    let home = Home::find().map_err(Failure::Refused)?;
    let state = |client: McpClient| match client.connection(&home) {
        Ok(connection) => Ok(connection.map(|connection| connection.assistant)),
        Err(error) => Err(ui::errors::describe(&error)),
    };
    Ok(McpClient::ALL
        .into_iter()
        .filter(|client| client.is_installed(&home))
        .map(|client| (client, state(client)))
        .collect())
}

async fn connect(shell: &Shell, client: McpClient) {
    let reply = shell.call(move |daemon| async move {
        let home = Home::find().map_err(Failure::Refused)?;
        let guarded = Some(Guarded::ask(&daemon).await?);
        let bus_name = daemon.session.inner().destination().as_str();
        let wanted = Wanted {
            client,
            assistant: client.name(),
            bus_name,
            guarded,
        };
        connect::connect(&daemon, &home, &wanted, Default::default()).await?;
        client.loss(&home).map_err(Failure::Refused)
    });
    let loss = shell
        .checked(tr!("Could Not Connect"), reply.await)
        .flatten();
    shell.changed(Topic::Assistants);
    if let Some(loss) = loss {
        shell.dialog(client.title(), &loss).tell();
    }
}

/// For after the settings have changed, as they do when a vault comes, goes or moves.
pub async fn renew_rules(shell: Rc<Shell>) {
    let reply = shell.call(move |daemon| async move {
        let home = Home::find().map_err(Failure::Refused)?;
        Ok(connect::renew_rules(&daemon, &home).await)
    });
    for Renewal { client, outcome } in reply.await.unwrap_or_default() {
        if outcome.is_err() {
            shell.toast(&tr!(
                "The deny rules of {name} may be outdated",
                name = client.title()
            ));
        }
    }
}

async fn disconnect(shell: &Shell, client: McpClient) {
    let reply = shell.call(move |_| async move {
        Home::find()
            .and_then(|home| connect::disconnect(&home, client))
            .map(drop)
            .map_err(Failure::Refused)
    });
    shell.checked(tr!("Could Not Disconnect"), reply.await);
    shell.changed(Topic::Assistants);
}
