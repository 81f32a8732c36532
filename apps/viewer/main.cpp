#include "arguments.h"
#include "ui/app.h"

#include <cstdio>

int main(int count, char** words) {
    try {
        viewer::Options options;
        if (const std::optional<int> status = viewer::parse_arguments(count, words, options)) {
            return *status;
        }
        viewer::run_viewer(options);
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "pixweld: error: %s\n", error.what());
        return 1;
    }
}
