#pragma once

#include "backends/backend.h"
#include "backends/gl/api.h"

#include <set>

namespace pxw::backend::gl {

using FindFunction = void (*(*)(const char* name))();

/// Throws PXW_ERROR_NO_DEVICE if the driver lacks it.
void (*require_function(FindFunction find, const char* name))();

/// What a context is and offers. With PIXWELD_GL_LIMITS=least it seems to have no extension, and
/// only the limits that its version guarantees.
struct Features {
    /// Asks the context that is current. Throws PXW_ERROR_NO_DEVICE if it is older than ES 3.0 or
    /// OpenGL 4.3.
    explicit Features(FindFunction find);

    [[nodiscard]] bool has(std::string_view extension) const {
        return extensions.contains(extension);
    }
    [[nodiscard]] bool is_nvidia() const { return vendor.starts_with("NVIDIA"); }
    /// The context must be current.
    [[nodiscard]] uint64_t limit(GLenum name, uint64_t guaranteed) const;

    /// For a function that the version or an extension promises.
    template <typename Function> [[nodiscard]] Function function(const char* name) const {
        return reinterpret_cast<Function>(require_function(find_function, name));
    }

    FindFunction find_function;
    Api api;
    DeviceInfo info; ///< Without `limits`.
    std::string vendor;
    bool is_es = true;
    Version version;
    bool keeps_to_least = false;
    std::set<std::string, std::less<>> extensions;
};

} // namespace pxw::backend::gl
