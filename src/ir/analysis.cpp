#include "ir/analysis.h"

#include "core/error.h"

namespace pxw::ir {

Structure::Structure(const Function& function)
    : region_of_(function.size(), UINT32_MAX), parent_(function.size(), no_value) {
    std::vector<uint32_t> open;
    uint32_t last_closed = UINT32_MAX;
    for (Value value = 0; value < function.size(); ++value) {
        const Op op = function[value].op;
        if (op == Op::If || op == Op::Loop) {
            parent_[value] = open.empty() ? no_value : regions_[open.back()].begin;
            region_of_[value] = static_cast<uint32_t>(regions_.size());
            open.push_back(region_of_[value]);
            regions_.push_back({.begin = value});
            continue;
        }
        if (op < Op::If || op > Op::EndLoop) {
            parent_[value] = open.empty() ? no_value : regions_[open.back()].begin;
            continue;
        }
        ensure(op == Op::Phi ? last_closed != UINT32_MAX : !open.empty(), "regions do not nest");
        region_of_[value] = op == Op::Phi ? last_closed : open.back();
        Region& region = regions_[region_of_[value]];
        parent_[value] = parent_[region.begin];
        if (op == Op::Phi || op == Op::Carried) {
            region.results.push_back(value);
        } else if (op == Op::Else || op == Op::While) {
            ensure(region.middle == no_value, "a region has two middles");
            region.middle = value;
        } else {
            ensure(region.middle != no_value, "a region has no Else or While");
            region.end = value;
            last_closed = open.back();
            open.pop_back();
        }
    }
    ensure(open.empty(), "a region is not closed");
}

std::vector<bool> find_varying(const Function& function, const Structure& structure,
                               const std::function<bool(const Inst&)>& is_source) {
    std::vector<bool> varying(function.size(), false);
    const auto varies = [&](Value value) {
        const Inst& inst = function[value];
        for (const Value arg : inst.args) {
            if (arg != no_value && varying[arg]) {
                return true;
            }
        }
        switch (inst.op) {
        case Op::Loop: return static_cast<bool>(varying[structure.region(value).middle]);
        case Op::Phi:
        case Op::Carried: return static_cast<bool>(varying[structure.region(value).begin]);
        case Op::Atomic: return true;
        case Op::Load: return !function.memories[inst.imm].read_only || is_source(inst);
        default: return is_source(inst);
        }
    };
    // Difference flows round loops, so repeat until it settles.
    for (bool changed = true; changed;) {
        changed = false;
        for (Value value = 0; value < function.size(); ++value) {
            if (!varying[value] && varies(value)) {
                varying[value] = true;
                changed = true;
            }
        }
    }
    return varying;
}

} // namespace pxw::ir
