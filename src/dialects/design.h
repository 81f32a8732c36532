#pragma once

#include "dialects/dialects.h"
#include "dialects/shader_text.h"

namespace pxw::dialects {

/// A variable that the host gives a value. The expression is GLSL, and may use these:
///   vec2 pxw_uv     the pixel's centre or, in a vertex shader, the corner; from 0 to 1
///   vec2 pxw_size   of the pass
///   float pxw_time, pxw_time_step; int pxw_frame, pxw_pass
struct Supplied {
    std::string type;
    std::string name;
    std::string expression;
};

/// What is known of a uniform beyond its declaration.
struct Note {
    std::string description = {};
    std::vector<double> defaults = {}; ///< As a constructor's arguments.
    std::optional<glsl::Interval> range = {};
    uint32_t line = 1;
    std::string name = {}; ///< The parameter's, if it is not the uniform's.
    std::string control = {};
};

struct NamedImage {
    std::string sampler;
    std::string name;
    std::string description;
};

struct BufferDesign {
    std::string sampler;
    Buffer traits = {};
    /// GLSL, in which pxw_size is the output's size. Empty for that size.
    std::string width = {};
    std::string height = {};
    uint32_t line = 1;

    [[nodiscard]] bool is_sized() const { return !width.empty() || !height.empty(); }
};

enum class Entry : uint8_t { Main, Transition, MainImage };

/// How a dialect hosts one shader.
struct Design {
    std::string description;
    Entry entry = Entry::Main;
    bool y_is_up = true;
    glsl::AlphaNeed alpha = glsl::AlphaNeed::Straight;
    /// Its images are textures with settings, which may be unrelated to the output's size.
    bool has_channels = false;
    bool takes_matrices_as_uploaded = false; ///< By columns, as the host's own code lists them.

    std::string prelude; ///< GLSL that stands before each of its files.
    std::string vertex_extension;
    std::string vertex_prelude;
    std::vector<Supplied> supplied;
    bool declares_supplied = true; ///< Otherwise a shader declares those that it wants.
    std::map<std::string, Note, std::less<>> notes;

    std::vector<NamedImage> first_inputs; ///< Those that are declared come before other samplers.
    std::vector<std::pair<std::string, std::string>> imports; ///< A sampler and a path.
    std::vector<BufferDesign> buffers;
    std::vector<std::optional<uint32_t>> targets = {std::nullopt}; ///< One for each pass.
};

Design design_gpuimage();
Design design_transition(const ShaderText& text);
Design design_shadertoy(const ShaderText& text);
Design design_isf(const ShaderText& text);

/// Adds the parameter `name`, and supplies it with the frame's time added to its seconds.
void supply_date(Design& design, const std::string& name, int first_month);
/// One line of help, from a comment or a label.
std::string help_text(std::string_view text);

} // namespace pxw::dialects
