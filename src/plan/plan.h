#pragma once

#include "ir/pixel_kernel.h"
#include "plan/partition.h"

namespace pxw::plan {

/// A kept picture is read as the Past and written as the Present.
enum class Home : uint8_t { Input, Output, Intermediate, Past, Present, Age, Report, Constant };

/// What one plane of a kernel is.
struct PlaneRef {
    Home home = Home::Input;
    uint32_t index = 0; ///< Of the input, output, kept or constant picture or report, or an edge.
    uint32_t plane = 0;
    pxw_format format = 0; ///< Of the frame or, if that is YUV, of the plane.
    SizeId size = 0;
    uint32_t buffer = none;    ///< For an intermediate. Those that never live at once share one.
    bool in_row_pairs = false; ///< As in ir::PlaneUse.
    bool fetched = false;      ///< Read at other places than the pixel being made.
    /// Of an intermediate, by this pass or its twin. With fusion off, all must reach memory.
    bool is_last_read = false;
};

struct Pass {
    ir::PixelKernel kernel;
    std::vector<PlaneRef> planes;
    SizeId size = 0;
    uint32_t block_place = 0;    ///< In words, among the blocks of all passes.
    std::vector<StageId> stages; ///< Those that it computes.
    /// If not empty: it runs in place of the pass before it whenever the values meet these
    /// Requires.
    ir::Function replaces_last_if;
    uint32_t native = none; ///< If it has no kernel, its place in Lowered::natives.
};

struct TableCopy {
    uint32_t from; ///< Among the values.
    uint32_t to;   ///< Among the blocks.
    uint32_t words;
};

struct Plan {
    std::vector<Pass> passes;
    uint32_t buffer_count = 0;
    uint32_t block_words = 0;
    /// Computes what was hoisted. Its block is the values, followed by the passes' blocks.
    ir::Function prologue;
    std::vector<TableCopy> tables;
};

Plan make_plan(const Pipeline& pipeline, const Options& options);

/// What a plan does with one set of values.
struct Launch {
    std::vector<uint32_t> passes; ///< Those that run.
    std::vector<uint32_t> blocks; ///< Of all passes, whole but for the planes' strides.
};

Launch make_launch(const Plan& plan, std::span<const uint32_t> values);

} // namespace pxw::plan
