#include "fuzz/checks.h"
#include "fuzz/targets.h"

#include <optional>

namespace fuzz {
namespace {

bool try_graph(const std::string& text) {
    static const pixweld::Context context = closed_context();
    std::optional<pixweld::Graph> graph;
    if (!accepts([&] { graph.emplace(context, text); })) {
        return false;
    }
    expect_round_trips(context, *graph);
    try_to_plan(*graph);
    return true;
}

} // namespace

bool graph_text(std::string_view input) {
    return !input.starts_with('{') && try_graph(std::string(input));
}

bool graph_json(std::string_view input) {
    return input.starts_with('{') && try_graph(std::string(input));
}

} // namespace fuzz
