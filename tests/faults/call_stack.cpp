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

CodeRange pixweld_code;
CodeRange media_code;
CodeRange cxx_runtime_code;
CodeRange c_runtime_code;
CodeRange program_code;
std::vector<CodeRange> linked_in_code; ///< Others', inside pixweld's library. In order.

int note_module(dl_phdr_info* module, size_t /*size*/, void* /*user*/) {
    const std::string_view name = module->dlpi_name;
    CodeRange code = {module->dlpi_addr};
    for (const auto& segment : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
        code.size = std::max<uintptr_t>(code.size, segment.p_vaddr + segment.p_memsz);
    }
    for (const auto& [part, range] : {std::pair("/libpixweld.so", &pixweld_code),
                                      {"/libpixweld_media.so", &media_code},
                                      {"/libstdc++.so", &cxx_runtime_code},
                                      {"/libc.so", &c_runtime_code}}) {
        *range = name.find(part) != std::string_view::npos ? code : *range;
    }
    program_code = name.empty() ? code : program_code;
    return 0;
}

bool is_linked_in(const void* address) {
    const auto next = std::ranges::upper_bound(linked_in_code, reinterpret_cast<uintptr_t>(address),
                                               {}, &CodeRange::start);
    return next != linked_in_code.begin() && std::prev(next)->holds(address);
}

/// libstdc++ allocates there in a function that may not throw.
bool lists_a_folder(const void* address) {
    Dl_info found = {};
    return cxx_runtime_code.holds(address) && dladdr(address, &found) != 0 &&
           found.dli_sname != nullptr &&
           std::strstr(found.dli_sname, "directory_iterator") != nullptr;
}

} // namespace

CallStack::CallStack() : depth_(backtrace(calls_.data(), static_cast<int>(calls_.size()))) {}

void CallStack::map_code() {
    if (!linked_in_code.empty()) {
        return;
    }
    dl_iterate_phdr(note_module, nullptr);
    const std::unique_ptr<FILE, int (*)(FILE*)> symbols(
        popen(LIST_SYMBOLS " | grep -E ' _ZNK?(7glslang|3spv|8nlohmann)'", "r"), pclose);
    std::array<char, 8192> line = {};
    while (std::fgets(line.data(), line.size(), symbols.get()) != nullptr) {
        CodeRange code;
        if (std::istringstream(line.data()) >> std::hex >> code.start >> code.size) {
            linked_in_code.push_back({pixweld_code.start + code.start, code.size});
        }
    }
    if (linked_in_code.empty()) {
        throw std::runtime_error("found none of the symbols with: " LIST_SYMBOLS);
    }
}

bool CallStack::is_in_pixweld(const void* address) {
    return pixweld_code.holds(address) || media_code.holds(address);
}

bool CallStack::is_in_pixweld_or_runtime(const void* address) {
    return is_in_pixweld(address) || cxx_runtime_code.holds(address);
}

bool CallStack::is_pixwelds_own() const {
    const auto is_sound = [](void* call) {
        return (is_in_pixweld_or_runtime(call) && !is_linked_in(call) && !lists_a_folder(call)) ||
               c_runtime_code.holds(call) || program_code.holds(call);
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
            const bool is_media = media_code.holds(call);
            text << (is_media ? " media:" : " ") << std::hex
                 << reinterpret_cast<uintptr_t>(call) - 1 -
                        (is_media ? media_code : pixweld_code).start;
        }
    }
    return text.str();
}

} // namespace test
