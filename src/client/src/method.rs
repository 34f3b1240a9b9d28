//! Calling a method so that an error comes back with its fact and its hint.

use protocol::TYPED_ERRORS_PATH;
use serde::Serialize;
use zbus::names::BusName;
use zbus::zvariant::DynamicType;
use zbus::{Message, Proxy};

use crate::Result;

/// A method of the daemon. The proxies' own methods call the documented path, where an error is
/// only a sentence for a model.
pub(crate) struct Method<'a> {
    proxy: &'a Proxy<'static>,
    name: &'a str,
    destination: BusName<'a>,
}

impl<'a> Method<'a> {
    pub fn of(proxy: &'a Proxy<'static>, name: &'a str) -> Self {
        Self {
            proxy,
            name,
            destination: proxy.destination().as_ref(),
        }
    }

    /// Sends the call to this very daemon, and not to whichever has the bus name by then.
    pub fn at(self, destination: BusName<'a>) -> Self {
        Self {
            destination,
            ..self
        }
    }

    pub async fn call(&self, body: &(impl Serialize + DynamicType)) -> Result<Message> {
        let destination = Some(self.destination.as_ref());
        let interface = Some(self.proxy.interface());
        let connection = self.proxy.connection();
        let call =
            connection.call_method(destination, TYPED_ERRORS_PATH, interface, self.name, body);
        Ok(call.await?)
    }

    pub async fn call_for_text(&self, body: &(impl Serialize + DynamicType)) -> Result<String> {
        Ok(self.call(body).await?.body().deserialize()?)
    }
}
