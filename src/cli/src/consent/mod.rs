//! Answering requests, and the permissions that outlast them.

mod permissions;
mod stopping;

use clap::Subcommand;
use clap::builder::{BoolishValueParser, PossibleValuesParser, TypedValueParser};
use protocol::{Decision, Mode};

use super::examples::examples;
use super::{Context, Result, requests, watch};

const REACHES: [&str; 6] = ["once", "run", "session", "here", "folder", "always"];

#[derive(Subcommand)]
pub enum Command {
    /// Show each request as it comes, with its diff, and take your answer
    ///
    /// You can allow it once or for longer, deny it, edit the text in $EDITOR first, or leave files
    /// out. `all` answers the whole queue, and `stop` stops the assistant.
    ///
    /// On a terminal, keys pressed before the question appears are dropped. From a pipe, each
    /// line answers the next request, and the end of the input ends the command.
    Watch,
    /// List the requests that wait for you, or show one with its diff
    Requests {
        /// The request to show in full
        id: Option<String>,
    },
    /// Allow a request
    #[command(after_help = examples("approve 3f9c21ab
        approve 3f9c21ab --for always
        approve 3f9c21ab --skip b.md"))]
    Approve {
        /// Its id as `requests` shows it
        id: String,
        /// How far the yes reaches: this request, the assistant's task, its connection, these
        /// notes, their folder, or for good
        #[arg(long = "for", value_name = "REACH", default_value = "once")]
        #[arg(value_parser = one_of::<Decision>(REACHES))]
        reach: Decision,
        /// Leave this file out; may be repeated
        #[arg(long, value_name = "PATH", conflicts_with = "reach")]
        skip: Vec<String>,
    },
    /// Refuse a request
    Deny {
        /// Its id as `requests` shows it
        #[arg(required_unless_present = "all")]
        id: Option<String>,
        /// Refuse every open request
        #[arg(long, conflicts_with = "id")]
        all: bool,
    },
    /// Stop an assistant, or all of them, until you resume
    ///
    /// Its open requests are denied, its runs end with their grants, and its calls are refused,
    /// also after a restart. What it has changed stays, and can be undone.
    #[command(after_help = examples("stop\nstop claude"))]
    Stop {
        /// As `assistants` shows it [default: all]
        assistant: Option<String>,
    },
    /// Let a stopped assistant, or all of them, work again
    Resume {
        /// As `assistants` shows it [default: all]
        assistant: Option<String>,
    },
    /// List what assistants may do without asking
    Grants,
    /// Take a grant back, at once
    Revoke {
        /// Its id as `grants` shows it
        id: String,
    },
    /// Let an assistant run one of its commands outside the vault
    Enroll {
        /// The command's id, as the assistant names it
        command: String,
        /// The assistant that may run it [default: default]
        #[arg(long = "as", value_name = "NAME")]
        assistant: Option<String>,
    },
    /// Take every grant back, so that each change asks again
    Reset,
    /// Show or set the mode: ask, plan or agent
    ///
    /// In ask, assistants only read. In plan, they may also write a plan. In agent, they may ask
    /// for any change.
    Mode {
        /// The new mode
        #[arg(value_parser = one_of::<Mode>(["ask", "plan", "agent"]))]
        mode: Option<Mode>,
    },
    /// Show or set whether every change asks, whatever was granted
    Paranoid {
        /// on or off
        #[arg(value_parser = BoolishValueParser::new())]
        #[arg(value_name = "on|off", hide_possible_values = true)]
        switch: Option<bool>,
    },
}

impl Command {
    pub async fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Watch => watch::run(context).await,
            Self::Requests { id: None } => requests::list(context).await,
            Self::Requests { id: Some(id) } => requests::show(context, &id).await,
            Self::Approve { id, reach, skip } => requests::answer(context, &id, reach, skip).await,
            Self::Deny { id: Some(id), .. } => {
                requests::answer(context, &id, Decision::Deny, Vec::new()).await
            }
            Self::Deny { id: None, .. } => requests::deny_all(context).await,
            Self::Stop { assistant } => stopping::stop(context, assistant).await,
            Self::Resume { assistant } => stopping::resume(context, assistant).await,
            Self::Grants => permissions::list(context).await,
            Self::Revoke { id } => permissions::revoke(context, &id).await,
            Self::Enroll { command, assistant } => {
                permissions::enroll(context, &command, assistant).await
            }
            Self::Reset => permissions::reset(context).await,
            Self::Mode { mode } => permissions::mode(context, mode).await,
            Self::Paranoid { switch } => permissions::paranoid(context, switch).await,
        }
    }
}

fn one_of<T>(names: impl IntoIterator<Item = &'static str>) -> impl TypedValueParser<Value = T>
where
    T: std::str::FromStr<Err = strum::ParseError> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse::<T>())
}
