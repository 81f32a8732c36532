#pragma once

#include "backends/cpu/jit.h"
#include "backends/cpu/row_function.h"
#include "ir/footprint.h"

namespace pxw::backend::cpu {

/// What one thread gives a kernel to work on.
struct Workplace {
    std::array<PlaneView, most_views> views;
    const std::byte* block = nullptr;
    /// Planes in the thread's own memory, whose rows have room for a whole step after their end.
    std::array<bool, most_views> is_local = {};
    bool may_stream = false; ///< What is written would leave the cache before it is read.
};

/// The pixels from a corner up to the opposite one. Those of a stager may be past the picture.
struct Area {
    int32_t left = 0;
    int32_t top = 0;
    int32_t right = 0;
    int32_t bottom = 0;

    [[nodiscard]] int64_t pixels() const {
        return (int64_t{right} - left) * (int64_t{bottom} - top);
    }
    [[nodiscard]] Area with(const ir::Reach& reach) const {
        return {left + reach.left, top + reach.top, right + reach.right, bottom + reach.bottom};
    }
};

/// Feeds rows to a compiled RowFunction.
class RowCode {
public:
    RowCode(const llvm::Api& api, std::string_view object, const ir::PixelKernel& kernel,
            uint32_t first_staged, RowLayout layout);

    void run(const Workplace& place, const Area& area) const;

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
    std::vector<Span> spans_;
};

} // namespace pxw::backend::cpu
