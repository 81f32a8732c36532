#include "glsl/uniforms.h"

#include "glsl/size_limits.h"

#include <charconv>
#include <utility>

namespace pxw::glsl {
namespace {

using namespace glslang;

/// The double with the fewest digits that gives the same float.
double shortest(double number) {
    const std::string digits = fmt::format("{}", static_cast<float>(number));
    std::from_chars(digits.data(), digits.data() + digits.size(), number);
    return number;
}

} // namespace

uint32_t allocate_words(FilterProgram& program, uint32_t words, Location where) {
    if (program.block_words + words > limit::block_words) {
        refuse_past_limit(where, limit::block_words, "numbers in uniforms");
    }
    return std::exchange(program.block_words, program.block_words + words);
}

bool is_numeric(const TType& type) {
    return !type.isStruct() && !type.isArrayOfArrays() && type.getBasicType() != EbtSampler;
}

bool is_sampler2d(const TType& type) {
    return type.getBasicType() == EbtSampler && !type.isArray() &&
           type.getSampler().getString() == "sampler2D";
}

Variable variable_of(std::string name, const TType& type, Slot slot) {
    return {.name = std::move(name),
            .scalar = scalar_type(type).value_or(ir::Type::Void),
            .rows = row_count(type),
            .columns = column_count(type),
            .array_length = type.isArray() ? static_cast<uint32_t>(type.getOuterArraySize()) : 0,
            .place = slot.place};
}

std::vector<double> initial_values(const Symbol& uniform) {
    const Variable shape = variable_of("", uniform.getType(), {});
    const TConstUnionArray& given = uniform.getConstArray();
    std::vector<double> values(shape.words(), 0);
    for (uint32_t i = 0; i < values.size() && static_cast<int>(i) < given.size(); ++i) {
        const uint32_t within = i % shape.components();
        const uint32_t by_rows = within % shape.rows * shape.columns + within / shape.rows;
        const double number = number_in(given[i]);
        values[i - within + by_rows] = shape.scalar == ir::Type::F32 ? shortest(number) : number;
    }
    return values;
}

} // namespace pxw::glsl
