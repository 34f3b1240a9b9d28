//! Do the rules hide what they should, and nothing else?

use protocol::calls::Diagnose;
use protocol::{Mistake, MistakeKind, Mistakes};

use super::{Check, Finding};
use crate::Context;

const HIDDEN: Check = Check("hidden notes");

/// Finds nothing if the vault can't be opened. Another check reports that fault.
pub async fn examine(context: &Context) -> Vec<Finding> {
    match context.send(Diagnose {}).await {
        Ok(Mistakes { mistakes }) if mistakes.is_empty() => {
            vec![HIDDEN.ok("no rule is idle, and no link hides a note")]
        }
        Ok(Mistakes { mistakes }) => mistakes.iter().map(finding).collect(),
        Err(_) => Vec::new(),
    }
}

fn finding(mistake: &Mistake) -> Finding {
    match mistake.kind {
        MistakeKind::MarkedNotes | MistakeKind::FollowedFiles => {
            HIDDEN.ok(format!("{}. {}", mistake.found, mistake.remedy))
        }
        _ => HIDDEN.warning(&mistake.found, &mistake.remedy),
    }
}
