#include "faults/call_stack.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <vector>

namespace test {
namespace {

struct CodeRange {
    uintptr_t start = 0;
    uintptr_t size = 0;

    [[nodiscard]] bool holds(const void* address) const {
        return reinterpret_cast<uintptr_t>(address) - start < size;
    }
};

enum class Owner : uint8_t {
    Pixweld,
    CxxRuntime,
    Harmless ///< Its own allocations are not those of `new`.
};

struct Module {
    std::string_view name; ///< A part of its path.
    Owner owner;
    CodeRange code = {};
};

std::array modules = {Module{"/libpixweld.so", Owner::Pixweld},
                      Module{"/libpixweld_media.so", Owner::Pixweld},
                      Module{"/libpixweld_ffmpeg.so", Owner::Pixweld},
                      Module{"/libstdc++.so", Owner::CxxRuntime},
                      Module{"/libc.so", Owner::Harmless},
                      Module{"/libavcodec.so", Owner::Harmless},
                      Module{"/libavformat.so", Owner::Harmless},
                      Module{"/libavutil.so", Owner::Harmless},
                      Module{"/libjpeg.so", Owner::Harmless},
                      Module{"/liblcms2.so", Owner::Harmless},
                      Module{"/libpng16.so", Owner::Harmless},
                      Module{"/libtiff.so", Owner::Harmless},
                      Module{"/libwebp.so", Owner::Harmless}};
CodeRange program_code;
std::vector<CodeRange> linked_in_code; ///< Others', inside pixweld's library. In order.

int note_module(dl_phdr_info* loaded, size_t /*size*/, void* /*user*/) {
    const std::string_view name = loaded->dlpi_name;
    CodeRange code = {loaded->dlpi_addr};
    for (const auto& segment : std::span(loaded->dlpi_phdr, loaded->dlpi_phnum)) {
        code.size = std::max<uintptr_t>(code.size, segment.p_vaddr + segment.p_memsz);
    }
    for (Module& known : modules) {
        known.code = name.find(known.name) != std::string_view::npos ? code : known.code;
    }
    program_code = name.empty() ? code : program_code;
    return 0;
}

const Module* module_at(const void* address) {
    for (const Module& known : modules) {
        if (known.code.holds(address)) {
            return &known;
        }
    }
    return nullptr;
}

bool belongs_to(Owner owner, const void* address) {
    const Module* found = module_at(address);
    return found != nullptr && found->owner == owner;
}

bool is_linked_in(const void* address) {
    const auto next = std::ranges::upper_bound(linked_in_code, reinterpret_cast<uintptr_t>(address),
                                               {}, &CodeRange::start);
    return next != linked_in_code.begin() && std::prev(next)->holds(address);
}

/// libstdc++ allocates there in a function that may not throw.
bool lists_a_folder(const void* address) {
    Dl_info found = {};
    return belongs_to(Owner::CxxRuntime, address) && dladdr(address, &found) != 0 &&
           found.dli_sname != nullptr &&
           std::strstr(found.dli_sname, "directory_iterator") != nullptr;
}

} // namespace

CallStack::CallStack() : depth_(backtrace(calls_.data(), static_cast<int>(calls_.size()))) {}

void CallStack::map_code() {
    dl_iterate_phdr(note_module, nullptr);
    if (!linked_in_code.empty()) {
        return;
    }
    const std::unique_ptr<FILE, int (*)(FILE*)> symbols(
        popen(LIST_SYMBOLS " | grep -E ' _ZNK?(7glslang|3spv|8nlohmann)'", "r"), pclose);
    std::array<char, 8192> line = {};
    while (std::fgets(line.data(), line.size(), symbols.get()) != nullptr) {
        CodeRange code;
        if (std::istringstream(line.data()) >> std::hex >> code.start >> code.size) {
            linked_in_code.push_back({modules[0].code.start + code.start, code.size});
        }
    }
    if (linked_in_code.empty()) {
        throw std::runtime_error("found none of the symbols with: " LIST_SYMBOLS);
    }
}

bool CallStack::is_in_pixweld(const void* address) { return belongs_to(Owner::Pixweld, address); }

bool CallStack::is_in_pixweld_or_runtime(const void* address) {
    return is_in_pixweld(address) || belongs_to(Owner::CxxRuntime, address);
}

bool CallStack::is_pixwelds_own() const {
    const auto is_sound = [](void* call) {
        return (is_in_pixweld_or_runtime(call) && !is_linked_in(call) && !lists_a_folder(call)) ||
               belongs_to(Owner::Harmless, call) || program_code.holds(call);
    };
    return std::ranges::any_of(calls(), is_in_pixweld) && std::ranges::all_of(calls(), is_sound);
}

uint64_t CallStack::site() const {
    constexpr int depth = 3; // The innermost is often a container's.
    uint64_t hash = 0;
    int seen = 0;
    for (void* call : calls()) {
        if (is_in_pixweld(call) && seen++ < depth) {
            hash = hash * 1'000'000'007 + reinterpret_cast<uintptr_t>(call);
        }
    }
    return hash;
}

std::string CallStack::text() const {
    std::ostringstream text;
    for (void* call : calls()) {
        if (is_in_pixweld(call)) {
            const Module& found = *module_at(call);
            text << " " << found.name.substr(1) << ":" << std::hex
                 << reinterpret_cast<uintptr_t>(call) - 1 - found.code.start;
        }
    }
    return text.str();
}

} // namespace test
