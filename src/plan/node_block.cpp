#include "plan/node_block.h"

#include "core/error.h"
#include "ir/interpreter.h"

namespace pxw::plan {

void write_input_sizes(Block& block, std::span<const Size> sizes) {
    for (uint32_t i = 0; i < sizes.size(); ++i) {
        block[glsl::header::input_size(i)] = sizes[i].width;
        block[glsl::header::input_size(i) + 1] = sizes[i].height;
    }
}

Block BlockMaker::make(const graph::Filter& filter, std::span<const graph::Numbers> values,
                       std::span<const Size> input_sizes, bool gpuimage) {
    const glsl::FilterProgram& program = filter.program;
    Block block(program.block_words, 0);
    block[glsl::header::gpuimage] = gpuimage ? 1 : 0;
    write_input_sizes(block, input_sizes);
    for (size_t i = 0; i < program.parameters.size(); ++i) {
        graph::write_value(program.parameters[i], values[i], block);
    }
    if (program.setup.code.empty()) {
        return block;
    }

    Results::key_type key(&filter, block);
    current_.insert(previous_.extract(key));
    if (const auto known = current_.find(key); known != current_.end()) {
        return known->second;
    }
    if (const auto unmet = ir::Interpreter(program.setup).run(block)) {
        throw Error(PXW_ERROR_GRAPH, program.requirements.at(*unmet));
    }
    current_.emplace(std::move(key), block);
    return block;
}

void BlockMaker::start_next_state() {
    previous_.swap(current_);
    current_.clear();
}

} // namespace pxw::plan
