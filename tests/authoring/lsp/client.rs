//! An editor, as far as the protocol goes. It shares no code with the server.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::common::{Folder, binary};

pub struct Client {
    pub folder: Folder,
    pub legend: Value,
    server: Child,
    output: BufReader<ChildStdout>,
    unread: VecDeque<Value>,
    count: u64,
}

/// Where `mark` first stands in `text`. A `|` in it is the place itself.
pub fn at(text: &str, mark: &str) -> Value {
    let start = text.find(&mark.replacen('|', "", 1)).expect(mark) + mark.find('|').unwrap_or(0);
    end_of(&text[..start])
}

pub fn end_of(text: &str) -> Value {
    let last = text.rsplit('\n').next().unwrap();
    json!({"line": text.matches('\n').count(), "character": last.encode_utf16().count()})
}

fn offset(text: &str, position: &Value) -> usize {
    let [line, column] = ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
    let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
    start
        + String::from_utf16(&Vec::from_iter(text[start..].encode_utf16().take(column)))
            .unwrap()
            .len()
}

pub fn slice<'t>(text: &'t str, range: &Value) -> &'t str {
    &text[offset(text, &range["start"])..offset(text, &range["end"])]
}

pub fn edited(text: &str, edits: &Value) -> String {
    let mut new = text.to_owned();
    for edit in items(edits).iter().rev() {
        let [start, end] = ["start", "end"].map(|key| offset(text, &edit["range"][key]));
        new.replace_range(start..end, edit["newText"].as_str().unwrap());
    }
    new
}

#[track_caller]
pub fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap_or_else(|| panic!("{list} is no list"))
}

pub fn texts<'v>(list: &'v Value, key: &str) -> Vec<&'v str> {
    items(list).iter().map(|item| item[key].as_str().unwrap()).collect()
}

impl Client {
    pub fn start(files: &[(&str, &str)]) -> Client {
        let mut server =
            binary().arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let (folder, legend, unread) = (Folder::with(files), Value::Null, VecDeque::new());
        let mut client = Client { folder, legend, server, output, unread, count: 0 };
        let answer =
            client.request("initialize", json!({"rootUri": client.uri(""), "capabilities": {}}));
        client.legend =
            answer["result"]["capabilities"]["semanticTokensProvider"]["legend"].clone();
        client.notify("initialized", json!({}));
        client
    }

    pub fn uri(&self, name: &str) -> String {
        let path = self.folder.path().join(name).to_str().unwrap().replace('\\', "/");
        let escaped = path.trim_start_matches('/').bytes().map(|byte| match byte {
            b'!'..=b'~' => char::from(byte).to_string(),
            _ => format!("%{byte:02X}"),
        });
        format!("file:///{}", escaped.collect::<String>())
    }

    pub fn write(&mut self, body: &str) {
        write!(self.server.stdin.as_ref().unwrap(), "Content-Length: {}\r\n\r\n{body}", body.len())
            .unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.write(&json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    /// Gives its number.
    pub fn send(&mut self, method: &str, params: Value) -> u64 {
        self.count += 1;
        self.write(
            &json!({"jsonrpc": "2.0", "id": self.count, "method": method, "params": params})
                .to_string(),
        );
        self.count
    }

    pub fn receive(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(place) = self.unread.iter().position(&is_wanted) {
                return self.unread.remove(place).unwrap();
            }
            let [mut header, mut blank] = [String::new(), String::new()];
            self.output.read_line(&mut header).and(self.output.read_line(&mut blank)).unwrap();
            let length =
                header.trim().strip_prefix("Content-Length: ").expect("the server has ended");
            let mut body = vec![0; length.parse().unwrap()];
            self.output.read_exact(&mut body).unwrap();
            self.unread.push_back(serde_json::from_slice(&body).unwrap());
        }
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        self.receive(|message| message["id"] == id)
    }

    /// The result, or else the message of the error.
    pub fn ask(&mut self, name: &str, method: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({"uri": self.uri(name)});
        let answer = self.request(&format!("textDocument/{method}"), params);
        answer.get("result").unwrap_or(&answer["error"]["message"]).clone()
    }

    /// Opens a document or changes it, and gives its version.
    pub fn type_in(&mut self, name: &str, text: &str, is_new: bool) -> u64 {
        self.count += 1;
        let document = json!({"uri": self.uri(name), "version": self.count, "text": text});
        let method = if is_new { "textDocument/didOpen" } else { "textDocument/didChange" };
        self.notify(method, json!({"textDocument": document, "contentChanges": [{"text": text}]}));
        self.count
    }

    pub fn diagnostics(&mut self, version: u64) -> Value {
        self.receive(|message| message["params"]["version"] == version)["params"]["diagnostics"]
            .clone()
    }

    /// Gives its diagnostics.
    pub fn open(&mut self, name: &str, text: &str) -> Value {
        let version = self.type_in(name, text, true);
        self.diagnostics(version)
    }

    pub fn stop(mut self) {
        assert_eq!(self.request("shutdown", Value::Null).get("result"), Some(&Value::Null));
        self.notify("exit", Value::Null);
        assert!(self.server.wait().unwrap().success());
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        drop(self.server.wait());
    }
}
