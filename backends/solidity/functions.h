#pragma once

#include "solidity/body.h"

/// Whole functions, which compile without `via_ir` however many parameters and locals they have.
namespace cambrian::solidity {

struct Signature {
  std::string name;
  std::vector<Variable> parameters;
  std::string attributes;  ///< Such as `external view`.
  std::vector<Variable> results;
  bool takes_struct = false;    ///< The parameters arrive as the fields of one struct.
  std::vector<bool> is_unused;  ///< By parameter. It may be left empty.
  std::string struct_prefix;    ///< For the names of its structs, if not its own name.
  bool is_special = false;      ///< Such as `constructor`, which no `function` precedes.
};

/// Writes the statements of a function, given how to read its parameters. It may run twice.
using BodyWriter = std::function<void(Body&, const Codes& parameters)>;

void write_function(Writer& out, Unit& unit, Surroundings& surroundings, const Signature& signature,
                    const BodyWriter& write);

/// Such as ` returns (bool)`, or nothing.
std::string returns(const std::vector<Variable>& results);
std::vector<ir::Local> locals_of(const ir::Module& ir, const std::vector<ir::LocalId>& ids);
std::vector<Variable> variables_of(Unit& unit, const std::vector<ir::Local>& locals);

/// The struct that carries the arguments of a function with too many.
struct ArgumentStruct {
  std::string type;
  std::vector<std::string> fields;
};
ArgumentStruct argument_struct(Unit& unit, const std::string& callee,
                               std::vector<Variable> parameters);

/// For each parameter, whether none of `roots` reads it.
std::vector<bool> unused_among(const ir::Module& ir, const std::vector<ir::LocalId>& parameters,
                               const ir::Exprs& roots);
/// Makes a body ready for `roots`, with the core's parameters defined.
void enter(Body& body, const std::vector<ir::LocalId>& locals, const Codes& parameters,
           const ir::Exprs& roots);

/// An internal function, which takes a struct if its parameters are too many.
Signature internal_signature(Unit& unit, std::string name, const std::string& callee,
                             const std::vector<ir::Local>& parameters, std::string attributes);

/// Writes a `pure fn` or a macro.
void write_core_function(Writer& out, Unit& unit, Surroundings& surroundings, ir::FunctionId id,
                         const std::string& name, std::string_view attributes);
/// Adds a `pure fn` to the file, once, and returns its name.
std::string pure_function(Unit& unit, ir::FunctionId id);

}  // namespace cambrian::solidity
