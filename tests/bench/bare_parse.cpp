#include <cstdlib>
#include <exception>

#include "support/files.h"
#include "syntax/recognizer.h"

/// The yardstick for `check`: ANTLR builds the tree of one file in SLL mode, and nothing is freed.
int main(int argc, char** argv) {
  try {
    cambrian::syntax::Recognizer recognizer({}, cambrian::read_file(argc == 2 ? argv[1] : ""));
    recognizer.parser().file();
    std::_Exit(EXIT_SUCCESS);
  } catch (const std::exception&) {
    return EXIT_FAILURE;
  }
}
