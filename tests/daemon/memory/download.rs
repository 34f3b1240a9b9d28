//! `model install` against servers and proxies on loopback. None has the published files, so every run fails at last.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use super::remembering;
use crate::support::World;

const NOT_FOUND: &str = "HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n";
/// With no length, the body goes on until the connection ends.
const OK: &str = "HTTP/1.1 200 OK\r\n\r\n";

struct Server {
    address: String,
    seen: Receiver<String>,
}

impl Server {
    /// `serve` gets each connection with its number, and says what it saw.
    fn new(serve: impl Fn(usize, &mut TcpStream) -> String + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (tell, seen) = mpsc::channel();
        let address = listener.local_addr().unwrap().to_string();
        std::thread::spawn(move || {
            for (number, mut peer) in listener.incoming().flatten().enumerate() {
                let _ = tell.send(serve(number, &mut peer));
            }
        });
        Self { address, seen }
    }

    /// Gives these answers, and the last from then on. It sees each request's head.
    fn answering(answers: &[&str]) -> Self {
        let answers: Vec<_> = answers.iter().map(ToString::to_string).collect();
        Self::new(move |number, peer| answer(peer, &answers[number.min(answers.len() - 1)]))
    }

    /// It sees the login and where the client wants to go, and answers in that server's place.
    fn socks() -> Self {
        Self::new(|_, peer| {
            assert_eq!(take(peer, 1), [5]);
            let mut login = String::new();
            if counted(peer).contains(&2) {
                peer.write_all(&[5, 2]).unwrap();
                take(peer, 1);
                login = [counted(peer), counted(peer)]
                    .map(|it| String::from_utf8(it).unwrap() + " ")
                    .concat();
                peer.write_all(&[1, 0]).unwrap();
            } else {
                peer.write_all(&[5, 0]).unwrap();
            }
            let host = match take(peer, 4)[3] {
                3 => String::from_utf8(counted(peer)).unwrap(),
                kind => format!(
                    "address of {} bytes",
                    take(peer, if kind == 1 { 4 } else { 16 }).len()
                ),
            };
            take(peer, 2);
            peer.write_all(&[5, 0, 0, 1, 127, 0, 0, 1, 0, 0]).unwrap();
            answer(peer, NOT_FOUND);
            login + &host
        })
    }

    fn url(&self, scheme: &str) -> String {
        format!("{scheme}://{}", self.address)
    }

    fn next(&self) -> String {
        self.seen.recv_timeout(Duration::from_secs(60)).unwrap()
    }

    /// Where the next request wants the file to start.
    fn next_range(&self) -> Option<String> {
        self.next()
            .lines()
            .find_map(|line| Some(line.strip_prefix("range: bytes=")?.to_owned()))
    }
}

fn take(peer: &mut TcpStream, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    peer.read_exact(&mut bytes).unwrap();
    bytes
}

fn counted(peer: &mut TcpStream) -> Vec<u8> {
    let length = take(peer, 1)[0];
    take(peer, length.into())
}

fn answer(peer: &mut TcpStream, answer: &str) -> String {
    let head: Vec<_> = BufReader::new(&*peer)
        .lines()
        .map_while(Result::ok)
        .take_while(|it| !it.is_empty())
        .collect();
    let _ = peer.write_all(answer.as_bytes());
    head.join("\n")
}

/// What it says on failing.
fn install(world: &World, hub: &str, variables: &[(&str, &str)]) -> String {
    let mut command = world.command(env!("CARGO_BIN_EXE_jarvis-vault"));
    let output = command
        .args(["model", "install"])
        .env("HF_ENDPOINT", hub)
        .envs(variables.to_vec())
        .output()
        .unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1), "{said}");
    said
}

#[test]
fn each_proxy_variable_serves_its_scheme() {
    let world = remembering(&[]);
    let hub = Server::answering(&["HTTP/1.1 410 Gone\r\nContent-Length: 0\r\n\r\n"]);
    for (scheme, name, request) in [
        ("http", "http_proxy", "GET http://"),
        ("http", "all_proxy", "GET http://"),
        ("https", "https_proxy", "CONNECT "),
        ("https", "all_proxy", "CONNECT "),
    ] {
        for name in [name.to_owned(), name.to_uppercase()] {
            let proxy = Server::answering(&[NOT_FOUND]);
            let said = install(&world, &hub.url(scheme), &[(&name, &proxy.url("http"))]);
            assert!(
                said.contains(&format!("A proxy is set in {name}.")),
                "{said}"
            );
            assert!(
                proxy
                    .next()
                    .starts_with(&format!("{request}{}", hub.address)),
                "{name}"
            );
        }
    }
    let proxy = Server::answering(&[NOT_FOUND]);
    let direct = hub.url("http");
    let login = format!("me:p%40ss@{}", proxy.address);
    install(
        &world,
        &direct,
        &[
            ("http_proxy", ""),
            ("HTTP_PROXY", &login),
            ("all_proxy", &direct),
        ],
    );
    assert!(
        proxy
            .next()
            .contains("proxy-authorization: Basic bWU6cEBzcw==")
    );
    assert!(hub.seen.try_recv().is_err());
    assert!(install(&world, &direct, &[("https_proxy", &proxy.address)]).contains("410 Gone"));
}

