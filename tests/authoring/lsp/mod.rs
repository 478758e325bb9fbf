//! `gridrule lsp`, over its real protocol.

mod broken;
mod client;
mod names;

use serde_json::{Value, json};

use crate::common::{BINARY, Folder, execute, project};
use client::{Client, at, edited, end_of, items, slice, texts};

const A: &str = "a.rules";

#[test]
fn errors_are_placed_after_korean_and_emoji_with_either_line_end() {
    let mut client = Client::start(&[]);
    for line_end in ["\n", "\r\n"] {
        let text = "## 오목 😀\nrun {\n    let 돌 = 1\n    print \"😀 흑돌\", cuont([돌])\n}\n"
            .replace('\n', line_end);
        let found = client.open(A, &text);
        assert_eq!(found[0]["range"]["start"], json!({"line": 3, "character": 19}));
        assert_eq!((slice(&text, &found[0]["range"]), items(&found).len()), ("cuont", 1));
        let declared = client.ask(A, "definition", json!({"position": at(&text, "[|돌]")}));
        assert_eq!(declared[0]["range"]["start"], json!({"line": 2, "character": 8}));
    }
    client.stop();
}

#[test]
fn each_quick_fix_mends_its_mistake() {
    let mut client = Client::start(&[]);
    for (wrong, right) in [
        ("run { print cuont([1]) }", "run { print count([1]) }"),
        ("run { print len([1]) }", "run { print count([1]) }"),
        ("run { print 1 < 2 && 2 < 3 }", "run { print 1 < 2 and 2 < 3 }"),
        ("run { print !true }", "run { print not true }"),
        ("run { print '돌' }", "run { print \"돌\" }"),
        ("run { print 1， 2 }", "run { print 1, 2 }"),
        ("// all of it\nrun { print 1 }", "# all of it\nrun { print 1 }"),
        ("run { pirnt 1 }", "run { print 1 }"),
        ("run { n = 1; print n }", "run { var n = 1; print n }"),
        ("run { print (size: 1).szie }", "run { print (size: 1).size }"),
        ("run { print (@a1).rwo }", "run { print (@a1).row }"),
        ("def spare = 1\nrun { print 1 }", "def _spare = 1\nrun { print 1 }"),
        ("extends \"omok\" with overlin = true", "extends \"omok\" with overline = true"),
        ("extends \"omok\"\ndef axes = E | S", "extends \"omok\"\noverride def axes = E | S"),
    ] {
        let range = client.open(A, wrong)[0]["range"].clone();
        let actions =
            client.ask(A, "codeAction", json!({"range": range, "context": {"diagnostics": []}}));
        assert!(actions[0]["kind"] == "quickfix", "{wrong}");
        assert_eq!(edited(wrong, &actions[0]["edit"]["changes"][client.uri(A)]), right);
        assert_eq!(client.open(A, right), json!([]));
    }
}

fn hover(client: &mut Client, text: &str, mark: &str) -> String {
    let hover = client.ask(A, "hover", json!({"position": at(text, mark)}));
    hover["contents"]["value"].as_str().expect(mark).to_owned()
}

