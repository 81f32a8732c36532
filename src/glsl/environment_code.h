#pragma once

#include "glsl/storage.h"
#include "glsl/uniforms.h"

/// Code that every Environment needs.
namespace pxw::glsl {

Place block_place(ir::Builder& b, Slot slot, bool read_only);

/// A width and a height in the block.
Words size_at(ir::Builder& b, uint32_t place);

/// The four floats of a pixel.
Words lanes_of(ir::Builder& b, ir::Value quad);

} // namespace pxw::glsl
