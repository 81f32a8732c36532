#include "glsl/types.h"

#include "glsl/size_limits.h"

namespace pxw::glsl {
namespace {

uint32_t capped(uint64_t words) {
    return static_cast<uint32_t>(std::min<uint64_t>(words, limit::variable_words + 1));
}

uint32_t element_count(const glslang::TType& type) {
    uint32_t count = 1;
    for (int i = 0; type.isArray() && i < type.getArraySizes()->getNumDims(); ++i) {
        count = capped(uint64_t{count} * type.getArraySizes()->getDimSize(i));
    }
    return count;
}

void append_word_types(const glslang::TType& type, std::vector<ir::Type>& types) {
    if (const auto scalar = scalar_type(type)) {
        types.insert(types.end(), word_count(type), *scalar);
        return;
    }
    for (uint32_t i = 0; type.isStruct() && i < element_count(type); ++i) {
        for (const glslang::TTypeLoc& member : *type.getStruct()) {
            append_word_types(*member.type, types);
        }
    }
}

} // namespace

std::optional<ir::Type> scalar_type(const glslang::TType& type) {
    switch (type.getBasicType()) {
    case glslang::EbtFloat: return ir::Type::F32;
    case glslang::EbtSampler:
    case glslang::EbtInt: return ir::Type::I32;
    case glslang::EbtUint: return ir::Type::U32;
    case glslang::EbtBool: return ir::Type::Bool;
    default: return std::nullopt;
    }
}

uint32_t word_count(const glslang::TType& type) {
    uint64_t words = 0;
    if (type.isStruct()) {
        for (const glslang::TTypeLoc& member : *type.getStruct()) {
            words += words > limit::variable_words ? 0 : word_count(*member.type);
        }
    } else if (type.getBasicType() != glslang::EbtVoid) {
        words = row_count(type) * column_count(type);
    }
    return capped(words * element_count(type));
}

std::vector<ir::Type> word_types(const glslang::TType& type) {
    std::vector<ir::Type> types;
    append_word_types(type, types);
    return types;
}

uint32_t row_count(const glslang::TType& type) {
    return type.isMatrix() ? type.getMatrixRows() : std::max(type.getVectorSize(), 1);
}

uint32_t column_count(const glslang::TType& type) {
    return type.isMatrix() ? type.getMatrixCols() : 1;
}

bool is_vector_of(const glslang::TType& type, glslang::TBasicType scalar, uint32_t size) {
    return type.getBasicType() == scalar && !type.isArray() && !type.isMatrix() &&
           row_count(type) == size;
}

double number_in(const glslang::TConstUnion& constant) {
    switch (constant.getType()) {
    case glslang::EbtInt: return constant.getIConst();
    case glslang::EbtUint: return constant.getUConst();
    case glslang::EbtBool: return constant.getBConst() ? 1 : 0;
    default: return constant.getDConst();
    }
}

} // namespace pxw::glsl
