#include "support/api.h"

#include <cmath>
#include <cstring>
#include <map>

namespace test {
namespace {

double from_half(uint16_t half) {
    const int exponent = (half >> 10U) & 31;
    const double fraction = (half & 1023U) / 1024.0;
    const double finite =
        exponent == 0 ? std::ldexp(fraction, -14) : std::ldexp(1 + fraction, exponent - 15);
    const double magnitude = exponent < 31 ? finite : fraction == 0 ? HUGE_VAL : NAN;
    return half >= 0x8000 ? -magnitude : magnitude;
}

/// Positive halves rise with their bits, so the nearest can be searched for.
uint16_t to_half(double value) {
    uint16_t bits = 0;
    for (uint16_t bit = 0x4000; bit != 0; bit /= 2) {
        bits |= from_half(bits | bit) <= std::fabs(value) ? bit : 0;
    }
    bits += from_half(bits + 1) - std::fabs(value) < std::fabs(value) - from_half(bits) ? 1 : 0;
    return std::isnan(value) ? 0x7E00 : value < 0 ? bits | 0x8000U : bits;
}

template <typename T> T load(const uint8_t* bytes) {
    T value = {};
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

template <typename T> void store(uint8_t* bytes, T value) {
    std::memcpy(bytes, &value, sizeof value);
}

size_t channel_named(char letter) { return std::string_view("rgba").find(letter); }

} // namespace

Picture::Picture(uint32_t columns, uint32_t rows, pxw_format pixel_format, Padding padding)
    : Frame(columns, rows, pixel_format), info_(pixweld::describe_format(pixel_format)),
      order_(info_.channel_count == 1 ? "r" : std::string(info_.name, info_.channel_count)) {
    for (uint32_t i = 0; i < info_.plane_count && columns > 0; ++i) {
        const ptrdiff_t step = info_.pixel_bytes[i] + padding.pixel;
        const ptrdiff_t stride = step * columns + padding.row;
        const ptrdiff_t last_row = stride * (rows - 1);
        // It ends with its last pixel, so that a sanitizer sees any access past it.
        auto& bytes =
            memory_.emplace_back(last_row + step * (columns - 1) + info_.pixel_bytes[i], filler);
        planes[i] = {bytes.data() + (padding.bottom_up ? last_row : 0),
                     padding.bottom_up ? -stride : stride, step};
    }
}

Picture Picture::flat(uint32_t columns, uint32_t rows, Levels levels) {
    Picture picture(columns, rows);
    for (size_t i = 0; i < picture.memory_[0].size(); ++i) {
        picture.memory_[0][i] = levels[i % 4];
    }
    return picture;
}

Picture Picture::row_of(const std::vector<Levels>& pixels) {
    Picture picture(pixels.size(), 1);
    for (size_t i = 0; i < picture.memory_[0].size(); ++i) {
        picture.memory_[0][i] = pixels[i / 4][i % 4];
    }
    return picture;
}

Picture Picture::like(const pxw_frame& frame) {
    Picture picture(frame.width, frame.height, frame.format);
    picture.alpha = frame.alpha;
    return picture;
}

Picture& Picture::randomize(uint32_t seed) {
    std::mt19937 random(seed);
    const auto level = [&] { return static_cast<double>(random() % 256) / 255; };
    for (uint32_t y = 0; y < height; ++y) {
        for (uint32_t x = 0; x < width; ++x) {
            set(x, y, {level(), level(), level(), level()});
        }
    }
    return *this;
}

uint8_t* Picture::sample(uint32_t x, uint32_t y, size_t position) const {
    const bool planar = info_.plane_count > 1;
    const pxw_plane& plane = planes[planar ? position : 0];
    return static_cast<uint8_t*>(plane.data) + y * plane.row_stride + x * plane.pixel_stride +
           (planar ? 0 : position * info_.sample_bytes);
}

void Picture::set(uint32_t x, uint32_t y, const Color& color) {
    for (size_t i = 0; i < order_.size(); ++i) {
        const double value = color[channel_named(order_[i])];
        switch (format & PXW_SAMPLE_MASK) {
        case PXW_U8: store<uint8_t>(sample(x, y, i), std::lround(value * 255)); break;
        case PXW_U16: store<uint16_t>(sample(x, y, i), std::lround(value * 65535)); break;
        case PXW_F16: store(sample(x, y, i), to_half(value)); break;
        default: store(sample(x, y, i), static_cast<float>(value));
        }
    }
}

Color Picture::at(uint32_t x, uint32_t y) const {
    Color color = {0, 0, 0, 1};
    for (size_t i = 0; i < order_.size(); ++i) {
        double& value = color[channel_named(order_[i])];
        switch (format & PXW_SAMPLE_MASK) {
        case PXW_U8: value = *sample(x, y, i) / 255.0; break;
        case PXW_U16: value = load<uint16_t>(sample(x, y, i)) / 65535.0; break;
        case PXW_F16: value = from_half(load<uint16_t>(sample(x, y, i))); break;
        default: value = load<float>(sample(x, y, i));
        }
    }
    return order_.size() == 1 ? Color{color[0], color[0], color[0], 1} : color;
}

Levels Picture::levels(uint32_t x, uint32_t y) const {
    Levels result = {};
    std::ranges::transform(at(x, y), result.begin(),
                           [](double value) { return std::lround(value * 255); });
    return result;
}

bool Picture::padding_is_untouched() const {
    auto copy = memory_;
    for (size_t i = 0; i < copy.size(); ++i) {
        for (uint32_t y = 0; y < height; ++y) {
            for (uint32_t x = 0; x < width; ++x) {
                std::fill_n(copy[i].begin() + (sample(x, y, i) - memory_[i].data()),
                            info_.pixel_bytes[i], filler);
            }
        }
    }
    return std::ranges::all_of(copy, [](const auto& bytes) {
        return std::ranges::count(bytes, filler) == std::ssize(bytes);
    });
}

double difference(const Picture& a, const Picture& b) {
    if (a.width != b.width || a.height != b.height) {
        return HUGE_VAL;
    }
    double worst = 0;
    for (uint32_t y = 0; y < a.height; ++y) {
        for (uint32_t x = 0; x < a.width; ++x) {
            const Color ours = a.at(x, y);
            const Color theirs = b.at(x, y);
            for (size_t i = 0; i < ours.size(); ++i) {
                const double gap = std::fabs(ours[i] - theirs[i]) * 255;
                worst = std::isnan(gap) ? HUGE_VAL : std::max(worst, gap);
            }
        }
    }
    return std::round(worst * 1e6) / 1e6; // So that one level is not 1.0000000000000002.
}

std::vector<Picture> run_all(pixweld::Graph& graph, const pixweld::Frames& inputs) {
    std::vector<Picture> outputs;
    outputs.reserve(graph.output_count());
    for (uint32_t i = 0; i < graph.output_count(); ++i) {
        outputs.push_back(Picture::like(graph.describe_output(inputs, i)));
    }
    graph.run(inputs, outputs);
    return outputs;
}

Picture run(pixweld::Graph& graph, const pixweld::Frames& inputs) {
    return std::move(run_all(graph, inputs)[0]);
}

Picture run(const pixweld::Context& context, const std::string& text,
            const pixweld::Frames& inputs) {
    pixweld::Graph graph(context, text, PXW_GRAPH_NO_SPARE_KERNELS);
    return run(graph, inputs);
}

pxw_context_desc strict_desc(const char* backend) {
    pxw_context_desc desc = PXW_INIT(pxw_context_desc);
    desc.backend = backend;
    desc.flags =
        PXW_CONTEXT_NO_DISK_CACHE | (platform_lacks("validation") ? 0 : PXW_CONTEXT_VALIDATE);
    desc.log = [](pxw_log_level /*level*/, const char* message, void* /*user*/) {
        ADD_FAILURE() << "logged: " << message;
    };
    return desc;
}

pxw_context_desc quiet_desc(const char* backend) {
    pxw_context_desc desc = strict_desc(backend);
    desc.log = [](pxw_log_level /*level*/, const char* /*message*/, void* /*user*/) {};
    return desc;
}

pixweld::Graph graph_in_tiles(const pixweld::Context& context, const std::string& text,
                              uint32_t tile_side, uint64_t memory_budget) {
    pxw_graph_desc desc = PXW_INIT(pxw_graph_desc);
    desc.text = text.c_str();
    desc.flags = PXW_GRAPH_NO_SPARE_KERNELS;
    desc.tile_side = tile_side;
    desc.memory_budget = memory_budget;
    return {context, desc};
}

std::string graph_with(const std::string& filter) {
    const std::map<std::string, std::string> needing_more = {
        {"histogram_lut", "histogram_counts,histogram_lut"},
        {"rgba_to_yuv", "rgba_to_yuv=format=nv12"},
        {"yuv_to_rgba", "yuv_to_rgba=format=yuyv"}};
    std::string text;
    for (uint32_t i = 0; i < pixweld::describe_filter(filter).input_count; ++i) {
        text += "[" + std::to_string(i) + "]";
    }
    return text + (needing_more.contains(filter) ? needing_more.at(filter) : filter);
}

const pixweld::Context& context(const std::string& backend) {
    // Closed while tests can still fail, since the validation layers report leaks then.
    struct Contexts : testing::EmptyTestEventListener {
        std::map<std::string, pixweld::Context> open;
        void OnEnvironmentsTearDownStart(const testing::UnitTest& /*tests*/) override {
            open.clear();
        }
    };
    static Contexts* const contexts = [] {
        auto* listener = new Contexts;
        testing::UnitTest::GetInstance()->listeners().Append(listener);
        return listener;
    }();
    return contexts->open.try_emplace(backend, strict_desc(backend.c_str())).first->second;
}

std::vector<const char*> backend_names() {
    std::vector<const char*> names;
    for (const std::string& name : tested_backends()) {
        names.push_back(name.c_str());
    }
    return names;
}

uint64_t kernels_made(const pixweld::Context& context) {
    return context.stats().kernels_compiled + context.stats().kernels_from_disk;
}

std::string failure_of(const std::function<void()>& body) {
    try {
        body();
    } catch (const pixweld::Error& error) {
        return std::to_string(error.status()) + ": " + error.what();
    }
    return "no failure";
}

testing::Matcher<std::string> is_error(pxw_status status, const std::vector<std::string>& parts) {
    std::vector<testing::Matcher<std::string>> all = {
        testing::StartsWith(std::to_string(status) + ": ")};
    for (const std::string& part : parts) {
        all.emplace_back(testing::HasSubstr(part));
    }
    return testing::AllOfArray(all);
}

} // namespace test

#ifdef __SANITIZE_ADDRESS__
/// What a driver keeps in its own variables would count as leaked once it is unloaded.
extern "C" [[gnu::visibility("default")]] int dlclose(void* /*library*/) noexcept { return 0; }
#endif
