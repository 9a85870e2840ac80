//! A case's own network rules, and this machine's proxy. Every server here is on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use crate::harbor::{solve, task};
use crate::support::Scratch;

/// Gives every request the same answer, and notes its head. As a proxy, it is also the far end.
pub struct Server {
    pub address: String,
    heads: Arc<Mutex<Vec<String>>>,
}

impl Server {
    pub fn start(status: &'static str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server =
            Self { address: listener.local_addr().unwrap().to_string(), heads: Arc::default() };
        let heads = server.heads.clone();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let mut reader = BufReader::new(stream.try_clone().unwrap());
                // A client that tries TLS first is turned away.
                while reader
                    .fill_buf()
                    .is_ok_and(|bytes| bytes.first().is_some_and(u8::is_ascii_uppercase))
                {
                    let mut head = String::new();
                    while reader.read_line(&mut head).is_ok_and(|length| length > 2) {}
                    let is_tunnel = head.starts_with("CONNECT");
                    heads.lock().unwrap().push(head.to_lowercase());
                    let rest = if is_tunnel { "\r\n" } else { "content-length: 5\r\n\r\nhello" };
                    let _ = write!(stream, "HTTP/1.1 {status}\r\n{rest}");
                }
            }
        });
        server
    }

    /// In lower case.
    pub fn heads(&self) -> Vec<String> {
        self.heads.lock().unwrap().clone()
    }
}

#[test]
fn allowed_hosts_are_reached_through_the_machines_proxy_with_its_login() {
    let proxy = Server::start("200 OK");
    let address = format!("http://ada:made-up@{}", proxy.address);
    let scratch = Scratch::with_task("").env("HTTP_PROXY", &address).env("https_proxy", &address);
    let script = "curl -s http://a.invalid/plain; curl -sp http://a.invalid/tunnelled
        curl -s http://b.invalid/; env";
    let called = scratch.run_script(script, &["--allow-host", "a.invalid"]).exits(0);
    assert!(called.reply().starts_with("hellohelloBlocked"), "{}", called.reply());
    assert!(!called.stored("made-up") && !called.stored(&proxy.address));
    let heads = proxy.heads();
    let seen = heads.iter().map(|head| {
        (head.split(" http/1").next().unwrap(), head.contains("proxy-authorization: basic"))
    });
    assert_eq!(
        Vec::from_iter(seen),
        [
            ("get http://a.invalid/plain", true),
            ("connect a.invalid:80", true),
            ("get /tunnelled", false)
        ]
    );
}

#[test]
fn a_cases_network_rules_narrow_what_the_user_allows_and_never_widen_it() {
    let allow = ["--allow-host", "127.0.0.1"];
    for (settings, flags, expected) in [
        ("", &allow[..], &["agent", "tests"][..]),
        ("environment.allow_internet = false", &allow, &[]),
        ("agent.network_mode = 'no-network'", &allow, &["tests"]),
        ("verifier = {network_mode = 'allowlist', allowed_hosts = ['a.test']}", &allow, &["agent"]),
        ("environment.allowed_hosts = ['127.0.0.0/8']", &allow, &["agent", "tests"]),
        ("environment.allowed_hosts = ['127.0.0.1']", &[], &[]),
    ] {
        let server = Server::start("200 OK");
        let get = |path| format!("curl -s --noproxy '' http://{}/{path}", server.address);
        let scratch = task("", settings, &get("agent"));
        scratch.write("job/tests/test.sh", get("tests") + "; echo 1 > /logs/verifier/reward.txt");
        solve(&scratch, "process", flags).exits(0);
        let heads = server.heads();
        assert_eq!(Vec::from_iter(heads.iter().map(|head| &head[5..10])), expected, "{settings}");
    }
}
