#pragma once

#include "backends/compute/compute_kernel.h"

/// Compute shaders, in OpenGL ES 3.1 or OpenGL 4.3.
namespace pxw::backend::gles {

/// What is bound at one index of the storage buffers. Its members are the kernel's buffers by their
/// places, and ComputeKernel::buffers stands for the block.
///
/// With several members it is a pool: a buffer that they are copied into. It starts with a word for
/// each member, which tells where that member starts, in Quads.
struct Binding {
    std::vector<uint32_t> members;
    bool is_written = false;

    [[nodiscard]] bool is_pool() const { return members.size() > 1; }
};

struct BoundKernel {
    compute::ComputeKernel kernel; ///< Its buffer i is binding i, and its block is only uniforms.
    std::vector<Binding> bindings;
};

/// Makes a kernel declare at most `most_blocks` storage blocks, which must be two or more.
BoundKernel bind_storage(const compute::ComputeKernel& kernel, uint32_t most_blocks);

} // namespace pxw::backend::gles
