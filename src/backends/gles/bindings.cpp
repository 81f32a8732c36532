#include "backends/gles/bindings.h"

#include <algorithm>
#include <map>
#include <optional>

namespace pxw::backend::gles {
namespace {

using compute::ComputeKernel;
using ir::Inst;
using ir::no_value;
using ir::Op;
using ir::Space;
using ir::Type;
using ir::Value;

struct Use {
    bool is_written = false;
    bool as_words = false;
    bool as_quads = false;

    /// The printer declares one that is only read once for each type.
    [[nodiscard]] uint32_t blocks() const { return !is_written && as_words && as_quads ? 2 : 1; }
};

using Uses = std::map<uint32_t, Use>; ///< By member.

/// Nothing, unless the instruction reaches a storage buffer.
std::optional<uint32_t> member_of(const ComputeKernel& kernel, const Inst& inst) {
    if (!ir::accesses_memory(inst.op)) {
        return std::nullopt;
    }
    const ir::Memory& memory = kernel.body.memories[inst.imm];
    if (memory.space == Space::Buffer) {
        return memory.place;
    }
    if (memory.space == Space::Block && !compute::reads_uniform(kernel, inst)) {
        return kernel.buffers;
    }
    return std::nullopt;
}

bool moves_quad(const ir::Function& body, const Inst& access) {
    return (access.op == Op::Store ? body[access.args[1]].type : access.type) == Type::Quad;
}

Uses find_uses(const ComputeKernel& kernel) {
    Uses uses;
    for (const Inst& inst : kernel.body.code) {
        if (const auto member = member_of(kernel, inst)) {
            Use& use = uses[*member];
            use.is_written = use.is_written || inst.op != Op::Load;
            (moves_quad(kernel.body, inst) ? use.as_quads : use.as_words) = true;
        }
    }
    return uses;
}

/// Deals the members out in turn, so that no pool is larger than it must be.
std::vector<Binding> deal(const Uses& uses, size_t most) {
    const auto written = static_cast<size_t>(
        std::ranges::count_if(uses, [](const auto& item) { return item.second.is_written; }));
    const size_t read = uses.size() - written;
    const size_t for_written = std::min(written, most - std::min(read, most / 2));
    const size_t for_read = std::min(read, most - for_written);

    std::vector<Binding> bindings(for_read + for_written);
    size_t reads = 0;
    size_t writes = 0;
    for (const auto& [member, use] : uses) {
        Binding& binding =
            bindings[use.is_written ? for_read + writes++ % for_written : reads++ % for_read];
        binding.members.push_back(member);
        binding.is_written = use.is_written;
    }
    return bindings;
}

/// Copies a kernel's code, and points each access to storage at its binding.
class Redirector {
public:
    explicit Redirector(const ComputeKernel& kernel)
        : kernel_(kernel), copies_(kernel.body.size(), no_value) {
        body_.memories = kernel.body.memories;
    }

    void add(const Binding& binding, uint32_t place, bool read_only) {
        const auto memory = static_cast<uint32_t>(body_.memories.size());
        body_.memories.push_back({.space = Space::Buffer, .place = place, .read_only = read_only});
        for (uint32_t i = 0; i < binding.members.size(); ++i) {
            Home home = {.memory = memory};
            if (binding.is_pool()) {
                home.first_quad = append(Op::Load, index(i), no_value, memory);
                home.first_word = append(Op::Mul, home.first_quad, index(4));
            }
            homes_[binding.members[i]] = home;
        }
    }

    ir::Function finish() {
        for (Value value = 0; value < kernel_.body.size(); ++value) {
            copies_[value] = copy(kernel_.body[value]);
        }
        for (Value value = 0; value < kernel_.body.size(); ++value) {
            if (const Inst& inst = kernel_.body[value]; inst.op == Op::Carried) {
                body_.code[copies_[value]].args[1] = copies_[inst.args[1]];
            }
        }
        return std::move(body_);
    }

private:
    struct Home {
        uint32_t memory = 0;
        Value first_quad = no_value;
        Value first_word = no_value;
    };

    Value append(const Inst& inst) {
        body_.code.push_back(inst);
        return body_.size() - 1;
    }
    Value append(Op op, Value a, Value b, uint32_t imm = 0) {
        return append({op, Type::I32, {a, b, no_value, no_value}, imm});
    }
    Value index(uint32_t number) { return append(Op::Const, no_value, no_value, number); }

    Value copy(const Inst& source) {
        Inst inst = source;
        for (Value& argument : inst.args) {
            argument = argument == no_value ? no_value : copies_[argument];
        }
        if (const auto member = member_of(kernel_, source)) {
            const Home& home = homes_.at(*member);
            if (*member == kernel_.buffers) {
                inst.args[0] = append(Op::Add, inst.args[0], index(body_.memories[inst.imm].place));
            }
            if (home.first_quad != no_value) {
                const bool is_quad = moves_quad(kernel_.body, source);
                inst.args[0] =
                    append(Op::Add, inst.args[0], is_quad ? home.first_quad : home.first_word);
            }
            inst.imm = home.memory;
        }
        return append(inst);
    }

    const ComputeKernel& kernel_;
    ir::Function body_;
    std::vector<Value> copies_;
    std::map<uint32_t, Home> homes_;
};

} // namespace

BoundKernel bind_storage(const ComputeKernel& kernel, uint32_t most_blocks) {
    const Uses uses = find_uses(kernel);
    BoundKernel bound = {.kernel = kernel, .bindings = deal(uses, most_blocks)};
    bound.kernel.buffers = static_cast<uint32_t>(bound.bindings.size());
    uint32_t spare_blocks = most_blocks - bound.kernel.buffers;
    Redirector redirector(kernel);
    for (uint32_t place = 0; place < bound.kernel.buffers; ++place) {
        const Binding& binding = bound.bindings[place];
        // A memory that is not read-only is declared once, and so spares a block.
        const uint32_t extra = uses.at(binding.members[0]).blocks() - 1;
        const bool read_only = !binding.is_written && !binding.is_pool() && extra <= spare_blocks;
        spare_blocks -= read_only ? extra : 0;
        redirector.add(binding, place, read_only);
    }
    bound.kernel.body = redirector.finish();
    return bound;
}

} // namespace pxw::backend::gles
