//! The one road from a request to its reply.

mod notes;
