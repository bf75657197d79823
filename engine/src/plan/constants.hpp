#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "plan/plan.hpp"

namespace mipfold {

/// The names in capitals that a launch's code may use. They are defines in GLSL and OpenCL C, and
/// specialisation constants in Vulkan.
struct Constants {
  std::map<std::string, int> integers;
  std::map<std::string, double> reals;
  std::map<std::string, std::vector<double>> vectors;      ///< Of four numbers.
  std::map<std::string, std::vector<double>> polynomials;  ///< NAME(x), with the lowest power first.

  friend bool operator<(const Constants& a, const Constants& b) {
    return std::tie(a.integers, a.reals, a.vectors, a.polynomials) <
           std::tie(b.integers, b.reals, b.vectors, b.polynomials);
  }
};

[[nodiscard]] Constants constants_of(const Plan& plan, const Pass& pass);

}  // namespace mipfold
