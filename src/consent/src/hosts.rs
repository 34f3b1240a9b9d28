//! The hosts of web addresses, judged by their spelling alone. Nothing is looked up or contacted.

use std::net::{Ipv4Addr, Ipv6Addr};

use protocol::limits;
use url::Host;

/// The endings that lead to this machine or its own network.
const LOCAL_DOMAINS: [&str; 9] = [
    "localhost",
    "localdomain",
    "localdomain6",
    "local",
    "internal",
    "lan",
    "home",
    "home.arpa",
    "intranet",
];

/// The host is given in ASCII, so that a look-alike shows as what it is.
pub fn host_of(address: &str) -> Option<String> {
    // Parsers disagree on these, so the harness might reach another host than the one allowed.
    if address.contains(|c: char| c == '\\' || c.is_control()) {
        return None;
    }
    let url = url::Url::parse(address)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https" | "ws" | "wss"))?;
    url.host_str()
        .filter(|host| host.len() <= limits::NAME_BYTES)
        .map(str::to_owned)
}

/// Whether `host`, as [`host_of`] gives it, is a loopback, link-local or private address, or a name
/// for such an address.
pub fn is_local(host: &str) -> bool {
    match Host::parse(host.trim_end_matches('.')) {
        Ok(Host::Ipv4(address)) => is_local_v4(address),
        Ok(Host::Ipv6(address)) => is_local_v6(address),
        // A name without a dot is looked up on the local network.
        Ok(Host::Domain(name)) => {
            !name.contains('.') || LOCAL_DOMAINS.iter().any(|domain| is_below(&name, domain))
        }
        Err(_) => !host.is_empty(),
    }
}

/// An empty list allows every host. An entry that names no host allows none.
pub fn is_on_allowlist(host: &str, allowlist: &[String]) -> bool {
    let host = host.trim_end_matches('.');
    let matches = |entry: &String| match entry.trim().strip_prefix("*.") {
        Some(suffix) => listed_host(suffix).is_some_and(|suffix| is_below(host, &suffix)),
        None => listed_host(entry.trim()).is_some_and(|listed| listed == host),
    };
    allowlist.is_empty() || allowlist.iter().any(matches)
}

/// People also list a host with its port, or as a whole address.
fn listed_host(entry: &str) -> Option<String> {
    let address = match entry.parse::<Ipv6Addr>() {
        Ok(_) => format!("https://[{entry}]"),
        Err(_) if entry.contains("://") => entry.to_owned(),
        Err(_) => format!("https://{entry}"),
    };
    host_of(&address).map(|host| host.trim_end_matches('.').to_owned())
}

fn is_below(name: &str, domain: &str) -> bool {
    name.strip_suffix(domain)
        .is_some_and(|start| start.ends_with('.'))
}

fn is_local_v4(address: Ipv4Addr) -> bool {
    // This network, the range that carriers and VPNs share, protocol assignments and benchmarks.
    let is_reserved = matches!(
        address.octets(),
        [0, ..] | [100, 64..=127, ..] | [192, 0, 0, _] | [198, 18..=19, ..]
    );
    let is_for_many = address.is_multicast() || address.is_broadcast();
    address.is_loopback()
        || address.is_private()
        || address.is_link_local()
        || is_reserved
        || is_for_many
}

fn is_local_v6(address: Ipv6Addr) -> bool {
    let inner =
        |high: u16, low: u16| is_local_v4(Ipv4Addr::from((u32::from(high) << 16) | u32::from(low)));
    match address.segments() {
        // These hold an IPv4 address: compatible (with `::` and `::1`), mapped, translated, NAT64
        // and 6to4.
        [0, 0, 0, 0, 0, 0 | 0xffff, high, low]
        | [0, 0, 0, 0, 0xffff, 0, high, low]
        | [0x64, 0xff9b, 0, 0, 0, 0, high, low]
        | [0x2002, high, low, ..] => inner(high, low),
        // A network's own NAT64, unique local, link-local, site-local and multicast.
        [0x64, 0xff9b, 1, ..] | [0xfc00..=0xffff, ..] => true,
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn host(spelling: &str) -> String {
        host_of(&format!("http://{spelling}/")).unwrap()
    }

    #[test]
    fn a_local_host_is_known_in_every_spelling() {
        let local = "localhost LOCALHOST. app.localhost localhost.localdomain ip6-localhost \
            printer nas.local ⓛocalhost 127.0.0.1 127.1 127.0.0.1. 2130706433 0x7f.1 0177.0.0.1 \
            %31%32%37.0.0.1 0 10.1.2.3 172.16.0.1 192.168.1.1:8080 169.254.1.1 100.64.0.1 \
            a.org@10.0.0.1 [::1] [::] [fe80::1] [fd00::1] [::ffff:192.168.0.1] \
            [64:ff9b::10.0.0.1] [2002:7f00:1::]";
        for spelling in local.split(' ') {
            assert!(is_local(&host(spelling)), "{spelling}");
        }
        for spelling in [
            "example.org",
            "localhost.example.org",
            "my.notlocal",
            "172.32.0.1",
            "[2001:db8::1]",
        ] {
            assert!(!is_local(&host(spelling)), "{spelling}");
        }
    }

    #[test]
    fn an_allowlist_has_exact_hosts_and_suffixes() {
        let list = [
            "Example.org",
            "*.bücher.example",
            "https://a.example/x",
            "*",
            "",
        ]
        .map(str::to_owned);
        for spelling in [
            "example.org",
            "EXAMPLE.org.:8080",
            "a.b.xn--bcher-kva.example",
            "a.example",
        ] {
            assert!(is_on_allowlist(&host(spelling), &list), "{spelling}");
        }
        for spelling in [
            "www.example.org",
            "bücher.example",
            "xbücher.example",
            "example.org@b.example",
        ] {
            assert!(!is_on_allowlist(&host(spelling), &list), "{spelling}");
            assert!(is_on_allowlist(&host(spelling), &[]));
        }
    }
}
