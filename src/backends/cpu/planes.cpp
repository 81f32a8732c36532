#include "backends/cpu/planes.h"

#include "backends/cpu/interleaving.h"
#include "backends/cpu/row_function.h"

#include <fmt/core.h>

#include <bit>
#include <numeric>

namespace pxw::backend::cpu {
namespace {

/// Where scattered pixels are lined up, to be loaded like neighbours.
Reg lineup() { return {"ptr", "%staging"}; }

std::string pixel_type(uint32_t pixel_bytes) {
    return pixel_bytes == 16 ? std::string("<4 x i32>") : fmt::format("i{}", 8 * pixel_bytes);
}

} // namespace

Planes::Planes(Writer& writer, const ir::PixelKernel& kernel, uint32_t first_staged)
    : w_(writer), first_staged_(first_staged) {
    w_.line(
        fmt::format("%staging = alloca [{} x i8], align 64", w_.step_pixels() * most_pixel_bytes));
    w_.line(fmt::format("%addresses = alloca [{} x ptr], align 64", w_.step_pixels()));
    const auto span = [&](uint32_t index) {
        return w_.load("ptr", false, w_.element("ptr", {"ptr", "%spans"}, i32(index)), 4);
    };
    for (uint32_t i = 0; i < kernel.planes.size(); ++i) {
        const auto field = [&](const char* type, size_t offset) {
            const Reg place = i32(static_cast<int64_t>(i * sizeof(PlaneView) + offset));
            return w_.load(type, false, w_.element("i8", {"ptr", "%views"}, place), 4);
        };
        Plane& plane = planes_.emplace_back(
            Plane{.pixel_bytes = kernel.planes[i].pixel_bytes,
                  .top = field("ptr", offsetof(PlaneView, origin)),
                  .span = span(i),
                  .lower_span = kernel.planes[i].in_row_pairs ? std::optional(span(lower_span(i)))
                                                              : std::nullopt,
                  .stride = field("i64", offsetof(PlaneView, stride)),
                  .columns = {field("i32", offsetof(PlaneView, first_x)),
                              field("i32", offsetof(PlaneView, last_x))},
                  .rows = {field("i32", offsetof(PlaneView, first_y)),
                           field("i32", offsetof(PlaneView, last_y))}});
        const Reg after_first = w_.binary("sub", plane.columns.last, plane.columns.first);
        plane.run_starts = w_.intrinsic("usub.sat", {after_first, i32(w_.step_pixels() - 2)});
    }
}

Reg Planes::clamp(const Reg& coordinate, const Range& range) {
    return w_.intrinsic("smin", {w_.intrinsic("smax", {coordinate, range.first}), range.last});
}

Reg Planes::holds_run(const Plane& plane, const Reg& first) {
    return w_.compare("ult", w_.binary("sub", first, plane.columns.first), plane.run_starts);
}

Reg Planes::staged_word(const Reg& pixels, uint32_t word) {
    const Reg words = w_.element("i8", pixels, Writer::i64(word * int64_t{staged_word_bytes}));
    return part_address({.pixel_bytes = 4}, words);
}

Words Planes::fetch_staged(uint32_t plane, const Reg& first, const Reg& y) {
    const Plane& from = planes_.at(plane);
    const auto offset_of = [&](const Reg& x, const Reg& row) {
        return w_.binary("add", w_.binary("mul", w_.cast("sext", row, "i64"), from.stride),
                         w_.binary("shl", w_.cast("sext", x, "i64"), Writer::i64(2)));
    };
    // A place whose value GLSL leaves undefined may be outside what was staged.
    const Reg start = offset_of(from.columns.first, from.rows.first);
    const Reg inside =
        w_.intrinsic("umin", {w_.binary("sub", offset_of(first, y), start),
                              Writer::i64(4 * int64_t{staged_plane_pixels - most_step_pixels})});
    const Reg pixels = w_.element("i8", w_.element("i8", from.top, start), inside);
    Words words(4, i32(0));
    for (uint32_t word = 0; word < from.pixel_bytes / 4; ++word) {
        words[word] = w_.load("i32", true, staged_word(pixels, word), 4);
    }
    return words;
}

Reg Planes::row(const Plane& plane, const Reg& y) {
    const Reg index = w_.cast("sext", clamp(y, plane.rows), "i64");
    return w_.element("i8", plane.top, w_.binary("mul", index, plane.stride));
}

Reg Planes::pixel(const Plane& plane, const Reg& row, const Reg& x) {
    return w_.element(fmt::format("[{} x i8]", plane.pixel_bytes), row, x);
}

Reg Planes::part_address(const Plane& plane, const Reg& run) {
    return w_.element(fmt::format("[{} x i8]", w_.lanes() * plane.pixel_bytes), run, {"i32", "$"});
}

Words Planes::load_one(const Plane& plane, const Reg& address) {
    Words words(4, i32(0));
    for (uint32_t at = 0; at < plane.pixel_bytes; at += 4) {
        const std::string type = fmt::format("i{}", 8 * std::min(4U, plane.pixel_bytes - at));
        const Reg piece = w_.load(type, false, w_.element("i8", address, i32(at)), 1);
        words[at / 4] = w_.cast("zext", piece, "i32");
    }
    return words;
}

Words Planes::load_run(const Plane& plane, const Reg& run) {
    return load_interleaved(w_, plane.pixel_bytes, part_address(plane, run));
}

Words Planes::own(uint32_t plane, const Reg& done) {
    const Plane& from = planes_.at(plane);
    return load_run(from, pixel(from, from.span, done));
}

void Planes::emit(uint32_t plane, const Reg& done, const Words& words) {
    const Plane& to = planes_.at(plane);
    if (is_staged(plane)) {
        for (uint32_t word = 0; word < to.pixel_bytes / 4; ++word) {
            w_.store(w_.widen(words[word]), staged_word(w_.element("i32", to.span, done), word), 4);
        }
        return;
    }
    store_run(to, pixel(to, to.span, done), words);
    if (to.lower_span) {
        store_run(to, pixel(to, *to.lower_span, done), {words[1]});
    }
}

void Planes::store_run(const Plane& plane, const Reg& run, const Words& words) {
    const Reg address = part_address(plane, run);
    const Reg pixels = interleaved(w_, plane.pixel_bytes, words);
    const std::string past_cache = w_.new_label("stream");
    const std::string through_cache = w_.new_label("store");
    const std::string after = w_.new_label("stored");
    w_.branch(w_.compare("ne", {"i32", "%streaming"}, i32(0)), past_cache, through_cache);
    w_.begin_block(past_cache);
    w_.global("!1 = !{i32 1}");
    w_.line(fmt::format("store {}, {}, align {}, !nontemporal !1", w_.typed(pixels),
                        w_.typed(address),
                        std::gcd(size_t{w_.lanes()} * plane.pixel_bytes, cache_line_bytes)));
    w_.jump(after);
    w_.begin_block(through_cache);
    w_.store(pixels, address, 1);
    w_.jump(after);
    w_.begin_block(after);
}

template <typename Body> void Planes::for_each_lane(const Body& body) {
    const std::string before = w_.label();
    const std::string loop = w_.new_label("lane");
    const std::string again = w_.new_label("next_lane");
    const std::string after = w_.new_label("end_lanes");
    w_.jump(loop);
    w_.begin_block(loop);
    const Reg next = w_.promise(i32(0));
    const Reg lane = w_.phi(i32(0), before, next, again);
    body(lane);
    w_.jump(again);
    w_.begin_block(again);
    w_.fulfil(next, w_.binary("add", lane, i32(1)));
    w_.branch(w_.compare("ult", next, i32(w_.step_pixels())), loop, after);
    w_.begin_block(after);
}

template <typename AddressOf>
void Planes::line_up_each(const Plane& plane, const AddressOf& address_of) {
    for_each_lane([&](const Reg& lane) {
        const Reg value = w_.load(pixel_type(plane.pixel_bytes), false, address_of(lane), 1);
        w_.store(value, pixel(plane, lineup(), lane), 1);
    });
}

/// Gives `write` each active lane's pixel from the line-up, and its address in the plane.
template <typename Write>
void Planes::write_each_lane(const Plane& plane, const Reg& x, const Reg& y, const Reg& mask,
                             const Write& write) {
    const Reg null = {"ptr", "null"};
    const Reg list = {"ptr", "%addresses"};
    const Reg addresses = w_.select(mask, pixel(plane, row(plane, y), x), null);
    w_.store(addresses, w_.element(w_.type_of(addresses), list, {"i32", "$"}), 8);
    for_each_lane([&](const Reg& lane) {
        const Reg address = w_.load("ptr", false, w_.element("ptr", list, lane), 8);
        const std::string active = w_.new_label("write");
        const std::string after = w_.new_label("written");
        w_.branch(w_.compare("ne", address, null), active, after);
        w_.begin_block(active);
        write(w_.load(pixel_type(plane.pixel_bytes), false, pixel(plane, lineup(), lane), 1),
              address);
        w_.jump(after);
        w_.begin_block(after);
    });
}

void Planes::put(uint32_t plane, const Reg& x, const Reg& y, const Words& words, const Reg& mask) {
    const Plane& to = planes_.at(plane);
    const Reg pixels = interleaved(w_, to.pixel_bytes, words);
    const Reg first_x = w_.first_lane(w_.widen(x));
    const Reg first_y = w_.first_lane(w_.widen(y));
    const Reg strays =
        w_.binary("or", w_.compare("ne", x, w_.binary("add", first_x, w_.lane_numbers())),
                  w_.compare("ne", y, first_y));
    const std::string scattered = w_.new_label("scatter");
    const std::string neighbors = w_.new_label("put");
    const std::string after = w_.new_label("end_put");
    w_.branch(w_.any(w_.binary("or", strays, w_.invert(mask))), scattered, neighbors);
    w_.begin_block(neighbors);
    w_.store(pixels, part_address(to, pixel(to, row(to, first_y), first_x)), 1);
    w_.jump(after);
    w_.begin_block(scattered);
    w_.store(pixels, part_address(to, lineup()), 1);
    write_each_lane(to, x, y, mask,
                    [&](const Reg& value, const Reg& address) { w_.store(value, address, 1); });
    w_.jump(after);
    w_.begin_block(after);
}

void Planes::count(uint32_t plane, const Reg& x, const Reg& y, const Reg& amount, const Reg& mask) {
    const Plane& to = planes_.at(plane);
    w_.store(w_.widen(amount), part_address(to, lineup()), 4);
    write_each_lane(to, x, y, mask, [&](const Reg& value, const Reg& address) {
        w_.define("i32", false,
                  fmt::format("atomicrmw add {}, {} monotonic, align 4", w_.typed(address),
                              w_.typed(value)));
    });
}

void Planes::line_up_scattered(const Plane& plane, const Reg& addresses) {
    if (plane.pixel_bytes == 4) {
        w_.store(w_.gather(addresses), part_address(plane, lineup()), 4);
        return;
    }
    // Processors gather nothing smaller than a word, and larger pixels are quicker copied whole.
    const Reg list = {"ptr", "%addresses"};
    w_.store(addresses, w_.element(w_.type_of(addresses), list, {"i32", "$"}), 8);
    line_up_each(plane, [&](const Reg& lane) {
        return w_.load("ptr", false, w_.element("ptr", list, lane), 8);
    });
}

/// Columns that lie within two vectors, as when scaling, are picked from those with no gather.
void Planes::line_up_in_row(const Plane& plane, const Reg& row, const Reg& x) {
    const auto gather = [&] {
        line_up_scattered(plane, pixel(plane, row, clamp(x, plane.columns)));
    };
    if (w_.set() != InstructionSet::Avx512 || plane.pixel_bytes != 4 || w_.parts() < 2) {
        gather();
        return;
    }
    const Reg first = w_.first_of_each_part(x);
    const Reg index = w_.binary("sub", x, first);
    const Reg near =
        w_.binary("and", w_.compare("ult", index, i32(2 * w_.lanes())), holds_run(plane, first));
    const std::string picked = w_.new_label("pick");
    const std::string gathered = w_.new_label("gather");
    const std::string after = w_.new_label("lined_up");
    w_.branch(w_.any(w_.invert(near)), gathered, picked);
    w_.begin_block(picked);
    const Reg low = w_.load("i32", true, pixel(plane, row, first), 1);
    const Reg high =
        w_.load("i32", true, pixel(plane, row, w_.binary("add", first, i32(w_.lanes()))), 1);
    w_.store(w_.call(low, "llvm.x86.avx512.vpermi2var.d.512", {low, index, high}),
             part_address(plane, lineup()), 4);
    w_.jump(after);
    w_.begin_block(gathered);
    gather();
    w_.jump(after);
    w_.begin_block(after);
}

template <typename LineUp>
Words Planes::load_run_or_lineup(const Plane& plane, const Reg& row, const Reg& first,
                                 const Reg& is_run, const LineUp& line_up) {
    const Reg direct = pixel(plane, row, first);
    const Reg is_inside = holds_run(plane, first);
    const std::string before = w_.label();
    const std::string edge = w_.new_label("edge");
    const std::string after = w_.new_label("run");
    w_.branch_likely(w_.binary("and", is_inside, is_run), after, edge);
    w_.begin_block(edge);
    line_up();
    const std::string lined_up = w_.label();
    w_.jump(after);
    w_.begin_block(after);
    return load_run(plane, w_.phi(direct, before, lineup(), lined_up));
}

Words Planes::fetch_run(uint32_t plane, const Reg& first, const Reg& y) {
    const Plane& from = planes_.at(plane);
    const Reg start = row(from, y);
    return load_run_or_lineup(from, start, first, Writer::boolean(true), [&] {
        line_up_each(from, [&](const Reg& lane) {
            return pixel(from, start, clamp(w_.binary("add", first, lane), from.columns));
        });
    });
}

Words Planes::fetch_doubled(uint32_t plane, const Reg& x, const Reg& y) {
    const Plane& from = planes_.at(plane);
    if (y.varying || !x.varying || !std::has_single_bit(from.pixel_bytes) || from.pixel_bytes > 4) {
        return fetch(plane, x, y);
    }
    const Reg start = row(from, y);
    const Reg first = w_.first_lane(x);
    const Reg is_inside = holds_run(from, first);
    const std::string lined_up = w_.new_label("doubled");
    for (uint32_t phase = 0; phase < 2; ++phase) {
        const Reg halves =
            w_.binary("lshr", w_.binary("add", w_.lane_numbers(), i32(phase)), i32(1));
        const Reg strays = w_.any(w_.compare("ne", x, w_.binary("add", first, halves)));
        const std::string fits = w_.new_label("pairs");
        const std::string other = w_.new_label("no_pairs");
        w_.branch(w_.binary("and", is_inside, w_.invert(strays)), fits, other);
        w_.begin_block(fits);
        w_.store(load_doubled(w_, from.pixel_bytes, pixel(from, start, first), phase), lineup(), 1);
        w_.jump(lined_up);
        w_.begin_block(other);
    }
    line_up_scattered(from, pixel(from, start, clamp(x, from.columns)));
    w_.jump(lined_up);
    w_.begin_block(lined_up);
    return load_run(from, lineup());
}

Words Planes::fetch(uint32_t plane, const Reg& x, const Reg& y) {
    const Plane& from = planes_.at(plane);
    const Reg start = row(from, y);
    const auto addresses = [&] { return pixel(from, start, clamp(x, from.columns)); };
    if (y.varying) {
        line_up_scattered(from, addresses());
        return load_run(from, lineup());
    }
    if (!x.varying) {
        return load_one(from, addresses());
    }
    // Columns that were clamped, or came from floats, are still often neighbours.
    const Reg first = w_.first_lane(x);
    const Reg strays = w_.compare("ne", x, w_.binary("add", first, w_.lane_numbers()));
    return load_run_or_lineup(from, start, first, w_.invert(w_.any(strays)),
                              [&] { line_up_in_row(from, start, x); });
}

} // namespace pxw::backend::cpu
