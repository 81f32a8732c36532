#pragma once

#include <string>

namespace pxw {

/// A library loaded at run time. It stays loaded, since drivers and LLVM do not unload safely.
class SharedLibrary {
public:
    explicit SharedLibrary(const std::string& name);

    [[nodiscard]] bool loaded() const { return handle_ != nullptr; }
    /// Why it did not load.
    [[nodiscard]] const std::string& problem() const { return problem_; }
    /// Null if there is none.
    [[nodiscard]] void* symbol(const char* name) const;

private:
    void* handle_ = nullptr;
    std::string problem_;
};

} // namespace pxw
