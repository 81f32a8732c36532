#include "graph/registry.h"
#include "plan/pipeline_builder.h"
#include "plan/yuv_code.h"

#include <algorithm>
#include <set>

namespace pxw::plan {
namespace {

/// Samples as they are stored, in a format of one plane.
Edge stored_samples(pxw_format format, SizeId size) {
    const pxw_format order = format & PXW_CHANNELS_MASK;
    return {.size = size,
            .sample = format & PXW_SAMPLE_MASK,
            .layout = order == PXW_RGBA ? 0 : order,
            .exact = true,
            .alpha = PXW_ALPHA_RAW};
}

bool has_fields(const Format& format, Size size, const Tags& tags) {
    return tags.fields != PXW_FIELDS_PROGRESSIVE && format.chroma_block()[1] == 2 &&
           size.height > 2;
}

bool only_copies(const Stage& stage) {
    if (stage.kind != StageKind::Filter || stage.inputs.size() != 1 ||
        stage.filter->program.output_count != 1 || stage.filter->program.sets_size) {
        return false;
    }
    const ir::Function& apply = stage.filter->program.apply;
    const auto emit = std::ranges::find(apply.code, ir::Op::Emit, &ir::Inst::op);
    if (emit == apply.code.end() || apply[emit->args[0]].op != ir::Op::MakeQuad) {
        return false;
    }
    uint32_t channel = 0;
    return std::ranges::all_of(apply[emit->args[0]].args, [&](ir::Value value) {
        const ir::Inst& lane = apply[value];
        return lane.op == ir::Op::Lane && lane.imm == channel++ &&
               apply[lane.args[0]].op == ir::Op::Own;
    });
}

bool maps_each_color(const Stage& stage) {
    if (stage.kind != StageKind::Filter) {
        return stage.kind == StageKind::Premultiply || stage.kind == StageKind::Unpremultiply;
    }
    const std::vector<glsl::Input>& inputs = stage.filter->program.apply_inputs;
    return stage.filter->is_point && !inputs.empty() && stage.inputs.size() == inputs.size() &&
           std::all_of(inputs.begin() + 1, inputs.end(),
                       [](const glsl::Input& input) { return input.is_table; });
}

bool only_moves_pixels(const Stage& stage) {
    return stage.kind == StageKind::Orient || only_copies(stage) ||
           (stage.kind == StageKind::Filter && stage.filter->program.moves_pixels &&
            stage.inputs.size() == 1);
}

/// It may leave much of its first input as it is.
bool draws_in_place(const Stage& stage) {
    if (stage.kind != StageKind::Filter) {
        return maps_each_color(stage);
    }
    const glsl::FilterProgram& program = stage.filter->program;
    return !stage.inputs.empty() && !stage.scatters() && !program.sets_size &&
           std::ranges::none_of(program.apply.code, [](const ir::Inst& inst) {
               return (inst.op == ir::Op::Fetch || inst.op == ir::Op::Sample) && inst.imm == 0;
           });
}

/// The FromYuv stage that a picture comes from through such stages alone, or null.
const Stage* decoder_behind(const Pipeline& pipeline, EdgeId id, bool (*is_passed)(const Stage&)) {
    std::set<EdgeId> mixed_in;
    while (id != none && pipeline.edges[id].stage != none) {
        const Stage& stage = pipeline.stages[pipeline.edges[id].stage];
        mixed_in.erase(id);
        if (stage.kind == StageKind::FromYuv) {
            return mixed_in.empty() ? &stage : nullptr;
        }
        if (stage.kind == StageKind::Mix && stage.outputs.size() == 1) {
            mixed_in.insert(stage.inputs[0]);
            id = stage.inputs[1];
        } else {
            id = is_passed(stage) ? stage.inputs[0] : none;
        }
    }
    return nullptr;
}

} // namespace

YuvTags natural_yuv_tags(const Edge& picture, Size size, std::span<const FrameShape> inputs) {
    if (picture.origin == none || !format_of(inputs[picture.origin].format).is_yuv) {
        return YuvTags::usual_for(size);
    }
    const FrameShape& input = inputs[picture.origin];
    YuvTags tags = input.yuv.or_else(YuvTags::usual_for(input.size));
    if (tags.matrix == PXW_MATRIX_BT2020 && picture.primaries == PXW_PRIMARIES_BT709 &&
        input.primaries != PXW_PRIMARIES_BT709) {
        tags.matrix = PXW_MATRIX_BT709;
    }
    return tags;
}

EdgeId PipelineBuilder::add_yuv_input(const FrameShape& shape, const Tags& tags, Edge picture) {
    const Format& format = format_of(shape.format);
    const SizeId chroma_size =
        format.chroma_block()[0] == 1
            ? picture.size
            : add_size(size_of_plane({.block = format.chroma_block()}, shape.size));
    const SizeId paired_size = add_size(size_of_plane({.block = {2, 1}}, shape.size));
    Stage stage = {.kind = StageKind::FromYuv,
                   .size = picture.size,
                   .detail = picture.origin,
                   .yuv = {.tags = shape.yuv.or_else(YuvTags::usual_for(shape.size)),
                           .has_fields = has_fields(format, shape.size, tags)}};
    for (uint32_t i = 0; i < format.plane_count; ++i) {
        const bool is_fine = format.planes[i].block[0] == 1;
        Edge plane = stored_samples(format.planes[i].code, is_fine ? picture.size : chroma_size);
        plane.origin = picture.origin;
        plane.plane = i;
        plane.paired_size = is_fine ? paired_size : none;
        stage.inputs.push_back(add_edge(plane));
    }
    picture.sample = format.sample_bytes == 1 ? PXW_U8 : PXW_U16;
    picture.exact = false;
    return add_stage(std::move(stage), std::array{picture})[0];
}

void PipelineBuilder::add_yuv_output(EdgeId id, const FrameShape& wanted) {
    const Format& format = format_of(wanted.format);
    const Size size = size_of(id);
    YuvPart part = {.tags = wanted.yuv.or_else(natural_yuv_tags(edge(id), size, inputs_)),
                    .has_fields = has_fields(format, size, result_.tags[edge(id).tags])};
    if (add_repacked(id, format, part)) {
        return;
    }
    const auto [across, down] = format.chroma_block();
    part.has_whole_blocks = size.width % across == 0 && size.height % down == 0 && !part.has_fields;
    const Stage* decoder = decoder_behind(pipeline(), id, maps_each_color);
    part.is_smooth = decoder != nullptr && is_cosited(decoder->yuv.tags.siting, 0) &&
                     format_of(inputs_[decoder->detail].format).chroma_block()[0] == 2;

    const auto is_alike = [&](const Stage* source) {
        return source != nullptr && inputs_[source->detail].format == format.code &&
               source->yuv.tags == part.tags && !source->yuv.has_fields && !part.has_fields;
    };
    std::vector<EdgeId> inputs = {id};
    if (is_alike(decoder_behind(pipeline(), id, only_moves_pixels))) {
        std::map<EdgeId, EdgeId> copies;
        inputs = {add_lossless_copy(id, copies)};
        part.is_lossless = true;
    } else if (const Stage* base = decoder_behind(pipeline(), id, draws_in_place);
               decoder == nullptr && is_alike(base) && !format.is_packed_yuv()) {
        inputs.push_back(base->outputs[0]);
        inputs.insert(inputs.end(), base->inputs.begin(), base->inputs.end());
    }

    // One stage makes whole blocks if it can. If not, luma and alpha have a stage of their own.
    const bool is_one_stage =
        across == 1 || (part.has_whole_blocks && assumptions_.writes_row_pairs);
    const SizeId coarse_size =
        across == 1 ? edge(id).size : add_size(size_of_plane({.block = {across, down}}, size));
    for (const bool is_coarse : {false, true}) {
        Stage stage = {.kind = StageKind::ToYuv,
                       .inputs = inputs,
                       .size = is_coarse ? coarse_size : edge(id).size,
                       .detail = static_cast<uint32_t>(result_.outputs.size()),
                       .yuv = part};
        std::vector<Edge> planes;
        for (uint32_t i = 0; i < format.plane_count; ++i) {
            const PlaneFormat& plane = format.planes[i];
            const bool is_fine = plane.block[0] < across;
            if (is_coarse == (is_one_stage || !is_fine)) {
                const pxw_format of_block = PXW_RGBA | (plane.code & PXW_SAMPLE_MASK);
                planes.push_back(
                    stored_samples(is_coarse && is_fine ? of_block : plane.code, stage.size));
                stage.yuv.planes.push_back(i);
            }
        }
        if (!planes.empty()) {
            const std::vector<EdgeId> made = add_stage(stage, planes);
            for (size_t i = 0; i < made.size(); ++i) {
                add_plane_output(made[i], stage.yuv.planes[i]);
            }
        }
    }
}

bool PipelineBuilder::add_repacked(EdgeId id, const Format& format, const YuvPart& wanted) {
    const YuvTags& tags = wanted.tags;
    const Stage* found = decoder_behind(pipeline(), id, only_copies);
    if (found == nullptr || found->yuv.has_fields != wanted.has_fields) {
        return false;
    }
    const std::vector<EdgeId> planes = found->inputs;
    const YuvTags source_tags = found->yuv.tags;
    const Format& source = format_of(inputs_[found->detail].format);
    const bool is_same = source.code == format.code && source_tags.range == tags.range;
    if (source_tags.matrix != tags.matrix || source.chroma_block() != format.chroma_block() ||
        (source_tags.siting != tags.siting && format.chroma_block()[0] == 2) ||
        format.channel_count > source.channel_count ||
        (!is_same && (source.is_packed_yuv() || format.is_packed_yuv()))) {
        return false;
    }
    for (uint32_t i = 0; i < format.plane_count; ++i) {
        if (is_same) {
            add_plane_output(planes[i], i);
            continue;
        }
        Stage stage = {.kind = StageKind::Repack,
                       .detail = static_cast<uint32_t>(result_.outputs.size()),
                       .yuv = {.tags = tags, .source_tags = source_tags, .planes = {i}}};
        for (const uint32_t component : components_in(format, i)) {
            stage.inputs.push_back(planes[source.places[component].plane]);
        }
        stage.size = edge(stage.inputs[0]).size;
        const Edge samples = stored_samples(format.planes[i].code, stage.size);
        add_plane_output(add_stage(std::move(stage), std::array{samples})[0], i);
    }
    return true;
}

EdgeId PipelineBuilder::add_lossless_copy(EdgeId id, std::map<EdgeId, EdgeId>& copies) {
    if (const auto known = copies.find(id); known != copies.end()) {
        return known->second;
    }
    Stage stage = pipeline().stages[edge(id).stage];
    stage.outputs.clear();
    if (stage.kind == StageKind::FromYuv) {
        stage.yuv.is_lossless = true;
    } else {
        for (EdgeId& input : stage.inputs) {
            input = add_lossless_copy(input, copies);
        }
    }
    stage.detail = stage.kind == StageKind::Mix ? none : stage.detail;
    Edge picture = edge(id);
    picture.bounded = false;
    const uint32_t node = stage.node;
    copies[id] = add_stage(std::move(stage), std::array{picture})[0];
    result_.pipeline.stages.back().node = node;
    return copies[id];
}

void PipelineBuilder::add_plane_output(EdgeId id, uint32_t plane) {
    add_stage({.kind = StageKind::Output,
               .inputs = {id},
               .size = edge(id).size,
               .detail = static_cast<uint32_t>(result_.outputs.size()),
               .yuv = {.planes = {plane}}},
              {});
}

} // namespace pxw::plan
