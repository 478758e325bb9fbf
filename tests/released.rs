//! Rule files written for a release must keep working. `released/` has a folder of them for each
//! release, side by side so that they extend one another. Never edit those.

mod common;

use common::{ENGINES, files_in, gridrule, project};

#[test]
fn the_rule_files_of_each_release_pass_their_own_tests() {
    for release in std::fs::read_dir(project().join("tests/released")).unwrap() {
        let files = files_in(&release.unwrap().path(), "rules");
        assert!(files.len() >= 36);
        let files = files.iter().map(|file| file.to_str().unwrap());
        for engine in ENGINES {
            let args: Vec<&str> =
                ["test", "--engine", engine].into_iter().chain(files.clone()).collect();
            let ran = gridrule(&args, "");
            assert_eq!(ran.status, Some(0), "{}{}", ran.stdout, ran.stderr);
        }
    }
}
