//! How long the language server takes to answer while the longest built-in file is typed in.

#[path = "../../tests/authoring/lsp/client.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod client;

use std::time::Instant;

use serde_json::json;

use crate::common::{files_in, project};
use crate::measure::Bench;
use client::{Client, end_of};

const NAME: &str = "a.rules";

pub fn all(_: &Bench) {
    let folders = ["rules", "rules/games", "rules/pencil", "rules/puzzles"];
    let paths = folders.iter().flat_map(|folder| files_in(&project().join(folder), "rules"));
    let texts = paths.map(|path| std::fs::read_to_string(path).unwrap());
    let text = texts.max_by_key(String::len).unwrap();
    let mut client = Client::start(&[]);
    client.open(NAME, &text);
    let questions = ["diagnostics", "completion", "hover", "semanticTokens/full"];
    let mut times = questions.map(|_| Vec::new());
    // Each tenth line is typed again, so most of the texts are broken.
    let mut start = 0;
    for (number, line) in text.split_inclusive('\n').enumerate() {
        for (typed, _) in line.char_indices().filter(|_| number % 10 == 2) {
            let before = &text[..start + typed];
            let edited = format!("{before}\n{}", &text[start + line.len()..]);
            for (question, times) in questions.iter().zip(&mut times) {
                let started = Instant::now();
                let version = client.type_in(NAME, &edited, false);
                client.diagnostics(version);
                if *question != "diagnostics" {
                    client.ask(NAME, question, json!({"position": end_of(before)}));
                }
                times.push(started.elapsed());
            }
        }
        start += line.len();
    }
    println!("{} edits to a file of {} bytes", times[0].len(), text.len());
    for (question, mut times) in questions.into_iter().zip(times) {
        times.sort();
        let [median, most] = [times[times.len() / 2], times[times.len() - 1]];
        println!("from an edit to its {question}: median {median:.1?}, at most {most:.1?}");
    }
}
