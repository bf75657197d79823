#pragma once

#include "viewer/pictures.hpp"
#include "viewer/session.hpp"
#include "viewer/ui/theme.hpp"

/// Panels read the view and the session, and change nothing: they send commands.
namespace mipfold::viewer::ui {

struct Frame {
  const View& view;
  const Session& session;
  Commands& commands;
};

/// The source's picture, then A's and B's.
using Pictures = std::array<Picture, 1 + side_count>;

/// The whole window.
void draw_window(const Frame& frame, Pictures& pictures);

void toolbar(const Frame& frame);
/// Fills `size` with a texture that covers the image, and lets the mouse pan and zoom it.
void image_panel(const Frame& frame, Picture& picture, GLuint texture, glm::dvec2 extent, ImVec2 size);
void strategy_picker(const Frame& frame, int side);
void side_figures(const Frame& frame, int side);
void strategies_panel(const Frame& frame);

}  // namespace mipfold::viewer::ui
