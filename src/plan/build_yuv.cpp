#include "plan/build_yuv.h"

#include "plan/yuv_code.h"
#include "plan/yuv_paths.h"

namespace pxw::plan {
namespace {

/// Samples as a plane holds them. `format` is the plane's own.
Edge plane_samples(pxw_format format, SizeId size) {
    const pxw_format order = format & PXW_CHANNELS_MASK;
    return {.size = size,
            .sample = format & PXW_SAMPLE_MASK,
            .layout = order == PXW_RGBA ? 0 : order,
            .alpha = PXW_ALPHA_RAW};
}

} // namespace

bool has_fields(const Format& format, Size size, const Tags& tags) {
    return (tags.fields == PXW_FIELDS_TOP_FIRST || tags.fields == PXW_FIELDS_BOTTOM_FIRST) &&
           format.chroma_block()[1] == 2 && size.height > 2;
}

YuvTags natural_yuv_tags(const Edge& picture, Size size, std::span<const FrameShape> inputs) {
    if (picture.origin == none || !format_of(inputs[picture.origin].format).is_yuv) {
        return YuvTags::usual_for(size);
    }
    const FrameShape& input = inputs[picture.origin];
    YuvTags tags = input.yuv.or_else(YuvTags::usual_for(input.size));
    // What was brought into BT.709's gamut, as by tone mapping, is for players of ordinary video.
    if (tags.matrix == PXW_MATRIX_BT2020 && picture.primaries == PXW_PRIMARIES_BT709 &&
        input.primaries != PXW_PRIMARIES_BT709) {
        tags.matrix = PXW_MATRIX_BT709;
        tags.siting = PXW_SITING_LEFT;
    }
    return tags;
}

EdgeId PipelineBuilder::add_yuv_input(const FrameShape& shape, const Tags& tags, Edge picture) {
    const Format& format = format_of(shape.format);
    const SizeId chroma_size = add_chroma_size(format, picture.size);
    const SizeId paired_size = add_size(size_of_plane({.block = {2, 1}}, shape.size));
    Stage stage = {.kind = StageKind::FromYuv,
                   .size = picture.size,
                   .yuv = {.format = format.code,
                           .tags = shape.yuv.or_else(YuvTags::usual_for(shape.size)),
                           .has_fields = has_fields(format, shape.size, tags)}};
    for (uint32_t i = 0; i < format.plane_count; ++i) {
        const bool is_fine = format.planes[i].block[0] == 1;
        Edge plane = plane_samples(format.planes[i].code, is_fine ? picture.size : chroma_size);
        plane.exact = true;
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
    const YuvPart part = {
        .format = format.code,
        .tags = wanted.yuv.or_else(natural_yuv_tags(edge(id), size_of(id), inputs_)),
        .has_fields = has_fields(format, size_of(id), result_.tags[edge(id).tags])};
    std::vector<EdgeId> planes = add_repacked(id, part);
    if (planes.empty()) {
        planes = CodeKeeper(*this, part).add_planes(id);
    }
    if (planes.empty()) {
        const Stage* decoder = decoder_behind(pipeline(), id, maps_each_color);
        YuvPart through_rgb = part;
        through_rgb.is_smooth = decoder != nullptr && is_cosited(decoder->yuv.tags.siting, 0) &&
                                format_of(decoder->yuv.format).chroma_block()[0] == 2;
        planes = add_encoder({id}, through_rgb, true);
    }
    for (uint32_t i = 0; i < planes.size(); ++i) {
        add_stage({.kind = StageKind::Output,
                   .inputs = {planes[i]},
                   .size = edge(planes[i]).size,
                   .detail = static_cast<uint32_t>(result_.outputs.size()),
                   .yuv = {.planes = {i}}},
                  {});
    }
}

SizeId PipelineBuilder::add_chroma_size(const Format& format, SizeId size) {
    return format.chroma_block()[0] == 1 ? size
                                         : add_size(size_of_plane({.block = format.chroma_block()},
                                                                  size_in(result_.values, size)));
}

std::vector<EdgeId> PipelineBuilder::add_encoder(const std::vector<EdgeId>& inputs, YuvPart part,
                                                 bool is_for_output) {
    const Format& format = format_of(part.format);
    const auto [across, down] = format.chroma_block();
    const Size size = size_of(inputs[0]);
    part.has_whole_blocks = size.width % across == 0 && size.height % down == 0 && !part.has_fields;
    // One stage makes whole blocks if it can. If not, luma and alpha have a stage of their own.
    const bool is_one_stage =
        across == 1 || (is_for_output && part.has_whole_blocks && assumptions_.writes_row_pairs);
    const SizeId fine_size = edge(inputs[0]).size;
    const SizeId coarse_size = add_chroma_size(format, fine_size);
    std::vector<EdgeId> planes(format.plane_count);
    for (const bool is_coarse : {false, true}) {
        Stage stage = {.kind = StageKind::ToYuv,
                       .inputs = inputs,
                       .size = is_coarse ? coarse_size : fine_size,
                       .yuv = part};
        std::vector<Edge> outputs;
        for (uint32_t i = 0; i < format.plane_count; ++i) {
            const PlaneFormat& plane = format.planes[i];
            const bool is_fine = plane.block[0] < across;
            if (is_coarse == (is_one_stage || !is_fine)) {
                const pxw_format of_block = PXW_RGBA | (plane.code & PXW_SAMPLE_MASK);
                outputs.push_back(
                    plane_samples(is_coarse && is_fine ? of_block : plane.code, stage.size));
                outputs.back().exact = is_for_output;
                stage.yuv.planes.push_back(i);
            }
        }
        if (!outputs.empty()) {
            const std::vector<EdgeId> made = add_stage(stage, outputs);
            for (size_t i = 0; i < made.size(); ++i) {
                planes[stage.yuv.planes[i]] = made[i];
            }
        }
    }
    return planes;
}

std::vector<EdgeId> PipelineBuilder::add_repacked(EdgeId id, YuvPart wanted) {
    const Stage* found = decoder_behind(pipeline(), id, only_copies);
    if (found == nullptr || found->yuv.has_fields != wanted.has_fields) {
        return {};
    }
    wanted.source_format = found->yuv.format;
    wanted.source_tags = found->yuv.tags;
    const Format& source = format_of(wanted.source_format);
    const Format& format = format_of(wanted.format);
    if (wanted.source_tags.matrix != wanted.tags.matrix ||
        source.chroma_block() != format.chroma_block() ||
        (wanted.source_tags.siting != wanted.tags.siting && format.chroma_block()[0] == 2) ||
        format.channel_count > source.channel_count) {
        return {};
    }
    if (source.code == format.code && wanted.source_tags.range == wanted.tags.range) {
        return found->inputs;
    }
    if (source.is_packed_yuv() || format.is_packed_yuv()) {
        return {};
    }
    return add_repack(found->inputs, wanted);
}

std::vector<EdgeId> PipelineBuilder::add_repack(std::vector<EdgeId> planes, const YuvPart& part) {
    const Format& format = format_of(part.format);
    std::vector<EdgeId> made;
    for (uint32_t i = 0; i < format.plane_count; ++i) {
        Stage stage = {.kind = StageKind::Repack, .yuv = part};
        stage.yuv.planes = {i};
        for (const uint32_t component : components_in(format, i)) {
            stage.inputs.push_back(planes[format_of(part.source_format).places[component].plane]);
        }
        stage.size = edge(stage.inputs[0]).size;
        const Edge samples = plane_samples(format.planes[i].code, stage.size);
        made.push_back(add_stage(std::move(stage), std::array{samples})[0]);
    }
    return made;
}

} // namespace pxw::plan
