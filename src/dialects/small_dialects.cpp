#include "dialects/design.h"
#include "os/parse_number.h"

#include <algorithm>
#include <cmath>

namespace pxw::dialects {
namespace {

std::optional<double> read_literal(std::string_view text) {
    if (text == "true" || text == "false") {
        return text == "true" ? 1 : 0;
    }
    text.remove_prefix(text.starts_with('+') ? 1 : 0);
    text.remove_suffix(text.ends_with('f') ? 1 : 0);
    const auto number = os::parse_number<double>(text);
    return number && std::isfinite(*number) ? number : std::nullopt;
}

/// `comment` reads "= VALUE", "= TYPE(VALUE, ...)", and perhaps then "; // HELP".
Note read_default(glsl::Location where, std::string_view comment) {
    const size_t end = std::min({comment.find(';'), comment.find("//"), comment.size()});
    const std::string_view whole = glsl::trimmed(comment.substr(1, end - 1));
    std::string_view value = whole;
    if (const size_t open = value.find('('); open != glsl::nowhere && value.ends_with(')')) {
        value = value.substr(open + 1, value.size() - open - 2);
    }
    const size_t help = std::min(comment.find_first_not_of("; \t/", end), comment.size());
    Note note = {.description = help_text(comment.substr(help)), .line = where.line};
    for (size_t start = 0; start <= value.size();) {
        const size_t comma = std::min(value.find(',', start), value.size());
        const auto number = read_literal(glsl::trimmed(value.substr(start, comma - start)));
        if (!number) {
            refuse(where,
                   "the default '{}' must be a number, true, false or a constructor of those",
                   whole);
        }
        note.defaults.push_back(*number);
        start = comma + 1;
    }
    return note;
}

} // namespace

std::string help_text(std::string_view text) {
    std::string line(text.substr(std::min(text.find_first_not_of("/* \t"), text.size())));
    std::ranges::replace_if(
        line, [](char c) { return static_cast<unsigned char>(c) < ' '; }, ' ');
    return std::string(glsl::trimmed(line));
}

void supply_date(Design& design, const std::string& name, int first_month) {
    design.prelude += "uniform vec4 pxw_date;\n";
    design.notes["pxw_date"] = {.description =
                                    "The year, month, day and second of the day at time 0.",
                                .defaults = {2000, static_cast<double>(first_month), 1, 0},
                                .name = name};
    design.supplied.push_back({"vec4", name, "pxw_date + vec4(0.0, 0.0, 0.0, pxw_time)"});
}

Design design_gpuimage() {
    Design design;
    design.description = "A GPUImage shader.";
    design.y_is_up = false;
    design.alpha = glsl::AlphaNeed::Any;
    design.vertex_extension = ".vsh";
    design.declares_supplied = false;
    design.takes_matrices_as_uploaded = true;
    design.supplied = {{"vec4", "position", "vec4(pxw_uv * 2.0 - 1.0, 0.0, 1.0)"},
                       {"float", "texelWidth", "1.0 / pxw_size.x"},
                       {"float", "texelHeight", "1.0 / pxw_size.y"},
                       {"float", "imageWidthFactor", "1.0 / pxw_size.x"},
                       {"float", "imageHeightFactor", "1.0 / pxw_size.y"},
                       {"float", "aspectRatio", "pxw_size.y / pxw_size.x"}};
    for (const std::string number : {"", "2", "3", "4"}) {
        const std::string sampler = "inputImageTexture" + number;
        design.first_inputs.push_back({sampler, sampler, ""});
        design.supplied.push_back({"vec2", "textureCoordinate" + number, "pxw_uv"});
        design.supplied.push_back(
            {"vec4", "inputTextureCoordinate" + number, "vec4(pxw_uv, 0.0, 1.0)"});
    }
    for (const auto& [side, step] :
         {std::pair("left", "-1, 0"), std::pair("right", "1, 0"), std::pair("top", "0, -1"),
          std::pair("bottom", "0, 1"), std::pair("topLeft", "-1, -1"),
          std::pair("topRight", "1, -1"), std::pair("bottomLeft", "-1, 1"),
          std::pair("bottomRight", "1, 1")}) {
        for (const char* number : {"", "2"}) {
            design.supplied.push_back({"vec2", fmt::format("{}TextureCoordinate{}", side, number),
                                       fmt::format("pxw_uv + vec2({}) / pxw_size", step)});
        }
    }
    return design;
}

Design design_transition(const ShaderText& text) {
    Design design;
    design.description = "A gl-transitions transition.";
    design.entry = Entry::Transition;
    design.prelude = "uniform sampler2D pxw_from, pxw_to;\n"
                     "vec4 getFromColor(vec2 uv) { return texture(pxw_from, uv); }\n"
                     "vec4 getToColor(vec2 uv) { return texture(pxw_to, uv); }\n";
    design.prelude += text.declarations().contains("progress") ? "" : "uniform float progress;\n";
    design.supplied = {{"float", "ratio", "pxw_size.x / pxw_size.y"}};
    design.first_inputs = {{"pxw_from", "from", "The picture at progress 0."},
                           {"pxw_to", "to", "The picture at progress 1."}};
    design.notes["progress"] = {.description = "How far the transition has gone.",
                                .range = glsl::Interval{0, 1}};
    for (const auto& [name, declaration] : text.declarations()) {
        if (declaration.qualifier == "uniform" && declaration.comment.starts_with('=')) {
            design.notes[std::string(name)] =
                read_default(text.at(declaration.line), declaration.comment);
        }
    }
    return design;
}

Design design_shadertoy(const ShaderText& text) {
    Design design;
    design.description = "A Shadertoy image shader.";
    design.entry = Entry::MainImage;
    design.has_channels = true;
    design.prelude = text.uses_as_name("HW_PERFORMANCE") ? "#define HW_PERFORMANCE 1\n" : "";
    const auto declare = [&](std::string_view type, const std::string& name) {
        if (text.mentions(name) && !text.declarations().contains(name)) {
            design.prelude += fmt::format("uniform {} {};\n", type, name);
        }
    };
    std::vector<std::string> sizes;
    for (int channel = 0; channel < 4; ++channel) {
        const std::string name = fmt::format("iChannel{}", channel);
        const bool is_ours = text.mentions(name) && !text.declarations().contains(name);
        // A file's own declaration of a channel comes after the code that is supplied.
        const std::string sampler = is_ours ? name : "pxw_" + name;
        sizes.push_back(text.mentions(name) ? fmt::format("vec3(textureSize({}, 0), 1.0)", sampler)
                                            : "vec3(0.0)");
        design.prelude +=
            text.mentions(name) ? fmt::format("uniform sampler2D {};\n", sampler) : "";
        design.first_inputs.push_back({sampler, name, ""});
    }
    declare("vec4", "iMouse");
    design.notes["iMouse"].description =
        "The pointer, in pixels from the bottom left, and then where it was pressed.";
    design.supplied = {
        {"vec3", "iResolution", "vec3(pxw_size, 1.0)"},
        {"float", "iTime", "pxw_time"},
        {"float", "iGlobalTime", "pxw_time"},
        {"float", "iTimeDelta", "pxw_time_step"},
        {"float", "iFrameRate", "pxw_time_step > 0.0 ? 1.0 / pxw_time_step : 0.0"},
        {"int", "iFrame", "pxw_frame"},
        {"float", "iSampleRate", "44100.0"},
        {"float[4]", "iChannelTime", "float[4](pxw_time, pxw_time, pxw_time, pxw_time)"},
        {"vec3[4]", "iChannelResolution", fmt::format("vec3[4]({})", join(sizes, ", "))}};
    if (text.mentions("iDate")) {
        supply_date(design, "iDate", 0);
    }
    return design;
}

} // namespace pxw::dialects
