// An NVRTC whose "cubin" is the source, and the loading of that.

#include "cuda/mock/mock.h"

#include <cstdio>
#include <cstring>
#include <filesystem>

#include <dlfcn.h>
#include <unistd.h>

namespace mock {
namespace {

void copy_bytes(const unsigned* grid, const unsigned* group, const unsigned long long* arguments) {
    const auto* pointers = reinterpret_cast<void* const*>(arguments);
    std::memcpy(pointers[1], pointers[0], std::min(arguments[2], 1ULL * grid[0] * group[0]));
}

Kernel compile(const std::string& source) {
    static int count = 0;
    const std::string file = std::filesystem::temp_directory_path() /
                             ("mock-" + std::to_string(getpid()) + "-" + std::to_string(++count));
    // sed turns inline PTX into calls.
    const std::string command =
        R"sh(sed -E 's/asm\("(\w+)[^"]*" : "=."\((\w+)\) : "."/ptx_\1(\2, /' | ')sh" HOST_COMPILER
        "' -x c++ -std=c++20 -w -shared -fPIC -include '" ON_HOST "' - -o '" +
        file + "'";
    FILE* compiler = popen(command.c_str(), "w");
    std::fprintf(compiler, "%s\nEXPORT_KERNEL\n", source.c_str());
    void* library = pclose(compiler) == 0 ? dlopen(file.c_str(), RTLD_NOW) : nullptr;
    std::filesystem::remove(file);
    if (library == nullptr) {
        return {};
    }
    return {*static_cast<size_t*>(dlsym(library, "parameter_count")),
            *static_cast<decltype(Kernel::run)*>(dlsym(library, "run_grid"))};
}

} // namespace

Kernel load_kernel(const std::string& image) {
    static std::map<std::string, Kernel> compiled;
    if (image.starts_with(".version")) {
        return {3, copy_bytes};
    }
    if (!image.starts_with("typedef")) {
        return {0, [](const unsigned*, const unsigned*, const unsigned long long*) {}};
    }
    return compiled.contains(image) ? compiled[image] : compiled[image] = compile(image);
}

} // namespace mock

extern "C" {
int nvrtcVersion(int* major, int* minor) { return *major = 12, *minor = 0; }
const char* nvrtcGetErrorString(int /*result*/) { return "NVRTC_ERROR_COMPILATION"; }
int nvrtcGetNumSupportedArchs(int* count) { return *count = 2, 0; }
int nvrtcGetSupportedArchs(int* known) { return known[0] = 75, known[1] = 90, 0; }
int nvrtcCreateProgram(char** program, const char* source) { return *program = strdup(source), 0; }
int nvrtcCompileProgram() { return mock::driver().compile_result; }
int nvrtcGetProgramLogSize(char* /*program*/, size_t* size) { return *size = sizeof "a log", 0; }
int nvrtcGetProgramLog(char* /*program*/, char* log) { return std::memcpy(log, "a log", 6), 0; }
int nvrtcGetCUBINSize(char* program, size_t* size) { return *size = std::strlen(program) + 1, 0; }
int nvrtcGetCUBIN(char* program, char* code) {
    return std::memcpy(code, program, std::strlen(program) + 1), 0;
}
int nvrtcGetPTXSize(char* program, size_t* size) { return nvrtcGetCUBINSize(program, size); }
int nvrtcGetPTX(char* program, char* code) { return nvrtcGetCUBIN(program, code); }
int nvrtcDestroyProgram(char** program) { return std::free(*program), 0; }
}
