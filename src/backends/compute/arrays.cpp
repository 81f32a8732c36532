#include "backends/compute/arrays.h"

#include "core/error.h"

#include <algorithm>

namespace pxw::backend::compute {

using ir::Inst;
using ir::Op;
using ir::Space;
using ir::Type;

namespace {

std::string parameter_name(uint32_t bound) {
    return bound <= binding::block ? "values" : fmt::format("buffer{}", bound - binding::buffer(0));
}

} // namespace

Arrays::Arrays(const ComputeKernel& kernel, const Dialect& dialect, Expressions& expressions)
    : kernel_(kernel), dialect_(dialect), expressions_(expressions),
      arrays_(kernel.body.memories.size()) {
    for (const Inst& inst : kernel.body.code) {
        if (ir::accesses_memory(inst.op)) {
            note_access(inst);
        }
    }
    for (uint32_t memory = 0; memory < arrays_.size(); ++memory) {
        settle(memory);
    }
}

void Arrays::note_access(const Inst& inst) {
    Array& array = arrays_[inst.imm];
    const Type type = inst.op == Op::Store ? kernel_.body[inst.args[1]].type : inst.type;
    array.is_read = array.is_read || inst.op != Op::Store;
    if (type == Type::Quad) {
        array.has_quads = true;
    } else {
        array.word_type = array.word_type.value_or(type) == type ? type : Type::U32;
    }
    if (inst.op == Op::Atomic &&
        (kind_of(inst) == ir::AtomicKind::Min || kind_of(inst) == ir::AtomicKind::Max)) {
        ensure(array.compared_as.value_or(type) == type,
               "atomics compare one memory both with and without a sign");
        array.compared_as = type;
    }
}

void Arrays::settle(uint32_t memory) {
    const ir::Memory& source = kernel_.body.memories[memory];
    Array& array = arrays_[memory];
    const bool is_words_alone = source.space == Space::Block || source.space == Space::Constant;
    const bool may_alias = source.space == Space::Buffer && source.read_only;
    if (array.has_quads && (is_words_alone || (array.word_type && !may_alias))) {
        array.has_quads = false;
        array.word_type = Type::U32;
    }
    if (array.compared_as) {
        array.word_type = array.compared_as;
    }
    if (source.space == Space::Block ||
        (array.word_type == Type::F32 && !std::ranges::all_of(source.data, has_exact_decimal))) {
        array.word_type = Type::U32;
    }
}

ir::AtomicKind Arrays::kind_of(const Inst& atomic) const {
    return static_cast<ir::AtomicKind>(kernel_.body[atomic.args[2]].imm);
}

std::string Arrays::name(uint32_t memory, Type type) const {
    const ir::Memory& source = kernel_.body.memories[memory];
    switch (source.space) {
    case Space::Private: return fmt::format("local{}", memory);
    case Space::Constant: return fmt::format("table{}", memory);
    case Space::Shared: return fmt::format("shared{}", memory);
    case Space::Block: return "block";
    case Space::Buffer: break;
    }
    return fmt::format("{}{}", type == Type::Quad ? "quads" : "words", source.place);
}

Expression Arrays::word(uint32_t memory, const Expression& index) {
    const ir::Memory& source = kernel_.body.memories[memory];
    const Type type = arrays_[memory].word_type.value_or(Type::U32);
    if (source.space == Space::Block) {
        reads_block_ = true;
        return {fmt::format("{}[{} + {}]", name(memory, type), source.place, index.operand()),
                type};
    }
    return {fmt::format("{}[{}]", name(memory, type), index.text), type};
}

Expression Arrays::word_of_quad(uint32_t memory, const Expression& index, uint32_t lane) {
    return word(memory, {fmt::format("4 * {} + {}", index.operand(), lane), Type::I32, true});
}

Expression Arrays::load(const Inst& inst, const Expression& index) {
    if (inst.type == Type::Quad && arrays_[inst.imm].has_quads) {
        return {fmt::format("{}[{}]", name(inst.imm, Type::Quad), index.text), Type::Quad};
    }
    if (inst.type == Type::Quad) {
        std::array<Expression, 4> words;
        for (uint32_t lane = 0; lane < words.size(); ++lane) {
            words[lane] = word_of_quad(inst.imm, index, lane);
        }
        return expressions_.operation(Op::MakeQuad, Type::Quad, words);
    }
    if (reads_uniform(kernel_, inst)) {
        const uint32_t place =
            kernel_.body.memories[inst.imm].place + kernel_.body[inst.args[0]].imm;
        reads_uniforms_ = true;
        const Expression quad = {fmt::format("uniforms[{}]", place / 4), Type::Quad};
        return expressions_.operation(Op::Lane, inst.type, {quad}, place % 4);
    }
    return expressions_.bitcast(inst.type, word(inst.imm, index));
}

std::vector<std::string> Arrays::store(const Inst& inst, const Expression& index,
                                       const Expression& value) {
    const auto assignment = [&](const Expression& target, const Expression& source) {
        return fmt::format("{} = {}", target.text, expressions_.bitcast(target.type, source).text);
    };
    if (value.type != Type::Quad) {
        return {assignment(word(inst.imm, index), value)};
    }
    if (arrays_[inst.imm].has_quads) {
        return {fmt::format("{}[{}] = {}", name(inst.imm, Type::Quad), index.text, value.text)};
    }
    std::vector<std::string> statements(4);
    for (uint32_t lane = 0; lane < statements.size(); ++lane) {
        statements[lane] = assignment(word_of_quad(inst.imm, index, lane),
                                      expressions_.operation(Op::Lane, Type::U32, {value}, lane));
    }
    return statements;
}

Expression Arrays::atomic(const Inst& inst, const std::array<Expression, 4>& args) {
    const Expression target = word(inst.imm, args[0]);
    const auto converted = [&](size_t i) {
        return inst.args[i] == ir::no_value ? "" : expressions_.bitcast(target.type, args[i]).text;
    };
    const std::string_view pattern = dialect_.atomics.at(static_cast<size_t>(kind_of(inst)));
    const std::string call =
        fmt::format(fmt::runtime(pattern), fmt::arg("word", target.text),
                    fmt::arg("value", converted(1)), fmt::arg("comparand", converted(3)));
    return expressions_.bitcast(inst.type, {call, target.type});
}

Arrays::Scope Arrays::scope_of(Space space) const {
    const bool takes_arguments = !dialect_.read_parameter.empty();
    return space == Space::Private || (takes_arguments && space != Space::Constant) ? Scope::Body
                                                                                    : Scope::File;
}

std::vector<std::string> Arrays::declarations(Scope scope) {
    std::vector<std::string> lines;
    if (reads_uniforms_ && scope == scope_of(Space::Block)) {
        lines.push_back(declaration(dialect_.uniforms, Type::Quad, "uniforms",
                                    kernel_.uniform_words / 4, binding::uniforms));
    }
    if (reads_block_ && scope == scope_of(Space::Block)) {
        lines.push_back(declaration(dialect_.read_buffer, Type::U32, "block", kernel_.block_words,
                                    binding::block));
    }
    for (uint32_t memory = 0; memory < arrays_.size(); ++memory) {
        const Space space = kernel_.body.memories[memory].space;
        if (space != Space::Block && scope == scope_of(space)) {
            declare_memory(memory, lines);
        }
    }
    return lines;
}

std::string Arrays::parameters() const {
    if (dialect_.read_parameter.empty()) {
        return {};
    }
    std::string text;
    for (uint32_t bound = binding::block; bound < binding::buffer(kernel_.buffers); ++bound) {
        const bool is_written = std::ranges::any_of(kernel_.body.memories, [&](const auto& memory) {
            return memory.space == Space::Buffer && binding::buffer(memory.place) == bound &&
                   !memory.read_only;
        });
        text += text.empty() ? "\n    " : ",\n    ";
        text += fmt::format(
            fmt::runtime(is_written ? dialect_.written_parameter : dialect_.read_parameter),
            fmt::arg("name", parameter_name(bound)));
    }
    return text;
}

void Arrays::declare_memory(uint32_t memory, std::vector<std::string>& lines) {
    const ir::Memory& source = kernel_.body.memories[memory];
    const Array& array = arrays_[memory];
    std::string_view pattern = array.is_read ? dialect_.updated_buffer : dialect_.written_buffer;
    switch (source.space) {
    case Space::Private: pattern = dialect_.private_array; break;
    case Space::Constant: pattern = dialect_.constant_array; break;
    case Space::Shared: pattern = dialect_.shared_array; break;
    default: pattern = source.read_only ? dialect_.read_buffer : pattern;
    }
    const auto declare = [&](Type type, uint32_t size) {
        lines.push_back(declaration(pattern, type, name(memory, type), size,
                                    dialect_.first_buffer_binding + source.place,
                                    constant_values(memory)));
    };
    if (array.word_type) {
        declare(*array.word_type, source.words);
    }
    if (array.has_quads) {
        declare(Type::Quad, source.words / 4);
    }
}

std::string Arrays::constant_values(uint32_t memory) {
    constexpr size_t values_in_line = 8;
    const std::vector<uint32_t>& data = kernel_.body.memories[memory].data;
    const Type type = arrays_[memory].word_type.value_or(Type::U32);
    std::string text;
    for (size_t i = 0; i < data.size(); ++i) {
        text += i == 0 ? "" : ",";
        text += i % values_in_line == 0 ? "\n    " : " ";
        text += expressions_.literal(type, data[i]).text;
    }
    return text;
}

std::string Arrays::declaration(std::string_view pattern, Type type, std::string_view name,
                                uint32_t size, uint32_t binding, std::string_view values) const {
    return fmt::format(fmt::runtime(pattern), fmt::arg("type", expressions_.name_of(type)),
                       fmt::arg("name", name), fmt::arg("size", size), fmt::arg("binding", binding),
                       fmt::arg("parameter", parameter_name(binding)), fmt::arg("values", values));
}

} // namespace pxw::backend::compute
