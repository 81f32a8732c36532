find_package(GTest REQUIRED)

# One program for each folder of tests.
function(pixweld_test folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.c)
    if(NOT sources)
        return()
    endif()
    add_executable(${folder}_test ${sources})
    target_include_directories(${folder}_test PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(${folder}_test PRIVATE GTest::gmock GTest::gtest_main ${ARGN})
    if(NOT MSVC)
        target_compile_options(${folder}_test PRIVATE -O0)
    endif()
    add_test(NAME ${folder} COMMAND ${${folder}_launcher} $<TARGET_FILE:${folder}_test> --gtest_brief=1)
    set_tests_properties(${folder} PROPERTIES TIMEOUT 900 ENVIRONMENT "${test_environment}")
endfunction()

pixweld_test(ir pixweld_ir)
pixweld_test(glsl pixweld_glsl)
target_compile_definitions(glsl_test PRIVATE FILTERS_DIR="${PROJECT_SOURCE_DIR}/filters")
pixweld_test(compute pixweld_compute)
pixweld_test(vulkan pixweld_vulkan)
include(cuda/tests.cmake)
pixweld_test(backends pixweld_vulkan pixweld_cuda pixweld_opencl pixweld_gles pixweld_gles30
             pixweld_cpu pixweld_reference)
find_package(nlohmann_json REQUIRED)
pixweld_test(api pixweld nlohmann_json::nlohmann_json)

# GLX needs a display.
find_program(XVFB_RUN xvfb-run)
if(XVFB_RUN)
    set(gles_launcher ${XVFB_RUN} --auto-servernum)
endif()
pixweld_test(gles pixweld_gles pixweld)
target_sources(gles_test PRIVATE api/support.cpp)
add_test(NAME gles_least_limits COMMAND backends_test --gtest_brief=1 --gtest_filter=*/gles)
set_tests_properties(gles_least_limits PROPERTIES ENVIRONMENT PIXWELD_GL_LIMITS=least)

# A locale with a decimal comma, made here so that the system need not have one.
find_program(LOCALEDEF localedef)
if(LOCALEDEF AND EXISTS /usr/share/i18n/locales/de_DE)
    set(locale ${CMAKE_CURRENT_BINARY_DIR}/de_DE.UTF-8)
    add_custom_command(OUTPUT ${locale}/LC_NUMERIC COMMAND ${LOCALEDEF} -i de_DE -f UTF-8 ${locale})
    target_sources(api_test PRIVATE ${locale}/LC_NUMERIC)
    set_property(TEST api APPEND PROPERTY ENVIRONMENT LOCPATH=${CMAKE_CURRENT_BINARY_DIR})
endif()

include(gles30/tests.cmake)

if(PIXWELD_APPS)
    find_package(Python3 REQUIRED)
    function(pixweld_python_test name)
        add_test(NAME ${name} COMMAND Python3::Interpreter ${ARGN}
                 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
        set_property(TEST ${name} PROPERTY ENVIRONMENT ${test_environment}
                     PIXWELD_BIN=$<TARGET_FILE:pixweld_cli> PIXWELD_LIB=$<TARGET_FILE:pixweld>)
    endfunction()
    pixweld_python_test(filters -m pytest -q -rfs --tb=short -p no:cacheprovider tests/filters)
    pixweld_python_test(cli -m pytest -q -rfs --tb=short -p no:cacheprovider tests/cli)
    pixweld_python_test(filter_reference scripts/filter_reference.py --check $<TARGET_FILE:pixweld_cli>)
endif()

add_test(NAME exports COMMAND ${CMAKE_COMMAND} -DLIBRARY=$<TARGET_FILE:pixweld> -DNM=${CMAKE_NM}
         -DHEADERS=${PROJECT_SOURCE_DIR}/include/pixweld -P ${CMAKE_CURRENT_SOURCE_DIR}/exports.cmake)
