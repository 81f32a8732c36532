#include "plan/pipeline_builder.h"

#include "core/error.h"
#include "core/limits.h"

#include <algorithm>
#include <bit>

namespace pxw::plan {
namespace {

bool is_hdr(pxw_transfer transfer) {
    return transfer == PXW_TRANSFER_PQ || transfer == PXW_TRANSFER_HLG;
}

} // namespace

EdgeId PipelineBuilder::add_input(const FrameShape& shape, const Tags& tags) {
    const auto index = static_cast<uint32_t>(pipeline().input_formats.size());
    result_.pipeline.input_formats.push_back(shape.format);
    inputs_.push_back(shape);
    if (shape.format == 0) {
        return none;
    }
    const pxw_format sample = format_of(shape.format).sample;
    Edge picture = {.origin = index,
                    .size = add_size(shape.size),
                    .sample = sample,
                    .layout = format_of(shape.format).is_gray() ? pxw_format{PXW_GRAY} : 0,
                    .exact = true,
                    .bounded = is_normalized(sample),
                    .alpha = shape.alpha,
                    .transfer = shape.transfer,
                    .primaries = shape.primaries,
                    .tags = add_tags(tags.upright(shape))};
    const EdgeId id =
        format_of(shape.format).is_yuv ? add_yuv_input(shape, tags, picture) : add_edge(picture);
    picture = edge(id);
    if (shape.orientation == 1) {
        return id;
    }
    if (swaps_axes(shape.orientation)) {
        picture.size = add_size({shape.size.height, shape.size.width});
    }
    return add_step(StageKind::Orient, id, picture, shape.orientation);
}

EdgeId PipelineBuilder::add_constant(const SharedPicture& picture) {
    if (!picture) {
        return none;
    }
    std::vector<SharedPicture>& pictures = result_.pictures;
    const auto index =
        static_cast<uint32_t>(std::ranges::find(pictures, picture) - pictures.begin());
    if (index == pictures.size()) {
        pictures.push_back(picture);
        result_.pipeline.constant_formats.push_back(picture->format);
    }
    const Format& format = format_of(picture->format);
    const bool is_raw = !inputs_.empty() && inputs_[0].alpha == PXW_ALPHA_RAW;
    return add_edge({.constant = index,
                     .size = add_size(picture->size),
                     .sample = format.sample,
                     .layout = format.is_gray() ? pxw_format{PXW_GRAY} : 0,
                     .exact = true,
                     .bounded = !is_float(format.sample),
                     .alpha = is_raw ? pxw_alpha{PXW_ALPHA_RAW} : picture->alpha});
}

void PipelineBuilder::add_output(EdgeId id, const FrameShape& wanted) {
    const auto index = static_cast<uint32_t>(result_.outputs.size());
    if (id != none && wanted.format != 0) {
        const bool keeps_alpha = format_of(wanted.format).has_alpha();
        const pxw_alpha form = wanted.alpha == PXW_ALPHA_RAW ? edge(id).alpha : wanted.alpha;
        id = with_color(id, wanted.transfer, wanted.primaries, wanted.transfer);
        id = with_alpha(id, keeps_alpha || wanted.alpha == PXW_ALPHA_RAW
                                ? form
                                : pxw_alpha{PXW_ALPHA_STRAIGHT});
        if (format_of(wanted.format).is_yuv) {
            add_yuv_output(id, wanted);
        } else {
            add_stage(
                {.kind = StageKind::Output, .inputs = {id}, .size = edge(id).size, .detail = index},
                {});
        }
    }
    result_.outputs.push_back(id);
    result_.pipeline.output_formats.push_back(id == none ? 0 : wanted.format);
}

std::vector<EdgeId> PipelineBuilder::add_mix(EdgeId original, std::span<const EdgeId> results,
                                             float amount, std::vector<Feed> feeds,
                                             StageId first_stage) {
    const bool is_bypassed = amount == 0 && feeds.empty();
    Stage stage = {.kind = StageKind::Mix,
                   .inputs = {original},
                   .size = edge(original).size,
                   .detail = first_stage,
                   .place = add_values(std::array{std::bit_cast<uint32_t>(amount)}),
                   .feeds = std::move(feeds)};
    std::vector<Edge> outputs;
    for (const EdgeId result : results) {
        stage.inputs.push_back(result);
        Edge& output = outputs.emplace_back(edge(result));
        output.size = stage.size;
        output.exact = false;
        output.tags = add_tags(result_.tags[is_bypassed ? edge(original).tags : output.tags]);
        output.layout = output.layout == edge(original).layout ? output.layout : 0;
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
    if (!result.is_input()) {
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

EdgeId PipelineBuilder::with_color(EdgeId id, pxw_transfer transfer, pxw_primaries primaries,
                                   pxw_transfer assumed) {
    const Edge source = edge(id);
    const auto either = [](uint32_t tag, uint32_t other) {
        return tag != 0 ? tag : other != 0 ? other : 1;
    };
    const bool is_data = source.alpha == PXW_ALPHA_RAW && source.sample == PXW_F32;
    const pxw_transfer from_transfer = either(source.transfer, is_data ? transfer : assumed);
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

    const graph::Filter& filter = *graph::find_built_in("convert_color");
    std::vector<graph::Numbers> values;
    for (const uint32_t tag : {from_transfer, to_transfer, from_primaries, to_primaries}) {
        values.push_back({static_cast<double>(tag)});
    }
    const std::array inputs = {with_alpha(id, PXW_ALPHA_STRAIGHT)};
    Stage stage = stage_of(filter, set_up(filter, values, {}, inputs));
    Edge result = edge(inputs[0]);
    result.exact = false;
    result.bounded = result.bounded && to_transfer != PXW_TRANSFER_LINEAR;
    result.transfer = to_transfer;
    result.primaries = to_primaries;
    stage.inputs = {inputs[0]};
    stage.size = result.size;
    return add_stage(std::move(stage), std::array{result})[0];
}

void PipelineBuilder::count_spelt_out(size_t nodes) {
    spelt_out_ += nodes;
    if (spelt_out_ > limits::spelt_out_nodes) {
        fail(PXW_ERROR_LIMIT,
             "with composites and repeats spelt out, the graph is over the limit of {} nodes",
             limits::spelt_out_nodes);
    }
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

uint32_t PipelineBuilder::add_tags(const Tags& tags) {
    result_.tags.push_back(tags);
    return static_cast<uint32_t>(result_.tags.size() - 1);
}

EdgeId PipelineBuilder::add_edge(const Edge& edge) {
    result_.pipeline.edges.push_back(edge);
    return static_cast<EdgeId>(pipeline().edges.size() - 1);
}

std::vector<EdgeId> PipelineBuilder::add_stage(Stage stage, std::span<const Edge> outputs) {
    if (next_stage() >= limits::stages) {
        fail(PXW_ERROR_LIMIT,
             "with composites and repeats spelt out, the graph is over the limit of {} steps",
             limits::stages);
    }

    for (Edge output : outputs) {
        output.stage = next_stage();
        output.kept = output.constant = none;
        stage.outputs.push_back(add_edge(output));
    }
    stage.node = node_;
    return result_.pipeline.stages.emplace_back(std::move(stage)).outputs;
}

EdgeId PipelineBuilder::add_step(StageKind kind, EdgeId input, const Edge& output,
                                 uint32_t detail) {
    return add_stage({.kind = kind, .inputs = {input}, .size = output.size, .detail = detail},
                     std::array{output})[0];
}

void PipelineBuilder::freeze(graph::Graph& graph) {
    result_.uses_time |= graph.has_keyframes();
    graph.freeze(assumptions_.moment.seconds);
}

void PipelineBuilder::serve_node(uint32_t node, std::string_view name) {
    node_ = node;
    node_name_ = name;
    states_before_node_ = result_.states.size();
}

Lowered PipelineBuilder::finish() {
    result_.pipeline.value_words = static_cast<uint32_t>(result_.values.size());
    return std::move(result_);
}

} // namespace pxw::plan
