// An input is a line of fields for pxw_source_desc, and then a file of raw frames or Y4M.
#include "fuzz/checks.h"
#include "fuzz/exact_planes.h"
#include "fuzz/fields.h"
#include "fuzz/targets.h"

#include <pixweld/media_video.h>

#include <cmath>
#include <optional>

namespace fuzz {
namespace {

struct Reading {
    ptrdiff_t padding = 0; ///< After each row. Below 0, the rows also run upwards.
    std::optional<ExactPlanes> planes = {};
    std::vector<pxw_frame> frames = {};
    std::vector<std::string> pixels = {};
    bool padding_is_untouched = true;
};

pxw_status give_exact_planes(pxw_frame* frame, void* user) {
    Reading& reading = *static_cast<Reading*>(user);
    if (!ExactPlanes::can_hold(*frame)) {
        return pxw_fail(PXW_ERROR_LIMIT, "too large for this test");
    }
    for (uint32_t i = 0; i < PXW_MAX_PLANES; ++i) {
        const auto row = static_cast<ptrdiff_t>(pixweld::plane_size(*frame, i).row_bytes);
        frame->planes[i].row_stride = reading.padding + (reading.padding < 0 ? -row : row);
    }
    reading.planes.emplace(*frame);
    return PXW_OK;
}

pxw_status keep_frame(const pxw_frame* frame, pxw_fraction /*duration*/, void* user) {
    Reading& reading = *static_cast<Reading*>(user);
    reading.frames.push_back(*frame);
    reading.pixels.push_back(reading.planes->pixels());
    reading.padding_is_untouched &= reading.planes->padding_is_untouched();
    return PXW_OK;
}

Reading read_video(const pxw_source_desc& desc, ptrdiff_t padding) {
    pxw_source* opened = nullptr;
    pixweld::check(pxw_source_open(&desc, &opened));
    const pixweld::detail::Handle<pxw_source, pxw_source_destroy> source(opened);
    pxw_source_info info = PXW_INIT(pxw_source_info);
    pixweld::check(pxw_source_get_info(opened, &info));
    expect(info.frame_rate.numerator > 0 && info.frame_rate.denominator > 0, "a frame rate");
    expect(std::isfinite(info.duration) && info.duration >= 0, "a duration");
    Reading reading = {padding};
    pixweld::check(pxw_source_run(opened, give_exact_planes, keep_frame, &reading));
    return reading;
}

pxw_source_desc describe_source(const Fields& fields, const char* path) {
    pxw_source_desc desc = PXW_INIT(pxw_source_desc);
    desc.location = path;
    desc.container = fields.text("type") == "raw" ? "raw" : "y4m";
    desc.flags = fields.number("flags");
    desc.width = fields.number("width");
    desc.height = fields.number("height");
    desc.format = fields.format("format");
    desc.frame_rate = fields.fraction("rate");
    desc.matrix = fields.number("matrix");
    desc.range = fields.number("range");
    desc.transfer = fields.number("transfer");
    desc.primaries = fields.number("primaries");
    desc.start = fields.number<double>("start");
    desc.duration = fields.number<double>("duration");
    desc.max_pixels = fields.number<uint64_t>("max_pixels");
    desc.log = [](pxw_log_level, const char*, void*) {};
    return desc;
}

} // namespace

bool raw_video(std::string_view input) {
    const Fields fields(take_until(input, '\n'));
    const std::string path = scratch_folder() / "clip";
    write_file(path, input);
    const pxw_source_desc desc = describe_source(fields, path.c_str());
    Reading reading;
    if (!accepts([&] { reading = read_video(desc, fields.number<int8_t>("padding")); })) {
        return false;
    }
    expect(reading.padding_is_untouched, "no writing between rows");

    static const pixweld::Context context = closed_context();
    static pixweld::Graph copy(context);
    size_t place = 0;
    double last_time = -1;
    for (size_t i = 0; i < reading.frames.size(); ++i) {
        const pxw_frame& frame = reading.frames[i];
        const double time =
            static_cast<double>(frame.time.numerator) / static_cast<double>(frame.time.denominator);
        expect(time >= 0 && time > last_time, "times that rise, from 0 or later");
        last_time = time;
        // Grey may gain chroma, so only the first plane is sure to be in the file.
        const auto [row_bytes, rows] = pixweld::plane_size(frame, 0);
        place = input.find(reading.pixels[i].substr(0, row_bytes * rows), place);
        expect(place != std::string_view::npos, "each frame to be in the file, after the last");
        place += row_bytes * rows;
    }
    if (!reading.frames.empty()) {
        const bool is_usable =
            accepts([&] { static_cast<void>(copy.describe_output(reading.frames[0])); });
        expect(is_usable, std::string("a frame that a graph takes: ") + pxw_last_error());
    }
    return true;
}

} // namespace fuzz
