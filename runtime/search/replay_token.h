#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "ir/verdict.h"

/// A word for the command line that names one test and holds the choices of one of its cases.
namespace cambrian::search {

std::string replay_token(const ir::Module& ir, const ir::Test& test, const ir::Example& example);

/// The example in the token, if it is one for this test.
std::optional<ir::Example> read_replay_token(const ir::Module& ir, const ir::Test& test,
                                             std::string_view token);

}  // namespace cambrian::search
