//! Standard input that tells when it has ended. The MCP library itself would wait five seconds for
//! open calls.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, ReadBuf, Stdin};
use tokio::sync::watch;

pub struct Input {
    stdin: Stdin,
    has_ended: watch::Sender<bool>,
}

impl Input {
    pub fn new(has_ended: watch::Sender<bool>) -> Self {
        Self {
            stdin: tokio::io::stdin(),
            has_ended,
        }
    }
}

impl AsyncRead for Input {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let room = buffer.remaining();
        let read = ready!(Pin::new(&mut self.stdin).poll_read(context, buffer));
        if room > 0 && buffer.remaining() == room {
            self.has_ended.send_replace(true);
        }
        Poll::Ready(read)
    }
}
