#include "glsl/harness.h"
#include "glsl/program_bytes.h"

#include <pixweld/frame.h>

#include <bit>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>
#include <thread>

namespace pxw::glsl::testing {
namespace {

using Numbers = std::vector<double>;

TEST(FilterFile, InputsAreArgumentsAndThenSamplers) {
    const Node node(compile(R"(
        /// Input: second. The mask. Table.
        uniform sampler2D unused;
        uniform sampler2D lut;  /// Colours. Table.
        vec4 read(sampler2D s) { return texelFetchOffset(s, pxw_pixel, 0, ivec2(1, -1)); }
        vec4 apply(vec4 first, out vec4 sizes, vec4 second, out vec4 unset, out vec4 place) {
            sizes = vec4(textureSize(lut, 0), pxw_input_size);
            place = vec4(pxw_uv, pxw_size);
            return read(lut) + 10.0 * second;
        })"));
    const std::vector<Input>& inputs = node.program.inputs();
    ASSERT_EQ(inputs.size(), 4U);
    EXPECT_EQ(inputs[0].name + inputs[1].name + inputs[2].name + inputs[3].name,
              "firstsecondunusedlut");
    EXPECT_EQ(inputs[1].description + inputs[2].description + inputs[3].description,
              "The mask.Colours.");
    EXPECT_TRUE(inputs[1].is_table && !inputs[2].is_table && inputs[3].is_table);
    const std::vector<Bits> outputs = node.run_bits({});
    ASSERT_EQ(outputs.size(), 4U);
    EXPECT_EQ(std::bit_cast<Vec4>(outputs[0]), (Vec4{56, 21, 13, 11}));
    EXPECT_EQ(std::bit_cast<Vec4>(outputs[1]), (Vec4{19, 10, 16, 10}));
    EXPECT_EQ(std::bit_cast<Vec4>(outputs[2]), (Vec4{0, 0, 0, 0}));
    EXPECT_EQ(std::bit_cast<Vec4>(outputs[3]), (Vec4{5.5F / 8, 2.5F / 4, 8, 4}));
}

TEST(FilterFile, TextureSamplesAtNormalisedCoordinates) {
    const std::map<std::string, std::pair<float, float>> cases = {
        {"texture(s, a.xy)", {0.5F, 0.25F}},
        {"textureLod(s, a.xy, 0.0)", {0.5F, 0.25F}},
        {"textureOffset(s, a.xy, ivec2(0, 5))", {0.5F, 0.75F}},
        {"textureLodOffset(s, a.xy, 0.0, ivec2(0, -5))", {0.5F, -0.25F}}};
    for (const auto& [call, expected] : cases) {
        Node node(compile("uniform sampler2D s; vec4 apply(vec4 a) { return " + call + "; }"));
        ASSERT_EQ(count_of(ir::Op::Sample, node.program.apply), 1U);
        // The interpreter does not sample, so have the read give back where it would.
        for (ir::Inst& inst : node.program.apply.code) {
            if (inst.op == ir::Op::Sample) {
                EXPECT_EQ(inst.imm, 1U);
                inst = {ir::Op::MakeQuad,
                        ir::Type::Quad,
                        {inst.args[0], inst.args[1], inst.args[0], inst.args[1]}};
            }
        }
        const Vec4 at = node.run({{0.5F, 0.25F, 0, 0}});
        EXPECT_EQ(std::pair(at[0], at[1]), expected) << call;
    }
}

TEST(FilterFile, ParametersArePackedAfterTheHeader) {
    const FilterProgram program = compile(R"(
        uniform float mix_ = 0.3, third = 1.0 / 3.0;
        uniform mat3x2 m = mat3x2(1, 2, 3, 4, 5, 6);
        uniform bvec2 flags[2] = bvec2[](bvec2(true, false), bvec2(true));
        uniform uint big = 4000000000u;
        uniform ivec2 zero;)" + copy);
    const std::vector<Parameter>& all = program.parameters;
    ASSERT_EQ(all.size(), 6U);
    EXPECT_EQ(all[0].variable.name, "mix");
    EXPECT_EQ(all[0].defaults, Numbers{0.3});
    EXPECT_EQ(all[1].defaults, Numbers{0.33333334});
    EXPECT_EQ(all[2].defaults, (Numbers{1, 3, 5, 2, 4, 6}));
    EXPECT_EQ(all[2].variable.columns, 3U);
    EXPECT_EQ(all[3].defaults, (Numbers{1, 0, 1, 1}));
    EXPECT_EQ(all[3].variable.scalar, ir::Type::Bool);
    EXPECT_EQ(all[3].variable.place, header::words + 8);
    EXPECT_EQ(all[4].defaults, Numbers{4e9});
    EXPECT_EQ(all[5].defaults, (Numbers{0, 0}));
    EXPECT_EQ(program.block_words, header::words + 15);
}

TEST(FilterFile, ListsAndOptionalValues) {
    const FilterProgram program = compile(R"(
        uniform int points_count;
        uniform vec2 points[4];  /// The curve. Default: 0|0.5|1|1.
        uniform float hue = 2.0;
        uniform bool hue_is_set;
        uniform int hue_count = 3;)" + copy);
    const std::vector<Parameter>& all = program.parameters;
    ASSERT_EQ(all.size(), 3U);
    EXPECT_EQ(all[0].defaults, (Numbers{0, 0.5, 1, 1}));
    EXPECT_EQ(all[0].count_place, header::words);
    EXPECT_EQ(all[1].is_set_place, header::words + 10);
    EXPECT_TRUE(all[1].defaults.empty());
    EXPECT_EQ(all[2].variable.name, "hue_count");
}

const std::string documented = R"(/// Tints a picture,
/// gently. Alpha: premultiplied. Internal.

// uniform float k; /// Not this.
/* uniform float k; /// Nor
   this. */
uniform float k = 0.5;  /// About 0.5 is best. Range: -1 to 1.5.
                        /// More words. Limits: -inf
                        /// to 1e3. Structural.
/// Not indented, so about nothing.
uniform vec2 split = vec2(1.0,
                          2.0);  /// On its last line.
uniform int tone = 1;  /// Values: green, orange.
)" + copy;

void expect_documented(const FilterProgram& program) {
    EXPECT_EQ(program.description, "Tints a picture, gently.");
    EXPECT_EQ(program.alpha, AlphaNeed::Premultiplied);
    EXPECT_TRUE(program.internal);
    const Parameter& k = program.parameters.at(0);
    EXPECT_EQ(k.description, "About 0.5 is best. More words.");
    const Interval range = k.range.value_or(Interval());
    EXPECT_EQ((Numbers{range.low, range.high, k.limits.low, k.limits.high}),
              (Numbers{-1, 1.5, Interval().low, 1000}));
    EXPECT_TRUE(k.structural);
    EXPECT_EQ(program.parameters.at(1).description, "On its last line.");
    EXPECT_EQ(program.parameters.at(2).choices, (std::vector<std::string>{"green", "orange"}));
}

TEST(FilterFile, DocComments) { expect_documented(compile(documented)); }

TEST(FilterFile, CarriageReturnsTabsAndAByteOrderMark) {
    std::string saved = "\xEF\xBB\xBF";
    for (const char c : documented) {
        saved += c == '\n' ? "\r\n" : c == ' ' ? "\t" : std::string(1, c);
    }
    expect_documented(compile(saved));
}

TEST(FilterFile, IncludesAreReadOnceAndDocumented) {
    const IncludeFinder find = [](std::string_view name, std::string_view) {
        return NamedText{std::string(name),
                         "#include \"gain.glsl\"\nuniform float gain = 2.0; /// How much."};
    };
    const Node node(compile_filter(
        "f.glsl",
        "#include \"gain.glsl\"\n#include \"gain.glsl\"\nvec4 apply(vec4 c) { return c * gain; }",
        find));
    EXPECT_EQ(node.program.parameters.at(0).description, "How much.");
    EXPECT_EQ(node.run({{1, 2, 3, 4}}), (Vec4{2, 4, 6, 8}));
}

TEST(FilterFile, SetUpFillsTablesThatApplyReads) {
    Node node =
        with_body("scratch += squares[int(a.x)]; return vec4(scratch, total, pair.on, uv.y);", R"(
        uniform int n = 4;
        struct Pair { bool on; float x; } pair;
        float squares[8], total = 100.0, scratch = float(n);
        vec2 uv = pxw_uv;
        void add(float x) { total += x + scratch; }
        void setup() {
            for (int i = 0; i < n; ++i) { add(squares[i] = i * i); }
            pair.on = pxw_gpuimage;
        }
        ivec2 output_size() { return ivec2(-3, total > 0.0 ? pxw_input_size.y * 2 : 0); }
        int output_format() { return PXW_RGBA16F; })");
    EXPECT_EQ(node.run({{3, 0, 0, 0}}), (Vec4{13, 130, 0, 0.125F}));
    EXPECT_TRUE(node.program.sets_size);
    EXPECT_EQ(node.block[header::output_size], 1U);
    EXPECT_EQ(node.block[header::output_format], PXW_RGBA16F);
    ASSERT_EQ(node.program.tables.size(), 2U);
    EXPECT_EQ(node.program.tables[0].name, "squares");
    EXPECT_EQ(std::bit_cast<float>(node.block[node.program.tables[0].place + 2]), 4);
    node.block[header::gpuimage] = 1;
    node.set_up();
    EXPECT_EQ(node.run({{3, 0, 0, 0}})[2], 1);
}

TEST(FilterFile, RequirementsHaveMessages) {
    Node node(compile(R"(uniform int n; uniform sampler2D s;
        void setup() {
            pxw_require(n != 1);  /// Not one.
            pxw_require(n != 2 &&
                        n != textureSize(s, 0).x);
                /// Not two,
                /// nor the width.
            if (n == 3) { pxw_require(false); }
        })" + copy));
    const auto message_for = [&](uint32_t n) {
        node.block[header::words] = n;
        return node.set_up();
    };
    EXPECT_EQ(message_for(0), "");
    EXPECT_EQ(message_for(1), "Not one.");
    EXPECT_EQ(message_for(17), "Not two, nor the width.");
    EXPECT_EQ(message_for(3), "The requirement at f.glsl:8 does not hold.");
}

TEST(FilterFile, Composites) {
    const FilterProgram program = compile(R"(/// Looks up a blur.
        /// Input: source. The picture.
        /// Input: table. Table. The colours.
        /// Graph: [0]blur=1.5[soft];
        /// Graph: [soft][1]lookup)");
    EXPECT_EQ(program.description, "Looks up a blur.");
    std::string graph = program.graph;
    std::erase_if(graph, [](char c) { return c == ' ' || c == '\n'; });
    EXPECT_EQ(graph, "[0]blur=1.5[soft];[soft][1]lookup");
    ASSERT_EQ(program.inputs().size(), 2U);
    EXPECT_EQ(program.inputs()[1].name, "table");
    EXPECT_EQ(program.inputs()[1].description, "The colours.");
    EXPECT_TRUE(program.inputs()[1].is_table);
    EXPECT_TRUE(program.apply.code.empty());
    EXPECT_EQ(program.output_count, 1U);
}

TEST(FilterFile, ThreadsCompileAtOnce) {
    std::array<ir::Function, 4> results;
    std::vector<std::thread> threads;
    threads.reserve(results.size());
    for (ir::Function& result : results) {
        threads.emplace_back([&result] { result = compile(documented).apply; });
    }
    for (size_t i = 0; i < results.size(); ++i) {
        threads[i].join();
        EXPECT_TRUE(results[i] == compile(documented).apply);
    }
}

std::string text_of(const std::filesystem::path& path) {
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    return text.str();
}

TEST(FilterFile, EveryBuiltInFilterCompilesAndIsDescribed) {
    const std::filesystem::path root = FILTERS_DIR;
    const IncludeFinder find = [&](std::string_view name, std::string_view) {
        return NamedText{std::string(name), text_of(root / "include" / name)};
    };
    size_t count = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(root)) {
        const std::filesystem::path& path = entry.path();
        if (path.extension() == ".glsl" && path.parent_path().filename() != "include") {
            const FilterProgram program = compile_filter(path.string(), text_of(path), find);
            EXPECT_NE(program.description, "") << path;
            const FilterProgram cached = from_bytes(to_bytes(program));
            EXPECT_TRUE(cached.apply == program.apply && cached.setup == program.setup &&
                        cached.graph == program.graph && to_bytes(cached) == to_bytes(program))
                << path;
            ++count;
        }
    }
    EXPECT_GT(count, 0U);
}

} // namespace
} // namespace pxw::glsl::testing
