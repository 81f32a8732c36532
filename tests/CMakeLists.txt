find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)

# One program for each folder of tests.
function(pixweld_test_program folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.c)
    add_executable(${folder}_test ${sources})
    target_include_directories(${folder}_test PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(${folder}_test PRIVATE GTest::gmock GTest::gtest_main ${ARGN})
    if(NOT MSVC)
        target_compile_options(${folder}_test PRIVATE -O0)
    endif()
endfunction()

# One run of such a program, which by default is that of its own name.
function(pixweld_test_run name)
    cmake_parse_arguments(PARSE_ARGV 1 run "" "OF;ONLY;ON" "WITH;UNDER")
    if(NOT run_OF)
        set(run_OF ${name})
    endif()
    if(run_ON)
        list(APPEND run_WITH "PIXWELD_TEST_BACKENDS=${run_ON}")
    endif()
    add_test(NAME ${name} COMMAND ${run_UNDER} $<TARGET_FILE:${run_OF}_test> --gtest_brief=1
             --gtest_filter=$<IF:$<BOOL:${run_ONLY}>,${run_ONLY},*>)
    set_tests_properties(${name} PROPERTIES TIMEOUT 1200 ENVIRONMENT "${test_environment};${run_WITH}")
endfunction()

add_library(api_support OBJECT support/api.cpp)
target_include_directories(api_support PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(api_support PUBLIC pixweld GTest::gmock)
target_compile_options(api_support PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)

if(TARGET pixweld_engine)
    add_subdirectory(hosts)
endif()

if(CMAKE_CROSSCOMPILING OR NOT LINUX)
    include(platforms/core.cmake)
    return()
endif()

# The longest come first, so that the cores end together.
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
    pixweld_python_test(docs -m pytest -q -rfs --tb=short -p no:cacheprovider tests/docs)
    if(TARGET pixweld_view)
        pixweld_python_test(viewer -m pytest -q -rfs --tb=short -p no:cacheprovider tests/viewer)
        pixweld_test_program(viewer viewer_engine pixweld_gles)
        target_sources(viewer_test PRIVATE gles/host_context.cpp)
        set_target_properties(viewer_test PROPERTIES UNITY_BUILD OFF) # Two kinds of OpenGL header.
        pixweld_test_run(viewer_with_no_display OF viewer)
    else()
        add_test(NAME viewer COMMAND ${CMAKE_COMMAND} -E echo "skipped: pixweld-view was not built")
        set_tests_properties(viewer PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
    endif()
    if(PIXWELD_PYTHON)
        pixweld_python_test(python -m pytest -q -rfs --tb=short -p no:cacheprovider tests/python)
        set_property(TEST python APPEND PROPERTY ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
    endif()
    pixweld_python_test(released -m pytest -q -rfs --tb=short -p no:cacheprovider tests/released)
    set_property(TEST released APPEND PROPERTY ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
    pixweld_python_test(folders scripts/check_folders.py)
    pixweld_python_test(filter_reference scripts/filter_reference.py --check $<TARGET_FILE:pixweld_cli>)
endif()

# Mesa reads its version once in a process, so gles30 has runs of its own.
set(es_3_0 MESA_GLES_VERSION_OVERRIDE=3.0)
# PoCL is slow to compile. `make test-backends` runs the rest.
set(fewer_graphs PIXWELD_TEST_GRAPHS=25)

pixweld_test_program(api api_support nlohmann_json::nlohmann_json)
pixweld_test_run(random_graphs OF api ONLY Random* ON "vulkan cpu")
pixweld_test_run(random_graphs_on_more OF api ONLY Random* ON "opencl gles" WITH ${fewer_graphs})
pixweld_test_run(api ONLY -Random* ON "vulkan cpu reference" WITH LOCPATH=${CMAKE_CURRENT_BINARY_DIR})
# There frames go through buffers on the device, as on a GPU with its own memory.
pixweld_test_run(api_on_least_gles OF api ONLY *Frames*/gles ON gles WITH PIXWELD_GL_LIMITS=least)
pixweld_test_run(api_on_gles30 OF api ONLY */gles30:Random* ON gles30 WITH ${es_3_0} ${fewer_graphs})

# A locale with a decimal comma, made here so that the system need not have one.
find_program(LOCALEDEF localedef)
if(LOCALEDEF AND EXISTS /usr/share/i18n/locales/de_DE)
    set(locale ${CMAKE_CURRENT_BINARY_DIR}/de_DE.UTF-8)
    add_custom_command(OUTPUT ${locale}/LC_NUMERIC COMMAND ${LOCALEDEF} -i de_DE -f UTF-8 ${locale})
    target_sources(api_test PRIVATE ${locale}/LC_NUMERIC)
endif()

pixweld_test_program(backends pixweld_vulkan pixweld_cuda pixweld_opencl pixweld_gles pixweld_gles30
                     pixweld_cpu pixweld_reference)
pixweld_test_run(backends ON "vulkan gles")
pixweld_test_run(backends_on_gles30 OF backends ONLY */gles30 ON gles30 WITH ${es_3_0})
pixweld_test_run(backends_on_least_gles OF backends ONLY */gles ON gles WITH PIXWELD_GL_LIMITS=least)

include(cuda/mock.cmake)
pixweld_test_program(cuda mock_cuda api_support pixweld_cuda)
pixweld_use_mock_cuda(cuda_test)

if(PIXWELD_APPS)
    find_package(JPEG REQUIRED)
    add_library(mock_nvjpeg SHARED nvjpeg/mock/nvjpeg.cpp)
    set_target_properties(mock_nvjpeg PROPERTIES CXX_VISIBILITY_PRESET default
                          LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/mock)
    target_include_directories(mock_nvjpeg PRIVATE ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_SOURCE_DIR})
    target_compile_options(mock_nvjpeg PRIVATE -O0)
    target_link_libraries(mock_nvjpeg PUBLIC mock_cuda JPEG::JPEG)
    pixweld_test_program(nvjpeg mock_nvjpeg api_support pixweld_media)
    pixweld_use_mock_cuda(nvjpeg_test)
    target_include_directories(nvjpeg_test PRIVATE ${PROJECT_SOURCE_DIR}/src)
    target_compile_definitions(nvjpeg_test PRIVATE MOCK_NVJPEG="$<TARGET_FILE:mock_nvjpeg>")
    pixweld_test_run(nvjpeg)
endif()

# It loads the mock itself, where there is no real driver.
pixweld_test_program(external api_support pixweld_opencl pixweld_cuda)
target_compile_definitions(external_test PRIVATE MOCK_LIBRARY="$<TARGET_FILE:mock_cuda>")
add_dependencies(external_test mock_cuda)
pixweld_test_run(external)

pixweld_test_program(native api_support pixweld_vulkan pixweld_opencl pixweld_cuda)
pixweld_test_run(native)

pixweld_test_program(faults api_support mock_cuda pixweld_media pixweld_cuda pixweld_opencl pixweld_gles)
target_sources(faults_test PRIVATE external/theirs.cpp external/cuda_host.cpp external/opencl_host.cpp
               external/vulkan_host.cpp gles/app.cpp gles/host_context.cpp)
pixweld_use_mock_cuda(faults_test)
target_include_directories(faults_test PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(faults_test SYSTEM PRIVATE ${VULKAN_INCLUDE_DIR} ${OPENCL_INCLUDE_DIR} ${GLES_INCLUDE_DIR})
target_compile_definitions(faults_test PRIVATE PLUGIN="$<TARGET_FILE:example_diffuse>"
                           MAKE_SAMPLES="'${Python3_EXECUTABLE}' '${CMAKE_CURRENT_SOURCE_DIR}/faults/make_samples.py'"
                           LIST_SYMBOLS="${CMAKE_NM} --numeric-sort --print-size '$<TARGET_FILE:pixweld>'")
add_dependencies(faults_test example_diffuse)
# `make test-faults` runs the rest.
pixweld_test_run(faults ONLY Cache.*:OnHost.*_edits:OnHost.*_saves_*:OnHost.*_destroyed_*:OnHost.*_through_*:OnHost.*_converts_*:OnHost.*_refuses_*
                 ON cpu)
pixweld_test_run(faults_of_drivers OF faults ONLY OnDevice.*_opens_*:OnDevice.*_stays_*:OnDevice.*_destroyed_*
                 ON "vulkan cuda opencl gles gles30")

file(GLOB soak_sources CONFIGURE_DEPENDS soak/*.cpp)
add_executable(pixweld_soak ${soak_sources})
set_target_properties(pixweld_soak PROPERTIES OUTPUT_NAME pixweld-soak)
target_link_libraries(pixweld_soak PRIVATE pixweld Threads::Threads)

pixweld_test_program(gles30 pixweld_gles30 pixweld_glsl api_support)
pixweld_test_run(gles30 WITH ${es_3_0})

add_library(mock_native_window SHARED gles/mock/native_window.cpp)
set_target_properties(mock_native_window PROPERTIES OUTPUT_NAME nativewindow CXX_VISIBILITY_PRESET default
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/mock_android)
pixweld_test_program(gles pixweld_gles pixweld_android api_support mock_native_window)
find_program(XVFB_RUN xvfb-run) # GLX needs a display.
if(XVFB_RUN)
    set(with_display ${XVFB_RUN} --auto-servernum)
endif()
pixweld_test_run(gles UNDER ${with_display})
pixweld_test_run(gl_frames_on_es_3_0 OF gles ONLY GlFrames*/es_gles30:GlFrames*/es_vulkan WITH ${es_3_0})

pixweld_test_program(glsl pixweld_glsl)
target_compile_definitions(glsl_test PRIVATE FILTERS_DIR="${PROJECT_SOURCE_DIR}/filters")
pixweld_test_program(vulkan pixweld_vulkan)
pixweld_test_program(compute pixweld_compute)
pixweld_test_program(ir pixweld_ir)
foreach(name cuda glsl vulkan compute ir)
    pixweld_test_run(${name})
endforeach()

pixweld_test_program(limits api_support)
pixweld_test_run(limits)
if(PIXWELD_APPS)
    add_subdirectory(fuzz)
endif()
