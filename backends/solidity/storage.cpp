#include "solidity/storage.h"

#include "ir/public_names.h"
#include "solidity/abi.h"

namespace cambrian::solidity {
namespace {

Codes first(const Codes& keys, std::size_t count) {
  return {keys.begin(), keys.begin() + static_cast<std::ptrdiff_t>(count)};
}

}  // namespace

Codes Storage::Level::with(const Code& key) const {
  Codes all = above;
  all.push_back(key);
  return all;
}

Storage::Storage(Unit& unit, ir::EntityId entity, Build build)
    : unit_(unit),
      ir_(unit.ir()),
      entity_(entity),
      build_(build),
      deployed_(Tracking::needed_by(ir_, entity)),
      tracking_(build == Build::deployed ? deployed_ : Tracking::everything(ir_, entity)) {
  for (const ir::MemberId id : ir_[entity].members) {
    variables_[id] = build == Build::probe ? unit.claim("stored_" + ir_[id].name)
                                           : ir::public_name(ir_[id].name);
  }
}

std::string Storage::initialized() { return unit_.name_for("initialized", "_initialized"); }

std::string Storage::bookkeeping(ir::MemberId member, std::size_t level, std::string_view role) {
  const std::string wish =
      fmt::format("{}_{}{}", ir_[member].name, role, level == 0 ? "" : fmt::to_string(level + 1));
  return unit_.name_for(fmt::format("{} {} {}", role, ir_[member].name, level), wish);
}

std::string Storage::mapping_type(ir::TypeId type, std::size_t levels,
                                  const std::string& innermost) {
  if (levels == 0) return innermost;
  const std::string key = unit_.type(ir_[type].key);
  return fmt::format("mapping({} => {})", key,
                     mapping_type(ir_[type].value, levels - 1, innermost));
}

void Storage::declare_bookkeeping(Writer& out, ir::MemberId member, std::size_t level) {
  const ir::TypeId type = ir_[member].type;
  const std::string list = unit_.type(ir_[ir_.type_below(type, level)].key) + "[]";
  out.line("{} private {};", mapping_type(type, level, list), bookkeeping(member, level, "keys"));
  out.line("{} private {};", mapping_type(type, level + 1, "uint256"),
           bookkeeping(member, level, "index"));
}

void Storage::declare(Writer& out, Body& constants) {
  for (const ir::MemberId id : ir_[entity_].members) {
    const ir::Member& member = ir_[id];
    const bool is_probe = build_ == Build::probe;
    if (member.is_identity && is_probe) continue;
    const std::size_t levels = ir_.map_levels(member.type);
    const std::string type =
        mapping_type(member.type, levels, unit_.type(ir_.type_below(member.type, levels)));
    const bool has_initial = member.initial && levels == 0 && !is_probe;
    if (!is_probe) write_comment(out, unit_, member);
    out.line("{} {}{} {}{};", type, is_probe ? "private" : "public",
             member.is_identity ? " immutable" : "", variable(id),
             has_initial ? " = " + constants.expr(*member.initial).text : "");
  }
  if (external_initialize(ir_, entity_)) out.line("bool private {};", initialized());
  declare_tracked_keys(out);
}

/// What only tests need comes last, where it moves no slot of the deployed contract.
void Storage::declare_tracked_keys(Writer& out) {
  bool is_explained = false;
  for (const bool is_deployed : {true, false}) {
    for (const ir::MemberId id : ir_[entity_].members) {
      for (std::size_t level = 0; level < ir_.map_levels(ir_[id].type); ++level) {
        if (!tracking_.has(id, level) || deployed_.has(id, level) != is_deployed) continue;
        if (!std::exchange(is_explained, true)) {
          out.gap();
          out.line("// The keys of a map in order, and the position of each, counting from 1.");
        }
        declare_bookkeeping(out, id, level);
      }
    }
  }
}

bool Storage::is_word(ir::MemberId member, std::size_t keys) const {
  return !ir_.is_map(ir_.type_below(ir_[member].type, keys));
}

Code Storage::read(ir::MemberId member, const Codes& keys) {
  return is_word(member, keys.size()) ? indexed(variable(member), keys)
                                      : call(loader(member, keys.size()), keys);
}

Code Storage::observe(ir::Op op, ir::MemberId member, const Codes& keys) {
  if (op == ir::Op::map_size) {
    const Code list = indexed(bookkeeping(member, keys.size(), "keys"), keys);
    return {.text = list.text + ".length", .depth = list.depth};
  }
  const Code position = indexed(bookkeeping(member, keys.size() - 1, "index"), keys);
  return {
      .text = position.text + " != 0", .binding = Binding::comparison, .depth = position.depth + 1};
}

void Storage::add_keys(Body& body, ir::MemberId member, const Codes& keys) {
  for (std::size_t level = 0; level < keys.size(); ++level) {
    if (tracking_.has(member, level))
      body.statement(call(adder(member, level), first(keys, level + 1)));
  }
}

void Storage::write(Body& body, ir::MemberId member, const Codes& keys,
                    const std::optional<Code>& value, std::string_view assignment) {
  if (value && is_word(member, keys.size())) {
    // The value is on the stack while the slot is computed.
    Code slot = indexed(variable(member), keys);
    slot.depth += 2;
    body.out().line("{} {} {};", body.use(slot), assignment, body.use(*value));
  } else if (value) {
    clear(body, member, keys);
    Codes arguments = keys;
    arguments.push_back(*value);
    body.statement(call(filler(member, keys.size()), arguments));
  }
  add_keys(body, member, keys);
}

void Storage::fill(Body& body, ir::MemberId member, const Code& map) {
  body.statement(call(filler(member, 0), {map}));
}

void Storage::clear(Body& body, ir::MemberId member, const Codes& keys) {
  if (is_word(member, keys.size())) {
    body.out().line("delete {};", body.use(indexed(variable(member), keys)));
  } else {
    body.statement(call(clearer(member, keys.size()), keys));
  }
}

void Storage::erase(Body& body, ir::MemberId member, const Codes& keys) {
  const std::size_t level = keys.size() - 1;
  clear(body, member, keys);
  if (tracking_.has(member, level)) body.statement(call(remover(member, level), keys));
  add_keys(body, member, first(keys, level));
}

std::string Storage::helper(std::string_view verb, ir::MemberId member, std::size_t level,
                            Takes takes, const HelperWriter& write) {
  std::string name = bookkeeping(member, level, verb);
  if (!written_.insert(name).second) return name;
  Signature signature{.name = name, .attributes = "private"};
  ir::TypeId type = ir_[member].type;
  for (std::size_t i = 0; i < level; ++i, type = ir_[type].value) {
    signature.parameters.push_back(unit_.variable("outer", ir_[type].key));
  }
  if (takes != Takes::nothing) {
    signature.parameters.push_back(takes == Takes::key ? unit_.variable("key", ir_[type].key)
                                                       : unit_.variable("map", type));
  }
  if (verb == "load") {
    signature.attributes += " view";
    signature.result = unit_.variable("", type);
  }
  Writer out;
  Surroundings nothing;
  write_function(out, unit_, nothing, signature, [&](Body& body, const Codes& parameters) {
    const Codes above = first(parameters, level);
    write(body,
          {.member = member,
           .depth = level,
           .type = type,
           .above = above,
           .keys = indexed(bookkeeping(member, level, "keys"), above).text,
           .index = indexed(bookkeeping(member, level, "index"), above).text},
          takes == Takes::nothing ? Code{} : parameters.back());
  });
  helpers_.gap();
  helpers_.lines(out.text());
  return name;
}

std::string Storage::adder(ir::MemberId member, std::size_t level) {
  return helper("add", member, level, Takes::key, [](Body& body, const Level& at, const Code& key) {
    body.out().line("if ({}[{}] != 0) return;", at.index, key.text);
    body.out().line("{}.push({});", at.keys, key.text);
    body.out().line("{}[{}] = {}.length;", at.index, key.text, at.keys);
  });
}

std::string Storage::remover(ir::MemberId member, std::size_t level) {
  return helper(
      "remove", member, level, Takes::key, [&](Body& body, const Level& at, const Code& key) {
        const Code position =
            body.declare({.name = "position", .type = "uint256"}, indexed(at.index, {key}));
        body.out().line("if ({} == 0) return;", position.text);
        const Code last =
            body.declare(unit_.variable("last", ir_[at.type].key),
                         Code{.text = fmt::format("{0}[{0}.length - 1]", at.keys), .depth = 4});
        body.out().line("{}[{} - 1] = {};", at.keys, position.text, last.text);
        body.out().line("{}[{}] = {};", at.index, last.text, position.text);
        body.out().line("{}.pop();", at.keys);
        body.out().line("delete {}[{}];", at.index, key.text);
      });
}

std::string Storage::clearer(ir::MemberId member, std::size_t level) {
  return helper("clear", member, level, Takes::nothing,
                [&](Body& body, const Level& at, const Code& /*none*/) {
                  const auto loop = body.out().block("while ({}.length != 0)", at.keys);
                  const Code key = body.declare(
                      unit_.variable("key", ir_[at.type].key),
                      Code{.text = fmt::format("{0}[{0}.length - 1]", at.keys), .depth = 4});
                  clear(body, at.member, at.with(key));
                  body.out().line("delete {}[{}];", at.index, key.text);
                  body.out().line("{}.pop();", at.keys);
                });
}

std::string Storage::filler(ir::MemberId member, std::size_t level) {
  return helper(
      "fill", member, level, Takes::map, [&](Body& body, const Level& at, const Code& map) {
        const Code i = body.declare({.name = "i", .type = "uint256"}, std::nullopt);
        const auto loop =
            body.out().block("for (; {0} < {1}.keys.length; {0}++)", i.text, map.text);
        const Codes keys = at.with(indexed(map.text + ".keys", {i}));
        const Code value = indexed(map.text + ".values", {i});
        if (tracking_.has(at.member, at.depth))
          body.statement(call(adder(at.member, at.depth), keys));
        if (is_word(at.member, keys.size())) {
          body.out().line("{} = {};", body.use(indexed(variable(at.member), keys)), value.text);
          return;
        }
        Codes arguments = keys;
        arguments.push_back(value);
        body.statement(call(filler(at.member, keys.size()), arguments));
      });
}

std::string Storage::loader(ir::MemberId member, std::size_t level) {
  return helper("load", member, level, Takes::nothing,
                [&](Body& body, const Level& at, const Code& /*none*/) {
                  const Code map = body.declare(unit_.variable("map", at.type), std::nullopt);
                  body.out().line("{}.keys = {};", map.text, at.keys);
                  body.out().line("{0}.values = new {1}[]({0}.keys.length);", map.text,
                                  unit_.type(ir_[at.type].value));
                  const Code i = body.declare({.name = "i", .type = "uint256"}, std::nullopt);
                  {
                    const auto loop =
                        body.out().block("for (; {0} < {1}.keys.length; {0}++)", i.text, map.text);
                    const Code value = read(at.member, at.with(indexed(map.text + ".keys", {i})));
                    body.out().line("{}.values[{}] = {};", map.text, i.text, body.use(value));
                  }
                  body.out().line("return {};", map.text);
                });
}

}  // namespace cambrian::solidity
