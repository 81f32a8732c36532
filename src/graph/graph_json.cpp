#include "core/error.h"
#include "core/saved_text.h"
#include "graph/graph_syntax.h"
#include "graph/graph_text.h"

#include <nlohmann/json.hpp>

#include <set>

namespace pxw::graph {
namespace {

using Json = nlohmann::json;
using OrderedJson = nlohmann::ordered_json; // Finds a key slowly, so it is only for writing.

constexpr int format_version = 1;
constexpr int deepest_nesting = 16;

void check_keys(const Json& object, const std::vector<std::string>& allowed) {
    if (!object.is_object()) {
        fail(PXW_ERROR_GRAPH, "it must be an object, not {}", object.type_name());
    }
    for (const auto& item : object.items()) {
        if (std::ranges::find(allowed, item.key()) == allowed.end()) {
            const std::string hint = did_you_mean(item.key(), allowed);
            fail(PXW_ERROR_GRAPH, "unknown key '{}'{}", item.key(),
                 hint.empty() ? "; the keys are " + join(allowed, ", ") : hint);
        }
    }
}

/// A missing member is an empty one.
const Json& member(const Json& object, const char* key, Json::value_t type) {
    static const auto* const empties = new Json{"", Json::array(), Json::object()};
    const Json& empty = *std::find_if(empties->begin(), empties->end(),
                                      [&](const Json& each) { return each.type() == type; });
    const Json& value = object.contains(key) ? object[key] : empty;
    if (value.type() != type) {
        fail(PXW_ERROR_GRAPH, "'{}' must be of type {}, not {}", key, empty.type_name(),
             value.type_name());
    }
    return value;
}

std::string text_member(const Json& object, const char* key) {
    return member(object, key, Json::value_t::string).get<std::string>();
}

uint32_t read_index(const Json& value) {
    if (!value.is_number_unsigned()) {
        fail(PXW_ERROR_GRAPH, "{} is not the number of an input or an output", value.dump());
    }
    return static_cast<uint32_t>(std::min<uint64_t>(value.get<uint64_t>(), UINT32_MAX));
}

Port read_port(const Json& value, const Graph& graph) {
    if (value.is_string()) {
        return {graph.index_of(value.get<std::string>()), 0};
    }
    if (value.is_object()) {
        check_keys(value, {"node", "output"});
        return {graph.index_of(text_member(value, "node")),
                read_index(value.value("output", Json(0U)))};
    }
    return {Port::graph_input, read_index(value)};
}

/// Spells a value as graph text does, so that both forms are checked alike.
void flatten(const Json& value, std::vector<std::string>& parts) {
    if (value.is_array()) {
        for (const Json& element : value) {
            flatten(element, parts);
        }
    } else {
        parts.push_back(value.is_string() ? value.get<std::string>() : value.dump());
    }
}

std::string flat_text(const Json& value) {
    std::vector<std::string> parts;
    flatten(value, parts);
    return join(parts, "|");
}

Keyframe read_keyframe(const Json& entry, const glsl::Parameter& parameter) {
    check_keys(entry, {"time", "value", "curve"});
    if (!entry.contains("time") || !entry["time"].is_number() || !entry.contains("value")) {
        fail(PXW_ERROR_GRAPH, "it needs a 'time', which is a number of seconds, and a 'value'");
    }
    const Curve usual = can_glide(parameter) ? Curve::Linear : Curve::Hold;
    return {entry["time"].get<double>(), parse_value(parameter, flat_text(entry["value"])),
            entry.contains("curve") ? parse_curve(text_member(entry, "curve")) : usual};
}

Keyframes read_keyframes(const Json& value, const glsl::Parameter& parameter) {
    check_keys(value, {"keyframes"});
    Keyframes keyframes;
    for (const Json& entry : member(value, "keyframes", Json::value_t::array)) {
        about([&] { return fmt::format("keyframes[{}]", keyframes.size()); },
              [&] { keyframes.push_back(read_keyframe(entry, parameter)); });
    }
    return keyframes;
}

void set_parameter(Node& node, uint32_t index, const Json& value) {
    if (value.is_object() && !value.empty()) {
        node.set(index, about([&] { return node.title_of(index); },
                              [&] { return read_keyframes(value, node.parameter(index)); }));
    } else {
        node.set(index, flat_text(value));
    }
}

void add_node(const Json& entry, Graph& graph, const Scope& scope) {
    if (!entry.contains("filter")) {
        fail(PXW_ERROR_GRAPH, "it has no 'filter'");
    }
    Json params = member(entry, "params", Json::value_t::object);
    std::vector<syntax::Argument> texts;
    for (const auto& param : params.items()) {
        if (param.value().is_string() && !param.key().empty()) {
            texts.push_back({{param.key()}, {param.value().get<std::string>()}});
        }
    }
    const FilterPtr filter = scope.find(text_member(entry, "filter"), texts);
    for (const auto& [key, value] : filter->loaded_with) {
        params.erase(key);
    }
    Node& node = graph.node(graph.add_node(*filter, text_member(entry, "name")));
    for (const auto& param : params.items()) {
        set_parameter(node, node.parameter_index(param.key()), param.value());
    }
}

/// Parsing uses no stack for depth, but copying and printing do.
void check_depth(const Json& value, int depth = 0) {
    if (depth > deepest_nesting) {
        fail(PXW_ERROR_LIMIT, "the JSON nests deeper than the limit of {}", deepest_nesting);
    }
    if (value.is_structured()) {
        for (const Json& element : value) {
            check_depth(element, depth + 1);
        }
    }
}

/// The parser would keep the last of two equal keys, and say nothing.
class RepeatedKeyCheck : public nlohmann::detail::json_sax_acceptor<Json> {
public:
    // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): the parser is a template.
    bool start_object(size_t /*count*/) {
        open_objects_.emplace_back();
        return true;
    }
    bool key(const std::string& name) {
        if (!open_objects_.back().insert(name).second) {
            fail(PXW_ERROR_GRAPH, "the key '{}' is given twice in one object", name);
        }
        return true;
    }
    bool end_object() {
        open_objects_.pop_back();
        return true;
    }
    // NOLINTEND(bugprone-derived-method-shadowing-base-method)

private:
    std::vector<std::set<std::string>> open_objects_;
};

Json parse_json(std::string_view text) {
    try {
        return Json::parse(text, nullptr, true, true);
    } catch (const Json::parse_error& error) {
        fail(PXW_ERROR_GRAPH, "the graph is not valid JSON: {}{}", json_fault(error.what()),
             syntax::point_at(text, std::min(error.byte - 1, text.size())));
    } catch (const Json::exception& error) {
        fail(PXW_ERROR_GRAPH, "the graph is not valid JSON: {}", json_fault(error.what()));
    }
}

OrderedJson port_json(Port port, const Graph& graph) {
    if (!port.is_node()) {
        return port.index;
    }
    const std::string& name = graph.nodes()[port.node].name;
    return port.index == 0 ? OrderedJson(name)
                           : OrderedJson{{"node", name}, {"output", port.index}};
}

OrderedJson ports_json(std::span<const Port> ports, const Graph& graph) {
    OrderedJson list = OrderedJson::array();
    for (const Port port : ports) {
        list.push_back(port_json(port, graph));
    }
    return list;
}

OrderedJson value_json(const glsl::Parameter& parameter, const Numbers& numbers) {
    OrderedJson list = OrderedJson::array();
    for (const double number : numbers) {
        if (!parameter.choices.empty()) {
            list.push_back(value_text(parameter, {number}));
        } else if (parameter.variable.scalar == ir::Type::Bool) {
            list.push_back(number != 0);
        } else if (parameter.variable.scalar == ir::Type::F32) {
            list.push_back(number);
        } else {
            list.push_back(static_cast<int64_t>(number));
        }
    }
    return list.size() == 1 ? list[0] : list;
}

OrderedJson keyframes_json(const glsl::Parameter& parameter, const Keyframes& keyframes) {
    OrderedJson list = OrderedJson::array();
    for (const Keyframe& keyframe : keyframes) {
        list.push_back(
            {{"time", keyframe.seconds}, {"value", value_json(parameter, keyframe.value)}});
        if (&keyframe != &keyframes.back()) {
            list.back()["curve"] = curve_name(keyframe.curve);
        }
    }
    return {{"keyframes", list}};
}

} // namespace

Graph parse_graph_json(std::string_view text, const Scope& scope) {
    const Json root = parse_json(text);
    if (!root.is_object()) {
        fail(PXW_ERROR_GRAPH, "a graph in JSON must be an object, not {}", root.type_name());
    }
    check_depth(root);
    if (root.contains("version") && root["version"] != format_version) {
        fail(PXW_ERROR_GRAPH, "the graph's version is {}, and this pixweld reads version {}",
             root["version"].dump(), format_version);
    }
    check_keys(root, {"version", "nodes", "outputs"});
    const Json& nodes = member(root, "nodes", Json::value_t::array);
    check_node_count(nodes.size());
    RepeatedKeyCheck repeats;
    Json::sax_parse(text, &repeats, Json::input_format_t::json, true, true);
    const auto for_each_node = [&](const auto& body) {
        for (uint32_t i = 0; i < nodes.size(); ++i) {
            about([&] { return fmt::format("nodes[{}]", i); }, [&] { body(nodes[i], i); });
        }
    };

    Graph graph;
    for_each_node([&](const Json& entry, uint32_t /*node*/) {
        check_keys(entry, {"name", "filter", "inputs", "params"});
        graph.reserve_name(text_member(entry, "name"));
    });
    for_each_node([&](const Json& entry, uint32_t /*node*/) { add_node(entry, graph, scope); });
    for_each_node([&](const Json& entry, uint32_t node) {
        const Json& inputs = member(entry, "inputs", Json::value_t::array);
        for (uint32_t i = 0; i < inputs.size(); ++i) {
            graph.connect(read_port(inputs[i], graph), node, i);
        }
    });
    const Json& outputs = member(root, "outputs", Json::value_t::array);
    for (uint32_t i = 0; i < outputs.size(); ++i) {
        about([&] { return fmt::format("outputs[{}]", i); },
              [&] { graph.connect_output(read_port(outputs[i], graph), i); });
    }
    if (!root.contains("outputs")) {
        graph.output_loose_ends();
    }
    graph.complete();
    return graph;
}

std::string to_graph_json(const Graph& graph) {
    OrderedJson nodes = OrderedJson::array();
    for (const Node& node : graph.nodes()) {
        OrderedJson params = OrderedJson::object();
        for (const auto& [key, value] : node.filter->loaded_with) {
            params[key] = value;
        }
        for (uint32_t i = 0; i < node.parameter_count(); ++i) {
            const glsl::Parameter& parameter = node.parameter(i);
            if (node.driven.contains(i)) {
                params[parameter.variable.name] = node.driven.at(i).text();
            } else if (node.animated.contains(i)) {
                params[parameter.variable.name] = keyframes_json(parameter, *node.animated.at(i));
            } else if (node.values[i] != parameter.defaults) {
                params[parameter.variable.name] = value_json(parameter, node.values[i]);
            }
        }
        nodes.push_back({{"name", node.name},
                         {"filter", node.filter->name},
                         {"inputs", ports_json(node.connected_inputs(), graph)},
                         {"params", params}});
    }
    const OrderedJson root = {{"version", format_version},
                              {"nodes", nodes},
                              {"outputs", ports_json(graph.outputs(), graph)}};
    try {
        return root.dump(2);
    } catch (const OrderedJson::type_error&) {
        fail(PXW_ERROR_GRAPH,
             "a path or a source in the graph is not UTF-8, which JSON must be; save it as text");
    }
}

} // namespace pxw::graph
