//! The protocol's errors as D-Bus errors.

use protocol::{ERROR_PREFIX, Error, TYPED_ERRORS_PATH, to_json};
use zbus::message::{Header, Message};
use zbus::names::ErrorName;

#[derive(Debug)]
pub struct BusError {
    name: String,
    error: Error,
}

impl From<Error> for BusError {
    fn from(error: Error) -> Self {
        Self {
            name: format!("{ERROR_PREFIX}{}", error.kind),
            error,
        }
    }
}

impl zbus::DBusError for BusError {
    /// GDBus drops the message of an error whose body is not exactly one string. So the typed form
    /// goes only to a caller that has asked for it, by the path that it called.
    fn create_reply(&self, call: &Header<'_>) -> zbus::Result<Message> {
        let reply = Message::error(call, self.name())?;
        let message = self.error.to_string();
        let wants_typed_form = call.path().is_some_and(|path| path == TYPED_ERRORS_PATH);
        if wants_typed_form {
            reply.build(&(message, to_json(&self.error).to_string()))
        } else {
            reply.build(&message)
        }
    }

    fn name(&self) -> ErrorName<'_> {
        ErrorName::from_str_unchecked(&self.name)
    }

    fn description(&self) -> Option<&str> {
        Some(&self.error.message)
    }
}
