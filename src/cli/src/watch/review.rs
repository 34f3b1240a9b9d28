//! Showing one request, amending it, and answering it.

use std::collections::BTreeMap;

use client::Client;
use protocol::{Amendment, Decision, DescribedRequest, ErrorKind, FileDiff, OpenRequest};

use super::inbox::Inbox;
use super::menu::{self, Choice};
use super::question::{Asked, Question};
use super::queue;
use crate::keyboard::Keyboard;
use crate::output::{BAD, FAINT, GOOD, Line, STRONG, say};
use crate::{Result, diff, editor, requests, words};

/// Past this, the request's first lines have probably scrolled away.
const SCREEN_LINES: usize = 12;

struct Review<'a> {
    request: &'a OpenRequest,
    files: &'a [FileDiff],
    /// By the file's position: the user's text for it, or None where it is left out.
    amended: BTreeMap<usize, Option<String>>,
}

pub async fn hold(
    client: &Client,
    described: DescribedRequest,
    inbox: &mut Inbox,
    keyboard: &mut Keyboard,
) -> Result<Asked<()>> {
    let mut review = Review {
        request: &described.request,
        files: &described.files,
        amended: BTreeMap::new(),
    };
    review.show()?;
    keyboard.forget_typed().await;
    let mut question = Question {
        request: &described.request,
        inbox,
        keyboard,
    };
    let outcome = review.converse(client, &mut question).await;
    if !matches!(outcome, Ok(Asked::Answer(()))) {
        for text in review.amended.values().flatten() {
            editor::rescue(text);
        }
    }
    outcome
}

