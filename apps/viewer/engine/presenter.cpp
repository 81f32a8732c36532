#include "engine/presenter.h"

#include <pixweld/external.hpp>

namespace viewer {
namespace {

std::pair<std::shared_ptr<const Texture>, pixweld::Ticket>
run_into_texture(pixweld::Graph& graph, const pxw_frame& source, const pxw_frame& shape,
                 Pool<Texture>& textures) {
    const auto texture = textures.take(shape, [&] { return std::make_shared<Texture>(shape); });
    pixweld::ExternalFrame target(shape, PXW_EXTERNAL_GL_TEXTURES, texture->name());
    target.where.flags = PXW_EXTERNAL_QUIET_HOST_COPY; // The status bar gives the route.
    return {texture, graph.run(source, target)};
}

} // namespace

Presenter::Presenter(const pixweld::Context& context)
    : colors_(context),
      counting_(context, "[0]null[out:0];[0]histogram_counts", PXW_GRAPH_NO_SPARE_KERNELS),
      plain_(context, "", PXW_GRAPH_NO_SPARE_KERNELS) {}

void Presenter::prepare(pixweld::Graph& graph, const pxw_frame& source) {
    graph.prepare(source, shape_for_texture(graph.describe_output(source)));
    if (const auto conversion = colors_.conversion_of(source)) {
        conversion->graph.prepare(conversion->source, conversion->target);
    }
}

Presented Presenter::present(pixweld::Graph& graph, const pxw_frame& source,
                             Pool<Texture>& textures) {
    const auto [texture, ticket] =
        run_into_texture(graph, source, shape_for_texture(graph.describe_output(source)), textures);
    Presented presented = {
        .texture = texture, .for_screen = texture, .route = pixweld::output_route(ticket)};
    for (const pxw_result& counts : ticket.results()) {
        presented.histogram.assign(counts.numbers, counts.numbers + size_t{counts.element_count} *
                                                                        counts.components);
    }
    if (const auto conversion = colors_.conversion_of(source)) {
        presented.for_screen =
            run_into_texture(conversion->graph, conversion->source, conversion->target, textures)
                .first;
        presented.color_note = conversion->note;
    }
    presented.for_screen->reduce();
    return presented;
}

void Presenter::prepare_result(const pxw_frame& result) { prepare(counting_, result); }

void Presenter::prepare_original(const pxw_frame& input) { prepare(plain_, input); }

Presented Presenter::present_result(const pxw_frame& result, Pool<Texture>& textures) {
    return present(counting_, result, textures);
}

Presented Presenter::present_original(const pxw_frame& input, Pool<Texture>& textures) {
    return present(plain_, input, textures);
}

} // namespace viewer
