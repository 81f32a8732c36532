#pragma once

#include "ir/builder.h"
#include "plan/plan.h"

namespace pxw::plan {

/// Moves what depends only on parameters and sizes out of kernels, into one prologue.
class Hoister {
public:
    /// Without `lift_arithmetic`, the prologue only copies the values that kernels read.
    Hoister(uint32_t value_words, bool lift_arithmetic)
        : value_words_(value_words), lift_arithmetic_(lift_arithmetic) {}

    /// Makes a fused pass read a block of its own, in place of the graph's values.
    void hoist(Pass& pass);
    /// Fills in the plan's prologue, tables and block_words.
    void finish(Plan& plan);

private:
    uint32_t value_words_;
    bool lift_arithmetic_;
    ir::Builder prologue_;
    std::vector<TableCopy> tables_;
    uint32_t block_words_ = 0;
};

} // namespace pxw::plan
