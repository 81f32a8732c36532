#include "glsl/harness.h"

namespace pxw::glsl::testing {
namespace {

using ir::Op;
using ir::Space;

/// With a = (1, 2, 3, 4), b = (5, 6, 7, 8) and c = (0, -1, 100, 0.5), which nothing can fold.
Vec4 result_of(const std::string& body, const std::string& declarations = "") {
    return with_body(body, declarations).run({{1, 2, 3, 4}, {5, 6, 7, 8}, {0, -1, 100, 0.5F}});
}

ir::Function code_of(const std::string& body, const std::string& declarations = "") {
    return with_body(body, declarations).program.apply;
}

TEST(Language, SwizzlesReadAndWrite) {
    EXPECT_EQ(result_of("return a.wzyx.yxwz;"), (Vec4{3, 4, 1, 2}));
    EXPECT_EQ(result_of("return a.y.xxxx;"), (Vec4{2, 2, 2, 2}));
    EXPECT_EQ(result_of("a.xy = a.yx; a.wz.x += 10.0; return a;"), (Vec4{2, 1, 3, 14}));
    EXPECT_EQ(result_of("a.wzy[int(a.y)] = b.wx[int(a.x)]; return a;"), (Vec4{1, 5, 3, 4}));
}

TEST(Language, Assignments) {
    EXPECT_EQ(result_of("a += b; a *= 2.0; a -= 2.0; a /= vec4(2); return a;"),
              (Vec4{5, 7, 9, 11}));
    EXPECT_EQ(result_of("ivec4 i = ivec4(b); i.x %= 3; i.y <<= 2u; i.z >>= 1; i.w |= 3; i.w ^= 1;"
                        "i.w &= 6; return vec4(i);"),
              (Vec4{2, 24, 3, 2}));
    EXPECT_EQ(result_of("float x = a.x; return vec4(x++, ++x, x--, --x);"), (Vec4{1, 3, 3, 1}));
    EXPECT_EQ(result_of("a++; b.x = b.y = a.w; return (a.x = 9.0, a + b);"), (Vec4{14, 8, 11, 13}));
    EXPECT_EQ(result_of("int i = int(a.x); a[i++] += 10.0; a.x = i; return a;"),
              (Vec4{2, 12, 3, 4}));
}

TEST(Language, IntegersAndConversions) {
    EXPECT_EQ(result_of("int i = int(-b.z); return vec4(i / 2, i >> 1, ~i, uint(i) >> 28);"),
              (Vec4{-3, -4, 6, 15}));
    EXPECT_EQ(result_of("return vec4(bvec4(c));"), (Vec4{0, 1, 1, 1}));
    EXPECT_EQ(result_of("return vec4(ivec2(c.wy * 3.0), uint(a.y) > 1u ^^ true, float(b));"),
              (Vec4{1, -3, 0, 5}));
    EXPECT_EQ(result_of("return vec4(vec3(b).z, a);"), (Vec4{7, 1, 2, 3}));
    EXPECT_EQ(result_of("return a * int(b.x) + uvec4(a);"), (Vec4{6, 12, 18, 24}));
}

TEST(Language, ShortCircuitsSkipSideEffects) {
    EXPECT_EQ(result_of("bool p = a.x > 5.0 && ++b.x > 0.0, q = a.x < 5.0 && ++b.y > 0.0;"
                        "bool r = a.x < 5.0 || ++b.z > 0.0, s = a.x > 5.0 || ++b.w < 0.0;"
                        "return b + 100.0 * vec4(p, q, r, s);"),
              (Vec4{5, 107, 107, 9}));
    EXPECT_EQ(result_of("a.x = a.y > 5.0 ? a.z++ : a.w++; return a;"), (Vec4{4, 2, 3, 5}));
    EXPECT_EQ(
        result_of("a.x > 0.0 ? up(a.y) : up(a.z); return a;", "void up(inout float x) { x++; }"),
        (Vec4{1, 3, 3, 4}));
}

TEST(Language, Functions) {
    const std::string functions = R"(
        float twice(float x);
        float twice(vec2 x) { return twice(x.x + x.y); }
        float twice(float x) { x *= 2.0; return x; }
        void swap(inout float x, inout float y) { float t = x; x = y; y = t; }
        int split(const in float x, out int whole, float) { whole = int(x); return 7; }
        void nothing() {})";
    EXPECT_EQ(result_of("return vec4(twice(a.xy), twice(twice(a.z)), a.zw);", functions),
              (Vec4{6, 12, 3, 4}));
    EXPECT_EQ(result_of("nothing(); swap(a.x, a[int(a.z)]); return a;", functions),
              (Vec4{4, 2, 3, 1}));
    EXPECT_EQ(result_of("a.y = split(b.x + c.w, a.x, 0.0); return a;", functions),
              (Vec4{5, 7, 3, 4}));
}

TEST(Language, GlobalsStartAtZeroOrTheirInitialiser) {
    const std::string globals = R"(
        uniform float k = 3.0;
        const vec2 fixed_pair = vec2(10, 20);
        float counter, big[300], first = k + 1.0, second = first * 2.0;
        float next() { return ++counter; }
        float third = next();)";
    EXPECT_EQ(
        result_of("for (int i = 0; i < int(a.z); ++i) { next(); } vec2 local;"
                  "return vec4(counter, second, big[int(c.z)] + local.y, fixed_pair[int(a.x)]);",
                  globals),
        (Vec4{4, 8, 0, 20}));
}

