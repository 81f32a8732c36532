#include "backends/compute/deal.h"

#include "backends/compute/plane_access.h"
#include "ir/linear.h"

#include <algorithm>

namespace pxw::backend::compute {
namespace {

using ir::Inst;
using ir::Op;
using ir::Value;

/// Fewer are as quick to read again, and would leave most of each Quad empty.
constexpr size_t fewest_staged_taps = 3;
/// Two rows of a longer one need too many registers.
constexpr uint32_t longest_in_two_rows = 400;

/// Each pixel of a thread has its own copy of them.
constexpr uint32_t most_private_words = 64;
/// In instructions, each of which is copied over a hundred times.
constexpr Value longest_slides = 250;

uint32_t private_words(const ir::Function& body) {
    uint32_t words = 0;
    for (const ir::Memory& memory : body.memories) {
        words += memory.space == ir::Space::Private ? memory.words : 0;
    }
    return words;
}

void keep_those_that_fit(ir::Slides& slides, const ir::Structure& structure) {
    Value length = 0;
    std::erase_if(slides, [&](const auto& entry) {
        length += structure.region(entry.first).end - entry.first;
        return length > longest_slides;
    });
}

bool writes_whole_words(const ir::PixelKernel& kernel) {
    return std::ranges::all_of(kernel.planes, [](const ir::PlaneUse& plane) {
        return !plane.written || (plane.pixel_bytes % 4 == 0 && !plane.in_row_pairs);
    });
}

/// A run of these is four accesses, and in each one a warp would touch every fourth pixel.
bool has_widest_pixels(const ir::PixelKernel& kernel) {
    return std::ranges::count(kernel.planes, 16U, &ir::PlaneUse::pixel_bytes) > 0;
}

/// Whether pixels that differ only in that place may take different branches or loops.
bool splits(const ir::Function& body, const ir::Structure& structure, Op place) {
    const std::vector<bool> from_place =
        ir::find_varying(body, structure, [&](const Inst& inst) { return inst.op == place; });
    for (Value value = 0; value < body.size(); ++value) {
        if ((body[value].op == Op::If || body[value].op == Op::Loop) && from_place[value]) {
            return true;
        }
    }
    return false;
}

/// Whether it reads neighbours, and each at a fixed distance.
bool is_stencil(const ir::Function& body) {
    const std::vector<ir::Linear> forms = ir::linear_forms(body);
    const auto is_fixed = [&](const Inst& fetch, uint32_t axis) {
        const ir::Linear& form = forms[fetch.args[axis]];
        return form.pixel[axis] == 1 && form.pixel[1 - axis] == 0 && form.others.empty();
    };
    return std::ranges::all_of(body.code, [&](const Inst& inst) {
        return inst.op != Op::Loop &&
               (inst.op != Op::Fetch || (is_fixed(inst, 0) && is_fixed(inst, 1)));
    });
}

Deal deal_along(const ir::Slide& slide, const ir::PixelKernel& kernel,
                const ir::Structure& structure, const PixelShape& shape) {
    Deal deal = {.threads = {shape.threads_across, shape.threads_down}};
    if (slide.axis == 1 && !writes_whole_words(kernel)) {
        deal.across = deal.down = run_pixels;
        return deal;
    }
    (slide.axis == 0 ? deal.across : deal.down) = shape.for_nvidia ? 8 : 4;
    deal.is_staged =
        shape.for_nvidia && slide.can_be_staged && slide.taps.size() >= fewest_staged_taps &&
        !steers(kernel.body, structure, Op::PixelX) && !steers(kernel.body, structure, Op::PixelY);
    if (deal.is_staged) {
        deal.threads = slide.axis == 0 ? std::array{32U, 1U} : std::array{16U, 8U};
    }
    return deal;
}

} // namespace

Deal choose_deal(const ir::PixelKernel& kernel, const ir::Structure& structure,
                 const PixelShape& shape, ir::Slides& slides) {
    const ir::Function& body = kernel.body;
    const bool is_long = body.size() > longest_unrolled_kernel;
    const bool has_groups = kernel.group.threads[0] != 0;
    const bool scatters = std::ranges::any_of(body.code, ir::scatters, &Inst::op);
    Deal deal = {.threads = {shape.threads_across, shape.threads_down}};
    const bool has_large_arrays = private_words(body) > most_private_words;
    if (has_groups || is_long || has_large_arrays) {
        slides.clear();
    }
    keep_those_that_fit(slides, structure);
    const auto first = std::ranges::find_if(
        slides, [&](const auto& entry) { return !scatters && !entry.second.taps.empty(); });
    const uint32_t axis = first == slides.end() ? UINT32_MAX : first->second.axis;
    for (auto& [loop, slide] : slides) {
        if (slide.axis != axis) {
            slide.taps.clear();
        }
    }
    std::erase_if(slides, [&](const auto& entry) {
        return entry.second.taps.empty() &&
               !(shape.for_nvidia && entry.second.is_short && !scatters);
    });

    if (has_groups) {
        return {};
    }
    if (scatters) {
        return deal;
    }
    if (axis != UINT32_MAX) {
        return deal_along(first->second, kernel, structure, shape);
    }
    const bool fetches = std::ranges::count(body.code, Op::Fetch, &Inst::op) > 0;
    if (fetches && !is_long && !slides.empty() && writes_whole_words(kernel) &&
        splits(body, structure, Op::PixelX) && !splits(body, structure, Op::PixelY)) {
        deal.down = 4; // They share the loops that differ from column to column.
        return deal;
    }
    if (has_widest_pixels(kernel) && writes_whole_words(kernel) && !is_long && !has_large_arrays) {
        deal.down = 4;
        return deal;
    }
    deal.across = run_pixels;
    deal.is_rolled = is_long;
    if (shape.for_nvidia && fetches && !has_large_arrays && body.size() <= longest_in_two_rows &&
        is_stencil(body)) {
        deal.down = 2;
    }
    return deal;
}

bool steers(const ir::Function& body, const ir::Structure& structure, Op place) {
    const std::vector<bool> from_place =
        ir::find_varying(body, structure, [&](const Inst& inst) { return inst.op == place; });
    return std::ranges::any_of(body.code, [&](const Inst& inst) {
        return (inst.op == Op::While || ir::accesses_memory(inst.op)) && from_place[inst.args[0]];
    });
}

} // namespace pxw::backend::compute