#[test]
fn no_proxy_exempts_hosts() {
    let world = remembering(&[]);
    let hub = Server::answering(&["HTTP/1.1 410 Gone\r\n\r\n"]);
    let proxy = Server::answering(&[NOT_FOUND]);
    for name in ["no_proxy", "NO_PROXY"] {
        for (hosts, status) in [
            ("a.test, 127.0.0.1", "410"),
            ("127.0.0.0/8", "410"),
            ("*", "410"),
            ("a.test", "404"),
        ] {
            let said = install(
                &world,
                &hub.url("http"),
                &[("all_proxy", &proxy.address), (name, hosts)],
            );
            assert!(
                said.contains(&format!("answered {status}")),
                "{hosts}: {said}"
            );
        }
    }
}

#[test]
fn socks_resolves_the_name_where_its_scheme_says() {
    let world = remembering(&[]);
    let proxy = Server::socks();
    let hub = Server::answering(&[OK]);
    for (name, start, seen) in [
        ("ALL_PROXY", "socks5h://", "localhost"),
        ("all_proxy", "socks5://", "address of"),
        ("all_proxy", "socks://", "address of"),
        ("http_proxy", "socks5h://me:secret@", "me secret localhost"),
    ] {
        let by_name = hub.url("http").replace("127.0.0.1", "localhost");
        let said = install(
            &world,
            &by_name,
            &[(name, &format!("{start}{}", proxy.address))],
        );
        assert!(
            said.contains("answered 404") && !said.contains("secret"),
            "{said}"
        );
        assert!(proxy.next().starts_with(seen), "{start}");
    }
}

#[test]
fn a_proxy_that_cannot_be_used_is_not_gone_around() {
    let world = remembering(&[]);
    let hub = Server::answering(&[NOT_FOUND]);
    for address in ["ftp://me:secret@127.0.0.1", "http://", "two words"] {
        let said = install(&world, &hub.url("http"), &[("ALL_PROXY", address)]);
        assert!(
            said.contains("ALL_PROXY is not the address of a proxy") && !said.contains("secret"),
            "{said}"
        );
    }
    let silent = Server::new(|_, _| String::new());
    assert!(
        install(
            &world,
            &hub.url("http"),
            &[("ALL_PROXY", &silent.url("socks5"))]
        )
        .contains("set in ALL_PROXY")
    );
    assert!(hub.seen.try_recv().is_err());
}

#[test]
fn a_download_goes_on_after_a_drop_and_in_the_next_run() {
    let world = remembering(&[]);
    let more = "HTTP/1.1 206 Partial Content\r\nContent-Range: bytes 4-99/*\r\n\
                Content-Length: 96\r\n\r\n456";
    let hub = Server::answering(&[&format!("{OK}0123"), more, NOT_FOUND]);
    assert!(install(&world, &hub.url("http"), &[]).contains("Run this again to go on"));
    assert_eq!(
        [(); 3].map(|()| hub.next_range()),
        [None, Some("4-".into()), Some("7-".into())]
    );

    // Neither a login page nor a server that ignores the range spoils what is saved. A redirect
    // keeps the range.
    let portal = Server::answering(&["HTTP/1.1 200 OK\r\nContent-Length: 12\r\n\r\nPlease login"]);
    assert!(install(&world, &portal.url("http"), &[]).contains("not the published file"));
    let store = Server::answering(&[&format!("{OK}012345678")]);
    let hub = Server::answering(&[&format!(
        "HTTP/1.1 302 Found\r\nLocation: {}\r\n\r\n",
        store.url("http")
    )]);
    assert!(install(&world, &hub.url("http"), &[]).contains("ended before the file did"));
    assert_eq!([(); 2].map(|()| store.next_range().unwrap()), ["7-", "9-"]);
    let models = std::fs::read_dir(world.home().join(".local/share/jarvis/models"))
        .unwrap()
        .flatten();
    let files = models.flat_map(|model| std::fs::read_dir(model.path()).unwrap().flatten());
    assert_eq!(
        files
            .map(|file| std::fs::read_to_string(file.path()).unwrap())
            .collect::<Vec<_>>(),
        ["012345678"]
    );
}

/// The cases run side by side, since each takes over half a minute.
#[test]
fn a_stall_ends_the_download_and_slowness_does_not() {
    let stalling = |start: &'static str| {
        let hub = Server::new(move |_, peer| {
            answer(peer, start);
            peer.set_read_timeout(Some(Duration::from_secs(60)))
                .unwrap();
            format!("{:?}", peer.read(&mut [0]))
        });
        let said = install(&remembering(&[]), &hub.url("http"), &[]);
        assert!(
            said.contains("stalled: nothing arrived for 30 seconds"),
            "{said}"
        );
        assert_eq!(
            hub.next(),
            "Ok(0)",
            "the client was still there after a minute"
        );
    };
    std::thread::scope(|scope| {
        scope.spawn(|| stalling(""));
        scope.spawn(|| stalling("HTTP/1.1 200 OK\r\n\r\n0123"));
        let (started, start) = mpsc::channel();
        let hub = Server::new(move |number, peer| {
            let head = answer(peer, if number == 0 { OK } else { NOT_FOUND });
            let _ = started.send(());
            for _ in (0..7).filter(|_| number == 0) {
                std::thread::sleep(Duration::from_secs(5));
                peer.write_all(b"x").unwrap();
            }
            head
        });
        let world = remembering(&[]);
        let url = hub.url("http");
        std::thread::scope(|scope| {
            scope.spawn(|| assert!(install(&world, &url, &[]).contains("answered 404")));
            start.recv_timeout(Duration::from_secs(60)).unwrap();
            assert!(install(&world, &url, &[]).contains("another download into it is running"));
        });
        assert_eq!(
            [hub.next_range(), hub.next_range()],
            [None, Some("7-".into())]
        );
    });
}
