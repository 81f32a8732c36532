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
set_source_files_properties(core/status.cpp PROPERTIES
    COMPILE_DEFINITIONS PIXWELD_VERSION="${PROJECT_VERSION}")

pixweld_part(ir ir pixweld_core)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
pixweld_part(glsl glsl pixweld_ir glslang::glslang glslang::glslang-default-resource-limits)
pixweld_part(dialects dialects pixweld_glsl nlohmann_json::nlohmann_json)
pixweld_part(compute backends/compute pixweld_ir)
pixweld_part(vulkan backends/vulkan pixweld_compute pixweld_glsl glslang::SPIRV)
find_path(VULKAN_INCLUDE_DIR vulkan/vulkan_core.h HINTS $ENV{VULKAN_SDK}/include REQUIRED)
find_path(VOLK_INCLUDE_DIR volk.h HINTS ${VULKAN_INCLUDE_DIR} PATH_SUFFIXES volk REQUIRED)
target_include_directories(pixweld_vulkan SYSTEM PUBLIC ${VULKAN_INCLUDE_DIR} ${VOLK_INCLUDE_DIR})
pixweld_part(cuda backends/cuda pixweld_compute)

pixweld_part(opencl backends/opencl pixweld_compute)
find_path(OPENCL_INCLUDE_DIR CL/cl.h REQUIRED)
target_include_directories(pixweld_opencl SYSTEM PUBLIC ${OPENCL_INCLUDE_DIR})

pixweld_part(gl backends/gl pixweld_ir)
find_path(EGL_INCLUDE_DIR EGL/egl.h REQUIRED)
find_path(GLES_INCLUDE_DIR GLES3/gl32.h REQUIRED)
target_include_directories(pixweld_gl SYSTEM PUBLIC ${EGL_INCLUDE_DIR} ${GLES_INCLUDE_DIR})
pixweld_part(android backends/android pixweld_gl)
pixweld_part(gles backends/gles pixweld_compute pixweld_gl)

pixweld_part(gles30 backends/gles30 pixweld_compute pixweld_gl pixweld_reference pixweld_cpu)

pixweld_part(host backends/host pixweld_ir)
pixweld_part(cpu backends/cpu pixweld_host)
pixweld_part(reference backends/reference pixweld_host)

file(GLOB filter_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/filters/*/*.glsl)
file(GLOB compiler_files CONFIGURE_DEPENDS glsl/* ir/*)
add_custom_command(OUTPUT embedded_filters.cpp
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/filters -DOUTPUT=embedded_filters.cpp
            "-DTOOLS=${glslang_VERSION} ${CMAKE_SYSTEM_NAME} ${CMAKE_SYSTEM_PROCESSOR}"
            -P ${PROJECT_SOURCE_DIR}/cmake/EmbedFilters.cmake
    DEPENDS ${filter_files} ${compiler_files} ${PROJECT_SOURCE_DIR}/cmake/EmbedFilters.cmake VERBATIM)
pixweld_part(tables tables pixweld_ir)
pixweld_part(graph graph pixweld_dialects pixweld_tables nlohmann_json::nlohmann_json)
target_sources(pixweld_graph PRIVATE embedded_filters.cpp)
set_source_files_properties(embedded_filters.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
pixweld_part(plan plan pixweld_graph)
pixweld_part(run run pixweld_plan pixweld_vulkan pixweld_cuda pixweld_opencl pixweld_gles
             pixweld_gles30 pixweld_android pixweld_cpu pixweld_reference)
if(WIN32)
    pixweld_part(d3d11 backends/d3d11 pixweld_vulkan pixweld_cuda)
    target_link_libraries(pixweld_run PUBLIC pixweld_d3d11)
endif()

file(GLOB api_sources CONFIGURE_DEPENDS api/*.cpp api/*.h)
add_library(pixweld SHARED ${api_sources})
add_library(pixweld::pixweld ALIAS pixweld)
target_link_libraries(pixweld PRIVATE pixweld_run)
target_include_directories(pixweld PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
pixweld_warnings(pixweld)
pixweld_shared_library(pixweld)
if(LINUX)
    # The process may be left with the signal handler of backends/opencl/host_signals.h.
    target_link_options(pixweld PRIVATE LINKER:-z,nodelete)
endif()
target_include_directories(pixweld_run SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
