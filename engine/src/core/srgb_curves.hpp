#pragma once

#include <array>

/// Minimax polynomials for the curved part of sRGB in 8-bit images, lowest power first. Hardware decoders are too
/// coarse to be exact, and pow is too slow to keep up with memory. Linear light is held times 12.92 here, which
/// makes the straight part, up to srgb_knee, the identity.
namespace mipfold {

inline constexpr double srgb_knee = 0.04045;

/// Of the stored value. Within 0.012 of a code on every code.
inline constexpr std::array srgb_decode_curve{0.0119412415, 0.420820954, 6.7264207,
                                              8.57489009,   -3.91856371, 1.10584292};
/// Of the fourth root of the light. Within 0.009 of a code.
inline constexpr std::array srgb_encode_curve{-0.0646115383, 0.103452598, 0.312338377, -0.0492320154,
                                              0.00629488852};

}  // namespace mipfold
