// Mesa's ES 3.0 context accepts some of what later versions added, and glslang does not.

#include "backends/gles30/shaders.h"
#include "glsl/glslang_process.h"
#include "support/api.h"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>

#include <set>

namespace test {
namespace {

using pxw::backend::gles30::Shaders;

/// Empty if the program is valid.
std::string faults_in(const Shaders& shaders) {
    pxw::glsl::start_glslang();
    TBuiltInResource resources = *GetDefaultResources();
    resources.maxDrawBuffers = pxw::backend::gles30::most_targets;
    glslang::TShader vertex(EShLangVertex);
    glslang::TShader fragment(EShLangFragment);
    glslang::TProgram program;
    for (const auto& [shader, text] : {std::pair(&vertex, shaders.vertex.c_str()),
                                       std::pair(&fragment, shaders.fragment.c_str())}) {
        if (!std::string_view(text).starts_with("#version 300 es\n")) {
            return "it is of another version";
        }
        shader->setStrings(&text, 1);
        if (!shader->parse(&resources, 300, false, EShMsgDefault)) {
            return shader->getInfoLog();
        }
        program.addShader(shader);
    }
    return program.link(EShMsgDefault) ? "" : program.getInfoLog();
}

/// The text after each heading, up to the next comment that starts a line.
std::vector<std::string> parts_headed(const std::string& text, const std::string& heading) {
    std::vector<std::string> parts;
    for (size_t at = text.find(heading); at != std::string::npos; at = text.find(heading, at)) {
        at += heading.size();
        parts.push_back(text.substr(at, text.find("\n// ", at) - at));
    }
    return parts;
}

class Sources : public testing::Test {
protected:
    void check(const std::string& text, pxw_format format) {
        pixweld::Graph graph(context("gles30"), text);
        const std::vector inputs(graph.input_count(), pixweld::Frame(512, 512, format));
        const std::string source = graph.explain(inputs, PXW_FORM_SOURCE);
        const std::vector<std::string> vertices = parts_headed(source, "// vertex shader\n");
        const std::vector<std::string> fragments = parts_headed(source, "// fragment shader\n");
        ASSERT_EQ(vertices.size(), fragments.size()) << text;
        EXPECT_FALSE(vertices.empty()) << text;
        for (size_t i = 0; i < vertices.size(); ++i) {
            if (checked.insert(vertices[i] + fragments[i]).second) {
                EXPECT_EQ(faults_in({vertices[i], fragments[i]}), "") << text;
            }
        }
    }

    std::set<std::string> checked;
};

TEST_F(Sources, OfEveryFilterAreValid) {
    const std::vector<std::string> filters = pixweld::list_filters();
    for (const std::string& filter : filters) {
        check(graph_with(filter), PXW_RGBA8);
    }
    EXPECT_GT(checked.size(), filters.size());
}

TEST_F(Sources, ForEverySizeOfPixelAreValid) {
    for (const pxw_format order : {PXW_GRAY, PXW_RGB, PXW_RGBA}) {
        for (const pxw_format sample : {PXW_U8, PXW_U16, PXW_F16, PXW_F32}) {
            check("sharpen", order | sample);
            check("color_invert", order | sample | PXW_PLANAR);
        }
    }
    for (const uint32_t bytes : {1, 2, 3, 4, 6, 8, 12}) {
        EXPECT_EQ(faults_in(pxw::backend::gles30::packing_shaders(bytes)), "") << bytes;
    }
}

TEST_F(Sources, WithAFunctionOfALaterVersionAreRefused) {
    Shaders shaders = pxw::backend::gles30::packing_shaders(1);
    shaders.vertex += "vec4 later(uint word) { return unpackUnorm4x8(word); }";
    EXPECT_THAT(faults_in(shaders), testing::HasSubstr("unpackUnorm4x8"));
}

} // namespace
} // namespace test
