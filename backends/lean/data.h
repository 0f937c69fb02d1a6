#pragma once

#include "lean/model.h"
#include "lean/term.h"

/// Types, and the parts of their values.
namespace cambrian::lean {

Term type_term(Model& model, ir::TypeId id);
Term result_type(Model& model, ir::RouteId id);
/// Declares a structure whose default is that of each field. `fields` are names and types.
void write_structure(Writer& out, const std::string& name,
                     const std::vector<std::pair<std::string, Term>>& fields);

/// Makes `=` decidable at the type.
void need_equality(Model& model, ir::TypeId id);
/// Makes `word` work at a word type.
void need_number(Model& model, ir::TypeId id);

Term literal(Model& model, ir::TypeId id, const Word& word);
Term text_literal(const std::string& bytes);
/// A structure with this payload.
Term constructed(Model& model, ir::TypeId id, std::size_t variant, const TermList& payload);
Term field_of(Model& model, ir::TypeId id, const Term& structure, std::size_t field);
/// A record or a tuple with one field replaced.
Term with_field(Model& model, ir::TypeId id, const Term& structure, std::size_t field,
                const Term& value);

}  // namespace cambrian::lean
