#include "backends/compute/plane_access.h"

#include "backends/backend.h"

#include <algorithm>

namespace pxw::backend::compute {

using ir::Op;
using ir::Type;
using ir::Value;

static_assert(row_pixel_multiple % run_pixels == 0 && row_alignment % 16 == 0);

PlaneAccess::PlaneAccess(ir::Builder& builder, uint32_t plane, const ir::PlaneUse& use)
    : b_(builder), plane_(plane), pixel_bytes_(use.pixel_bytes), in_row_pairs_(use.in_row_pairs),
      memory_(builder.add_memory(
          {.space = ir::Space::Buffer, .place = plane, .read_only = !use.written})) {}

Run PlaneAccess::load_run(Value run, Value y) {
    const Value start = run_start(run, y);
    const auto word_at = [&](uint32_t index) {
        return is_wide() ? b_.lane(Type::U32, b_.load(Type::Quad, memory_, plus(start, index / 4)),
                                   index % 4)
                         : b_.load(Type::U32, memory_, plus(start, index));
    };
    Run pixels = {};
    for (uint32_t pixel = 0; pixel < run_pixels; ++pixel) {
        std::vector<Value> words;
        for (uint32_t done = 0; done < pixel_bytes_; done += 4) {
            const uint32_t byte = pixel * pixel_bytes_ + done;
            const uint32_t count = std::min(4U, pixel_bytes_ - done);
            const uint32_t skipped = byte % 4;
            Value word = shifted(Op::Shr, word_at(byte / 4), 8 * skipped);
            if (skipped + count > 4) {
                const Value rest = shifted(Op::Shl, word_at(byte / 4 + 1), 32 - 8 * skipped);
                word = b_.op(Op::Or, word, rest);
            }
            words.push_back(skipped + count == 4 ? word : low_bytes(word, count));
        }
        pixels[pixel] = quad(std::move(words));
    }
    return pixels;
}

void PlaneAccess::store_run(Value run, Value y, const Run& pixels) {
    if (!in_row_pairs_) {
        store_in_row(run, y, pixels);
        return;
    }
    for (uint32_t row = 0; row < 2; ++row) {
        Run of_row = {};
        std::ranges::transform(pixels, of_row.begin(),
                               [&](Value both) { return quad({b_.lane(Type::U32, both, row)}); });
        store_in_row(run, plus(times(y, 2), row), of_row);
    }
}

void PlaneAccess::store_in_row(Value run, Value y, const Run& pixels) {
    std::vector<Value> words(pixel_bytes_, b_.u32(0));
    const auto merge = [&](uint32_t index, Value bits) {
        words[index] = b_.op(Op::Or, words[index], bits);
    };
    for (uint32_t pixel = 0; pixel < run_pixels; ++pixel) {
        for (uint32_t done = 0; done < pixel_bytes_; done += 4) {
            const uint32_t byte = pixel * pixel_bytes_ + done;
            const uint32_t count = std::min(4U, pixel_bytes_ - done);
            const uint32_t skipped = byte % 4;
            const Value word = low_bytes(b_.lane(Type::U32, pixels[pixel], done / 4), count);
            merge(byte / 4, shifted(Op::Shl, word, 8 * skipped));
            if (skipped + count > 4) {
                merge(byte / 4 + 1, shifted(Op::Shr, word, 32 - 8 * skipped));
            }
        }
    }
    const Value start = run_start(run, y);
    const uint32_t step = is_wide() ? 4 : 1;
    for (uint32_t i = 0; i < words.size(); i += step) {
        const Value value = is_wide() ? quad({words.begin() + i, words.begin() + i + 4}) : words[i];
        b_.store(memory_, plus(start, i / step), value);
    }
}

Value PlaneAccess::fetch(Value x, Value y) {
    y = clamped(y, ir::geometry::plane_height(plane_));
    x = clamped(x, ir::geometry::plane_width(plane_));
    if (!is_wide()) {
        return fetch_straddling(x, row_start(y, false));
    }
    const Value start = pixel_start(x, y);
    if (pixel_bytes_ == 16) {
        return b_.load(Type::Quad, memory_, start);
    }
    std::vector<Value> words(pixel_bytes_ / 4);
    for (uint32_t i = 0; i < words.size(); ++i) {
        words[i] = b_.load(Type::U32, memory_, plus(start, i));
    }
    return quad(std::move(words));
}

void PlaneAccess::put(Value x, Value y, Value pixel) {
    const Value start = pixel_start(x, y);
    if (pixel_bytes_ == 16) {
        b_.store(memory_, start, pixel);
        return;
    }
    for (uint32_t i = 0; i < pixel_bytes_ / 4; ++i) {
        b_.store(memory_, plus(start, i), b_.lane(Type::U32, pixel, i));
    }
}

void PlaneAccess::count(Value x, Value y, Value amount) {
    const Value add = b_.u32(static_cast<uint32_t>(ir::AtomicKind::Add));
    b_.emit(
        {.op = Op::Atomic,
         .type = Type::U32,
         .args = {b_.add(row_start(y, false), x), b_.bitcast(Type::U32, amount), add, ir::no_value},
         .imm = memory_});
}

/// A pixel of 1, 2, 3 or 6 bytes, which lies in one word or two.
Value PlaneAccess::fetch_straddling(Value x, Value row) {
    const Value byte = times(x, pixel_bytes_);
    const auto word_holding = [&](Value place) {
        return b_.load(Type::U32, memory_, b_.add(row, shifted(Op::Shr, place, 2)));
    };
    const Value skipped_bits = times(b_.op(Op::And, byte, b_.i32(3)), 8);
    const Value head = b_.op(Op::Shr, word_holding(byte), skipped_bits);
    if (pixel_bytes_ <= 2) {
        return quad({low_bytes(head, pixel_bytes_)});
    }
    // The word of the last byte is inside the row, which the word after the first may not be.
    const Value last = word_holding(plus(byte, pixel_bytes_ - 1));
    // In two steps, since a shift by 32 is undefined.
    const Value rest = b_.op(Op::Shl, shifted(Op::Shl, last, 1), b_.sub(b_.i32(31), skipped_bits));
    const Value first = b_.op(Op::Or, head, rest);
    if (pixel_bytes_ == 3) {
        return quad({low_bytes(first, 3)});
    }
    return quad({first, low_bytes(b_.op(Op::Shr, last, skipped_bits), 2)});
}

Value PlaneAccess::row_start(Value y, bool wide) {
    const Value stride = b_.block_word(Type::I32, ir::geometry::plane_stride(plane_));
    return b_.mul(y, shifted(Op::Shr, stride, wide ? 4 : 2));
}

Value PlaneAccess::pixel_start(Value x, Value y) {
    if (pixel_bytes_ == 16) {
        return b_.add(row_start(y, true), x);
    }
    if (pixel_bytes_ == 8) {
        // A compiler joins the two words into one access if it can see that the first is even.
        const Value stride = b_.block_word(Type::I32, ir::geometry::plane_stride(plane_));
        return times(b_.add(b_.mul(y, shifted(Op::Shr, stride, 3)), x), 2);
    }
    return b_.add(row_start(y, false), times(x, pixel_bytes_ / 4));
}

Value PlaneAccess::run_start(Value run, Value y) {
    const Value row = row_start(y, is_wide());
    return b_.add(row, times(run, is_wide() ? pixel_bytes_ / 4 : pixel_bytes_));
}

Value PlaneAccess::clamped(Value coordinate, uint32_t size_place) {
    const Value size = b_.block_word(Type::I32, size_place);
    const Value last = b_.sub(size, b_.i32(1));
    return b_.clamp(coordinate, b_.i32(0), last);
}

Value PlaneAccess::low_bytes(Value word, uint32_t count) {
    return b_.op(Op::And, word, b_.u32(UINT32_MAX >> (32 - 8 * count)));
}

Value PlaneAccess::shifted(Op op, Value value, uint32_t bits) {
    return b_.op(op, value, b_.constant(Type::I32, bits));
}

Value PlaneAccess::plus(Value index, uint32_t offset) {
    return b_.add(index, b_.constant(Type::I32, offset));
}

Value PlaneAccess::times(Value index, uint32_t factor) {
    return b_.mul(index, b_.constant(Type::I32, factor));
}

Value PlaneAccess::quad(std::vector<Value> words) {
    words.resize(4, b_.u32(0));
    return b_.op(Op::MakeQuad, words[0], words[1], words[2], words[3]);
}

} // namespace pxw::backend::compute
