#pragma once

#include "ir/ir.h"

#include <limits>
#include <optional>
#include <string>
#include <vector>

/// What a filter file says, once compiled. docs/writing-filters.md defines the language.
namespace pxw::glsl {

/// Each node has a block of words: the header below, then the filter's variables.
namespace header {
constexpr uint32_t output_size = 0;   ///< Width and height. Set-up stores output_size() here.
constexpr uint32_t output_format = 2; ///< Set-up stores output_format() here; 0 keeps the input's.
constexpr uint32_t gpuimage = 3;      ///< 1 under --compat gpuimage.
constexpr uint32_t max_inputs = 16;
constexpr uint32_t input_size(uint32_t input) { return 4 + 2 * input; }
constexpr uint32_t words = input_size(max_inputs);
} // namespace header

/// A uniform, or a global that setup() writes. Its words are packed, matrices by columns.
struct Variable {
    std::string name;
    ir::Type scalar = ir::Type::F32; ///< A Bool is stored as the U32 0 or 1.
    uint32_t rows = 1;               ///< A vector's components.
    uint32_t columns = 1;
    uint32_t array_length = 0; ///< 0 if it is no array.
    uint32_t place = 0;

    [[nodiscard]] uint32_t components() const { return rows * columns; }
    [[nodiscard]] uint32_t elements() const { return array_length == 0 ? 1 : array_length; }
    [[nodiscard]] uint32_t words() const { return components() * elements(); }
};

struct Interval {
    double low = -std::numeric_limits<double>::infinity();
    double high = std::numeric_limits<double>::infinity();
};

struct Parameter {
    Variable variable; ///< Its name has lost any trailing underscore.
    std::string description;
    std::vector<double> defaults; ///< Matrices by rows. Empty for an unset value or an empty list.
    std::optional<Interval> range;
    Interval limits;
    std::vector<std::string> choices;     ///< Of an enum.
    std::optional<uint32_t> count_place;  ///< A list has this: where its NAME_count lives.
    std::optional<uint32_t> is_set_place; ///< An optional value has this: its NAME_is_set.
    bool structural = false;
};

enum class AlphaNeed : uint8_t { Straight, Premultiplied, Any };

struct Input {
    std::string name;
    std::string description;
    bool is_table = false; ///< Data, not colour: never converted.
};

struct FilterProgram {
    std::string description;
    bool internal = false; ///< A part for other filters, which is not listed.
    AlphaNeed alpha = AlphaNeed::Straight;
    std::vector<Parameter> parameters;
    /// The globals of a numeric type that set-up fills, which `graph` can pass on by name.
    std::vector<Variable> tables;
    uint32_t block_words = header::words;

    /// Runs setup(), output_size() and output_format(); its Block memories are writable.
    ir::Function setup;
    std::vector<std::string> requirements; ///< The messages of its Require instructions.
    bool sets_size = false;

    /// Emits every output once. An argument of apply() is read by Own; a sampler by Fetch and
    /// Sample. Its Block memories are read-only. Empty if the file has no apply().
    ir::Function apply;
    std::vector<Input> apply_inputs; ///< The arguments of apply(), then the samplers.
    uint32_t output_count = 1;

    std::string graph;               ///< A composite's graph text; otherwise empty.
    std::vector<Input> graph_inputs; ///< A composite's inputs.

    [[nodiscard]] const std::vector<Input>& inputs() const {
        return graph.empty() ? apply_inputs : graph_inputs;
    }
};

} // namespace pxw::glsl
