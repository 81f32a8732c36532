#include "engine/presenter.h"

#include <pixweld/external.hpp>

namespace viewer {
namespace {

Presented present(pixweld::Graph& graph, const pxw_frame& source, Pool<Texture>& textures) {
    const pixweld::Frame shape = shape_for_texture(graph.describe_output(source));
    const auto texture = textures.take(shape, [&] { return std::make_shared<Texture>(shape); });
    const pixweld::Ticket ticket =
        graph.run(source, pixweld::ExternalFrame(shape, PXW_EXTERNAL_GL_TEXTURES, texture->name()));
    Presented presented = {texture, pixweld::output_route(ticket)};
    texture->reduce();
    for (const pxw_result& counts : ticket.results()) {
        presented.histogram.assign(counts.numbers, counts.numbers + size_t{counts.element_count} *
                                                                        counts.components);
    }
    return presented;
}

} // namespace

Presenter::Presenter(const pixweld::Context& context)
    : counting_(context, "[0]null[out:0];[0]histogram_counts", PXW_GRAPH_NO_SPARE_KERNELS),
      plain_(context, "", PXW_GRAPH_NO_SPARE_KERNELS) {}

void Presenter::prepare_result(const pxw_frame& result) {
    counting_.prepare(result, shape_for_texture(counting_.describe_output(result)));
}

void Presenter::prepare_original(const pxw_frame& input) {
    plain_.prepare(input, shape_for_texture(plain_.describe_output(input)));
}

Presented Presenter::present_result(const pxw_frame& result, Pool<Texture>& textures) {
    return present(counting_, result, textures);
}

Presented Presenter::present_original(const pxw_frame& input, Pool<Texture>& textures) {
    return present(plain_, input, textures);
}

} // namespace viewer
