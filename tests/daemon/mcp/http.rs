//! MCP over HTTP: tokens and refusals on a plain socket, and whole jobs with the official SDK.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStderr, Stdio};

use crate::cli::{Shell, in_project, python, succeeded};
use crate::support::{Value, eventually, json, sha256};

const LOCAL: &str = "Host: 127.0.0.1";

struct Server {
    process: Child,
    messages: BufReader<ChildStderr>,
    port: u16,
}

impl Server {
    fn start(shell: &Shell, options: &str) -> Self {
        let mut command = shell.command(&format!("mcp --http 0 {options}"));
        let mut process = command.stderr(Stdio::piped()).spawn().unwrap();
        let mut messages = BufReader::new(process.stderr.take().unwrap());
        let mut line = String::new();
        messages.read_line(&mut line).unwrap();
        let (_, rest) = line.split_once("http://127.0.0.1:").expect(&line);
        let port = rest.split('/').next().unwrap().parse().unwrap();
        Self {
            process,
            messages,
            port,
        }
    }

    fn send(&self, path: &str, headers: &[&str], body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        let head = format!(
            "POST {path} HTTP/1.1\r\n{}\r\nConnection: close\r\nContent-Type: application/json\r\n\
             Accept: application/json, text/event-stream\r\nContent-Length: {}\r\n\r\n",
            headers.join("\r\n"),
            body.len()
        );
        stream.write_all((head + body).as_bytes()).unwrap();
        stream
    }

    /// The status and the body.
    fn post(&self, path: &str, headers: &[&str], body: &str) -> (u16, String) {
        let response = std::io::read_to_string(self.send(path, headers, body)).unwrap();
        let (head, body) = response.split_once("\r\n\r\n").unwrap();
        let status = head.split(' ').nth(1).unwrap().parse().unwrap();
        (status, body.to_owned())
    }

    fn status(&self, path: &str, headers: &[&str]) -> u16 {
        let ping = json!({"jsonrpc": "2.0", "id": 1, "method": "ping"});
        self.post(path, headers, &ping.to_string()).0
    }

    fn status_with(&self, token: &str) -> u16 {
        self.status(&format!("/mcp/{token}"), &[LOCAL])
    }

    fn call(&self, token: &str, arguments: &Value) -> String {
        let (status, body) = self.post(&format!("/mcp/{token}"), &[LOCAL], &tool_call(arguments));
        assert_eq!(status, 200, "{body}");
        let reply: Value = serde_json::from_str(&body).unwrap();
        reply["result"]["content"][0]["text"]
            .as_str()
            .unwrap()
            .to_owned()
    }

    /// Stops it, and gives all that it printed after its first line.
    fn messages(&mut self) -> String {
        self.process.kill().unwrap();
        let mut text = String::new();
        self.messages.read_to_string(&mut text).unwrap();
        text
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn tool_call(arguments: &Value) -> String {
    let params = json!({"name": "obsidian", "arguments": arguments});
    json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}).to_string()
}

fn new_token(shell: &Shell, name: &str) -> String {
    let printed = shell.ok(&format!("assistant token {name}"));
    assert_eq!(printed.lines().count(), 1, "{printed}");
    printed.trim_end().to_owned()
}

/// A vault with one note, and the token of the assistant `home`.
fn connected() -> (Shell, String) {
    let shell = Shell::with(&[("Garden.md", "Grow tomatoes.\n")]);
    shell.ok("assistant add home");
    let token = new_token(&shell, "home");
    (shell, token)
}

#[test]
fn a_request_is_the_assistant_of_its_token_until_that_token_ends() {
    let (mut shell, first) = connected();
    shell.ok("assistant add blind --see ''");
    let blind = new_token(&shell, "blind");
    let server = Server::start(&shell, "");
    let read = json!({"action": "read", "path": "Garden.md"});
    for _ in 0..2 {
        assert!(server.call(&first, &read).contains("tomatoes"));
        assert!(server.call(&blind, &read).starts_with("NotFound"));
        shell.world.restart();
    }
    let users_call = json!({"action": "new_token", "name": "blind"});
    assert!(server.call(&first, &users_call).starts_with("Forbidden"));

    let second = new_token(&shell, "home");
    assert_eq!(server.status_with(&first), 401);
    assert_eq!(server.status_with(&second), 200);
    shell.ok("assistant remove home");
    shell.ok("assistant add home");
    assert_eq!(server.status_with(&second), 401);
    let third = new_token(&shell, "home");
    assert!(server.call(&third, &read).contains("tomatoes"));

    shell.ok("disconnect http --as home");
    assert_eq!(server.status_with(&third), 401);
    assert_eq!(server.status_with(&blind), 200);
    shell.ok("disconnect http");
    assert_eq!(server.status_with(&blind), 401);
    assert!(shell.fails("assistant token default", 2).contains("name"));
}

