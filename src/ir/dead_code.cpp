#include "ir/analysis.h"
#include "ir/transform.h"

namespace pxw::ir {
namespace {

std::vector<bool> find_live(const Function& function) {
    const Structure structure(function);
    std::vector<bool> live(function.size(), false);
    std::vector<Value> pending;
    const auto keep = [&](Value value) {
        if (value != no_value && !live[value]) {
            live[value] = true;
            pending.push_back(value);
        }
    };

    // A store to private memory matters only once something that is kept reads that memory.
    std::vector<std::vector<Value>> waiting_stores(function.memories.size());
    for (Value value = 0; value < function.size(); ++value) {
        const Inst& inst = function[value];
        if (inst.op == Op::Store && function.memories[inst.imm].space == Space::Private) {
            waiting_stores[inst.imm].push_back(value);
        } else if (has_effect(inst.op)) {
            keep(value);
        }
    }

    while (!pending.empty()) {
        const Value value = pending.back();
        pending.pop_back();
        const Inst& inst = function[value];
        if (inst.op == Op::Const) {
            continue;
        }
        for (const Value arg : inst.args) {
            keep(arg);
        }
        keep(structure.parent(value));
        if (inst.op >= Op::If && inst.op <= Op::EndLoop) {
            const Region& region = structure.region(value);
            keep(region.begin);
            keep(region.middle);
            keep(region.end);
        } else if (inst.op == Op::Load) {
            for (const Value store : waiting_stores[inst.imm]) {
                keep(store);
            }
            waiting_stores[inst.imm].clear();
        }
    }
    return live;
}

} // namespace

Function without_dead_code(const Function& function) {
    const std::vector<bool> live = find_live(function);
    Function result;
    std::vector<Value> renamed(function.size(), no_value);
    // Constants go first, so that nothing stands between a region and its results.
    for (const bool constants : {true, false}) {
        for (Value value = 0; value < function.size(); ++value) {
            if (live[value] && (function[value].op == Op::Const) == constants) {
                renamed[value] = result.size();
                result.code.push_back(function[value]);
            }
        }
    }
    std::vector<uint32_t> renamed_memory(function.memories.size(), UINT32_MAX);
    for (Inst& inst : result.code) {
        for (Value& arg : inst.args) {
            arg = arg == no_value ? no_value : renamed[arg];
        }
        if (accesses_memory(inst.op)) {
            if (renamed_memory[inst.imm] == UINT32_MAX) {
                renamed_memory[inst.imm] = static_cast<uint32_t>(result.memories.size());
                result.memories.push_back(function.memories[inst.imm]);
            }
            inst.imm = renamed_memory[inst.imm];
        }
    }
    return result;
}

} // namespace pxw::ir
