//! Which notifications there should be. No I/O.

use std::collections::{HashMap, HashSet, VecDeque};
use std::time::{Duration, Instant};

use protocol::{DEFAULT_ASSISTANT, OpenRequest};

use super::notice::{Abilities, Notice};
use super::requests::{self, Single};
use super::unasked::{Batch, Report};

/// GNOME keeps three notifications a source, and drops the oldest for a fourth.
const MOST_SHOWN: usize = 3;
/// With more requests than these, one notification stands for the whole queue.
const SHOWN_SINGLY: usize = 2;
const MOST_ASIDES: usize = 16;
/// A server that lets every notification expire must not make one come back for ever.
const MOST_RETURNS: usize = 3;
/// A request that comes this soon after another of its caller is taken for the same task.
const TASK_PAUSE: Duration = Duration::from_secs(120);

/// What a notification is about. A click acts on just that, however much has happened since.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Topic {
    Request(String),
    Queue(Vec<String>),
    Changes(Batch),
    /// Something that needs no answer, by its number.
    Mention(u64),
}

#[derive(Default)]
pub struct Board {
    requests: HashMap<String, Known>,
    /// When each task last had a request open.
    tasks: HashMap<String, Instant>,
    /// The queue when the user closed its notification. A newcomer brings it back.
    dismissed_queue: HashSet<String>,
    /// Oldest first.
    asides: VecDeque<Aside>,
    /// The reports that have left the screen last. A click may bring one back.
    past_reports: VecDeque<Report>,
    mentions: u64,
    remarks: HashMap<Topic, String>,
    returns: HashMap<Topic, usize>,
}

/// An open request.
struct Known {
    task: String,
    is_follow_up: bool,
    /// The user has closed its notification, or pressed a button there.
    is_dismissed: bool,
}

/// A notification that is about no request.
struct Aside {
    topic: Topic,
    content: Content,
    was_shown: bool,
}

enum Content {
    Report(Report),
    Mention(Notice),
}

impl Board {
    /// `open` has the oldest first.
    pub fn arrange(&mut self, open: &[OpenRequest], abilities: Abilities) -> Vec<(Topic, Notice)> {
        self.take_in(open);
        let mut notices = self.request_notices(open, abilities);
        let room = MOST_SHOWN - notices.len();
        while self.asides.len() > room && self.asides[0].was_shown {
            self.dismiss(&self.asides[0].topic.clone());
        }
        for aside in self.asides.iter_mut().take(room) {
            aside.was_shown = true;
            let remark = self.remarks.get(&aside.topic).map(String::as_str);
            let notice = match &aside.content {
                Content::Report(report) => report.notice(remark, abilities),
                Content::Mention(notice) => notice.clone(),
            };
            notices.push((aside.topic.clone(), notice));
        }
        let is_shown = |topic: &Topic| notices.iter().any(|(shown, _)| shown == topic);
        self.remarks.retain(|topic, _| is_shown(topic));
        self.returns.retain(|topic, _| is_shown(topic));
        notices
    }

    pub fn has_asides(&self) -> bool {
        !self.asides.is_empty()
    }

    pub fn report(&mut self, report: Report) {
        self.add_aside(
            Topic::Changes(report.batch.clone()),
            Content::Report(report),
        );
    }

    pub fn mention(&mut self, notice: Notice) {
        self.mentions += 1;
        self.add_aside(Topic::Mention(self.mentions), Content::Mention(notice));
    }

    /// Shows the report again, so that its changes can still be undone.
    pub fn note_stop(&mut self, batch: Batch) {
        let report = self.past_report(batch);
        self.report(Report {
            is_stopped: true,
            ..report
        });
    }

    pub fn dismiss(&mut self, topic: &Topic) {
        match topic {
            Topic::Request(id) => self.set_dismissed(id, true),
            Topic::Queue(ids) => self.dismissed_queue = ids.iter().cloned().collect(),
            Topic::Changes(_) | Topic::Mention(_) => {
                let position = self.asides.iter().position(|aside| aside.topic == *topic);
                let aside = position.and_then(|position| self.asides.remove(position));
                if let Some(Aside {
                    content: Content::Report(report),
                    ..
                }) = aside
                {
                    self.past_reports.push_front(report);
                    self.past_reports.truncate(MOST_ASIDES);
                }
            }
        }
    }

