// libFuzzer's entry. $PIXWELD_FUZZ_TARGET names the target.
#include "fuzz/targets.h"

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <exception>

namespace {

fuzz::Target chosen_target() {
    const char* name = std::getenv("PIXWELD_FUZZ_TARGET");
    for (const fuzz::Target& target : fuzz::targets) {
        if (name != nullptr && std::string_view(name) == target.name) {
            return target;
        }
    }
    std::fputs("Set PIXWELD_FUZZ_TARGET to the name of a folder in tests/fuzz/seeds.\n", stderr);
    std::exit(2);
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
    static const fuzz::Target target = chosen_target();
    try {
        target.run({reinterpret_cast<const char*>(bytes), size});
    } catch (const std::exception& finding) {
        std::fprintf(stderr, "ERROR: %s\n", finding.what());
        std::abort();
    }
    return 0;
}
