#include "backends/cpu/processor.h"

#include "core/error.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>

namespace pxw::backend::cpu {
namespace {

struct Model {
    std::string_view name;
    InstructionSet set;
};

constexpr std::array lesser_models = {
    Model{"x86-64", InstructionSet::Sse2},      Model{"x86-64-v2", InstructionSet::Sse4},
    Model{"x86-64-v3", InstructionSet::Avx2},   Model{"haswell", InstructionSet::Avx2},
    Model{"x86-64-v4", InstructionSet::Avx512},
};

InstructionSet best_set(const Processor& host) {
    if (host.triple.starts_with("aarch64") || host.triple.starts_with("arm64")) {
        return InstructionSet::Neon;
    }
    if (!host.triple.starts_with("x86_64")) {
        fail(PXW_ERROR_NO_DEVICE,
             "the cpu back end needs x86-64 or AArch64, not {}; use 'reference'", host.triple);
    }
    const std::string listed = host.features + ',';
    const auto has = [&](std::initializer_list<std::string_view> names) {
        return std::ranges::all_of(names, [&](std::string_view name) {
            return listed.find(fmt::format("+{},", name)) != std::string::npos;
        });
    };
    if (!has({"ssse3", "sse4.1", "sse4.2", "popcnt"})) {
        return InstructionSet::Sse2;
    }
    if (!has({"avx2", "fma", "f16c", "bmi", "bmi2", "lzcnt", "movbe"})) {
        return InstructionSet::Sse4;
    }
    return has({"avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl"}) ? InstructionSet::Avx512
                                                                            : InstructionSet::Avx2;
}

} // namespace

std::string_view name_of(InstructionSet set) {
    constexpr std::array names = {"SSE2", "SSE4.2", "AVX2", "AVX-512", "NEON"};
    return names.at(static_cast<size_t>(set));
}

Processor choose_processor(const llvm::Api& api) {
    Processor host = {.triple = api.take(api.GetDefaultTargetTriple()),
                      .model = api.take(api.GetHostCPUName()),
                      .features = api.take(api.GetHostCPUFeatures())};
    host.set = best_set(host);
    const char* chosen = std::getenv("PIXWELD_CPU");
    if (chosen == nullptr || *chosen == '\0') {
        return host;
    }
    const auto model = std::ranges::find(lesser_models, std::string_view(chosen), &Model::name);
    if (model == lesser_models.end()) {
        std::string names;
        for (const Model& known : lesser_models) {
            names += fmt::format("{}{}", names.empty() ? "" : ", ", known.name);
        }
        fail(PXW_ERROR_NO_DEVICE, "PIXWELD_CPU is '{}'; unset it or choose from {}", chosen, names);
    }
    if (host.set == InstructionSet::Neon || model->set > host.set) {
        fail(PXW_ERROR_NO_DEVICE, "PIXWELD_CPU is '{}', which needs {}; this processor has {}",
             chosen, name_of(model->set), name_of(host.set));
    }
    return {.triple = host.triple, .model = chosen, .features = "", .set = model->set};
}

std::string processor_name() {
    std::ifstream description("/proc/cpuinfo");
    for (std::string line; std::getline(description, line);) {
        if (const size_t colon = line.find(": ");
            line.starts_with("model name") && colon != std::string::npos) {
            return line.substr(colon + 2);
        }
    }
    return "CPU";
}

} // namespace pxw::backend::cpu
