#pragma once

#include "runtime/source.hpp"

namespace mipfold::viewer {

/// The image that is being looked at: the strategies' source, and smaller copies for the screen alone.
class Subject {
 public:
  /// Makes the copies through the devices' offload.
  Subject(Devices& devices, std::string name, Image image);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] Source& source() { return source_; }
  [[nodiscard]] const Image& image() const { return source_.image(); }

  [[nodiscard]] int shift() const { return shift_; }
  /// Rolls the source to the right, so that what leaves comes back at the left.
  void move_to(int shift);

  struct Layer {
    const gl::Texture& texture;
    double shift;  ///< What the screen must still add, in the texture's texels.
  };
  /// The smallest copy that still has more texels than the screen has pixels for it.
  [[nodiscard]] Layer layer_for(double texels_a_pixel);

 private:
  std::string name_;
  Source source_;
  std::vector<gl::Texture> smaller_;
  int shift_ = 0;
};

}  // namespace mipfold::viewer