TEST(Language, Structs) {
    const std::string types = R"(
        struct Inner { bool flag; vec2 pair[2]; };
        struct Outer { int id; Inner inner; };
        Outer make(vec4 v) { return Outer(int(v.x), Inner(v.y > 2.0, vec2[](v.xy, v.zw))); })";
    EXPECT_EQ(result_of("Outer o = make(a); o.inner.pair[o.id].y = 9.0;"
                        "return vec4(o.inner.pair[1], make(b).inner.pair[o.id].x, o == make(a));",
                        types),
              (Vec4{3, 9, 7, 0}));
    EXPECT_EQ(result_of("Outer all[6]; all[int(a.z)] = make(b); Outer o = all[int(a.x + a.y)];"
                        "return vec4(o.id, o.inner.flag, all[2].inner.flag, o == make(b));",
                        types),
              (Vec4{5, 1, 0, 1}));
}

TEST(Language, Arrays) {
    EXPECT_EQ(result_of("float x[3] = {a.x, a.y, a.z}, y[3]; y = x; bool same = x == y; y[2] = 0.0;"
                        "return vec4(same, x != y, x[2], x.length());"),
              (Vec4{1, 1, 3, 3}));
    for (const std::string size : {"3", "40", "400"}) {
        EXPECT_EQ(result_of("vec2 m[2][" + size +
                            "]; m[int(a.x)][int(a.y)].yx = b.xy;"
                            "return vec4(m[1][2], m[0][2].x, m[1][int(a.y)][int(a.x)]);"),
                  (Vec4{6, 5, 0, 5}));
    }
    EXPECT_EQ(
        result_of("return vec4(sum(table, 2), sum(table, 5), doubled(table)[int(a.w)], table[4]);",
                  R"(uniform float table[5] = float[](1, 2, 4, 8, 16);
                           float sum(float v[5], int n) { float s; while (n > 0) s += v[--n]; return s; }
                           float[5] doubled(float v[5]) { v[4] *= 2.0; return v; })"),
        (Vec4{3, 31, 32, 16}));
}

TEST(Language, LargeArgumentsBehaveAsCopies) {
    const std::string functions = R"(
        float g[30];
        void bump(inout float v[30], int n) { for (int i = 0; i < n; ++i) { v[i] += 1.0; } }
        float spoil(float v[30]) { return ++v[1]; }
        float both(inout float v[30], float w[30]) { v[1] += 10.0; return w[1]; }
        float with_global(float v[30]) { g[1] += 10.0; return v[1]; })";
    EXPECT_EQ(result_of("float x[30]; bump(x, int(a.y)); bump(g, int(a.y));"
                        "return vec4(spoil(x), both(x, x), x[1], with_global(g));",
                        functions),
              (Vec4{2, 1, 11, 1}));
    const ir::Function code =
        code_of("float x[30]; bump(x, int(a.y)); return vec4(x[3]);", functions);
    EXPECT_EQ(count_of(Space::Private, code), 1U);
    EXPECT_EQ(count_of(Op::Load, code), 2U);
}

TEST(Language, IndexesAreClamped) {
    const std::string reads =
        "return vec4(v[int(c.y)], v[int(c.z)], v[uint(int(c.y))], v[int(a.x)]);";
    EXPECT_EQ(result_of("vec4 v = b;" + reads), (Vec4{5, 8, 8, 6}));
    EXPECT_EQ(result_of(reads, "const int v[] = int[](3, 4, 5, 6, 7, 8);"), (Vec4{3, 8, 8, 4}));
    EXPECT_EQ(result_of(reads, "uniform int v[] = int[](3, 4, 5);"), (Vec4{3, 5, 5, 4}));
    EXPECT_EQ(result_of("float v[50]; v[int(c.z)] = 1.0; v[int(c.y)] = 2.0;" + reads),
              (Vec4{2, 1, 1, 0}));
    EXPECT_EQ(result_of("for (int i = -1; i < 6; ++i) { a[i] += 1.0; } return a;"),
              (Vec4{3, 3, 4, 7}));
}

