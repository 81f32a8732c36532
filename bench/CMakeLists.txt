if(MINGW) # Its C library has no timespec_get.
    return()
endif()

add_executable(bench_repeat repeat.c)
target_link_libraries(bench_repeat PRIVATE pixweld::pixweld $<$<BOOL:${UNIX}>:m>)
set_target_properties(bench_repeat PROPERTIES C_STANDARD 11)
pixweld_warnings(bench_repeat)

# These are built on request, as in: cmake --build build --target bench_tiles
foreach(name tiles host_work overlap long_graphs)
    add_executable(bench_${name} EXCLUDE_FROM_ALL ${name}.cpp)
    target_link_libraries(bench_${name} PRIVATE pixweld::pixweld Threads::Threads)
    pixweld_warnings(bench_${name})
endforeach()

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    file(GLOB interop_sources CONFIGURE_DEPENDS interop/*.cpp)
    add_executable(bench_interop EXCLUDE_FROM_ALL ${interop_sources})
    target_link_libraries(bench_interop PRIVATE pixweld::pixweld ${CMAKE_DL_LIBS})
    pixweld_warnings(bench_interop)
endif()
