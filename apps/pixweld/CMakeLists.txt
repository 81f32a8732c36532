find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
add_executable(pixweld_cli ${sources})
set_target_properties(pixweld_cli PROPERTIES OUTPUT_NAME pixweld)
target_link_libraries(pixweld_cli PRIVATE
    pixweld pixweld_media CLI11::CLI11 nlohmann_json::nlohmann_json fmt::fmt Threads::Threads
    ${CMAKE_DL_LIBS})
target_include_directories(pixweld_cli SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
pixweld_warnings(pixweld_cli)
if(MSVC)
    target_sources(pixweld_cli PRIVATE pixweld.manifest)
    target_link_options(pixweld_cli PRIVATE setargv.obj) # No shell there expands *.png.
elseif(WIN32)
    enable_language(RC)
    target_sources(pixweld_cli PRIVATE manifest.rc utf8_paths_on_mingw.c)
    target_link_options(pixweld_cli PRIVATE LINKER:--wrap=mbrtowc)
endif()

if(WIN32) # It needs the part of <windows.h> that the others leave out.
    set_source_files_properties(typesetter_gdi.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()

# These are slow to optimise, and run once.
if(NOT MSVC)
    set_source_files_properties(arguments.cpp video_arguments.cpp json_output.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()
