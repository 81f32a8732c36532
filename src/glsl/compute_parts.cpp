#include "glsl/compute_parts.h"

#include "core/format.h"
#include "glsl/doc_comments.h"
#include "glsl/size_limits.h"

#include <algorithm>
#include <set>
#include <utility>

namespace pxw::glsl {
namespace {

void add_resource_input(Resource& resource, const ResourceUse& use, bool is_optional,
                        FilterProgram& program) {
    if (program.apply_inputs.size() == header::max_inputs) {
        refuse_past_limit(use.where, header::max_inputs, "inputs");
    }
    resource.input = static_cast<uint32_t>(program.apply_inputs.size());
    program.apply_inputs.push_back(
        {resource.name, use.description, resource.is_array, is_optional});
}

void add_resource_output(Resource& resource, Location where, FilterProgram& program) {
    if (program.output_count == limit::outputs) {
        refuse_past_limit(where, limit::outputs, "outputs");
    }
    resource.output = program.output_count++;
    if (resource.element_bytes == 0 || resource.fixed_length != 0) {
        return;
    }
    const char* unit = resource.is_image ? "Pixels" : "Elements";
    const uint32_t width =
        add_choice(program, resource.name + "_width",
                   fmt::format("{} in a row of '{}'.", unit, resource.name), 0, where);
    resource.size_places = {width,
                            add_choice(program, resource.name + "_height",
                                       fmt::format("Rows of '{}'.", resource.name), 0, where)};
}

void add_choice_of_cover(ComputeInterface& compute, FilterProgram& program, Location file) {
    Parameter& covers = program.parameters.emplace_back();
    compute.covers_place = allocate_words(program, 1, file);
    covers.variable = {.name = "covers", .scalar = ir::Type::I32, .place = compute.covers_place};
    covers.description = "What has an invocation for each of its elements.";
    covers.choices = {"auto"};
    for (const Resource& resource : compute.resources) {
        covers.choices.push_back(resource.name);
    }
    covers.defaults = {0};
    covers.limits = {0, static_cast<double>(compute.resources.size())};
    covers.structural = true;
}

void check_names_differ(const FilterProgram& program, Location file) {
    std::set<std::string_view> names;
    for (const Parameter& parameter : program.parameters) {
        if (!names.insert(parameter.variable.name).second) {
            refuse(file, "two parameters are named '{}'", parameter.variable.name);
        }
    }
}

} // namespace

Parameter plain_parameter(const Variable& variable, std::vector<double> defaults,
                          const DocComment& comment) {
    Parameter parameter;
    parameter.variable = variable;
    parameter.defaults = std::move(defaults);
    parameter.count_place = 0; // As a list, whose default may be short.
    describe_parameter(comment, parameter);
    parameter.count_place.reset();
    parameter.defaults.resize(variable.words());
    return parameter;
}

uint32_t add_choice(FilterProgram& program, const std::string& name, std::string description,
                    uint32_t usual, Location where) {
    for (const Parameter& parameter : program.parameters) {
        const Variable& own = parameter.variable;
        if (own.name == name) {
            if (own.words() != 1 || (own.scalar != ir::Type::I32 && own.scalar != ir::Type::U32)) {
                refuse(where, "a parameter named '{}' sets a size, so it must be an int or a uint",
                       name);
            }
            return own.place;
        }
    }
    Parameter& parameter = program.parameters.emplace_back();
    parameter.variable = {
        .name = name, .scalar = ir::Type::I32, .place = allocate_words(program, 1, where)};
    parameter.description = std::move(description) + " 0 leaves it to pixweld.";
    parameter.defaults = {static_cast<double>(usual)};
    parameter.limits = {0, INT32_MAX};
    parameter.structural = true;
    return parameter.variable.place;
}

void connect_resources(ComputeInterface& compute, std::span<const ResourceUse> uses,
                       FilterProgram& program, Location file) {
    program.writes = Writes::Anywhere;
    program.output_count = 0;
    for (size_t i = 0; i < uses.size(); ++i) {
        if (uses[i].is_read && !uses[i].is_written) {
            add_resource_input(compute.resources[i], uses[i], false, program);
        }
    }
    for (size_t i = 0; i < uses.size(); ++i) {
        if (uses[i].is_read && uses[i].is_written) {
            add_resource_input(compute.resources[i], uses[i], true, program);
        }
        compute.resources[i].is_read = uses[i].is_read;
    }
    for (size_t i = 0; i < uses.size(); ++i) {
        if (uses[i].is_written && !uses[i].is_read && !uses[i].is_write_only) {
            add_resource_input(compute.resources[i], uses[i], true, program);
        }
        if (uses[i].is_written) {
            add_resource_output(compute.resources[i], uses[i].where, program);
        }
    }
    if (program.output_count == 0) {
        refuse(file, "it writes no image and no buffer");
    }
    add_choice_of_cover(compute, program, file);
    for (uint32_t axis = 0; axis < 3; ++axis) {
        compute.group_count_places[axis] =
            add_choice(program, fmt::format("groups_{}", "xyz"[axis]),
                       fmt::format("Work groups along {}.", "xyz"[axis]), 0, file);
    }
    check_names_differ(program, file);
}

pxw_format take_format_tag(std::string& description, Location where) {
    constexpr std::string_view tag = "Format:";
    const size_t start = description.find(tag);
    if (start == nowhere) {
        return 0;
    }
    const size_t end = std::min(description.find('.', start), description.size());
    const std::string name(trimmed(
        std::string_view(description).substr(start + tag.size(), end - start - tag.size())));
    description = trimmed(description.erase(start, end + 1 - start));
    for (const pxw_format channels : {PXW_RGBA, PXW_GRAY}) {
        for (const pxw_format sample : {PXW_U8, PXW_U16, PXW_F16, PXW_F32, PXW_I32, PXW_U32}) {
            if (format_of(channels | sample).name == name) {
                return channels | sample;
            }
        }
    }
    refuse(
        where,
        "'Format:' takes rgba or gray with 8, 16, 16f, 32f, 32i or 32u, as in rgba8, and not '{}'",
        name);
}

} // namespace pxw::glsl
