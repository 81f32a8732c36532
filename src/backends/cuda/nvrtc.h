#pragma once

#include "core/shared_library.h"

#include <vector>

/// NVIDIA's run-time compiler. A capability is 10 * major + minor: 90 for an H100.
namespace pxw::backend::cuda {

using NvrtcProgram = struct OpaqueProgram*;
constexpr int nvrtc_out_of_memory = 1;

// The result, the name and the parameters. An int is 0 for success.
// clang-format off
#define PXW_NVRTC_FUNCTIONS(X)                                                                     \
    X(int, nvrtcVersion, (int*, int*))                                                             \
    X(const char*, nvrtcGetErrorString, (int))                                                     \
    X(int, nvrtcGetNumSupportedArchs, (int*))                                                      \
    X(int, nvrtcGetSupportedArchs, (int*))                                                         \
    X(int, nvrtcCreateProgram, (NvrtcProgram*, const char*, const char*, int, const char* const*,  \
                                const char* const*))                                               \
    X(int, nvrtcCompileProgram, (NvrtcProgram, int, const char* const*))                           \
    X(int, nvrtcGetProgramLogSize, (NvrtcProgram, size_t*))                                        \
    X(int, nvrtcGetProgramLog, (NvrtcProgram, char*))                                              \
    X(int, nvrtcGetCUBINSize, (NvrtcProgram, size_t*))                                             \
    X(int, nvrtcGetCUBIN, (NvrtcProgram, char*))                                                   \
    X(int, nvrtcGetPTXSize, (NvrtcProgram, size_t*))                                               \
    X(int, nvrtcGetPTX, (NvrtcProgram, char*))                                                     \
    X(int, nvrtcDestroyProgram, (NvrtcProgram*))
// clang-format on

/// One library, set up for one kind of GPU. Thread-safe.
class Nvrtc {
public:
    /// Throws PXW_ERROR_NO_DEVICE if it is no NVRTC, or makes nothing that such a GPU runs.
    Nvrtc(const SharedLibrary& library, int capability);

    [[nodiscard]] int major() const { return major_; }
    /// "NVRTC 13.0".
    [[nodiscard]] std::string name() const;
    /// All that shapes the binary.
    [[nodiscard]] std::string cache_key(const std::string& source) const;
    /// A cubin or, for a GPU newer than the library, PTX. A failure has the compiler's log.
    [[nodiscard]] std::string compile(const std::string& source) const;

private:
    void check(int result, const char* call) const;
    [[nodiscard]] int newest_capability_up_to(int capability) const;

#define PXW_NVRTC_DECLARE(result, name, parameters)                                                \
    std::add_pointer_t<result parameters> name##_ = nullptr;
    PXW_NVRTC_FUNCTIONS(PXW_NVRTC_DECLARE)
#undef PXW_NVRTC_DECLARE
    int major_ = 0;
    int minor_ = 0;
    bool makes_cubins_ = false;
    std::vector<std::string> options_;
};

/// $PIXWELD_NVRTC, or else the newest one installed whose code the driver can load and the GPU can
/// run. Throws PXW_ERROR_NO_DEVICE with the cause and the cure.
Nvrtc find_nvrtc(int driver_major, int capability);

} // namespace pxw::backend::cuda
