#include "backends/vulkan/spirv.h"

#include "core/error.h"
#include "glsl/glslang_process.h"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <glslang/build_info.h>

namespace pxw::backend::vulkan {

std::vector<uint32_t> compile_to_spirv(const std::string& source) {
    glsl::start_glslang();
    glslang::TShader shader(EShLangCompute);
    const char* const text = source.c_str();
    shader.setStrings(&text, 1);
    shader.setEnvInput(glslang::EShSourceGlsl, EShLangCompute, glslang::EShClientVulkan, 100);
    shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_1);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_3);
    // Saturate must send NaN to 0. NClamp promises that, and is still free on a GPU.
    shader.setNanMinMaxClamp(true);

    const auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);
    glslang::TProgram program;
    program.addShader(&shader);
    if (!shader.parse(GetDefaultResources(), 450, false, rules) || !program.link(rules)) {
        fail(PXW_ERROR_INTERNAL, "internal error: glslang refused a generated kernel: {}{}",
             shader.getInfoLog(), program.getInfoLog());
    }
    std::vector<uint32_t> spirv;
    glslang::GlslangToSpv(*program.getIntermediate(EShLangCompute), spirv);
    return spirv;
}

std::string spirv_compiler() {
    return fmt::format("glslang {}.{}.{}{}, SPIR-V 1.3, NClamp", GLSLANG_VERSION_MAJOR,
                       GLSLANG_VERSION_MINOR, GLSLANG_VERSION_PATCH, GLSLANG_VERSION_FLAVOR);
}

} // namespace pxw::backend::vulkan
