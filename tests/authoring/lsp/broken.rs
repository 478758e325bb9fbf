//! Files that are broken or endless, and messages that make no sense.

use serde_json::{Value, json};

use super::A;
use super::client::{Client, at, end_of, items, slice, texts};
use crate::common::project;

#[test]
fn the_rest_of_a_broken_file_is_still_understood() {
    let text = "pieces empty = 0, black = 1\ninput { grid }\ndef half(n) = n //\ndef rim = border & blcak
def inner = cells - border\nrun {\n    let a = count(inner\n    print half(a), count(inner), count(rim)\n}\n";
    let mut client = Client::start(&[]);
    let problems = client.open(A, text);
    assert_eq!(texts(&problems, "code"), ["syntax", "unclosed", "unknown-name"]);
    assert_eq!(slice(text, &problems[2]["range"]), "blcak");
    let outline = client.ask(A, "documentSymbol", json!({}));
    assert_eq!(texts(&outline, "name"), ["pieces", "input", "half", "rim", "inner", "run"]);
    let hover = client.ask(A, "hover", json!({"position": at(text, "count(|inner),")}));
    assert!(hover["contents"]["value"].as_str().unwrap().contains("`inner` is a region."));
    assert_eq!(client.ask(A, "formatting", json!({})), json!([]));
}

/// Every request must be answered, and a rename may be refused.
fn ask_everything(client: &mut Client, text: &str, position: &Value) {
    assert!(client.open(A, text).is_array());
    let methods = "completion hover definition references rename documentSymbol formatting codeLens codeAction semanticTokens/full";
    for method in methods.split(' ') {
        let range = json!({"start": position, "end": position});
        let answer =
            client.ask(A, method, json!({"position": position, "range": range, "newName": "q"}));
        assert_ne!(answer, "the work was stopped", "{method} at {position} of {text:.3000}");
    }
}

#[test]
fn files_that_are_cut_short_or_lack_a_character_are_answered() {
    let mut client = Client::start(&[]);
    let step = std::env::var("GRIDRULE_RUNS").map_or(53, |_| 1);
    let korean = "def 돌(가) = “가” + '😀'，2\nrun { print \"{돌(1)}😀\", （1） }\n".to_owned();
    let files = ["othello", "games/2048"].map(|name| {
        std::fs::read_to_string(project().join(format!("rules/{name}.rules"))).unwrap()
    });
    for (text, step) in files.iter().zip([step; 2]).chain([(&korean, 1)]) {
        for (cut, lost) in text.char_indices().step_by(step) {
            let position = end_of(&text[..cut]);
            ask_everything(&mut client, &text[..cut], &position);
            ask_everything(
                &mut client,
                &[&text[..cut], &text[cut + lost.len_utf8()..]].concat(),
                &position,
            );
        }
    }
    client.stop();
}

#[test]
fn odd_files_and_messages_do_not_end_the_server() {
    let mut client = Client::start(&[("b.rules", "extends \"a\""), (A, "extends \"b\"")]);
    let (deep, long) =
        (format!("def a = {}", "(".repeat(100_000)), "def a = 1 # 돌\n".repeat(30_000));
    for text in [
        "",
        "\0\u{feff}\r",
        "3 4\n1 2 3",
        "extends \"b\"\ndef a = 1",
        "extends \"none\"\ndef a = b",
        &deep,
        &long,
    ] {
        for position in [json!({"line": 0, "character": 5}), json!({"line": 99, "character": 99})] {
            ask_everything(&mut client, text, &position);
        }
    }
    client.write("{\"method\": \"\\ud83d\"}");
    client.notify("textDocument/didChange", json!(7));
    assert_eq!(client.request("no/such", json!({}))["error"]["code"], -32601);
    assert_eq!(client.ask("closed.rules", "hover", json!({})), "this document is not open");
    client.stop();
}

#[test]
fn endless_work_holds_nothing_up_and_can_be_stopped() {
    let spin = "def spin(n) { var k = 0; while k < n { k += 1 }; return k }\n";
    let slow: String = (0..2000).map(|n| format!("option o{n} = spin(5_000_000)\n")).collect();
    let mut client = Client::start(&[]);
    client.type_in(A, &format!("{spin}{slow}"), true);
    let waiting =
        client.send("textDocument/documentSymbol", json!({"textDocument": {"uri": client.uri(A)}}));
    assert_eq!(items(&client.open("b.rules", "run { print 1 +")).len(), 1);

    let endless =
        "board 2 by 2\ndef all { while true {}; return cells }\ntest \"t\" { expect any(all) }";
    let version = client.type_in(A, endless, false);
    client.diagnostics(version);
    assert_eq!(client.receive(|own| own["id"] == waiting)["error"]["code"], -32801);
    let command = client.ask(A, "codeLens", json!({}))[0]["command"].clone();
    let test = client.send("workspace/executeCommand", command);
    let hover = client.ask(A, "hover", json!({"position": at(endless, "any(|all")}));
    assert!(hover["contents"]["value"].as_str().unwrap().ends_with("`all` is a region."));
    client.notify("$/cancelRequest", json!({"id": test}));
    assert_eq!(client.receive(|own| own["id"] == test)["error"]["message"], "the work was stopped");
    client.stop();
}
