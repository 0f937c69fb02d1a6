#include "lean/project.h"

namespace cambrian::lean {

std::vector<OutputFile> generate(const ir::Module&, const Sources&, const Settings&) { return {}; }

}  // namespace cambrian::lean
