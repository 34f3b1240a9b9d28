//! The answers that reach beyond one request: to the whole queue, and Stop.

use client::Client;
use client::words::asker_name;
use protocol::calls::Stop;
use protocol::{Decision, ErrorKind, OpenRequest};

use super::question::{Asked, Question};
use crate::output::{BAD, GOOD, Line, say};
use crate::{Result, requests, words};

/// Answers just the requests that it has listed. Gives false if the user goes back instead.
pub async fn answer_all(client: &Client, question: &mut Question<'_>) -> Result<Asked<bool>> {
    let open = client.open_requests().await?;
    say("")?;
    for request in &open {
        requests::introduce(request)?;
    }
    question.keyboard.forget_typed().await;
    let count = open.len();
    let prompt = format!("Allow all {count} once, deny them all, or go back [y/n/b]: ");
    let understand = |typed: &str| match typed {
        "y" | "yes" => Some(Some(Decision::Once)),
        "n" | "no" => Some(Some(Decision::Deny)),
        "b" | "back" => Some(None),
        _ => None,
    };
    let decision = match question.ask(&prompt, understand).await? {
        Asked::Answer(Some(decision)) => decision,
        Asked::Answer(None) => return Ok(Asked::Answer(false)),
        Asked::Gone => return Ok(Asked::Gone),
        Asked::InputEnded => return Ok(Asked::InputEnded),
    };

    let mut answered = 0;
    for request in &open {
        match requests::give_answer(client, &request.id, decision, Vec::new()).await {
            Ok(_) => answered += 1,
            Err(problem) => {
                let outcome = if problem.is(ErrorKind::NotFound) {
                    "Gone"
                } else {
                    "Failed"
                };
                say(Line::styled(BAD, format!("{outcome}: ")).and(&request.summary))?;
                problem.tell()?;
            }
        }
    }
    let answered = words::count(answered, "request");
    say(match decision {
        Decision::Deny => Line::styled(BAD, format!("Denied {answered}.")),
        _ => Line::styled(GOOD, format!("Allowed {answered}.")),
    })?;
    Ok(Asked::Answer(true))
}

pub async fn stop(client: &Client, request: &OpenRequest) -> Result<()> {
    let assistant = &request.assistant;
    client
        .send(Stop {
            assistant: Some(assistant.clone()),
        })
        .await?;
    let stopped = Line::styled(BAD, format!("{} is stopped.", asker_name(request)));
    say(stopped.and(format!(" `jarvis-vault resume {assistant}` lets it go on.")))
}