TEST(Language, MatrixConstructorsAndElements) {
    EXPECT_EQ(result_of("return vec4(mat2(a.y));"), (Vec4{2, 0, 0, 2}));
    EXPECT_EQ(result_of("mat3 m = mat3(mat2(a)); return vec4(m[1], m[2][2]);"), (Vec4{3, 4, 0, 1}));
    EXPECT_EQ(result_of("return vec4(mat2(mat2x4(a, b)));"), (Vec4{1, 2, 5, 6}));
    EXPECT_EQ(result_of("mat2 m = mat2(a); m[int(a.x)][int(c.x)] = 9.0; return vec4(-m + 1.0);"),
              (Vec4{0, -1, -8, -3}));
    EXPECT_EQ(result_of("mat2 m = mat2(a); m *= mat2(b); m *= 2.0; return vec4(m);"),
              (Vec4{46, 68, 62, 92}));
    EXPECT_EQ(result_of("b.xy *= mat2(a); return b;"), (Vec4{17, 39, 7, 8}));
}

TEST(Language, ATestMayHaveSideEffects) {
    EXPECT_EQ(
        result_of("int i = 0, n = 0; while (i++ < int(a.z)) { n += i; } return vec4(i, n, 0, 0);"),
        (Vec4{4, 6, 0, 0}));
    EXPECT_EQ(result_of("while (bool more = a.x < b.x) { a.x += float(more); } return a;"),
              (Vec4{5, 2, 3, 4}));
}

TEST(Output, AnEarlyReturnIsOneChoice) {
    const ir::Function code = code_of("if (a.x > 0.5) return b; return c;");
    EXPECT_EQ(count_of(Op::Select, code), 4U);
    EXPECT_EQ(count_of(Op::If, code) + count_of(Op::Not, code), 0U);
}

TEST(Output, ACountedLoopHasNoFlags) {
    const ir::Function code =
        code_of("for (int i = 0; i < n; ++i) { a.x *= b.x; } return a;", "uniform int n;");
    EXPECT_EQ(count_of(Op::Carried, code), 2U);
    EXPECT_EQ(count_of(Op::And, code) + count_of(Op::Select, code) + count_of(Op::If, code), 0U);
}

TEST(Output, SmallLoopsAreUnrolledAndTheirArraysVanish) {
    const ir::Function code =
        code_of(R"(
        vec4 window[9];
        for (int y = -1; y <= 1; ++y) for (int x = -1; x <= 1; ++x) {
            window[3 * y + x + 4] = texelFetch(s, pxw_pixel + ivec2(x, y), 0);
        }
        for (int i = 0; i < 9; ++i) { if (i == 4) continue; a += window[i] * weights[i]; }
        return a;)",
                "uniform sampler2D s; const float weights[] = float[](1, 2, 3, 4, 5, 6, 7, 8, 9);");
    EXPECT_EQ(count_of(Op::Loop, code), 0U);
    EXPECT_EQ(count_of(Op::Fetch, code), 8U);
    EXPECT_TRUE(code.memories.empty());
}

TEST(Output, LongLoopsStayLoops) {
    const ir::Function code = code_of("for (int i = 0; i < 1000; ++i) { a.x *= b.x; } return a;");
    EXPECT_EQ(count_of(Op::Loop, code), 1U);
    EXPECT_EQ(count_of(Op::Mul, code), 1U);
}

TEST(Output, ArraysGoToTheRightMemory) {
    const std::string read = "return vec4(v[int(a.x)]);";
    const std::string table = " float v[] = float[](1, 2, 3, 4, 5, 6);" + read;
    for (const char* qualifier : {"const", ""}) {
        const ir::Function code = code_of(qualifier + table);
        EXPECT_EQ(count_of(Space::Constant, code), 1U);
        EXPECT_EQ(count_of(Space::Private, code), 0U);
    }
    EXPECT_EQ(count_of(Space::Private, code_of("float v[30]; v[3] = b.x;" + read)), 1U);
    EXPECT_EQ(count_of(Space::Private, code_of("vec4 v = b;" + read)), 0U);
}

TEST(Output, CommonFunctionsTakeTheirCheapForms) {
    EXPECT_EQ(count_of(Op::Saturate, code_of("return clamp(a, 0.0, 1.0);")), 4U);
    EXPECT_EQ(count_of(Op::Mul, code_of("return mix(a, b, c);")), 4U);
    EXPECT_EQ(count_of(Op::Exp2, code_of("return pow(a, vec4(0.5, 2, 3, 4));")), 0U);
    EXPECT_EQ(count_of(Op::Div, code_of("return mod(a, 2.0);")), 0U);
    EXPECT_EQ(
        count_of(Op::Div, code_of("if (a.x > 0.0) a.xy = pxw_uv; else a.zw = pxw_uv; return a;")),
        2U);
}

} // namespace
} // namespace pxw::glsl::testing
