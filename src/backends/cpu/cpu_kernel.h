#pragma once

#include "backends/cpu/jit.h"
#include "backends/cpu/row_function.h"
#include "backends/host/host_device.h"

namespace pxw::backend::cpu {

/// Feeds rows to a compiled RowFunction.
class CpuKernel final : public HostKernel {
public:
    /// A dispatch that moves more than `cache_bytes` writes past the cache.
    CpuKernel(const llvm::Api& api, std::string_view object, const ir::PixelKernel& kernel,
              RowLayout layout, size_t cache_bytes);

    void run_rows(const Dispatch& dispatch, uint32_t first, uint32_t last) const override;

private:
    /// A plane that Own or Emit names.
    struct Span {
        uint32_t plane = 0;
        ir::PlaneUse use;
        bool is_lower = false;

        [[nodiscard]] uint32_t place() const { return is_lower ? lower_span(plane) : plane; }
    };
    class Rows;

    LoadedObject object_;
    RowLayout layout_;
    size_t cache_bytes_;
    std::vector<Span> spans_;
    size_t bytes_per_pixel_ = 0; ///< Of all planes together.
};

} // namespace pxw::backend::cpu
