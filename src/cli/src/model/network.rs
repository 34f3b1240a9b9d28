//! The HTTP client: the system's certificates, the usual proxy variables, and an end to waiting.

use std::error::Error;
use std::io;
use std::time::Duration;

use reqwest::blocking::Client;
use reqwest::{NoProxy, Proxy, Url};

/// For the answer to a request, and then for each read. A whole file may take any time.
pub const STALL: Duration = Duration::from_secs(30);
/// The first that fits a request is taken.
const PROXIES: [(&str, MakeProxy); 3] = [
    ("https_proxy", Proxy::https),
    ("http_proxy", Proxy::http),
    ("all_proxy", Proxy::all),
];
const PROXY_SCHEMES: [&str; 6] = ["http", "https", "socks4", "socks4a", "socks5", "socks5h"];

type MakeProxy = fn(Url) -> reqwest::Result<Proxy>;

/// The variables are read here, since the library would go around a proxy whose address it can't
/// read.
pub fn client() -> io::Result<Client> {
    choose_ciphers();
    let mut builder = Client::builder()
        .no_proxy()
        .timeout(STALL)
        .user_agent(concat!("jarvis-vault/", env!("CARGO_PKG_VERSION")));
    let exempt = variable("no_proxy")
        .map(|(_, hosts)| hosts)
        .unwrap_or_default();
    if exempt.split(',').all(|host| host.trim() != "*") {
        for (name, kind) in PROXIES {
            let Some((name, address)) = variable(name) else {
                continue;
            };
            // The address may hold a password, so it isn't repeated.
            let advice = "Write it like http://host:3128 or socks5h://host:1080";
            let unreadable =
                || io::Error::other(format!("{name} is not the address of a proxy. {advice}"));
            let proxy = proxy_url(&address)
                .and_then(|url| kind(url).ok())
                .ok_or_else(unreadable)?;
            builder = builder.proxy(proxy.no_proxy(NoProxy::from_string(&exempt)));
        }
    }
    builder.build().map_err(|cause| explained(&cause))
}

/// The library can make no client until the ciphers are chosen.
#[allow(
    deprecated,
    reason = "ring has no post-quantum key exchange, \
              which public files with known hashes don't need"
)]
pub fn choose_ciphers() {
    // It fails only if they are chosen already.
    let _ = rustls::crypto::ring::default_provider().install_default();
}

/// A variable's name and value. The name is tried in lower case, and then in upper case. An empty
/// variable counts as unset.
fn variable(name: &str) -> Option<(String, String)> {
    for name in [name.to_owned(), name.to_uppercase()] {
        let value = std::env::var_os(&name).unwrap_or_default();
        let value = value.to_string_lossy().trim().to_owned();
        if !value.is_empty() {
            return Some((name, value));
        }
    }
    None
}

fn proxy_url(address: &str) -> Option<Url> {
    let (scheme, rest) = address.split_once("://").unwrap_or(("http", address));
    // GNOME calls SOCKS 5 just "socks".
    let scheme = if scheme == "socks" { "socks5" } else { scheme };
    let url = Url::parse(&format!("{scheme}://{rest}")).ok()?;
    (PROXY_SCHEMES.contains(&url.scheme()) && url.has_host()).then_some(url)
}

/// Says what went wrong without the library's outer layers. A stall has the kind `TimedOut`.
pub fn explained(cause: &(dyn Error + 'static)) -> io::Error {
    let outermost = cause
        .downcast_ref::<io::Error>()
        .and_then(io::Error::get_ref)
        .map_or(cause, |inner| inner);
    let layers: Vec<_> = std::iter::successors(Some(outermost), |&layer| layer.source()).collect();
    let has_stalled = layers
        .iter()
        .filter_map(|layer| layer.downcast_ref())
        .any(reqwest::Error::is_timeout);
    if has_stalled {
        let message = format!(
            "the connection stalled: nothing arrived for {} seconds",
            STALL.as_secs()
        );
        return io::Error::new(io::ErrorKind::TimedOut, message);
    }
    let innermost: Vec<_> = layers[layers.len().saturating_sub(2)..]
        .iter()
        .map(ToString::to_string)
        .collect();
    io::Error::other(innermost.join(": "))
}

/// For a message: the proxy variables that are set.
pub fn proxy_variables() -> Vec<String> {
    PROXIES
        .into_iter()
        .filter_map(|(name, _)| variable(name))
        .map(|(name, _)| name)
        .collect()
}
