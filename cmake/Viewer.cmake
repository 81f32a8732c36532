# The viewer is built where its libraries are found, and nothing else links them.

if(NOT PIXWELD_VIEWER OR NOT LINUX OR CMAKE_CROSSCOMPILING OR SKBUILD)
    return()
endif()
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
    pkg_check_modules(viewer_gl QUIET IMPORTED_TARGET gl)
    # Dear ImGui changed how keys are read in 1.87.
    pkg_check_modules(viewer_toolkit QUIET IMPORTED_TARGET imgui=1.86 glfw3>=3.3 freetype2 fontconfig)
endif()
if(viewer_gl_FOUND AND viewer_toolkit_FOUND)
    add_subdirectory(apps/viewer)
else()
    message(NOTICE "pixweld-view is left out: it needs OpenGL, GLFW 3.3, Dear ImGui 1.86, FreeType and Fontconfig")
endif()
