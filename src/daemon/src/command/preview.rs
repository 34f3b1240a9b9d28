//! `preview: true` turns any change into a read of what it would do.

use protocol::calls::{Call, Read};
use protocol::{Previewed, Result, text, to_json};
use serde_json::Value;
use vault::{Chain, Detail, Plan, Previewer, chains};

use super::{AnyPlanner, AnyReader, Context};
use crate::actions::CATALOG;
use crate::outcome::plan_call;
use crate::reply_size::{Paging, cut_lists};

const DIFF_LINES: usize = 40;
const DIFF_CHARS: usize = 2_000;

pub struct Preview {
    pub action: &'static str,
    pub planner: Box<dyn AnyPlanner>,
}

impl AnyReader for Preview {
    fn reply(&self, context: &Context) -> Result<Value> {
        context.require_action(Read::NAME)?;
        let (plan, reply) = plan_call(context, self.action, &*self.planner)?;
        context
            .given()
            .check_rewrites(&plan, &context.view, &CATALOG)?;
        let mut files = chains(plan.steps());
        files.retain(|file| file.is_named() && file.kind().is_some() && !file.is_unseen);
        let summary = plan.summary_for_caller();
        let mut previewed = to_json(&Previewed {
            summary: summary.to_string(),
            changed: reply.notes_changed().unwrap_or(files.len()),
            added: summary.added,
            removed: summary.removed,
            diff: first_lines_of_diff(&plan, &files),
            skipped: reply.paths_in("skipped"),
            conflicts: reply.paths_in("conflicts"),
            warnings: reply.warnings(),
        });
        cut_lists(&mut previewed, &["conflicts", "skipped", "warnings"]);
        Ok(previewed)
    }

    fn describe(&self, place: &str) -> String {
        format!("Read what a change to {place} would do")
    }

    fn paging(&self) -> Paging {
        Paging::None
    }
}

fn first_lines_of_diff(plan: &Plan, files: &[Chain]) -> String {
    let content = |revision| plan.contents().get(&revision).cloned();
    let mut previewer = Previewer::new(Detail::Short, content);
    let mut lines = Vec::new();
    for file in files.iter().filter(|file| !file.is_folder) {
        if let Some(destination) = file.destination() {
            lines.push(format!("rename from {}", file.path()));
            lines.push(format!("rename to {destination}"));
        }
        lines.extend(previewer.file(file).diff.lines().map(str::to_owned));
        if lines.len() > DIFF_LINES {
            lines.truncate(DIFF_LINES);
            lines.push("…".to_owned());
            break;
        }
    }
    text::shorten(&lines.join("\n"), DIFF_CHARS).into_owned()
}
