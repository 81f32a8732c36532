#include "engine/still.h"

namespace viewer {
namespace {

using Image = std::shared_ptr<const pxw_image>;

Picture upload(const pixweld::Context& context, const Image& image) {
    const pxw_frame& host = *pxw_image_frame(image.get());
    // The frame borrows the image's profile.
    const auto kept = std::make_shared<std::pair<Image, pixweld::OwnedFrame>>(
        image, context.allocate(host, PXW_MEMORY_DEVICE));
    context.copy(host, kept->second);
    return {kept->second, kept};
}

} // namespace

Still::Still(const pixweld::Context& context, const std::string& path) {
    pxw_image* image = nullptr;
    pixweld::check(pxw_image_read(path.c_str(), nullptr, &image));
    image_ = {image, pxw_image_destroy};
    matched_ = as_stored_ = upload(context, image_);
}

std::string_view Still::profile() const {
    const pxw_frame& frame = *pxw_image_frame(image_.get());
    return {static_cast<const char*>(frame.icc_profile), frame.icc_profile_size};
}

void Still::match_profile(const pixweld::Context& context, std::string_view wanted) {
    // Grey with no profile is most often a mask, whose numbers are what counts.
    const bool is_mask = profile().empty() && pxw_image_is_gray(image_.get()) != 0;
    if (profile() != wanted && !is_mask) {
        pxw_image* converted = nullptr;
        pixweld::check(pxw_image_convert(image_.get(), wanted.data(), wanted.size(), &converted));
        matched_ = upload(context, {converted, pxw_image_destroy});
    }
}

} // namespace viewer
