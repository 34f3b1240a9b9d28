//! Which notifications there should be. No I/O.

use std::collections::{HashMap, HashSet};

use protocol::OpenRequest;

use super::notice::Notice;

/// GNOME keeps three notifications a source and drops the oldest. The third counts the other
/// requests.
const SHOWN_SINGLY: usize = 2;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Topic {
    Request(String),
    /// The requests that have no notification of their own yet.
    Queue,
}

#[derive(Default)]
pub struct Board {
    /// Requests whose notification the user closed. They stay open.
    dismissed: HashSet<String>,
    queue: Vec<String>,
    /// The queue when the user closed its notification. A newcomer brings it back.
    dismissed_queue: HashSet<String>,
    remarks: HashMap<Topic, String>,
    excerpts: HashMap<String, Vec<String>>,
}

impl Board {
    /// `open` has the oldest first.
    pub fn arrange(&mut self, open: &[OpenRequest]) -> Vec<(Topic, Notice)> {
        let ids: HashSet<&String> = open.iter().map(|request| &request.id).collect();
        self.dismissed.retain(|id| ids.contains(id));
        let mut unseen = open
            .iter()
            .filter(|request| !self.dismissed.contains(&request.id));
        self.excerpts.retain(|id, _| ids.contains(id));
        let single = |request: &OpenRequest| {
            let excerpt = self.excerpts.get(&request.id).cloned().unwrap_or_default();
            (
                Topic::Request(request.id.clone()),
                Notice::request(request, excerpt),
            )
        };
        let mut notices: Vec<_> = unseen.by_ref().take(SHOWN_SINGLY).map(single).collect();
        // A server may fold two notifications that read alike into one.
        if let [(_, first), (_, second)] = notices.as_mut_slice()
            && first == second
        {
            second.add_line(tr!("This is a second request like the first."));
        }
        self.queue = unseen.map(|request| request.id.clone()).collect();
        if self
            .queue
            .iter()
            .any(|id| !self.dismissed_queue.contains(id))
        {
            notices.push((Topic::Queue, Notice::more(self.queue.len())));
        }
        self.remarks.retain(|topic, _| match topic {
            Topic::Request(id) => ids.contains(id),
            Topic::Queue => !self.queue.is_empty(),
        });
        let remarked = |(topic, notice): (Topic, Notice)| {
            let notice = notice.with_remark(self.remarks.get(&topic));
            (topic, notice)
        };
        notices.into_iter().map(remarked).collect()
    }

    /// The requests on one file that are about to show, and haven't been described yet.
    pub fn lacking_excerpts(&self, open: &[OpenRequest]) -> Vec<String> {
        let shown = open
            .iter()
            .filter(|request| !self.dismissed.contains(&request.id))
            .take(SHOWN_SINGLY);
        let lacking = shown
            .filter(|request| request.paths.len() == 1 && !self.excerpts.contains_key(&request.id));
        lacking.map(|request| request.id.clone()).collect()
    }

    pub fn set_excerpt(&mut self, request: String, excerpt: Vec<String>) {
        self.excerpts.insert(request, excerpt);
    }

    pub fn dismiss(&mut self, topic: &Topic) {
        match topic {
            Topic::Request(id) => self.dismissed.extend([id.clone()]),
            Topic::Queue => self.dismissed_queue = self.queue.iter().cloned().collect(),
        }
    }

    /// Shows it again, to say why its button did nothing.
    pub fn bring_back(&mut self, topic: Topic, remark: impl Into<String>) {
        match &topic {
            Topic::Request(id) => self.dismissed.retain(|dismissed| dismissed != id),
            Topic::Queue => self.dismissed_queue.clear(),
        }
        self.remarks.insert(topic, remark.into());
    }

    pub fn first_request(&self, topic: &Topic) -> Option<String> {
        match topic {
            Topic::Request(id) => Some(id.clone()),
            Topic::Queue => self.queue.first().cloned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::notice::Abilities;
    use super::*;

    fn open(ids: &str) -> Vec<OpenRequest> {
        let request = |id: char| {
            let fields = json!({"id": id, "action": "write", "effects": ["note_edit"], "summary": id, "paths": [],
                "caller": ":1.7", "program": "bot", "assistant": "voice", "vault": "main", "warnings": [],
                "decisions": ["once", "deny"]});
            serde_json::from_value(fields).unwrap()
        };
        ids.chars().map(request).collect()
    }

    fn shown(board: &mut Board, ids: &str) -> Vec<String> {
        let name = |(topic, notice): (Topic, Notice)| {
            if let Topic::Request(id) = topic {
                id
            } else {
                notice.title
            }
        };
        board.arrange(&open(ids)).into_iter().map(name).collect()
    }

    #[test]
    fn a_closed_notification_makes_room_and_stays_away() {
        let mut board = Board::default();
        assert_eq!(
            shown(&mut board, "abcd"),
            ["a", "b", "2 more requests are waiting"]
        );
        board.dismiss(&Topic::Request("a".into()));
        assert_eq!(
            shown(&mut board, "abcd"),
            ["b", "c", "1 more request is waiting"]
        );
    }

    #[test]
    fn a_closed_count_comes_back_only_for_a_newcomer() {
        let mut board = Board::default();
        shown(&mut board, "abcd");
        board.dismiss(&Topic::Queue);
        assert_eq!(shown(&mut board, "bcd"), ["b", "c"]);
        assert_eq!(
            shown(&mut board, "bcde"),
            ["b", "c", "2 more requests are waiting"]
        );
    }

    #[test]
    fn a_failed_answer_brings_the_request_back_with_the_reason() {
        let mut board = Board::default();
        let topic = Topic::Request("a".into());
        board.dismiss(&topic);
        board.bring_back(topic, "Disk full");
        let body = board.arrange(&open("a"))[0].1.body(Abilities {
            markup: true,
            buttons: true,
        });
        assert_eq!(body, "Disk full\na.\nFrom voice, in the vault “main”.");
        board.arrange(&[]);
        assert!(board.remarks.is_empty() && board.dismissed.is_empty());
    }
}
