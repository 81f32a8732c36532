#include "plan/compute_shapes.h"

#include "core/error.h"
#include "core/limits.h"

#include <algorithm>
#include <numeric>

namespace pxw::plan {
namespace {

/// Kernels count bytes in an int.
constexpr uint64_t most_resource_bytes = INT32_MAX;
/// A taller grid is cut into layers, which a kernel in C would see.
constexpr uint32_t most_kernel_rows = 32768;

void check_bytes(const glsl::Resource& resource, double bytes) {
    if (bytes > most_resource_bytes) {
        fail(PXW_ERROR_LIMIT, "'{}' would hold {} bytes, and the limit is {}", resource.name, bytes,
             most_resource_bytes);
    }
}

uint32_t pixel_bytes_in(pxw_format format) { return format_of(format).planes[0].pixel_bytes; }

/// In one row, or else in as few as divide it.
Size in_fewest_rows(uint32_t length) {
    uint32_t rows = (length - 1) / limits::frame_side + 1;
    while (length % rows != 0 && rows < limits::frame_side) {
        ++rows;
    }
    return length % rows == 0 ? Size{length / rows, rows} : Size{length, 1};
}

/// A wrong guess would give a wrong result in silence, so a doubt is refused. Nothing if the counts
/// of groups were given and leave it open.
std::optional<Size> covered(const glsl::ComputeInterface& compute, const Block& block) {
    const auto size_of = [&](const glsl::Resource& resource) {
        const Size size = size_in(block, resource.place);
        return compute.covers_rows ? size : Size{static_cast<uint32_t>(size.pixels()), 1};
    };
    if (const uint32_t named = block[compute.covers_place]; named != 0) {
        const Size size = size_of(compute.resources[named - 1]);
        return size.pixels() != 0 ? size : Size{1, 1};
    }
    const auto rank = [](const glsl::Resource& resource) {
        const bool has_elements =
            resource.element_bytes != 0 && (resource.input || resource.output);
        return !has_elements ? 0 : !resource.is_at_own_place ? 1 : resource.output ? 3 : 2;
    };
    const glsl::Resource& lead = *std::ranges::max_element(compute.resources, {}, rank);
    if (rank(lead) == 0) {
        return Size{1, 1};
    }
    for (const glsl::Resource& other : compute.resources) {
        if (rank(other) != rank(lead) || size_of(other) == size_of(lead)) {
            continue;
        }
        if (block[compute.group_count_places[0]] != 0 || block[compute.grid_place] != 0) {
            return std::nullopt;
        }
        fail(PXW_ERROR_PARAMETER,
             "'{0}' and '{1}' differ in size, so say which the work groups cover, as in "
             "covers={1}, or give groups_x",
             lead.name, other.name);
    }
    return size_of(lead);
}

std::array<uint32_t, 2> kernel_threads(const glsl::ComputeInterface& compute, const Block& block,
                                       Size grid, uint32_t most) {
    const auto [across, down] = *compute.thread_places;
    if (block[across] != 0) {
        return {block[across], std::max(block[down], 1U)};
    }
    if (compute.needs_group_size) {
        fail(PXW_ERROR_PARAMETER,
             "its threads work together, so give it group_width and, for rows, group_height");
    }
    const uint32_t rows = compute.covers_rows && most >= 128 ? 4 : 1;
    const uint32_t columns = std::min(128U, most) / rows;
    return compute.reads_grid_size
               ? std::array{std::gcd(grid.width, columns), std::gcd(grid.height, rows)}
               : std::array{columns, rows};
}

void check_group(const glsl::ComputeInterface& compute, std::array<uint32_t, 2> threads,
                 const Assumptions& device) {
    const ir::GroupLimits& most = device.groups;
    if (uint64_t{threads[0]} * threads[1] > most.threads || threads[0] > most.threads_along[0] ||
        threads[1] > most.threads_along[1]) {
        fail(PXW_ERROR_LIMIT,
             "its work group has {}x{} threads, and this '{}' device runs at most {} in all, and "
             "{}x{}",
             threads[0], threads[1], device.backend, most.threads, most.threads_along[0],
             most.threads_along[1]);
    }
    if (compute.shared_bytes > most.shared_bytes) {
        fail(PXW_ERROR_LIMIT,
             "it has {} bytes of shared memory, and this '{}' device gives at most {}",
             compute.shared_bytes, device.backend, most.shared_bytes);
    }
}

} // namespace

Size elements_in(const glsl::Resource& resource, Size size, pxw_format format) {
    if (resource.format == 0) {
        return size;
    }
    const uint64_t row_bytes = uint64_t{size.width} * pixel_bytes_in(format);
    const uint64_t bytes = row_bytes * size.height;
    check_bytes(resource, static_cast<double>(bytes));
    const uint64_t least =
        resource.fixed_bytes + uint64_t{resource.fixed_length} * resource.element_bytes;
    if (bytes < least) {
        fail(PXW_ERROR_GRAPH, "the buffer '{}' needs {} bytes, and its input has {}", resource.name,
             least, bytes);
    }
    if (resource.element_bytes == 0 || resource.fixed_length != 0) {
        return {std::max(resource.fixed_length, 1U), 1};
    }
    if (resource.fixed_bytes == 0 && row_bytes % resource.element_bytes == 0) {
        return {static_cast<uint32_t>(row_bytes / resource.element_bytes), size.height};
    }
    if (const uint64_t rest = bytes - resource.fixed_bytes;
        rest == 0 || rest % resource.element_bytes != 0) {
        fail(PXW_ERROR_GRAPH,
             "the buffer '{}' has elements of {} bytes, and its input has {} bytes for them",
             resource.name, resource.element_bytes, rest);
    }
    return {static_cast<uint32_t>((bytes - resource.fixed_bytes) / resource.element_bytes), 1};
}

Size size_holding(const glsl::Resource& resource, Size elements) {
    const uint32_t pixel = pixel_bytes_in(resource.format);
    check_bytes(resource, static_cast<double>(elements.pixels()) * resource.element_bytes +
                              resource.fixed_bytes);
    const uint32_t row_bytes = elements.width * resource.element_bytes;
    const Size size =
        resource.fixed_bytes == 0 && row_bytes % pixel == 0 &&
                (resource.is_image || row_bytes / pixel <= limits::frame_side)
            ? Size{row_bytes / pixel, elements.height}
            : in_fewest_rows((resource.fixed_bytes + row_bytes * elements.height + pixel - 1) /
                             pixel);
    about([&] { return fmt::format("'{}'", resource.name); },
          [&] { check_size(size.width, size.height); });
    return size;
}

void write_extent(Block& block, uint32_t place, Size elements) {
    block[place + glsl::extent::width] = elements.width;
    block[place + glsl::extent::height] = elements.height;
    block[place + glsl::extent::length] = static_cast<uint32_t>(elements.pixels());
}

Size wanted_elements(const glsl::Resource& resource, const Block& block, Size usual) {
    if (!resource.size_places) {
        return {std::max(resource.fixed_length, 1U), 1};
    }
    const auto [across, down] = *resource.size_places;
    Size size = size_in(block, resource.place);
    size = size.width != 0 ? size : usual;
    if (block[across] != 0) {
        size = {block[across], resource.is_image ? size.height : 1};
    }
    size.height = block[down] != 0 ? block[down] : size.height;
    if (size.pixels() == 0) {
        fail(PXW_ERROR_PARAMETER, "no input gives '{0}' a size, so set {0}_width{1}", resource.name,
             resource.is_image ? " and " + resource.name + "_height" : "");
    }
    return size;
}

void check_settings(const glsl::ComputeInterface& compute, const Block& block) {
    for (const glsl::Parameter& parameter : compute.required) {
        if (block[*parameter.is_set_place] == 0) {
            fail(PXW_ERROR_PARAMETER,
                 "its argument '{}' needs a value, or a 'Default:' in its comment",
                 parameter.variable.name);
        }
    }
}

void check_backend(const glsl::ComputeInterface& compute, const Assumptions& device) {
    if (compute.language == ir::Language::Glsl && device.groups.threads == 0) {
        fail(PXW_ERROR_UNSUPPORTED,
             "a compute shader runs on 'vulkan', 'cuda', 'opencl' and 'gles', and not on '{}'",
             device.backend);
    }
    if (compute.language != ir::Language::Glsl && compute.language != device.groups.language) {
        fail(PXW_ERROR_UNSUPPORTED, "{} alone, and not on '{}'",
             compute.language == ir::Language::CudaC ? "a CUDA C kernel runs on 'cuda'"
                                                     : "an OpenCL C kernel runs on 'opencl'",
             device.backend);
    }
}

Grid settle_grid(const glsl::ComputeInterface& compute, Block& block, const Assumptions& device) {
    const std::optional<Size> to_cover = covered(compute, block);
    if (!to_cover && compute.reads_covered_size) {
        fail(PXW_ERROR_PARAMETER, "its pointers differ in size, so say with covers= which gives "
                                  "its width, height or length");
    }
    const Size size = to_cover.value_or(Size{1, 1});
    write_extent(block, compute.grid_place + glsl::covered_extent, size);
    Grid grid = {compute.group, {}, {}};
    std::array<uint32_t, 3> local = compute.local_size;
    if (compute.thread_places) {
        grid.group.threads = kernel_threads(compute, block, size, device.groups.threads);
        local = {grid.group.threads[0], grid.group.threads[1], 1};
    }
    check_group(compute, grid.group.threads, device);
    const std::array needed = {(size.width - 1) / local[0] + 1, (size.height - 1) / local[1] + 1,
                               1U};
    for (uint32_t axis = 0; axis < 3; ++axis) {
        uint32_t& count = block[compute.grid_place + axis];
        const uint32_t asked = block[compute.group_count_places[axis]];
        // Counts that are given along x stand for the whole grid.
        const bool is_given = block[compute.group_count_places[0]] != 0;
        count = asked != 0 ? asked : count != 0 ? count : is_given ? 1 : needed[axis];
        grid.groups[axis] = count;
    }
    if (compute.thread_places && grid.groups[2] != 1) {
        fail(PXW_ERROR_PARAMETER, "a kernel's grid has one or two dimensions");
    }
    const uint64_t rows = uint64_t{grid.groups[1]} * grid.groups[2];
    const uint32_t most_rows = compute.thread_places ? most_kernel_rows : limits::frame_side;
    const uint32_t most_across = std::min(limits::frame_side, device.groups.groups_across);
    if (grid.groups[0] > most_across || rows > most_rows) {
        fail(PXW_ERROR_LIMIT,
             "{}x{}x{} work groups are over the limit of {} along x, and {} along y and z together",
             grid.groups[0], grid.groups[1], grid.groups[2], most_across, most_rows);
    }
    grid.invocations = {uint64_t{grid.groups[0]} * local[0], uint64_t{grid.groups[1]} * local[1]};
    // Whole groups run if their size or their number was given.
    const bool is_exact = compute.thread_places && block[(*compute.thread_places)[0]] == 0 &&
                          to_cover && grid.groups == needed;
    for (uint32_t axis = 0; axis < 2; ++axis) {
        block[compute.grid_place + glsl::group_threads + axis] = local[axis];
        block[compute.grid_place + glsl::running_extent + axis] = !is_exact   ? INT32_MAX
                                                                  : axis == 0 ? size.width
                                                                              : size.height;
    }
    return grid;
}

bool fills(const glsl::Resource& resource, const Grid& grid, const Block& block) {
    const Size size = size_in(block, resource.place);
    const auto needed = resource.is_image ? std::array<uint64_t, 2>{size.width, size.height}
                                          : std::array<uint64_t, 2>{size.pixels(), 1};
    const auto is_wide_enough = [&](const glsl::Bound& bound) {
        return block[bound.place] >= needed[bound.axis];
    };
    return resource.fills_within && grid.invocations[0] >= needed[0] &&
           grid.invocations[1] >= needed[1] &&
           std::ranges::all_of(*resource.fills_within, is_wide_enough);
}

} // namespace pxw::plan
