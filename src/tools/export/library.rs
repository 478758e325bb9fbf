//! The C++ in `library/`, of which an export holds only the declarations that it needs.

use rustc_hash::FxHashSet;

use super::spelling::identifiers;

/// Each uses only those before it.
const FILES: [&str; 11] = [
    include_str!("library/base.hpp"),
    include_str!("library/settings.hpp"),
    include_str!("library/lists.hpp"),
    include_str!("library/texts.hpp"),
    include_str!("library/regions.hpp"),
    include_str!("library/fields.hpp"),
    include_str!("library/board.hpp"),
    include_str!("library/patterns.hpp"),
    include_str!("library/maps.hpp"),
    include_str!("library/calls.hpp"),
    include_str!("library/input.hpp"),
];

/// A declaration at the top level.
struct Item {
    name: String,
    /// Without comments, and indented with tabs, as judges count bytes.
    code: String,
}

pub struct Library(Vec<Item>);

pub fn headers() -> String {
    let lines = FILES[0].lines().filter(|line| line.starts_with("#include <"));
    lines.map(|line| format!("{line}\n")).collect()
}

/// A blank line or a line at the margin follows each declaration, and none of them ends sooner.
fn items(source: &str) -> Vec<Item> {
    let (mut items, mut code) = (Vec::new(), String::new());
    for line in source.lines() {
        let words = line.trim_start();
        if words.is_empty() || words.starts_with('#') || words.starts_with("//") {
            continue;
        }
        let indent = line.len() - words.len();
        code += &format!("{}{words}\n", "\t".repeat((indent / 4).min(4)));
        if indent == 0 && words.ends_with([';', '}']) {
            let code = std::mem::take(&mut code);
            items.push(Item { name: declared_name(&code).to_owned(), code });
        }
    }
    items
}

fn declared_name(code: &str) -> &str {
    let line = code.lines().find(|line| !line.starts_with("template")).unwrap_or(code);
    let line = line.trim_start_matches("[[noreturn]]");
    let start = line.split(['(', '=', '[', ';', '{']).next().unwrap_or(line);
    identifiers(start).last().expect("each declaration of the library has a name")
}

impl Library {
    pub fn read() -> Library {
        Library(FILES.into_iter().flat_map(items).collect())
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|item| item.name.as_str())
    }

    /// The declarations that `code` leads to. Those in `settings` replace the library's own.
    pub fn needed_by(&self, code: &str, settings: &str) -> String {
        let settings = items(settings);
        let current = self
            .0
            .iter()
            .map(|item| settings.iter().find(|setting| setting.name == item.name).unwrap_or(item));
        let mut items: Vec<(&Item, bool)> = current.map(|item| (item, false)).collect();
        let mut used: FxHashSet<&str> = identifiers(code).collect();
        while let Some((item, is_needed)) =
            items.iter_mut().find(|(item, is_needed)| !is_needed && self.is_due(item, &used))
        {
            *is_needed = true;
            used.extend(identifiers(&item.code));
        }
        items.iter().filter(|(_, is_needed)| *is_needed).map(|(item, _)| &*item.code).collect()
    }

    /// Of several functions with one name, only those are needed whose types are in use anyway.
    fn is_due(&self, item: &Item, used: &FxHashSet<&str>) -> bool {
        let count = |name: &str| self.names().filter(|own| *own == name).count();
        let signature = item.code.split('{').next().unwrap_or_default();
        let is_known = |word: &str| used.contains(word) || count(word) == 0;
        used.contains(&*item.name)
            && (count(&item.name) == 1 || identifiers(signature).all(is_known))
    }
}
