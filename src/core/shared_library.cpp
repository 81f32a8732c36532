#include "core/shared_library.h"

#include <dlfcn.h>

namespace pxw {

SharedLibrary::SharedLibrary(const std::string& name)
    : handle_(dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL)) {
    if (handle_ == nullptr) {
        problem_ = dlerror();
    }
}

void* SharedLibrary::symbol(const char* name) const { return dlsym(handle_, name); }

} // namespace pxw
