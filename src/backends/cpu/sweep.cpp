#include "backends/cpu/sweep.h"

#include "backends/cpu/thread_memory.h"
#include "core/thread_pool.h"

#include <algorithm>
#include <chrono>
#include <utility>

namespace pxw::backend::cpu {
namespace {

/// With its margins, a tile's staged and local planes fit the second-level cache.
constexpr Size usual_tile = {512, 48};
/// A wider or higher margin would be more work to repeat than its picture is to store.
constexpr int32_t widest_margin = 48;
constexpr int32_t highest_margin = 8;
/// Past this, taps lie too far apart for staging to pay.
constexpr uint64_t most_staged_for_a_pixel = 24;

bool is_within(const ir::Reach& reach, int32_t across, int32_t down) {
    return reach.left >= -across && reach.right <= across && reach.top >= -down &&
           reach.bottom <= down;
}

} // namespace

bool Sweep::plan(std::span<const Pass> passes) {
    count_ = passes.size();
    local_count_ = 0;
    size_ = {passes[0].dispatch->width, passes[0].dispatch->height};
    for (size_t i = 0; i < count_; ++i) {
        members_[i] = {passes[i], ir::Reach::own_pixel(), {}};
        members_[i].locals.fill(not_local);
    }
    for (size_t writer = count_; writer-- > 0;) {
        const Member& member = members_[writer];
        bool writes_a_buffer = false;
        const size_t locals_before = local_count_;
        for (size_t plane = 0; plane < member.planes().size(); ++plane) {
            if (member.planes()[plane].written) {
                if (!find_readers(writer, plane)) {
                    return false;
                }
                writes_a_buffer = writes_a_buffer || member.locals[plane] == not_local;
            }
        }
        // In a buffer, a tile's margins are other threads' pixels.
        if (!(writes_a_buffer ? is_within(member.margin, 0, 0)
                              : is_within(member.margin, widest_margin, highest_margin)) ||
            (writer == 0 && count_ > 1 && local_count_ == locals_before)) {
            return false;
        }
    }
    for (size_t writer = 0; writer < count_; ++writer) {
        for (size_t plane = 0; plane < members_[writer].planes().size(); ++plane) {
            if (spoils_a_buffer(writer, plane)) {
                return false;
            }
        }
    }
    if (!choose_tile()) {
        return false;
    }
    place_locals();
    return true;
}

/// Widens the writer's margin for them, and makes the plane local if the last is among them.
bool Sweep::find_readers(size_t writer, size_t plane) {
    const std::byte* const address = members_[writer].dispatch->planes[plane].host;
    const auto for_each_read = [&](size_t end, const auto& visit) {
        for (size_t reader = writer + 1; reader < end; ++reader) {
            for (size_t i = 0; i < members_[reader].planes().size(); ++i) {
                if (members_[reader].dispatch->planes[i].host == address) {
                    visit(reader, i);
                }
            }
        }
    };
    size_t end = count_;
    bool dies = false;
    for_each_read(count_, [&](size_t reader, size_t i) {
        if (!dies && (members_[reader].dispatch->last_reads >> i & 1U) != 0) {
            dies = true;
            end = reader + 1;
        }
    });
    if (dies && local_count_ == most_locals) {
        return false;
    }
    const auto local = dies ? static_cast<uint8_t>(local_count_++) : not_local;
    const uint32_t pixel_bytes = members_[writer].planes()[plane].pixel_bytes;
    bool is_read_as_written = true;
    for_each_read(end, [&](size_t reader, size_t i) {
        const ir::PlaneUse& use = members_[reader].planes()[i];
        is_read_as_written = is_read_as_written && !use.written && use.pixel_bytes == pixel_bytes;
        members_[reader].locals[i] = local;
        members_[writer].margin.add(members_[reader].margin); // An Own is not clamped.
        members_[writer].margin.add(members_[reader].reaches[i].from(members_[reader].margin));
    });
    members_[writer].locals[plane] = local;
    if (dies) {
        locals_[local] = {.writer = writer, .pixel_bytes = pixel_bytes};
    }
    return is_read_as_written;
}

/// Whether a write could reach a buffer while another tile still needs what that held before.
bool Sweep::spoils_a_buffer(size_t writer, size_t plane) const {
    const Buffer* const buffer = members_[writer].dispatch->planes[plane].buffer;
    if (!members_[writer].planes()[plane].written || members_[writer].locals[plane] != not_local ||
        buffer == nullptr) {
        return false;
    }
    return std::ranges::any_of(members().first(writer), [&](const Member& earlier) {
        for (size_t i = 0; i < earlier.planes().size(); ++i) {
            if (earlier.dispatch->planes[i].buffer == buffer && earlier.locals[i] == not_local) {
                return true;
            }
        }
        return false;
    });
}

bool Sweep::choose_tile() {
    uint64_t across = 1;
    uint64_t down = 1;
    for (const Member& member : members()) {
        for (const ir::Reach& reach : member.reaches.subspan(member.planes().size())) {
            across = std::max<uint64_t>(across, reach.width());
            down = std::max<uint64_t>(down, reach.height());
            if (!is_within(reach, staged_plane_pixels, staged_plane_pixels) && !reach.is_empty()) {
                return false;
            }
        }
    }
    const auto side = [](uint64_t reach, uint32_t usual, uint32_t whole) {
        return static_cast<uint32_t>(
            std::min<uint64_t>(std::max<uint64_t>(2 * reach, usual), whole));
    };
    tile_ = {round_up(side(across, usual_tile.width, size_.width), most_step_pixels),
             side(down, usual_tile.height, size_.height)};
    const uint64_t usual_pixels = std::min(tile_.pixels(), usual_tile.pixels());
    while (!fits_staged_planes()) {
        if (tile_.width > most_step_pixels && tile_.width * down >= tile_.height * across) {
            tile_.width = round_up(tile_.width / 2, most_step_pixels);
        } else if (tile_.height > 1) {
            tile_.height /= 2;
        } else {
            return false;
        }
    }
    return tile_.pixels() == usual_pixels || (tile_.width + across) * (tile_.height + down) <=
                                                 most_staged_for_a_pixel * tile_.pixels();
}

bool Sweep::fits_staged_planes() const {
    return std::ranges::all_of(members(), [&](const Member& member) {
        return std::ranges::all_of(member.reaches.subspan(member.planes().size()),
                                   [&](const ir::Reach& reach) {
                                       return staged_pixels(tile_.width + member.margin.width(),
                                                            tile_.height + member.margin.height(),
                                                            reach) <= staged_plane_pixels;
                                   });
    });
}

void Sweep::place_locals() {
    local_bytes_ = 0;
    for (Local& local : std::span(locals_).first(local_count_)) {
        const ir::Reach& margin = members_[local.writer].margin;
        const size_t row_bytes =
            static_cast<size_t>(tile_.width + margin.width() + 2 * most_step_pixels) *
            local.pixel_bytes;
        local.stride = ((row_bytes / cache_line_bytes + 1) | 1U) * cache_line_bytes;
        local.offset = local_bytes_;
        local_bytes_ += local.stride * static_cast<size_t>(tile_.height + margin.height());
    }
}

Area Sweep::area_of(const Member& member, const Area& tile) const {
    const Area area = tile.with(member.margin);
    return {std::max(area.left, 0), std::max(area.top, 0),
            std::min(area.right, static_cast<int32_t>(size_.width)),
            std::min(area.bottom, static_cast<int32_t>(size_.height))};
}

void Sweep::run_tile(const Area& tile, Shares& nanoseconds) const {
    std::byte* const memory = thread_memory(MemoryFor::LocalPlanes, local_bytes_);
    Workplace place;
    auto start = std::chrono::steady_clock::now();
    for (size_t pass = 0; pass < count_; ++pass) {
        const Member& member = members_[pass];
        member.kernel().describe(*member.dispatch, place);
        for (size_t i = 0; i < member.planes().size(); ++i) {
            if (member.locals[i] == not_local) {
                continue;
            }
            const Local& local = locals_[member.locals[i]];
            const Area made = area_of(members_[local.writer], tile);
            PlaneView& view = place.views[i];
            // Only lanes past the end of a row read what follows it, which spares them a clamp.
            const int32_t last_x =
                std::min<int32_t>(view.last_x, made.right + most_step_pixels - 1);
            view = PlaneView::starting_at(memory + local.offset, made.left, made.top,
                                          local.pixel_bytes, local.stride);
            view.last_x = last_x;
            view.last_y = made.bottom - 1;
            place.is_local[i] = true;
        }
        member.kernel().run_staged(place, area_of(member, tile), member.reaches);
        const auto end = std::chrono::steady_clock::now();
        nanoseconds[pass] += std::chrono::nanoseconds(end - std::exchange(start, end)).count() + 1;
    }
}

std::array<double, Sweep::most_passes> Sweep::run(ThreadPool& pool) const {
    const size_t across = (size_.width + tile_.width - 1) / tile_.width;
    const size_t down = (size_.height + tile_.height - 1) / tile_.height;
    Shares nanoseconds = {};
    pool.for_each(across * down, [&](size_t index) {
        const auto left = static_cast<int32_t>(index % across * tile_.width);
        const auto top = static_cast<int32_t>(index / across * tile_.height);
        run_tile({left, top, static_cast<int32_t>(std::min(left + tile_.width, size_.width)),
                  static_cast<int32_t>(std::min(top + tile_.height, size_.height))},
                 nanoseconds);
    });
    double total = 0;
    std::array<double, most_passes> shares = {};
    for (size_t i = 0; i < count_; ++i) {
        total += shares[i] = static_cast<double>(nanoseconds[i]);
    }
    for (double& share : shares) {
        share /= total;
    }
    return shares;
}

} // namespace pxw::backend::cpu
