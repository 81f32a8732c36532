# Run by CPack: moves what Debian keeps in places of its own.

# The package is for machines with no display too, so it must not depend on a window library.
file(REMOVE ${CPACK_TEMPORARY_DIRECTORY}/usr/bin/pixweld-view)

set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
file(RENAME ${share}/doc/pixweld/LICENSE ${share}/doc/pixweld/copyright)
if(EXISTS ${share}/zsh/site-functions)
    file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
endif()
