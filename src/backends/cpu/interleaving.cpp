#include "backends/cpu/interleaving.h"

#include <fmt/core.h>

#include <bit>
#include <numeric>

namespace pxw::backend::cpu {
namespace {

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

} // namespace

Reg interleaved(Writer& w, uint32_t pixel_bytes, const Words& words) {
    const Units units(pixel_bytes);
    return units.in_pixel == 1 ? w.cast("trunc", w.widen(w.as("i32", words[0])),
                                        fmt::format("i{}", 8 * units.bytes))
                               : interleave(w, units, words);
}

Words load_interleaved(Writer& w, uint32_t pixel_bytes, const Reg& address) {
    const Units units(pixel_bytes);
    Words words(4, i32(0));
    if (units.in_pixel == 1) {
        const Reg pixels = w.load(fmt::format("i{}", 8 * units.bytes), true, address, 1);
        words[0] = w.cast("zext", pixels, "i32");
        return words;
    }
    const Reg pixels = load_padded(w, units, address);
    const uint32_t first_zero = std::bit_ceil(w.lanes() * units.in_pixel);
    for (uint32_t word = 0; word < units.words; ++word) {
        std::vector<uint32_t> indexes;
        for (uint32_t i = 0; i < w.lanes() * units.in_word; ++i) {
            const uint32_t unit = word * units.in_word + i % units.in_word;
            indexes.push_back(unit < units.in_pixel ? i / units.in_word * units.in_pixel + unit
                                                    : first_zero);
        }
        const Reg picked = shuffle(w, units, pixels, Writer::zero(pixels), indexes);
        words[word] = w.define("i32", true,
                               fmt::format("bitcast {} to <{} x i32>", w.typed(picked), w.lanes()));
    }
    return words;
}

Reg load_doubled(Writer& w, uint32_t pixel_bytes, const Reg& address, uint32_t phase) {
    const Units whole(pixel_bytes);
    std::vector<uint32_t> indexes(w.step_pixels());
    for (uint32_t lane = 0; lane < indexes.size(); ++lane) {
        indexes[lane] = (lane + phase) / 2;
    }
    const Reg run = w.load(whole.vector(indexes.size()), false, address, 1);
    return shuffle(w, whole, run, {run.type, "poison"}, indexes);
}

} // namespace pxw::backend::cpu
