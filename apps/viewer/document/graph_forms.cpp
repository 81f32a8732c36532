#include "document/graph_forms.h"

#include "document/values.h"

#include <nlohmann/json.hpp>

namespace viewer {
namespace {

using Json = nlohmann::json;

Port port_from(const Json& source) {
    if (source.is_object()) {
        return {source.at("node").get<std::string>(), source.at("output").get<uint32_t>()};
    }
    return source.is_string() ? Port{source.get<std::string>()} : Port{"", source.get<uint32_t>()};
}

std::vector<Port> ports_from(const Json& sources) {
    std::vector<Port> ports;
    for (const Json& source : sources) {
        ports.push_back(port_from(source));
    }
    return ports;
}

Json ports_json(const std::vector<Port>& ports) {
    Json list = Json::array();
    for (const auto& [node, index] : ports) {
        list.push_back(node.empty() ? Json(index)
                       : index == 0 ? Json(node)
                                    : Json{{"node", node}, {"output", index}});
    }
    return list;
}

std::string text_from(const Json& value) {
    std::string text;
    if (value.is_object()) {
        for (const Json& keyframe : value.at("keyframes")) {
            text += text_from(keyframe.at("value")) + "@" + keyframe.at("time").dump() + "s";
            text += keyframe.contains("curve") ? " " + text_from(keyframe["curve"]) + " " : "";
        }
    } else if (value.is_array()) {
        for (const Json& number : value) {
            text += (text.empty() ? "" : "|") + text_from(number);
        }
    } else {
        text = value.is_string() ? value.get<std::string>() : value.dump();
    }
    return text.empty() && value.is_array() ? "null" : text;
}

std::string path_from(const Path& folder, const Path& file) {
    const Path relative = file.lexically_relative(folder);
    return folder.empty() || relative.empty() || *relative.begin() == ".." ? file : relative;
}

} // namespace

pixweld::Graph make_graph(const pixweld::Context& context, const std::string& text,
                          const Path& folder, uint32_t flags) {
    pxw_graph_desc desc = PXW_INIT(pxw_graph_desc);
    desc.flags = flags;
    desc.text = text.c_str();
    desc.folder = folder.c_str();
    return {context, desc};
}

DescribedGraph model_of(const pixweld::Context& context, const pixweld::Graph& graph,
                        const Path& folder) {
    const Json root = Json::parse(graph.save(PXW_FORM_JSON));
    DescribedGraph described;
    described.graph.outputs = ports_from(root.at("outputs"));
    for (const pixweld::Graph::Node& listed : graph.nodes()) {
        const Json& entry = root.at("nodes").at(described.graph.nodes.size());
        const FilterInfo info = describe(context, listed.filter);
        Node node = {.name = listed.name,
                     .filter = entry.at("filter").get<std::string>(),
                     .inputs = ports_from(entry.at("inputs"))};
        for (const auto& [key, value] : entry.at("params").items()) {
            (find_param(*info, key) != nullptr ? node.values : node.loading)[key] =
                text_from(value);
        }
        if (const auto file = node.loading.find("file"); file != node.loading.end()) {
            // Its own name is kept, since a link's includes lie beside the link.
            const Path path = folder / file->second;
            file->second = weakly_canonical(path.parent_path()) / path.filename();
        }
        if (node.loading.contains("source") && info->file_count != 0) {
            node.loading["folder"] = weakly_canonical(folder / node.loading["folder"]);
        } else {
            node.loading.erase("folder");
        }
        described.infos[node.call()] = info;
        described.graph.nodes.push_back(std::move(node));
    }
    return described;
}

std::string to_json(const GraphModel& graph, const FilterInfos& infos, const Path& folder) {
    Json nodes = Json::array();
    for (const Node& node : graph.nodes) {
        Json params = Json::object();
        for (const auto& [key, value] : node.loading) {
            params[key] = key == "file" || key == "folder" ? path_from(folder, value) : value;
        }
        for (const auto& [key, value] : node.values) {
            if (find_param(*infos.at(node.call()), key) != nullptr) {
                params[key] = value;
            }
        }
        nodes.push_back({{"name", node.name},
                         {"filter", node.filter},
                         {"inputs", ports_json(node.inputs)},
                         {"params", params}});
    }
    try {
        return Json{{"version", 1}, {"nodes", nodes}, {"outputs", ports_json(graph.outputs)}}.dump(
            2);
    } catch (const Json::type_error&) {
        throw std::runtime_error("a path in the graph is not UTF-8; rename its file");
    }
}

} // namespace viewer
