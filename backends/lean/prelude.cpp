#include "lean/prelude.h"

#include <fmt/format.h>

#include <array>

#include "support/containers.h"

namespace cambrian::lean {
namespace {

struct Source {
  std::string_view name;
  const char* text;
};

constexpr std::array kModel{
    Source{
        "Failure",
#include "Failure.lean.inc"
    },
    Source{
        "Words",
#include "Words.lean.inc"
    },
    Source{
        "Map",
#include "Map.lean.inc"
    },
    Source{
        "Lists",
#include "Lists.lean.inc"
    },
    Source{
        "Bytes",
#include "Bytes.lean.inc"
    },
    Source{
        "Abi",
#include "Abi.lean.inc"
    },
    Source{
        "Hashes",
#include "Hashes.lean.inc"
    },
    Source{
        "Chain",
#include "Chain.lean.inc"
    },
    Source{
        "Calls",
#include "Calls.lean.inc"
    },
    Source{
        "Case",
#include "Case.lean.inc"
    },
};

constexpr std::array kRunner{
    Source{
        "Trace",
#include "Trace.lean.inc"
    },
};

constexpr std::array kProofs{
    Source{
        "Attribute",
#include "Attribute.lean.inc"
    },
    Source{
        "Lemmas",
#include "Lemmas.lean.inc"
    },
    Source{
        "Collections",
#include "Collections.lean.inc"
    },
    Source{
        "Rules",
#include "Rules.lean.inc"
    },
    Source{
        "Simplify",
#include "Simplify.lean.inc"
    },
    Source{
        "Simplex",
#include "Simplex.lean.inc"
    },
    Source{
        "Nonlinear",
#include "Nonlinear.lean.inc"
    },
    Source{
        "Solvers",
#include "Solvers.lean.inc"
    },
    Source{
        "Facts",
#include "Facts.lean.inc"
    },
    Source{
        "Claims",
#include "Claims.lean.inc"
    },
    Source{
        "Execute",
#include "Execute.lean.inc"
    },
    Source{
        "Tactic",
#include "Tactic.lean.inc"
    },
    Source{
        "Audit",
#include "Audit.lean.inc"
    },
};

}  // namespace

std::vector<OutputFile> prelude_files(Prelude kind) {
  std::vector<Source> sources(kModel.begin(), kModel.end());
  if (kind == Prelude::runner) append(sources, kRunner);
  if (kind == Prelude::proofs) append(sources, kProofs);
  return map_each(sources, [](const Source& source) {
    return OutputFile{.path = fmt::format("Cambrian/{}.lean", source.name), .text = source.text};
  });
}

}  // namespace cambrian::lean
