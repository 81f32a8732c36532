#include "support/api.h"

#include <clocale>
#include <locale>

namespace {

using namespace test;
using pixweld::Graph;

std::string saved(const std::string& text, pxw_text_form form = PXW_FORM_TEXT) {
    return Graph(context("reference"), text).save(form);
}

TEST(GraphText, ValuesArePositionalOrKeyed) {
    const Graph graph(context(), "rgb=0.5:+2:blue=1e-1,vignette@v=vignette_color=0.25:enable=false,"
                                 "skin_tone=upper_skin_tone_color=orange");
    EXPECT_THAT(graph.numbers("rgb", "green"), testing::ElementsAre(2));
    EXPECT_THAT(graph.numbers("rgb", "blue"), testing::ElementsAre(0.1));
    EXPECT_THAT(graph.numbers("v", "vignette_color"), testing::ElementsAre(0.25, 0.25, 0.25));
    EXPECT_THAT(graph.numbers("v", "enable"), testing::ElementsAre(0));
    EXPECT_THAT(graph.numbers("skin_tone", "upper_skin_tone_color"), testing::ElementsAre(1));
}

TEST(GraphText, MatricesGoByRows) {
    const Picture input = Picture::row_of({{10, 20, 30, 255}});
    EXPECT_EQ(run(context(), "color_matrix=0|1|0|0|0|0|1|0|1|0|0|0|0|0|0|1", input).levels(0, 0),
              (Levels{20, 30, 10, 255}));
}

TEST(GraphText, InputsAreJoinedAsInFFmpeg) {
    EXPECT_EQ(saved("screen_blend"), "[0][1]screen_blend");
    EXPECT_EQ(saved("gamma[a];[0][a]screen_blend"), "[0]gamma[gamma];\n[0][gamma]screen_blend");
    EXPECT_EQ(saved("gamma,screen_blend"), "[0]gamma[gamma];\n[gamma][1]screen_blend");
    EXPECT_EQ(saved("[1:v]gamma,[0:v]screen_blend[out]"),
              "[1]gamma[gamma];\n[0][gamma]screen_blend");
    EXPECT_EQ(saved("[later]hue;[0]gamma[later]"), "[gamma]hue;\n[0]gamma[gamma]");
}

TEST(GraphText, UnnamedNodesAreNumberedAroundTheNamedOnes) {
    std::vector<std::string> names;
    for (const Graph::Node& node : Graph(context(), "hue,hue,gamma@hue_2,hue").nodes()) {
        names.push_back(node.name);
    }
    EXPECT_THAT(names, testing::ElementsAre("hue", "hue_3", "hue_2", "hue_4"));
}

TEST(GraphText, IsReadAsPeopleTypeAndSaveIt) {
    const std::string clean =
        saved("[0]contrast=1.5,vignette=vignette_center=0.25|0.5[a];[a][0]screen_blend");
    for (const char* text :
         {"\xEF\xBB\xBF[0]contrast=1.5,vignette=vignette_center=0.25|0.5[a];[a][0]screen_blend\n",
          "# a look\r\n\r\n[0] contrast = 1.5 , # it's strong, [see]\r\n\tvignette = "
          "vignette_center = 0.25 | 0.5 [a] ;\r\n[a] [0] screen_blend;\r\n",
          "[0]contrast=1.5 # why; not, 2\n,vignette='vignette_center=0.25|0.5'[a b];[a "
          "b][0]screen_blend # end",
          "[0]contrast=contrast='1.5':,vignette=0.25\\|0.5[größe];[größe][0]screen_blend",
          "# a look\r[0]contrast=1.5,\rvignette=0.25|0.5[a];\r[a][0]screen_blend\r"}) {
        EXPECT_EQ(saved(text), clean) << text;
    }
}

TEST(GraphText, ErrorsPointAtThePlace) {
    EXPECT_THAT(failure_of([] { saved("hue,\n größe@x=1,gama=2"); }),
                testing::HasSubstr("no filter is named 'größe'"));
    EXPECT_THAT(failure_of([] { saved("hue,\nhue@größe=1,gama=2"); }),
                testing::EndsWith("did you mean 'gamma'?\n  at line 2, column 13:\n  "
                                  "hue@größe=1,gama=2\n              ^"));
    EXPECT_THAT(failure_of([] { saved("rgb=red=1:gren=2"); }),
                testing::EndsWith("rgb=red=1:gren=2\n            ^"));
}

TEST(GraphText, ErrorsNameTheCause) {
    EXPECT_FAILS(saved("rgb=gren=2"), PXW_ERROR_PARAMETER, "'rgb'", "did you mean 'green'");
    EXPECT_FAILS(saved("contrast=nan"), PXW_ERROR_PARAMETER, "NaN");
    EXPECT_FAILS(saved("contrast=-inf"), PXW_ERROR_PARAMETER, "infinity");
    EXPECT_FAILS(saved("contrast=1e999"), PXW_ERROR_PARAMETER, "does not fit");
    EXPECT_FAILS(saved("contrast=1.2x"), PXW_ERROR_PARAMETER, "'1.2x' is not a number");
    EXPECT_FAILS(saved("contrast=1,2"), PXW_ERROR_GRAPH, "decimals with '.'");
    EXPECT_FAILS(saved("contrast=1.2\nsaturation=2"), PXW_ERROR_GRAPH, "between filters");
    EXPECT_FAILS(saved("look.JSON"), PXW_ERROR_GRAPH, "not the name of its file");
    EXPECT_FAILS(saved("film.cube"), PXW_ERROR_GRAPH, "lut=file=film.cube");
    EXPECT_FAILS(saved("contrast=1:2"), PXW_ERROR_PARAMETER, "one too many");
    EXPECT_FAILS(saved("contrast=1:contrast=2"), PXW_ERROR_PARAMETER, "twice");
    EXPECT_FAILS(saved("rgb=red=1:2"), PXW_ERROR_PARAMETER, "no key");
    EXPECT_FAILS(saved("contrast=enable=maybe"), PXW_ERROR_PARAMETER, "true or false");
    EXPECT_FAILS(saved("channel_map=1.5"), PXW_ERROR_PARAMETER, "whole number");
    EXPECT_FAILS(saved("skin_tone=upper_skin_tone_color=ornge"), PXW_ERROR_PARAMETER,
                 "did you mean 'orange'");
    EXPECT_FAILS(saved("tone_curve=0|0|1"), PXW_ERROR_PARAMETER, "groups of 2");
    EXPECT_FAILS(saved("contrast=@mean.level"), PXW_ERROR_GRAPH, "no node named 'mean'");
    EXPECT_FAILS(saved("contrast="), PXW_ERROR_GRAPH, "value is missing");
    EXPECT_FAILS(saved("hue=1:2"), PXW_ERROR_PARAMETER, "one too many", "'|'");
    EXPECT_FAILS(saved("hsv_adjust=hue=40"), PXW_ERROR_PARAMETER, "hue_shift");
    EXPECT_FAILS(saved("hue,"), PXW_ERROR_GRAPH, "name is missing");
    EXPECT_FAILS(saved("hue gamma"), PXW_ERROR_GRAPH, "between filters");
    EXPECT_FAILS(saved("[0 hue"), PXW_ERROR_GRAPH, "never closed");
    EXPECT_FAILS(saved("hue='1"), PXW_ERROR_GRAPH, "never closed");
    EXPECT_FAILS(saved("hue@a,hue@a"), PXW_ERROR_GRAPH, "two nodes are named 'a'");
    EXPECT_FAILS(saved("hue@a\"b"), PXW_ERROR_GRAPH, "cannot be a name");
    EXPECT_FAILS(saved("hue[soft];[sof]hue"), PXW_ERROR_GRAPH, "'hue_2'", "did you mean 'soft'");
    EXPECT_FAILS(saved("hue[a];hue[a]"), PXW_ERROR_GRAPH, "[a] is written twice");
    EXPECT_FAILS(saved("[0][1]hue"), PXW_ERROR_GRAPH, "'hue' takes 1 input");
    EXPECT_FAILS(saved("hue[a][b]"), PXW_ERROR_GRAPH, "1 output");
    EXPECT_FAILS(saved("hue[out:1]"), PXW_ERROR_GRAPH, "output 0");
    EXPECT_FAILS(saved("[b]hue[a];[a]gamma[b];[a]sepia"), PXW_ERROR_GRAPH, "cycle", "hue -> gamma");
}

TEST(GraphText, LimitsAreRefused) {
    std::string chain = "null";
    for (int i = 0; i < 10000; ++i) {
        chain += ",null";
    }
    EXPECT_FAILS(saved(chain), PXW_ERROR_LIMIT, "10000 nodes");
    EXPECT_FAILS(saved("[99999999999]hue"), PXW_ERROR_LIMIT, "1024 inputs");
    EXPECT_FAILS(saved(std::string(5 << 20, ' ')), PXW_ERROR_LIMIT, "bytes");
    EXPECT_FAILS(saved("{\"nodes\":" + std::string(100000, '[') + std::string(100000, ']') + "}"),
                 PXW_ERROR_LIMIT, "nests");
}

TEST(GraphText, MangledTextIsAGraphOrAnError) {
    const std::string text =
        "[0]hue@a=20:amount=0.5[x];[x][1]alpha_blend='mix=0.25',tone_curve=0|0|1|1[out:0]";
    std::mt19937 random(5);
    int refused = 0;
    for (const std::string& whole : {text, saved(text, PXW_FORM_JSON)}) {
        for (int round = 0; round < 1500; ++round) {
            std::string mangled = whole;
            mangled.replace(random() % whole.size(), random() % 3, random() % 2,
                            "[],;:=@|'\\#\"{}0a \xC3"[random() % 18]);
            const std::string failure =
                failure_of([&] { EXPECT_EQ(saved(saved(mangled)), saved(mangled)); });
            EXPECT_THAT(failure, testing::Not(is_error(PXW_ERROR_INTERNAL, {}))) << mangled;
            refused += failure == "no failure" ? 0 : 1;
        }
    }
    EXPECT_GT(refused, 1000);
}

TEST(GraphJson, SaysWhatTextSays) {
    const std::string json = R"({"version": 1, "nodes": [
        {"name": "soft", "filter": "gaussian_blur", "inputs": [0], "params": {"blur_passes": 2, "vertical_texel_spacing": null}},
        {"filter": "tone_curve", "inputs": ["soft"], "params": {"red_control_points": [[0, 0.1], [1, 1]], "enable": false}},
        {"filter": "skin_tone", "inputs": [{"node": "soft", "output": 0}], "params": {"upper_skin_tone_color": "orange"}}],
        "outputs": ["skin_tone", "soft"]})";
    const std::string text = "[0]gaussian_blur@soft=blur_passes=2[out:1];\n"
                             "[out:1]tone_curve=red_control_points=0|0.1|1|1:enable=false;\n"
                             "[out:1]skin_tone=upper_skin_tone_color=orange[out:0]";
    EXPECT_EQ(saved(json), text);
    EXPECT_EQ(saved(saved(text, PXW_FORM_JSON)), text);
}

