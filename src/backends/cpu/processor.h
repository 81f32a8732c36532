#pragma once

#include "backends/cpu/llvm_api.h"

#include <string_view>

namespace pxw::backend::cpu {

/// Sse4 is x86-64-v2. Avx2 is v3, with FMA and F16C. Avx512 is v4.
enum class InstructionSet : uint8_t { Sse2, Sse4, Avx2, Avx512, Neon };

std::string_view name_of(InstructionSet set);

/// How many words a vector register holds.
constexpr uint32_t lanes_of(InstructionSet set) {
    return set == InstructionSet::Avx512 ? 16 : set == InstructionSet::Avx2 ? 8 : 4;
}

/// What code is compiled for, in LLVM's words.
struct Processor {
    std::string triple;
    std::string model;
    std::string features;
    InstructionSet set = InstructionSet::Sse2;
};

/// The host, or the lesser processor that $PIXWELD_CPU names.
Processor choose_processor(const llvm::Api& api);

/// The maker's name for the host's processor.
std::string processor_name();

} // namespace pxw::backend::cpu
