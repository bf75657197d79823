#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/colour.hpp"
#include "mipfold/request.hpp"

namespace mipfold::io {

struct TextureShape {
  int levels = 1;
  int layers = 1;
  int faces = 1;  ///< 6 for a cube map.

  /// Each is a "slice": one face of one layer.
  [[nodiscard]] int images_per_level() const { return layers * faces; }
  friend bool operator==(TextureShape, TextureShape) = default;
};

/// Such as "a cube map" or "an array of 3 layers".
[[nodiscard]] std::string describe_slices(TextureShape shape);
/// Such as "face +X" or "layer 2, face -Y".
[[nodiscard]] std::string slice_name(TextureShape shape, int slice);

/// Which part of a file the user has chosen.
struct FilePart {
  std::string layer{};         ///< The EXR layer or channel to read, in place of the usual one.
  std::optional<int> slice{};  ///< Of a cube map or an array. Readers clamp it to those that exist.

  /// Throws ErrorCode::bad_request if the file has no such slice.
  void check(const std::string& name, TextureShape shape) const;
  friend bool operator==(const FilePart&, const FilePart&) = default;
};

/// The mip levels, array layers and cube faces of a texture, all in one format.
template <class Pixels>
struct Texture {
  TextureShape shape{};
  std::vector<Pixels> images{};  ///< Ordered by level, then by layer, then by face.

  [[nodiscard]] std::span<const Pixels> level(int index) const {
    return std::span(images).subspan(index * shape.images_per_level(), shape.images_per_level());
  }
  [[nodiscard]] std::span<Pixels> level(int index) {
    return std::span(images).subspan(index * shape.images_per_level(), shape.images_per_level());
  }
};

/// Where an EXR's pixels lie in its frame. A window is the left, top, right and bottom edge, in pixels.
struct Framing {
  std::array<double, 4> data_window{};
  std::array<double, 4> display_window{};
  float pixel_aspect = 1;

  [[nodiscard]] bool is_cropped() const { return data_window != display_window; }
};

/// What a file says about its pixels, apart from their format.
struct Metadata {
  Alpha alpha = Alpha::automatic;  ///< Premultiplied or independent, if the file says so.
  bool is_rgbe = false;            ///< The pixels were stored with a shared exponent.
  bool is_compressed = false;      ///< The pixels were stored in BC blocks.
  ColourTags colour{};
  /// Set if the pixels have been decoded from this integer format to linear floats. Writing encodes them
  /// again.
  std::optional<Format> stored_format{};
  TextureShape stored_shape{};  ///< Of the whole file, of which a part may have been read.
  std::optional<Framing> framing{};
  std::string channel_name = "Y";  ///< For an EXR with one channel.

  /// Resolves `--alpha auto` for this file.
  [[nodiscard]] Rules applied_to(Rules rules) const {
    if (rules.alpha == Alpha::automatic) rules.alpha = alpha;
    return rules;
  }
};

/// A decoded file. Its images are upright.
struct ImageFile : Texture<Image> {
  ImageFile() = default;
  ImageFile(Image image, Metadata about) : metadata(std::move(about)) { images.push_back(std::move(image)); }

  /// Level 0 of the first layer and face.
  [[nodiscard]] Image& image() { return images.at(0); }
  [[nodiscard]] const Image& image() const { return images.at(0); }

  /// Moves out the levels after level 0. Only one slice may have been read.
  [[nodiscard]] std::vector<Image> take_mips() {
    return {std::make_move_iterator(images.begin() + 1), std::make_move_iterator(images.end())};
  }

  Metadata metadata;
  /// About parts that were not read or honoured. Each follows the file's name.
  std::vector<std::string> warnings;
};

}  // namespace mipfold::io
