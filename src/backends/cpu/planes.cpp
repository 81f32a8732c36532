#include "backends/cpu/planes.h"

#include "backends/cpu/row_function.h"

#include <fmt/core.h>

#include <bit>
#include <numeric>

namespace pxw::backend::cpu {
namespace {

/// Where scattered pixels are lined up, to be loaded like neighbours.
Reg staging() { return {"ptr", "%staging"}; }

/// A pixel seen as the widest integers that divide both it and a word.
struct Units {
    explicit Units(uint32_t pixel_bytes)
        : bytes(std::gcd(pixel_bytes, 4U)), in_word(4 / bytes), in_pixel(pixel_bytes / bytes),
          words((pixel_bytes + 3) / 4) {}

    [[nodiscard]] std::string vector(size_t count) const {
        return fmt::format("<{} x i{}>", count, 8 * bytes);
    }

    uint32_t bytes;
    uint32_t in_word;
    uint32_t in_pixel;
    uint32_t words;
};

Reg shuffle(Writer& w, const Units& units, const Reg& a, const Reg& b,
            const std::vector<uint32_t>& indexes) {
    return w.define(
        units.vector(indexes.size()), false,
        fmt::format("shufflevector {}, {}, {}", w.typed(a), w.typed(b), index_vector(indexes)));
}

/// Loads one vector of whole pixels, and pads it to a power of two. LLVM would build any other
/// length a byte at a time.
Reg load_padded(Writer& w, const Units& units, const Reg& address) {
    const Units words(4);
    const uint32_t count = w.lanes() * units.in_pixel / units.in_word;
    const Reg loaded = w.load(words.vector(count), false, address, 1);
    std::vector<uint32_t> indexes(std::bit_ceil(count));
    std::iota(indexes.begin(), indexes.end(), 0);
    const Reg padded = shuffle(w, words, loaded, {loaded.type, "poison"}, indexes);
    return w.as(units.vector(indexes.size() * units.in_word), padded);
}

/// Turns a vector for each word into one vector of whole pixels.
Reg interleave(Writer& w, const Units& units, const Words& words) {
    const uint32_t word_units = w.lanes() * units.in_word;
    const std::string type = units.vector(word_units);
    std::vector<Reg> pieces;
    pieces.reserve(4);
    for (uint32_t i = 0; i < 4; ++i) {
        pieces.push_back(
            i >= units.words
                ? Reg{type, "poison"}
                : w.define(type, false,
                           fmt::format("bitcast {} to {}", w.typed(w.widen(words[i])), type)));
    }
    if (units.words > 2) {
        std::vector<uint32_t> both(2 * word_units);
        std::iota(both.begin(), both.end(), 0);
        pieces = {shuffle(w, units, pieces[0], pieces[1], both),
                  shuffle(w, units, pieces[2], pieces[3], both)};
    }
    std::vector<uint32_t> indexes;
    for (uint32_t lane = 0; lane < w.lanes(); ++lane) {
        for (uint32_t unit = 0; unit < units.in_pixel; ++unit) {
            indexes.push_back(unit / units.in_word * word_units + lane * units.in_word +
                              unit % units.in_word);
        }
    }
    return shuffle(w, units, pieces[0], pieces[1], indexes);
}

/// One vector of whole pixels.
Reg lined_up(Writer& w, uint32_t pixel_bytes, const Words& words) {
    const Units units(pixel_bytes);
    return units.in_pixel == 1 ? w.cast("trunc", w.widen(w.as("i32", words[0])),
                                        fmt::format("i{}", 8 * units.bytes))
                               : interleave(w, units, words);
}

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
    const Units units(plane.pixel_bytes);
    const Reg address = part_address(plane, run);
    Words words(4, i32(0));
    if (units.in_pixel == 1) {
        const Reg pixels = w_.load(fmt::format("i{}", 8 * units.bytes), true, address, 1);
        words[0] = w_.cast("zext", pixels, "i32");
        return words;
    }
    const Reg pixels = load_padded(w_, units, address);
    const uint32_t first_zero = std::bit_ceil(w_.lanes() * units.in_pixel);
    for (uint32_t word = 0; word < units.words; ++word) {
        std::vector<uint32_t> indexes;
        for (uint32_t i = 0; i < w_.lanes() * units.in_word; ++i) {
            const uint32_t unit = word * units.in_word + i % units.in_word;
            indexes.push_back(unit < units.in_pixel ? i / units.in_word * units.in_pixel + unit
                                                    : first_zero);
        }
        const Reg picked = shuffle(w_, units, pixels, Writer::zero(pixels), indexes);
        words[word] = w_.define(
            "i32", true, fmt::format("bitcast {} to <{} x i32>", w_.typed(picked), w_.lanes()));
    }
    return words;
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
    const Reg pixels = lined_up(w_, plane.pixel_bytes, words);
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
void Planes::stage_each(const Plane& plane, const AddressOf& address_of) {
    for_each_lane([&](const Reg& lane) {
        const Reg value = w_.load(pixel_type(plane.pixel_bytes), false, address_of(lane), 1);
        w_.store(value, pixel(plane, staging(), lane), 1);
    });
}

/// Gives `write` each active lane's staged pixel, and its address in the plane.
template <typename Write>
void Planes::write_staged(const Plane& plane, const Reg& x, const Reg& y, const Reg& mask,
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
        write(w_.load(pixel_type(plane.pixel_bytes), false, pixel(plane, staging(), lane), 1),
              address);
        w_.jump(after);
        w_.begin_block(after);
    });
}

