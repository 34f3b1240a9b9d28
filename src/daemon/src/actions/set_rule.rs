//! `set_rule`: hides or protects a file or folder from every assistant, or stops doing so.

use protocol::{Audience, Error, Restriction, Result, VaultPath};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vault::{Draft, Handling, RuleChange, Sight};

use crate::command::{Action, Context, Planner};

pub const ACTION: Action =
    Action::planner::<SetRule>("set_rule", Audience::User, "").showing_the_user(Sight::Everything);

#[derive(Deserialize, JsonSchema)]
struct SetRule {
    path: VaultPath,
    hidden: Option<bool>,
    protected: Option<bool>,
}

#[derive(Serialize)]
struct Reply {
    path: VaultPath,
    /// False if it was so already.
    changed: bool,
}

impl Planner for SetRule {
    type Reply = Reply;

    fn plan(&self, draft: &mut Draft, _: &Context) -> Result<Self::Reply> {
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
        let changed = RuleChange {
            path: &self.path,
            restriction,
            on,
        }
        .plan(draft)?;
        Ok(Reply {
            path: self.path.clone(),
            changed,
        })
    }
}
