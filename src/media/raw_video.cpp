#include "raw_video.h"

#include "locations.h"
#include "planes.h"
#include "y4m.h"

#include <cmath>

namespace pxw::media {
namespace {

constexpr std::string_view y4m_frame_line = "FRAME\n";

template <typename Sample> void fill_plane(const PlaneRows& plane, Sample sample) {
    for (size_t y = 0; y < plane.count; ++y) {
        for (size_t x = 0; x < plane.row_bytes; x += sizeof sample) {
            std::memcpy(plane.row(y) + x, &sample, sizeof sample);
        }
    }
}

class RawSource final : public Source {
public:
    RawSource(const SourceSettings& settings, ByteInput& input, bool is_y4m)
        : settings_(settings), input_(input), is_y4m_(is_y4m) {
        const pxw_source_desc& desc = settings.desc;
        if (!settings.options.empty()) {
            fail(PXW_ERROR_PARAMETER, "raw frames and Y4M take no option '{}'",
                 settings.options[0].first);
        }
        header_ = is_y4m ? parse_y4m_header(read_line()) : described_header();
        if (!is_known(header_.frame_rate)) {
            header_.frame_rate = default_frame_rate;
        }
        check_size(header_.frame.width, header_.frame.height, desc.max_pixels);
        frame_bytes_ = frame_bytes(header_.frame);
        stored_planes_ = planes_of(header_.frame).size();
        // Grey has no limited range in the engine, so it gets neutral chroma.
        if (pxw_frame& frame = header_.frame;
            (frame.format & PXW_CHANNELS_MASK) == PXW_GRAY &&
            (desc.range != 0 ? desc.range : frame.range) == PXW_RANGE_LIMITED &&
            (frame.format & PXW_SAMPLE_MASK) <= PXW_U16) {
            frame.format = PXW_YUV420 | (frame.format & PXW_SAMPLE_MASK);
        }
        first_ = frames_before(desc.start);
        // A start between two frames needs a finer time base.
        const auto [frames, seconds] = header_.frame_rate;
        const int64_t fine_ticks = std::min<int64_t>(1000, INT32_MAX / std::max(frames, seconds));
        lead_ = std::llround(
            (static_cast<double>(first_) - desc.start * to_double(header_.frame_rate)) *
            static_cast<double>(fine_ticks));
        ticks_per_frame_ = lead_ != 0 ? fine_ticks : 1;
        end_ = desc.duration > 0 ? frames_before(desc.start + desc.duration) : INT64_MAX;
        if (const std::optional<uint64_t> size = input.bytes_left()) {
            if (!is_y4m && *size % frame_bytes_ != 0 && !skips_damage()) {
                fail(PXW_ERROR_FILE,
                     "its {} bytes are not a whole number of {}x{} {} frames, which have {} each",
                     *size, desc.width, desc.height,
                     pixweld::describe_format(header_.frame.format).name, frame_bytes_);
            }
            expected_end_ = std::min<int64_t>(
                end_, *size / (frame_bytes_ + (is_y4m ? y4m_frame_line.size() : 0)));
        }
    }

    [[nodiscard]] pxw_source_info info() const override {
        pxw_source_info info = PXW_INIT(pxw_source_info);
        info.container = is_y4m_ ? "y4m" : "raw";
        info.frame_rate = header_.frame_rate;
        info.time_base = in_seconds(1);
        info.duration = expected_end_ > first_
                            ? static_cast<double>(expected_end_) / to_double(header_.frame_rate) -
                                  settings_.desc.start
                            : settings_.desc.duration;
        return info;
    }

