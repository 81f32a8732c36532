#include "backends/vulkan/commands.h"

#include "backends/compute/dialect.h"
#include "backends/vulkan/buffer.h"
#include "backends/vulkan/pipeline.h"
#include "backends/vulkan/step_clock.h"
#include "core/error.h"

#include <algorithm>
#include <thread>

namespace pxw::backend::vulkan {
namespace {

/// Where in the pipeline something touches memory, and how.
struct Access {
    VkPipelineStageFlags stages = 0;
    VkAccessFlags reads = 0;
    VkAccessFlags writes = 0;
};

constexpr Access by_copy = {VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_READ_BIT,
                            VK_ACCESS_TRANSFER_WRITE_BIT};
constexpr Access by_kernel = {VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                              VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_UNIFORM_READ_BIT,
                              VK_ACCESS_SHADER_WRITE_BIT};
constexpr Access by_anything = {VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_ACCESS_MEMORY_READ_BIT,
                                VK_ACCESS_MEMORY_WRITE_BIT};
constexpr Access by_host = {VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT,
                            VK_ACCESS_HOST_WRITE_BIT};

const Access& access_of(const Step& step) {
    return std::holds_alternative<Copy>(step)       ? by_copy
           : std::holds_alternative<Dispatch>(step) ? by_kernel
                                                    : by_anything;
}

class VulkanCommands final : public Commands {
public:
    explicit VulkanCommands(Gpu& gpu) : gpu_(gpu), api_(gpu.api()), queue_(gpu), clock_(gpu) {
        fence_ = gpu.make(api_.vkCreateFence, api_.vkDestroyFence,
                          {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}, "make a fence");
        command_pool_ = gpu.make(api_.vkCreateCommandPool, api_.vkDestroyCommandPool,
                                 {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                  .queueFamilyIndex = gpu.adapter().family_index},
                                 "make a command pool");
        const VkCommandBufferAllocateInfo info = {
            .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
            .commandPool = command_pool_.get(),
            .level = VK_COMMAND_BUFFER_LEVEL_PRIMARY,
            .commandBufferCount = 1};
        check(api_.vkAllocateCommandBuffers(gpu.handle(), &info, &commands_),
              "make a command buffer");
    }

    ~VulkanCommands() override { finish(); }
    VulkanCommands(const VulkanCommands&) = delete;
    VulkanCommands& operator=(const VulkanCommands&) = delete;

    void record(std::span<const Step> steps) override {
        check(finish(), "finish its work");
        is_recorded_ = false;
        steps_ = steps;
        works_.clear();
        has_foreign_work_ = false;
        for (const Step& step : steps) {
            if (const auto* foreign = std::get_if<Foreign>(&step)) {
                auto* work = dynamic_cast<Work*>(foreign->work);
                has_foreign_work_ = has_foreign_work_ || work == nullptr || !work->is_constant();
                if (work != nullptr) {
                    works_.push_back(work);
                }
            }
        }
        if (!has_foreign_work_) {
            record_steps(steps);
        }
        is_recorded_ = true;
    }

    void submit() override {
        ensure(is_recorded_, "commands were submitted and not recorded");
        check(finish(), "finish its work");
        if (has_foreign_work_) {
            record_steps(steps_);
        }
        VkFence fence = fence_.get();
        check(api_.vkResetFences(gpu_.handle(), 1, &fence), "reset a fence");
        submission_.clear();
        for (Work* work : works_) {
            work->add_to_submission(submission_);
        }
        clock_.note_submit();
        queue_.submit(commands_, fence, submission_);
        is_running_ = true;
        std::ranges::for_each(works_, &Work::note_submitted);
    }

    void wait(std::span<double> step_ms) override {
        ensure(is_running_, "commands were awaited and not submitted");
        check(finish(), "finish its work");
        clock_.read(step_ms);
    }

private:
    void record_steps(std::span<const Step> steps) {
        check(api_.vkResetCommandPool(gpu_.handle(), command_pool_.get(), 0), "reset commands");
        reset_descriptors(steps);
        const VkCommandBufferBeginInfo begin = {.sType =
                                                    VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
        check(api_.vkBeginCommandBuffer(commands_, &begin), "record commands");
        clock_.record_reset(commands_, static_cast<uint32_t>(steps.size()),
                            static_cast<uint32_t>(untimed_steps));

        // No barrier comes first: a submit shows the device all that the host wrote or waited for.
        Access earlier;
        for (uint32_t i = 0; i < steps.size(); ++i) {
            const Access& access = access_of(steps[i]);
            record_barrier(earlier, access);
            clock_.record_start(commands_, i);
            std::visit([this](const auto& step) { record_step(step); }, steps[i]);
            clock_.record_end(commands_, i);
            earlier.stages |= access.stages;
            earlier.writes |= access.writes;
        }
        // A fence alone does not show the device's writes to the host.
        record_barrier(earlier, by_host);
        check(api_.vkEndCommandBuffer(commands_), "record commands");
    }

    VkResult finish() {
        if (!std::exchange(is_running_, false)) {
            return VK_SUCCESS;
        }
        // A wait may lack memory while the work goes on, and its buffers must outlast that.
        constexpr int most_tries = 1000;
        VkFence fence = fence_.get();
        for (int tries = 1;; ++tries) {
            const VkResult result =
                api_.vkWaitForFences(gpu_.handle(), 1, &fence, VK_TRUE, UINT64_MAX);
            if (result == VK_SUCCESS || result == VK_ERROR_DEVICE_LOST || tries == most_tries) {
                return result;
            }
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
    }

    /// Empties the descriptor pool, or replaces it if the steps need a larger one.
    void reset_descriptors(std::span<const Step> steps) {
        uint32_t sets = 0;
        uint32_t storage_buffers = 0;
        for (const Step& step : steps) {
            if (const auto* dispatch = std::get_if<Dispatch>(&step)) {
                ++sets;
                // The planes, the block, and perhaps the kernel's tables.
                storage_buffers += 2 + static_cast<uint32_t>(dispatch->planes.size());
            }
        }
        if (sets == 0) {
            return;
        }
        if (sets <= most_sets_ && storage_buffers <= most_storage_buffers_) {
            check(api_.vkResetDescriptorPool(gpu_.handle(), descriptor_pool_.get(), 0),
                  "reset descriptors");
            return;
        }
        sets = std::max(sets, most_sets_);
        storage_buffers = std::max(storage_buffers, most_storage_buffers_);
        const std::array<VkDescriptorPoolSize, 2> sizes = {
            {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, sets},
             {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, storage_buffers}}};
        descriptor_pool_ = gpu_.make(api_.vkCreateDescriptorPool, api_.vkDestroyDescriptorPool,
                                     {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                      .maxSets = sets,
                                      .poolSizeCount = static_cast<uint32_t>(sizes.size()),
                                      .pPoolSizes = sizes.data()},
                                     "make a descriptor pool");
        most_sets_ = sets;
        most_storage_buffers_ = storage_buffers;
    }

    void record_barrier(const Access& earlier, const Access& next) {
        if (earlier.stages == 0) {
            return;
        }
        const VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                         .srcAccessMask = earlier.writes,
                                         .dstAccessMask = next.reads | next.writes};
        api_.vkCmdPipelineBarrier(commands_, earlier.stages, next.stages, 0, 1, &barrier, 0,
                                  nullptr, 0, nullptr);
    }

