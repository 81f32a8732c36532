#pragma once

#include "glsl/compute_images.h"
#include "glsl/compute_parts.h"
#include "glsl/syntax_tree.h"

namespace pxw::glsl {

/// How a compute shader's globals map onto its node. The vectors go by resource.
struct ComputeDeclarations {
    std::map<SymbolId, Slot> uniforms; ///< A block of them is one slot.
    std::map<SymbolId, uint32_t> resources;
    std::vector<const Symbol*> shared;
    std::vector<ImageCoding> codings;
    std::vector<ResourceUse> uses; ///< As far as the qualifiers tell.
};

ComputeDeclarations read_declarations(const SyntaxTree& tree, ComputeInterface& compute,
                                      FilterProgram& program);

/// With the layout qualifiers that only Vulkan knows blanked out. Lines and columns stay.
std::string without_vulkan_qualifiers(std::string_view source);

} // namespace pxw::glsl
