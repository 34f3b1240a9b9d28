//! Why a request doesn't reach the MCP server. No refusal repeats a part of the request.

use axum::http::StatusCode;
use axum::http::header::{RETRY_AFTER, WWW_AUTHENTICATE};
use axum::response::{IntoResponse, Response};

pub enum Refusal {
    Foreign,
    NoSuchPath,
    NoValidToken,
    TooOften,
    TooSlow,
    /// The daemon can't be reached, or doesn't take this process for the token's assistant.
    Unavailable(client::Failure),
}

impl From<client::Failure> for Refusal {
    fn from(failure: client::Failure) -> Self {
        Self::Unavailable(failure)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        match self {
            Self::Foreign => {
                let text = "This server answers only programs on this computer, at 127.0.0.1.\n";
                (StatusCode::FORBIDDEN, text).into_response()
            }
            Self::NoSuchPath => (StatusCode::NOT_FOUND, "The server is at /mcp.\n").into_response(),
            Self::NoValidToken => {
                let text = "Send a valid token, in Authorization: Bearer or as /mcp/TOKEN.\n";
                let challenge = [(WWW_AUTHENTICATE, "Bearer")];
                (StatusCode::UNAUTHORIZED, challenge, text).into_response()
            }
            Self::TooOften => {
                let text = "There are too many requests with this token.\n";
                let pause = [(RETRY_AFTER, "1")];
                (StatusCode::TOO_MANY_REQUESTS, pause, text).into_response()
            }
            Self::TooSlow => StatusCode::REQUEST_TIMEOUT.into_response(),
            Self::Unavailable(failure) => {
                (StatusCode::SERVICE_UNAVAILABLE, format!("{failure}\n")).into_response()
            }
        }
    }
}
