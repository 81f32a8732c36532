#pragma once

#include "frame_buffer.h"
#include "options.h"

#include <pixweld/media.h>
#include <pixweld/pixweld.hpp>

#include <span>

namespace cli {

using Image = std::shared_ptr<const pxw_image>;
using File = pixweld::detail::Handle<pxw_file, pxw_file_destroy>;

/// With `may_be_strips`, a large one is not decoded yet.
Image read_image(const std::string& path, const Options& options, bool may_be_strips = false);
/// Converts each further image, unless the graph takes it as a table, to the first one's profile.
void match_profiles(std::vector<Image>& images, const pixweld::Graph& graph,
                    const Options& options);
/// Borrows the image's pixels.
pixweld::Frame input_frame(const Image& image, const Options& options);

/// By its extension alone. If not, pxw_last_error() says why.
bool names_a_picture(const std::string& path);

/// Throws UsageError if the extension names no type of file, or one that the options do not suit.
pxw_image_type_info output_type(const std::string& path, const Options& options);
/// The frame to ask the graph for, so that a file of this type needs no further rounding.
pixweld::Frame frame_for_file(pixweld::Frame natural, const pxw_image_type_info& type,
                              const Options& options);
/// Adds no alpha and no colour that `first_input`, which may be null, and the result both lack.
File encode_image(const std::string& path, pixweld::Frame frame, const Image& first_input,
                  const Options& options);

/// Where a graph puts a picture for a file: in memory or, if it is large, straight into an encoder.
class ImageOutput {
public:
    /// A 0x0 frame is not computed. The rest is as for encode_image.
    ImageOutput(std::string path, const pixweld::Frame& frame, Image first_input,
                const Options& options);

    [[nodiscard]] const pxw_frame* frame() const { return frame_.width != 0 ? &frame_ : nullptr; }
    /// After the run.
    [[nodiscard]] File finish();

private:
    std::string path_;
    Image first_input_;
    const Options& options_;
    pixweld::Frame frame_;
    std::optional<FrameBuffer> buffer_;
    pixweld::detail::Handle<pxw_image_writer, pxw_image_writer_destroy> writer_;
};

File text_file(const std::string& path, std::string_view text);
/// Ctrl-C waits for this.
void write_files(std::span<const File> files);
inline void write_file(const File& file) { write_files({&file, 1}); }

} // namespace cli
