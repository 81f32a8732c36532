#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

/// The part of LLVM's C interface that pixweld uses, as it has stood since LLVM 15.
namespace pxw::backend::llvm {

struct Context;
struct Diagnostic;
struct Dylib;
struct Failure;
struct Jit;
struct JitBuilder;
struct LinkingLayer;
struct Machine;
struct MemoryBuffer;
struct Module;
struct PassOptions;
struct Session;
struct Target;

constexpr int severity_error = 0;
constexpr int verifier_returns_status = 2;
constexpr int code_level_default = 2;
constexpr int relocation_static = 1;
constexpr int code_model_large = 6;
constexpr int object_file = 1;

// Each is X(result, name after "LLVM", parameters). A result of int is true on failure.
// clang-format off
#define PXW_LLVM_FUNCTIONS(X) \
    X(void, InstallFatalErrorHandler, (void (*)(const char*))) \
    X(void, DisposeMessage, (char*)) \
    X(char*, GetErrorMessage, (Failure*)) \
    X(void, DisposeErrorMessage, (char*)) \
    X(Context*, ContextCreate, ()) \
    X(void, ContextDispose, (Context*)) \
    X(void, ContextSetDiagnosticHandler, (Context*, void (*)(Diagnostic*, void*), void*)) \
    X(int, GetDiagInfoSeverity, (Diagnostic*)) \
    X(char*, GetDiagInfoDescription, (Diagnostic*)) \
    X(MemoryBuffer*, CreateMemoryBufferWithMemoryRangeCopy, (const char*, size_t, const char*)) \
    X(const char*, GetBufferStart, (MemoryBuffer*)) \
    X(size_t, GetBufferSize, (MemoryBuffer*)) \
    X(void, DisposeMemoryBuffer, (MemoryBuffer*)) \
    X(int, ParseIRInContext, (Context*, MemoryBuffer*, Module**, char**)) \
    X(int, VerifyModule, (Module*, int, char**)) \
    X(void, SetTarget, (Module*, const char*)) \
    X(char*, GetDefaultTargetTriple, ()) \
    X(char*, GetHostCPUName, ()) \
    X(char*, GetHostCPUFeatures, ()) \
    X(int, GetTargetFromTriple, (const char*, Target**, char**)) \
    X(Machine*, CreateTargetMachine, \
      (Target*, const char*, const char*, const char*, int, int, int)) \
    X(void, DisposeTargetMachine, (Machine*)) \
    X(int, TargetMachineEmitToMemoryBuffer, (Machine*, Module*, int, char**, MemoryBuffer**)) \
    X(PassOptions*, CreatePassBuilderOptions, ()) \
    X(void, DisposePassBuilderOptions, (PassOptions*)) \
    X(Failure*, RunPasses, (Module*, const char*, Machine*, PassOptions*)) \
    X(JitBuilder*, OrcCreateLLJITBuilder, ()) \
    X(void, OrcLLJITBuilderSetObjectLinkingLayerCreator, \
      (JitBuilder*, LinkingLayer* (*)(void*, Session*, const char*), void*)) \
    X(LinkingLayer*, OrcCreateRTDyldObjectLinkingLayerWithSectionMemoryManager, (Session*)) \
    X(void, OrcExecutionSessionSetErrorReporter, (Session*, void (*)(void*, Failure*), void*)) \
    X(Failure*, OrcCreateLLJIT, (Jit**, JitBuilder*)) \
    X(Failure*, OrcDisposeLLJIT, (Jit*)) \
    X(Dylib*, OrcLLJITGetMainJITDylib, (Jit*)) \
    X(Failure*, OrcLLJITAddObjectFile, (Jit*, Dylib*, MemoryBuffer*)) \
    X(Failure*, OrcLLJITLookup, (Jit*, uint64_t*, const char*))
// clang-format on

struct Api {
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define PXW_LLVM_MEMBER(result, name, parameters) result(*name) parameters = nullptr;
    PXW_LLVM_FUNCTIONS(PXW_LLVM_MEMBER)
#undef PXW_LLVM_MEMBER

    std::string version;

    /// Each gives the text and frees its argument, which may be null.
    std::string take(char* message) const;
    std::string take(Failure* failure) const;
};

/// Loads the file that $PIXWELD_LLVM names, or else the newest libLLVM, once for the process.
/// Throws PXW_ERROR_NO_DEVICE if there is none.
const Api& load();

/// While one lives, what would make LLVM end the process throws an Error on this thread instead.
class FatalErrorsThrow {
public:
    FatalErrorsThrow();
    ~FatalErrorsThrow();
    FatalErrorsThrow(const FatalErrorsThrow&) = delete;
    FatalErrorsThrow& operator=(const FatalErrorsThrow&) = delete;
};

} // namespace pxw::backend::llvm
