//! Rule files that were released must keep working. Those in `released/` are frozen copies: if one
//! fails, mend the code and never the file.

mod common;

use common::{ENGINES, files_in, gridrule, project};

#[test]
fn released_rule_files_pass_their_tests() {
    let files = files_in(&project().join("tests/released"), "rules");
    assert!(files.len() >= 45, "only {} files are left", files.len());
    let files: Vec<&str> = files.iter().map(|file| file.to_str().unwrap()).collect();
    for engine in ENGINES {
        gridrule(&[&["test", "--engine", engine], &files[..]].concat(), "").clean();
    }
}
