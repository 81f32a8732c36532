#pragma once

#include "backends/cpu/processor.h"
#include "backends/cpu/row_function.h"
#include "ir/pixel_kernel.h"

namespace pxw::backend::cpu {

struct PrintedKernel {
    std::string source; ///< LLVM IR that defines a RowFunction.
    RowLayout layout;
};

/// Vectorises a kernel along a row, with one pixel to a lane.
PrintedKernel print_kernel(const ir::PixelKernel& kernel, uint32_t first_staged,
                           InstructionSet set);

} // namespace pxw::backend::cpu
