#pragma once

#include "backends/cpu/processor.h"

namespace pxw::backend::cpu {

/// The passes that run before code generation. The source comes vectorised and folded, so all that
/// is left is to share repeats and to lift uniform work out of the loop.
constexpr const char* llvm_passes = "function(early-cse,loop-mssa(licm))";

/// Turns LLVM IR text into an object file. Calls share nothing, so they run in parallel.
std::string compile_object(const llvm::Api& api, const Processor& processor,
                           std::string_view source);

/// An object file in executable memory, which is freed with it.
class LoadedObject {
public:
    LoadedObject(const llvm::Api& api, std::string_view object, const char* function);
    ~LoadedObject();
    LoadedObject(const LoadedObject&) = delete;
    LoadedObject& operator=(const LoadedObject&) = delete;

    /// Where the function is.
    [[nodiscard]] uintptr_t address() const { return address_; }

private:
    static llvm::LinkingLayer* make_linker(void* self, llvm::Session* session, const char* triple);

    const llvm::Api& api_;
    llvm::Jit* jit_ = nullptr;
    std::string linker_errors_;
    uintptr_t address_ = 0;
};

} // namespace pxw::backend::cpu
