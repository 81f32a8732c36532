// What is particular to the cpu back end: finding LLVM, and living with it.

#include "backends/cpu/jit.h"
#include "backends/harness.h"
#include "core/error.h"

#include <gmock/gmock.h>

#include <fstream>

namespace pxw::test {
namespace {

namespace cpu = backend::cpu;
using testing::AllOf;
using testing::HasSubstr;

auto fails(pxw_status status, const testing::Matcher<std::string>& message) {
    return testing::Throws<Error>(
        AllOf(testing::Property(&Error::status, status), testing::Property(&Error::what, message)));
}

std::string compile(std::string_view source) {
    const backend::llvm::Api& api = backend::llvm::load();
    return cpu::compile_object(api, cpu::choose_processor(api), source);
}

/// Of the memory that holds code and belongs to no file.
size_t jit_code_bytes() {
    std::ifstream maps("/proc/self/maps");
    size_t bytes = 0;
    for (std::string line; std::getline(maps, line);) {
        if (line.find(" r-xp 00000000 00:00 0") != std::string::npos) {
            const size_t end = std::stoull(line.substr(line.find('-') + 1), nullptr, 16);
            bytes += end - std::stoull(line, nullptr, 16);
        }
    }
    return bytes;
}

TEST(Cpu, SaysHowToCureAMissingOrWrongLibrary) {
    for (const char* name : {"/no/such/libLLVM.so", "libm.so.6"}) {
        const ScopedVariable library("PIXWELD_LLVM", name);
        EXPECT_THAT(backend::load_cpu, fails(PXW_ERROR_NO_DEVICE, HasSubstr("install LLVM 15")));
    }
}

TEST(Cpu, RefusesAnUnknownProcessor) {
    const ScopedVariable model("PIXWELD_CPU", "z80");
    EXPECT_THAT(backend::load_cpu,
                fails(PXW_ERROR_NO_DEVICE, AllOf(HasSubstr("z80"), HasSubstr("haswell"))));
}

TEST(Cpu, TurnsLlvmsErrorsIntoOurs) {
    EXPECT_THAT([] { compile("define nonsense"); },
                fails(PXW_ERROR_INTERNAL, HasSubstr("nonsense")));
    EXPECT_THAT([] { compile("define i32 @f() {\n%a = add i32 %a, 1\nret i32 %a\n}"); },
                fails(PXW_ERROR_INTERNAL, HasSubstr("%a")));

    const auto load = [](const std::string& object) {
        const cpu::LoadedObject loaded(backend::llvm::load(), object, "f");
    };
    EXPECT_THAT([&] { load("not an object"); }, fails(PXW_ERROR_DEVICE, HasSubstr("cannot load")));
    const std::string caller =
        compile("declare void @absent()\ndefine void @f() {\ncall void @absent()\nret void\n}");
    EXPECT_THAT([&] { load(caller); }, fails(PXW_ERROR_DEVICE, HasSubstr("absent")));
}

TEST(Cpu, FreesCodeWithItsKernel) {
    backend::Device& device = device_named("cpu");
    const size_t before = jit_code_bytes();
    {
        const Program program(device, adding_kernel());
        EXPECT_GT(jit_code_bytes(), before);
    }
    EXPECT_EQ(jit_code_bytes(), before);
}

#ifdef __x86_64__
TEST(Cpu, KeepsEachProcessorsBinariesApart) {
    backend::Device& lesser = device_named("cpu_x86_64");
    EXPECT_THAT(lesser.info().driver, testing::MatchesRegex("LLVM [0-9.]+, SSE2"));
    MemoryCache cache;
    EXPECT_FALSE(Program(device_named("cpu_x86_64_v2"), adding_kernel(), cache).from_cache());
    EXPECT_FALSE(Program(lesser, adding_kernel(), cache).from_cache());
}

[[noreturn]] void compile_after_a_fatal_error() {
    try {
        const ScopedVariable model("PIXWELD_CPU", "x86-64");
        compile("declare i32 @llvm.x86.sse42.crc32.32.32(i32, i32)\n"
                "define i32 @f(i32 %a) {\n"
                "%b = call i32 @llvm.x86.sse42.crc32.32.32(i32 %a, i32 %a)\nret i32 %b\n}");
    } catch (const Error& error) {
        std::fputs(error.what(), stderr);
    }
    std::_Exit(compile("define void @f() {\nret void\n}").empty() ? 1 : 0);
}

/// In a process of its own, since what LLVM was working on is abandoned, and counts as a leak.
TEST(Cpu, OutlivesAFatalErrorInLlvm) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    EXPECT_EXIT(compile_after_a_fatal_error(), testing::ExitedWithCode(0),
                "LLVM failed: Cannot select");
}
#endif

} // namespace
} // namespace pxw::test
