#pragma once

#include "ir/ir.h"

#include <limits>
#include <memory>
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
constexpr uint32_t input_format = 4;
constexpr uint32_t input_transfer = 5;
constexpr uint32_t output_transfer = 6; ///< Set-up stores this and the next two likewise.
constexpr uint32_t work_size = 7;
constexpr uint32_t delay = 9;
constexpr uint32_t frame = 10; ///< Only a name: the planner answers a load of it.
constexpr uint32_t input_alpha = 11;
constexpr uint32_t input_bounded = 12;
constexpr uint32_t input_primaries = 13;
constexpr uint32_t input_fields = 14;
constexpr uint32_t input_peak = 15;
constexpr uint32_t time = 16;
constexpr uint32_t frame_number = 17;
constexpr uint32_t output_primaries = 18; ///< Set-up stores this and the next three too.
constexpr uint32_t output_fields = 19;    ///< All ones keeps the input's.
constexpr uint32_t output_is_turned = 20;
constexpr uint32_t output_scale = 21; ///< Four words.
constexpr uint32_t max_inputs = 16;
constexpr uint32_t input_size(uint32_t input) { return 25 + 2 * input; }
constexpr uint32_t words = input_size(max_inputs);
} // namespace header

/// What a pxw_field_order becomes when a quarter turn makes columns of the rows.
namespace fields {
constexpr uint32_t left_first = 3;
constexpr uint32_t right_first = 4;
} // namespace fields

/// Or'ed into a filter's input and output formats, to say that the numbers are counts.
constexpr uint32_t counts_mark = 0x1000000;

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

    bool operator==(const Interval&) const = default;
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
    bool is_set_is_structural = false; ///< Setting and unsetting it may compile.
    std::string control;               ///< As in pxw_param_info.
};

enum class AlphaNeed : uint8_t { Straight, Premultiplied, Any };

struct Input {
    std::string name;
    std::string description;
    bool is_table = false; ///< Data, not colour: never converted.
    bool is_optional = false;
    std::optional<double> taps = {}; ///< How often each of its pixels is read, if the file says.
};

/// Numbers that a filter finds. docs/writing-filters.md says how they lie in a picture.
struct Result {
    enum class Kind : uint8_t { Single, Array, List, Optional };

    std::string name;
    std::string description;
    std::string type; ///< As it was written.
    Kind kind = Kind::Single;
    uint32_t components = 1;
    uint32_t length = 1; ///< Unless it is counted.

    /// The first pixel holds how many elements follow it.
    [[nodiscard]] bool is_counted() const { return kind == Kind::List || kind == Kind::Optional; }
};

/// How apply() or scatter() writes its outputs.
enum class Writes : uint8_t { OwnPixel, Anywhere, Counts };

struct Resource;
struct ComputeInterface;

struct FilterProgram {
    std::string description;
    bool internal = false; ///< A part for other filters, which is not listed.
    std::string gpuimage_class;
    AlphaNeed alpha = AlphaNeed::Straight;
    bool is_channelwise = false;
    bool moves_pixels = false;
    bool makes_data = false;
    std::vector<Result> results; ///< Of its last outputs.
    std::vector<Parameter> parameters;
    /// The globals of a numeric type that set-up fills, which `graph` can pass on by name.
    std::vector<Variable> tables;
    uint32_t block_words = header::words;

    /// Runs setup(), output_size() and the like; its Block memories are writable.
    ir::Function setup;
    std::vector<std::string> requirements; ///< The messages of its Require instructions.
    bool sets_size = false;
    bool reads_time = false; ///< Or the frame's number, in set-up or for a pixel.

    /// Emits every output once. An argument of apply() is read by Own; a sampler by Fetch and
    /// Sample. Its Block memories are read-only. Empty if the file has no apply().
    ir::Function apply;
    std::vector<Input> apply_inputs; ///< The arguments of apply(), then the samplers.
    uint32_t output_count = 1;
    Writes writes = Writes::OwnPixel; ///< For scatter(), the code has Puts or Counts and no Emit.
    bool fills = false;               ///< scatter() needs no cleared outputs.
    /// The images that follow the inputs: each is that input, or else the first output, of an
    /// earlier frame.
    std::vector<std::optional<uint32_t>> past;
    bool counts_frames = false; ///< It has a past, or reads pxw_frame.

    /// Of a compute shader or a kernel, which has no set-up and reaches its outputs as memory.
    std::shared_ptr<const ComputeInterface> compute;

    std::string graph;               ///< A composite's graph text; otherwise empty.
    std::vector<Input> graph_inputs; ///< A composite's inputs.

    [[nodiscard]] const std::vector<Input>& inputs() const {
        return graph.empty() ? apply_inputs : graph_inputs;
    }
};

} // namespace pxw::glsl