TEST(GraphJson, OutputsThatRepeatOrAreInputsHaveATextForm) {
    const std::string json =
        R"({"nodes": [{"name": "7", "filter": "color_invert", "inputs": [0]}], "outputs": ["7", 0, "7"]})";
    const Picture input = Picture::row_of({{5, 5, 5, 255}});
    for (const std::string& form : {json, saved(json)}) {
        Graph graph(context(), form);
        std::vector<int> reds;
        for (const Picture& output : run_all(graph, input)) {
            reds.push_back(output.levels(0, 0)[0]);
        }
        EXPECT_THAT(reds, testing::ElementsAre(250, 5, 250)) << form;
    }
}

TEST(GraphJson, ErrorsNameTheCause) {
    EXPECT_FAILS(saved(R"({"nodes": [})"), PXW_ERROR_GRAPH, "not valid JSON", "column 12");
    EXPECT_FAILS(saved(R"({"version": 2})"), PXW_ERROR_GRAPH, "version is 2");
    EXPECT_FAILS(saved(R"({"nodes": [{"filter": "hue", "params": {"hue": 1, "hue": 2}}]})"),
                 PXW_ERROR_GRAPH, "'hue' is given twice");
    EXPECT_FAILS(saved(R"({"nodes": [{"name": "a"}], "nodes": []})"), PXW_ERROR_GRAPH,
                 "'nodes' is given twice");
    EXPECT_FAILS(saved(R"({"node": []})"), PXW_ERROR_GRAPH, "did you mean 'nodes'");
    EXPECT_FAILS(saved(R"({"nodes": [3]})"), PXW_ERROR_GRAPH, "nodes[0]", "object");
    EXPECT_FAILS(saved(R"({"nodes": [{"filter": "hue"}]})"), PXW_ERROR_GRAPH,
                 "'hue' is missing input 0");
    EXPECT_FAILS(saved(R"({"nodes": [{"filter": "hue", "inputs": [-1]}]})"), PXW_ERROR_GRAPH, "-1");
    EXPECT_FAILS(saved(R"({"nodes": [{"filter": "hue", "inputs": ["hue"]}]})"), PXW_ERROR_GRAPH,
                 "cycle");
    EXPECT_FAILS(saved(R"({"nodes": [{"filter": "hue", "params": {"hue": {}}}]})"),
                 PXW_ERROR_PARAMETER, "not a number");
}

