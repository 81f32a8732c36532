#include "support/api.h"

#include <set>

using namespace test;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::IsEmpty;

namespace {

/// `probe` reads its results from the first pixel, so that each test chooses them.
void add_test_filters(const pixweld::Context& on) {
    on.add_filter("probe_one", R"(/// Internal. Data.
        uniform sampler2D source;
        uniform float gain = 1.0;
        ivec2 output_size() { return ivec2(1); }
        vec4 apply() { return gain * texelFetch(source, ivec2(0), 0); })");
    on.add_filter("probe_list", R"(/// Internal. Data.
        uniform sampler2D source;
        ivec2 output_size() { return ivec2(6, 1); }
        vec4 apply() {
            float length = round(255.0 * texelFetch(source, ivec2(0), 0).b);
            return pxw_pixel.x == 0 ? vec4(length) : vec4(0.1, 0.01, 0, 0) * float(pxw_pixel.x);
        })");
    on.add_filter("probe", R"(/// Input: source. The picture.
        /// Result: float red. Its red.
        /// Result: vec4 color. All of it.
        /// Result: vec2[] points. As many as its blue has levels.
        /// Result: vec2? point. The first of them.
        /// Graph: [0]null; [0]probe_one=$gain; [0]probe_one; [0]probe_list; [0]probe_list
        uniform float gain = 1.0;)");
    on.add_filter("show", R"(
        uniform float level = 0.5;  /// Limits: 0 to 1.
        uniform int levels = 7;
        uniform vec2 points[3];
        uniform int points_count;
        uniform vec2 point;
        uniform bool point_is_set;
        uniform int kind = 0;  /// Structural.
        vec4 apply(vec4 c) {
            vec2 sum = vec2(0);
            for (int i = 0; i < points_count; ++i) sum += points[i];
            return vec4(level, float(levels + kind) / 255.0, sum.x + sum.y, point_is_set ? point.x : 1.0);
        })");
    on.add_filter("series", R"(
        uniform int terms = 2;
        float sums[8];
        void setup() {
            pxw_require(terms <= 8);  /// Too many terms.
            for (int i = 1; i < terms; ++i) sums[i] = sums[i - 1] + float(i) / 255.0;
        }
        vec4 apply(vec4 c) { return vec4(sums[pxw_pixel.x]); })");
}

const pixweld::Context& with_probe(const std::string& backend) {
    static std::set<std::string> prepared;
    if (prepared.insert(backend).second) {
        add_test_filters(context(backend));
    }
    return context(backend);
}

Levels first_pixel(pixweld::Graph& graph, Levels input) {
    return run(graph, Picture::flat(5, 3, input)).levels(4, 2);
}

} // namespace

ON_EVERY_BACKEND(Results);

TEST_P(Results, ReachTheCallerEvenWithNoOutput) {
    pixweld::Graph graph(with_probe(GetParam()), "probe@p");
    const Picture input = Picture::flat(3, 2, {51, 102, 2, 255});
    const pixweld::Ticket ticket = graph.run(input, std::vector<const pxw_frame*>{nullptr});
    const auto near = [](double want) { return DoubleNear(want, 1e-6); };
    EXPECT_THAT(ticket.result("p", "red"), ElementsAre(near(0.2)));
    EXPECT_THAT(ticket.result("p", "color"), ElementsAre(near(0.2), near(0.4), near(2 / 255.0), 1));
    EXPECT_THAT(ticket.result("p", "points"),
                ElementsAre(near(0.1), near(0.01), near(0.2), near(0.02)));
    EXPECT_THAT(ticket.result("p", "point"), ElementsAre(near(0.1), near(0.01)));
    EXPECT_EQ(pxw_ticket_result(ticket.get(), 4), nullptr);
}

TEST_P(Results, EachFrameInFlightHasItsOwn) {
    pixweld::Graph graph(with_probe(GetParam()), "probe@p");
    std::vector<Picture> frames;
    frames.reserve(9);
    std::vector<pixweld::Ticket> tickets;
    for (int length = 0; length < 9; ++length) {
        frames.push_back(Picture::flat(2, 2, {0, 0, length, 255}));
        tickets.push_back(graph.submit(frames.back(), frames.back()));
    }
    for (size_t length = 0; length < tickets.size(); ++length) {
        EXPECT_EQ(tickets[length].result("p", "points").size(), 2 * std::min<size_t>(length, 5));
    }
}

TEST_P(Results, DriveNumbersListsAndOptionalValuesInTheSameFrame) {
    const pixweld::Context& on = with_probe(GetParam());
    pixweld::Graph graph(on,
                         "[0]probe@p; [0]probe@big=255;"
                         "[0]show=level=@p.red:levels=@big.red:points=@p.points:point=@p.point");
    ASSERT_EQ(graph.output_count(), 1);
    EXPECT_EQ(first_pixel(graph, {40, 0, 0, 255}), (Levels{40, 40, 0, 255}));
    const pxw_context_stats before = on.stats();
    EXPECT_THAT(first_pixel(graph, {90, 0, 2, 255}),
                ElementsAre(90, 90, 84, testing::AnyOf(25, 26)));
    EXPECT_EQ(first_pixel(graph, {90, 0, 5, 255})[2], 168); // The parameter holds three of five.
    EXPECT_EQ(on.stats().kernels_compiled, before.kernels_compiled);
    EXPECT_EQ(on.stats().buffers_allocated, before.buffers_allocated);
}

