#include "backends/compute/pixel_schedule.h"

#include "backends/compute/jammer.h"
#include "backends/compute/layers.h"
#include "backends/compute/rounded_products.h"
#include "ir/transform.h"

namespace pxw::backend::compute {

ComputeKernel schedule(const ir::PixelKernel& given, const PixelShape& shape) {
    ir::PixelKernel kernel = given;
    kernel.body = ir::with_fused_sums(std::move(kernel.body));
    if (shape.for_nvidia) {
        kernel.body = with_rounded_products(kernel.body, Products::InSums);
    }
    const ir::Structure structure(kernel.body);
    ir::Slides slides = ir::find_slides(kernel.body, structure);
    const Deal deal = choose_deal(kernel, structure, shape, slides);

    Jammer jammer(kernel, structure, slides, deal);
    ir::Function body = jammer.build();
    if (kernel.is_layered) {
        body = in_layers(body, kernel);
    }
    const size_t buffers = kernel.planes.size() + (jammer.tables().empty() ? 0 : 1);
    return {.body = std::move(body),
            .group_threads = kernel.group.threads[0] != 0 ? kernel.group.threads : deal.threads,
            .group_pixels = {deal.threads[0] * deal.across, deal.threads[1] * deal.down},
            .buffers = static_cast<uint32_t>(buffers),
            .uniform_words = kernel.uniform_words,
            .block_words = kernel.block_words,
            .tables = jammer.tables(),
            .source = kernel.group.source,
            .call = kernel.group.call};
}

} // namespace pxw::backend::compute
