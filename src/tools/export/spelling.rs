//! Text from the rules as C++ literals and comments, and the words of C++ text.

use std::fmt::Write;

use crate::diagnostic::harmless;

/// In ASCII, so that it means the same bytes whatever encoding the compiler assumes.
pub fn literal(text: &str) -> String {
    let mut quoted = String::from('"');
    for byte in text.bytes() {
        match byte {
            b'\n' => quoted += "\\n",
            // Two question marks would start a trigraph.
            b'?' if quoted.ends_with('?') => quoted += "\\?",
            b'"' | b'\\' => quoted.extend(['\\', byte.into()]),
            b' '..=b'~' => quoted.push(byte.into()),
            _ => write!(quoted, "\\{byte:03o}").expect("a string takes any text"),
        }
    }
    quoted + "\""
}

pub fn comment(text: &str) -> String {
    let line = |line: &str| {
        let line = harmless(line).replace(['\u{2028}', '\u{2029}'], " ");
        let line = line.trim_end();
        // A backslash, or its trigraph, would join the next line to this one.
        let guard = if line.ends_with('\\') || line.ends_with("??/") { " //" } else { "" };
        format!("//{}{line}{guard}\n", if line.is_empty() { "" } else { " " })
    };
    text.lines().map(line).collect()
}

/// The names in a piece of code, without those in literals and those of members.
pub fn identifiers(code: &str) -> impl Iterator<Item = &str> {
    let (bytes, mut at) = (code.as_bytes(), 0);
    let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    std::iter::from_fn(move || {
        loop {
            let (start, first) = (at, *bytes.get(at)?);
            at += 1;
            if let b'"' | b'\'' = first {
                while *bytes.get(at)? != first {
                    at += 1 + usize::from(bytes[at] == b'\\');
                }
                at += 1;
            } else if is_letter(&first) {
                at += bytes[at..].iter().take_while(|byte| is_letter(byte)).count();
                let is_member = [".", "->", "::"].iter().any(|mark| code[..start].ends_with(mark));
                if !first.is_ascii_digit() && !is_member {
                    return Some(&code[start..at]);
                }
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_end_its_literal_or_its_comment() {
        assert_eq!(literal("a\"\\??/\n가1"), r#""a\"\\?\?/\n\352\260\2001""#);
        assert_eq!(comment("a\\ \n\nb??/\nc\rd"), "// a\\ //\n//\n// b??/ //\n// c?d\n");
    }

    #[test]
    fn members_and_literals_hold_no_identifiers() {
        let code = r#"f(a.b, c->d, std::e, "g\"h", 'i', 0x1F, j_2)"#;
        assert_eq!(identifiers(code).collect::<Vec<_>>(), ["f", "a", "c", "std", "j_2"]);
    }
}
