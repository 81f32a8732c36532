#include "api/boundary.h"
#include "api/handles.h"
#include "core/limits.h"
#include "graph/graph_text.h"

#include <algorithm>

using namespace pxw;
using namespace pxw::api;

namespace {

/// Those who know a shader would type its own name for its uniform.
void warn_of_renamed_amounts(const graph::Graph& state, const Log& log) {
    for (const graph::Node& node : state.nodes()) {
        for (uint32_t i = 0; node.amount() != 1 && i < node.amount_index(); ++i) {
            if (node.parameter(i).variable.name == "amount_" &&
                node.values[i] == node.parameter(i).defaults) {
                log.write(PXW_LOG_WARNING,
                          node.title() + ": 'amount' mixes its result with its input; the shader's "
                                         "own amount is 'amount_'");
            }
        }
    }
}

/// To describe a filter takes no graph's folder.
graph::Arguments loading_from_anywhere(const graph::Filter& filter) {
    graph::Arguments loading = filter.loaded_with;
    if (!loading.empty() && loading[0].first == "file") {
        loading[0].second = filter.file;
    } else if (!loading.empty() && !filter.files_read.empty() && !filter.folder.empty()) {
        std::erase_if(loading, [](const auto& argument) { return argument.first == "folder"; });
        loading.emplace_back("folder", filter.folder);
    }
    return loading;
}

} // namespace

pxw_status pxw_graph_create(pxw_context* context, const pxw_graph_desc* desc, pxw_graph** graph) {
    return guarded([&] {
        *required(graph, "graph") = nullptr;
        const pxw_graph_desc options =
            desc != nullptr ? read_struct(desc, "desc") : PXW_INIT(pxw_graph_desc);
        check_flags(options.flags, PXW_GRAPH_COMPAT_GPUIMAGE | PXW_GRAPH_KEEP_OLD_PLAN |
                                       PXW_GRAPH_NO_FUSION | PXW_GRAPH_NO_SPARE_KERNELS);
        if (options.frames_in_flight > limits::frames_in_flight) {
            fail(PXW_ERROR_LIMIT, "{} frames in flight are over the limit of {}",
                 options.frames_in_flight, limits::frames_in_flight);
        }
        auto made = std::make_unique<pxw_graph>(
            required(context, "context")->engine, options.flags,
            options.frames_in_flight != 0 ? options.frames_in_flight : 2, options.stream,
            run::TileOptions{options.memory_budget, options.tile_side});
        made->folder = os::path_of(options.folder != nullptr ? options.folder : "");
        made->update([&](graph::Graph& state) {
            state =
                graph::load_graph(options.text != nullptr ? options.text : "", made->new_scope());
            warn_of_renamed_amounts(state, made->context->log);
        });
        *graph = made.release();
    });
}

void pxw_graph_destroy(pxw_graph* graph) {
    if (graph != nullptr && graph->scheduler.is_calling_back()) {
        graph->scheduler.stop_later(pxw_graph_destroy, graph); // A frame cannot wait for itself.
    } else if (graph != nullptr) {
        graph->scheduler.stop(); // Its callbacks may still use the rest.
        delete graph;
    }
}

pxw_status pxw_graph_load(pxw_graph* graph, const char* text) {
    return guarded([&] {
        required(graph, "graph")->update([&](graph::Graph& state) {
            state = graph::load_graph(required(text, "text"), graph->new_scope());
            warn_of_renamed_amounts(state, graph->context->log);
        });
        ++graph->epoch;
    });
}

pxw_status pxw_graph_reset(pxw_graph* graph) {
    return guarded([&] { ++required(graph, "graph")->epoch; });
}

pxw_status pxw_graph_save(const pxw_graph* graph, pxw_text_form form, char** text) {
    return guarded([&] {
        *required(text, "text") = nullptr;
        if (form != PXW_FORM_TEXT && form != PXW_FORM_JSON) {
            fail(PXW_ERROR_ARGUMENT,
                 "a graph is saved as PXW_FORM_TEXT or PXW_FORM_JSON, not as form {}", form);
        }
        const auto state = required(graph, "graph")->snapshot();
        *text = copy_for_caller(form == PXW_FORM_JSON ? graph::to_graph_json(*state)
                                                      : graph::to_graph_text(*state));
    });
}

pxw_status pxw_text_quote(const char* value, char** text) {
    return guarded([&] {
        *required(text, "text") = nullptr;
        *text = copy_for_caller(graph::syntax::quoted_value(required(value, "value")));
    });
}

void pxw_text_free(char* text) { delete[] text; }

uint32_t pxw_graph_input_count(const pxw_graph* graph) {
    return graph != nullptr ? graph->snapshot()->input_count() : 0;
}

uint32_t pxw_graph_required_input_count(const pxw_graph* graph) {
    return graph != nullptr ? graph->snapshot()->required_input_count() : 0;
}

uint32_t pxw_graph_output_count(const pxw_graph* graph) {
    return graph != nullptr ? static_cast<uint32_t>(graph->snapshot()->outputs().size()) : 0;
}

uint32_t pxw_graph_input_is_table(const pxw_graph* graph, uint32_t input) {
    return graph != nullptr && graph->snapshot()->is_table(input) ? 1 : 0;
}

pxw_status pxw_graph_list_nodes(const pxw_graph* graph,
                                void (*visit)(const char*, const char*, void*), void* user) {
    return guarded([&] {
        required(visit, "visit");
        const auto state = required(graph, "graph")->snapshot();
        for (const graph::Node& node : state->nodes()) {
            const graph::Arguments loading = loading_from_anywhere(*node.filter);
            const std::string filter = graph::syntax::call_text(node.filter->name, "", loading);
            visit(node.name.c_str(), filter.c_str(), user);
        }
    });
}

pxw_status pxw_graph_get_numbers(const pxw_graph* graph, const char* node, const char* key,
                                 double* numbers, size_t capacity, size_t* count) {
    return guarded([&] {
        const auto state = required(graph, "graph")->snapshot();
        const graph::Node& found = state->nodes()[state->index_of(required(node, "node"))];
        const graph::Numbers& value = found.values[found.parameter_index(required(key, "key"))];
        *required(count, "count") = value.size();
        std::copy_n(value.begin(), std::min(capacity, value.size()),
                    required_array(numbers, capacity, "numbers").begin());
    });
}
