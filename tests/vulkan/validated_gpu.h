#pragma once

#include "backends/vulkan/buffer.h"
#include "backends/vulkan/commands.h"
#include "backends/vulkan/pipeline.h"
#include "compute/sample_kernels.h"
#include "core/error.h"

#include <gmock/gmock.h>

#include <cstring>
#include <map>

namespace pxw::backend::vulkan {

class MemoryCache final : public BinaryCache {
public:
    std::optional<std::string> load(std::string_view key) override {
        const auto entry = entries.find(std::string(key));
        return entry == entries.end() ? std::nullopt : std::optional(entry->second);
    }
    void store(std::string_view key, std::string_view binary) override {
        entries[std::string(key)] = binary;
    }

    std::map<std::string, std::string> entries;
};

using Words = std::vector<uint32_t>;

template <typename Action> Failure failure_of(const Action& action) {
    try {
        action();
    } catch (const Error&) {
        return current_failure();
    }
    return {};
}

/// The first device under the validation layer. A test fails if it leaves a message unclaimed.
class ValidatedGpu : public testing::Test {
protected:
    void TearDown() override {
        buffers_.clear();
        gpu.reset();
        EXPECT_THAT(messages, testing::IsEmpty());
    }

    /// A host buffer that lasts as long as the test.
    Address upload(const Words& words) {
        const size_t bytes = 4 * words.size();
        const auto& buffer =
            buffers_.emplace_back(std::make_unique<VulkanBuffer>(*gpu, bytes, Placement::Host));
        std::memcpy(buffer->host_address(), words.data(), bytes);
        return {.buffer = buffer.get(), .host = buffer->host_address(), .bytes = bytes};
    }

    static Words download(const Address& address) {
        Words words(address.bytes / 4);
        std::memcpy(words.data(), address.host, address.bytes);
        return words;
    }

    /// For a test::SampleKernel whose planes both have this size and stride.
    Address sample_block(uint32_t width, uint32_t height, uint32_t stride, uint32_t parameter = 0) {
        return upload(
            {width, height, width, height, stride, width, height, stride, parameter, 0, 0, 0});
    }

    void run(const std::vector<Step>& steps) {
        const auto commands = make_commands(*gpu);
        commands->record(steps);
        commands->submit();
        std::vector<double> step_ms(steps.size());
        commands->wait(step_ms);
    }

    std::vector<std::string> messages;
    Log log{[](pxw_log_level /*level*/, const char* message, void* user) {
                static_cast<std::vector<std::string>*>(user)->emplace_back(message);
            },
            &messages, PXW_LOG_WARNING};
    std::unique_ptr<Gpu> gpu = std::make_unique<Gpu>(std::make_shared<Instance>(&log), 0);
    MemoryCache cache;

private:
    std::vector<std::unique_ptr<VulkanBuffer>> buffers_;
};

} // namespace pxw::backend::vulkan
