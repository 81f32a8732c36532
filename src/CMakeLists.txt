# One static part for each folder, so that the link lines state which folder may use which.
function(pixweld_part name folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
    add_library(pixweld_${name} STATIC ${sources})
    set_target_properties(pixweld_${name} PROPERTIES LINKER_LANGUAGE CXX)
    target_link_libraries(pixweld_${name} PUBLIC ${ARGN})
    pixweld_warnings(pixweld_${name})
endfunction()

find_package(nlohmann_json REQUIRED)
find_package(glslang CONFIG REQUIRED)

pixweld_part(core core Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(pixweld_core PUBLIC ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(pixweld_core SYSTEM PUBLIC
    $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(pixweld_core PUBLIC PXW_BUILDING)

pixweld_part(ir ir pixweld_core)
pixweld_part(glsl glsl pixweld_ir glslang::glslang glslang::glslang-default-resource-limits)
pixweld_part(compute backends/compute pixweld_ir)
pixweld_part(vulkan backends/vulkan pixweld_compute pixweld_glsl glslang::SPIRV)
pixweld_part(host backends/host pixweld_ir)
pixweld_part(cpu backends/cpu pixweld_host)
pixweld_part(reference backends/reference pixweld_host)
