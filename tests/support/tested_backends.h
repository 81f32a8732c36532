#pragma once

#include <cstdlib>
#include <iterator>
#include <sstream>
#include <string>
#include <vector>

/// Those that $PIXWELD_TEST_BACKENDS names, or else all that run without a GPU.
inline const std::vector<std::string>& tested_backends() {
    static const std::vector<std::string> names = [] {
        const char* wanted = std::getenv("PIXWELD_TEST_BACKENDS");
        std::istringstream words(wanted != nullptr ? wanted
                                                   : "vulkan opencl gles gles30 cpu reference");
        return std::vector(std::istream_iterator<std::string>(words), {});
    }();
    return names;
}
