#pragma once

#include "backends/cpu/writer.h"
#include "ir/ir.h"

#include <optional>

namespace pxw::backend::cpu {

/// Writes the loads and stores of a kernel's arrays. Indexes are clamped, since lanes that are not
/// active may hold any.
class Memories {
public:
    Memories(Writer& writer, const ir::Function& function);

    /// Gives i32.
    Reg load(uint32_t memory, const Reg& index, bool is_masked);
    /// With a mask, the other lanes keep what they had.
    void store(uint32_t memory, const Reg& index, const Reg& value, const std::optional<Reg>& mask);

    /// What the Private arrays take.
    [[nodiscard]] size_t scratch_bytes() const { return scratch_bytes_; }

private:
    Reg clamp(uint32_t memory, const Reg& index);
    Reg private_address(uint32_t memory, const Reg& index);

    Writer& w_;
    const ir::Function& function_;
    std::vector<Reg> bases_;
    size_t scratch_bytes_ = 0;
};

} // namespace pxw::backend::cpu