#[test]
fn it_answers_only_local_programs_that_have_a_token() {
    let (shell, token) = connected();
    let server = Server::start(&shell, "");
    let bearer = &format!("Authorization: Bearer {token}");
    let wrong = &format!("Authorization: Bearer {}", sha256(&token));
    let own_origin = &format!("Origin: http://localhost:{}", server.port);
    for (headers, status) in [
        (&[LOCAL, bearer][..], 200),
        (
            &[
                "Host: LOCALHOST:8",
                own_origin,
                &bearer.replace("Bearer", "bearer"),
            ],
            200,
        ),
        (&[LOCAL], 401),
        (&[LOCAL, wrong], 401),
        (&[LOCAL, "Authorization: Bearer "], 401),
        (&[LOCAL, &bearer.replace("Bearer", "Basic")], 401),
        (&["Host: example.test", bearer], 403),
        (&["Host: 127.0.0.1.example.test", bearer], 403),
        (&[LOCAL, "Origin: https://example.test", bearer], 403),
        (&[LOCAL, "Origin: http://localhost:1", bearer], 403),
        (&[LOCAL, "Origin: null"], 403),
    ] {
        assert_eq!(server.status("/mcp", headers), status, "{headers:?}");
    }
    assert_eq!(server.status("/other", &[LOCAL, bearer]), 404);

    let mut kept_alive = TcpStream::connect(("127.0.0.1", server.port)).unwrap();
    write!(
        kept_alive,
        "POST /mcp HTTP/1.1\r\n{LOCAL}\r\nContent-Length: 9\r\n\r\n"
    )
    .unwrap();
    let refusal = std::io::read_to_string(kept_alive).unwrap();
    assert!(refusal.contains("connection: close"), "{refusal}");
}

#[test]
fn it_limits_the_size_and_the_rate_for_each_token() {
    let (shell, token) = connected();
    shell.ok("assistant add other");
    let other = new_token(&shell, "other");
    let server = Server::start(&shell, "");
    let path = format!("/mcp/{token}");
    assert_eq!(server.post(&path, &[LOCAL], &" ".repeat(9 << 20)).0, 413);

    // Requests that wait for their bodies take all of this assistant's turns.
    let head = format!(
        "POST {path} HTTP/1.1\r\n{LOCAL}\r\nContent-Type: application/json\r\n\
         Accept: application/json, text/event-stream\r\nContent-Length: 9\r\n\r\n"
    );
    let mut unfinished = Vec::new();
    eventually("a refusal", || {
        let mut stream = TcpStream::connect(("127.0.0.1", server.port)).unwrap();
        stream.write_all(head.as_bytes()).unwrap();
        unfinished.push(stream);
        (server.status_with(&token) == 429).then_some(())
    });
    assert_eq!(server.status_with(&other), 200);
    drop(unfinished);
    eventually("a turn", || {
        (server.status_with(&token) == 200).then_some(())
    });
}

#[test]
fn a_request_outlives_a_client_that_hangs_up() {
    let (shell, token) = connected();
    let server = Server::start(&shell, "");
    let user = shell.world.connect();
    let append = json!({"action": "append", "path": "Garden.md", "content": "Beans."});
    let waiting = server.send(&format!("/mcp/{token}"), &[LOCAL], &tool_call(&append));
    let request = eventually("the request", || user.requests().pop());
    assert_eq!(request["assistant"], "home");
    drop(waiting);
    drop(server);

    let server = Server::start(&shell, "--wait 0");
    assert!(server.call(&token, &append).starts_with("Pending"));
    user.answer(&request, "once").unwrap();
    assert!(server.call(&token, &append).contains("\"replayed\":true"));
    assert_eq!(shell.file("Garden.md").matches("Beans.").count(), 1);
}

#[test]
fn connect_prints_a_token_that_works_and_that_nothing_keeps() {
    let shell = Shell::with(&[("Garden.md", "Grow tomatoes.\n")]);
    let mut server = Server::start(&shell, "");
    let port = server.port;
    assert!(
        shell
            .ok("connect home-assistant --print")
            .contains("/mcp/TOKEN")
    );
    let printed = shell.ok(&format!("connect http --as home --port {port}"));
    for client in ["Newelle", "Open WebUI", "Home Assistant"] {
        assert!(printed.contains(client), "{printed}");
    }
    let url = format!("http://127.0.0.1:{port}/mcp/");
    let token = printed.split_once(&url).unwrap().1.trim();
    let status = server.call(token, &json!({"action": "status"}));
    assert!(status.contains("\"assistant\":\"home\""), "{status}");
    let misplaced = server.post(&format!("/{token}"), &[LOCAL], "");

    let saved = std::fs::read_to_string(shell.world.state().join("tokens.json")).unwrap();
    assert!(saved.contains(&sha256(token)), "{saved}");
    let mut kept = vec![server.messages(), shell.world.messages(), misplaced.1];
    for entry in ignore::WalkBuilder::new(shell.world.home())
        .standard_filters(false)
        .build()
    {
        let entry = entry.unwrap();
        if entry.path().is_file() {
            let content = std::fs::read(entry.path()).unwrap_or_default();
            kept.push(String::from_utf8_lossy(&content).into_owned());
        }
    }
    assert!(kept.iter().all(|text| !text.contains(token)));
}

#[test]
fn damaged_tokens_let_nobody_in_until_new_ones_are_made() {
    let (shell, token) = connected();
    let server = Server::start(&shell, "");
    std::fs::write(shell.world.state().join("tokens.json"), "{").unwrap();
    assert_eq!(server.status_with(&token), 401);
    assert_eq!(server.status_with(&new_token(&shell, "home")), 200);
}

#[test]
fn the_official_client_does_a_job_with_a_new_session_for_each_call() {
    let (shell, token) = connected();
    let server = Server::start(&shell, "");
    let mut client = shell.program(python());
    client
        .arg("-B")
        .arg(in_project("tests/daemon/mcp/http_client.py"))
        .arg(format!("http://127.0.0.1:{}/mcp", server.port))
        .arg(token);
    succeeded(client.output().unwrap());
}
