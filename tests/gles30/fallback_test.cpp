// Which kernels are drawn, and which run on the host.

#include "gles30/lesser_device.h"

namespace test {
namespace {

using testing::HasSubstr;
using testing::Not;

/// A filter whose workers are the pixels of its input, with a parameter `n`.
std::string filter_with(const std::string& statements) {
    return R"(
        uniform sampler2D source;
        uniform int n = 3;
        ivec2 work_size() { return pxw_input_size; }
        void scatter(ivec2 at) {
            vec4 c = texelFetch(source, at, 0);)" +
           statements + "}";
}

class Scattering : public testing::Test {
protected:
    /// Compares the filter with `cpu`, between two passes that are drawn. Gives the explanation.
    std::string check(const std::string& statements, std::initializer_list<int> counts = {3}) {
        const pixweld::Context host("cpu");
        const pixweld::Context tiled = lesser_device("32");
        const std::string text = "sharpen,tried,sharpen";
        host.add_filter("tried", filter_with(statements));
        tiled.add_filter("tried", filter_with(statements));
        pixweld::Graph expected(host, text);
        pixweld::Graph graph(tiled, text);
        Picture source(131, 35);
        for (const int n : counts) {
            source.randomize(n);
            expected.set("tried", "n", n);
            graph.set("tried", "n", n);
            EXPECT_LE(difference(run(graph, source), run(expected, source)), 1) << n;
        }
        return graph.explain(source);
    }
};

TEST_F(Scattering, APutAtTheWorkersOwnPlaceIsAnOrdinaryPass) {
    EXPECT_THAT(check("if (at.x % n == 1) pxw_put(at, c);", {3, 2}), Not(HasSubstr("note")));
}

TEST_F(Scattering, PutsAtComputedPlacesArePoints) {
    const std::string explanation = check(R"(
        if (at.y % 2 == 0) return;
        pxw_put(ivec2(130 - at.x, at.y), c.bgra);
        pxw_put(at - ivec2(n, 1), c.gggg);
        pxw_put(at - ivec2(n, 1), c);)",
                                          {3, 40});
    EXPECT_THAT(explanation, HasSubstr("drawn as points"));
    EXPECT_THAT(explanation, Not(HasSubstr("host")));
}

TEST_F(Scattering, ALoopOfPutsMovesToTheHostAndBackWithItsLength) {
    const std::string explanation = check(R"(
        for (int i = 0; i < n; ++i) if (at.x == 5) pxw_put(ivec2(i, at.y), c);)",
                                          {3, 63, 64, 130, 0, 7});
    EXPECT_THAT(explanation, HasSubstr("drawn as points, or run on the host if"));
}

TEST_F(Scattering, LoopsThatDifferAmongWorkersRunOnTheHost) {
    EXPECT_THAT(check("for (int i = 0; i < at.y; ++i) if (at.x == n) pxw_put(ivec2(i, at.y), c);"),
                HasSubstr("runs on the host, with the cpu back end: OpenGL ES 3.0 must know"));
}

TEST_F(Scattering, CountsRunOnTheHost) {
    EXPECT_THAT(check("if (at.x % n == 0) pxw_count(at.yx, 1);", {3, 5}),
                HasSubstr("runs on the host, with the cpu back end: OpenGL ES 3.0 cannot add"));
}

TEST(ManyPlanes, AreReadOnTheHost) {
    std::vector<Picture> inputs;
    std::string text;
    for (uint32_t i = 0; i < 5; ++i) {
        inputs.emplace_back(6, 4, PXW_RGBA8 | PXW_PLANAR).randomize(i);
        text += "[" + std::to_string(i) + "]";
    }
    pixweld::Graph graph(context("gles30"), text += "hstack");
    EXPECT_EQ(difference(run(graph, inputs), run(context("reference"), text, inputs)), 0);
    EXPECT_THAT(graph.explain(inputs),
                HasSubstr("runs on the host, with the cpu back end: it reads"));
}

} // namespace
} // namespace test
