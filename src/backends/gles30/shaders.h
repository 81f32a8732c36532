#pragma once

#include "backends/gles30/schedule.h"

namespace pxw::backend::gles30 {

/// The GLSL ES 3.00 of one program. All of them name their uniforms alike:
///
/// - `planeN` is the texture on unit N, and `folds[N]` its Fold.
/// - `workers` is the size of the dispatch.
/// - `tile` is the corner and size of the part of the targets that is attached.
/// - `turn` says which of its Puts each worker draws as its point.
struct Shaders {
    std::string vertex;
    std::string fragment;
    std::string captured = {}; ///< The output for transform feedback, if there is one.
};

/// Fragments need a triangle of three vertices. Points need a vertex for each column of workers,
/// and an instance for each row.
Shaders shaders_for(const Schedule& schedule, const Draw& draw);

/// Each vertex gives the next `packed_bytes` of `plane0` as padded rows.
/// `workers` is the vertices in a row, and then the pixels in it.
Shaders packing_shaders(uint32_t pixel_bytes);
constexpr size_t packed_bytes = 16;

} // namespace pxw::backend::gles30
