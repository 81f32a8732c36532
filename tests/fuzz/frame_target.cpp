// An input is three lines of fields: for the run, for its input and for its output. What an
// output's line leaves 0 is the natural one.
#include "fuzz/checks.h"
#include "fuzz/exact_planes.h"
#include "fuzz/fields.h"
#include "fuzz/targets.h"

#include <algorithm>
#include <optional>

namespace fuzz {
namespace {

pixweld::Frame describe_frame(const Fields& fields) {
    pixweld::Frame frame(fields.number("width"), fields.number("height"), fields.format("format"));
    frame.struct_size -= fields.number<uint8_t>("short_by") % sizeof frame;
    for (uint32_t i = 0; i < PXW_MAX_PLANES; ++i) {
        frame.planes[i].row_stride = fields.number<ptrdiff_t>("row" + std::to_string(i));
        frame.planes[i].pixel_stride = fields.number<ptrdiff_t>("pixel" + std::to_string(i));
    }
    frame.memory = fields.number("memory");
    frame.alpha = fields.number("alpha");
    frame.transfer = fields.number("transfer");
    frame.primaries = fields.number("primaries");
    frame.matrix = fields.number("matrix");
    frame.range = fields.number("range");
    frame.chroma_siting = fields.number("siting");
    frame.orientation = fields.number("orientation");
    frame.field_order = fields.number("fields");
    frame.pixel_aspect = fields.fraction("aspect");
    frame.time = fields.fraction("time");
    frame.icc_profile_size = fields.number<size_t>("icc_size");
    return frame;
}

pixweld::Graph make_graph(const pixweld::Context& context, const Fields& fields) {
    constexpr const char* texts[] = {"null",      "brightness=0@0s linear 0.5@2s",
                                     "transpose", "scale=5:3",
                                     "sharpen",   "deinterlace",
                                     "tonemap"};
    pxw_graph_desc desc = PXW_INIT(pxw_graph_desc);
    desc.text = texts[fields.number("graph") % std::size(texts)];
    desc.tile_side = fields.number("tile");
    desc.memory_budget = fields.number<uint64_t>("budget");
    return {context, desc};
}

struct Trial {
    pixweld::Frame input;
    pixweld::Frame output;
    pxw_rect region;

    pxw_status call(pixweld::Graph& graph, bool has_pixels) const {
        const pxw_frame* const frames[] = {&input, &output};
        pxw_run_desc run = PXW_INIT(pxw_run_desc);
        run.input_count = run.output_count = 1;
        run.inputs = &frames[0];
        run.outputs = &frames[1];
        run.region = region;
        return has_pixels ? pxw_graph_run(graph.get(), &run, nullptr)
                          : pxw_graph_prepare(graph.get(), &run);
    }

    /// The output's pixels, or nothing if the run is refused.
    std::optional<std::string> run(pixweld::Graph& graph) {
        ExactPlanes source(input);
        source.set_pixels("\x01\x32\xFF\x03\x80\x10\x3C\x02\xC8\x3F\x7B");
        const std::string given = source.pixels();
        const ExactPlanes target(output);
        const std::string before = target.pixels();
        graph.reset();
        const bool ran = accepts([&] { pixweld::check(call(graph, true)); });
        expect(source.pixels() == given, "the input to be untouched");
        expect(ran ? target.padding_is_untouched() : target.pixels() == before,
               "no writing outside pixels, and none after a refusal");
        return ran ? std::optional(target.pixels()) : std::nullopt;
    }

    [[nodiscard]] Trial without_padding() const {
        Trial tight = *this;
        std::ranges::fill(tight.input.planes, pxw_plane{});
        std::ranges::fill(tight.output.planes, pxw_plane{});
        return tight;
    }
};

/// With a null last plane nothing can run, so strides of any size can be checked.
void expect_refusal_with_no_last_plane(pixweld::Graph& graph, Trial trial) {
    static char nothing = 0;
    for (pixweld::Frame* frame : {&trial.input, &trial.output}) {
        for (pxw_plane& plane : frame->planes) {
            plane.data = &nothing;
        }
    }
    trial.output.planes[pixweld::describe_format(trial.output.format).plane_count - 1].data = {};
    expect(!accepts([&] { pixweld::check(trial.call(graph, true)); }), "a refusal of no plane");
}

} // namespace

bool frame_description(std::string_view input) {
    static const pixweld::Context context = closed_context();
    const Fields run(take_until(input, '\n'));
    Trial trial = {describe_frame(Fields(take_until(input, '\n'))),
                   describe_frame(Fields(input)),
                   {run.number("x"), run.number("y"), run.number("width"), run.number("height")}};
    accepts([copy = trial.input]() mutable { pixweld::settle_tags(copy); });

    pxw_hdr_metadata hdr = PXW_INIT(pxw_hdr_metadata);
    hdr.max_nits = run.number<float>("nits");
    hdr.max_content_nits = run.number<float>("content_nits");
    trial.input.hdr = hdr.max_nits != 0 ? &hdr : nullptr;

    std::optional<pixweld::Graph> graph;
    pixweld::Frame natural;
    if (!accepts([&] {
            graph = make_graph(context, run);
            natural = graph->describe_output(trial.input);
        })) {
        return false;
    }
    expect(natural.width > 0 && natural.height > 0, "an output with pixels");
    pixweld::Frame& output = trial.output;
    output.width = output.width != 0 ? output.width : natural.width;
    output.height = output.height != 0 ? output.height : natural.height;
    output.format = output.format != 0 ? output.format : natural.format;

    if (!ExactPlanes::can_hold(trial.input) || !ExactPlanes::can_hold(output)) {
        if (!accepts([&] { pixweld::check(trial.call(*graph, false)); })) {
            return false;
        }
        expect_refusal_with_no_last_plane(*graph, trial);
        return true;
    }
    const std::optional<std::string> pixels = trial.run(*graph);
    expect(!pixels || trial.without_padding().run(*graph) == pixels,
           "the same pixels for any strides");
    return pixels.has_value();
}

} // namespace fuzz
