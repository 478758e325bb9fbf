// Runs the grammar on the tokenizer that VS Code uses.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

await oniguruma.loadWASM(readFileSync("node_modules/vscode-oniguruma/release/onig.wasm").buffer);
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => JSON.parse(readFileSync("gridrule.tmLanguage.json", "utf8")),
});
const grammar = await registry.loadGrammar("source.gridrule");

function scopeOf(line, word) {
  const token = grammar.tokenizeLine(line, null).tokens.findLast((own) => own.startIndex <= line.indexOf(word));
  return token.scopes.at(-1).replace(".gridrule", "");
}

test("words have the scopes of what they are", () => {
  assert.equal(scopeOf("def near(c) = orthogonal at c", "near"), "entity.name.function");
  assert.equal(scopeOf("def near(c) = orthogonal at c", "at"), "keyword.operator.word");
  assert.equal(scopeOf("    print shark.at", "at"), "source");
  assert.equal(scopeOf("    for i in 1..if a then 2 else 3 {", "if"), "keyword.control");
  assert.equal(scopeOf('pieces wall = "#", box = 1 # solid', "box"), "source");
  assert.equal(scopeOf('pieces wall = "#", box = 1 # solid', "solid"), "comment.line.number-sign");
  assert.equal(scopeOf('run { print "#{case} of {count({@a1})}!" }', "@a1"), "constant.numeric");
  assert.equal(scopeOf('run { print "#{case} of {count({@a1})}!" }', "!"), "string.quoted.double");
});

test("no built-in file ends inside a text", () => {
  const names = readdirSync("../../rules", { recursive: true }).filter((name) => name.endsWith(".rules"));
  assert.ok(names.length > 100);
  for (const name of names) {
    const lines = readFileSync(`../../rules/${name}`, "utf8").split("\n");
    const state = lines.reduce((before, line) => grammar.tokenizeLine(line, before).ruleStack, null);
    assert.equal(state.depth, 1, name);
  }
});
