//! `docs/errors.md` lists exactly the codes that the program can report.

use std::collections::BTreeSet;

use crate::common::project;

fn quoted(text: &str) -> Option<&str> {
    text.trim_start().strip_prefix('"')?.split('"').next()
}

/// The code of a diagnostic is a literal argument of `Diagnostic::error`, or of a helper round it.
fn codes_in_source() -> BTreeSet<String> {
    let mut codes = BTreeSet::new();
    for path in crate::files_under(project().join("src"), "rs") {
        let text = std::fs::read_to_string(&path).unwrap();
        let literal = text.split("Diagnostic::error(").skip(1).filter_map(quoted);
        codes.extend(literal.map(str::to_owned));
        if text.contains("Diagnostic::error(code") || text.contains("fn code(") {
            let is_code = |word: &&str| {
                word.contains('-')
                    && word.split('-').all(|part| {
                        !part.is_empty() && part.bytes().all(|b| b.is_ascii_lowercase())
                    })
            };
            codes.extend(text.split('"').filter(is_code).map(str::to_owned));
            let arms =
                text.split("fn code(").skip(1).filter_map(|rest| rest.split("\n    }").next());
            codes.extend(
                arms.flat_map(|arms| arms.split("=>").filter_map(quoted)).map(str::to_owned),
            );
        }
    }
    codes
}

#[test]
fn every_code_is_listed() {
    let page = std::fs::read_to_string(project().join("docs/errors.md")).unwrap();
    let tables = page.split("\n## JSON").next().unwrap();
    let rows = tables.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next());
    let (listed, used) = (rows.map(str::to_owned).collect::<BTreeSet<_>>(), codes_in_source());
    let (missing, stale): (Vec<_>, Vec<_>) =
        (used.difference(&listed).collect(), listed.difference(&used).collect());
    assert!(
        missing.is_empty() && stale.is_empty(),
        "docs/errors.md lacks {missing:?}, and has {stale:?} to spare"
    );
}
