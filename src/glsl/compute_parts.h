#pragma once

#include "glsl/compute_interface.h"
#include "glsl/uniforms.h"

#include <span>

/// What compute shaders and kernels in C share.
namespace pxw::glsl {

/// Of a resource, by the code.
struct ResourceUse {
    bool is_read = false;
    bool is_written = false;
    bool is_write_only = false; ///< So declared, which leaves it no first contents.
    std::string description;
    Location where;
};

/// GLSL ES, blocks and C have no initialisers, so here 'Default:' serves for any parameter.
Parameter plain_parameter(const Variable& variable, std::vector<double> defaults,
                          const DocComment& comment);

/// Gives the place of a whole-number parameter for which 0 leaves a choice open. One that the
/// author declared under that name serves too.
uint32_t add_choice(FilterProgram& program, const std::string& name, std::string description,
                    uint32_t usual, Location where);

/// Makes inputs and outputs of the resources, with the parameters for their sizes and the grid.
void connect_resources(ComputeInterface& compute, std::span<const ResourceUse> uses,
                       FilterProgram& program, Location file);

/// Takes the tag `Format: NAME.` out of a description, and gives 0 if there is none.
pxw_format take_format_tag(std::string& description, Location where);

/// Sets Resource::is_at_own_place and fills_within where the code proves them.
void study_accesses(ComputeInterface& compute, const ir::Function& code);

} // namespace pxw::glsl
