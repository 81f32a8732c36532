#include "backends/cpu/row_code.h"

#include "backends/cpu/thread_memory.h"
#include "core/error.h"
#include "ir/loop_watch.h"

#include <algorithm>
#include <cstring>
#include <optional>

#if defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>
#endif

namespace pxw::backend::cpu {
namespace {

/// In a narrower row, the pixels before the first cache line would cost more than streaming saves.
constexpr int32_t narrowest_streamed_row = 512;

#if defined(__x86_64__) || defined(_M_X64)
/// While it lives, floats round to nearest, never trap, and treat denormals as zero: each of those
/// would stall the processor for a hundred cycles or more.
class KernelMode {
public:
    KernelMode() { _mm_setcsr(_MM_MASK_MASK | _MM_FLUSH_ZERO_ON | denormals_are_zero); }
    ~KernelMode() {
        _mm_sfence(); // Streaming stores are not ordered with the locks that hand them over.
        _mm_setcsr(callers_);
    }
    KernelMode(const KernelMode&) = delete;
    KernelMode& operator=(const KernelMode&) = delete;

private:
    static constexpr unsigned denormals_are_zero = 0x40;
    unsigned callers_ = _mm_getcsr();
};
#else
struct KernelMode {};
#endif

size_t past_cache_line(const std::byte* address) {
    return reinterpret_cast<uintptr_t>(address) % cache_line_bytes;
}

} // namespace

class RowCode::Rows {
public:
    Rows(const RowCode& code, const Workplace& place, const Area& area)
        : code_(code), place_(place), left_(area.left), right_(area.right),
          step_(static_cast<int32_t>(code.layout_.step_pixels)),
          scratch_(thread_memory(MemoryFor::Arrays, code.layout_.scratch_bytes)) {
        for (const Span& span : code.spans_) {
            const bool is_local = place.is_local[span.plane];
            may_overrun_ =
                may_overrun_ && (is_local || (!span.use.written &&
                                              right_ + step_ <= place.views[span.plane].last_x));
        }
    }

    void run(int32_t y) {
        y_ = y;
        const std::optional<int32_t> aligned = may_stream_ ? first_aligned_pixel() : std::nullopt;
        const int32_t lead_in = aligned.value_or(left_);
        int32_t x = left_;
        while (x < lead_in) {
            x = run_partial_step(x, std::min(x + step_, lead_in));
        }
        x = run_whole_steps(x, aligned.has_value());
        if (x < right_) {
            run_partial_step(x, right_);
        }
    }

private:
    [[nodiscard]] std::byte* address(const Span& span, int32_t x) const {
        const int64_t row = span.use.in_row_pairs ? 2 * y_ + (span.is_lower ? 1 : 0) : y_;
        return place_.views[span.plane].address(x, row, span.use.pixel_bytes);
    }

    /// Where every written plane starts a cache line, which streaming stores need.
    [[nodiscard]] std::optional<int32_t> first_aligned_pixel() const {
        for (int32_t x = left_; x < left_ + static_cast<int32_t>(cache_line_bytes); ++x) {
            if (std::ranges::all_of(code_.spans_, [&](const Span& span) {
                    return !span.use.written || past_cache_line(address(span, x)) == 0;
                })) {
                return x;
            }
        }
        return std::nullopt;
    }

    void call(int32_t first, int32_t last, bool streaming) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        const auto function = reinterpret_cast<RowFunction>(code_.object_.address());
        const uint32_t endless = function(place_.views.data(), spans_.data(), place_.block,
                                          scratch_, first, last, y_, streaming ? 1 : 0);
        if (endless != 0) {
            throw ir::EndlessLoop(endless);
        }
    }

    int32_t run_whole_steps(int32_t first, bool streaming) {
        const int32_t last = may_overrun_ ? right_ : right_ - (right_ - first) % step_;
        if (last > first) {
            for (const Span& span : code_.spans_) {
                spans_[span.place()] = address(span, first);
            }
            call(first, last, streaming);
        }
        return last;
    }

    /// The plane may be smaller than the dispatch, if its Own stands in an If.
    void copy_in(const Span& span, int32_t first, int32_t last) {
        const PlaneView& view = place_.views[span.plane];
        std::byte* copy = spans_[span.place()];
        std::memset(copy, 0, bytes_of(span, step_));
        last = std::min(last, view.last_x + 1);
        if (first >= view.first_x && first < last && y_ >= view.first_y && y_ <= view.last_y) {
            std::memcpy(copy, address(span, first), bytes_of(span, last - first));
        }
    }

    static size_t bytes_of(const Span& span, int32_t pixels) {
        return static_cast<size_t>(pixels) * span.use.pixel_bytes;
    }

    /// Works on copies, which have room for a whole step.
    int32_t run_partial_step(int32_t first, int32_t last) {
        for (const Span& span : code_.spans_) {
            spans_[span.place()] = copies_[span.place()].data();
            if (!span.use.written) {
                copy_in(span, first, last);
            }
        }
        call(first, last, false);
        for (const Span& span : code_.spans_) {
            if (span.use.written) {
                std::memcpy(address(span, first), spans_[span.place()],
                            bytes_of(span, last - first));
            }
        }
        return last;
    }

    const RowCode& code_;
    const Workplace& place_;
    int32_t left_;
    int32_t right_;
    int32_t step_;
    std::byte* scratch_;
    bool may_stream_ =
        place_.may_stream && !code_.layout_.gathers && right_ - left_ >= narrowest_streamed_row;
    bool may_overrun_ = true; ///< A whole step past the last pixel does no harm.
    int32_t y_ = 0;
    std::array<std::byte*, 2 * most_views> spans_;
    std::array<std::array<std::byte, most_step_pixels * most_pixel_bytes>, 2 * most_views> copies_;
};

RowCode::RowCode(const llvm::Api& api, std::string_view object, const ir::PixelKernel& kernel,
                 uint32_t first_staged, RowLayout layout)
    : object_(api, object, row_function_name), layout_(layout) {
    ensure(layout.step_pixels <= most_step_pixels, "a kernel has too many lanes");
    for (uint32_t plane = 0; plane < kernel.planes.size(); ++plane) {
        if (std::ranges::any_of(kernel.body.code, [&](const ir::Inst& inst) {
                return (inst.op == ir::Op::Own || inst.op == ir::Op::Emit) && inst.imm == plane;
            })) {
            spans_.push_back(
                {plane, plane < first_staged ? kernel.planes[plane] : ir::PlaneUse{4, true}});
        }
        if (kernel.planes[plane].in_row_pairs) {
            spans_.push_back({plane, kernel.planes[plane], true});
        }
    }
}

void RowCode::run(const Workplace& place, const Area& area) const {
    [[maybe_unused]] const KernelMode mode;
    Rows rows(*this, place, area);
    for (int32_t y = area.top; y < area.bottom; ++y) {
        rows.run(y);
    }
}

} // namespace pxw::backend::cpu
