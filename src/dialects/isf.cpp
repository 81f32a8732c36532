#include "core/excerpt.h"
#include "core/saved_text.h"
#include "dialects/design.h"
#include "glsl/tokens.h"
#include "os/parse_number.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace pxw::dialects {
namespace {

using Json = nlohmann::json;

constexpr std::string_view isf_functions = R"(
vec2 IMG_SIZE(sampler2D image) { return vec2(textureSize(image, 0)); }
vec4 IMG_NORM_PIXEL(sampler2D image, vec2 uv) { return texture(image, uv); }
vec4 IMG_PIXEL(sampler2D image, vec2 at) { return texture(image, at / IMG_SIZE(image)); }
#define IMG_THIS_PIXEL(image) IMG_NORM_PIXEL(image, isf_FragNormCoord)
#define IMG_THIS_NORM_PIXEL(image) IMG_NORM_PIXEL(image, isf_FragNormCoord)
#define vv_FragNormCoord isf_FragNormCoord
)";

constexpr std::string_view isf_vertex_functions = R"(
varying vec2 isf_FragNormCoord;
vec4 ftransform() { return vec4(pxw_uv * 2.0 - 1.0, 0.0, 1.0); }
void isf_vertShaderInit() { gl_Position = ftransform(); isf_FragNormCoord = pxw_uv; }
#define vv_vertShaderInit isf_vertShaderInit
)";

const Json& member(const Json& object, const char* key) {
    static const Json absent;
    const auto found = object.find(key);
    return found != object.end() ? *found : absent;
}

std::string text_in(const Json& value) { return value.is_string() ? value.get<std::string>() : ""; }

/// Editors have saved numbers as booleans and as strings too.
std::optional<double> number_in(const Json& value) {
    if (value.is_boolean() || value.is_number()) {
        return value.is_boolean() ? static_cast<double>(value.get<bool>()) : value.get<double>();
    }
    const std::string text = text_in(value);
    if (text == "true" || text == "false") {
        return text == "true" ? 1 : 0;
    }
    const std::optional<double> number = os::parse_number<double>(text);
    return number && std::isfinite(*number) ? number : std::nullopt;
}

bool is_on(const Json& value) { return number_in(value).value_or(0) > 0; }

class IsfReader {
public:
    IsfReader(const ShaderText& text, const Token& header) : text_(text), header_(header) {}

    Design read() {
        const Json top = parse();
        design_.description = help_text(text_in(member(top, "DESCRIPTION")));
        design_.description = design_.description.empty() ? "An ISF shader." : design_.description;
        design_.prelude = isf_functions;
        design_.vertex_extension = ".vs";
        design_.vertex_prelude = isf_vertex_functions;
        design_.supplied = {
            {"vec2", "isf_FragNormCoord", "pxw_uv"}, {"vec2", "RENDERSIZE", "pxw_size"},
            {"int", "PASSINDEX", "pxw_pass"},        {"float", "TIME", "pxw_time"},
            {"float", "TIMEDELTA", "pxw_time_step"}, {"int", "FRAMEINDEX", "pxw_frame"}};
        for (const char* name : {"inputImage", "startImage", "endImage"}) {
            design_.first_inputs.push_back({name, name, ""});
        }
        for (const Json& input : list_in(top, "INPUTS")) {
            read_input(input);
        }
        if (text_.mentions("DATE")) {
            supply_date(design_, "DATE", 1);
        }
        for_each_named(top, "IMPORTED", [&](const std::string& name, const Json& image) {
            if (!member(image, "PATH").is_string()) {
                refuse(place_of(name), "the imported image '{}' needs one PATH", name);
            }
            declare_image(name);
            design_.imports.emplace_back(name, text_in(member(image, "PATH")));
        });
        for_each_named(top, "PERSISTENT_BUFFERS", [&](const std::string& name, const Json& buffer) {
            design_.buffers[read_buffer(name, buffer)].traits.is_persistent = true;
        });
        read_passes(list_in(top, "PASSES"));
        return std::move(design_);
    }

private:
    [[nodiscard]] glsl::Location place_at(size_t offset) const {
        const auto lines = std::ranges::count(header_.text.substr(0, offset), '\n');
        return text_.at(header_.line + static_cast<uint32_t>(lines));
    }

    /// Where this string first stands in the header.
    [[nodiscard]] glsl::Location place_of(std::string_view text) const {
        const size_t offset = header_.text.find(fmt::format("\"{}\"", text));
        return place_at(offset == glsl::nowhere ? 0 : offset);
    }

