#include "backends/compute/pixel_schedule.h"
#include "backends/vulkan/cache_entry.h"
#include "vulkan/validated_gpu.h"

#include <cstdio>
#include <cstdlib>
#include <thread>

namespace pxw::backend::vulkan {
namespace {

using testing::Contains;
using testing::HasSubstr;

class Running : public ValidatedGpu {
protected:
    /// Whether the kernel came from the cache, once it has been seen to work.
    bool compile_and_copy() {
        const Pipeline pipeline(*gpu, compute::schedule(test::copy_kernel()), cache);
        const Address out = upload(Words(4));
        run({Dispatch{&pipeline, {upload({1, 2, 3, 4}), out}, sample_block(4, 1, 16), 4, 1}});
        EXPECT_EQ(download(out), (Words{1, 2, 3, 4}));
        return pipeline.from_cache();
    }
};

TEST_F(Running, ADamagedCacheEntryIsRebuilt) {
    EXPECT_FALSE(compile_and_copy());
    EXPECT_TRUE(compile_and_copy());
    ASSERT_EQ(cache.entries.size(), 1);
    std::string& entry = cache.entries.begin()->second;
    std::string flipped = entry;
    flipped[100] ^= 1;
    for (const std::string& damaged : {std::string(), std::string(999, 'x'), flipped,
                                       entry.substr(0, entry.size() / 2), entry + "x"}) {
        entry = damaged;
        EXPECT_FALSE(compile_and_copy());
        EXPECT_TRUE(compile_and_copy());
    }
}

TEST_F(Running, ACacheHitRunsTheStoredCodeWithoutCompilingTheSource) {
    compile_and_copy();
    test::SampleKernel k;
    const compute::ComputeKernel zeros = compute::schedule(k.finish(k.b.i32(0)));
    MemoryCache swapped;
    EXPECT_FALSE(Pipeline(*gpu, zeros, swapped).from_cache());
    swapped.entries.begin()->second = cache.entries.begin()->second;

    const Pipeline pipeline(*gpu, zeros, swapped);
    const Address out = upload(Words(4));
    run({Dispatch{&pipeline, {upload({5, 6, 7, 8}), out}, sample_block(4, 1, 16), 4, 1}});
    EXPECT_EQ(download(out), (Words{5, 6, 7, 8}));
}

TEST(CacheKey, ChangesWithTheSourceTheDriverAndTheDevice) {
    std::array<Adapter, 4> others = {};
    others[0].properties.vendorID = 1;
    others[1].properties.deviceID = 1;
    others[2].properties.driverVersion = 1;
    others[3].properties.pipelineCacheUUID[15] = 1;
    for (const Adapter& other : others) {
        EXPECT_NE(cache_key(other, "a"), cache_key({}, "a"));
    }
    EXPECT_NE(cache_key({}, "b"), cache_key({}, "a"));
}

TEST_F(Running, CommandsAreReplayedAndRecordedAgainAtAnyLength) {
    test::SampleKernel k;
    const Pipeline increment(*gpu, compute::schedule(k.finish(k.b.add(k.own_word(), k.b.i32(1)))),
                             cache);
    const VulkanBuffer device_buffer(*gpu, 16, Placement::Device);
    const Address scratch = {.buffer = &device_buffer, .bytes = 16};
    const Address counts = upload(Words(4));
    const Address block = sample_block(4, 1, 16);
    const auto commands = make_commands(*gpu);
    uint32_t expected = 0;
    for (const uint32_t pairs : {1, 0, 9, 2}) {
        std::vector<Step> steps;
        for (uint32_t i = 0; i < pairs; ++i) {
            steps.emplace_back(Dispatch{&increment, {counts, scratch}, block, 4, 1});
            steps.emplace_back(Copy{scratch, counts});
        }
        commands->record(steps);
        for (int repeat = 0; repeat < 3; ++repeat) {
            std::vector<double> step_ms(steps.size(), -1);
            commands->submit();
            commands->wait(step_ms);
            expected += pairs;
            EXPECT_EQ(download(counts), Words(4, expected));
            EXPECT_THAT(step_ms, testing::Each(testing::Ge(0)));
        }
    }
}

TEST_F(Running, ValidationReportsAMissingBarrier) {
    const VolkDeviceTable& api = gpu->api();
    const auto pool = gpu->make(api.vkCreateCommandPool, api.vkDestroyCommandPool,
                                {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                 .queueFamilyIndex = gpu->adapter().family_index},
                                "make a command pool");
    const VkCommandBufferAllocateInfo info = {.sType =
                                                  VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                              .commandPool = pool.get(),
                                              .commandBufferCount = 1};
    VkCommandBuffer commands = VK_NULL_HANDLE;
    ASSERT_EQ(api.vkAllocateCommandBuffers(gpu->handle(), &info, &commands), VK_SUCCESS);
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    ASSERT_EQ(api.vkBeginCommandBuffer(commands, &begin), VK_SUCCESS);
    const VulkanBuffer first(*gpu, 16, Placement::Device);
    const VulkanBuffer second(*gpu, 16, Placement::Device);
    const VkBufferCopy region = {.size = 16};
    api.vkCmdCopyBuffer(commands, first.handle(), second.handle(), 1, &region);
    api.vkCmdCopyBuffer(commands, second.handle(), first.handle(), 1, &region);
    EXPECT_THAT(std::exchange(messages, {}), Contains(HasSubstr("SYNC-HAZARD")));
}

TEST_F(Running, AnImpossibleBufferIsOutOfMemory) {
    const Failure failure =
        failure_of([&] { return VulkanBuffer(*gpu, SIZE_MAX / 2, Placement::Device); });
    EXPECT_EQ(failure.status, PXW_ERROR_MEMORY);
}

TEST(Results, BecomeTheStatusThatFits) {
    const auto status = [](VkResult result) {
        return failure_of([&] { check(result, "work"); }).status;
    };
    EXPECT_EQ(status(VK_SUCCESS), PXW_OK);
    EXPECT_EQ(status(VK_ERROR_OUT_OF_DEVICE_MEMORY), PXW_ERROR_MEMORY);
    EXPECT_EQ(status(VK_ERROR_OUT_OF_HOST_MEMORY), PXW_ERROR_MEMORY);
    EXPECT_EQ(status(VK_ERROR_DEVICE_LOST), PXW_ERROR_DEVICE);
}

TEST(MemoryTypes, HostBuffersAvoidMappedDeviceMemory) {
    constexpr VkMemoryPropertyFlags local = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    constexpr VkMemoryPropertyFlags mapped =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    constexpr VkMemoryPropertyFlags cached = mapped | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
    Adapter adapter = {.properties = {.deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU},
                       .memory = {5, {{0}, {local | mapped}, {local}, {mapped}, {cached}}}};
    EXPECT_FALSE(has_unified_memory(adapter));
    EXPECT_EQ(choose_memory_type(adapter, Placement::Device, 0b11111), 2);
    EXPECT_EQ(choose_memory_type(adapter, Placement::Host, 0b11111), 4);
    EXPECT_EQ(choose_memory_type(adapter, Placement::Host, 0b01111), 3);

    adapter = {.properties = {.deviceType = VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU},
               .memory = {2, {{local}, {local | cached}}}};
    EXPECT_TRUE(has_unified_memory(adapter));
    EXPECT_EQ(choose_memory_type(adapter, Placement::Device, 0b11), 1);
    EXPECT_EQ(choose_memory_type(adapter, Placement::Host, 0b11), 1);
}

TEST(Drivers, ComeAndGoOnSeveralThreads) {
    const auto work = [](uint8_t thread) {
        for (int round = 0; round < 3; ++round) {
            const auto device = load_vulkan()->open({});
            MemoryCache cache;
            EXPECT_NE(device->compile(test::copy_kernel(), cache).kernel, nullptr);
            const auto buffer = device->allocate(2 * offset_alignment, Placement::Host);
            std::memset(buffer->host_address(), 0, 2 * offset_alignment);
            buffer->host_address()[0] = std::byte{thread};
            const std::vector<Step> steps = {
                Copy{{.buffer = buffer.get(), .bytes = 1},
                     {.buffer = buffer.get(), .offset = offset_alignment, .bytes = 1}}};
            const auto commands = device->make_commands();
            std::array<double, 1> step_ms = {};
            commands->record(steps);
            commands->submit();
            commands->wait(step_ms);
            EXPECT_EQ(buffer->host_address()[offset_alignment], std::byte{thread});
        }
    };
    std::array threads = {std::thread(work, 1), std::thread(work, 2), std::thread(work, 3)};
    for (std::thread& thread : threads) {
        thread.join();
    }
}

TEST(Drivers, RefuseADeviceThatIsNotListed) {
    const auto driver = load_vulkan();
    const auto index = static_cast<uint32_t>(driver->list().size());
    EXPECT_EQ(failure_of([&] { driver->open({.index = index}); }).status, PXW_ERROR_NO_DEVICE);
}

/// Exits with the negated status of opening a device when the variables name an absent file.
[[noreturn]] void open_with_missing(std::initializer_list<const char*> variables) {
    for (const char* variable : variables) {
        setenv(variable, "/no/such/file.json", 1);
    }
    const Log log;
    const Failure failure =
        failure_of([&] { load_vulkan()->open({.validate = true, .log = &log}); });
    std::fputs(failure.message.c_str(), stderr);
    std::_Exit(-failure.status);
}

TEST(DriversDeathTest, SayWhatToInstall) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    EXPECT_EXIT(open_with_missing({"VK_ICD_FILENAMES", "VK_DRIVER_FILES"}),
                testing::ExitedWithCode(-PXW_ERROR_NO_DEVICE), "no driver was found; install");
    EXPECT_EXIT(open_with_missing({"VK_LAYER_PATH"}), testing::ExitedWithCode(-PXW_ERROR_NO_DEVICE),
                "vulkan-validationlayers");
}

} // namespace
} // namespace pxw::backend::vulkan
