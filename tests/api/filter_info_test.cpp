// What the description of a filter tells an editor.
#include "support/api.h"

#include <filesystem>
#include <fstream>

namespace test {
namespace {

const pxw_filter_info& describe_source(const std::string& declarations) {
    const std::string source = declarations + "\nvec4 apply(vec4 c) { return c; }";
    return pixweld::describe_filter("shader=source=" + pixweld::quote(source), context().get());
}

std::vector<std::string> controls_of(const pxw_filter_info& filter) {
    std::vector<std::string> controls;
    for (const pxw_param_info* param : std::span(filter.params, filter.param_count)) {
        controls.emplace_back(param->control);
    }
    return controls;
}

TEST(FilterInfo, ControlsComeFromTagsAndLeaveTheDescription) {
    const pxw_filter_info& filter = describe_source(R"(
uniform vec4 tint = vec4(1.0);  /// A tint. Control: color. Range: 0 to 1.
uniform vec2 from;  /// Control: point.
uniform vec2 to;  /// Control: point_in_widths.
uniform vec3 gains;)");
    EXPECT_THAT(controls_of(filter), testing::ElementsAre("color", "point", "point_in_widths", ""));
    EXPECT_STREQ(filter.params[0]->description, "A tint.");
}

TEST(FilterInfo, BuiltInFiltersHaveControls) {
    EXPECT_THAT(controls_of(pixweld::describe_filter("vignette")),
                testing::ElementsAre("point", "color", "", ""));
    EXPECT_THAT(controls_of(pixweld::describe_filter("tone_curve")),
                testing::ElementsAre("curve", "curve", "curve", "curve"));
}

TEST(FilterInfo, AControlMustSuitItsParameter) {
    EXPECT_FAILS(describe_source("uniform vec2 k;  /// Control: color."), PXW_ERROR_FILTER,
                 "only for a vec3 or a vec4");
    EXPECT_FAILS(describe_source("uniform ivec2 k;  /// Control: point."), PXW_ERROR_FILTER,
                 "only for a vec2");
    EXPECT_FAILS(describe_source("uniform vec2 k[4];  /// Control: curve."), PXW_ERROR_FILTER,
                 "only for a list of vec2");
    EXPECT_FAILS(describe_source("uniform float k;  /// Control: dial."), PXW_ERROR_FILTER,
                 "not 'dial'");
}

TEST(FilterInfo, FilesAreAllThatWasRead) {
    const std::string made =
        testing::TempDir() + "pixweld-files-" + std::to_string(std::random_device()());
    std::filesystem::create_directory(made);
    const std::filesystem::path folder = std::filesystem::canonical(made);
    std::ofstream(folder / "gain.glsl") << "const float gain = 2.0;\n";
    std::ofstream(folder / "inner.glsl")
        << "#include \"gain.glsl\"\nvec4 apply(vec4 c) { return c * gain; }\n";
    std::ofstream(folder / "outer.glsl")
        << "/// Input: source. The picture.\n/// Graph: shader=inner.glsl,shader=inner.glsl\n";
    const auto files_of = [&](const char* name) {
        const pxw_filter_info& filter = pixweld::describe_filter(
            "shader=file=" + pixweld::quote((folder / name).string()), context().get());
        return std::vector<std::filesystem::path>(filter.files, filter.files + filter.file_count);
    };
    EXPECT_THAT(files_of("inner.glsl"),
                testing::UnorderedElementsAre(folder / "inner.glsl", folder / "gain.glsl"));
    EXPECT_THAT(files_of("outer.glsl"),
                testing::UnorderedElementsAre(folder / "outer.glsl", folder / "inner.glsl",
                                              folder / "gain.glsl"));
    EXPECT_EQ(pixweld::describe_filter("vignette").file_count, 0U);
    std::filesystem::remove_all(folder);
}

} // namespace
} // namespace test