void Planes::put(uint32_t plane, const Reg& x, const Reg& y, const Words& words, const Reg& mask) {
    const Plane& to = planes_.at(plane);
    const Reg pixels = lined_up(w_, to.pixel_bytes, words);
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
    w_.store(pixels, part_address(to, staging()), 1);
    write_staged(to, x, y, mask,
                 [&](const Reg& value, const Reg& address) { w_.store(value, address, 1); });
    w_.jump(after);
    w_.begin_block(after);
}

void Planes::count(uint32_t plane, const Reg& x, const Reg& y, const Reg& amount, const Reg& mask) {
    const Plane& to = planes_.at(plane);
    w_.store(w_.widen(amount), part_address(to, staging()), 4);
    write_staged(to, x, y, mask, [&](const Reg& value, const Reg& address) {
        w_.define("i32", false,
                  fmt::format("atomicrmw add {}, {} monotonic, align 4", w_.typed(address),
                              w_.typed(value)));
    });
}

void Planes::stage_scattered(const Plane& plane, const Reg& addresses) {
    if (plane.pixel_bytes == 4) {
        w_.store(w_.gather(addresses), part_address(plane, staging()), 4);
        return;
    }
    // Processors gather nothing smaller than a word, and larger pixels are quicker copied whole.
    const Reg list = {"ptr", "%addresses"};
    w_.store(addresses, w_.element(w_.type_of(addresses), list, {"i32", "$"}), 8);
    stage_each(plane, [&](const Reg& lane) {
        return w_.load("ptr", false, w_.element("ptr", list, lane), 8);
    });
}

/// Columns that lie within two vectors, as when scaling, are picked from those with no gather.
void Planes::stage_in_row(const Plane& plane, const Reg& row, const Reg& x) {
    const auto gather = [&] { stage_scattered(plane, pixel(plane, row, clamp(x, plane.columns))); };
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
             part_address(plane, staging()), 4);
    w_.jump(after);
    w_.begin_block(gathered);
    gather();
    w_.jump(after);
    w_.begin_block(after);
}

template <typename Stage>
Words Planes::load_run_or_staged(const Plane& plane, const Reg& row, const Reg& first,
                                 const Reg& is_run, const Stage& stage) {
    const Reg direct = pixel(plane, row, first);
    const Reg is_inside = holds_run(plane, first);
    const std::string before = w_.label();
    const std::string edge = w_.new_label("edge");
    const std::string after = w_.new_label("run");
    w_.branch_likely(w_.binary("and", is_inside, is_run), after, edge);
    w_.begin_block(edge);
    stage();
    const std::string staged = w_.label();
    w_.jump(after);
    w_.begin_block(after);
    return load_run(plane, w_.phi(direct, before, staging(), staged));
}

Words Planes::fetch_run(uint32_t plane, const Reg& first, const Reg& y) {
    const Plane& from = planes_.at(plane);
    const Reg start = row(from, y);
    return load_run_or_staged(from, start, first, Writer::boolean(true), [&] {
        stage_each(from, [&](const Reg& lane) {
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
    const Units whole(from.pixel_bytes);
    const std::string staged = w_.new_label("doubled");
    for (uint32_t phase = 0; phase < 2; ++phase) {
        const Reg halves =
            w_.binary("lshr", w_.binary("add", w_.lane_numbers(), i32(phase)), i32(1));
        const Reg strays = w_.any(w_.compare("ne", x, w_.binary("add", first, halves)));
        const std::string fits = w_.new_label("pairs");
        const std::string other = w_.new_label("no_pairs");
        w_.branch(w_.binary("and", is_inside, w_.invert(strays)), fits, other);
        w_.begin_block(fits);
        std::vector<uint32_t> indexes(w_.step_pixels());
        for (uint32_t lane = 0; lane < indexes.size(); ++lane) {
            indexes[lane] = (lane + phase) / 2;
        }
        const Reg run = w_.load(whole.vector(indexes.size()), false, pixel(from, start, first), 1);
        w_.store(shuffle(w_, whole, run, {run.type, "poison"}, indexes), staging(), 1);
        w_.jump(staged);
        w_.begin_block(other);
    }
    stage_scattered(from, pixel(from, start, clamp(x, from.columns)));
    w_.jump(staged);
    w_.begin_block(staged);
    return load_run(from, staging());
}

Words Planes::fetch(uint32_t plane, const Reg& x, const Reg& y) {
    const Plane& from = planes_.at(plane);
    const Reg start = row(from, y);
    const auto addresses = [&] { return pixel(from, start, clamp(x, from.columns)); };
    if (y.varying) {
        stage_scattered(from, addresses());
        return load_run(from, staging());
    }
    if (!x.varying) {
        return load_one(from, addresses());
    }
    // Columns that were clamped, or came from floats, are still often neighbours.
    const Reg first = w_.first_lane(x);
    const Reg strays = w_.compare("ne", x, w_.binary("add", first, w_.lane_numbers()));
    return load_run_or_staged(from, start, first, w_.invert(w_.any(strays)),
                              [&] { stage_in_row(from, start, x); });
}

} // namespace pxw::backend::cpu
