#include "backends/cpu/jit.h"

#include "core/error.h"

#include <memory>

namespace pxw::backend::cpu {
namespace {

template <typename T> auto own(T* object, void (*dispose)(T*)) {
    return std::unique_ptr<T, void (*)(T*)>(object, dispose);
}

/// One run of the compiler. Its steps give false on failure, and note why.
class Compilation {
public:
    explicit Compilation(const llvm::Api& api) : api_(api), context_(api.ContextCreate()) {
        // With no handler, an error ends the process.
        api.ContextSetDiagnosticHandler(context_, note_diagnostic, this);
    }

    /// Not a destructor: after a fatal error, which throws, LLVM's objects are not safe to free.
    void dispose() {
        api_.ContextDispose(context_);
        api_.DisposeTargetMachine(machine_);
    }

    bool choose(const Processor& processor) {
        llvm::Target* target = nullptr;
        if (!succeeded(api_.GetTargetFromTriple(processor.triple.c_str(), &target, &message_))) {
            return false;
        }
        // The linker maps code and constants apart, and so at any distance.
        machine_ = api_.CreateTargetMachine(
            target, processor.triple.c_str(), processor.model.c_str(), processor.features.c_str(),
            llvm::code_level_default, llvm::relocation_static, llvm::code_model_large);
        return true;
    }

    bool parse(std::string_view source, const std::string& triple) {
        llvm::MemoryBuffer* text =
            api_.CreateMemoryBufferWithMemoryRangeCopy(source.data(), source.size(), "kernel");
        if (!succeeded(api_.ParseIRInContext(context_, text, &module_, &message_))) {
            return false;
        }
        api_.SetTarget(module_, triple.c_str());
        return succeeded(api_.VerifyModule(module_, llvm::verifier_returns_status, &message_));
    }

    bool optimise() {
        const auto options = own(api_.CreatePassBuilderOptions(), api_.DisposePassBuilderOptions);
        errors_ += api_.take(api_.RunPasses(module_, llvm_passes, machine_, options.get()));
        return errors_.empty();
    }

    bool emit(llvm::MemoryBuffer*& object) {
        return succeeded(api_.TargetMachineEmitToMemoryBuffer(machine_, module_, llvm::object_file,
                                                              &message_, &object));
    }

    [[nodiscard]] const std::string& errors() const { return errors_; }

private:
    static void note_diagnostic(llvm::Diagnostic* diagnostic, void* user) {
        auto& self = *static_cast<Compilation*>(user);
        if (self.api_.GetDiagInfoSeverity(diagnostic) == llvm::severity_error) {
            self.errors_ += self.api_.take(self.api_.GetDiagInfoDescription(diagnostic));
        }
    }

    bool succeeded(int failed) {
        errors_ += api_.take(message_);
        message_ = nullptr;
        return failed == 0 && errors_.empty();
    }

    const llvm::Api& api_;
    llvm::Context* context_;
    llvm::Module* module_ = nullptr; ///< The context owns it.
    llvm::Machine* machine_ = nullptr;
    char* message_ = nullptr;
    std::string errors_;
};

} // namespace

std::string compile_object(const llvm::Api& api, const Processor& processor,
                           std::string_view source) {
    const llvm::FatalErrorsThrow guard;
    Compilation compilation(api);
    llvm::MemoryBuffer* made = nullptr;
    const bool done = compilation.choose(processor) &&
                      compilation.parse(source, processor.triple) && compilation.optimise() &&
                      compilation.emit(made);
    const auto object = own(made, api.DisposeMemoryBuffer);
    compilation.dispose();
    if (!done) {
        fail(PXW_ERROR_INTERNAL, "LLVM cannot compile a kernel: {}", compilation.errors());
    }
    return {api.GetBufferStart(made), api.GetBufferSize(made)};
}

/// A JIT for each object: it costs little, shares no lock or name, and frees all that it held.
LoadedObject::LoadedObject(const llvm::Api& api, std::string_view object, const char* function)
    : api_(api) {
    const llvm::FatalErrorsThrow guard;
    llvm::JitBuilder* builder = api.OrcCreateLLJITBuilder();
    api.OrcLLJITBuilderSetObjectLinkingLayerCreator(builder, make_linker, this);
    if (llvm::Failure* failure = api.OrcCreateLLJIT(&jit_, builder)) {
        fail(PXW_ERROR_DEVICE, "LLVM's JIT cannot start: {}", api.take(failure));
    }
    llvm::Failure* failure = api.OrcLLJITAddObjectFile(
        jit_, api.OrcLLJITGetMainJITDylib(jit_),
        api.CreateMemoryBufferWithMemoryRangeCopy(object.data(), object.size(), "kernel"));
    uint64_t address = 0;
    if (failure == nullptr) {
        failure = api.OrcLLJITLookup(jit_, &address, function);
    }
    if (failure != nullptr) {
        const std::string reason = api.take(failure);
        api.take(api.OrcDisposeLLJIT(jit_));
        fail(PXW_ERROR_DEVICE, "LLVM cannot load a kernel: {}{}", linker_errors_, reason);
    }
    address_ = static_cast<uintptr_t>(address);
}

LoadedObject::~LoadedObject() { api_.take(api_.OrcDisposeLLJIT(jit_)); }

/// The default linker differs among versions, and some need libLLVM's symbols to be global.
llvm::LinkingLayer* LoadedObject::make_linker(void* self, llvm::Session* session,
                                              const char* /*triple*/) {
    const llvm::Api& api = static_cast<LoadedObject*>(self)->api_;
    const auto note = [](void* user, llvm::Failure* failure) {
        auto& object = *static_cast<LoadedObject*>(user);
        object.linker_errors_ += object.api_.take(failure) + "; ";
    };
    api.OrcExecutionSessionSetErrorReporter(session, note, self);
    return api.OrcCreateRTDyldObjectLinkingLayerWithSectionMemoryManager(session);
}

} // namespace pxw::backend::cpu
