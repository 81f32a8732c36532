#include "plan/yuv_code.h"

#include <algorithm>
#include <map>

namespace pxw::plan {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;

enum Component : uint8_t { Luma, BlueChroma, RedChroma, Opacity };

/// The shares of red, green and blue in luma.
std::array<double, 3> luma_weights(pxw_matrix matrix) {
    const auto [red, blue] = matrix == PXW_MATRIX_BT601   ? std::pair(0.299, 0.114)
                             : matrix == PXW_MATRIX_BT709 ? std::pair(0.2126, 0.0722)
                                                          : std::pair(0.2627, 0.0593);
    return {red, 1 - red - blue, blue};
}

Value scaled(ir::Builder& b, Value value, double factor) {
    return b.mul(value, b.f32(static_cast<float>(factor)));
}

/// In an interlaced picture, chroma lies this far from the first to the second of its two rows of
/// the field, as in MPEG-2.
Value place_in_field(ir::Builder& b, Value field) {
    return b.select(b.op(Op::Eq, field, b.i32(0)), b.f32(0.25F), b.f32(0.75F));
}

/// `row` if it is inside the picture, and else `otherwise`. Clamping could change the field.
Value row_or(ir::Builder& b, Value row, SizeId size, Value otherwise) {
    const Value height = b.block_word(Type::U32, size + 1);
    return b.select(b.op(Op::Lt, b.bitcast(Type::U32, row), height), row, otherwise);
}

/// How a component's values become whole codes, and how those are stored (BT.2100, table 9).
class Coding {
public:
    Coding(const Format& format, pxw_range range, uint32_t component)
        : highest_((1U << format.bits) - 1), span_(highest_),
          step_(format.sample == PXW_U10_HIGH ? 64 : 1),
          stored_one_(format.sample_bytes == 1 ? 255 : 65535) {
        const uint32_t extra_bits = format.bits - 8;
        const bool is_chroma = component == BlueChroma || component == RedChroma;
        zero_ = is_chroma ? 128U << extra_bits : 0;
        if (range == PXW_RANGE_LIMITED && component != Opacity) {
            zero_ = is_chroma ? zero_ : 16U << extra_bits;
            span_ = (is_chroma ? 224U : 219U) << extra_bits;
        }
    }

    /// The value is this, times gain().
    Value from_zero(ir::Builder& b, Value sample) const {
        // Rounded as unpacking rounds it, so that a grey has no chroma at all.
        return b.sub(sample, b.f32(static_cast<float>(zero_ * step_) *
                                   (1.0F / static_cast<float>(stored_one_))));
    }
    [[nodiscard]] double gain() const { return 1.0 * stored_one_ / step_ / span_; }
    Value value_of(ir::Builder& b, Value sample) const {
        return scaled(b, from_zero(b, sample), gain());
    }

    /// The sample of `value` times `factor`.
    Value sample_of(ir::Builder& b, Value value, double factor = 1) const {
        const Value share =
            b.op(Op::Saturate, b.add(scaled(b, value, factor * span_ / highest_),
                                     b.f32(static_cast<float>(1.0 * zero_ / highest_))));
        if (highest_ == stored_one_) {
            return share;
        }
        const Value code = b.op(Op::Floor, b.add(scaled(b, share, highest_), b.f32(0.5F)));
        return scaled(b, code, 1.0 * step_ / stored_one_);
    }

private:
    uint32_t highest_;
    uint32_t span_;
    uint32_t step_;
    uint32_t stored_one_;
    uint32_t zero_ = 0;
};

class YuvReader {
public:
    YuvReader(ir::Builder& b, const Pipeline& pipeline, const Stage& stage, StagePictures& pictures)
        : b_(b), format_(format_of(pipeline.input_formats[stage.detail])), stage_(stage),
          pictures_(pictures),
          chroma_size_(pipeline.edges[plane_of(BlueChroma)].size), axes_{chroma_axis(0),
                                                                         chroma_axis(1)} {}

