# The media library loads this when a video first needs it.
file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(pixweld_ffmpeg MODULE ${sources})
target_compile_definitions(pixweld_ffmpeg PRIVATE PXW_MEDIA_VERSION="${PROJECT_VERSION}")
target_link_libraries(pixweld_ffmpeg PRIVATE pixweld PkgConfig::pixweld_libav fmt::fmt Threads::Threads)
pixweld_warnings(pixweld_ffmpeg)
if(LINUX)
    target_link_options(pixweld_ffmpeg PRIVATE
        LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map LINKER:--no-undefined)
endif()
add_dependencies(pixweld_media pixweld_ffmpeg)
