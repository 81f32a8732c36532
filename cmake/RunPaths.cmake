# Where a binary looks for the libraries that it needs.

if(APPLE)
    set(pixweld_origin @loader_path)
else()
    set(pixweld_origin $ORIGIN)
endif()

# The target looks in `built` in the build folder, and in `installed` once it is in `folder`. Call
# this after install().
#
# Left to itself, CMake makes room for the installed path by ending the built one with ":", which
# the loader takes for the current folder. So both are linked in, and installing drops the first.
function(pixweld_run_path target folder built installed)
    set_target_properties(${target} PROPERTIES INSTALL_RPATH "${installed}")
    if(NOT CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" OR CMAKE_SKIP_RPATH OR CMAKE_SKIP_INSTALL_RPATH)
        return()
    endif()
    set_target_properties(${target} PROPERTIES BUILD_WITH_INSTALL_RPATH ON
                                               INSTALL_RPATH_USE_LINK_PATH ON)
    if(NOT built STREQUAL installed)
        set_target_properties(${target} PROPERTIES INSTALL_RPATH "${built};${installed}")
        if(NOT IS_ABSOLUTE ${folder})
            set(folder "\${CMAKE_INSTALL_PREFIX}/${folder}")
        endif()
        install(CODE "file(RPATH_CHANGE FILE \"\$ENV{DESTDIR}${folder}/$<TARGET_FILE_NAME:${target}>\"
                           OLD_RPATH [[${built}:${installed}]] NEW_RPATH [[${installed}]])")
    endif()
endfunction()
