#pragma once

#include "viewer/session.hpp"
#include "window/window.hpp"

namespace mipfold::viewer {

inline constexpr Size usual_size{1600, 900};

/// Runs until the window is closed.
void show(Window& window, Session& session, View view);

/// Prepares and times everything, and returns the view as a picture. With a window, the view is shown in it
/// meanwhile; without one it needs no display.
[[nodiscard]] Image screenshot(Window* window, Session& session, View view);

}  // namespace mipfold::viewer
