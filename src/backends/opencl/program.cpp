#include "backends/opencl/program.h"

#include "core/error.h"

#include <algorithm>
#include <charconv>

namespace pxw::backend::opencl {
namespace {

/// Nothing here changes what NaN or infinity does. Some compilers write warnings to stderr.
/// NVIDIA's is faster with denormals, as ptx_spellings.h says.
const char* options_for(const Gpu& gpu) {
    return gpu.adapter().is_nvidia ? "-cl-std=CL1.2 -w"
                                   : "-cl-std=CL1.2 -cl-mad-enable -cl-denorms-are-zero -w";
}

/// NVIDIA's compiler ignores the #line before a user's kernel.
std::string with_users_lines(std::string log, std::string_view source) {
    constexpr std::string_view directive = "#line 1 \"";
    constexpr std::string_view place = "<kernel>:";
    const size_t at = source.find(directive);
    if (at == std::string_view::npos) {
        return log;
    }
    const auto lines_before = 1 + std::ranges::count(source.substr(0, at), '\n');
    source.remove_prefix(at + directive.size());
    for (size_t from = log.find(place); from != std::string::npos; from = log.find(place, from)) {
        ptrdiff_t line = 0;
        const char* const end =
            std::from_chars(&log[from + place.size()], log.data() + log.size(), line).ptr;
        const std::string own =
            fmt::format("{}:{}", source.substr(0, source.find('"')), line - lines_before);
        log.replace(from, end - &log[from], own);
        from += own.size();
    }
    return log;
}

Owned<cl_program> built(const Gpu& gpu, Owned<cl_program> program, std::string_view source = {}) {
    const Api& api = gpu.api();
    cl_device_id device = gpu.adapter().device;
    const cl_int result =
        api.clBuildProgram(program.get(), 1, &device, options_for(gpu), nullptr, nullptr);
    if (result == CL_BUILD_PROGRAM_FAILURE || result == CL_INVALID_BINARY) {
        fail(PXW_ERROR_INTERNAL, "OpenCL's compiler refused the kernel:\n{}",
             with_users_lines(text_from("clGetProgramBuildInfo", api.clGetProgramBuildInfo,
                                        program.get(), device, CL_PROGRAM_BUILD_LOG),
                              source));
    }
    check(result, "clBuildProgram");
    return program;
}

Owned<cl_program> from_source(const Gpu& gpu, const std::string& source) {
    const Api& api = gpu.api();
    const char* text = source.c_str();
    return built(gpu,
                 make("clCreateProgramWithSource", api.clCreateProgramWithSource,
                      api.clReleaseProgram, gpu.context(), 1U, &text, nullptr),
                 source);
}

Owned<cl_program> from_binary(const Gpu& gpu, const std::string& binary) {
    const Api& api = gpu.api();
    const size_t bytes = binary.size();
    const auto* data = reinterpret_cast<const unsigned char*>(binary.data());
    return built(gpu, make("clCreateProgramWithBinary", api.clCreateProgramWithBinary,
                           api.clReleaseProgram, gpu.context(), 1U, &gpu.adapter().device, &bytes,
                           &data, nullptr));
}

/// Empty if the driver gives none, or if an adopted context has several devices.
std::string binary_of(const Api& api, cl_program program) {
    cl_uint devices = 0;
    check(api.clGetProgramInfo(program, CL_PROGRAM_NUM_DEVICES, sizeof devices, &devices, nullptr),
          "clGetProgramInfo");
    if (devices != 1) {
        return {};
    }
    size_t bytes = 0;
    check(api.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, nullptr),
          "clGetProgramInfo");
    std::string binary(bytes, '\0');
    char* data = binary.data();
    check(api.clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof data, &data, nullptr),
          "clGetProgramInfo");
    return binary;
}

} // namespace

Program build_program(const Gpu& gpu, const std::string& source, BinaryCache& cache) {
    const DeviceInfo& info = gpu.adapter().info;
    const std::string key =
        fmt::format("opencl\n{}\n{}\n{}\n{}", info.name, info.driver, options_for(gpu), source);
    if (const std::optional<std::string> binary = cache.load(key)) {
        try {
            return {from_binary(gpu, *binary), true};
        } catch (const Error&) { // NOLINT(bugprone-empty-catch)
            // A driver may refuse its own old binary. Any other fault will show again below.
        }
    }
    Owned<cl_program> program = from_source(gpu, source);
    if (const std::string binary = binary_of(gpu.api(), program.get()); !binary.empty()) {
        cache.store(key, binary);
    }
    return {std::move(program), false};
}

} // namespace pxw::backend::opencl