    [[nodiscard]] Json parse() const {
        try {
            return Json::parse(header_.text, nullptr, true, true);
        } catch (const Json::parse_error& error) {
            const size_t at = std::min(error.byte - 1, header_.text.size());
            refuse(place_at(at), "the ISF header is not JSON: {}{}", json_fault(error.what()),
                   look_alike_note(excerpt_at(header_.text, at)));
        } catch (const Json::exception& error) {
            refuse(place_at(0), "the ISF header is not JSON: {}", json_fault(error.what()));
        }
    }

    [[nodiscard]] const Json& list_in(const Json& object, const char* key) const {
        const Json& list = member(object, key);
        if (!list.is_null() && !list.is_array()) {
            refuse(place_of(key), "{} must be an array", key);
        }
        if (list.size() > most_entries) {
            refuse_past_limit(place_of(key), most_entries, fmt::format("entries in {}", key));
        }
        return list;
    }

    /// ISF 1 has these as a dictionary, as a list of names, or as a list of entries with a NAME.
    template <typename Visit> void for_each_named(const Json& top, const char* key, Visit visit) {
        const Json& entries = member(top, key);
        for (const auto& entry : (entries.is_object() ? entries : list_in(top, key)).items()) {
            const Json& value = entry.value();
            visit(entries.is_object() ? entry.key()
                                      : text_in(value.is_object() ? member(value, "NAME") : value),
                  value);
        }
    }

    void declare(std::string_view type, const std::string& name) {
        if (name.empty() || name[0] <= '9' || !std::ranges::all_of(name, glsl::is_word_character)) {
            refuse(place_of(name), "'{}' cannot be a variable's name", name);
        }
        if (!names_.insert(name).second) {
            refuse(place_of(name), "the header has two things named '{}'", name);
        }
        design_.prelude +=
            fmt::format("#line {}\nuniform {} {};\n", place_of(name).line, type, name);
    }

    void declare_image(const std::string& name) {
        if (++images_ > glsl::header::max_inputs) {
            refuse_past_limit(place_of(name), glsl::header::max_inputs, "images and buffers");
        }
        declare("sampler2D", name);
        design_.prelude += fmt::format("#define _{0}_imgSize IMG_SIZE({0})\n"
                                       "#define _{0}_imgRect vec4(0.0, 0.0, IMG_SIZE({0}))\n"
                                       "#define _{0}_flip false\n",
                                       name);
    }

    [[nodiscard]] std::vector<double> numbers_in(const Json& input, const char* key) const {
        std::vector<double> numbers;
        for (const Json& item : member(input, key)) {
            const auto number = number_in(item);
            if (!number) {
                const std::string name = text_in(member(input, "NAME"));
                refuse(place_of(name), "the {} of '{}' must be made of numbers", key, name);
            }
            numbers.push_back(*number);
        }
        return numbers;
    }

    void read_input(const Json& input) {
        static const std::map<std::string_view, std::string_view> glsl_types = {
            {"event", "bool"},  {"bool", "bool"},    {"long", "int"},
            {"float", "float"}, {"point2D", "vec2"}, {"color", "vec4"}};
        const std::string name = text_in(member(input, "NAME"));
        const std::string type = text_in(member(input, "TYPE"));
        const glsl::Location where = place_of(name.empty() ? "INPUTS" : name);
        const std::string label = help_text(text_in(member(input, "LABEL")));
        if (name.empty() || type.empty()) {
            refuse(where, "each of the INPUTS needs a NAME and a TYPE");
        }
        if (type == "image") {
            declare_image(name);
            design_.first_inputs.push_back({name, name, label});
            return;
        }
        if (!glsl_types.contains(type)) {
            refuse(where, "the input '{}' has the type '{}', which is not supported", name, type);
        }
        declare(glsl_types.at(type), name);
        Note note = {label, numbers_in(input, "DEFAULT"), {}, where.line};
        note.control = type == "color" ? "color" : "";
        const std::vector<double> values = numbers_in(input, "VALUES");
        std::vector<double> low = values.empty() ? numbers_in(input, "MIN") : values;
        std::vector<double> high = values.empty() ? numbers_in(input, "MAX") : values;
        if (type == "color" || (type == "float" && low.empty() && high.empty())) {
            low = {0};
            high = {1};
        }
        if (glsl_types.at(type) != "bool" && !low.empty() && !high.empty()) {
            low.insert(low.end(), high.begin(), high.end());
            note.range = {std::ranges::min(low), std::ranges::max(low)};
        }
        if (note.defaults.empty() && note.range && (type == "float" || type == "long")) {
            note.defaults = {type == "long" ? low[0] : (note.range->low + note.range->high) / 2};
        }
        const Json& labels = list_in(input, "LABELS");
        for (size_t i = 0; i < std::min(values.size(), labels.size()); ++i) {
            const char* before = i > 0 ? "; " : label.empty() ? "" : ": ";
            note.description +=
                fmt::format("{}{} is {}", before, values[i], help_text(text_in(labels[i])));
        }
        design_.notes[name] = std::move(note);
        if (type != "point2D" && type != "color") {
            scalars_.insert(name);
        }
    }

