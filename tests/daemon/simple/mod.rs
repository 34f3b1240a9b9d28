//! The simple tools: loose names in, and a sentence out.

mod changing;
mod consent;
mod doubts;
mod reading;

use crate::support::*;

const SHOPPING: &str = "# Shopping\n\n## Groceries\n\n- [ ] bread\n\n## Hardware\n\n* hinges\n";

/// A vault with these notes, in which edits and moves don't ask.
struct Home {
    world: World,
    peer: Peer,
}

impl Home {
    fn with(notes: &[(&str, &str)]) -> Self {
        let mut world = World::at_noon();
        for (path, text) in notes {
            world.put(path, text);
        }
        world.open(json!({
            "obsidianMemoryEnabled": true,
            "obsidianAutoApprove": true,
            "obsidianAutoApproveEffects": ["note_edit", "vault_change"],
        }));
        let peer = world.connect();
        Self { world, peer }
    }

    fn call(&self, tool: &str, fields: Value) -> Reply {
        self.peer
            .act(with(&json!({"action": tool, "waitMs": 0}), fields))
    }

    /// The reply's text, which must be all that it has.
    #[track_caller]
    fn says(&self, tool: &str, fields: Value) -> String {
        let reply = self.call(tool, fields).unwrap();
        let text = reply["text"].as_str().unwrap().to_owned();
        assert_eq!(reply, json!({"text": text}));
        assert!(!text.contains(".md"), "{text}");
        text
    }

    /// The refusal's message. The vault must stay as it is.
    #[track_caller]
    fn refuses(&self, tool: &str, fields: Value, error: &str) -> String {
        let before = self.world.snapshot();
        let message = self.call(tool, fields).refused(error);
        assert_eq!(self.world.snapshot(), before);
        assert!(!message.contains(".md"), "{message}");
        message
    }

    fn allow(&self) {
        let user = self.world.connect();
        user.answer(&user.requests()[0], "once").unwrap();
    }
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| text.contains(part)), "{text}");
}
