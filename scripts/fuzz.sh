#!/usr/bin/env bash
# Usage: fuzz.sh BUILD SECONDS [TARGET...]
# Runs libFuzzer on each target, up to its first finding. `make fuzz` prepares for it. The inputs
# that it keeps, its log and its findings are in BUILD/fuzz/TARGET.
set -euo pipefail
build=$1
seconds=$2
shift 2
targets=${*:-$(ls tests/fuzz/seeds)}

# Any filter's name, and any key, may stand in a graph.
filter_words() {
    basename -s .glsl filters/*/*.glsl
    sed -n 's/^uniform [a-z0-9]* \([a-z_0-9]*\).*/\1/p' filters/*/*.glsl
}

status=0
for target in $targets; do
    work=$(realpath -m "$build/fuzz/$target")
    mkdir -p "$work"/{corpus,scratch}
    {
        cat tests/fuzz/words/{numbers,"$target"}.dict
        if [[ $target == graph_* ]]; then
            filter_words | sort -u | sed 's/.*/"&"/'
        fi
    } >"$work/words.dict"
    # ASan cannot start with some kernels' random addresses.
    if PIXWELD_FUZZ_TARGET=$target TMPDIR=$work/scratch UBSAN_OPTIONS=print_stacktrace=1 \
        setarch -R "$build/bin/fuzzer" -max_total_time="$seconds" -max_len=2048 -timeout=120 \
        -len_control=10 -print_funcs=0 -dict="$work/words.dict" -artifact_prefix="$work/" \
        "$work/corpus" "tests/fuzz/seeds/$target" >"$work/log" 2>&1; then
        echo "$target: $(grep -a '^#.*DONE' "$work/log")"
    else
        echo "$target: FAILED after $(grep -a '^#[0-9]' "$work/log" | tail -n 1)"
        sed -n '/ERROR\|runtime error/,$p' "$work/log"
        status=1
    fi
    rm -rf "$work/scratch"
done
exit $status
