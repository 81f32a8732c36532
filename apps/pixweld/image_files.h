#pragma once

#include "options.h"

#include <pixweld/media.h>
#include <pixweld/pixweld.hpp>

namespace cli {

using Image = std::shared_ptr<const pxw_image>;
using File = pixweld::detail::Handle<pxw_file, pxw_file_destroy>;

Image read_image(const std::string& path, const Options& options);
/// Converts each further image, unless the graph takes it as a table, to the first one's profile.
void match_profiles(std::vector<Image>& images, const pixweld::Graph& graph,
                    const Options& options);
/// Borrows the image's pixels.
pixweld::Frame input_frame(const Image& image, const Options& options);

/// Throws UsageError if the extension names no type of file, or one that the options do not suit.
pxw_image_type_info output_type(const std::string& path, const Options& options);
/// The frame to ask the graph for, so that a file of this type needs no further rounding.
pixweld::Frame frame_for_file(pixweld::Frame natural, const pxw_image_type_info& type,
                              const Options& options);
/// Adds no alpha and no colour that `first_input`, which may be null, and the result both lack.
File encode_image(const std::string& path, pixweld::Frame frame, const Image& first_input,
                  const Options& options);
File text_file(const std::string& path, std::string_view text);
/// Ctrl-C waits for this.
void write_files(const std::vector<File>& files);

} // namespace cli
