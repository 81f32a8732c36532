#include "run/tile_slot.h"

#include "core/round_up.h"
#include "ir/windowed.h"
#include "os/stopwatch.h"

namespace pxw::run {
namespace {

/// As a frame by itself.
pxw_frame one_plane_of(const pxw_frame& frame, uint32_t index) {
    const PlaneFormat& format = format_of(frame.format).planes[index];
    const Size size = size_of_plane(format, {frame.width, frame.height});
    pxw_frame plane = {};
    plane.width = size.width;
    plane.height = size.height;
    plane.format = format.code;
    plane.planes[0] = frame.planes[index];
    return plane;
}

} // namespace

void TileSlot::run(const Tiling& tiling, const Tile& tile, TileSources& sources,
                   std::span<const Target> targets, pxw_timings& timings,
                   std::span<double> pass_ms) {
    tiling_ = &tiling;
    tile_ = &tile;
    sources_ = &sources;
    targets_ = targets;
    std::vector<double> step_ms;
    try {
        free_surplus();
        const os::Stopwatch upload;
        add_passes();
        timings.upload_ms += upload.milliseconds();
        if (!commands_) {
            commands_ = context_->device().make_commands();
        }
        step_ms.resize(steps_.size());
        commands_->record(steps_);
        commands_->submit();
        commands_->wait(step_ms);
    } catch (...) {
        commands_.reset();
        staged_.clear();
        throw;
    }
    size_t place = 0;
    for (size_t i = 0; i < steps_.size(); ++i) {
        if (std::holds_alternative<backend::Copy>(steps_[i])) {
            timings.upload_ms += step_ms[i];
        } else if (!pass_ms.empty()) {
            while (tile.passes[place].is_empty()) {
                ++place;
            }
            pass_ms[place++] += step_ms[i];
        }
    }
    const os::Stopwatch readback;
    for (const Paste& paste : pastes_) {
        copy_pixels(paste.from, paste.to, context_->pool);
        context_->counters.bytes_staged += pixel_bytes_of(paste.from);
        context_->counters.bytes_downloaded +=
            context_->traits().runs_on_host ? 0 : pixel_bytes_of(paste.from);
    }
    timings.readback_ms += readback.milliseconds();
}

/// Buffers keep their size from tile to tile, unless together they would pass the budget.
void TileSlot::free_surplus() {
    if (buffers_.size() != tile_->buffers.size() || staged_.size() != tile_->inputs.size()) {
        buffers_.clear();
        buffers_.resize(tile_->buffers.size());
        staged_.assign(tile_->inputs.size(), Staged{});
    }
    const auto held = [&](size_t i) -> uint64_t { return buffers_[i] ? buffers_[i]->bytes() : 0; };
    uint64_t bytes = 0;
    for (size_t i = 0; i < buffers_.size(); ++i) {
        bytes += std::max(held(i), tile_->buffers[i]);
    }
    for (size_t i = 0; bytes > tiling_->room() && i < buffers_.size(); ++i) {
        if (held(i) > tile_->buffers[i]) {
            buffers_[i].reset();
            staged_.assign(staged_.size(), Staged{});
        }
    }
}

Allocation& TileSlot::buffer(size_t index, backend::Placement placement) {
    std::unique_ptr<Allocation>& kept = buffers_[index];
    if (!kept || kept->bytes() < tile_->buffers[index] ||
        kept->is_on_host() != (placement == backend::Placement::Host)) {
        kept.reset();
        kept = std::make_unique<Allocation>(context_, tile_->buffers[index], placement);
    }
    return *kept;
}

TileSlot::Window TileSlot::input_window(uint32_t place, uint32_t plane) {
    const plan::PlaneRef& ref = tiling_->pass(place).planes[plane];
    const BoundFrame& input = sources_->input(ref.index);
    const backend::Traits& traits = context_->traits();
    const bool is_shared = tiling_->is_shared(ref);
    Rect area = is_shared ? Rect::of(input.layout().size) : tile_->inputs[ref.index].or_a_pixel();
    const Allocation* holder = is_shared ? sources_->shared(ref) : nullptr;
    if (tiling_->reach(ref.index) == Reach::InPlace) {
        const pxw_plane part = cropped(input.frame, area).planes[ref.plane];
        return {area.in_blocks(tiling_->block_of(place, plane)),
                {.host = static_cast<std::byte*>(part.data)},
                part.row_stride};
    }
    if (holder == nullptr) {
        const size_t last = traits.unified_memory ? tiling_->staging_buffer(ref.index)
                                                  : tiling_->upload_buffer(ref.index);
        Staged& staged = staged_[ref.index];
        if (staged.sources != sources_->id() || !staged.area.holds(area)) {
            staged = {};
            const Layout layout(area.size(), input.frame.format);
            const Allocation& staging =
                buffer(tiling_->staging_buffer(ref.index), backend::Placement::Host);
            if (!tile_->inputs[ref.index].is_empty()) {
                sources_->read(ref.index, area, staging.as_frame(layout));
                staged = {sources_->id(), area};
            }
            if (!traits.unified_memory) {
                steps_.emplace_back(backend::Copy{
                    staging.address(0, layout.bytes()),
                    buffer(last, backend::Placement::Device).address(0, layout.bytes())});
            }
        } else {
            area = staged.area;
        }
        holder = buffers_[last].get();
    }
    const Layout layout(area.size(), input.frame.format);
    return {area.in_blocks(tiling_->block_of(place, plane)),
            holder->address(layout.offset_of(ref.plane), layout.plane_bytes(ref.plane)),
            static_cast<ptrdiff_t>(layout.row_stride(ref.plane))};
}

TileSlot::Window TileSlot::readback_window(uint32_t place, uint32_t plane) {
    const plan::PlaneRef& ref = tiling_->pass(place).planes[plane];
    const Rect& pixels = tile_->passes[place];
    const Layout layout = tiling_->readback_layout(place, plane, pixels.size());
    const auto target = std::ranges::find_if(targets_, [&](const Target& candidate) {
        return candidate.home == ref.home && candidate.index == ref.index;
    });
    pxw_frame to = {};
    Rect wanted; // In the target plane's own pixels, among those that the pass writes.
    if (target != targets_.end()) {
        const Rect::Block stored = format_of(target->frame.format).planes[ref.plane].block;
        const Rect written = pixels.of_blocks(tiling_->block_of(place, plane)).in_blocks(stored);
        to = one_plane_of(cropped(target->frame, tile_->area.seen_from(target->area)), ref.plane);
        wanted = tile_->area.in_blocks(stored).seen_from(written);
        if (context_->traits().runs_on_host && has_tight_pixels(to) &&
            wanted.size() == written.size()) {
            return {pixels,
                    {.host = static_cast<std::byte*>(to.planes[0].data)},
                    to.planes[0].row_stride};
        }
    }
    const Allocation& holder =
        buffer(tiling_->readback_buffer(place, plane), backend::Placement::Host);
    if (target != targets_.end()) {
        pxw_frame from = holder.as_frame(layout);
        from.format = to.format;
        from.planes[0].pixel_stride = format_of(to.format).planes[0].pixel_bytes;
        pastes_.push_back({cropped(from, wanted), to});
    }
    return {pixels, holder.address(0, layout.bytes()), static_cast<ptrdiff_t>(layout.row_stride())};
}

TileSlot::Window TileSlot::window(uint32_t place, uint32_t plane) {
    const plan::Pass& pass = tiling_->pass(place);
    const plan::PlaneRef& ref = pass.planes[plane];
    if (tiling_->is_read_back(tile_->goal, place, plane)) {
        return readback_window(place, plane);
    }
    if (ref.home == plan::Home::Input) {
        return input_window(place, plane);
    }
    const bool is_whole = tiling_->is_shared(ref) &&
                          (!pass.kernel.planes[plane].written || place == tile_->goal.pass);
    const Rect area = is_whole ? Rect::of(tiling_->binding().size(ref.size))
                               : tile_->edges[ref.index].or_a_pixel();
    const Allocation& holder =
        is_whole ? *sources_->shared(ref) : buffer(ref.buffer, backend::Placement::Device);
    const Layout layout(area.size(), ref.format);
    return {area, holder.address(layout.offset_of(ref.plane), layout.plane_bytes()),
            static_cast<ptrdiff_t>(layout.row_stride())};
}

void TileSlot::add_passes() {
    const Binding& binding = tiling_->binding();
    const auto block_bytes = [&](uint32_t place) {
        return binding.program->for_tiles(binding.launch.passes[place]).windowed.block_words *
               sizeof(uint32_t);
    };
    std::vector<uint32_t> places;
    size_t bytes = 0;
    for (uint32_t place = 0; place < tile_->passes.size(); ++place) {
        if (!tile_->passes[place].is_empty()) {
            places.push_back(place);
            bytes += round_up(block_bytes(place), backend::offset_alignment);
        }
    }
    steps_.clear();
    pastes_.clear();
    const Allocation* blocks =
        &reserve_buffer(blocks_on_host_, context_, bytes, backend::Placement::Host);
    if (!context_->traits().unified_memory) {
        blocks = &reserve_buffer(blocks_on_device_, context_, bytes, backend::Placement::Device);
        steps_.emplace_back(
            backend::Copy{blocks_on_host_->address(0, bytes), blocks->address(0, bytes)});
    }

    size_t offset = 0;
    std::vector<Rect> areas;
    for (const uint32_t place : places) {
        const Rect& pixels = tile_->passes[place];
        backend::Dispatch dispatch = {&binding.program->tile_kernel(binding.launch.passes[place]),
                                      {},
                                      blocks->address(offset, block_bytes(place)),
                                      pixels.width,
                                      pixels.height};
        std::vector<ptrdiff_t> strides;
        areas.clear();
        for (uint32_t i = 0; i < tiling_->pass(place).planes.size(); ++i) {
            const Window seen = window(place, i);
            dispatch.planes.push_back(seen.address);
            areas.push_back(seen.area);
            strides.push_back(seen.stride);
        }
        const std::span words(reinterpret_cast<uint32_t*>(blocks_on_host_->address(offset, 0).host),
                              block_bytes(place) / sizeof(uint32_t));
        ir::write_windowed_block(tiling_->pass(place).kernel, tiling_->block(place), pixels, areas,
                                 words);
        for (uint32_t i = 0; i < strides.size(); ++i) {
            words[ir::geometry::plane_stride(i)] = static_cast<uint32_t>(strides[i]);
        }
        steps_.emplace_back(std::move(dispatch));
        offset += round_up(block_bytes(place), backend::offset_alignment);
    }
}

} // namespace pxw::run
