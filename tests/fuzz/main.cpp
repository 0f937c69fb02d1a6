// The entry points of libFuzzer. CAMBRIAN_READER names the reader, and files go into the current
// folder.
#include <algorithm>
#include <cstdlib>
#include <map>

#include "readers/damage.h"
#include "readers/readers.h"

using namespace cambrian::testing;

// NOLINTBEGIN(readability-identifier-naming)
extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t most);

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  static const Reader reader = [] {
    const std::map<std::string_view, Reader> readers{
        {"source", try_source}, {"project", try_project_file}, {"failures", try_saved_failures}};
    const char* const name = std::getenv("CAMBRIAN_READER");
    return readers.at(name == nullptr ? "source" : name);
  }();
  reader({data, size}, ".");
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t most,
                                               unsigned seed) {
  if (seed % 4 == 0) return LLVMFuzzerMutate(data, size, most);
  return damaged({data, size}, seed).copy(data, most);
}
// NOLINTEND(readability-identifier-naming)
