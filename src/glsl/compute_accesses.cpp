#include "glsl/compute_images.h"
#include "glsl/compute_parts.h"
#include "ir/analysis.h"
#include "ir/transform.h"

#include <algorithm>

namespace pxw::glsl {
namespace {

/// The invocation's x and y in the whole grid, as I32.
std::array<ir::Value, 2> flat_invocation(ir::Builder& b, const ComputeInterface& compute) {
    std::array<ir::Value, 2> at = {};
    for (uint32_t axis = 0; axis < 2; ++axis) {
        const Scalar group(b, b.op(axis == 0 ? ir::Op::PixelX : ir::Op::PixelY));
        const uint32_t threads = compute.local_size[axis];
        at[axis] = (threads == 1
                        ? group
                        : group * threads + Scalar(b, b.emit(ir::Op::LocalId, ir::Type::I32, axis)))
                       .value();
    }
    return at;
}

/// Copies the code as it runs for an invocation that lies below every size it is compared with.
class WithinBounds {
public:
    WithinBounds(const ComputeInterface& compute, const ir::Function& code)
        : at(flat_invocation(b, compute)), compute_(compute) {
        ir::inline_function(code, b, [&](const ir::Inst& inst) -> std::optional<ir::Value> {
            if (inst.op == ir::Op::Load && code.memories[inst.imm].space == ir::Space::Block &&
                code.memories[inst.imm].place + b.constant_bits(inst.args[0]).value_or(0) ==
                    compute.grid_place + 2) {
                return b.constant(inst.type, 1); // The first layer of groups is enough.
            }
            return replace(inst);
        });
    }

    ir::Builder b;
    std::array<ir::Value, 2> at;
    std::vector<Bound> bounds;

private:
    static bool is_integer(ir::Type type) { return type == ir::Type::I32 || type == ir::Type::U32; }

    std::optional<ir::Value> replace(const ir::Inst& inst) {
        if (inst.op == ir::Op::Convert && is_integer(inst.type) &&
            is_integer(b.type_of(inst.args[0]))) {
            return b.bitcast(inst.type, inst.args[0]);
        }
        const bool is_less = inst.op == ir::Op::Lt;
        if ((!is_less && inst.op != ir::Op::Le) || !is_integer(b.type_of(inst.args[0]))) {
            return std::nullopt;
        }
        const auto axis = static_cast<uint32_t>(
            std::ranges::find(at, plain(inst.args[is_less ? 0 : 1])) - at.begin());
        const ir::Inst end = b.function()[plain(inst.args[is_less ? 1 : 0])];
        if (axis == at.size() || end.op != ir::Op::Load ||
            b.function().memories[end.imm].space != ir::Space::Block) {
            return std::nullopt;
        }
        const auto index = b.constant_bits(end.args[0]);
        const uint32_t place = b.function().memories[end.imm].place + index.value_or(0);
        // A bound that is a parameter would make a change of its value compile.
        if (!index || std::ranges::none_of(compute_.resources, [&](const Resource& resource) {
                return place - resource.place < extent::words;
            })) {
            return std::nullopt;
        }
        bounds.push_back({axis, place});
        return b.boolean(is_less);
    }

    [[nodiscard]] ir::Value plain(ir::Value value) const {
        const ir::Inst& inst = b.function()[value];
        return inst.op == ir::Op::Bitcast && is_integer(b.type_of(inst.args[0])) ? inst.args[0]
                                                                                 : value;
    }

    const ComputeInterface& compute_;
};

/// The element that an address lies in, as the code counts it.
ir::Value element_of(const ir::Function& code, ir::Value address, uint32_t stride) {
    const auto has_constant = [&](ir::Op op) {
        return code[address].op == op && code[code[address].args[1]].op == ir::Op::Const;
    };
    while (has_constant(ir::Op::Add)) {
        address = code[address].args[0];
    }
    if (stride == 1) {
        return address;
    }
    return has_constant(ir::Op::Mul) && code[code[address].args[1]].imm == stride
               ? code[address].args[0]
               : ir::no_value;
}

void find_own_places(ComputeInterface& compute, WithinBounds& copy) {
    for (uint32_t i = 0; i < compute.resources.size(); ++i) {
        Resource& resource = compute.resources[i];
        const ir::Value own = resource.is_image
                                  ? element_address(copy.b, resource, copy.at[0], copy.at[1], 0)
                                  : ir::no_value;
        const ir::Function& code = copy.b.function();
        resource.is_at_own_place = std::ranges::any_of(code.code, [&](const ir::Inst& inst) {
            if (inst.op == ir::Op::Fetch) {
                return inst.imm == resource.input && inst.args[0] == copy.at[0] &&
                       inst.args[1] == copy.at[1];
            }
            return accesses_memory(inst.op) && code.memories[inst.imm].space == ir::Space::Buffer &&
                   code.memories[inst.imm].place == i &&
                   (resource.is_image
                        ? inst.args[0] == own
                        : element_of(code, inst.args[0], resource.element_bytes / 4) == copy.at[0]);
        });
    }
}

} // namespace

void study_accesses(ComputeInterface& compute, const ir::Function& code) {
    if (compute.local_size[2] != 1) {
        return;
    }
    WithinBounds copy(compute, code);
    find_own_places(compute, copy);
    const ir::Structure structure(copy.b.function());
    std::set<std::pair<uint32_t, ir::Value>> sure_stores;
    for (ir::Value value = 0; value < copy.b.function().size(); ++value) {
        const ir::Inst& inst = copy.b.function()[value];
        if (inst.op == ir::Op::Store && structure.parent(value) == ir::no_value &&
            copy.b.function().memories[inst.imm].space == ir::Space::Buffer) {
            sure_stores.emplace(copy.b.function().memories[inst.imm].place, inst.args[0]);
        }
    }
    for (uint32_t i = 0; i < compute.resources.size(); ++i) {
        Resource& resource = compute.resources[i];
        bool is_filled = resource.output && !resource.is_read && resource.fixed_bytes == 0;
        for (uint32_t word = 0; is_filled && word < resource.element_bytes / 4; ++word) {
            is_filled = sure_stores.contains(
                {i, element_address(copy.b, resource, copy.at[0],
                                    resource.is_image ? copy.at[1] : ir::no_value, word)});
        }
        if (is_filled) {
            resource.fills_within = copy.bounds;
        }
    }
}

} // namespace pxw::glsl
