find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(viewer_colors REQUIRED IMPORTED_TARGET GLOBAL lcms2)

# One static part for each folder, so that the link lines state which folder may use which.
function(pixweld_viewer_part folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
    add_library(viewer_${folder} STATIC ${sources})
    target_include_directories(viewer_${folder} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(viewer_${folder} PUBLIC ${ARGN})
    target_compile_options(viewer_${folder} PRIVATE -O1) # No pixel passes through this code.
    pixweld_warnings(viewer_${folder})
endfunction()

pixweld_viewer_part(document pixweld pixweld_media nlohmann_json::nlohmann_json fmt::fmt)
pixweld_viewer_part(engine viewer_document PkgConfig::viewer_gl PkgConfig::viewer_colors Threads::Threads)
target_compile_definitions(viewer_engine PUBLIC GL_GLEXT_PROTOTYPES GLFW_INCLUDE_NONE)
pixweld_viewer_part(ui viewer_engine PkgConfig::viewer_toolkit)
target_compile_definitions(viewer_ui PUBLIC IMGUI_DEFINE_MATH_OPERATORS)

add_executable(pixweld_view main.cpp arguments.cpp)
set_target_properties(pixweld_view PROPERTIES OUTPUT_NAME pixweld-view)
target_link_libraries(pixweld_view PRIVATE viewer_ui CLI11::CLI11)
target_compile_options(pixweld_view PRIVATE -O0)
pixweld_warnings(pixweld_view)
add_dependencies(pixweld_view pixweld_cli) # It exports.
