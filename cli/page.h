#pragma once

#include "cli/report.h"
#include "support/writer.h"

/// The HTML file of `cambrian report`. It has no script, and refers to nothing outside itself.
namespace cambrian::cli {

std::string page_text(const Report& report);

/// Each test, property and invariant, with its theorem and its instances.
void write_claims(Writer& out, const Report& report);
/// Each file with deployed code, with its coverage and its surviving mutants.
void write_sources(Writer& out, const Report& report);

std::span<const Proof> proofs_of(const Report& report);
/// A word in the colour of its tone.
std::string badge(Tone tone, std::string_view word);
/// `file:line`, as a link if the page shows that file.
std::string place_link(const Compilation& c, Span span);
std::string line_anchor(FileId file, std::uint32_t line);

}  // namespace cambrian::cli
