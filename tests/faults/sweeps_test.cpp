// Tells each story again and again, with a fault at each place in turn.
#include "cuda/mock/mock.h"
#include "faults/call_stack.h"
#include "faults/drivers.h"
#include "faults/fault.h"
#include "faults/folder.h"
#include "faults/host_memory.h"
#include "faults/stories.h"

#include <unistd.h>

#include <csignal>

namespace test {

void PrintTo(const Story& story, std::ostream* out) { *out << story.name; }

namespace {

Fault::Plan plan_under_way;

std::string describe_fault() {
    return "with a " + std::string(plan_under_way.lasts ? "lasting" : "single") +
           " fault at chance " + std::to_string(plan_under_way.after) +
           (plan_under_way.kind == Fault::HostMemory ? ", in" + host_memory::place_of_fault() : "");
}

void report_crash(int number) {
    Fault::mend();
    std::fprintf(stderr, "%s %s\n", number == SIGALRM ? "hung" : "crashed",
                 describe_fault().c_str());
    std::_Exit(1);
}

class Sweep : public testing::TestWithParam<std::tuple<const char*, Story>> {
protected:
    void SetUp() override {
        for (const int number : {SIGALRM, SIGABRT, SIGSEGV}) {
            std::signal(number, report_crash); // NOLINT(bugprone-signal-handler): its last words.
        }
        setenv("PIXWELD_NVRTC", MOCK_LIBRARY, 1);
        pxw_context_desc desc = PXW_INIT(pxw_context_desc);
        desc.backend = backend();
        desc.cache_dir = cache_.name.c_str();
        desc.threads = 1; // So that the chances come in one order.
        stage_.emplace(desc, pixweld::Context(desc));
        tell(); // Compiles, loads, and makes what is made once.
        CallStack::map_code();
    }

    void TearDown() override {
        stage_.reset();
        alarm(0);
        EXPECT_THAT(mock::driver().misuses, testing::IsEmpty());
    }

    static const char* backend() { return std::get<0>(GetParam()); }

    void tell() {
        constexpr unsigned seconds_of_a_hang = 120;
        alarm(seconds_of_a_hang);
        std::get<1>(GetParam()).tell(*stage_);
    }

    /// Gives whether the fault struck.
    bool tell_with(const Fault::Plan& plan) {
        Fault::arm(plan_under_way = plan);
        try {
            tell();
        } catch (const pixweld::Error& error) {
            EXPECT_TRUE(plan.kind == Fault::DeviceLoss && error.status() == PXW_ERROR_DEVICE)
                << error.status() << ": " << error.what();
        }
        Fault::mend();
        EXPECT_EQ(stage_->context.stats().buffer_bytes_live, 0);
        if (plan.kind == Fault::DeviceLoss) {
            stage_->context = pixweld::Context(stage_->desc);
            tell();
        }
        return Fault::has_struck();
    }

    /// The same. What is made once for a process or a thread is no leak, so a leak must recur.
    bool try_fault(const Fault::Plan& plan) {
        const auto held = [] {
            const bool driver_leaks = backend() == std::string_view("opencl"); // PoCL's compiler.
            return std::array{driver_leaks ? host_memory::pixwelds_blocks_alive()
                                           : host_memory::blocks_alive(),
                              drivers::objects_alive() + std::ssize(mock::driver().alive),
                              count_entries("/proc/self/fd")};
        };
        constexpr int tries = 6;
        std::array<int, 3> rises = {};
        bool has_struck = false;
        for (int i = 0; i < tries && std::ranges::max(rises) == i && !HasFailure(); ++i) {
            const auto before = held();
            has_struck = tell_with(plan) || has_struck;
            const auto after = held();
            for (size_t k = 0; k < rises.size(); ++k) {
                rises[k] += after[k] > before[k] ? 1 : 0;
            }
        }
        EXPECT_THAT(rises, testing::Each(testing::Lt(tries))) << "of blocks, objects, descriptors";
        EXPECT_FALSE(HasFailure()) << describe_fault();
        return has_struck;
    }

    void sweep_driver(Fault::Kind kind, bool lasts) {
        int64_t chance = 0;
        while (try_fault({kind, chance, lasts}) && !HasFailure()) {
            ++chance;
        }
        EXPECT_GT(chance, 0);
        std::printf("%lld calls failed in turn\n", static_cast<long long>(chance));
    }

private:
    static inline const Folder cache_;
    std::optional<Stage> stage_;
};

using OnHost = Sweep;
using OnDevice = Sweep;

TEST_P(OnHost, MemoryRunsOut) {
    const bool wants_all = std::getenv("PIXWELD_TEST_EVERY_ALLOCATION") != nullptr;
    const std::vector<int64_t> chances = host_memory::find_chances([&] { tell(); }, wants_all);
    size_t struck = 0;
    for (size_t i = 0; i < chances.size() && !HasFailure(); ++i) {
        struck += try_fault({Fault::HostMemory, chances[i], false}) ? 1 : 0;
        if (!HasFailure()) {
            try_fault({Fault::HostMemory, chances[i], true});
        }
    }
    EXPECT_GT(struck, chances.size() / 2); // Threads may change the order of the chances.
    std::printf("%zu of %zu allocations failed in turn\n", struck, chances.size());
}

TEST_P(OnDevice, MemoryRunsOut) {
    sweep_driver(Fault::DeviceMemory, false);
    sweep_driver(Fault::DeviceMemory, true);
}

TEST_P(OnDevice, ItIsLost) { sweep_driver(Fault::DeviceLoss, true); }

std::vector<const char*> backends_with_drivers() {
    std::vector<const char*> names = backend_names();
    std::erase_if(names,
                  [](std::string_view name) { return name == "cpu" || name == "reference"; });
    return names;
}

auto every_story_on(const std::vector<const char*>& backends) {
    std::vector<Sweep::ParamType> cases;
    for (const char* backend : backends) {
        const bool is_cpu = backend == std::string_view("cpu");
        for (const auto& stories : {graph_stories(), file_stories(), external_stories(),
                                    is_cpu ? host_stories() : std::vector<Story>()}) {
            for (const Story& story : stories) {
                cases.emplace_back(backend, story);
            }
        }
    }
    return testing::ValuesIn(cases);
}

std::string name_of(const testing::TestParamInfo<Sweep::ParamType>& given) {
    return std::string(std::get<0>(given.param)) + "_" + std::get<1>(given.param).name;
}

INSTANTIATE_TEST_SUITE_P(, OnHost, every_story_on(backend_names()), name_of);
INSTANTIATE_TEST_SUITE_P(, OnDevice, every_story_on(backends_with_drivers()), name_of);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(OnDevice);

} // namespace
} // namespace test
