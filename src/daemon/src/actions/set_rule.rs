//! `set_rule`: hides or protects a file or folder from every assistant, or stops doing so.

use protocol::calls::SetRule;
use protocol::{Audience, Error, Restriction, Result, RuleSet};
use vault::{Draft, Handling, RuleChange, Sight};

use crate::command::{Action, Context, Planner};

pub const ACTION: Action =
    Action::planner::<SetRule>(Audience::User).showing_the_user(Sight::Everything);

impl Planner for SetRule {
    fn plan(&self, draft: &mut Draft, _: &Context) -> Result<RuleSet> {
        let (restriction, on) = match (self.hidden, self.protected) {
            (Some(on), None) => (Restriction::Hidden, on),
            (None, Some(on)) => (Restriction::Protected, on),
            _ => {
                return Err(Error::invalid(
                    "give either \"hidden\" or \"protected\", as true or false.",
                ));
            }
        };
        draft.handle_as(Handling::AsGiven);
        let change = RuleChange {
            path: &self.path,
            restriction,
            on,
        };
        let changed = change.plan(draft)?;
        Ok(RuleSet {
            path: self.path.clone(),
            changed,
        })
    }
}
