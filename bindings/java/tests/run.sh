#!/usr/bin/env bash
# run.sh BUILD [TEST_CLASS]... `make test-java` prepares for it.
set -euo pipefail
build=$(realpath "$1")
shift
cd "$(dirname "$0")/../../.."
java=bindings/java
out=$build/$java/tests
junit=/usr/share/java/junit4.jar
mkdir -p "$out"
rm -rf "$out"/{android,classes}
sources() { find "$@" -name '*.java'; }

# Android's API jar takes the place of the JDK's classes, so whatever Android lacks is an error.
# It is of Android 6, and HardwareBuffer and a bitmap's ColorSpace came with 8.
for_android=(-encoding UTF-8 '-Xlint:all,-options' -Werror -d "$out/android")
javac --release 8 -sourcepath $java/src:$java/tests/mocks -implicit:none "${for_android[@]}" \
    $java/android/library/src/main/java/pixweld/BitmapTags.java
javac -source 8 -target 8 -bootclasspath "$build/libraries/android-api/android.jar" -cp "$out/android" \
    "${for_android[@]}" @<(sources $java/src $java/android/*/src $java/tests/mocks/android/hardware | grep -v BitmapTags)
javac -cp "$out/android:$junit" -encoding UTF-8 -Xlint:all,-try -Werror -d "$out/classes" \
    @<(sources $java/tests)

# All that tests/released has pinned must remain. PIXWELD_PIN=1 adds what is new.
pinned=tests/released/pinned/java.txt
find "$out/android/pixweld" -maxdepth 1 -name '*.class' -print0 | sort -z | xargs -0 javap -protected -constants |
    awk '/ \{$/ { shown = /^public/; name = $0; sub(/.*(class|interface) /, "", name); sub(/[ <].*/, "", name) }
         shown && /[;{]$/ { sub(/^ +/, ""); sub(/ native /, " "); sub(/ synchronized /, " "); print name ": " $0 }' |
    sort -u >"$out/members"
[[ -z ${PIXWELD_PIN:-} ]] || sort -u -o $pinned $pinned "$out/members"
diff <(sort $pinned) "$out/members"

# The tests run where numbers have a decimal comma.
[[ -d $out/de_DE.UTF-8 ]] || localedef -i de_DE -f UTF-8 "$out/de_DE.UTF-8"
# shellcheck disable=SC2046
export $(cat tests/software_drivers.env) PIXWELD_CACHE_DIR="$build/test-cache"

# run_tests LIBRARY_FOLDER CLASSES TEST_CLASS...
run_tests() {
    local library=$1 classes=$2
    shift 2
    # PoCL has the signals while it starts. ProcessTest sees that they come back.
    LOCPATH=$out LC_ALL=de_DE.UTF-8 java -Xcheck:jni -XX:+AllowUserSignalHandlers \
        -Djava.library.path="$library" -cp "$classes:$out/classes:$junit" \
        org.junit.runner.JUnitCore "${@/#/pixweld.tests.}" 2>&1 | tee "$out/log"
    # The checks of JNI only warn of most things.
    if grep -aE '(WARNING|Warning)(:| in native method)' "$out/log" >&2; then
        exit 1
    fi
}

if (($# > 0)); then
    run_tests "$build/$java/on-mocks" "$out/android" "$@"
else
    run_tests "$build/lib" "$build/lib/pixweld.jar" {Frames,BadInput,Registry,Graph,Threads,Render,Process}Test
    run_tests "$build/$java/on-mocks" "$out/android" Android{Memory,Gl,Preview}Test
fi
