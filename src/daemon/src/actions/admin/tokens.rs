//! Making and ending the tokens with which assistants call over HTTP.

use protocol::calls::{EndToken, NewToken};
use protocol::{Audience, EndedTokens, Error, Hint, IssuedToken, Result};

use crate::command::{Action, Admin, Admitted};

pub const NEW_TOKEN: Action = Action::admin::<NewToken>(Audience::User).logging(&["name"]);

impl Admin for NewToken {
    fn run(&self, admitted: &Admitted) -> Result<IssuedToken> {
        let assistants = &admitted.service.assistants;
        let id = assistants.named(&self.name)?.id;
        if !id.is_named() {
            return Err(Error::invalid(
                "default stands for every program without a name, and can have no token.",
            )
            .hint(Hint::NameTheAssistant));
        }
        let token = assistants.tokens.renew(&id)?;
        Ok(IssuedToken {
            assistant: id.name,
            token,
        })
    }
}

/// It is strict, since a misspelt `name` would end every token.
pub const END_TOKEN: Action = Action::admin::<EndToken>(Audience::User)
    .strict()
    .logging(&["name"]);

impl Admin for EndToken {
    fn run(&self, admitted: &Admitted) -> Result<EndedTokens> {
        admitted.service.assistants.tokens.end(self.name.as_deref())
    }
}
