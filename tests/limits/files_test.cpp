// Each limit of docs/limits.md on shaders and colour tables: at it, and past it.
#include "limits/capped.h"

namespace {

using namespace test;
using TableLimits = Capped;

class ShaderLimits : public Capped {
protected:
    void add(const std::string& source) { load("shader=file=" + write("my.glsl", source)); }
    void declare(const std::string& declarations) { add(declarations + copying_filter); }
    void apply(const std::string& body, const std::string& declarations = "") {
        add(declarations + "\nvec4 apply(vec4 c) {" + body + " return c; }");
    }
    void isf(const std::string& header) {
        add("/*{" + header + "}*/ void main() { gl_FragColor = vec4(1.0); }");
    }
};

TEST_F(ShaderLimits, SourceBytes) {
    const std::string spaces(mebibyte - std::string_view(copying_filter).size(), ' ');
    declare(spaces);
    EXPECT_PAST_LIMIT(declare(spaces + ' '), "my.glsl", "1048576 bytes");
    EXPECT_PAST_LIMIT(load("shader=file=" + write("huge.glsl", "", 8192 * mebibyte)), "1048576");
    write("half.glsl", spaces.substr(mebibyte / 2));
    EXPECT_PAST_LIMIT(declare("#include \"half.glsl\"\n" + std::string(mebibyte / 2, ' ')),
                      "1048576 bytes");
}

TEST_F(ShaderLimits, Includes) {
    write("empty.glsl", "");
    declare(copies("#include \"empty.glsl\"\n", 100));
    EXPECT_PAST_LIMIT(declare(copies("#include \"empty.glsl\"\n", 101)), "100 includes");
}

TEST_F(ShaderLimits, TokensFromMacros) {
    const std::string macro = "#define MANY " + copies("1,", 500) + "1\n";
    EXPECT_PAST_LIMIT(apply("int x[] = {" + copies("MANY,", 10) + "1};", macro),
                      "10000 tokens from macros in a statement");
    EXPECT_PAST_LIMIT(apply(copies("int x%[] = {MANY};", 1001), macro),
                      "1000000 tokens from macros");
}

TEST_F(ShaderLimits, InputsAndOutputs) {
    declare(copies("uniform sampler2D s%;", 15));
    EXPECT_PAST_LIMIT(declare(copies("uniform sampler2D s%;", 16)), "16 inputs");
    add("vec4 apply(vec4 c" + copies(", out vec4 o%", 15) + ") { return c; }");
    EXPECT_PAST_LIMIT(add("vec4 apply(vec4 c" + copies(", out vec4 o%", 16) + ") { return c; }"),
                      "16 outputs");
}

TEST_F(ShaderLimits, Statements) {
    EXPECT_PAST_LIMIT(apply("c = c" + copies("+c", 1000) + ';'), "1000 operators");
    declare("const int x[] = {" + copies("1,", 4990) + "1};");
    EXPECT_PAST_LIMIT(declare("const int x[] = {" + copies("1,", 5001) + "1};"), "5000 commas");
}

TEST_F(ShaderLimits, Nesting) {
    const auto blocks = [](size_t depth) {
        return std::string(depth, '{') + "c++;" + std::string(depth, '}');
    };
    apply(blocks(390));
    EXPECT_PAST_LIMIT(apply(blocks(401)), "400 levels of nesting");
    EXPECT_PAST_LIMIT(apply(blocks(500'000)), "400 levels of nesting");
    EXPECT_PAST_LIMIT(apply(copies("do ", 50'000) + "c++;" + copies("while(false);", 50'000)),
                      "400 levels of nesting");
    EXPECT_PAST_LIMIT(apply(copies("if (c.x < 0.0) c++; else ", 30'000) + "c--;"),
                      "400 levels of nesting");
    EXPECT_FAILS(apply("f();", "void f() { f(); }"), PXW_ERROR_FILTER, "ecursi");
}

TEST_F(ShaderLimits, Instructions) {
    EXPECT_PAST_LIMIT(apply(copies("c = f(c);", 1000),
                            "vec4 f(vec4 x) {" + copies("x = sin(x);", 100) + " return x; }"),
                      "200000 instructions");
}

TEST_F(ShaderLimits, Numbers) {
    declare("uniform float x[65000];");
    EXPECT_PAST_LIMIT(declare("uniform float x[65537];"), "65536 numbers in a variable");
    EXPECT_PAST_LIMIT(declare("uniform float x[40000], y[40000];"), "65536 numbers in uniforms");
    apply("float x[16384]; x[int(c.x)] = 1.0; c.y = x[int(c.z)];");
    EXPECT_PAST_LIMIT(apply("float x[16385]; x[int(c.x)] = 1.0;"), "16384", "local arrays");
}

TEST_F(ShaderLimits, ParametersReadAtFixedPlaces) {
    const auto explain = [&](size_t count) {
        const std::string source = "uniform float x[5000]; vec4 apply(vec4 c) {" +
                                   copies("c.r += x[%];", count) + " return c; }";
        return load("shader=file=" + write("my.glsl", source))
            .explain(pixweld::Frame(4, 4, PXW_RGBA8));
    };
    EXPECT_THAT(explain(4000), testing::HasSubstr("shader"));
    EXPECT_PAST_LIMIT(explain(4097), "4096 separate parameters");
}

TEST_F(ShaderLimits, ListsInDocComments) {
    const auto values = [](size_t count) {
        return "uniform int mode; /// Values: " + copies("v%,", count - 1) + "last.";
    };
    declare(values(1000));
    EXPECT_PAST_LIMIT(declare(values(1001)), "1000 names");
    EXPECT_PAST_LIMIT(declare(values(130'000)), "1000 names");
    EXPECT_PAST_LIMIT(declare(copies("///Result: vec2 r%.\n", 40'000)), "16 outputs");
}

TEST_F(ShaderLimits, ParametersMayFillTheSource) {
    host.add_filter("many", copies("uniform float p%;\n", 40'000) + copying_filter);
    EXPECT_EQ(pixweld::describe_filter("many", host.get()).param_count, 40'000);
}

TEST_F(ShaderLimits, Isf) {
    const auto inputs = [](size_t count, const std::string& type) {
        const std::string entries = copies(R"({"NAME": "i%", "TYPE": ")" + type + "\"},", count);
        return "\"INPUTS\": [" + entries.substr(0, entries.size() - 1) + ']';
    };
    isf(inputs(1000, "float"));
    EXPECT_PAST_LIMIT(isf(inputs(1001, "float")), "1000 entries in INPUTS");
    isf("\"PASSES\": [" + copies("{},", 63) + "{}]");
    EXPECT_PAST_LIMIT(isf("\"PASSES\": [" + copies("{},", 64) + "{}]"), "64 passes");
    isf(inputs(14, "image") + R"(, "PASSES": [{"TARGET": "b"}, {}])");
    EXPECT_PAST_LIMIT(isf(inputs(15, "image") + R"(, "PASSES": [{"TARGET": "b"}, {}])"),
                      "15 images and buffers");
    isf("\"UNUSED\": " + std::string(400'000, '[') + std::string(400'000, ']'));
}

TEST_F(ShaderLimits, IsfPassesTogether) {
    const auto passes = [&](size_t count) {
        add("/*{\"PASSES\": [" + copies("{},", count - 1) + "{}]}*/ void main() { vec4 x = " +
            "gl_FragCoord;" + copies("x = sin(x);", 2000) + " gl_FragColor = x; }");
    };
    passes(2);
    EXPECT_PAST_LIMIT(passes(64), "200000 instructions in all passes together");
}

TEST_F(ShaderLimits, ComputeShaders) {
    const std::string node =
        "shader=file=" + write("my.comp", "#version 450\nlayout(local_size_x = 1) in;\n"
                                          "buffer B { float v[]; };\n"
                                          "void main() { v[gl_GlobalInvocationID.x] = 1.0; }");
    allow_mebibytes(4096); // For the driver.
    const pixweld::Context device(quiet_desc("vulkan"));
    const auto size = [&](const std::string& values) {
        return pixweld::Graph(device, node + values).describe_output({}).width;
    };
    EXPECT_EQ(size(":v_width=8:v_height=1"), 8);
    EXPECT_PAST_LIMIT(size(":v_width=32768:v_height=16385"), "'v' would hold");
    EXPECT_PAST_LIMIT(size(":v_width=8:v_height=1:groups_y=1001:groups_z=1000"), "work groups");
}

TEST_F(ShaderLimits, AKernelsRowsOfGroups) {
    const std::string node =
        "shader=file=" + write("my.cl", "kernel void fill(global float* v) { v[0] = 1; }");
    allow_mebibytes(4096); // For the driver.
    const pixweld::Context device(quiet_desc("opencl"));
    const auto size = [&](const std::string& rows) {
        const std::string text = node + ":v_width=8:v_height=1:groups_y=" + rows;
        return pixweld::Graph(device, text).describe_output({}).width;
    };
    EXPECT_EQ(size("32768"), 8);
    EXPECT_PAST_LIMIT(size("32769"), "32768 along y");
}

TEST_F(TableLimits, FileBytes) {
    EXPECT_PAST_LIMIT(load("lut=file=" + write("a.cube", "", 512 * mebibyte + 1)), "a.cube",
                      "536870912 bytes");
    EXPECT_PAST_LIMIT(load("tone_curve=file=" + write("a.acv", "", 65'537)), "65536 bytes");
    const pxw_table_desc unread = {sizeof unread, 0, "cube", "", 512 * mebibyte + 1};
    EXPECT_PAST_LIMIT(pixweld::check(pxw_filter_add_table(host.get(), "t", &unread)), "536870912");
}

TEST_F(TableLimits, Entries) {
    host.add_table("longest", "LUT_1D_SIZE 65536\n" + copies("0 0 0\n", 65536));
    EXPECT_PAST_LIMIT(host.add_table("t", "LUT_1D_SIZE 65537"), "65536");
    EXPECT_PAST_LIMIT(host.add_table("t", "LUT_3D_SIZE 257"), "256");
    EXPECT_PAST_LIMIT(host.add_table("t", copies("0 ", 1'000'000), "3dl"), "65536 points");
    EXPECT_FAILS(host.add_table("t", "LUT_3D_SIZE 256\n0 0 0"), PXW_ERROR_FILE,
                 "after 1 of its 16777216 rows");
}

TEST_F(TableLimits, PointsOfACurve) {
    const auto curve = [&](char points) {
        std::string bytes = {0, 4, 0, 1, 0, points};
        for (char x = 0; x < points; ++x) {
            bytes += {0, x, 0, x};
        }
        return load("tone_curve=file=" + write("a.acv", bytes));
    };
    EXPECT_EQ(curve(64).numbers("tone_curve", "rgb_composite_control_points").size(), 128);
    EXPECT_PAST_LIMIT(curve(65), "65 points", "64");
}

TEST_F(TableLimits, Baking) {
    const auto bake = [&](uint32_t side, const std::string& title) {
        return load("null").bake({sizeof(pxw_bake_desc), 0, side, title.c_str(), 0, 0});
    };
    EXPECT_THAT(bake(2, std::string(200, 't')), testing::HasSubstr(std::string(200, 't')));
    EXPECT_PAST_LIMIT(bake(2, std::string(201, 't')), "201 bytes", "200");
    EXPECT_PAST_LIMIT(bake(130, ""), "129");
}

TEST_F(TableLimits, Pictures) {
    const auto load_square = [&](uint32_t side) {
        pxw_context_desc desc = quiet_desc("reference");
        desc.threads = 1;
        desc.load_image_user = &side;
        desc.load_image = [](const pxw_image_request* request, void* user) {
            const uint32_t length = *static_cast<uint32_t*>(user);
            const std::vector<uint8_t> pixels(size_t{length} * length);
            const pixweld::Frame frame(length, length, PXW_GRAY8, pixels.data());
            return request->deliver(request, &frame);
        };
        pixweld::Graph(pixweld::Context(desc), "lut=file=" + write("a.png", "", 1));
    };
    load_square(4096);
    EXPECT_PAST_LIMIT(load_square(17 * 17 * 17), "289 a side", "256");
    EXPECT_PAST_LIMIT(load_square(8193), "67108864 pixels");
}

} // namespace
