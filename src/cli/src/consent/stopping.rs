//! `stop` and `resume`.

use protocol::Stopped;
use protocol::calls::{Resume, Stop};

use crate::output::say;
use crate::{Context, Result};

pub async fn stop(context: &Context, assistant: Option<String>) -> Result<()> {
    context.refuse_vault("stop")?;
    let done = match &assistant {
        Some(name) => format!("Stopped {name}. `jarvis-vault resume {name}` lets it work again."),
        None => "Stopped all assistants. `jarvis-vault resume` lets them work again.".to_owned(),
    };
    let reply = context.send(Stop { assistant }).await?;
    context.show(&reply, |_| say(&done))
}

pub async fn resume(context: &Context, assistant: Option<String>) -> Result<()> {
    context.refuse_vault("resume")?;
    let done = match &assistant {
        Some(name) => format!("Resumed {name}."),
        None => "Resumed all assistants.".to_owned(),
    };
    let reply = context.send(Resume { assistant }).await?;
    context.show(&reply, |Stopped { stopped }| {
        say(&done)?;
        if !stopped.is_empty() {
            say(format!("Still stopped: {}.", stopped.join(", ")))?;
        }
        Ok(())
    })
}
