#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>

namespace test {

/// The calls that led here.
class CallStack {
public:
    CallStack();

    /// Reads where the code that is loaded lies. Until then none of it counts as pixweld's.
    static void map_code();
    static bool is_in_pixweld(const void* address);
    static bool is_in_pixweld_or_runtime(const void* address);

    /// Whether pixweld is at work, with no other library in between that cannot survive a failed
    /// allocation: glslang, nlohmann/json, LLVM, a driver, or the runtime's listing of a folder.
    [[nodiscard]] bool is_pixwelds_own() const;
    /// Tells places apart by the innermost calls in pixweld.
    [[nodiscard]] uint64_t site() const;
    /// Offsets in the libraries, for addr2line.
    [[nodiscard]] std::string text() const;

private:
    [[nodiscard]] std::span<void* const> calls() const { return std::span(calls_).first(depth_); }

    std::array<void*, 128> calls_ = {};
    size_t depth_;
};

} // namespace test
