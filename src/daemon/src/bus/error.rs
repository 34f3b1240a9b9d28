//! The protocol's errors as D-Bus errors.

use protocol::{ERROR_PREFIX, Error};
use zbus::message::{Header, Message};
use zbus::names::ErrorName;

#[derive(Debug)]
pub struct BusError {
    name: String,
    message: String,
}

impl From<Error> for BusError {
    fn from(error: Error) -> Self {
        Self {
            name: format!("{ERROR_PREFIX}{}", error.kind),
            message: error.to_string(),
        }
    }
}

impl zbus::DBusError for BusError {
    fn create_reply(&self, call: &Header<'_>) -> zbus::Result<Message> {
        Message::error(call, self.name())?.build(&self.message)
    }

    fn name(&self) -> ErrorName<'_> {
        ErrorName::from_str_unchecked(&self.name)
    }

    fn description(&self) -> Option<&str> {
        Some(&self.message)
    }
}
