# A stand-in for the driver, in a folder of its own so that only these tests find it.
add_library(mock_cuda SHARED cuda/mock/driver.cpp cuda/mock/kernels.cpp)
set_target_properties(mock_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1 CXX_VISIBILITY_PRESET default
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/mock)
target_include_directories(mock_cuda PRIVATE ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_options(mock_cuda PRIVATE -O0)
target_compile_definitions(mock_cuda PRIVATE HOST_COMPILER="${CMAKE_CXX_COMPILER}"
                           ON_HOST="${CMAKE_CURRENT_SOURCE_DIR}/cuda/mock/on_host.h")
target_link_libraries(mock_cuda PRIVATE ${CMAKE_DL_LIBS})

find_path(CUDA_TOOLKIT_INCLUDE_DIR cudaTypedefs.h HINTS /usr/local/cuda/include)

function(pixweld_use_mock_cuda target)
    target_compile_definitions(${target} PRIVATE MOCK_LIBRARY="$<TARGET_FILE:mock_cuda>")
    # An RPATH wins over LD_LIBRARY_PATH, which may name a real driver.
    target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
    # The back end's declarations are checked against the toolkit's.
    if(CUDA_TOOLKIT_INCLUDE_DIR)
        target_include_directories(${target} SYSTEM PRIVATE ${CUDA_TOOLKIT_INCLUDE_DIR})
    endif()
endfunction()
