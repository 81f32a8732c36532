#include "backends/cpu/memories.h"

#include "core/error.h"

namespace pxw::backend::cpu {
namespace {

std::string array_of(const std::vector<uint32_t>& words) {
    std::string list;
    for (const uint32_t word : words) {
        list += fmt::format("{}i32 {}", list.empty() ? "" : ", ", static_cast<int32_t>(word));
    }
    return fmt::format("[{} x i32] [{}]", words.size(), list);
}

} // namespace

Memories::Memories(Writer& writer, const ir::Function& function) : w_(writer), function_(function) {
    for (const ir::Memory& memory : function.memories) {
        switch (memory.space) {
        case ir::Space::Block:
            bases_.push_back(w_.element("i32", {"ptr", "%block"}, Writer::i64(memory.place)));
            break;
        case ir::Space::Constant:
            bases_.push_back({"ptr", fmt::format("@table{}", bases_.size())});
            w_.global(fmt::format("{} = private constant {}, align 64", bases_.back().name,
                                  array_of(memory.data)));
            break;
        case ir::Space::Private:
            // Each word is a row of one for each lane. A spare row takes inactive lanes' stores.
            bases_.push_back(w_.element("i8", {"ptr", "%scratch"},
                                        Writer::i64(static_cast<int64_t>(scratch_bytes_))));
            scratch_bytes_ += (size_t{memory.words} + 1) * w_.step_pixels() * sizeof(uint32_t);
            break;
        default: ensure(false, "a pixel kernel has a compute kernel's memory");
        }
    }
}

Reg Memories::clamp(uint32_t memory, const Reg& index) {
    return w_.intrinsic("umin", {index, Writer::i32(function_.memories[memory].words - 1)});
}

Reg Memories::private_address(uint32_t memory, const Reg& index) {
    const Reg row = w_.binary("mul", index, Writer::i32(w_.step_pixels()));
    if (index.varying) {
        return w_.element("i32", bases_[memory], w_.binary("add", row, w_.lane_numbers()));
    }
    return w_.element(fmt::format("[{} x i32]", w_.lanes()), w_.element("i32", bases_[memory], row),
                      {"i32", "$"});
}

Reg Memories::load(uint32_t memory, const Reg& index, bool is_masked) {
    const bool is_private = function_.memories[memory].space == ir::Space::Private;
    const Reg inside = index.varying || is_masked ? clamp(memory, index) : index;
    const Reg address =
        is_private ? private_address(memory, inside) : w_.element("i32", bases_[memory], inside);
    return index.varying ? w_.gather(address) : w_.load("i32", is_private, address, 4);
}

void Memories::store(uint32_t memory, const Reg& index, const Reg& value,
                     const std::optional<Reg>& mask) {
    const Reg inside = clamp(memory, index);
    const Reg word = w_.widen(w_.as("i32", value));
    if (index.varying) {
        const Reg spare = Writer::i32(function_.memories[memory].words);
        w_.scatter(word, private_address(memory, mask ? w_.select(*mask, inside, spare) : inside));
        return;
    }
    const Reg address = private_address(memory, inside);
    w_.store(mask ? w_.select(*mask, word, w_.load("i32", true, address, 4)) : word, address, 4);
}

} // namespace pxw::backend::cpu
