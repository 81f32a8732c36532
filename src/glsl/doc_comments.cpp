#include "glsl/doc_comments.h"

#include "glsl/size_limits.h"
#include "glsl/tokens.h"
#include "os/parse_number.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <functional>
#include <utility>

namespace pxw::glsl {
namespace {

struct Sentence {
    Location where;
    std::string text;
};

struct Tag {
    std::string_view start; ///< Ends in a colon if a value follows, or else in the full stop.
    std::function<void(Location where, std::string_view value)> read;
};

void append_with_space(std::string& text, std::string_view more) {
    text += text.empty() || more.empty() ? "" : " ";
    text += more;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
    std::vector<std::string_view> parts;
    for (size_t end = 0; end != nowhere;) {
        end = text.find(separator);
        parts.push_back(trimmed(text.substr(0, end)));
        text.remove_prefix(end == nowhere ? 0 : end + separator.size());
    }
    return parts;
}

std::vector<Sentence> sentences_of(const DocComment& comment) {
    std::vector<Sentence> sentences;
    bool is_open = false;
    for (const DocLine& line : comment) {
        std::string text(line.text);
        std::ranges::replace(text, '\t', ' ');
        for (const std::string_view word : split(text, " ")) {
            if (word.empty()) {
                continue;
            }
            if (!is_open) {
                sentences.push_back({line.where, ""});
            }
            append_with_space(sentences.back().text, word);
            is_open = !word.ends_with('.') && !word.ends_with('?') && !word.ends_with('!');
        }
    }
    return sentences;
}

/// Gives the sentences that are not tags.
std::string read_tags(const DocComment& comment, const std::vector<Tag>& tags) {
    std::string description;
    std::vector<bool> seen(tags.size(), false);
    for (const Sentence& sentence : sentences_of(comment)) {
        const std::string_view text = sentence.text;
        bool is_tag = false;
        for (size_t i = 0; i < tags.size(); ++i) {
            const std::string_view start = tags[i].start;
            if (start.ends_with(':') && text.find(fmt::format(" {}", start)) != nowhere) {
                refuse(sentence.where, "the tag '{}' must follow a full stop", start);
            }
            if (!text.starts_with(start) && text != start.substr(0, start.size() - 1)) {
                continue;
            }
            if (!text.ends_with('.')) {
                refuse(sentence.where, "the tag '{}' must end with a full stop", text);
            }
            if (seen[i]) {
                refuse(sentence.where, "the tag '{}' is given twice", start);
            }
            seen[i] = is_tag = true;
            const std::string_view rest = text.substr(start.size());
            tags[i].read(sentence.where, trimmed(rest.substr(0, rest.size() - 1)));
        }
        append_with_space(description, is_tag ? "" : text);
    }
    return description;
}

Tag flag_tag(std::string_view start, bool& flag) {
    return {start, [&flag](Location, std::string_view) { flag = true; }};
}

double read_number(Location where, std::string_view text) {
    const auto number = os::parse_number<double>(text);
    if (!number || std::isnan(*number)) {
        refuse(where, "'{}' in a tag is not a number", text);
    }
    return *number;
}

Interval read_interval(Location where, std::string_view text) {
    const std::vector<std::string_view> ends = split(text, " to ");
    if (ends.size() != 2) {
        refuse(where, "'{}' in a tag must have the form 'LOW to HIGH'", text);
    }
    const Interval interval = {read_number(where, ends[0]), read_number(where, ends[1])};
    if (interval.low > interval.high) {
        refuse(where, "'{}' in a tag must have its low end first", text);
    }
    return interval;
}

Interval read_range(Location where, std::string_view text) {
    const Interval range = read_interval(where, text);
    if (std::isinf(range.low) || std::isinf(range.high)) {
        refuse(where, "'Range:' must be finite; only 'Limits:' may be open");
    }
    return range;
}

bool is_name(std::string_view text) {
    return !text.empty() && std::ranges::all_of(text, is_word_character);
}

void read_choices(Location where, std::string_view text, Parameter& parameter) {
    if (parameter.variable.scalar != ir::Type::I32 || parameter.variable.words() != 1) {
        refuse(where, "'Values:' is only for an int");
    }
    for (const std::string_view choice : split(text, ",")) {
        if (parameter.choices.size() == limit::choices) {
            refuse_past_limit(where, limit::choices, "names in 'Values:'");
        }
        if (!is_name(choice) || std::ranges::count(parameter.choices, choice) != 0) {
            refuse(where, "'Values:' needs distinct names joined by commas, not '{}'", choice);
        }
        parameter.choices.emplace_back(choice);
    }
}

void read_default(Location where, std::string_view text, Parameter& parameter) {
    if (!parameter.count_place) {
        refuse(where, "'Default:' is only for a list; give others an initialiser");
    }
    const Variable& variable = parameter.variable;
    parameter.defaults.clear();
    for (const std::string_view part : split(text, "|")) {
        const bool is_word =
            variable.scalar == ir::Type::Bool && (part == "true" || part == "false");
        const double number =
            is_word ? static_cast<double>(part == "true") : read_number(where, part);
        if (variable.scalar != ir::Type::F32 && number != std::trunc(number)) {
            refuse(where, "'{}' in 'Default:' is not a whole number", part);
        }
        parameter.defaults.push_back(number);
    }
    if (parameter.defaults.size() % variable.components() != 0 ||
        parameter.defaults.size() > variable.words()) {
        refuse(where, "'Default:' has {} numbers, but '{}' holds up to {} groups of {}",
               parameter.defaults.size(), variable.name, variable.elements(),
               variable.components());
    }
}

void read_control(Location where, std::string_view text, Parameter& parameter) {
    const Variable& variable = parameter.variable;
    const bool is_vector = variable.scalar == ir::Type::F32 && variable.columns == 1;
    const auto require = [&](bool suits, std::string_view type) {
        if (!is_vector || !suits) {
            refuse(where, "'Control: {}' is only for {}", text, type);
        }
    };
    if (text == "color") {
        require(variable.rows >= 3 && variable.array_length == 0, "a vec3 or a vec4");
    } else if (text == "point" || text == "point_in_widths") {
        require(variable.rows == 2, "a vec2, or an array of them");
    } else if (text == "curve") {
        require(variable.rows == 2 && parameter.count_place, "a list of vec2");
    } else {
        refuse(where, "'Control:' must be color, point, point_in_widths or curve, not '{}'", text);
    }
    parameter.control = text;
}

AlphaNeed read_alpha(Location where, std::string_view text) {
    if (text == "straight") {
        return AlphaNeed::Straight;
    }
    if (text == "premultiplied") {
        return AlphaNeed::Premultiplied;
    }
    if (text != "any") {
        refuse(where, "'Alpha:' must be straight, premultiplied or any, not '{}'", text);
    }
    return AlphaNeed::Any;
}

InputLine read_input_line(Location where, std::string_view text) {
    const size_t stop = text.find('.');
    InputLine line = {where,
                      {.name = std::string(trimmed(text.substr(0, stop))), .description = ""}};
    if (stop == nowhere || !is_name(line.input.name)) {
        refuse(where, "an input's line must have the form 'Input: NAME. DESCRIPTION.'");
    }
    if (!describe_input({{where, text.substr(stop + 1)}}, line.input).empty()) {
        refuse(where, "'Past:' is only for a sampler");
    }
    return line;
}

void read_result_type(Location where, Result& result) {
    constexpr std::array<std::string_view, 4> elements = {"float", "vec2", "vec3", "vec4"};
    const std::string_view type = result.type;
    const std::string_view element = type.substr(0, type.find_first_of("[?"));
    const std::string_view rest = type.substr(element.size());
    result.components =
        static_cast<uint32_t>(std::ranges::find(elements, element) - elements.begin() + 1);
    if (rest == "?" || rest == "[]") {
        result.kind = rest == "?" ? Result::Kind::Optional : Result::Kind::List;
    } else if (!rest.empty()) {
        result.kind = Result::Kind::Array;
        result.length = 0;
        std::from_chars(rest.data() + 1, rest.data() + rest.size(), result.length);
    }
    if (result.components > elements.size() || result.length == 0 ||
        (result.kind == Result::Kind::Array && rest != fmt::format("[{}]", result.length))) {
        refuse(where, "a result is a float or a vec2, 3 or 4, perhaps with [N], [] or ?, not '{}'",
               type);
    }
}

void read_result_line(Location where, std::string_view text, std::vector<Result>& results) {
    const size_t stop = text.find('.');
    const std::vector<std::string_view> words = split(trimmed(text.substr(0, stop)), " ");
    if (stop == nowhere || words.size() != 2 || !is_name(words[1])) {
        refuse(where, "a result's line must have the form 'Result: TYPE NAME. DESCRIPTION.'");
    }
    if (results.size() == limit::outputs) {
        refuse_past_limit(where, limit::outputs, "outputs");
    }
    if (std::ranges::count(results, words[1], &Result::name) != 0) {
        refuse(where, "two results are named '{}'", words[1]);
    }
    results.push_back({.name = std::string(words[1]),
                       .description = std::string(trimmed(text.substr(stop + 1))),
                       .type = std::string(words[0])});
    read_result_type(where, results.back());
}

Tag text_tag(std::string_view start, std::string& text) {
    return {start, [&text](Location, std::string_view value) { text = value; }};
}

} // namespace

std::vector<InputLine> describe_filter(const DocComment& comment, FilterProgram& program) {
    constexpr std::string_view graph_tag = "Graph:";
    constexpr std::string_view input_tag = "Input:";
    constexpr std::string_view result_tag = "Result:";
    std::vector<InputLine> inputs;
    DocComment prose;
    uint32_t graph_line = 1;
    for (const DocLine& line : comment) {
        if (line.text == graph_tag) {
            refuse(line.where, "'Graph:' needs graph text after it");
        } else if (line.text.starts_with(graph_tag)) {
            // Each piece keeps its line and column, so that an error in the graph has the file's.
            program.graph.append(line.where.line - std::exchange(graph_line, line.where.line),
                                 '\n');
            program.graph.append(line.where.column - 1 + graph_tag.size(), ' ');
            program.graph += line.text.substr(graph_tag.size());
        } else if (line.text.starts_with(input_tag)) {
            inputs.push_back(read_input_line(line.where, line.text.substr(input_tag.size())));
        } else if (line.text.starts_with(result_tag)) {
            read_result_line(line.where, line.text.substr(result_tag.size()), program.results);
        } else {
            prose.push_back(line);
        }
    }
    const auto set_alpha = [&](Location where, std::string_view text) {
        program.alpha = read_alpha(where, text);
    };
    program.description = read_tags(prose, {{"Alpha:", set_alpha},
                                            flag_tag("Internal.", program.internal),
                                            flag_tag("Channelwise.", program.is_channelwise),
                                            flag_tag("Moves pixels.", program.moves_pixels),
                                            flag_tag("Data.", program.makes_data),
                                            flag_tag("Fills.", program.fills),
                                            text_tag("GPUImage:", program.gpuimage_class)});
    return inputs;
}

void describe_parameter(const DocComment& comment, Parameter& parameter) {
    using Text = std::string_view;
    parameter.description = read_tags(
        comment,
        {{"Range:", [&](Location at, Text text) { parameter.range = read_range(at, text); }},
         {"Limits:", [&](Location at, Text text) { parameter.limits = read_interval(at, text); }},
         {"Values:", [&](Location at, Text text) { read_choices(at, text, parameter); }},
         {"Default:", [&](Location at, Text text) { read_default(at, text, parameter); }},
         {"Control:", [&](Location at, Text text) { read_control(at, text, parameter); }},
         flag_tag("Structural.", parameter.structural)});
    if (!parameter.choices.empty()) {
        parameter.limits = {0, static_cast<double>(parameter.choices.size() - 1)};
    }
}

std::string describe_input(const DocComment& comment, Input& input) {
    std::string past;
    const auto set_taps = [&](Location at, std::string_view text) {
        input.taps = read_number(at, text);
    };
    input.description = read_tags(comment, {flag_tag("Table.", input.is_table),
                                            flag_tag("Optional.", input.is_optional),
                                            {"Taps:", set_taps},
                                            text_tag("Past:", past)});
    return past;
}

std::string joined(const DocComment& comment) { return read_tags(comment, {}); }

} // namespace pxw::glsl
