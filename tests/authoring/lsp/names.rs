//! Definitions, references and renaming.

use std::fs;

use serde_json::{Value, json};

use super::client::{Client, at, edited, items, slice};
use super::{A, colours};

const PARENT: &str = "option size = 3\nboard size by size\ndef near(c) = orthogonal at c
run { print count(near(@a1)) }\ntest \"t\" with size = 4 { expect any(near(@b2)) }\n";
const CHILD: &str = "extends \"부모 규칙\" with size = 5\noverride def near(c) = compass at c\n";
const STRANGER: &str = "def near = 1\nrun { print near }\n";
const FAMILY: [(&str, &str); 3] =
    [("부모 규칙.rules", PARENT), (A, CHILD), ("stranger.rules", STRANGER)];

fn rename(client: &mut Client, (name, text): (&str, &str), mark: &str, new: &str) -> Value {
    client.ask(name, "rename", json!({"position": at(text, mark), "newName": new}))
}

#[test]
fn a_name_is_followed_and_renamed_from_either_end_of_extends() {
    for open in &FAMILY[..2] {
        let mut client = Client::start(&FAMILY);
        assert_eq!(client.open(open.0, open.1), json!([]));
        let question =
            json!({"position": at(open.1, "near"), "context": {"includeDeclaration": true}});
        assert_eq!(items(&client.ask(open.0, "references", question.clone())).len(), 4);
        let declared = &client.ask(open.0, "definition", question)[0];
        assert_eq!(
            (&declared["uri"], &declared["range"]["start"]),
            (&json!(client.uri(FAMILY[0].0)), &at(PARENT, "near"))
        );
        for old in ["near", "size"] {
            let changes = &rename(&mut client, *open, old, "새것")["changes"];
            assert_eq!(changes.as_object().unwrap().len(), 2);
            for (name, text) in &FAMILY[..2] {
                assert_eq!(edited(text, &changes[client.uri(name)]), text.replace(old, "새것"));
            }
        }
    }
}

#[test]
fn a_variant_follows_the_unsaved_text_of_its_parent() {
    let mut client = Client::start(&FAMILY);
    let version = client.type_in(A, CHILD, true);
    assert_eq!(client.diagnostics(version), json!([]));
    client.open(FAMILY[0].0, &PARENT.replace("near", "far"));
    assert_eq!(client.diagnostics(version)[0]["code"], "override");
}

#[test]
fn a_built_in_parent_can_be_read_but_not_renamed() {
    let (mut client, text) = (Client::start(&[]), "extends \"omok\"\ndef _mine = lines(black)");
    client.open(A, text);
    let declared = &client.ask(A, "definition", json!({"position": at(text, "lines")}))[0];
    let uri = declared["uri"].as_str().unwrap().replace("%20", " ");
    let path = uri.strip_prefix(if cfg!(windows) { "file:///" } else { "file://" }).unwrap();
    assert_eq!(slice(&fs::read_to_string(path).unwrap(), &declared["range"]), "lines");
    assert_eq!(
        rename(&mut client, (A, text), "lines", "rows"),
        "`lines` is declared in the built-in omok.rules"
    );
    client.stop();
    assert!(!fs::exists(path).unwrap());
}

/// In each text, `$` is the name that is renamed and `x` has its old spelling.
#[test]
fn renaming_changes_just_the_names_that_mean_the_same() {
    let mut client = Client::start(&[]);
    for marked in [
        "def f($) = $ + 1\ndef x = 2\nrun { print f(x), \"x\" } # x",
        "def $ = 2\nrun { print $, [x for x in 1..$], \"{$}\" }",
        "var $ = 0\ninput { cases; n }\nrun { $ += 1 }\nfinally { print sum($) }",
        "input { n; repeat n { $; require $ > 0 } }\nrun { print $[0] }",
        "input { n; repeat n { $, y } as ps }\nrun { let x = ps[0]; print x.$, (x with $: 1) }",
        "input { t; if t == 1 { $ } else { y, $ } }\nrun { print $ }",
        "input { $ in 1..9 }\nrun { print $ }\ngenerate \"g\" { $ = 3 }",
        "def $(n) = -n\ndef _unused(r) = r.x + $(r.x)\nrun { print sorted([1], $) }",
        "board 2 by 2\npieces empty = 0, a = 1\nplayers a\nmove go($ in empty) { $ -> a }
         when moved by go and $ == @a1: draw\nprefer go: $.row\ninput { go as \"{$.row} {$.col}\" }\nrun { print 1 }",
        "board 2 by 2\npieces empty = 0, a = 1\nplayers a\nmove $(x in empty) { x -> a }
         when moved by $: draw\nprefer $: 1\ninput { $ as \"{x}\" }\nrun { print 1 }",
        "board 2 by 2\npieces empty = \".\"\nplayers a, b with $ = \"Kk\"\nrun { print count(a.$), count($) }",
    ] {
        let text = marked.replace('$', "x");
        let problems = client.open(A, &text);
        assert!(items(&problems).iter().all(|own| own["severity"] == 2), "{problems}");
        for (place, _) in marked.match_indices('$') {
            let answer = rename(&mut client, (A, &text), &format!("{}|", &text[..place]), "fresh");
            assert!(answer.is_object(), "{marked}: {answer}");
            assert_eq!(edited(&text, &answer["changes"][client.uri(A)]), marked.replace('$', "fresh"));
        }
    }
}

#[test]
fn a_rename_that_would_change_a_meaning_is_refused() {
    let (mut client, text) =
        (Client::start(&[]), "def limit = 3\ndef f(a) = a + limit\nrun { print f(width) }");
    client.open(A, text);
    for (mark, new, reason) in [
        ("(|a)", "limit", "already has a meaning"),
        ("limit", "width", "already has a meaning"),
        ("limit", "f", "already has a meaning"),
        ("limit", "for", "cannot be a name"),
        ("limit", "a b", "cannot be a name"),
        ("width", "w", "part of the language"),
    ] {
        assert!(
            rename(&mut client, (A, text), mark, new)
                .as_str()
                .is_some_and(|own| own.contains(reason)),
            "{new}"
        );
    }
    let broken = format!("{text}\ntest \"t\" {{ expect limit = = 3 }}");
    client.open(A, &broken);
    assert!(
        rename(&mut client, (A, &broken), "limit", "most")
            .as_str()
            .unwrap()
            .starts_with("mend the errors")
    );
}

#[test]
fn every_word_of_every_built_in_file_has_a_meaning() {
    let mut client = Client::start(&[]);
    for path in crate::shipped_files() {
        let text = fs::read_to_string(&path).unwrap();
        assert_eq!(client.open(A, &text), json!([]), "{path:?}");
        let mut rest = &text[..];
        for (word, _) in colours(&mut client, &text) {
            let (gap, after) = rest.split_once(&word).unwrap();
            assert!(!gap.contains(char::is_alphanumeric), "{path:?}: {gap}");
            rest = after;
        }
    }
}
