pixweld_test(gles30 pixweld_gles30 pixweld_glsl pixweld)
target_sources(gles30_test PRIVATE api/support.cpp)

# Mesa reads its version once in a process, so the shared suites need runs of their own.
foreach(suite backends api)
    add_test(NAME gles30_${suite} COMMAND ${suite}_test --gtest_brief=1
             --gtest_filter=*/gles30:RandomGraph*)
endforeach()
set_tests_properties(gles30 gles30_backends gles30_api PROPERTIES TIMEOUT 900 ENVIRONMENT
    "${test_environment};PIXWELD_TEST_BACKENDS=gles30;MESA_GLES_VERSION_OVERRIDE=3.0")
