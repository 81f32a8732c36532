#include "core/error.h"
#include "graph/registry.h"

#include <algorithm>

namespace pxw::graph {
namespace {

/// `repeat` comes last, as only a composite's nodes can set it.
enum CommonKey : uint32_t { enable, enable_branch, amount_key, repeat, common_key_count };

const glsl::Parameter& common_key(uint32_t key) {
    const auto make = [](const char* name, ir::Type type, glsl::Interval limits) {
        glsl::Parameter parameter;
        parameter.variable = {.name = name, .scalar = type};
        parameter.defaults = {1};
        parameter.limits = limits;
        return parameter;
    };
    static const auto* const keys = new std::array<glsl::Parameter, common_key_count>{
        make("enable", ir::Type::Bool, {}), make("enable_branch", ir::Type::Bool, {}),
        make("amount", ir::Type::F32, {0, 1}), make("repeat", ir::Type::I32, {})};
    return keys->at(key);
}

uint32_t own_count(const Node& node) {
    return node.is_self ? 0 : static_cast<uint32_t>(node.filter->program.parameters.size());
}

} // namespace

bool is_common_key(std::string_view name) {
    for (uint32_t key = 0; key < common_key_count; ++key) {
        if (common_key(key).variable.name == name) {
            return true;
        }
    }
    return false;
}

uint32_t Node::parameter_count() const { return own_count(*this) + common_key_count; }
uint32_t Node::amount_index() const { return own_count(*this) + amount_key; }
uint32_t Node::repeat_index() const { return own_count(*this) + repeat; }

const glsl::Parameter& Node::parameter(uint32_t index) const {
    const uint32_t own = own_count(*this);
    return index < own ? filter->program.parameters[index] : common_key(index - own);
}

uint32_t Node::parameter_index(std::string_view key) const {
    for (uint32_t i = 0; i < repeat_index(); ++i) {
        if (parameter(i).variable.name == key) {
            return i;
        }
    }
    std::vector<std::string> names;
    names.reserve(repeat_index());
    for (uint32_t i = 0; i < repeat_index(); ++i) {
        names.push_back(parameter(i).variable.name);
    }
    fail(PXW_ERROR_PARAMETER, "{} takes {}, and has no parameter '{}'{}", title(),
         join(names, ", "), key, did_you_mean(key, names));
}

bool Node::enabled() const { return values[own_count(*this) + enable][0] != 0; }
bool Node::branch_enabled() const { return values[own_count(*this) + enable_branch][0] != 0; }
double Node::amount() const { return values[amount_index()][0]; }

std::span<const Port> Node::connected_inputs() const {
    return {inputs.begin(), std::ranges::find(inputs, Port{})};
}

std::span<const glsl::Input> Node::input_info() const {
    return is_self ? filter->program.apply_inputs : filter->open_inputs();
}

uint32_t Node::output_count() const {
    return is_self ? filter->program.output_count : filter->output_count();
}

std::span<const glsl::Result> Node::results() const {
    return std::span(filter->program.results).first(is_self ? 0 : filter->program.results.size());
}

uint32_t Node::result_index(std::string_view result) const {
    std::vector<std::string> names;
    for (const glsl::Result& each : results()) {
        if (each.name == result) {
            return static_cast<uint32_t>(names.size());
        }
        names.push_back(each.name);
    }
    fail(PXW_ERROR_PARAMETER, "{} has no result '{}'{}", title(), result,
         names.empty() ? ", nor any other" : "; it has " + join(names, ", "));
}

std::string Node::title() const {
    const std::string& kind = filter->file.empty() ? filter->name : filter->file;
    return name == kind || is_self ? fmt::format("node '{}'", name)
                                   : fmt::format("node '{}' ({})", name, kind);
}

std::string Node::title_of(uint32_t parameter_index) const {
    return fmt::format("{}, parameter '{}'", title(), parameter(parameter_index).variable.name);
}

bool Node::can_be_driven(uint32_t index) const {
    return index < own_count(*this) ? !parameter(index).structural : index == amount_index();
}

void Node::set(uint32_t index, std::string_view text) {
    const auto subject = [&] { return title_of(index); };
    if (is_keyframe_text(text)) {
        set(index, about(subject, [&] { return parse_keyframes(parameter(index), text); }));
        return;
    }
    if (!text.starts_with('@')) {
        set(index, about(subject, [&] { return parse_value(parameter(index), text); }));
        return;
    }
    const size_t dot = text.find('.');
    about(subject, [&] {
        if (dot == std::string_view::npos) {
            fail(PXW_ERROR_PARAMETER, "'{}' must have the form @NODE.RESULT", text);
        }
        if (!can_be_driven(index)) {
            fail(PXW_ERROR_PARAMETER, "it shapes the kernels, so a result cannot drive it");
        }
    });
    values[index] = parameter(index).defaults;
    driven[index] = {std::string(text.substr(1, dot - 1)), std::string(text.substr(dot + 1))};
    animated.erase(index);
}

void Node::set(uint32_t index, Numbers numbers) {
    about([&] { return title_of(index); },
          [&] { values[index] = checked(parameter(index), std::move(numbers)); });
    driven.erase(index);
    animated.erase(index);
}

void Node::set(uint32_t index, Keyframes keyframes) {
    about([&] { return title_of(index); }, [&] { check_keyframes(parameter(index), keyframes); });
    set(index, keyframes.front().value);
    animated[index] = std::make_shared<const Keyframes>(std::move(keyframes));
}

} // namespace pxw::graph
