//! What can be typed in answer to a request.

use client::words::{asker_name, longer_answer};
use itertools::Itertools;
use protocol::{Decision, OpenRequest};

use crate::Result;
use crate::output::{Line, STRONG, say};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Choice {
    Decide(Decision),
    Edit,
    Skip,
    StartOver,
    Later,
    WholeQueue,
    Stop,
}

impl Choice {
    /// The two that reach beyond this request have no key, and must be typed out.
    fn key(self) -> Option<&'static str> {
        Some(match self {
            Self::Decide(Decision::Once) => "y",
            Self::Decide(Decision::Run) => "r",
            Self::Decide(Decision::Session) => "s",
            Self::Decide(Decision::Here) => "h",
            Self::Decide(Decision::Folder) => "f",
            Self::Decide(Decision::Always) => "a",
            Self::Decide(Decision::Deny) => "n",
            Self::Edit => "e",
            Self::Skip => "k",
            Self::StartOver => "u",
            Self::Later => "l",
            Self::WholeQueue | Self::Stop => return None,
        })
    }

    fn name(self) -> String {
        match self {
            Self::Decide(decision) => decision.to_string(),
            Self::Edit => "edit".to_owned(),
            Self::Skip => "skip".to_owned(),
            Self::StartOver => "undo".to_owned(),
            Self::Later => "later".to_owned(),
            Self::WholeQueue => "all".to_owned(),
            Self::Stop => "stop".to_owned(),
        }
    }

    fn is_spelled(self, typed: &str) -> bool {
        let others: &[&str] = match self {
            Self::Decide(Decision::Once) => &["yes", "o"],
            Self::Decide(Decision::Deny) => &["no", "d"],
            _ => &[],
        };
        self.key() == Some(typed) || self.name() == typed || others.contains(&typed)
    }

    fn meaning(self, request: &OpenRequest, is_amended: bool) -> String {
        match self {
            Self::Decide(Decision::Once) if is_amended => "Allow it with your changes".to_owned(),
            Self::Decide(Decision::Deny) => "Refuse it".to_owned(),
            Self::Decide(decision) => match longer_answer(decision, request) {
                Some(answer) => format!("{}: {}", answer.title, answer.reach),
                None => "Allow this request".to_owned(),
            },
            Self::Edit => "Change the text in your editor first".to_owned(),
            Self::Skip => "Leave a file out".to_owned(),
            Self::StartOver => "Drop your changes".to_owned(),
            Self::Later => "Leave it open".to_owned(),
            Self::WholeQueue => "List all that wait, and answer them at once".to_owned(),
            Self::Stop => format!(
                "Refuse all that {} asks until you resume it",
                asker_name(request)
            ),
        }
    }
}

pub fn show(choices: &[Choice], request: &OpenRequest, is_amended: bool) -> Result<()> {
    for choice in choices {
        let key = Line::styled(STRONG, format!("  {}", choice.key().unwrap_or(" ")));
        let meaning = choice.meaning(request, is_amended);
        say(key.and(format!("  {:8} {meaning}", choice.name())))?;
    }
    Ok(())
}

pub fn prompt(choices: &[Choice]) -> String {
    let keys = choices.iter().filter_map(|choice| choice.key()).join("/");
    format!("Your answer [{keys}]: ")
}

pub fn pick(choices: &[Choice], typed: &str) -> Option<Choice> {
    choices
        .iter()
        .copied()
        .find(|choice| choice.is_spelled(typed))
}
