//! What can be told of a request from its head alone.

use axum::http::header::{AUTHORIZATION, HOST, ORIGIN};
use axum::http::request::Parts;
use protocol::{ACCESS_TOKEN_BYTES, is_token};

use super::refusal::Refusal;

const LOCAL_HOSTS: [&str; 2] = ["127.0.0.1", "localhost"];

/// Keeps web pages out: a page of another site, and a page whose own name was pointed at loopback.
/// It comes before the token, so that no page can make the daemon work.
pub fn check_is_local(head: &Parts, port: u16) -> Result<(), Refusal> {
    let mut hosts = head.headers.get_all(HOST).iter();
    let mut origins = head.headers.get_all(ORIGIN).iter();
    let is_local = head.headers.contains_key(HOST)
        && hosts.all(|host| host.to_str().is_ok_and(is_local_host))
        && head.uri.host().is_none_or(is_local_host)
        && origins.all(|origin| origin.to_str().is_ok_and(|it| is_own_origin(it, port)));
    if is_local {
        Ok(())
    } else {
        Err(Refusal::Foreign)
    }
}

/// The port may be another, where a tunnel leads here.
fn is_local_host(host: &str) -> bool {
    let (name, port) = host.split_once(':').unwrap_or((host, "80"));
    port.parse::<u16>().is_ok() && LOCAL_HOSTS.iter().any(|own| own.eq_ignore_ascii_case(name))
}

fn is_own_origin(origin: &str, port: u16) -> bool {
    let is_at = |host: &&str| origin.eq_ignore_ascii_case(&format!("http://{host}:{port}"));
    LOCAL_HOSTS.iter().any(is_at)
}

/// A token in the path counts, whatever header the client adds by itself.
pub fn token(head: &Parts) -> Result<&str, Refusal> {
    let path = head.uri.path().trim_end_matches('/');
    let token = if path == "/mcp" {
        bearer(head).ok_or(Refusal::NoValidToken)?
    } else {
        path.strip_prefix("/mcp/").ok_or(Refusal::NoSuchPath)?
    };
    if is_token(token, ACCESS_TOKEN_BYTES) {
        Ok(token)
    } else {
        Err(Refusal::NoValidToken)
    }
}

fn bearer(head: &Parts) -> Option<&str> {
    let header = head.headers.get(AUTHORIZATION)?.to_str().ok()?;
    let (scheme, token) = header.split_once(' ')?;
    scheme
        .eq_ignore_ascii_case("bearer")
        .then_some(token.trim())
}