    void run(Receiver& receiver) override {
        for (int64_t number = 0; number < end_ && input_.bytes_left() != 0U; ++number) {
            if (is_y4m_ && !read_frame_line(number)) {
                return;
            }
            pxw_frame frame = header_.frame;
            const bool is_wanted = number >= first_;
            if (is_wanted) {
                receiver.give_planes(frame);
            }
            const size_t got = is_wanted ? read_planes(frame) : input_.skip(frame_bytes_);
            if (got != frame_bytes_) {
                if (got != 0 || is_y4m_) {
                    on_damage(fmt::format("it ends in frame {}, after {} of its {} bytes", number,
                                          got, frame_bytes_));
                }
                return;
            }
            if (is_wanted) {
                frame.time = time_of(number);
                receiver.take(frame, inverse(header_.frame_rate));
            }
        }
    }

private:
    [[nodiscard]] Y4mHeader described_header() const {
        const pxw_source_desc& desc = settings_.desc;
        const pxw_format format =
            desc.format != 0 ? desc.format : format_in_name(settings_.location);
        if (desc.width == 0 || format == 0) {
            fail(PXW_ERROR_ARGUMENT, "raw frames need a size and a format");
        }
        return {pixweld::Frame(desc.width, desc.height, format), desc.frame_rate};
    }

    [[nodiscard]] int64_t frames_before(double seconds) const {
        constexpr double rounding_slack = 1e-6;
        return std::llround(std::ceil(seconds * to_double(header_.frame_rate) - rounding_slack));
    }

    [[nodiscard]] pxw_fraction in_seconds(int64_t ticks) const {
        return {ticks * header_.frame_rate.denominator,
                ticks_per_frame_ * header_.frame_rate.numerator};
    }

    [[nodiscard]] pxw_fraction time_of(int64_t number) const {
        return in_seconds((number - first_) * ticks_per_frame_ + lead_);
    }

    [[nodiscard]] bool skips_damage() const {
        return (settings_.desc.flags & PXW_SOURCE_SKIP_DAMAGE) != 0;
    }

    void on_damage(const std::string& what) const {
        if (settings_.should_stop()) {
            return;
        }
        if (!skips_damage()) {
            fail(PXW_ERROR_FILE, "{}", what);
        }
        settings_.warn(what);
    }

    std::string read_line() {
        constexpr size_t longest_line = 1024;
        std::string line;
        for (uint8_t byte = 0; input_.read({&byte, 1}) == 1 && byte != '\n';) {
            line += static_cast<char>(byte);
            if (line.size() > longest_line) {
                return "?";
            }
        }
        return line;
    }

    bool read_frame_line(int64_t number) {
        const std::string line = read_line();
        if (line == "FRAME" || line.starts_with("FRAME ")) {
            return true;
        }
        if (uint8_t byte = 0; !line.empty() || input_.read({&byte, 1}) != 0) {
            on_damage(fmt::format("it is damaged: frame {} does not start with FRAME", number));
        }
        return false;
    }

    size_t read_planes(const pxw_frame& frame) {
        size_t got = 0;
        const std::vector<PlaneRows> planes = planes_of(frame);
        for (const PlaneRows& plane : std::span(planes).subspan(stored_planes_)) {
            frame.format == PXW_I420 ? fill_plane(plane, uint8_t{0x80})
                                     : fill_plane(plane, uint16_t{0x8000});
        }
        for (const PlaneRows& plane : std::span(planes).first(stored_planes_)) {
            if (plane.is_unpadded()) {
                got += input_.read({plane.top, plane.byte_count()});
                continue;
            }
            unpadded_.resize(plane.byte_count());
            got += input_.read(unpadded_);
            for (size_t y = 0; y < plane.count; ++y) {
                std::memcpy(plane.row(y), &unpadded_[y * plane.row_bytes], plane.row_bytes);
            }
        }
        return got;
    }

    const SourceSettings& settings_;
    ByteInput& input_;
    bool is_y4m_;
    Y4mHeader header_;
    size_t frame_bytes_;
    size_t stored_planes_;
    int64_t first_;
    int64_t lead_; ///< The ticks from the start to the first frame.
    int64_t ticks_per_frame_;
    int64_t end_;
    int64_t expected_end_ = 0;
    Bytes unpadded_;
};

class RawSink final : public Sink {
public:
    RawSink(const SinkSettings& settings, ByteOutput& output, bool is_y4m)
        : settings_(settings), output_(output), is_y4m_(is_y4m) {
        const pxw_sink_desc& desc = settings.desc;
        if (!settings.codec.empty() || !settings.options.empty() || desc.bit_rate != 0) {
            fail(PXW_ERROR_PARAMETER, "raw frames and Y4M take no codec, bit rate or options");
        }
        if (is_y4m && desc.format != 0 && nearest_y4m_format(desc.format) != desc.format) {
            fail(PXW_ERROR_UNSUPPORTED, "Y4M cannot hold {}; the nearest is {}",
                 pixweld::describe_format(desc.format).name,
                 pixweld::describe_format(nearest_y4m_format(desc.format)).name);
        }
        // The names of RGB and grey say nothing of the depth.
        const pxw_format named = is_y4m ? 0 : format_in_name(settings.location);
        if (named != 0 && desc.format != 0 &&
            ((named ^ desc.format) & (is_yuv(named) ? ~0U : pxw_format{PXW_CHANNELS_MASK})) != 0) {
            fail(PXW_ERROR_PARAMETER, "its name says {}, not {}; a .raw file takes any format",
                 extension_of(settings.location), pixweld::describe_format(desc.format).name);
        }
    }

