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
    add_test(NAME ${folder} COMMAND ${folder}_test --gtest_brief=1)
    set_tests_properties(${folder} PROPERTIES
        TIMEOUT 900 ENVIRONMENT PIXWELD_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache)
endfunction()

pixweld_test(ir pixweld_ir)
pixweld_test(glsl pixweld_glsl)
pixweld_test(compute pixweld_compute)
pixweld_test(vulkan pixweld_vulkan)
pixweld_test(backends pixweld_vulkan pixweld_cpu pixweld_reference)
