#pragma once

#include "glsl/filter_program.h"
#include "glsl/source_file.h"
#include "glsl/types.h"

/// What every kind of shader does with its uniforms.
namespace pxw::glsl {

/// The words of the block that hold one variable.
struct Slot {
    uint32_t place = 0;
    uint32_t words = 0;
};

/// Gives the place of so many more words of the block.
uint32_t allocate_words(FilterProgram& program, uint32_t words, Location where);

/// Whether a parameter can have this type.
bool is_numeric(const glslang::TType& type);
bool is_sampler2d(const glslang::TType& type);
Variable variable_of(std::string name, const glslang::TType& type, Slot slot);
/// Of a uniform's initialiser, or zeros. Matrices by rows.
std::vector<double> initial_values(const Symbol& uniform);

} // namespace pxw::glsl