    void choose_format(pxw_frame& frame) override {
        if (settings_.desc.format != 0) {
            frame.format = settings_.desc.format;
        } else if (is_y4m_) {
            frame.format = nearest_y4m_format(frame.format);
        } else if (const pxw_format named = format_in_name(settings_.location); named != 0) {
            frame.format = named;
        } else if (extension_of(settings_.location) == "yuv" && !is_yuv(frame.format) &&
                   (frame.format & PXW_CHANNELS_MASK) != PXW_GRAY) {
            fail(PXW_ERROR_PARAMETER,
                 "the frames are {}; ask for an output format, such as yuv420p, or name it .raw",
                 pixweld::describe_format(frame.format).name);
        }
        if (is_y4m_ && frame.format != PXW_I420) {
            frame.chroma_siting = PXW_SITING_LEFT; // The header can name no other.
        }
    }

    void start(const pxw_frame& frame) override {
        if (!is_y4m_) {
            return;
        }
        pixweld::Frame untagged(frame.width, frame.height, frame.format);
        pixweld::settle_tags(untagged);
        if (frame.matrix != untagged.matrix) {
            settings_.warn(
                "Y4M has no tag for the matrix, and readers will guess another from the size");
        }
        write_text(print_y4m_header({frame, settings_.desc.frame_rate}));
    }

    void write(const pxw_frame& frame, pxw_fraction) override {
        if (is_y4m_) {
            check_pace(frame.time);
            write_text(y4m_frame_line);
        }
        for (const PlaneRows& plane : planes_of(frame)) {
            if (plane.is_unpadded()) {
                output_.write({plane.top, plane.byte_count()});
                continue;
            }
            unpadded_.resize(plane.byte_count());
            for (size_t y = 0; y < plane.count; ++y) {
                std::memcpy(&unpadded_[y * plane.row_bytes], plane.row(y), plane.row_bytes);
            }
            output_.write(unpadded_);
        }
    }

    void finish() override {}

private:
    void check_pace(pxw_fraction time) {
        const auto number = static_cast<double>(frame_count_++);
        if (!is_known(time) || has_strayed_) {
            return;
        }
        const double lead = to_double(time) * to_double(settings_.desc.frame_rate) - number;
        first_lead_ = first_lead_.value_or(lead);
        has_strayed_ = std::abs(lead - *first_lead_) > 1.5;
        if (has_strayed_) {
            settings_.warn("the frame rate varies, and Y4M holds no times; ask for a constant rate "
                           "to keep the pace");
        }
    }

    void write_text(std::string_view text) {
        output_.write({reinterpret_cast<const uint8_t*>(text.data()), text.size()});
    }

    const SinkSettings& settings_;
    ByteOutput& output_;
    bool is_y4m_;
    int64_t frame_count_ = 0;
    std::optional<double> first_lead_; ///< In frames, of a time over its place in the file.
    bool has_strayed_ = false;
    Bytes unpadded_;
};

} // namespace

std::unique_ptr<Source> open_raw_source(const SourceSettings& settings, ByteInput& input,
                                        bool is_y4m) {
    return std::make_unique<RawSource>(settings, input, is_y4m);
}

std::unique_ptr<Sink> open_raw_sink(const SinkSettings& settings, ByteOutput& output, bool is_y4m) {
    return std::make_unique<RawSink>(settings, output, is_y4m);
}

} // namespace pxw::media
