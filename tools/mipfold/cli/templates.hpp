#pragma once

#include <CLI/CLI.hpp>

namespace mipfold::cli {

/// Returns "mipfold.1", the man page, or "mipfold.bash", the completion: its template from packaging/, with
/// the commands and options of `program` filled in. Throws ErrorCode::bad_request for any other name.
[[nodiscard]] std::string fill_template(const std::string& name, const CLI::App& program);

}  // namespace mipfold::cli
