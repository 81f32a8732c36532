#include "faults/drivers.h"

#include <dlfcn.h>

#include <atomic>

namespace test::drivers {
namespace {

std::atomic<int64_t> objects = 0;

bool is_pixweld(const void* caller) {
    Dl_info found = {};
    return dladdr(caller, &found) != 0 &&
           std::string_view(found.dli_fname).find("/libpixweld.so") != std::string_view::npos;
}

} // namespace

int64_t objects_alive() { return objects; }
void count_objects(int64_t change) { objects += change; }

} // namespace test::drivers

extern "C" [[gnu::visibility("default")]] void* dlsym(void* library, const char* name) noexcept {
    using namespace test::drivers;
    static const auto real =
        reinterpret_cast<decltype(&dlsym)>(dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34"));
    void* found = real(library, name);
    if (found != nullptr && is_pixweld(__builtin_return_address(0))) {
        for (const auto stand_in :
             {stand_in_for_vulkan, stand_in_for_opencl, stand_in_for_gl, stand_in_for_cuda}) {
            found = stand_in(name, found);
        }
    }
    return found;
}
