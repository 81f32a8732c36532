#include "glsl/program_bytes.h"

#include "core/error.h"

#include <cstring>

namespace pxw::glsl {
namespace {

// The bindings name every member, so that a new one cannot be forgotten.

auto members_of(ir::Inst& inst) {
    auto& [op, type, args, imm] = inst;
    return std::tie(op, type, args, imm);
}

auto members_of(ir::Memory& memory) {
    auto& [space, words, place, read_only, data] = memory;
    return std::tie(space, words, place, read_only, data);
}

auto members_of(ir::Function& function) {
    auto& [code, memories] = function;
    return std::tie(code, memories);
}

auto members_of(Interval& interval) {
    auto& [low, high] = interval;
    return std::tie(low, high);
}

auto members_of(Variable& variable) {
    auto& [name, scalar, rows, columns, length, place] = variable;
    return std::tie(name, scalar, rows, columns, length, place);
}

auto members_of(Parameter& parameter) {
    auto& [variable, description, defaults, range, limits, choices, count, is_set, structural,
           is_set_is_structural, control] = parameter;
    return std::tie(variable, description, defaults, range, limits, choices, count, is_set,
                    structural, is_set_is_structural, control);
}

auto members_of(Input& input) {
    auto& [name, description, is_table, is_optional, taps] = input;
    return std::tie(name, description, is_table, is_optional, taps);
}

auto members_of(Result& result) {
    auto& [name, description, type, kind, components, length] = result;
    return std::tie(name, description, type, kind, components, length);
}

auto members_of(FilterProgram& program) {
    auto& [description, internal, gpuimage_class, alpha, is_channelwise, moves_pixels, makes_data,
           results, parameters, tables, block_words, setup, requirements, sets_size, reads_time,
           apply, apply_inputs, output_count, writes, fills, past, counts_frames, compute, graph,
           graph_inputs] = program;
    ensure(!compute, "a compute shader is not cached");
    return std::tie(description, internal, gpuimage_class, alpha, is_channelwise, moves_pixels,
                    makes_data, results, parameters, tables, block_words, setup, requirements,
                    sets_size, reads_time, apply, apply_inputs, output_count, writes, fills, past,
                    counts_frames, graph, graph_inputs);
}

/// Shows `move_bytes` each number in a value, to read it or to write it.
template <typename T, typename Move> void visit_numbers(T& value, const Move& move_bytes) {
    if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
        move_bytes(&value, sizeof value);
    } else if constexpr (requires { value.has_value(); }) {
        bool has_value = value.has_value();
        visit_numbers(has_value, move_bytes);
        if (has_value) {
            visit_numbers(value ? *value : value.emplace(), move_bytes);
        }
    } else if constexpr (requires { value.begin(); }) {
        if constexpr (requires { value.resize(0); }) {
            auto size = static_cast<uint32_t>(value.size());
            visit_numbers(size, move_bytes);
            value.resize(size);
        }
        for (auto& element : value) {
            visit_numbers(element, move_bytes);
        }
    } else {
        std::apply([&](auto&... members) { (visit_numbers(members, move_bytes), ...); },
                   members_of(value));
    }
}

} // namespace

std::string to_bytes(const FilterProgram& program) {
    FilterProgram copy = program;
    std::string bytes;
    visit_numbers(copy, [&](const void* number, size_t size) {
        bytes.append(static_cast<const char*>(number), size);
    });
    return bytes;
}

FilterProgram from_bytes(std::string_view bytes) {
    FilterProgram program;
    visit_numbers(program, [&](void* number, size_t size) {
        ensure(size <= bytes.size(), "a cached filter ends early");
        std::memcpy(number, bytes.data(), size);
        bytes.remove_prefix(size);
    });
    return program;
}

} // namespace pxw::glsl
