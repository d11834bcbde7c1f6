//! An HTTP client whose short methods insist on success.

use serde_json::Value;
use ureq::{Agent, http::HeaderMap};

#[derive(Clone)]
pub struct Client {
    pub url: String,
    agent: Agent,
    headers: Vec<(String, String)>,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    /// A string if the body is not JSON.
    pub body: Value,
}

impl Client {
    pub fn new(url: &str) -> Self {
        let agent = Agent::config_builder().http_status_as_error(false).proxy(None).build().into();
        Self { url: url.into(), agent, headers: vec![("content-type".into(), "application/json".into())] }
    }

    /// A client that sends this header, whose name is in lower case.
    pub fn header(&self, name: &str, value: &str) -> Self {
        let mut client = self.clone();
        client.headers.retain(|(other, _)| other != name);
        client.headers.push((name.into(), value.into()));
        client
    }

    pub fn try_send(&self, method: &str, path: &str, body: impl AsRef<[u8]>) -> Result<Reply, ureq::Error> {
        let mut request = ureq::http::Request::builder().method(method).uri(format!("{}{path}", self.url));
        for (name, value) in &self.headers {
            request = request.header(name, value);
        }
        let mut response = match method {
            "POST" | "PATCH" | "PUT" => self.agent.run(request.body(body.as_ref())?),
            _ => self.agent.run(request.body(())?),
        }?;
        let text = response.body_mut().with_config().limit(1 << 30).read_to_string()?;
        let body = serde_json::from_str(&text).unwrap_or(Value::String(text));
        Ok(Reply { status: response.status().as_u16(), headers: response.headers().clone(), body })
    }

    #[track_caller]
    pub fn send(&self, method: &str, path: &str, body: impl AsRef<[u8]>) -> Reply {
        self.try_send(method, path, body).unwrap()
    }

    #[track_caller]
    fn ok(&self, method: &str, path: &str, body: &str) -> Value {
        let reply = self.send(method, path, body);
        assert!(reply.status < 300, "{method} {path}: {} {}", reply.status, reply.body);
        reply.body
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Value {
        self.ok("GET", path, "")
    }

    #[track_caller]
    pub fn post(&self, path: &str, body: impl Into<Value>) -> Value {
        self.ok("POST", path, &body.into().to_string())
    }

    #[track_caller]
    pub fn patch(&self, path: &str, body: Value) -> Value {
        self.ok("PATCH", path, &body.to_string())
    }

    #[track_caller]
    pub fn delete(&self, path: &str) {
        assert_eq!(self.send("DELETE", path, "").status, 204, "DELETE {path}");
    }
}

impl Reply {
    /// Asserts that this is a problem of that status whose detail has `naming` in it.
    #[track_caller]
    pub fn refused(&self, status: u16, naming: &str) {
        assert_eq!(self.status, status, "{}", self.body);
        assert_eq!(self.headers["content-type"], "application/problem+json");
        assert!(self.body["detail"].as_str().unwrap().contains(naming), "{} does not name {naming}", self.body);
    }
}
