#include "backends/cuda/nvrtc.h"

#include "core/error.h"

#include <algorithm>
#include <memory>

namespace pxw::backend::cuda {
namespace {

template <typename Function>
void find(Function*& function, const SharedLibrary& library, const char* symbol) {
    function = reinterpret_cast<Function*>(library.symbol(symbol));
    if (function == nullptr) {
        fail(PXW_ERROR_NO_DEVICE, "it has no {}, so it is not NVRTC 11.2 or newer", symbol);
    }
}

} // namespace

Nvrtc::Nvrtc(const SharedLibrary& library, int capability) {
#define PXW_NVRTC_FIND(result, name, parameters) find(name##_, library, #name);
    PXW_NVRTC_FUNCTIONS(PXW_NVRTC_FIND)
#undef PXW_NVRTC_FIND
    check(nvrtcVersion_(&major_, &minor_), "nvrtcVersion");
    const int target = newest_capability_up_to(capability);
    // A cubin runs on later GPUs of its own generation.
    makes_cubins_ = target / 10 == capability / 10;
    options_ = {fmt::format("--gpu-architecture={}_{}", makes_cubins_ ? "sm" : "compute", target),
                "--use_fast_math", "--ftz=false", "--device-as-default-execution-space",
                "--disable-warnings"};
    if (std::pair(major_, minor_) >= std::pair(12, 4)) {
        options_.emplace_back("--minimal");
    }
    if (std::pair(major_, minor_) >= std::pair(12, 9)) {
        options_.emplace_back("--no-cache"); // It would keep a second copy of each kernel.
    }
}

void Nvrtc::check(int result, const char* call) const {
    if (result != 0) {
        fail(PXW_ERROR_DEVICE, "{} gave {}", call, nvrtcGetErrorString_(result));
    }
}

int Nvrtc::newest_capability_up_to(int capability) const {
    int count = 0;
    check(nvrtcGetNumSupportedArchs_(&count), "nvrtcGetNumSupportedArchs");
    std::vector<int> known(static_cast<size_t>(count));
    check(nvrtcGetSupportedArchs_(known.data()), "nvrtcGetSupportedArchs");
    std::erase_if(known, [&](int other) { return other > capability; });
    if (known.empty()) {
        fail(PXW_ERROR_NO_DEVICE, "{} is too new for a GPU of compute capability {}.{}", name(),
             capability / 10, capability % 10);
    }
    return std::ranges::max(known);
}

std::string Nvrtc::name() const { return fmt::format("NVRTC {}.{}", major_, minor_); }

std::string Nvrtc::cache_key(const std::string& source) const {
    return fmt::format("{} {}\n{}", name(), join(options_, " "), source);
}

std::string Nvrtc::compile(const std::string& source) const {
    NvrtcProgram program = nullptr;
    check(nvrtcCreateProgram_(&program, source.c_str(), "kernel.cu", 0, nullptr, nullptr),
          "nvrtcCreateProgram");
    const std::unique_ptr<NvrtcProgram, int (*)(NvrtcProgram*)> owner(&program,
                                                                      nvrtcDestroyProgram_);
    const auto read = [&](auto get_size, auto get, const char* call) {
        size_t size = 0;
        check(get_size(program, &size), call);
        std::string bytes(size, '\0');
        check(get(program, bytes.data()), call);
        return bytes;
    };

    std::vector<const char*> options(options_.size());
    std::ranges::transform(options_, options.begin(), &std::string::c_str);
    const int result =
        nvrtcCompileProgram_(program, static_cast<int>(options.size()), options.data());
    if (result != 0) {
        const std::string log =
            read(nvrtcGetProgramLogSize_, nvrtcGetProgramLog_, "nvrtcGetProgramLog");
        fail(result == nvrtc_out_of_memory ? PXW_ERROR_MEMORY : PXW_ERROR_INTERNAL,
             "{} gave {}:\n{}", name(), nvrtcGetErrorString_(result), log.c_str());
    }
    return makes_cubins_ ? read(nvrtcGetCUBINSize_, nvrtcGetCUBIN_, "nvrtcGetCUBIN")
                         : read(nvrtcGetPTXSize_, nvrtcGetPTX_, "nvrtcGetPTX");
}

} // namespace pxw::backend::cuda
