//! Which text in a draft is the user's own.

use bytes::Bytes;
use protocol::VaultPath;

use super::{Draft, File, Node, Origin};

impl Draft<'_> {
    /// Notes that `text` comes from the user's `template`, unless this draft has made, moved or
    /// changed that file.
    pub fn trust_template(&mut self, template: &VaultPath, text: &str) {
        let is_untouched = match self.nodes.get(template) {
            None => true,
            Some(Node::File(File {
                origin: Origin::Disk(own),
                edit: None,
                ..
            })) => own == template,
            Some(_) => false,
        };
        if is_untouched && !self.templates.contains(text) {
            self.templates.insert(text.to_owned());
        }
    }

    /// Where a file that the draft has read is on disk, and what it holds there.
    pub fn on_disk(&self, path: &VaultPath) -> Option<(VaultPath, Bytes)> {
        match self.nodes.get(path)? {
            Node::File(File {
                origin: Origin::Disk(own),
                first_content: Some(content),
                ..
            }) => Some((own.clone(), content.clone())),
            _ => None,
        }
    }
}