    /// The server has closed it, and the user may never have seen it. A request shows again.
    pub fn note_lost(&mut self, topic: &Topic) {
        let returns = self.returns.entry(topic.clone()).or_default();
        *returns += 1;
        let is_request = matches!(topic, Topic::Request(_) | Topic::Queue(_));
        if !is_request || *returns > MOST_RETURNS {
            self.dismiss(topic);
        }
    }

    /// Keeps a request off the screen while its answer is on the way. After a no, the task's next
    /// request is again one to allow once.
    pub fn note_answer(&mut self, id: &str, is_denied: bool) {
        self.set_dismissed(id, true);
        if is_denied && let Some(known) = self.requests.get_mut(id) {
            self.tasks.remove(&std::mem::take(&mut known.task));
        }
    }

    /// Shows it again, to say why its button did nothing.
    pub fn bring_back(&mut self, topic: Topic, remark: String) {
        match &topic {
            Topic::Request(id) => self.set_dismissed(id, false),
            Topic::Queue(ids) => {
                self.dismissed_queue.clear();
                for id in ids {
                    self.set_dismissed(id, false);
                }
            }
            Topic::Changes(batch) => self.report(self.past_report(batch.clone())),
            Topic::Mention(_) => {}
        }
        self.remarks.insert(topic, remark);
    }

    fn set_dismissed(&mut self, id: &str, is_dismissed: bool) {
        if let Some(known) = self.requests.get_mut(id) {
            known.is_dismissed = is_dismissed;
        }
    }

    fn past_report(&self, batch: Batch) -> Report {
        let past = self
            .past_reports
            .iter()
            .find(|report| report.batch == batch);
        past.cloned().unwrap_or(Report {
            batch,
            described: None,
            is_stopped: false,
        })
    }

    fn add_aside(&mut self, topic: Topic, content: Content) {
        self.asides.retain(|aside| aside.topic != topic);
        if self.asides.len() == MOST_ASIDES {
            self.asides.pop_front();
        }
        self.asides.push_back(Aside {
            topic,
            content,
            was_shown: false,
        });
    }

    fn take_in(&mut self, open: &[OpenRequest]) {
        let now = Instant::now();
        for known in self.requests.values() {
            self.tasks.insert(known.task.clone(), now);
        }
        self.tasks
            .retain(|_, last_open| now - *last_open < TASK_PAUSE);
        self.requests
            .retain(|id, _| open.iter().any(|request| request.id == *id));
        for request in open {
            if !self.requests.contains_key(&request.id) {
                let task = task_of(request).to_owned();
                let is_follow_up = self.tasks.insert(task.clone(), now).is_some();
                let known = Known {
                    task,
                    is_follow_up,
                    is_dismissed: false,
                };
                self.requests.insert(request.id.clone(), known);
            }
        }
    }

    fn request_notices(&self, open: &[OpenRequest], abilities: Abilities) -> Vec<(Topic, Notice)> {
        let waiting: Vec<&OpenRequest> = open
            .iter()
            .filter(|request| !self.requests[&request.id].is_dismissed)
            .collect();
        let is_queue = waiting.len() > SHOWN_SINGLY;
        let mut notices: Vec<(Topic, Notice)> = Vec::new();
        let mut previous_words = None;
        for request in waiting.iter().take(if is_queue { 1 } else { SHOWN_SINGLY }) {
            let topic = Topic::Request(request.id.clone());
            let mut single = Single {
                request,
                remark: self.remarks.get(&topic).map(String::as_str),
                is_follow_up: self.requests[&request.id].is_follow_up,
            };
            // A server may fold two notifications that read alike into one.
            let notice = single.notice(abilities);
            let words = Some((notice.title().to_owned(), notice.body(abilities)));
            if words == previous_words {
                single.remark = Some(tr!("This is a second request like the first"));
            }
            previous_words = words;
            notices.push((topic, single.notice(abilities)));
        }
        if is_queue
            && waiting
                .iter()
                .any(|request| !self.dismissed_queue.contains(&request.id))
        {
            let topic = Topic::Queue(open.iter().map(|request| request.id.clone()).collect());
            let remark = self.remarks.get(&topic).map(String::as_str);
            let notice = requests::queue(open, remark, abilities);
            notices.push((topic, notice));
        }
        notices
    }
}

/// A named assistant may come on a new connection for each call.
fn task_of(request: &OpenRequest) -> &str {
    if request.assistant == DEFAULT_ASSISTANT {
        &request.caller
    } else {
        &request.assistant
    }
}
