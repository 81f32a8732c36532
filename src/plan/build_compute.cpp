#include "core/error.h"
#include "ir/interpreter.h"
#include "plan/compute_shapes.h"

namespace pxw::plan {
namespace {

/// A row of a multiple of this many pixels, of any size, has no padding in a buffer.
constexpr uint32_t unpadded_multiple = 16;
constexpr uint32_t longest_unpadded_row = 65536;

bool is_array_format(pxw_format format) {
    const Format& known = format_of(format);
    return known.sample_bytes == 4 && known.plane_count == 1 &&
           (known.is_gray() || (format & PXW_CHANNELS_MASK) == PXW_RGBA);
}

void check_numbers(const glsl::Resource& resource, pxw_format given) {
    using Numbers = glsl::Resource::Numbers;
    const bool is_whole = is_whole_number(given & PXW_SAMPLE_MASK);
    if (resource.numbers == Numbers::Floats
            ? !is_whole
            : is_whole || (resource.numbers == Numbers::Mixed && is_array_format(given))) {
        return;
    }
    fail(PXW_ERROR_GRAPH, "'{}' holds {}, and its input is {}{}", resource.name,
         resource.numbers == Numbers::Floats ? "floats" : "integers", format_of(given).name,
         resource.is_image || is_array_format(given)
             ? ""
             : "; to read a picture's bytes, tag the buffer 'Format: rgba8.'");
}

void check_no_size_is_asked(const glsl::Resource& resource, const Block& block) {
    const Size size = size_in(block, resource.place);
    for (uint32_t axis = 0; resource.size_places && axis < 2; ++axis) {
        if (const uint32_t asked = block[(*resource.size_places)[axis]];
            asked != 0 && asked != (axis == 0 ? size.width : size.height)) {
            fail(PXW_ERROR_PARAMETER, "'{}' starts as its input, so it has that one's size, {}x{}",
                 resource.name, size.width, size.height);
        }
    }
}

} // namespace

EdgeId PipelineBuilder::as_words(EdgeId id, const glsl::Resource& resource) {
    const Edge given = edge(id);
    const pxw_format stored = given.is_input() ? pipeline().input_formats[given.origin]
                              : given.exact && pipeline().stages[given.stage].formats.empty()
                                  ? storage_format(given)
                                  : 0;
    if (resource.is_array) {
        check_numbers(resource, stored != 0 ? stored : given.format() & ~glsl::counts_mark);
    }
    const bool is_taken_as_it_is =
        stored != 0 && resource.is_array && !resource.is_image && is_array_format(stored);
    return stored == resource.format || is_taken_as_it_is ? id : rounded(id, resource.format);
}

SizeId PipelineBuilder::unpadded(SizeId id, pxw_format format) {
    const Size size = size_in(result_.values, id);
    const uint32_t multiple = format_of(format).planes[0].pixel_bytes >= 4 ? 4 : unpadded_multiple;
    if (size.height == 1 || size.width % multiple == 0) {
        return id;
    }
    const uint64_t rows = (size.pixels() - 1) / longest_unpadded_row + 1;
    const uint64_t runs = (size.pixels() - 1) / (rows * unpadded_multiple) + 1;
    return add_size({static_cast<uint32_t>(runs * unpadded_multiple), static_cast<uint32_t>(rows)});
}

EdgeId PipelineBuilder::reshaped(EdgeId id, SizeId size) {
    Edge result = edge(id);
    if (result.size == size) {
        return id;
    }
    result.size = size;
    return add_step(StageKind::Reshape, id, result);
}

std::vector<EdgeId> PipelineBuilder::add_compute(const graph::Filter& filter, Settings settings,
                                                 std::vector<EdgeId> inputs) {
    const glsl::FilterProgram& program = filter.program;
    const glsl::ComputeInterface& compute = *program.compute;
    check_backend(compute, assumptions_);
    Block& block = settings.block;
    check_settings(compute, block);
    const Edge first = edge(inputs.empty() ? none : inputs[0]);
    std::vector<SizeId> input_sizes(inputs.size());
    Size usual;
    Edge picture = first;
    for (const glsl::Resource& resource : compute.resources) {
        if (!resource.input || inputs[*resource.input] == none) {
            continue;
        }
        EdgeId& input = inputs[*resource.input];
        input = matched(program, *resource.input, input, first);
        input = resource.format != 0 ? as_words(input, resource) : input;
        const Edge given = edge(input);
        const Size elements = elements_in(resource, size_of(input), storage_format(given));
        write_extent(block, resource.place, elements);
        input_sizes[*resource.input] = given.size;
        picture = *resource.input == 0 ? given : picture;
        usual = usual.pixels() == 0 && resource.element_bytes != 0 ? elements : usual;
        input = resource.format != 0 ? reshaped(input, unpadded(given.size, storage_format(given)))
                                     : input;
    }
    const Block with_inputs = block;
    ir::Interpreter(compute.sizes).run(block);

    std::vector<Edge> made(program.output_count);
    std::vector<SizeId> sizes(program.output_count);
    for (const glsl::Resource& resource : compute.resources) {
        if (!resource.output) {
            continue;
        }
        Edge& output = made[*resource.output];
        SizeId& size = sizes[*resource.output];
        if (resource.input && inputs[*resource.input] != none) {
            output = edge(inputs[*resource.input]);
            size = input_sizes[*resource.input];
            write_extent(block, resource.place, size_in(with_inputs, resource.place));
            check_no_size_is_asked(resource, block);
            continue;
        }
        const Size elements = wanted_elements(resource, block, usual);
        size = add_size(size_holding(resource, elements));
        write_extent(block, resource.place, elements);
        const bool is_data =
            program.makes_data ||
            (resource.is_array && (resource.format != PXW_RGBA32F || inputs.empty() ||
                                   inputs[0] == none || (first.is_gray() && !first.bounded)));
        output = in_format(is_data ? as_data(picture) : picture, resource.format);
        output.size = unpadded(size, resource.format);
    }

    const Grid grid = settle_grid(compute, block, assumptions_);
    uint32_t filled = 0;
    for (const glsl::Resource& resource : compute.resources) {
        const bool is_seeded = resource.input && inputs[*resource.input] != none;
        if (resource.output && !is_seeded && (program.fills || fills(resource, grid, block))) {
            filled |= 1U << *resource.output;
        }
    }
    Stage stage = stage_of(filter, std::move(settings));
    if (grid.groups[2] == 1) {
        stage.constants.emplace_back(compute.grid_place + 2, 1); // It spares a division.
    }
    stage.inputs = inputs;
    stage.size = add_size({grid.groups[0], grid.groups[1] * grid.groups[2]});
    stage.detail = filled;
    stage.writes = glsl::Writes::Anywhere;
    stage.group = grid.group;
    std::vector<EdgeId> outputs = add_stage(std::move(stage), made);
    for (const glsl::Resource& resource : compute.resources) {
        if (resource.output) {
            EdgeId& output = outputs[*resource.output];
            output = rounded(reshaped(output, sizes[*resource.output]), resource.rounded_to);
        }
    }
    return outputs;
}

} // namespace pxw::plan
