#pragma once

#include <filesystem>
#include <string_view>

/// Each takes any bytes through all the code that reads one kind of file, in a scratch folder. It
/// returns whether they were accepted, and throws if cambrian did anything but accept or refuse
/// them in good order.
namespace cambrian::testing {

using Reader = bool (*)(std::string_view bytes, const std::filesystem::path& scratch);

/// Checks the program, generates both projects, and runs a few cases of each test.
bool try_source(std::string_view bytes, const std::filesystem::path& scratch);
bool try_project_file(std::string_view bytes, const std::filesystem::path& scratch);
/// The failures are those of samples/inputs.cam. Each word is also tried as a token of `--replay`.
bool try_saved_failures(std::string_view bytes, const std::filesystem::path& scratch);

}  // namespace cambrian::testing
