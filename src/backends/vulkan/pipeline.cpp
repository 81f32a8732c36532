#include "backends/vulkan/pipeline.h"

#include "backends/compute/printer.h"
#include "backends/compute/upload.h"
#include "backends/vulkan/buffer.h"
#include "backends/vulkan/cache_entry.h"
#include "backends/vulkan/commands.h"
#include "backends/vulkan/spirv.h"
#include "core/error.h"

#include <algorithm>

namespace pxw::backend::vulkan {
namespace {

void require_at_most(uint64_t needed, uint64_t most, std::string_view what) {
    if (needed > most) {
        fail(PXW_ERROR_LIMIT, "a kernel needs {} {}, and the device allows {}", needed, what, most);
    }
}

void check_limits(const compute::ComputeKernel& kernel, const VkPhysicalDeviceLimits& limits) {
    ensure(kernel.uniform_words > 0 && kernel.uniform_words <= kernel.block_words,
           "a kernel's block does not start with uniforms");
    uint64_t shared_words = 0;
    for (const ir::Memory& memory : kernel.body.memories) {
        shared_words += memory.space == ir::Space::Shared ? memory.words : 0;
    }
    const auto [across, down] = kernel.group_threads;
    require_at_most(kernel.buffers, most_buffers(limits), "planes");
    require_at_most(4 * shared_words, limits.maxComputeSharedMemorySize, "bytes of shared memory");
    require_at_most(uint64_t{4} * kernel.uniform_words, limits.maxUniformBufferRange,
                    "bytes of uniforms");
    require_at_most(uint64_t{4} * kernel.block_words, limits.maxStorageBufferRange,
                    "bytes of tables");
    require_at_most(across, limits.maxComputeWorkGroupSize[0], "threads across a group");
    require_at_most(down, limits.maxComputeWorkGroupSize[1], "threads down a group");
    require_at_most(uint64_t{across} * down, limits.maxComputeWorkGroupInvocations,
                    "threads in a group");
}

} // namespace

uint32_t most_buffers(const VkPhysicalDeviceLimits& limits) {
    // The block takes one storage buffer and one uniform buffer.
    return std::min({limits.maxPerStageDescriptorStorageBuffers - 1,
                     limits.maxDescriptorSetStorageBuffers - 1, limits.maxPerStageResources - 2});
}

VkDescriptorType descriptor_type(uint32_t binding) {
    return binding == compute::binding::uniforms ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
                                                 : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

std::string source_for(const Adapter& adapter, const compute::ComputeKernel& kernel) {
    return compute::print(kernel, adapter.is_nvidia() ? compute::vulkan_glsl_for_nvidia
                                                      : compute::vulkan_glsl);
}

Pipeline::Pipeline(Gpu& gpu, const compute::ComputeKernel& kernel, BinaryCache& cache)
    : group_pixels_(kernel.group_pixels), uniform_words_(kernel.uniform_words) {
    check_limits(kernel, gpu.limits());
    make_layouts(gpu, kernel.buffers);
    if (!kernel.tables.empty()) {
        upload_tables(gpu, kernel.tables);
    }

    const std::string source = source_for(gpu.adapter(), kernel);
    const std::string key = cache_key(gpu.adapter(), source);
    std::optional<CacheEntry> found = decode(cache.load(key).value_or(""));
    from_cache_ = found.has_value();
    CacheEntry entry = found ? std::move(*found) : CacheEntry{.spirv = compile_to_spirv(source)};
    make_pipeline(gpu, entry);
    if (!from_cache_) {
        cache.store(key, encode(entry));
    }
}

void Pipeline::make_layouts(const Gpu& gpu, uint32_t buffers) {
    const VolkDeviceTable& api = gpu.api();
    std::vector<VkDescriptorSetLayoutBinding> bindings(compute::binding::buffer(buffers));
    for (uint32_t i = 0; i < bindings.size(); ++i) {
        bindings[i] = {.binding = i,
                       .descriptorType = descriptor_type(i),
                       .descriptorCount = 1,
                       .stageFlags = VK_SHADER_STAGE_COMPUTE_BIT};
    }
    set_layout_ = gpu.make(api.vkCreateDescriptorSetLayout, api.vkDestroyDescriptorSetLayout,
                           {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                            .bindingCount = static_cast<uint32_t>(bindings.size()),
                            .pBindings = bindings.data()},
                           "lay out a kernel's buffers");
    VkDescriptorSetLayout set = set_layout();
    layout_ = gpu.make(api.vkCreatePipelineLayout, api.vkDestroyPipelineLayout,
                       {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                        .setLayoutCount = 1,
                        .pSetLayouts = &set},
                       "lay out a kernel");
}

void Pipeline::upload_tables(Gpu& gpu, const std::vector<uint32_t>& words) {
    const size_t bytes = 4 * words.size();
    const VulkanBuffer staging(gpu, bytes, Placement::Host);
    table_buffer_ = std::make_unique<VulkanBuffer>(gpu, bytes, Placement::Device);
    tables_ = {.buffer = table_buffer_.get(), .bytes = bytes};
    compute::upload(words, staging, *table_buffer_, *make_commands(gpu));
}

void Pipeline::make_pipeline(const Gpu& gpu, CacheEntry& entry) {
    const VolkDeviceTable& api = gpu.api();
    const auto shader = gpu.make(api.vkCreateShaderModule, api.vkDestroyShaderModule,
                                 {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                  .codeSize = 4 * entry.spirv.size(),
                                  .pCode = entry.spirv.data()},
                                 "load a kernel");
    const auto cache =
        gpu.make(api.vkCreatePipelineCache, api.vkDestroyPipelineCache,
                 {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                  .initialDataSize = entry.pipeline_cache.size(),
                  .pInitialData = from_cache_ ? entry.pipeline_cache.data() : nullptr},
                 "make a pipeline cache");
    const VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = shader.get(),
                  .pName = "main"},
        .layout = layout()};
    VkPipeline made = VK_NULL_HANDLE;
    check(api.vkCreateComputePipelines(gpu.handle(), cache.get(), 1, &info, nullptr, &made),
          "compile a kernel");
    pipeline_ = {gpu.handle(), made, api.vkDestroyPipeline};

    if (!from_cache_) {
        size_t bytes = 0;
        const auto read_into = [&](void* data) {
            check(api.vkGetPipelineCacheData(gpu.handle(), cache.get(), &bytes, data),
                  "read a pipeline cache");
            entry.pipeline_cache.resize(bytes);
        };
        read_into(nullptr);
        read_into(entry.pipeline_cache.data());
    }
}

} // namespace pxw::backend::vulkan