TEST_P(Results, AreClampedToTheLimitsOfWhatTheyDrive) {
    pixweld::Graph graph(with_probe(GetParam()), "probe@p=-3,show=level=@p.red");
    const Picture input = Picture::flat(1, 1, {255, 0, 0, 255});
    const Picture output(1, 1, PXW_RGBA32F);
    graph.run(Picture::like(output).randomize(1), output);
    EXPECT_EQ(output.at(0, 0)[0], 0);
}

TEST_P(Results, DriveAmount) {
    pixweld::Graph graph(with_probe(GetParam()), "probe@p,color_invert=amount=@p.red");
    EXPECT_EQ(first_pixel(graph, {0, 10, 20, 255}), (Levels{0, 10, 20, 255}));
    EXPECT_EQ(first_pixel(graph, {51, 0, 255, 255}), (Levels{82, 51, 204, 255}));
    EXPECT_EQ(first_pixel(graph, {255, 10, 20, 255}), (Levels{0, 245, 235, 255}));
}

TEST_P(Results, DriveSetUpOnTheDevice) {
    pixweld::Graph graph(with_probe(GetParam()), "probe@p=255,series=@p.red");
    EXPECT_EQ(first_pixel(graph, {5, 0, 0, 255})[0], 1 + 2 + 3 + 4);
    EXPECT_EQ(first_pixel(graph, {4, 0, 0, 255})[0], 0);

    graph.set("p", "gain", 2e9); // Set-up refuses that, so the default of two terms holds.
    const Picture result = run(graph, Picture::flat(5, 1, {255, 0, 0, 255}));
    EXPECT_EQ(result.levels(1, 0)[0], 1);
    EXPECT_EQ(result.levels(2, 0)[0], 0);
}

TEST_P(Results, DriveCompositesAsTheSameNumberWould) {
    const pixweld::Context& on = with_probe(GetParam());
    Picture input(31, 17);
    input.randomize(3);
    for (const int radius : {0, 1, 4}) {
        input.set(0, 0, {radius / 255.0, 0, 0, 1});
        for (const std::string filter :
             {"gaussian_blur=", "unsharp_mask=", "hue=", "swirl=angle="}) {
            EXPECT_LE(difference(run(on, "probe@p=255," + filter + "@p.red", input),
                                 run(on, filter + std::to_string(radius), input)),
                      1.01)
                << filter << radius;
        }
    }
}

TEST(Bindings, FallBackOnTheDefaultWhileTheirDriverIsDisabled) {
    pixweld::Graph graph(with_probe(usual_backend()),
                         "probe@p=255:enable=false,show=levels=@p.red");
    const Picture input = Picture::flat(1, 1, {40, 0, 0, 255});
    const Picture output(1, 1);
    const pixweld::Ticket ticket = graph.run(input, output);
    EXPECT_THAT(ticket.results(), IsEmpty());
    EXPECT_EQ(output.levels(0, 0)[1], 7);
}

TEST(Bindings, AreSetSavedAndUndone) {
    const pixweld::Context& on = with_probe(usual_backend());
    pixweld::Graph graph(on, "[0]show@s[out]; [0]probe@p=255[unused]");
    graph.apply(pixweld::Edit().remove_output(1));
    graph.set("s", "levels", "@p.red");
    EXPECT_EQ(first_pixel(graph, {40, 0, 0, 255})[1], 40);
    for (const pxw_text_form form : {PXW_FORM_TEXT, PXW_FORM_JSON}) {
        pixweld::Graph copy(on, graph.save(form));
        EXPECT_EQ(copy.save(), graph.save());
        EXPECT_EQ(first_pixel(copy, {41, 0, 0, 255})[1], 41);
    }
    EXPECT_FAILS(graph.apply(pixweld::Edit().remove_node("p")), PXW_ERROR_GRAPH, "levels", "'p'");
    graph.set("s", "levels", 9);
    EXPECT_EQ(first_pixel(graph, {40, 0, 0, 255})[1], 9);
}

TEST(Bindings, ErrorsNameTheCause) {
    const pixweld::Context& on = with_probe(usual_backend());
    const Picture input(4, 4);
    EXPECT_FAILS(run(on, "show=@q.red", input), PXW_ERROR_GRAPH, "level", "'q'");
    EXPECT_FAILS(run(on, "probe@p,show=@p.rde", input), PXW_ERROR_PARAMETER, "'rde'", "red, color");
    EXPECT_FAILS(run(on, "probe@p,show=@p", input), PXW_ERROR_PARAMETER, "@NODE.RESULT");
    EXPECT_FAILS(run(on, "probe@p,show=@p.color", input), PXW_ERROR_PARAMETER, "float", "vec4");
    EXPECT_FAILS(run(on, "probe@p,show=kind=@p.red", input), PXW_ERROR_PARAMETER, "kind", "shapes");
    EXPECT_FAILS(run(on, "probe@p,blur=@p.red", input), PXW_ERROR_PARAMETER, "sigma=@p.red",
                 "cannot drive");
    EXPECT_FAILS(run(on, "show=@p.red,probe@p", input), PXW_ERROR_GRAPH, "cycle");
    EXPECT_FAILS(run(on, "probe@p,crop=crop_region=@p.color", input), PXW_ERROR_PARAMETER, "crop",
                 "size");
}
