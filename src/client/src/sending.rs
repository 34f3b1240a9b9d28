//! Sending calls.

use protocol::calls::{Call, Envelope};

use crate::method::Method;
use crate::{Assistant, Client, Result, decode};

impl Client {
    /// Makes a call as the user.
    pub async fn send<C: Call>(&self, call: impl Into<Envelope<C>>) -> Result<C::Reply> {
        let json = call.into().to_json_text();
        decode(&self.act(&json).await?)
    }

    /// `ControlAction`, for a call that the user has handed in as JSON.
    pub async fn act(&self, json: &str) -> Result<String> {
        let method = Method::of(self.control.inner(), "ControlAction");
        method.call_for_text(&json).await
    }
}

impl Assistant {
    /// Makes a call as this assistant.
    pub async fn send<C: Call>(&self, call: impl Into<Envelope<C>>) -> Result<C::Reply> {
        let json = call.into().to_json_text();
        decode(&self.act(&json).await?)
    }
}