    Pixel read() {
        const auto [red, green, blue] = luma_weights(stage_.yuv.tags.matrix);
        const Value y = coding(Luma).value_of(b_, luma_sample());
        const Value u = coding(BlueChroma).from_zero(b_, chroma_sample(BlueChroma));
        const Value v = coding(RedChroma).from_zero(b_, chroma_sample(RedChroma));
        const double to_red = 2 * (1 - red) * coding(RedChroma).gain();
        const double to_blue = 2 * (1 - blue) * coding(BlueChroma).gain();
        Pixel pixel = {b_.add(y, scaled(b_, v, to_red)),
                       b_.add(b_.add(y, scaled(b_, v, -to_red * red / green)),
                              scaled(b_, u, -to_blue * blue / green)),
                       b_.add(y, scaled(b_, u, to_blue)),
                       format_.has_alpha() ? coding(Opacity).value_of(b_, own(Opacity))
                                           : b_.f32(1)};
        for (Value& channel : pixel) {
            channel = b_.op(Op::Saturate, channel);
        }
        return pixel;
    }

private:
    /// The pixel's block, and the two samples of chroma that it lies between.
    struct Axis {
        Value block;
        Value side;
        Value first;
        Value second;
        Value weight; ///< Of the second.
    };

    Axis chroma_axis(uint32_t axis) {
        const Value whole = pictures_.coordinate(axis);
        if (format_.chroma_block()[axis] == 1) {
            return {whole, ir::no_value, whole, whole, ir::no_value};
        }
        if (axis == 1 && stage_.yuv.has_fields) {
            return rows_of_field(whole);
        }
        const Halved place = pictures_.place_in_block(axis);
        const bool is_known = place.side != ir::no_value;
        const Value side = is_known ? place.side : b_.op(Op::And, whole, b_.i32(1));
        const auto block_at = [&](int32_t offset) {
            const Value half =
                b_.op(Op::Shr, b_.add(is_known ? side : whole, b_.i32(offset)), b_.i32(1));
            return is_known ? b_.add(place.index, half) : half;
        };
        if (is_cosited(stage_.yuv.tags.siting, axis)) {
            return {block_at(0), side, block_at(0), block_at(1), b_.f32(0.5F)};
        }
        const Value weight =
            b_.select(b_.op(Op::Eq, side, b_.i32(0)), b_.f32(0.75F), b_.f32(0.25F));
        return {block_at(0), side, block_at(-1), block_at(1), weight};
    }

    Axis rows_of_field(Value y) {
        const Value field = b_.op(Op::And, y, b_.i32(1));
        const Value side = b_.op(Op::And, b_.op(Op::Shr, y, b_.i32(1)), b_.i32(1));
        const Value own_row = b_.add(b_.mul(b_.op(Op::Shr, y, b_.i32(2)), b_.i32(2)), field);
        const Value nearest = row_or(b_, own_row, chroma_size_, b_.sub(own_row, b_.i32(2)));
        const Value other = b_.add(own_row, b_.sub(b_.mul(side, b_.i32(4)), b_.i32(2)));
        const Value distance =
            b_.op(Op::Abs, b_.sub(b_.convert(Type::F32, side), place_in_field(b_, field)));
        return {nearest, side, nearest, row_or(b_, other, chroma_size_, nearest),
                scaled(b_, distance, 0.5)};
    }

    [[nodiscard]] Coding coding(Component component) const {
        return {format_, stage_.yuv.tags.range, component};
    }
    [[nodiscard]] EdgeId plane_of(Component component) const {
        return stage_.inputs[format_.places[component].plane];
    }
    Value own(Component component) { return pictures_.own(plane_of(component))[0]; }

    Value luma_sample() {
        if (!format_.is_packed_yuv()) {
            return own(Luma);
        }
        const Pixel pair = pictures_.fetch(plane_of(Luma), axes_[0].block, axes_[1].block);
        const uint32_t first = format_.places[Luma].channel;
        return b_.select(b_.op(Op::Eq, axes_[0].side, b_.i32(0)), pair[first], pair[first + 2]);
    }

    template <typename At> Value along(const Axis& axis, const At& at) {
        const Value first = at(axis.first);
        return axis.second == axis.first ? first : b_.mix(first, at(axis.second), axis.weight);
    }

    Value chroma_sample(Component component) {
        if (format_.chroma_block()[0] == 1) {
            return own(component);
        }
        return along(axes_[0], [&](Value x) {
            return along(axes_[1], [&](Value y) {
                return pictures_.fetch(plane_of(component), x,
                                       y)[format_.places[component].channel];
            });
        });
    }

