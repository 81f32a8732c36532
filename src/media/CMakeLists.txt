find_package(PkgConfig REQUIRED)
pkg_check_modules(pixweld_codecs REQUIRED IMPORTED_TARGET
    libpng zlib libjpeg libwebp libwebpmux libwebpdemux libtiff-4>=4.5 lcms2 libexif)

file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(pixweld_media SHARED ${sources})
target_compile_definitions(pixweld_media PRIVATE PXW_BUILDING_MEDIA)
target_link_libraries(pixweld_media PUBLIC pixweld PRIVATE PkgConfig::pixweld_codecs fmt::fmt)
set_target_properties(pixweld_media PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
pixweld_warnings(pixweld_media)

# Hidden visibility alone would still export the standard library's templates.
if(LINUX)
    target_link_options(pixweld_media PRIVATE
        LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:--as-needed)
endif()
