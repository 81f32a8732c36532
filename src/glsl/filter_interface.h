#pragma once

#include "glsl/survey.h"
#include "glsl/uniforms.h"

namespace pxw::glsl {

/// setup(), output_size() or the like.
struct SetupRoutine {
    const Routine* routine = nullptr;
    uint32_t place = 0; ///< Of its result, in the header.
    int32_t least = 0;  ///< What each of its numbers is raised to.
};

/// How a filter's declarations map onto its node.
struct FilterInterface {
    const Routine* apply = nullptr;  ///< Or scatter(). Null if the file has neither.
    std::vector<SetupRoutine> setup; ///< In the order in which they run.
    std::map<SymbolId, Slot> uniforms;
    std::vector<std::pair<const Symbol*, Slot>> setup_globals;
    std::map<SymbolId, uint32_t> samplers; ///< To the input's index.
};

/// Checks the declarations, and fills in all of the program but its code.
FilterInterface read_interface(Survey& survey, FilterProgram& program);

} // namespace pxw::glsl