    ir::Builder& b_;
    const Format& format_;
    const Stage& stage_;
    StagePictures& pictures_;
    SizeId chroma_size_;
    std::array<Axis, 2> axes_;
};

class YuvWriter {
public:
    YuvWriter(ir::Builder& b, const Pipeline& pipeline, const Stage& stage, StagePictures& pictures)
        : b_(b), format_(format_of(pipeline.output_formats[stage.detail])), stage_(stage),
          source_(pipeline.edges[stage.inputs[0]]), pictures_(pictures),
          weights_(luma_weights(stage.yuv.tags.matrix)) {
        for (const uint32_t plane : stage.yuv.planes) {
            block_ = std::max(block_, format_.planes[plane].block);
        }
    }

    Pixel plane(uint32_t index) {
        Pixel samples = {b_.f32(0), b_.f32(0), b_.f32(0), b_.f32(0)};
        for (uint32_t component = 0; component < format_.channel_count; ++component) {
            const auto [plane, channel] = format_.places[component];
            if (plane != index) {
                continue;
            }
            const Coding coding(format_, stage_.yuv.tags.range, component);
            if (component == BlueChroma || component == RedChroma) {
                const size_t primary = component == BlueChroma ? 2 : 0;
                const Pixel mean = block_mean();
                samples[channel] = coding.sample_of(b_, b_.sub(mean[primary], luma_of(mean)),
                                                    0.5 / (1 - weights_[primary]));
                continue;
            }
            for (uint32_t i = 0; i < block_[0] * block_[1]; ++i) {
                const Pixel pixel =
                    at(static_cast<int>(i % block_[0]), static_cast<int>(i / block_[0]));
                samples[format_.is_packed_yuv() ? channel + 2 * i : i] =
                    coding.sample_of(b_, component == Luma ? luma_of(pixel) : pixel[3]);
            }
        }
        return samples;
    }

private:
    using Taps = std::vector<std::pair<int, Value>>;

    Value luma_of(const Pixel& pixel) {
        const Value red = scaled(b_, pixel[0], weights_[0]);
        const Value red_and_green = b_.add(red, scaled(b_, pixel[1], weights_[1]));
        return b_.add(red_and_green, scaled(b_, pixel[2], weights_[2]));
    }

    Taps taps_along(uint32_t axis) {
        if (axis == 1 && stage_.yuv.has_fields) {
            const Value second =
                place_in_field(b_, b_.op(Op::And, pictures_.coordinate(1), b_.i32(1)));
            return {{0, b_.sub(b_.f32(1), second)}, {1, second}};
        }
        if (block_[axis] == 2 && !is_cosited(stage_.yuv.tags.siting, axis)) {
            return {{0, b_.f32(0.5F)}, {1, b_.f32(0.5F)}};
        }
        if (block_[axis] == 1 || (axis == 0 && stage_.yuv.is_smooth)) {
            return {{0, b_.f32(1)}};
        }
        return {{0, b_.f32(0.5F)}, {-1, b_.f32(0.25F)}, {1, b_.f32(0.25F)}};
    }

    Pixel block_mean() {
        std::vector<Pixel> pixels;
        std::vector<Value> weights;
        for (const auto& [down, row_weight] : taps_along(1)) {
            for (const auto& [across, weight] : taps_along(0)) {
                pixels.push_back(at(across, down));
                weights.push_back(b_.mul(weight, row_weight));
            }
        }
        return weighted_mean(b_, pixels, std::span(weights).subspan(1),
                             format_.has_alpha() && source_.alpha == PXW_ALPHA_STRAIGHT);
    }

    /// Counted from the block's first pixel.
    Pixel at(int across, int down) {
        if (const auto known = known_.find({across, down}); known != known_.end()) {
            return known->second;
        }
        Pixel pixel = block_[0] == 1 ? pictures_.own(stage_.inputs[0]) : fetch({across, down});
        for (Value& channel : pixel) {
            channel = source_.bounded ? channel : b_.op(Op::Saturate, channel);
        }
        return known_[{across, down}] = pixel;
    }