    void record_step(const Copy& copy) {
        if (copy.from.bytes > 0) {
            const VkBufferCopy region = {copy.from.offset, copy.to.offset, copy.from.bytes};
            api_.vkCmdCopyBuffer(commands_, buffer_at(copy.from), buffer_at(copy.to), 1, &region);
        }
    }

    void record_step(const Foreign& foreign) { foreign.work->add_to(commands_); }

    void record_step(const Dispatch& dispatch) {
        const auto& pipeline = static_cast<const Pipeline&>(*dispatch.kernel);
        const compute::Grid grid = compute::grid_for(
            pipeline.group_pixels(), dispatch.width, dispatch.height,
            std::to_array(gpu_.limits().maxComputeWorkGroupCount), dispatch.layers);
        VkDescriptorSet set = describe_buffers(pipeline, dispatch);
        api_.vkCmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.handle());
        api_.vkCmdBindDescriptorSets(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.layout(),
                                     0, 1, &set, 0, nullptr);
        api_.vkCmdDispatch(commands_, grid[0], grid[1], grid[2]);
    }

    VkDescriptorSet describe_buffers(const Pipeline& pipeline, const Dispatch& dispatch) {
        VkDescriptorSetLayout layout = pipeline.set_layout();
        const VkDescriptorSetAllocateInfo info = {
            .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
            .descriptorPool = descriptor_pool_.get(),
            .descriptorSetCount = 1,
            .pSetLayouts = &layout};
        VkDescriptorSet set = VK_NULL_HANDLE;
        check(api_.vkAllocateDescriptorSets(gpu_.handle(), &info, &set), "make descriptors");

        bind(set, compute::binding::uniforms, dispatch.block, size_t{4} * pipeline.uniform_words());
        bind(set, compute::binding::block, dispatch.block, dispatch.block.bytes);
        const auto planes = static_cast<uint32_t>(dispatch.planes.size());
        for (uint32_t i = 0; i < planes; ++i) {
            const Address& plane = dispatch.planes[i];
            if (plane.bytes > gpu_.limits().maxStorageBufferRange) {
                fail(PXW_ERROR_LIMIT, "a plane of {} bytes is larger than the device allows ({})",
                     plane.bytes, gpu_.limits().maxStorageBufferRange);
            }
            bind(set, compute::binding::buffer(i), plane, plane.bytes);
        }
        if (const Address* tables = pipeline.tables()) {
            bind(set, compute::binding::buffer(planes), *tables, tables->bytes);
        }
        return set;
    }

    void bind(VkDescriptorSet set, uint32_t binding, const Address& address, size_t bytes) {
        const VkDescriptorBufferInfo range = {buffer_at(address), address.offset, bytes};
        const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                            .dstSet = set,
                                            .dstBinding = binding,
                                            .descriptorCount = 1,
                                            .descriptorType = descriptor_type(binding),
                                            .pBufferInfo = &range};
        api_.vkUpdateDescriptorSets(gpu_.handle(), 1, &write, 0, nullptr);
    }

    const Gpu& gpu_;
    const VolkDeviceTable& api_;
    Gpu::QueueShare queue_;
    StepClock clock_;
    Owned<VkFence> fence_;
    Owned<VkDescriptorPool> descriptor_pool_;
    Owned<VkCommandPool> command_pool_;
    VkCommandBuffer commands_ = VK_NULL_HANDLE;
    uint32_t most_sets_ = 0;
    uint32_t most_storage_buffers_ = 0;
    std::span<const Step> steps_;
    std::vector<Work*> works_;
    Submission submission_;
    bool has_foreign_work_ = false; ///< That changes, so that each submit records the steps again.
    bool is_recorded_ = false;
    bool is_running_ = false;
};

} // namespace

std::unique_ptr<Commands> make_commands(Gpu& gpu) { return std::make_unique<VulkanCommands>(gpu); }

} // namespace pxw::backend::vulkan
