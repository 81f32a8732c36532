find_package(PkgConfig REQUIRED)
pkg_check_modules(pixweld_codecs REQUIRED IMPORTED_TARGET
    libpng zlib libjpeg libwebp libwebpmux libwebpdemux libtiff-4>=4.5 lcms2 libexif)

file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(pixweld_media SHARED ${sources})
target_compile_definitions(pixweld_media PRIVATE PXW_BUILDING_MEDIA)
target_link_libraries(pixweld_media PUBLIC pixweld PRIVATE PkgConfig::pixweld_codecs fmt::fmt)
pixweld_warnings(pixweld_media)
pixweld_shared_library(pixweld_media)

set(ffmpeg_module ${CMAKE_SHARED_MODULE_PREFIX}pixweld_ffmpeg${CMAKE_SHARED_MODULE_SUFFIX})
target_compile_definitions(pixweld_media PRIVATE
    PXW_MEDIA_VERSION="${PROJECT_VERSION}" PXW_FFMPEG_MODULE="${ffmpeg_module}")
target_link_libraries(pixweld_media PRIVATE ${CMAKE_DL_LIBS})

option(PIXWELD_FFMPEG "Build the module for video files, streams and cameras, if FFmpeg is found" ON)
if(PIXWELD_FFMPEG)
    pkg_check_modules(pixweld_libav IMPORTED_TARGET
        libavformat>=59.27 libavcodec libavdevice libavutil libswscale libswresample)
    if(pixweld_libav_FOUND)
        add_subdirectory(ffmpeg)
    else()
        message(WARNING "FFmpeg 5.1 or later was not found, so video is limited to raw frames and Y4M.")
    endif()
endif()