    Pixel fetch(std::array<int, 2> offset) {
        std::array<Halved, 2> place = {};
        for (uint32_t axis = 0; axis < 2; ++axis) {
            place[axis] = {pictures_.coordinate(axis),
                           block_[axis] == 2 ? b_.i32(offset[axis]) : ir::no_value};
        }
        if (!stage_.yuv.has_whole_blocks) {
            const Value x = place[0].whole(b_);
            return pictures_.fetch(stage_.inputs[0], x,
                                   stage_.yuv.has_fields ? row_of_field(offset[1])
                                                         : place[1].whole(b_));
        }
        for (uint32_t axis = 0; axis < 2; ++axis) {
            if (offset[axis] < 0) {
                place[axis] = {b_.op(Op::Max, b_.sub(place[axis].index, b_.i32(1)), b_.i32(0)),
                               b_.i32(1)};
            }
        }
        return at_edge_or(pictures_.fetch_in_block(stage_.inputs[0], place), offset);
    }

    Value row_of_field(int which) {
        const Value y = pictures_.coordinate(1);
        const Value first = b_.sub(b_.mul(y, b_.i32(2)), b_.op(Op::And, y, b_.i32(1)));
        return which == 0 ? first : row_or(b_, b_.add(first, b_.i32(2)), source_.size, first);
    }

    /// Before the first block there is none, and the edge's pixel stands in.
    Pixel at_edge_or(Pixel pixel, std::array<int, 2> offset) {
        for (uint32_t axis = 0; axis < 2; ++axis) {
            if (offset[axis] < 0) {
                const Pixel edge = axis == 0 ? at(0, offset[1]) : at(offset[0], 0);
                const Value is_first = b_.op(Op::Eq, pictures_.coordinate(axis), b_.i32(0));
                for (size_t i = 0; i < pixel.size(); ++i) {
                    pixel[i] = b_.select(is_first, edge[i], pixel[i]);
                }
            }
        }
        return pixel;
    }

    ir::Builder& b_;
    const Format& format_;
    const Stage& stage_;
    const Edge& source_;
    StagePictures& pictures_;
    std::array<double, 3> weights_;
    std::array<uint32_t, 2> block_ = {1, 1};
    std::map<std::pair<int, int>, Pixel> known_;
};

} // namespace

bool is_cosited(pxw_siting siting, uint32_t axis) {
    return siting == PXW_SITING_TOP_LEFT || (siting == PXW_SITING_LEFT && axis == 0);
}

std::vector<uint32_t> components_in(const Format& format, uint32_t plane) {
    std::vector<uint32_t> components(format_of(format.planes[plane].code).channel_count);
    for (uint32_t component = 0; component < format.channel_count; ++component) {
        if (format.places[component].plane == plane) {
            components[format.places[component].channel] = component;
        }
    }
    return components;
}

Pixel emit_from_yuv(ir::Builder& b, const Pipeline& pipeline, const Stage& stage,
                    StagePictures& pictures) {
    return YuvReader(b, pipeline, stage, pictures).read();
}

std::vector<Pixel> emit_to_yuv(ir::Builder& b, const Pipeline& pipeline, const Stage& stage,
                               StagePictures& pictures) {
    YuvWriter writer(b, pipeline, stage, pictures);
    std::vector<Pixel> planes;
    for (size_t i = 0; i < stage.outputs.size(); ++i) {
        Pixel& samples = planes.emplace_back(writer.plane(stage.yuv.planes[i]));
        if (pipeline.edges[stage.outputs[i]].is_gray()) {
            samples.fill(samples[0]);
        }
    }
    return planes;
}

Pixel emit_repack(ir::Builder& b, const Pipeline& pipeline, const Stage& stage,
                  StagePictures& pictures) {
    const Format& from = format_of(pipeline.input_formats[pipeline.edges[stage.inputs[0]].origin]);
    const Format& to = format_of(pipeline.output_formats[stage.detail]);
    const std::vector<uint32_t> components = components_in(to, stage.yuv.planes[0]);
    Pixel samples = {};
    for (size_t i = 0; i < samples.size(); ++i) {
        const size_t channel = std::min(i, components.size() - 1);
        const uint32_t component = components[channel];
        const Coding source(from, stage.yuv.source_tags.range, component);
        const Value sample = pictures.own(stage.inputs[channel])[from.places[component].channel];
        samples[i] = Coding(to, stage.yuv.tags.range, component)
                         .sample_of(b, source.from_zero(b, sample), source.gain());
    }
    return samples;
}

} // namespace pxw::plan
