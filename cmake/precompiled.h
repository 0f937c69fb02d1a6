// What nearly every file includes. Parsing it once halves the time of a build. The linter runs
// without it, so each file must still include what it needs.
#include <ankerl/unordered_dense.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <variant>
#include <vector>
