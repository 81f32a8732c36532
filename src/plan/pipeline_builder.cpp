#include "plan/pipeline_builder.h"

#include "core/error.h"
#include "core/limits.h"

#include <algorithm>
#include <bit>

namespace pxw::plan {
namespace {

namespace header = glsl::header;

/// The least sample type that holds both.
pxw_format deeper(pxw_format a, pxw_format b) {
    const bool neither_holds = std::min(a, b) == PXW_U16 && std::max(a, b) == PXW_F16;
    return neither_holds ? pxw_format{PXW_F32} : std::max(a, b);
}

bool is_hdr(pxw_transfer transfer) {
    return transfer == PXW_TRANSFER_PQ || transfer == PXW_TRANSFER_HLG;
}

std::vector<std::pair<uint32_t, uint32_t>> constants_of(const glsl::FilterProgram& program,
                                                        const Block& block) {
    std::vector<std::pair<uint32_t, uint32_t>> constants = {
        {header::gpuimage, block[header::gpuimage]}};
    for (const glsl::Parameter& parameter : program.parameters) {
        for (uint32_t i = 0; parameter.structural && i < parameter.variable.words(); ++i) {
            constants.emplace_back(parameter.variable.place + i,
                                   block[parameter.variable.place + i]);
        }
    }
    return constants;
}

bool is_argument(const glsl::FilterProgram& program, uint32_t input) {
    return std::ranges::any_of(program.apply.code, [&](const ir::Inst& inst) {
        return inst.op == ir::Op::Own && inst.imm == input;
    });
}

} // namespace

EdgeId PipelineBuilder::add_input(const FrameShape& shape) {
    const auto index = static_cast<uint32_t>(pipeline().input_formats.size());
    result_.pipeline.input_formats.push_back(shape.format);
    if (shape.format == 0) {
        return none;
    }
    const pxw_format sample = format_of(shape.format).sample;
    Edge picture = {.origin = index,
                    .size = add_size(shape.size),
                    .sample = sample,
                    .exact = true,
                    .bounded = !is_float(sample),
                    .alpha = shape.alpha,
                    .transfer = shape.transfer,
                    .primaries = shape.primaries};
    result_.pipeline.edges.push_back(picture);
    const auto id = static_cast<EdgeId>(pipeline().edges.size() - 1);
    if (shape.orientation == 1) {
        return id;
    }
    if (swaps_axes(shape.orientation)) {
        picture.size = add_size({shape.size.height, shape.size.width});
    }
    return add_step(StageKind::Orient, id, picture, shape.orientation);
}

void PipelineBuilder::add_output(EdgeId id, const FrameShape& wanted) {
    const auto index = static_cast<uint32_t>(result_.outputs.size());
    if (id != none && wanted.format != 0) {
        const bool keeps_alpha = format_of(wanted.format).has_alpha();
        const pxw_alpha form = wanted.alpha == PXW_ALPHA_RAW ? edge(id).alpha : wanted.alpha;
        id = with_color(id, wanted.transfer, wanted.primaries);
        id = with_alpha(id, keeps_alpha || wanted.alpha == PXW_ALPHA_RAW
                                ? form
                                : pxw_alpha{PXW_ALPHA_STRAIGHT});
        add_stage(
            {.kind = StageKind::Output, .inputs = {id}, .size = edge(id).size, .detail = index},
            {});
    }
    result_.outputs.push_back(id);
    result_.pipeline.output_formats.push_back(id == none ? 0 : wanted.format);
}

Block PipelineBuilder::make_block(const graph::Filter& filter,
                                  std::span<const graph::Numbers> values,
                                  std::span<const EdgeId> inputs) {
    return blocks_.make(filter, values, sizes_of(inputs), assumptions_.gpuimage);
}

std::vector<EdgeId> PipelineBuilder::add_filter(const graph::Filter& filter, Block block,
                                                std::vector<EdgeId> inputs) {
    const glsl::FilterProgram& program = filter.program;
    const Edge result = result_of(program, block, inputs);

    for (uint32_t i = 0; i < inputs.size(); ++i) {
        if (is_argument(program, i)) {
            inputs[i] = with_size(inputs[i], result.size);
        }
        if (!program.apply_inputs[i].is_table) {
            inputs[i] =
                with_alpha(with_color(inputs[i], result.transfer, result.primaries), result.alpha);
        }
    }

    const Size size = size_in(result_.values, result.size);
    block[header::output_size] = size.width;
    block[header::output_size + 1] = size.height;
    write_input_sizes(block, sizes_of(inputs));
    std::vector<EdgeId> outputs = add_stage({.inputs = std::move(inputs),
                                             .size = result.size,
                                             .place = add_values(block),
                                             .filter = &filter,
                                             .constants = constants_of(program, block)},
                                            std::vector(program.output_count, result));
    for (EdgeId& output : outputs) {
        output = rounded(output, block[header::output_format]);
    }
    return outputs;
}

Edge PipelineBuilder::result_of(const glsl::FilterProgram& program, const Block& block,
                                std::span<const EdgeId> inputs) {
    Edge result = inputs.empty() ? Edge{} : edge(inputs[0]);
    result.exact = false;
    for (size_t i = 0; i < inputs.size(); ++i) {
        if (!program.apply_inputs[i].is_table) {
            result.sample = deeper(result.sample, edge(inputs[i]).sample);
            result.bounded = result.bounded && edge(inputs[i]).bounded;
        }
    }
    if (block[header::output_format] != 0) {
        result.bounded = false; // The format decides, in the Round stage.
    }
    if (result.alpha != PXW_ALPHA_RAW && program.alpha != glsl::AlphaNeed::Any) {
        result.alpha = program.alpha == glsl::AlphaNeed::Straight ? PXW_ALPHA_STRAIGHT
                                                                  : PXW_ALPHA_PREMULTIPLIED;
    }
    if (program.sets_size) {
        const auto side = [&](uint32_t axis) {
            return static_cast<uint32_t>(
                std::max(1, static_cast<int32_t>(block[header::output_size + axis])));
        };
        check_size(side(0), side(1));
        result.size = add_size({side(0), side(1)});
    } else if (inputs.empty()) {
        fail(PXW_ERROR_FILTER, "a filter with no input needs an output_size()");
    }
    return result;
}

EdgeId PipelineBuilder::rounded(EdgeId id, pxw_format format) {
    if (format == 0) {
        return id;
    }
    Edge result = edge(id);
    result.sample = format_of(format).sample;
    result.exact = true;
    result.bounded = !is_float(result.sample);
    return add_step(StageKind::Round, id, result);
}

std::vector<EdgeId> PipelineBuilder::add_mix(EdgeId original, std::span<const EdgeId> results,
                                             float amount, StageId first_stage) {
    Stage stage = {.kind = StageKind::Mix,
                   .inputs = {original},
                   .size = edge(original).size,
                   .detail = first_stage,
                   .place = add_values(std::array{std::bit_cast<uint32_t>(amount)})};
    std::vector<Edge> outputs;
    for (const EdgeId result : results) {
        stage.inputs.push_back(result);
        Edge& output = outputs.emplace_back(edge(result));
        output.size = stage.size;
        output.exact = false;
        output.bounded = output.bounded && edge(original).bounded;
    }
    return add_stage(std::move(stage), outputs);
}

EdgeId PipelineBuilder::with_alpha(EdgeId id, pxw_alpha alpha) {
    Edge result = edge(id);
    if (result.alpha == alpha || result.alpha == PXW_ALPHA_RAW || alpha == PXW_ALPHA_RAW) {
        return id;
    }
    result.alpha = alpha;
    result.exact = false;
    return add_step(alpha == PXW_ALPHA_STRAIGHT ? StageKind::Unpremultiply : StageKind::Premultiply,
                    id, result);
}

EdgeId PipelineBuilder::with_size(EdgeId id, SizeId size) {
    Edge result = edge(id);
    if (result.size == size) {
        return id;
    }
    // An input lies in memory, so there the kernel can decide for each frame whether to stretch it.
    if (result.stage != none) {
        result_.has_open_joins = true;
        result_.joins_agree &= size_of(id) == size_in(result_.values, size);
        if (assumptions_.joins_agree) {
            return id;
        }
    }
    result.size = size;
    result.exact = false;
    return add_step(StageKind::Stretch, id, result);
}

EdgeId PipelineBuilder::with_color(EdgeId id, pxw_transfer transfer, pxw_primaries primaries) {
    const Edge source = edge(id);
    const auto either = [](uint32_t tag, uint32_t other) {
        return tag != 0 ? tag : other != 0 ? other : 1;
    };
    const pxw_transfer from_transfer = either(source.transfer, transfer);
    const pxw_transfer to_transfer = either(transfer, source.transfer);
    const pxw_primaries from_primaries = either(source.primaries, primaries);
    const pxw_primaries to_primaries = either(primaries, source.primaries);
    if (from_transfer == to_transfer && from_primaries == to_primaries) {
        return id;
    }
    if (is_hdr(from_transfer) || is_hdr(to_transfer)) {
        fail(PXW_ERROR_UNSUPPORTED, "PQ and HLG pictures cannot be converted to or from another "
                                    "transfer or other primaries");
    }

    const graph::Filter& filter = graph::Registry().find("convert_color");
    std::vector<graph::Numbers> values;
    for (const uint32_t tag : {from_transfer, to_transfer, from_primaries, to_primaries}) {
        values.push_back({static_cast<double>(tag)});
    }
    const std::array inputs = {with_alpha(id, PXW_ALPHA_STRAIGHT)};
    const Block block = make_block(filter, values, inputs);
    Edge result = edge(inputs[0]);
    result.exact = false;
    result.bounded = result.bounded && to_transfer != PXW_TRANSFER_LINEAR;
    result.transfer = to_transfer;
    result.primaries = to_primaries;
    return add_stage({.inputs = {inputs[0]},
                      .size = result.size,
                      .place = add_values(block),
                      .filter = &filter,
                      .constants = constants_of(filter.program, block)},
                     std::array{result})[0];
}

std::vector<Size> PipelineBuilder::sizes_of(std::span<const EdgeId> edges) const {
    std::vector<Size> sizes(edges.size());
    std::ranges::transform(edges, sizes.begin(), [&](EdgeId id) { return size_of(id); });
    return sizes;
}

uint32_t PipelineBuilder::add_values(std::span<const uint32_t> words) {
    std::vector<uint32_t>& values = result_.values;
    if (values.size() + words.size() > limits::value_words) {
        fail(PXW_ERROR_LIMIT, "the graph's parameters and tables are over the limit of {} numbers",
             limits::value_words);
    }
    values.insert(values.end(), words.begin(), words.end());
    return static_cast<uint32_t>(values.size() - words.size());
}

SizeId PipelineBuilder::add_size(Size size) {
    return add_values(std::array{size.width, size.height});
}

std::vector<EdgeId> PipelineBuilder::add_stage(Stage stage, std::span<const Edge> outputs) {
    if (next_stage() >= limits::stages) {
        fail(PXW_ERROR_LIMIT,
             "with composites and repeats spelt out, the graph is over the limit of {} steps",
             limits::stages);
    }
    std::vector<Edge>& edges = result_.pipeline.edges;
    for (Edge output : outputs) {
        output.stage = next_stage();
        stage.outputs.push_back(static_cast<EdgeId>(edges.size()));
        edges.push_back(output);
    }
    stage.node = node_;
    return result_.pipeline.stages.emplace_back(std::move(stage)).outputs;
}

EdgeId PipelineBuilder::add_step(StageKind kind, EdgeId input, const Edge& output,
                                 uint32_t detail) {
    return add_stage({.kind = kind, .inputs = {input}, .size = output.size, .detail = detail},
                     std::array{output})[0];
}

Lowered PipelineBuilder::finish() {
    result_.pipeline.value_words = static_cast<uint32_t>(result_.values.size());
    return std::move(result_);
}

} // namespace pxw::plan
