# `cmake --install`: the headers, the libraries, the command, and what CMake and pkg-config need to
# find them. The installed folder can be moved.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(libraries pixweld)
set(headers_left_out "")
if(PIXWELD_APPS)
    list(APPEND libraries pixweld_media)
    set_target_properties(pixweld_media PROPERTIES EXPORT_NAME media)
    add_library(pixweld::media ALIAS pixweld_media)
else()
    set(headers_left_out PATTERN media* EXCLUDE)
endif()
install(TARGETS ${libraries} EXPORT pixweld INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/pixweld TYPE INCLUDE ${headers_left_out})
install(FILES LICENSE TYPE DOC)

pixweld_run_path(pixweld ${CMAKE_INSTALL_LIBDIR} "${CMAKE_INSTALL_RPATH}" "${CMAKE_INSTALL_RPATH}")
file(RELATIVE_PATH up_to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
foreach(program pixweld_cli pixweld_view)
    if(TARGET ${program})
        install(TARGETS ${program})
        pixweld_run_path(${program} ${CMAKE_INSTALL_BINDIR} ${pixweld_origin}/../lib
                         ${pixweld_origin}/${up_to_libraries})
    endif()
endforeach()
if(PIXWELD_APPS AND NOT CMAKE_CROSSCOMPILING)
    # The command prints these itself, from its own options and filters.
    function(pixweld_install_printed arguments folder name)
        set(printed ${PROJECT_BINARY_DIR}/printed-${name})
        install(CODE "execute_process(COMMAND [[$<TARGET_FILE:pixweld_cli>]] ${arguments}
                          OUTPUT_FILE [[${printed}]] COMMAND_ERROR_IS_FATAL ANY)")
        install(FILES ${printed} DESTINATION ${folder} RENAME ${name})
        install(CODE "file(REMOVE [[${printed}]])") # It may be root's.
    endfunction()
    set(data ${CMAKE_INSTALL_DATADIR})
    pixweld_install_printed(manual ${CMAKE_INSTALL_MANDIR}/man1 pixweld.1)
    pixweld_install_printed("completion bash" ${data}/bash-completion/completions pixweld)
    pixweld_install_printed("completion fish" ${data}/fish/vendor_completions.d pixweld.fish)
    pixweld_install_printed("completion zsh" ${data}/zsh/site-functions _pixweld)
endif()
if(TARGET pixweld_ffmpeg) # The media library looks for it beside itself.
    install(TARGETS pixweld_ffmpeg
            DESTINATION $<IF:$<BOOL:${WIN32}>,${CMAKE_INSTALL_BINDIR},${CMAKE_INSTALL_LIBDIR}>)
endif()
foreach(library pixweld_media pixweld_ffmpeg)
    if(TARGET ${library})
        pixweld_run_path(${library} ${CMAKE_INSTALL_LIBDIR} ${pixweld_origin} ${pixweld_origin})
    endif()
endforeach()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/pixweld)
install(EXPORT pixweld NAMESPACE pixweld:: FILE pixweldConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(pixweldConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/pixweldConfigVersion.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH up_to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
function(pixweld_pkg_config library description requires)
    configure_file(cmake/pixweld.pc.in ${library}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${library}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()
pixweld_pkg_config(pixweld "Graphs of image filters, fused into a few kernels" "")
if(PIXWELD_APPS)
    pixweld_pkg_config(pixweld_media "Image files and video for pixweld" "pixweld = ${PROJECT_VERSION}")
endif()