#[test]
fn hover_has_the_type_the_manual_and_a_drawing_on_the_board_of_the_first_test() {
    let text = "pieces empty = \".\", house = \"#\"\ninput { n; grid packed n by n }
# No neighbour. ```
def lonely = house - orthogonal at house
def twice(x) = x + x
run { print count(lonely), twice(n), twice(\"a\"), count(diamond(1)) }
test \"first\" { input \"3 #.# ..# ...\"; expect output \"1 6 aa 5\" }";
    let mut client = Client::start(&[]);
    assert_eq!(client.open(A, text), json!([]));
    assert_eq!(
        hover(&mut client, text, "count(|lonely"),
        "````gridrule\n# No neighbour. ```\ndef lonely = house - orthogonal at house\n````\n\n\
         `lonely` is a region.\n\n```text\n1 cell\n   a  b  c\n1 [#] .  #\n2  .  .  #\n3  .  .  .\n```"
    );
    assert!(hover(&mut client, text, "diamond").ends_with("\n. # .\n# + #\n. # .\n```"));
    assert!(hover(&mut client, text, "orthogonal").contains("`orthogonal` is a shape."));
    assert!(hover(&mut client, text, "= |x + x").ends_with("`x` is a number or text."));
    assert!(hover(&mut client, text, "count").contains("`count` gives a number.\n\nHow many"));
}

#[test]
fn a_half_written_line_is_completed() {
    let mut client = Client::start(&[]);
    let start = "pieces empty = 0, black = 1\ninput { n; grid n by n }\ndef 둘레 = border\n";
    for (line, first, absent) in [
        ("run {\n    let best = 1\n    print count(b|\n}", "best", "wins"),
        ("run {\n    for c in cells {\n        if c.|\n    }\n}", "row", "count"),
        ("run {\n    for c in cells {\n        if count(compass at |)\n    }\n}", "c", "wins"),
        ("run {\n    let shark = (at: @a1, size: 2)\n    print \"😀 {shark.|\n}", "at", "row"),
        ("run { print sum(m.| for m in /black+/ along E) }", "start", "row"),
        ("run {\n    for spot in cells {\n        let x = if sp|", "spot", "x"),
        ("def near(c) = union(/[c] bl|\nrun { print near(@a1) }", "c", "print"),
        ("run {\n    if n > 1 { let gone = 1; print gone }\n    |\n}", "empty", "gone"),
        ("ru|", "accept", "count"),
    ] {
        let marked = format!("{start}{line}");
        let text = marked.replace('|', "");
        client.open(A, &text);
        let offers = client.ask(A, "completion", json!({"position": at(&text, &marked)}));
        let words = texts(&offers, "label");
        assert!(words.first() == Some(&first) && !words.contains(&absent), "{line}: {words:?}");
        let is_value = !line.contains(".|") && line != "ru|";
        assert_eq!(
            ["둘레", "black", "n", "count", "otherwise"].map(|own| words.contains(&own)),
            [is_value; 5],
            "{line}"
        );
    }
    for (text, wanted) in [
        ("extends \"omok\" with size = 9, ", &["size", "length", "overline"][..]),
        ("def a = 1\nwhen ", &["moved", "stuck", "all"]),
        ("def a = 1\ncoordinates ", &["top", "bottom", "no-i", "numbered", "edges"]),
        ("def f(spot) = spot.", &["row", "col"]),
    ] {
        client.open(A, text);
        let offers = client.ask(A, "completion", json!({"position": end_of(text)}));
        assert!(texts(&offers, "label").starts_with(wanted), "{text}: {offers:.300}");
    }
    for (text, wanted) in [("extends \"oth", true), ("# oth", false), ("run { print \"oth", false)]
    {
        client.open(A, text);
        let offers = client.ask(A, "completion", json!({"position": at(text, "oth|")}));
        assert_eq!(texts(&offers, "label").contains(&"othello"), wanted);
        assert_eq!(items(&offers).is_empty(), !wanted);
    }
}

/// The text and the type of each token.
fn colours(client: &mut Client, text: &str) -> Vec<(String, String)> {
    let data = client.ask(A, "semanticTokens/full", json!({}))["data"].clone();
    let (mut line, mut column) = (0, 0);
    let token = |numbers: &[Value]| {
        let [lines, columns, length, kind] = [0, 1, 2, 3].map(|at| numbers[at].as_u64().unwrap());
        (line, column) = (line + lines, if lines == 0 { column + columns } else { columns });
        let [start, end] =
            [column, column + length].map(|own| json!({"line": line, "character": own}));
        let kind = client.legend["tokenTypes"][kind as usize].as_str().unwrap();
        (slice(text, &json!({"start": start, "end": end})).to_owned(), kind.to_owned())
    };
    items(&data).chunks(5).map(token).collect()
}

#[test]
fn words_are_coloured_by_what_they_mean() {
    let text =
        "pieces 흑 = 0 # 😀\ndef f(draw) = (at: draw).at\nrun { print \"😀{f(2)}!\", count(흑) }";
    let mut client = Client::start(&[]);
    client.open(A, text);
    let all: Vec<String> =
        colours(&mut client, text).iter().map(|(word, kind)| format!("{word}:{kind}")).collect();
    assert_eq!(
        all.join(" "),
        "pieces:keyword 흑:enumMember 0:number # 😀:comment def:keyword f:function draw:parameter at:property \
         draw:parameter at:property run:keyword print:keyword \"😀:string f:function 2:number !\":string \
         count:function 흑:enumMember"
    );
}

#[test]
fn a_file_has_an_outline_and_is_formatted_with_its_own_line_ends() {
    let text = "pieces a=0,b=1\r\ninput {n}\r\ndef f(x)=x\r\nrun {print f(n)}\r\ntest \"t\" {expect 1<2}\r\n";
    let mut client = Client::start(&[]);
    client.open(A, text);
    let outline = client.ask(A, "documentSymbol", json!({}));
    assert_eq!(texts(&outline, "name"), ["pieces", "input", "f", "run", "test \"t\""]);
    assert_eq!(texts(&outline[0]["children"], "name"), ["a", "b"]);
    assert_eq!(
        edited(text, &client.ask(A, "formatting", json!({}))),
        "pieces a = 0, b = 1\r\ninput { n }\r\ndef f(x) = x\r\nrun { print f(n) }\r\ntest \"t\" { expect 1 < 2 }\r\n"
    );
}

#[test]
fn a_test_is_run_from_its_lens_on_the_unsaved_text() {
    let text = "option n = 2\ntest \"even\" with n = 4 { expect n == 4 }\ntest \"odd\" { expect n + 1 == 4 }";
    let mut client = Client::start(&[(A, "")]);
    let version = client.type_in(A, text, true);
    client.diagnostics(version);
    let lenses = client.ask(A, "codeLens", json!({}));
    for (lens, message) in
        items(&lenses).iter().zip(["Passed: even", "Failed: odd: an expectation is not met"])
    {
        client.request("workspace/executeCommand", lens["command"].clone());
        assert_eq!(
            client.receive(|own| own["method"] == "window/showMessage")["params"]["message"],
            message
        );
    }
    assert_eq!(client.diagnostics(version), json!([]));
    let failure = &client.diagnostics(version)[0];
    assert_eq!(slice(text, &failure["range"]), "n + 1");
    assert!(failure["message"].as_str().unwrap().contains("this is 3"));
}

#[test]
#[ignore = "needs nvim"]
fn neovim_shows_an_error_and_renames_with_the_set_up_in_the_manual() {
    let manual = std::fs::read_to_string(project().join("docs/editors.md")).unwrap();
    let set_up = manual.split("```lua\n").nth(1).unwrap().split("```").next().unwrap();
    let text = "def 돌 = 1\nrun { print \"😀\", 돌, cuont([돌]) }\n";
    let folder =
        Folder::with(&[("init.lua", set_up), (A, text), ("use.lua", include_str!("neovim.lua"))]);
    let path = std::env::var_os("PATH").unwrap();
    let paths = std::path::Path::new(BINARY)
        .parent()
        .map(Into::into)
        .into_iter()
        .chain(std::env::split_paths(&path));
    let mut neovim = std::process::Command::new("nvim");
    neovim.args([
        "--headless",
        "-n",
        "-i",
        "NONE",
        "-u",
        "init.lua",
        A,
        "-c",
        "luafile use.lua",
        "-c",
        "cquit",
    ]);
    neovim
        .env("PATH", std::env::join_paths(paths).unwrap())
        .env("HOME", folder.path())
        .current_dir(folder.path());
    let ran = execute(&mut neovim, "");
    assert_eq!((ran.status, &*ran.stdout), (Some(0), "cuont"), "{}", ran.stderr);
    let saved = std::fs::read_to_string(folder.path().join(A)).unwrap();
    assert_eq!(saved, "def stone = 1\nrun { print \"😀\", stone, count([stone]) }\n");
}
