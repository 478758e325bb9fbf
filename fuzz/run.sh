#!/usr/bin/env bash
# Builds the targets, and runs one for ten minutes. Further arguments go to libFuzzer.
set -euo pipefail

# Cargo calls this script for each crate. Only ours are instrumented, which keeps Cranelift quick.
if [ -n "${CARGO_CRATE_NAME:-}" ]; then
    [[ $CARGO_PKG_NAME == gridrule* && $CARGO_CRATE_NAME != build_script_build ]] || exec "$@"
    exec "$@" --cfg fuzzing -Cdebug-assertions -Cpasses=sancov-module \
        -Cllvm-args=-sanitizer-coverage-{level=4,inline-8bit-counters,pc-table,trace-compares}
elif [[ ${1:-} == *rustc ]]; then
    exec "$@"
fi

target=${1:?usage: fuzz/run.sh rules|input|records|positions [FLAGS]}
cd "$(dirname "$0")"
RUSTC_WRAPPER=$PWD/run.sh cargo build --release --manifest-path .crate/Cargo.toml --target-dir target
mkdir -p artifacts
exec "target/release/$target" "corpus/$target" -artifact_prefix=artifacts/ \
    -max_total_time=600 -max_len=4096 -timeout=20 "${@:2}"
