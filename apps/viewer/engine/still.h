#pragma once

#include "engine/pool.h"

#include <pixweld/media.h>

namespace viewer {

/// An image file, which is uploaded once.
class Still {
public:
    Still(const pixweld::Context& context, const std::string& path);

    [[nodiscard]] std::string_view profile() const;
    /// Makes a second copy in this profile, or in sRGB if it is empty, as `pixweld run` does.
    void match_profile(const pixweld::Context& context, std::string_view wanted);

    /// A table is never converted.
    [[nodiscard]] const Picture& on_device(bool is_table) const {
        return is_table ? as_stored_ : matched_;
    }
    [[nodiscard]] Picture on_host() const { return {*pxw_image_frame(image_.get()), image_}; }

private:
    std::shared_ptr<const pxw_image> image_;
    Picture as_stored_;
    Picture matched_;
};

} // namespace viewer