    /// An equation has only real numbers, so its whole ones get a point.
    [[nodiscard]] std::string size_in_glsl(const Json& value) const {
        static const std::set<std::string_view> functions = {
            "floor", "ceil", "round", "trunc", "abs", "min", "max", "mod", "sqrt", "pow", "exp"};
        const std::string equation =
            value.is_number() ? fmt::format("{:f}", value.get<double>()) : text_in(value);
        const auto is_in_term = [](char c) {
            return glsl::is_word_character(c) || c == '.' || c == '$';
        };
        std::string code;
        for (std::string_view rest = glsl::trimmed(equation); !rest.empty();) {
            const auto length = std::ranges::find_if_not(rest, is_in_term) - rest.begin();
            const std::string_view term = rest.substr(0, std::max<size_t>(length, 1));
            rest.remove_prefix(term.size());
            if (term == "$WIDTH" || term == "$HEIGHT") {
                code += term == "$WIDTH" ? "pxw_size.x" : "pxw_size.y";
            } else if (term[0] == '$' && scalars_.contains(term.substr(1))) {
                code += fmt::format("float({})", term.substr(1));
            } else if (term.find_first_not_of("0123456789") == glsl::nowhere) {
                code += fmt::format("{}.0", term);
            } else if (functions.contains(term) ||
                       term.find_first_not_of("0123456789.+-*/(), \t") == glsl::nowhere) {
                code += term;
            } else {
                refuse(place_of(equation), "the size '{}' has '{}', which is not known", equation,
                       term);
            }
        }
        return code;
    }

    uint32_t read_buffer(const std::string& name, const Json& entry) {
        std::vector<BufferDesign>& buffers = design_.buffers;
        const auto index = static_cast<uint32_t>(
            std::ranges::find(buffers, name, &BufferDesign::sampler) - buffers.begin());
        if (index == buffers.size()) {
            declare_image(name);
            buffers.push_back({.sampler = name, .line = place_of(name).line});
        }
        BufferDesign& buffer = buffers[index];
        buffer.traits.is_float |= is_on(member(entry, "FLOAT"));
        buffer.traits.is_persistent |= is_on(member(entry, "PERSISTENT"));
        buffer.width = buffer.width.empty() ? size_in_glsl(member(entry, "WIDTH")) : buffer.width;
        buffer.height =
            buffer.height.empty() ? size_in_glsl(member(entry, "HEIGHT")) : buffer.height;
        return index;
    }

    void read_passes(const Json& passes) {
        if (passes.size() > most_passes) {
            refuse_past_limit(place_of("PASSES"), most_passes, "passes");
        }
        design_.targets.resize(std::max<size_t>(passes.size(), 1));
        for (size_t i = 0; i < passes.size(); ++i) {
            if (const std::string target = text_in(member(passes[i], "TARGET")); !target.empty()) {
                design_.targets[i] = read_buffer(target, passes[i]);
            }
        }
    }

    static constexpr uint32_t most_entries = 1000;
    static constexpr uint32_t most_passes = 64;

    const ShaderText& text_;
    const Token& header_;
    Design design_;
    std::set<std::string> names_;
    std::set<std::string, std::less<>> scalars_;
    uint32_t images_ = 0;
};

} // namespace

Design design_isf(const ShaderText& text) {
    const Token* header = text.json_header();
    if (header == nullptr) {
        refuse(text.at(1), "an ISF file starts with a comment that holds a JSON dictionary");
    }
    return IsfReader(text, *header).read();
}

} // namespace pxw::dialects
