#include "dialects/host.h"

#include "glsl/derivatives.h"

namespace pxw::dialects {
namespace {

using glsl::Place;
using glsl::Scalar;
using glsl::Words;
using ir::Op;
using ir::Type;

/// Which operand is the offset, or 0. Nothing if it is no texture read that is supported.
std::optional<size_t> offset_operand(glslang::TOperator op) {
    switch (op) {
    case glslang::EOpTexture:
    case glslang::EOpTextureLod:
    case glslang::EOpTextureGrad:
    case glslang::EOpTextureProj:
    case glslang::EOpTextureFetch: return 0;
    case glslang::EOpTextureOffset: return 2;
    case glslang::EOpTextureLodOffset:
    case glslang::EOpTextureFetchOffset: return 3;
    default: return std::nullopt;
    }
}

Words as_floats(ir::Builder& b, Words words) {
    for (ir::Value& word : words) {
        word = b.convert(Type::F32, word);
    }
    return words;
}

} // namespace

Invocation fragment_invocation(ir::Builder& b, ir::Value row) {
    Invocation fragment = {glsl::size_at(b, glsl::header::output_size), {}};
    for (size_t axis = 0; axis < 2; ++axis) {
        const ir::Value pixel = b.convert(Type::F32, axis == 0 ? b.op(Op::PixelX) : row);
        fragment.pixel_centre.push_back(b.add(pixel, b.f32(0.5F)));
        fragment.uv.push_back(
            b.div(fragment.pixel_centre[axis], b.convert(Type::F32, fragment.size[axis])));
    }
    return fragment;
}

Words Host::run(glsl::Lowering& lowering, Invocation invocation, const glsl::Routine& routine,
                std::vector<Words>& arguments) {
    invocation_ = std::move(invocation);
    for (const glsl::Symbol* global : tree_.globals()) {
        give_value(lowering, *global);
    }
    const glsl::Routine* const entry = &routine;
    lowering.start_globals({&entry, 1});
    return lowering.call(routine, arguments);
}

void Host::give_value(glsl::Lowering& lowering, const glsl::Symbol& global) {
    const glslang::TStorageQualifier storage = global.getQualifier().storage;
    if (storage != glslang::EvqUniform && storage != glslang::EvqVaryingIn) {
        return;
    }
    const std::string name = name_of(global);
    Words value;
    if (const auto varying = invocation_.varyings.find(name);
        varying != invocation_.varyings.end()) {
        value = varying->second;
    } else if (const auto* supplier =
                   find_routine(tree_, fmt::format("{}{}", supplier_prefix, name), 0)) {
        std::vector<Words> no_arguments;
        value = lowering.call(*supplier, no_arguments);
    } else {
        return;
    }
    const std::vector<Type> types = glsl::word_types(global.getType());
    if (types.size() > value.size()) {
        refuse(tree_.declaration(global), "'{}' is declared with {} numbers, and is given {}", name,
               types.size(), value.size());
    }
    value.resize(types.size());
    for (size_t i = 0; i < value.size(); ++i) {
        value[i] = lowering.builder().convert(types[i], value[i]);
    }
    lowering.bind(global, Place::temporary(std::move(value)));
}

Place Host::find_global(glsl::Lowering& lowering, const glsl::Symbol& symbol) {
    ir::Builder& b = lowering.builder();
    const std::string name = name_of(symbol);
    if (glsl::is_sampler2d(symbol.getType())) {
        return Place::temporary({b.constant(Type::I32, bindings_.image_of(name))});
    }
    if (const glsl::Slot* slot = bindings_.find_slot(name)) {
        return glsl::block_place(b, *slot, true);
    }
    if (name == "pxw_uv" || name == "pxw_size") {
        return Place::temporary(as_floats(b, name == "pxw_uv" ? invocation_.uv : invocation_.size));
    }
    if (name == "pxw_time") {
        return Place::temporary({b.block_word(Type::F32, glsl::header::time)});
    }
    if (name == "pxw_frame") {
        return Place::temporary({b.block_word(
            Type::I32, pass_.has_state ? glsl::header::frame : glsl::header::frame_number)});
    }
    if (name == "pxw_pass") {
        return Place::temporary({b.constant(Type::I32, pass_.index)});
    }
    if (const Words& at = invocation_.pixel_centre; name == "gl_FragCoord" && !at.empty()) {
        return Place::temporary({at[0], at[1], b.f32(0.5F), b.f32(1)});
    }
    if (symbol.getQualifier().storage == glslang::EvqVaryingIn && can_discard()) {
        refuse(lowering.location(), "no vertex shader beside this file gives '{}' its floats",
               name);
    }
    refuse(lowering.location(), "'{}' is not available", name);
}

std::optional<Words> Host::perform(glsl::Lowering& lowering, const glslang::TIntermOperator& node,
                                   std::span<const glsl::Operand> operands) {
    const glslang::TOperator op = node.getOp();
    const std::optional<size_t> offset = offset_operand(op);
    if (!offset && op != glslang::EOpTextureQuerySize) {
        return can_discard() ? glsl::mark_derivative(op, operands) : std::nullopt;
    }
    ir::Builder& b = lowering.builder();
    const auto image = b.constant_bits(operands[0].scalars[0].value());
    if (!image) {
        refuse(lowering.location(), "the choice of an image cannot be left until the shader runs");
    }
    // The same values as the pass's, so that a read of this very pixel can be seen to be one.
    Words size = pass_.images_of_its_size.contains(*image)
                     ? invocation_.size
                     : glsl::size_at(b, glsl::header::input_size(*image));
    if (!offset) {
        return size;
    }
    const bool is_fetch = op == glslang::EOpTextureFetch || op == glslang::EOpTextureFetchOffset;
    glsl::Vector at = operands[1].scalars;
    for (size_t axis = 0; axis < 2; ++axis) {
        if (op == glslang::EOpTextureProj) {
            at[axis] = at[axis] / at.back();
        } else if (*offset != 0) {
            const Scalar step = operands[*offset].scalars[axis];
            const Scalar extent(b, b.convert(Type::F32, size[axis]));
            at[axis] = at[axis] + (is_fetch ? step : step.converted(Type::F32) / extent);
        }
    }
    const ir::Value quad =
        b.emit(is_fetch ? Op::Fetch : Op::Sample, Type::Quad, *image, at[0].value(), at[1].value());
    return glsl::lanes_of(b, quad);
}

} // namespace pxw::dialects
