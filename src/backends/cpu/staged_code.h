#pragma once

#include "backends/cpu/row_code.h"
#include "ir/footprint.h"

#include <functional>
#include <memory>
#include <optional>

namespace pxw::backend::cpu {

/// Compiles one function, whose planes from `first_staged` on are staged.
using Compiler =
    std::function<std::unique_ptr<RowCode>(const ir::PixelKernel&, uint32_t first_staged)>;

/// A compiled StagedKernel.
class StagedCode {
public:
    /// Of a kernel whose sums are fused.
    StagedCode(const ir::PixelKernel& kernel, const Compiler& compile);

    [[nodiscard]] size_t stager_count() const { return stagers_.size(); }
    [[nodiscard]] const RowCode& main() const { return *main_; }

    /// Widens the reach of each of the kernel's own planes, which come first, and appends that of
    /// each staged one. Only for a kernel that writes_own_pixels().
    void add_reaches(std::span<const uint32_t> block, std::vector<ir::Reach>& reaches) const;
    /// `reaches` starts with those of its staged planes, which the area must fit with.
    void run(Workplace& place, const Area& area, std::span<const ir::Reach> reaches) const;

private:
    struct Stager {
        std::unique_ptr<RowCode> code;
        uint32_t source;
    };

    uint32_t first_staged_;
    std::unique_ptr<RowCode> main_;
    std::vector<Stager> stagers_;
    std::optional<ir::Footprint> footprint_;
};

/// What a staged plane must hold, in pixels, for an area of this size.
uint64_t staged_pixels(uint64_t width, uint64_t height, const ir::Reach& reach);

} // namespace pxw::backend::cpu
