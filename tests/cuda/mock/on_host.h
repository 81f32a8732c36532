// What NVRTC has built in, for the host's compiler. Threads run one by one, up to a barrier.

#include <ucontext.h>

#define __global__
#define __device__
#define __shared__ static
#define __launch_bounds__(threads)

using Word = unsigned;

struct alignas(16) uint4 {
    Word x, y, z, w;
};
struct float4 {
    float x, y, z, w;
};
static uint4 threadIdx, blockIdx;

inline uint4 make_uint4(Word x, Word y, Word z, Word w) { return {x, y, z, w}; }
inline float4 make_float4(float x, float y, float z, float w) { return {x, y, z, w}; }

extern "C" {
float fabsf(float), floorf(float), ceilf(float), truncf(float), rintf(float), sqrtf(float);
float exp2f(float), log2f(float), sinf(float), cosf(float), atan2f(float, float);
float fminf(float, float), fmaxf(float, float), fmaf(float, float, float);
}
inline float rsqrtf(float a) { return 1 / sqrtf(a); }
inline float __saturatef(float a) { return a > 0 ? fminf(a, 1) : 0; }
template <typename T> T min(T a, T b) { return a < b ? a : b; }
template <typename T> T max(T a, T b) { return a < b ? b : a; }

inline int __float2int_rz(float a) {
    return a == a ? int(max(min<double>(a, ~0U / 2), -0x1p31)) : 0;
}
inline Word __float2uint_rz(float a) { return a > 0 ? Word(min<double>(a, ~0U)) : 0; }
inline int __float_as_int(float a) { return __builtin_bit_cast(int, a); }
inline Word __float_as_uint(float a) { return __builtin_bit_cast(Word, a); }
inline float __int_as_float(int a) { return __builtin_bit_cast(float, a); }
inline float __uint_as_float(Word a) { return __builtin_bit_cast(float, a); }
inline void ptx_sqrt(float& to, float a) { to = sqrtf(a); }
inline void ptx_ex2(float& to, float a) { to = exp2f(a); }
inline void ptx_lg2(float& to, float a) { to = log2f(a); }
inline void ptx_cvt(float& to, unsigned short half) { to = __builtin_bit_cast(_Float16, half); }
inline void ptx_cvt(unsigned short& to, float a) {
    to = __builtin_bit_cast(unsigned short, _Float16(a));
}

inline Word __byte_perm(Word low, Word high, Word selectors) {
    Word result = 0;
    for (int i = 0; i < 4; ++i) {
        const Word byte = selectors >> 4 * i & 7;
        result |= ((byte < 4 ? low : high) >> 8 * (byte % 4) & 255) << 8 * i;
    }
    return result;
}

inline Word atomicAdd(Word* word, Word value) { return (*word += value) - value; }

struct Fiber {
    ucontext_t context;
    char stack[1 << 18];
};
static Fiber fibers[128];
static ucontext_t launcher;
static Fiber* running;
static bool is_at_barrier;
static const unsigned long long* kernel_arguments;

inline void __syncthreads() {
    is_at_barrier = true;
    swapcontext(&running->context, &launcher);
}

template <typename... Pointers> struct Launcher {
    static constexpr unsigned long count = sizeof...(Pointers);

    constexpr explicit Launcher(void (*)(Pointers...)) {}
    Launcher(void (*kernel)(Pointers...), Pointers... pointers) { kernel(pointers...); }

    template <void (*Kernel)(Pointers...)> static void run_thread() {
        const unsigned long long* next = kernel_arguments;
        Launcher{Kernel, Pointers(*next++)...}; // Braces go from left to right.
    }

    template <void (*Kernel)(Pointers...)>
    static void run(const Word* grid, const Word* group, const unsigned long long* arguments) {
        kernel_arguments = arguments;
        for (Word tile = 0; tile < grid[0] * grid[1] * grid[2]; ++tile) {
            blockIdx = {tile % grid[0], tile / grid[0] % grid[1], tile / grid[0] / grid[1], 0};
            for (bool is_new = true; is_new || is_at_barrier; is_new = false) {
                for (Word thread = 0; thread < group[0] * group[1]; ++thread) {
                    threadIdx = {thread % group[0], thread / group[0], 0, 0};
                    if (thread > 0 && is_new && !is_at_barrier) {
                        run_thread<Kernel>(); // The first met none, so it needs no stack.
                        continue;
                    }
                    running = &fibers[thread];
                    if (is_new) {
                        getcontext(&running->context);
                        running->context.uc_stack = {running->stack, 0, sizeof running->stack};
                        running->context.uc_link = &launcher;
                        makecontext(&running->context, run_thread<Kernel>, 0);
                    }
                    is_at_barrier = false;
                    swapcontext(&launcher, &running->context);
                }
            }
        }
    }
};

/// Comes after the kernel.
#define EXPORT_KERNEL                                                                              \
    using Entry = decltype(Launcher(pixweld));                                                     \
    auto parameter_count = Entry::count;                                                           \
    auto run_grid = Entry::run<pixweld>;