impl Review<'_> {
    async fn converse(
        &mut self,
        client: &Client,
        question: &mut Question<'_>,
    ) -> Result<Asked<()>> {
        loop {
            let choices = self.choices(question.inbox.waiting() > 0);
            // More requests may come while the menu is on the screen.
            let typeable = self.choices(true);
            say("")?;
            menu::show(&choices, self.request, !self.amended.is_empty())?;
            let choice = match question
                .ask(&menu::prompt(&choices), |typed| {
                    menu::pick(&typeable, typed)
                })
                .await?
            {
                Asked::Answer(choice) => choice,
                Asked::Gone => return Ok(Asked::Gone),
                Asked::InputEnded => return Ok(Asked::InputEnded),
            };
            match choice {
                Choice::Decide(decision) => match self.answer(client, decision).await {
                    Ok(()) => return Ok(Asked::Answer(())),
                    // The request is still open, and the amendment can be mended.
                    Err(problem)
                        if problem.is(ErrorKind::InvalidRequest)
                            || problem.is(ErrorKind::TooLarge) =>
                    {
                        problem.tell()?;
                    }
                    Err(problem) => return problem.tell().map(|()| Asked::Gone),
                },
                Choice::Later => {
                    let id = words::short_id(&self.request.id);
                    return say(format!("Left open. `jarvis-vault approve {id}` allows it."))
                        .map(Asked::Answer);
                }
                Choice::WholeQueue => match queue::answer_all(client, question).await? {
                    Asked::Answer(true) => return Ok(Asked::Answer(())),
                    Asked::Answer(false) => self.show()?,
                    Asked::Gone => return Ok(Asked::Gone),
                    Asked::InputEnded => return Ok(Asked::InputEnded),
                },
                Choice::Stop => match queue::stop(client, self.request).await {
                    // The request has gone with it, and an edited text is still rescued.
                    Ok(()) => return Ok(Asked::Gone),
                    Err(problem) => problem.tell()?,
                },
                Choice::StartOver => {
                    self.amended.clear();
                    self.show()?;
                }
                Choice::Edit | Choice::Skip => match self.which_file(question, choice).await? {
                    Asked::Answer(position) => self.amend(position, choice).await?,
                    Asked::Gone => return Ok(Asked::Gone),
                    Asked::InputEnded => return Ok(Asked::InputEnded),
                },
            }
        }
    }

    fn show(&self) -> Result<()> {
        say("")?;
        requests::introduce(self.request)?;
        let mut lines = 0;
        for (position, file) in self.files.iter().enumerate() {
            let revised = self
                .text_for(position)
                .map(|text| diff::with_other_text(file, text));
            let file = revised.as_ref().unwrap_or(file);
            if self.is_skipped(position) {
                say("")?;
                say(Line::styled(
                    FAINT,
                    format!("left out: {}", file.change.path),
                ))?;
            } else {
                diff::show_all(std::slice::from_ref(file))?;
                lines += 2 + file.diff.lines().count();
            }
        }
        if lines > SCREEN_LINES {
            say("")?;
            requests::introduce(self.request)?;
        }
        Ok(())
    }

    /// An amended request can be allowed only once.
    fn choices(&self, others_wait: bool) -> Vec<Choice> {
        let is_amended = !self.amended.is_empty();
        let mut choices = Vec::new();
        for decision in &self.request.decisions {
            if !is_amended || matches!(decision, Decision::Once | Decision::Deny) {
                choices.push(Choice::Decide(*decision));
            }
        }
        if !self.candidates(Choice::Edit).is_empty() {
            choices.push(Choice::Edit);
        }
        if self.candidates(Choice::Skip).len() > 1 {
            choices.push(Choice::Skip);
        }
        choices.push(if is_amended {
            Choice::StartOver
        } else {
            Choice::Later
        });
        if others_wait && !is_amended {
            choices.push(Choice::WholeQueue);
        }
        choices.push(Choice::Stop);
        choices
    }

    fn candidates(&self, choice: Choice) -> Vec<usize> {
        let fits = |position: &usize| choice == Choice::Skip || self.files[*position].editable;
        (0..self.files.len())
            .filter(|position| !self.is_skipped(*position))
            .filter(fits)
            .collect()
    }

    async fn which_file(
        &self,
        question: &mut Question<'_>,
        choice: Choice,
    ) -> Result<Asked<usize>> {
        let candidates = self.candidates(choice);
        if let [only] = candidates[..] {
            return Ok(Asked::Answer(only));
        }
        for position in &candidates {
            let number = Line::styled(STRONG, format!("{:>3}  ", position + 1));
            say(number.and(diff::headline(&self.files[*position].change)))?;
        }
        let numbered = |typed: &str| {
            typed
                .parse::<usize>()
                .ok()?
                .checked_sub(1)
                .filter(|at| candidates.contains(at))
        };
        question.ask("Which file? ", numbered).await
    }

    async fn amend(&mut self, position: usize, choice: Choice) -> Result<()> {
        let proposed = self.files[position].after.as_deref().unwrap_or_default();
        if choice == Choice::Skip {
            self.amended.insert(position, None);
        } else {
            match editor::revise(self.text_for(position).unwrap_or(proposed)).await {
                Ok(text) if text == proposed => self.amended.remove(&position),
                Ok(text) => self.amended.insert(position, Some(text)),
                Err(problem) => return problem.tell(),
            };
        }
        self.show()
    }

    async fn answer(&self, client: &Client, decision: Decision) -> Result<()> {
        let mut files = Vec::new();
        if decision != Decision::Deny {
            files.extend(self.amended.iter().map(|(position, text)| Amendment {
                path: self.files[*position].change.path.to_string(),
                content: text.clone(),
                skip: text.is_none(),
            }));
        }
        requests::give_answer(client, &self.request.id, decision, files).await?;
        say(match decision {
            Decision::Deny => Line::styled(BAD, "Denied."),
            _ if self.amended.is_empty() => Line::styled(
                GOOD,
                format!("{}.", requests::in_words(decision, self.request)),
            ),
            _ => Line::styled(GOOD, "Allowed once, with your changes."),
        })
    }

    fn text_for(&self, position: usize) -> Option<&str> {
        self.amended.get(&position)?.as_deref()
    }

    fn is_skipped(&self, position: usize) -> bool {
        self.amended.get(&position) == Some(&None)
    }
}
