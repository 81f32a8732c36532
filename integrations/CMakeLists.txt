# Each is built only if it is asked for, so that what a machine has installed changes no build.
option(PIXWELD_GSTREAMER "Build the GStreamer element" OFF)
option(PIXWELD_FREI0R "Build the frei0r plug-ins" OFF)
option(PIXWELD_ENGINE "Build the library for game engines" OFF)
if(NOT (PIXWELD_GSTREAMER OR PIXWELD_FREI0R OR PIXWELD_ENGINE))
    return()
endif()

add_library(pixweld_hosts_common STATIC EXCLUDE_FROM_ALL common/graph_source.cpp)
target_include_directories(pixweld_hosts_common PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(pixweld_hosts_common PUBLIC pixweld Threads::Threads)
pixweld_warnings(pixweld_hosts_common)

add_custom_target(pixweld_hosts)
include(GNUInstallDirs)

# Hosts search a folder of their own for plug-ins.
function(pixweld_host_module target name folder)
    add_library(${target} MODULE ${ARGN})
    set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
                          LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/${folder})
    target_link_libraries(${target} PRIVATE pixweld_hosts_common ${CMAKE_DL_LIBS})
    if(TARGET pixweld_media)
        target_link_libraries(${target} PRIVATE pixweld_media)
        target_compile_definitions(${target} PRIVATE PXW_HAS_MEDIA)
    endif()
    if(LINUX)
        # Hosts unload plug-ins, and pixweld's threads and drivers outlive that.
        target_link_options(${target} PRIVATE LINKER:-z,nodelete)
    endif()
    pixweld_keep_unwinder(${target})
    pixweld_warnings(${target})
    add_dependencies(pixweld_hosts ${target})
    install(TARGETS ${target} DESTINATION ${CMAKE_INSTALL_LIBDIR}/${folder})
    # A full path, so that a copy in the host's folder finds the libraries.
    set_target_properties(${target} PROPERTIES BUILD_RPATH_USE_ORIGIN OFF)
    pixweld_run_path(${target} ${CMAKE_INSTALL_LIBDIR}/${folder} ${PROJECT_BINARY_DIR}/lib
                     ${pixweld_origin}/..)
endfunction()

if(PIXWELD_GSTREAMER)
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(pixweld_gst REQUIRED IMPORTED_TARGET gstreamer-video-1.0>=1.20)
    file(GLOB sources CONFIGURE_DEPENDS gstreamer/*.cpp gstreamer/*.h)
    pixweld_host_module(pixweld_gstreamer libgstpixweld gstreamer-1.0 ${sources})
    target_link_libraries(pixweld_gstreamer PRIVATE PkgConfig::pixweld_gst)
    target_compile_definitions(pixweld_gstreamer PRIVATE PIXWELD_VERSION="${PROJECT_VERSION}")
endif()

if(PIXWELD_FREI0R)
    find_path(FREI0R_INCLUDE_DIR frei0r.h REQUIRED)
    file(GLOB sources CONFIGURE_DEPENDS frei0r/*.cpp frei0r/*.h)
    pixweld_host_module(pixweld_frei0r pixweld frei0r-1 ${sources})
    pixweld_host_module(pixweld_frei0r_mixer pixweld_mixer frei0r-1 ${sources})
    target_compile_definitions(pixweld_frei0r_mixer PRIVATE PXW_MIXER)
    foreach(target pixweld_frei0r pixweld_frei0r_mixer)
        target_include_directories(${target} SYSTEM PRIVATE ${FREI0R_INCLUDE_DIR})
        set_target_properties(${target} PROPERTIES WINDOWS_EXPORT_ALL_SYMBOLS ON)
    endforeach()
endif()

if(PIXWELD_ENGINE)
    add_subdirectory(engine)
endif()
