#include "plan/fed_tables.h"

#include "core/error.h"
#include "glsl/size_limits.h"
#include "ir/analysis.h"
#include "ir/transform.h"

#include <algorithm>

namespace pxw::plan {
namespace {

ir::Function with_constants(const ir::Function& setup,
                            std::span<const std::pair<uint32_t, uint32_t>> constants) {
    ir::Builder b;
    ir::inline_function(setup, b, [&](const ir::Inst& inst) -> std::optional<ir::Value> {
        const bool reads_block =
            inst.op == ir::Op::Load && setup.memories[inst.imm].space == ir::Space::Block;
        for (const auto& [place, bits] : constants) {
            if (reads_block &&
                b.constant_bits(inst.args[0]) == place - setup.memories[inst.imm].place) {
                return b.constant(inst.type, bits);
            }
        }
        return std::nullopt;
    });
    return b.finish();
}

/// Spreads the marks to each memory that a marked value, or a branch on one, stores to.
void spread_marks(ir::Function setup, std::vector<bool>& marked) {
    for (ir::Memory& memory : setup.memories) {
        memory.read_only = true; // So that only marked loads count as varying.
    }
    const ir::Structure structure(setup);
    for (bool changed = true; changed;) {
        changed = false;
        const std::vector<bool> fed = ir::find_varying(setup, structure, [&](const ir::Inst& inst) {
            return inst.op == ir::Op::Load && marked[inst.imm];
        });
        for (ir::Value store = 0; store < setup.size(); ++store) {
            if (setup[store].op != ir::Op::Store || marked[setup[store].imm]) {
                continue;
            }
            for (ir::Value at = store; at != ir::no_value; at = structure.parent(at)) {
                if (fed[at]) {
                    marked[setup[store].imm] = changed = true;
                }
            }
        }
    }
}

} // namespace

std::vector<Feed> fed_tables(const glsl::FilterProgram& program, std::span<const Feed> feeds,
                             std::span<const std::pair<uint32_t, uint32_t>> constants) {
    if (feeds.empty()) {
        return {};
    }
    const ir::Function setup = with_constants(program.setup, constants);
    const std::vector<ir::Memory>& memories = setup.memories;
    std::vector<bool> marked;
    marked.reserve(memories.size());
    for (const ir::Memory& memory : memories) {
        marked.push_back(memory.space == ir::Space::Block &&
                         std::ranges::count(feeds, memory.place, &Feed::place) > 0);
    }
    spread_marks(setup, marked);

    std::vector<Feed> tables;
    uint32_t words = 0;
    for (size_t i = 0; i < memories.size(); ++i) {
        const ir::Memory& memory = memories[i];
        if (!marked[i] || memory.space != ir::Space::Block || memory.read_only) {
            continue;
        }
        if (memory.place == glsl::header::output_is_turned) {
            continue; // Only a tag, which the parameter's default decides.
        }
        if (memory.place < glsl::header::words) {
            fail(PXW_ERROR_PARAMETER,
                 "a result cannot drive what decides the size of a picture or of its work");
        }
        tables.push_back({.place = memory.place, .words = memory.words, .first_pixel = words});
        words += memory.words;
    }
    if (words > glsl::limit::private_words) {
        fail(PXW_ERROR_LIMIT,
             "the tables that a result would drive are over the limit of {} numbers",
             glsl::limit::private_words);
    }
    return tables;
}

} // namespace pxw::plan