TEST(GraphText, ADecimalCommaInTheLocaleChangesNothing) {
    const auto everything = [] {
        const pixweld::Context fresh(
            strict_desc(platform_lacks("vulkan") ? "reference" : "vulkan"));
        fresh.add_filter("half", "uniform float k = 0.25; /// Range: 0.125 to 1.5.\nvec4 "
                                 "apply(vec4 c) { return c * (k + 0.75); }");
        Graph graph(fresh, "brightness=0.2,half");
        const Picture input = Picture::flat(1920, 1, {100, 100, 100, 255});
        EXPECT_EQ(run(graph, input).levels(0, 0)[0], 151);
        return graph.save() + graph.save(PXW_FORM_JSON) + graph.explain(input) +
               graph.explain(input, PXW_FORM_SOURCE) +
               Graph(context(), graph.save().substr(0, graph.save().find(',')))
                   .explain(input, PXW_FORM_SOURCE);
    };
    const std::string plain = everything();
    if (std::setlocale(LC_ALL, "de_DE.UTF-8") == nullptr) {
        GTEST_SKIP() << "the locale de_DE.UTF-8 is not installed";
    }
    std::locale::global(std::locale("de_DE.UTF-8"));
    EXPECT_EQ(std::to_string(0.5), "0,500000");
    EXPECT_EQ(everything(), plain);
    EXPECT_STREQ(std::setlocale(LC_ALL, nullptr), "de_DE.UTF-8");
    EXPECT_EQ(std::locale().name(), "de_DE.UTF-8");
    std::locale::global(std::locale::classic());
}

} // namespace
