find_package(PkgConfig REQUIRED)
pkg_check_modules(pixweld_codecs REQUIRED IMPORTED_TARGET
    libpng zlib libjpeg libwebp libwebpmux libwebpdemux libtiff-4>=4.5 lcms2 libexif)

file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(pixweld_media SHARED ${sources})
target_compile_definitions(pixweld_media PRIVATE PXW_BUILDING_MEDIA)
target_link_libraries(pixweld_media PUBLIC pixweld PRIVATE PkgConfig::pixweld_codecs fmt::fmt)
pixweld_warnings(pixweld_media)
pixweld_shared_library(pixweld_media)
