#include "glsl/environment_code.h"

namespace pxw::glsl {

Place block_place(ir::Builder& b, Slot slot, bool read_only) {
    return Place::in_memory(b.add_memory({.space = ir::Space::Block,
                                          .words = slot.words,
                                          .place = slot.place,
                                          .read_only = read_only}));
}

Words size_at(ir::Builder& b, uint32_t place) {
    return {b.block_word(ir::Type::I32, place), b.block_word(ir::Type::I32, place + 1)};
}

Words lanes_of(ir::Builder& b, ir::Value quad) {
    Words lanes;
    for (uint32_t i = 0; i < 4; ++i) {
        lanes.push_back(b.lane(ir::Type::F32, quad, i));
    }
    return lanes;
}

} // namespace pxw::glsl
